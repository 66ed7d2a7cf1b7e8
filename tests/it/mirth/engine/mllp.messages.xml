<message><messageId>3</messageId><channelId>88ae9658-114a-326b-9b1f-852370d14803</channelId><receivedDate><time>1798737717211</time></receivedDate><processed>true</processed><connectorMessages class="linked-hash-map">
<entry><int>0</int><connectorMessage><metaDataId>0</metaDataId><connectorName>Source</connectorName><receivedDate><time>1798737717211</time></receivedDate><status>FILTERED</status>
<raw><content>MSH|^~\&amp;|REG|WEST|||20241103013000||ADT^A08|C3|T|2.4
PID|1||100003||Roe||00000000
</content></raw>
<response><content>&lt;response&gt;
  &lt;status&gt;FILTERED&lt;/status&gt;
  &lt;message&gt;MSH|^~\&amp;amp;|MIRTH||REG|WEST|20261231122157.220||ACK^A08^ACK|20261231122157.220|T|2.4&amp;#xd;MSA|AR|C3|Message Rejected.&amp;#xd;&lt;/message&gt;
  &lt;statusMessage&gt;HL7v2 NACK successfully generated.&lt;/statusMessage&gt;
&lt;/response&gt;</content></response><sourceMapContent><content class="java.util.Collections$UnmodifiableMap"><m><entry><string>localPort</string><int>38092</int></entry><entry><string>localAddress</string><string>127.0.0.1</string></entry><entry><string>remotePort</string><int>42754</int></entry><entry><string>remoteAddress</string><string>127.0.0.1</string></entry><entry><string>destinationSet</string><linked-hash-set><int>1</int><int>2</int></linked-hash-set></entry></m></content></sourceMapContent><responseDate><time>1798737717220</time></responseDate></connectorMessage></entry></connectorMessages>
</message>
<message><messageId>2</messageId><channelId>88ae9658-114a-326b-9b1f-852370d14803</channelId><receivedDate><time>1798737717146</time></receivedDate><processed>true</processed><connectorMessages class="linked-hash-map">
<entry><int>0</int><connectorMessage><metaDataId>0</metaDataId><connectorName>Source</connectorName><receivedDate><time>1798737717146</time></receivedDate><status>TRANSFORMED</status>
<raw><content>MSH|^~\&amp;|LAB|SOUTH|HUB|MAIN|20240702153000||ORU^R01|C2|P|2.3&#xd;PID|1||100002^^^SOUTH^MR||Müller^Zoë||20000229|U&#xd;OBR|1|A1|B1|CBC^Blood count&#xd;OBX|1|NM|HGB^Hemoglobin||13.50|g/dL|12-16|N|||F&#xd;NTE|1|| two  spaces &#xd;OBX|2|TX|NOTE||first\.br\second~third||||||X&#xd;OBX|3|NM|WBC^Leukocytes||7|10*3/uL||H|||F&#xd;</content></raw>
<response><content>&lt;response&gt;
  &lt;status&gt;TRANSFORMED&lt;/status&gt;
  &lt;message&gt;MSH|^~\&amp;amp;|HUB|MAIN|LAB|SOUTH|20261231122157.184||ACK|20261231122157.184|P|2.3&amp;#xd;MSA|AA|C2&amp;#xd;&lt;/message&gt;
  &lt;statusMessage&gt;HL7v2 ACK successfully generated.&lt;/statusMessage&gt;
&lt;/response&gt;</content></response><sourceMapContent><content class="java.util.Collections$UnmodifiableMap"><m><entry><string>localPort</string><int>38092</int></entry><entry><string>localAddress</string><string>127.0.0.1</string></entry><entry><string>remotePort</string><int>42754</int></entry><entry><string>remoteAddress</string><string>127.0.0.1</string></entry><entry><string>destinationSet</string><linked-hash-set><int>1</int><int>2</int></linked-hash-set></entry></m></content></sourceMapContent><responseDate><time>1798737717184</time></responseDate></connectorMessage></entry>
<entry><int>1</int><connectorMessage><metaDataId>1</metaDataId><connectorName>Lab</connectorName><receivedDate><time>1798737717153</time></receivedDate><status>SENT</status>
<sent><content>&lt;com.mirth.connect.connectors.tcp.TcpDispatcherProperties version=&quot;4.5.2&quot;&gt;
  &lt;serverMode&gt;false&lt;/serverMode&gt;
  &lt;remoteAddress&gt;127.0.0.1&lt;/remoteAddress&gt;
  &lt;remotePort&gt;38093&lt;/remotePort&gt;
  &lt;overrideLocalBinding&gt;false&lt;/overrideLocalBinding&gt;
  &lt;localAddress&gt;0.0.0.0&lt;/localAddress&gt;
  &lt;localPort&gt;0&lt;/localPort&gt;
  &lt;sendTimeout&gt;5000&lt;/sendTimeout&gt;
  &lt;bufferSize&gt;65536&lt;/bufferSize&gt;
  &lt;keepConnectionOpen&gt;false&lt;/keepConnectionOpen&gt;
  &lt;checkRemoteHost&gt;false&lt;/checkRemoteHost&gt;
  &lt;responseTimeout&gt;5000&lt;/responseTimeout&gt;
  &lt;ignoreResponse&gt;false&lt;/ignoreResponse&gt;
  &lt;queueOnResponseTimeout&gt;true&lt;/queueOnResponseTimeout&gt;
  &lt;dataTypeBinary&gt;false&lt;/dataTypeBinary&gt;
  &lt;charsetEncoding&gt;DEFAULT_ENCODING&lt;/charsetEncoding&gt;
  &lt;template&gt;MSH|^~\&amp;amp;|LAB|SOUTH|LAB|MAIN|20240702153000||ORU^R01|C2|P|2.3&amp;#xd;PID|1||100002^^^SOUTH^MR||Müller^Zoë||20000229|U&amp;#xd;OBR|1|A1|B1|CBC^Blood count&amp;#xd;OBX|1|NM|HGB^Hemoglobin^L||13.50|g/dL|12-16|N|||F&amp;#xd;NTE|1|| two  spaces &amp;#xd;OBX|2|TX|NOTE^^L||first\.br\second~third||||||X&amp;#xd;OBX|3|NM|WBC^Leukocytes^L||7|10*3/uL||H|||F&amp;#xd;&lt;/template&gt;
&lt;/com.mirth.connect.connectors.tcp.TcpDispatcherProperties&gt;</content></sent>
<response><content>&lt;response&gt;
  &lt;status&gt;SENT&lt;/status&gt;
  &lt;message&gt;MSH|^~\&amp;amp;|||||||ACK|1|P|2.5&amp;#xd;MSA|AA|C2|F-C2&amp;#xd;&lt;/message&gt;
  &lt;statusMessage&gt;Message successfully sent.&lt;/statusMessage&gt;
&lt;/response&gt;</content></response><sendDate><time>1798737717160</time></sendDate><responseDate><time>1798737717162</time></responseDate></connectorMessage></entry>
<entry><int>2</int><connectorMessage><metaDataId>2</metaDataId><connectorName>Archive</connectorName><receivedDate><time>1798737717169</time></receivedDate><status>SENT</status>
<sent><content>&lt;com.mirth.connect.connectors.tcp.TcpDispatcherProperties version=&quot;4.5.2&quot;&gt;
  &lt;serverMode&gt;false&lt;/serverMode&gt;
  &lt;remoteAddress&gt;127.0.0.1&lt;/remoteAddress&gt;
  &lt;remotePort&gt;38094&lt;/remotePort&gt;
  &lt;overrideLocalBinding&gt;false&lt;/overrideLocalBinding&gt;
  &lt;localAddress&gt;0.0.0.0&lt;/localAddress&gt;
  &lt;localPort&gt;0&lt;/localPort&gt;
  &lt;sendTimeout&gt;5000&lt;/sendTimeout&gt;
  &lt;bufferSize&gt;65536&lt;/bufferSize&gt;
  &lt;keepConnectionOpen&gt;false&lt;/keepConnectionOpen&gt;
  &lt;checkRemoteHost&gt;false&lt;/checkRemoteHost&gt;
  &lt;responseTimeout&gt;5000&lt;/responseTimeout&gt;
  &lt;ignoreResponse&gt;false&lt;/ignoreResponse&gt;
  &lt;queueOnResponseTimeout&gt;true&lt;/queueOnResponseTimeout&gt;
  &lt;dataTypeBinary&gt;false&lt;/dataTypeBinary&gt;
  &lt;charsetEncoding&gt;DEFAULT_ENCODING&lt;/charsetEncoding&gt;
  &lt;template&gt;MSH|^~\&amp;amp;|LAB|SOUTH|LAB|MAIN|20240702153000||ORU^R01|C2|P|2.3&amp;#xd;PID|1||100002^^^SOUTH^MR||Müller^Zoë||20000229|U&amp;#xd;OBR|1|A1|B1|CBC^Blood count&amp;#xd;OBX|1|NM|HGB^Hemoglobin^L||13.50|g/dL|12-16|N|||F&amp;#xd;NTE|1|| two  spaces &amp;#xd;OBX|2|TX|NOTE^^L||first\.br\second~third||||||X&amp;#xd;OBX|3|NM|WBC^Leukocytes^L||7|10*3/uL||H|||F&amp;#xd;ZFI|F-C2&amp;#xd;&lt;/template&gt;
&lt;/com.mirth.connect.connectors.tcp.TcpDispatcherProperties&gt;</content></sent>
<response><content>&lt;response&gt;
  &lt;status&gt;SENT&lt;/status&gt;
  &lt;message&gt;MSH|^~\&amp;amp;|||||||ACK|1|P|2.5&amp;#xd;MSA|AA|C2|F-C2&amp;#xd;&lt;/message&gt;
  &lt;statusMessage&gt;Message successfully sent.&lt;/statusMessage&gt;
&lt;/response&gt;</content></response><sendDate><time>1798737717174</time></sendDate><responseDate><time>1798737717179</time></responseDate></connectorMessage></entry></connectorMessages>
</message>
<message><messageId>1</messageId><channelId>88ae9658-114a-326b-9b1f-852370d14803</channelId><receivedDate><time>1798737716964</time></receivedDate><processed>true</processed><connectorMessages class="linked-hash-map">
<entry><int>0</int><connectorMessage><metaDataId>0</metaDataId><connectorName>Source</connectorName><receivedDate><time>1798737716964</time></receivedDate><status>TRANSFORMED</status>
<raw><content>MSH|^~\&amp;|REG|NORTH|HUB|MAIN|20240102030405||ADT^A01^ADT_A01|C1|P|2.5&#xd;EVN|A01|20240102030405&#xd;PID|1||100001^^^NORTH&amp;1.2.3&amp;ISO^MR~900-00-0001^^^SSA^SS||Doe \T\ Sons^Jane^Q||19800131|F|||1 Main St^^Springfield^IL^62701||555-0100~555-0101|||||&#xd;NK1|1|Doe^John|SPO&#xd;NK1|2|Doe^Jim|CHD&#xd;PV1|1|I|ICU^101^A||||1234^Example^Dana&#xd;ZPI|1|a&lt;b&gt;&amp;c|&quot;&quot;&#xd;</content></raw>
<response><content>&lt;response&gt;
  &lt;status&gt;TRANSFORMED&lt;/status&gt;
  &lt;message&gt;MSH|^~\&amp;amp;|HUB|MAIN|REG|NORTH|20261231122157.121||ACK^A01^ACK|20261231122157.121|P|2.5&amp;#xd;MSA|AA|C1&amp;#xd;&lt;/message&gt;
  &lt;statusMessage&gt;HL7v2 ACK successfully generated.&lt;/statusMessage&gt;
&lt;/response&gt;</content></response><sourceMapContent><content class="java.util.Collections$UnmodifiableMap"><m><entry><string>localPort</string><int>38092</int></entry><entry><string>localAddress</string><string>127.0.0.1</string></entry><entry><string>remotePort</string><int>42754</int></entry><entry><string>remoteAddress</string><string>127.0.0.1</string></entry><entry><string>destinationSet</string><linked-hash-set><int>1</int><int>2</int></linked-hash-set></entry></m></content></sourceMapContent><responseDate><time>1798737717130</time></responseDate></connectorMessage></entry>
<entry><int>1</int><connectorMessage><metaDataId>1</metaDataId><connectorName>Lab</connectorName><receivedDate><time>1798737716987</time></receivedDate><status>SENT</status>
<sent><content>&lt;com.mirth.connect.connectors.tcp.TcpDispatcherProperties version=&quot;4.5.2&quot;&gt;
  &lt;serverMode&gt;false&lt;/serverMode&gt;
  &lt;remoteAddress&gt;127.0.0.1&lt;/remoteAddress&gt;
  &lt;remotePort&gt;38093&lt;/remotePort&gt;
  &lt;overrideLocalBinding&gt;false&lt;/overrideLocalBinding&gt;
  &lt;localAddress&gt;0.0.0.0&lt;/localAddress&gt;
  &lt;localPort&gt;0&lt;/localPort&gt;
  &lt;sendTimeout&gt;5000&lt;/sendTimeout&gt;
  &lt;bufferSize&gt;65536&lt;/bufferSize&gt;
  &lt;keepConnectionOpen&gt;false&lt;/keepConnectionOpen&gt;
  &lt;checkRemoteHost&gt;false&lt;/checkRemoteHost&gt;
  &lt;responseTimeout&gt;5000&lt;/responseTimeout&gt;
  &lt;ignoreResponse&gt;false&lt;/ignoreResponse&gt;
  &lt;queueOnResponseTimeout&gt;true&lt;/queueOnResponseTimeout&gt;
  &lt;dataTypeBinary&gt;false&lt;/dataTypeBinary&gt;
  &lt;charsetEncoding&gt;DEFAULT_ENCODING&lt;/charsetEncoding&gt;
  &lt;template&gt;MSH|^~\&amp;amp;|REG|NORTH|LAB|MAIN|20240102030405||ADT^A01^ADT_A01|C1|P|2.5&amp;#xd;EVN|A01|20240102030405&amp;#xd;PID|1||100001^^^NORTH&amp;amp;1.2.3&amp;amp;ISO^MR~900-00-0001^^^SSA^SS||Doe \T\ Sons^Jane^Q||19800131|F|||1 Main St^^Springfield^IL^62701||555-0100~555-0101|||||&amp;#xd;NK1|1|Doe^John|SPO&amp;#xd;NK1|2|Doe^Jim|CHD&amp;#xd;PV1|1|I|ICU^101^A||||1234^Example^Dana&amp;#xd;ZPI|1|a&amp;lt;b&amp;gt;&amp;amp;c|&amp;quot;&amp;quot;&amp;#xd;&lt;/template&gt;
&lt;/com.mirth.connect.connectors.tcp.TcpDispatcherProperties&gt;</content></sent>
<response><content>&lt;response&gt;
  &lt;status&gt;SENT&lt;/status&gt;
  &lt;message&gt;MSH|^~\&amp;amp;|||||||ACK|1|P|2.5&amp;#xd;MSA|AA|C1|F-C1&amp;#xd;&lt;/message&gt;
  &lt;statusMessage&gt;Message successfully sent.&lt;/statusMessage&gt;
&lt;/response&gt;</content></response><sendDate><time>1798737717016</time></sendDate><responseDate><time>1798737717058</time></responseDate></connectorMessage></entry>
<entry><int>2</int><connectorMessage><metaDataId>2</metaDataId><connectorName>Archive</connectorName><receivedDate><time>1798737717086</time></receivedDate><status>SENT</status>
<sent><content>&lt;com.mirth.connect.connectors.tcp.TcpDispatcherProperties version=&quot;4.5.2&quot;&gt;
  &lt;serverMode&gt;false&lt;/serverMode&gt;
  &lt;remoteAddress&gt;127.0.0.1&lt;/remoteAddress&gt;
  &lt;remotePort&gt;38094&lt;/remotePort&gt;
  &lt;overrideLocalBinding&gt;false&lt;/overrideLocalBinding&gt;
  &lt;localAddress&gt;0.0.0.0&lt;/localAddress&gt;
  &lt;localPort&gt;0&lt;/localPort&gt;
  &lt;sendTimeout&gt;5000&lt;/sendTimeout&gt;
  &lt;bufferSize&gt;65536&lt;/bufferSize&gt;
  &lt;keepConnectionOpen&gt;false&lt;/keepConnectionOpen&gt;
  &lt;checkRemoteHost&gt;false&lt;/checkRemoteHost&gt;
  &lt;responseTimeout&gt;5000&lt;/responseTimeout&gt;
  &lt;ignoreResponse&gt;false&lt;/ignoreResponse&gt;
  &lt;queueOnResponseTimeout&gt;true&lt;/queueOnResponseTimeout&gt;
  &lt;dataTypeBinary&gt;false&lt;/dataTypeBinary&gt;
  &lt;charsetEncoding&gt;DEFAULT_ENCODING&lt;/charsetEncoding&gt;
  &lt;template&gt;MSH|^~\&amp;amp;|REG|NORTH|LAB|MAIN|20240102030405||ADT^A01^ADT_A01|C1|P|2.5&amp;#xd;EVN|A01|20240102030405&amp;#xd;PID|1||100001^^^NORTH&amp;amp;1.2.3&amp;amp;ISO^MR~900-00-0001^^^SSA^SS||Doe \T\ Sons^Jane^Q||19800131|F|||1 Main St^^Springfield^IL^62701||555-0100~555-0101|||||&amp;#xd;NK1|1|Doe^John|SPO&amp;#xd;NK1|2|Doe^Jim|CHD&amp;#xd;PV1|1|I|ICU^101^A||||1234^Example^Dana&amp;#xd;ZPI|1|a&amp;lt;b&amp;gt;&amp;amp;c|&amp;quot;&amp;quot;&amp;#xd;ZFI|F-C1&amp;#xd;&lt;/template&gt;
&lt;/com.mirth.connect.connectors.tcp.TcpDispatcherProperties&gt;</content></sent>
<response><content>&lt;response&gt;
  &lt;status&gt;SENT&lt;/status&gt;
  &lt;message&gt;MSH|^~\&amp;amp;|||||||ACK|1|P|2.5&amp;#xd;MSA|AA|C1|F-C1&amp;#xd;&lt;/message&gt;
  &lt;statusMessage&gt;Message successfully sent.&lt;/statusMessage&gt;
&lt;/response&gt;</content></response><sendDate><time>1798737717099</time></sendDate><responseDate><time>1798737717112</time></responseDate></connectorMessage></entry></connectorMessages>
</message>
