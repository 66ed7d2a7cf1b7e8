<message><messageId>3</messageId><channelId>84f6fb7c-d5cd-33b5-a794-89a29396448f</channelId><receivedDate><time>1798737706736</time></receivedDate><processed>true</processed><connectorMessages class="linked-hash-map">
<entry><int>0</int><connectorMessage><metaDataId>0</metaDataId><connectorName>Source</connectorName><receivedDate><time>1798737706736</time></receivedDate><status>TRANSFORMED</status>
<raw><content>MSH|^~\&amp;|REG|WEST|||20241103013000||ADT^A08|C3|T|2.4
PID|1||100003||Roe||00000000
</content></raw><sourceMapContent><content class="java.util.Collections$UnmodifiableMap"><m><entry><string>destinationSet</string><linked-hash-set><int>1</int><int>2</int><int>3</int><int>4</int><int>5</int></linked-hash-set></entry></m></content></sourceMapContent><responseDate><time>1798737706844</time></responseDate></connectorMessage></entry>
<entry><int>1</int><connectorMessage><metaDataId>1</metaDataId><connectorName>Untouched</connectorName><receivedDate><time>1798737706750</time></receivedDate><status>SENT</status>
<sent><content>&lt;com.mirth.connect.connectors.vm.VmDispatcherProperties version=&quot;4.5.2&quot;&gt;
  &lt;channelId&gt;none&lt;/channelId&gt;
  &lt;channelTemplate&gt;MSH|^~\&amp;amp;|REG|WEST|||20241103013000||ADT^A08|C3|T|2.4&amp;#xd;PID|1||100003||Roe||00000000&amp;#xd;&lt;/channelTemplate&gt;
  &lt;mapVariables/&gt;
&lt;/com.mirth.connect.connectors.vm.VmDispatcherProperties&gt;</content></sent>
<response><content>&lt;response&gt;
  &lt;status&gt;SENT&lt;/status&gt;
  &lt;message&gt;&lt;/message&gt;
  &lt;statusMessage&gt;Message routed successfully to channel id: none&lt;/statusMessage&gt;
&lt;/response&gt;</content></response><sendDate><time>1798737706760</time></sendDate><responseDate><time>1798737706760</time></responseDate></connectorMessage></entry>
<entry><int>2</int><connectorMessage><metaDataId>2</metaDataId><connectorName>No repetitions</connectorName><receivedDate><time>1798737706761</time></receivedDate><status>SENT</status>
<sent><content>&lt;com.mirth.connect.connectors.vm.VmDispatcherProperties version=&quot;4.5.2&quot;&gt;
  &lt;channelId&gt;none&lt;/channelId&gt;
  &lt;channelTemplate&gt;MSH|^~\&amp;amp;|REG|WEST|||20241103013000||ADT^A08|C3|T|2.4&amp;#xd;PID|1||100003||Roe||00000000&amp;#xd;&lt;/channelTemplate&gt;
  &lt;mapVariables/&gt;
&lt;/com.mirth.connect.connectors.vm.VmDispatcherProperties&gt;</content></sent>
<response><content>&lt;response&gt;
  &lt;status&gt;SENT&lt;/status&gt;
  &lt;message&gt;&lt;/message&gt;
  &lt;statusMessage&gt;Message routed successfully to channel id: none&lt;/statusMessage&gt;
&lt;/response&gt;</content></response><sendDate><time>1798737706777</time></sendDate><responseDate><time>1798737706777</time></responseDate></connectorMessage></entry>
<entry><int>3</int><connectorMessage><metaDataId>3</metaDataId><connectorName>No subcomponents</connectorName><receivedDate><time>1798737706777</time></receivedDate><status>SENT</status>
<sent><content>&lt;com.mirth.connect.connectors.vm.VmDispatcherProperties version=&quot;4.5.2&quot;&gt;
  &lt;channelId&gt;none&lt;/channelId&gt;
  &lt;channelTemplate&gt;MSH|^~\&amp;amp;|REG|WEST|||20241103013000||ADT^A08|C3|T|2.4&amp;#xd;PID|1||100003||Roe||00000000&amp;#xd;&lt;/channelTemplate&gt;
  &lt;mapVariables/&gt;
&lt;/com.mirth.connect.connectors.vm.VmDispatcherProperties&gt;</content></sent>
<response><content>&lt;response&gt;
  &lt;status&gt;SENT&lt;/status&gt;
  &lt;message&gt;&lt;/message&gt;
  &lt;statusMessage&gt;Message routed successfully to channel id: none&lt;/statusMessage&gt;
&lt;/response&gt;</content></response><sendDate><time>1798737706795</time></sendDate><responseDate><time>1798737706795</time></responseDate></connectorMessage></entry>
<entry><int>4</int><connectorMessage><metaDataId>4</metaDataId><connectorName>CRLF</connectorName><receivedDate><time>1798737706795</time></receivedDate><status>SENT</status>
<sent><content>&lt;com.mirth.connect.connectors.vm.VmDispatcherProperties version=&quot;4.5.2&quot;&gt;
  &lt;channelId&gt;none&lt;/channelId&gt;
  &lt;channelTemplate&gt;MSH|^~\&amp;amp;|REG|WEST|||20241103013000||ADT^A08|C3|T|2.4&amp;#xd;
PID|1||100003||Roe||00000000&amp;#xd;
&lt;/channelTemplate&gt;
  &lt;mapVariables/&gt;
&lt;/com.mirth.connect.connectors.vm.VmDispatcherProperties&gt;</content></sent>
<response><content>&lt;response&gt;
  &lt;status&gt;SENT&lt;/status&gt;
  &lt;message&gt;&lt;/message&gt;
  &lt;statusMessage&gt;Message routed successfully to channel id: none&lt;/statusMessage&gt;
&lt;/response&gt;</content></response><sendDate><time>1798737706814</time></sendDate><responseDate><time>1798737706814</time></responseDate></connectorMessage></entry>
<entry><int>5</int><connectorMessage><metaDataId>5</metaDataId><connectorName>As XML</connectorName><receivedDate><time>1798737706814</time></receivedDate><status>SENT</status>
<sent><content>&lt;com.mirth.connect.connectors.vm.VmDispatcherProperties version=&quot;4.5.2&quot;&gt;
  &lt;channelId&gt;none&lt;/channelId&gt;
  &lt;channelTemplate&gt;&amp;lt;HL7Message&amp;gt;&amp;lt;MSH&amp;gt;&amp;lt;MSH.1&amp;gt;|&amp;lt;/MSH.1&amp;gt;&amp;lt;MSH.2&amp;gt;^~\&amp;amp;amp;&amp;lt;/MSH.2&amp;gt;&amp;lt;MSH.3&amp;gt;&amp;lt;MSH.3.1&amp;gt;REG&amp;lt;/MSH.3.1&amp;gt;&amp;lt;/MSH.3&amp;gt;&amp;lt;MSH.4&amp;gt;&amp;lt;MSH.4.1&amp;gt;WEST&amp;lt;/MSH.4.1&amp;gt;&amp;lt;/MSH.4&amp;gt;&amp;lt;MSH.5/&amp;gt;&amp;lt;MSH.6/&amp;gt;&amp;lt;MSH.7&amp;gt;&amp;lt;MSH.7.1&amp;gt;20241103013000&amp;lt;/MSH.7.1&amp;gt;&amp;lt;/MSH.7&amp;gt;&amp;lt;MSH.8/&amp;gt;&amp;lt;MSH.9&amp;gt;&amp;lt;MSH.9.1&amp;gt;ADT&amp;lt;/MSH.9.1&amp;gt;&amp;lt;MSH.9.2&amp;gt;A08&amp;lt;/MSH.9.2&amp;gt;&amp;lt;/MSH.9&amp;gt;&amp;lt;MSH.10&amp;gt;&amp;lt;MSH.10.1&amp;gt;C3&amp;lt;/MSH.10.1&amp;gt;&amp;lt;/MSH.10&amp;gt;&amp;lt;MSH.11&amp;gt;&amp;lt;MSH.11.1&amp;gt;T&amp;lt;/MSH.11.1&amp;gt;&amp;lt;/MSH.11&amp;gt;&amp;lt;MSH.12&amp;gt;&amp;lt;MSH.12.1&amp;gt;2.4&amp;lt;/MSH.12.1&amp;gt;&amp;lt;/MSH.12&amp;gt;&amp;lt;/MSH&amp;gt;&amp;lt;PID&amp;gt;&amp;lt;PID.1&amp;gt;&amp;lt;PID.1.1&amp;gt;1&amp;lt;/PID.1.1&amp;gt;&amp;lt;/PID.1&amp;gt;&amp;lt;PID.2/&amp;gt;&amp;lt;PID.3&amp;gt;&amp;lt;PID.3.1&amp;gt;100003&amp;lt;/PID.3.1&amp;gt;&amp;lt;/PID.3&amp;gt;&amp;lt;PID.4/&amp;gt;&amp;lt;PID.5&amp;gt;&amp;lt;PID.5.1&amp;gt;Roe&amp;lt;/PID.5.1&amp;gt;&amp;lt;/PID.5&amp;gt;&amp;lt;PID.6/&amp;gt;&amp;lt;PID.7&amp;gt;&amp;lt;PID.7.1&amp;gt;00000000&amp;lt;/PID.7.1&amp;gt;&amp;lt;/PID.7&amp;gt;&amp;lt;/PID&amp;gt;&amp;lt;/HL7Message&amp;gt;&lt;/channelTemplate&gt;
  &lt;mapVariables/&gt;
&lt;/com.mirth.connect.connectors.vm.VmDispatcherProperties&gt;</content></sent>
<response><content>&lt;response&gt;
  &lt;status&gt;SENT&lt;/status&gt;
  &lt;message&gt;&lt;/message&gt;
  &lt;statusMessage&gt;Message routed successfully to channel id: none&lt;/statusMessage&gt;
&lt;/response&gt;</content></response><sendDate><time>1798737706829</time></sendDate><responseDate><time>1798737706829</time></responseDate></connectorMessage></entry></connectorMessages>
</message>
<message><messageId>2</messageId><channelId>84f6fb7c-d5cd-33b5-a794-89a29396448f</channelId><receivedDate><time>1798737706632</time></receivedDate><processed>true</processed><connectorMessages class="linked-hash-map">
<entry><int>0</int><connectorMessage><metaDataId>0</metaDataId><connectorName>Source</connectorName><receivedDate><time>1798737706632</time></receivedDate><status>TRANSFORMED</status>
<raw><content>MSH|^~\&amp;|LAB|SOUTH|HUB|MAIN|20240702153000||ORU^R01|C2|P|2.3&#xd;PID|1||100002^^^SOUTH^MR||Müller^Zoë||20000229|U&#xd;OBR|1|A1|B1|CBC^Blood count&#xd;OBX|1|NM|HGB^Hemoglobin||13.50|g/dL|12-16|N|||F&#xd;NTE|1|| two  spaces &#xd;OBX|2|TX|NOTE||first\.br\second~third||||||X&#xd;OBX|3|NM|WBC^Leukocytes||7|10*3/uL||H|||F&#xd;</content></raw><sourceMapContent><content class="java.util.Collections$UnmodifiableMap"><m><entry><string>destinationSet</string><linked-hash-set><int>1</int><int>2</int><int>3</int><int>4</int><int>5</int></linked-hash-set></entry></m></content></sourceMapContent><responseDate><time>1798737706732</time></responseDate></connectorMessage></entry>
<entry><int>1</int><connectorMessage><metaDataId>1</metaDataId><connectorName>Untouched</connectorName><receivedDate><time>1798737706636</time></receivedDate><status>SENT</status>
<sent><content>&lt;com.mirth.connect.connectors.vm.VmDispatcherProperties version=&quot;4.5.2&quot;&gt;
  &lt;channelId&gt;none&lt;/channelId&gt;
  &lt;channelTemplate&gt;MSH|^~\&amp;amp;|LAB|SOUTH|HUB|MAIN|20240702153000||ORU^R01|C2|P|2.3&amp;#xd;PID|1||100002^^^SOUTH^MR||Müller^Zoë||20000229|U&amp;#xd;OBR|1|A1|B1|CBC^Blood count&amp;#xd;OBX|1|NM|HGB^Hemoglobin||13.50|g/dL|12-16|N|||F&amp;#xd;NTE|1|| two  spaces &amp;#xd;OBX|2|TX|NOTE||first\.br\second~third||||||X&amp;#xd;OBX|3|NM|WBC^Leukocytes||7|10*3/uL||H|||F&amp;#xd;&lt;/channelTemplate&gt;
  &lt;mapVariables/&gt;
&lt;/com.mirth.connect.connectors.vm.VmDispatcherProperties&gt;</content></sent>
<response><content>&lt;response&gt;
  &lt;status&gt;SENT&lt;/status&gt;
  &lt;message&gt;&lt;/message&gt;
  &lt;statusMessage&gt;Message routed successfully to channel id: none&lt;/statusMessage&gt;
&lt;/response&gt;</content></response><sendDate><time>1798737706644</time></sendDate><responseDate><time>1798737706644</time></responseDate></connectorMessage></entry>
<entry><int>2</int><connectorMessage><metaDataId>2</metaDataId><connectorName>No repetitions</connectorName><receivedDate><time>1798737706644</time></receivedDate><status>SENT</status>
<sent><content>&lt;com.mirth.connect.connectors.vm.VmDispatcherProperties version=&quot;4.5.2&quot;&gt;
  &lt;channelId&gt;none&lt;/channelId&gt;
  &lt;channelTemplate&gt;MSH|^~\&amp;amp;|LAB|SOUTH|HUB|MAIN|20240702153000||ORU^R01|C2|P|2.3&amp;#xd;PID|1|MR|100002^^^SOUTH^MR||Müller^Zoë||20000229|U&amp;#xd;OBR|1|A1|B1|CBC^Blood count&amp;#xd;OBX|1|NM|HGB^Hemoglobin||13.50|g/dL|12-16|N|||F&amp;#xd;NTE|1|| two  spaces &amp;#xd;OBX|2|TX|NOTE||first\.br\second~third||||||X&amp;#xd;OBX|3|NM|WBC^Leukocytes||7|10*3/uL||H|||F&amp;#xd;&lt;/channelTemplate&gt;
  &lt;mapVariables/&gt;
&lt;/com.mirth.connect.connectors.vm.VmDispatcherProperties&gt;</content></sent>
<response><content>&lt;response&gt;
  &lt;status&gt;SENT&lt;/status&gt;
  &lt;message&gt;&lt;/message&gt;
  &lt;statusMessage&gt;Message routed successfully to channel id: none&lt;/statusMessage&gt;
&lt;/response&gt;</content></response><sendDate><time>1798737706664</time></sendDate><responseDate><time>1798737706664</time></responseDate></connectorMessage></entry>
<entry><int>3</int><connectorMessage><metaDataId>3</metaDataId><connectorName>No subcomponents</connectorName><receivedDate><time>1798737706664</time></receivedDate><status>SENT</status>
<sent><content>&lt;com.mirth.connect.connectors.vm.VmDispatcherProperties version=&quot;4.5.2&quot;&gt;
  &lt;channelId&gt;none&lt;/channelId&gt;
  &lt;channelTemplate&gt;MSH|^~\&amp;amp;|LAB|SOUTH|HUB|MAIN|20240702153000||ORU^R01|C2|P|2.3&amp;#xd;PID|1|SOUTH|100002^^^SOUTH^MR||Müller^Zoë||20000229|U&amp;#xd;OBR|1|A1|B1|CBC^Blood count&amp;#xd;OBX|1|NM|HGB^Hemoglobin||13.50|g/dL|12-16|N|||F&amp;#xd;NTE|1|| two  spaces &amp;#xd;OBX|2|TX|NOTE||first\.br\second~third||||||X&amp;#xd;OBX|3|NM|WBC^Leukocytes||7|10*3/uL||H|||F&amp;#xd;&lt;/channelTemplate&gt;
  &lt;mapVariables/&gt;
&lt;/com.mirth.connect.connectors.vm.VmDispatcherProperties&gt;</content></sent>
<response><content>&lt;response&gt;
  &lt;status&gt;SENT&lt;/status&gt;
  &lt;message&gt;&lt;/message&gt;
  &lt;statusMessage&gt;Message routed successfully to channel id: none&lt;/statusMessage&gt;
&lt;/response&gt;</content></response><sendDate><time>1798737706685</time></sendDate><responseDate><time>1798737706685</time></responseDate></connectorMessage></entry>
<entry><int>4</int><connectorMessage><metaDataId>4</metaDataId><connectorName>CRLF</connectorName><receivedDate><time>1798737706685</time></receivedDate><status>SENT</status>
<sent><content>&lt;com.mirth.connect.connectors.vm.VmDispatcherProperties version=&quot;4.5.2&quot;&gt;
  &lt;channelId&gt;none&lt;/channelId&gt;
  &lt;channelTemplate&gt;MSH|^~\&amp;amp;|LAB|SOUTH|HUB|MAIN|20240702153000||ORU^R01|C2|P|2.3&amp;#xd;
PID|1||100002^^^SOUTH^MR||Müller^Zoë||20000229|U&amp;#xd;
OBR|1|A1|B1|CBC^Blood count&amp;#xd;
OBX|1|NM|HGB^Hemoglobin||13.50|g/dL|12-16|N|||F&amp;#xd;
NTE|1|| two  spaces &amp;#xd;
OBX|2|TX|NOTE||first\.br\second~third||||||X&amp;#xd;
OBX|3|NM|WBC^Leukocytes||7|10*3/uL||H|||F&amp;#xd;
&lt;/channelTemplate&gt;
  &lt;mapVariables/&gt;
&lt;/com.mirth.connect.connectors.vm.VmDispatcherProperties&gt;</content></sent>
<response><content>&lt;response&gt;
  &lt;status&gt;SENT&lt;/status&gt;
  &lt;message&gt;&lt;/message&gt;
  &lt;statusMessage&gt;Message routed successfully to channel id: none&lt;/statusMessage&gt;
&lt;/response&gt;</content></response><sendDate><time>1798737706697</time></sendDate><responseDate><time>1798737706697</time></responseDate></connectorMessage></entry>
<entry><int>5</int><connectorMessage><metaDataId>5</metaDataId><connectorName>As XML</connectorName><receivedDate><time>1798737706697</time></receivedDate><status>SENT</status>
<sent><content>&lt;com.mirth.connect.connectors.vm.VmDispatcherProperties version=&quot;4.5.2&quot;&gt;
  &lt;channelId&gt;none&lt;/channelId&gt;
  &lt;channelTemplate&gt;&amp;lt;HL7Message&amp;gt;&amp;lt;MSH&amp;gt;&amp;lt;MSH.1&amp;gt;|&amp;lt;/MSH.1&amp;gt;&amp;lt;MSH.2&amp;gt;^~\&amp;amp;amp;&amp;lt;/MSH.2&amp;gt;&amp;lt;MSH.3&amp;gt;&amp;lt;MSH.3.1&amp;gt;LAB&amp;lt;/MSH.3.1&amp;gt;&amp;lt;/MSH.3&amp;gt;&amp;lt;MSH.4&amp;gt;&amp;lt;MSH.4.1&amp;gt;SOUTH&amp;lt;/MSH.4.1&amp;gt;&amp;lt;/MSH.4&amp;gt;&amp;lt;MSH.5&amp;gt;&amp;lt;MSH.5.1&amp;gt;HUB&amp;lt;/MSH.5.1&amp;gt;&amp;lt;/MSH.5&amp;gt;&amp;lt;MSH.6&amp;gt;&amp;lt;MSH.6.1&amp;gt;MAIN&amp;lt;/MSH.6.1&amp;gt;&amp;lt;/MSH.6&amp;gt;&amp;lt;MSH.7&amp;gt;&amp;lt;MSH.7.1&amp;gt;20240702153000&amp;lt;/MSH.7.1&amp;gt;&amp;lt;/MSH.7&amp;gt;&amp;lt;MSH.8/&amp;gt;&amp;lt;MSH.9&amp;gt;&amp;lt;MSH.9.1&amp;gt;ORU&amp;lt;/MSH.9.1&amp;gt;&amp;lt;MSH.9.2&amp;gt;R01&amp;lt;/MSH.9.2&amp;gt;&amp;lt;/MSH.9&amp;gt;&amp;lt;MSH.10&amp;gt;&amp;lt;MSH.10.1&amp;gt;C2&amp;lt;/MSH.10.1&amp;gt;&amp;lt;/MSH.10&amp;gt;&amp;lt;MSH.11&amp;gt;&amp;lt;MSH.11.1&amp;gt;P&amp;lt;/MSH.11.1&amp;gt;&amp;lt;/MSH.11&amp;gt;&amp;lt;MSH.12&amp;gt;&amp;lt;MSH.12.1&amp;gt;2.3&amp;lt;/MSH.12.1&amp;gt;&amp;lt;/MSH.12&amp;gt;&amp;lt;/MSH&amp;gt;&amp;lt;PID&amp;gt;&amp;lt;PID.1&amp;gt;&amp;lt;PID.1.1&amp;gt;1&amp;lt;/PID.1.1&amp;gt;&amp;lt;/PID.1&amp;gt;&amp;lt;PID.2/&amp;gt;&amp;lt;PID.3&amp;gt;&amp;lt;PID.3.1&amp;gt;100002&amp;lt;/PID.3.1&amp;gt;&amp;lt;PID.3.2/&amp;gt;&amp;lt;PID.3.3/&amp;gt;&amp;lt;PID.3.4&amp;gt;SOUTH&amp;lt;/PID.3.4&amp;gt;&amp;lt;PID.3.5&amp;gt;MR&amp;lt;/PID.3.5&amp;gt;&amp;lt;/PID.3&amp;gt;&amp;lt;PID.4/&amp;gt;&amp;lt;PID.5&amp;gt;&amp;lt;PID.5.1&amp;gt;Müller&amp;lt;/PID.5.1&amp;gt;&amp;lt;PID.5.2&amp;gt;Zoë&amp;lt;/PID.5.2&amp;gt;&amp;lt;/PID.5&amp;gt;&amp;lt;PID.6/&amp;gt;&amp;lt;PID.7&amp;gt;&amp;lt;PID.7.1&amp;gt;20000229&amp;lt;/PID.7.1&amp;gt;&amp;lt;/PID.7&amp;gt;&amp;lt;PID.8&amp;gt;&amp;lt;PID.8.1&amp;gt;U&amp;lt;/PID.8.1&amp;gt;&amp;lt;/PID.8&amp;gt;&amp;lt;/PID&amp;gt;&amp;lt;OBR&amp;gt;&amp;lt;OBR.1&amp;gt;&amp;lt;OBR.1.1&amp;gt;1&amp;lt;/OBR.1.1&amp;gt;&amp;lt;/OBR.1&amp;gt;&amp;lt;OBR.2&amp;gt;&amp;lt;OBR.2.1&amp;gt;A1&amp;lt;/OBR.2.1&amp;gt;&amp;lt;/OBR.2&amp;gt;&amp;lt;OBR.3&amp;gt;&amp;lt;OBR.3.1&amp;gt;B1&amp;lt;/OBR.3.1&amp;gt;&amp;lt;/OBR.3&amp;gt;&amp;lt;OBR.4&amp;gt;&amp;lt;OBR.4.1&amp;gt;CBC&amp;lt;/OBR.4.1&amp;gt;&amp;lt;OBR.4.2&amp;gt;Blood count&amp;lt;/OBR.4.2&amp;gt;&amp;lt;/OBR.4&amp;gt;&amp;lt;/OBR&amp;gt;&amp;lt;OBX&amp;gt;&amp;lt;OBX.1&amp;gt;&amp;lt;OBX.1.1&amp;gt;1&amp;lt;/OBX.1.1&amp;gt;&amp;lt;/OBX.1&amp;gt;&amp;lt;OBX.2&amp;gt;&amp;lt;OBX.2.1&amp;gt;NM&amp;lt;/OBX.2.1&amp;gt;&amp;lt;/OBX.2&amp;gt;&amp;lt;OBX.3&amp;gt;&amp;lt;OBX.3.1&amp;gt;HGB&amp;lt;/OBX.3.1&amp;gt;&amp;lt;OBX.3.2&amp;gt;Hemoglobin&amp;lt;/OBX.3.2&amp;gt;&amp;lt;/OBX.3&amp;gt;&amp;lt;OBX.4/&amp;gt;&amp;lt;OBX.5&amp;gt;&amp;lt;OBX.5.1&amp;gt;13.50&amp;lt;/OBX.5.1&amp;gt;&amp;lt;/OBX.5&amp;gt;&amp;lt;OBX.6&amp;gt;&amp;lt;OBX.6.1&amp;gt;g/dL&amp;lt;/OBX.6.1&amp;gt;&amp;lt;/OBX.6&amp;gt;&amp;lt;OBX.7&amp;gt;&amp;lt;OBX.7.1&amp;gt;12-16&amp;lt;/OBX.7.1&amp;gt;&amp;lt;/OBX.7&amp;gt;&amp;lt;OBX.8&amp;gt;&amp;lt;OBX.8.1&amp;gt;N&amp;lt;/OBX.8.1&amp;gt;&amp;lt;/OBX.8&amp;gt;&amp;lt;OBX.9/&amp;gt;&amp;lt;OBX.10/&amp;gt;&amp;lt;OBX.11&amp;gt;&amp;lt;OBX.11.1&amp;gt;F&amp;lt;/OBX.11.1&amp;gt;&amp;lt;/OBX.11&amp;gt;&amp;lt;/OBX&amp;gt;&amp;lt;NTE&amp;gt;&amp;lt;NTE.1&amp;gt;&amp;lt;NTE.1.1&amp;gt;1&amp;lt;/NTE.1.1&amp;gt;&amp;lt;/NTE.1&amp;gt;&amp;lt;NTE.2/&amp;gt;&amp;lt;NTE.3&amp;gt;&amp;lt;NTE.3.1&amp;gt; two  spaces &amp;lt;/NTE.3.1&amp;gt;&amp;lt;/NTE.3&amp;gt;&amp;lt;/NTE&amp;gt;&amp;lt;OBX&amp;gt;&amp;lt;OBX.1&amp;gt;&amp;lt;OBX.1.1&amp;gt;2&amp;lt;/OBX.1.1&amp;gt;&amp;lt;/OBX.1&amp;gt;&amp;lt;OBX.2&amp;gt;&amp;lt;OBX.2.1&amp;gt;TX&amp;lt;/OBX.2.1&amp;gt;&amp;lt;/OBX.2&amp;gt;&amp;lt;OBX.3&amp;gt;&amp;lt;OBX.3.1&amp;gt;NOTE&amp;lt;/OBX.3.1&amp;gt;&amp;lt;/OBX.3&amp;gt;&amp;lt;OBX.4/&amp;gt;&amp;lt;OBX.5&amp;gt;&amp;lt;OBX.5.1&amp;gt;first\.br\second&amp;lt;/OBX.5.1&amp;gt;&amp;lt;/OBX.5&amp;gt;&amp;lt;OBX.5&amp;gt;&amp;lt;OBX.5.1&amp;gt;third&amp;lt;/OBX.5.1&amp;gt;&amp;lt;/OBX.5&amp;gt;&amp;lt;OBX.6/&amp;gt;&amp;lt;OBX.7/&amp;gt;&amp;lt;OBX.8/&amp;gt;&amp;lt;OBX.9/&amp;gt;&amp;lt;OBX.10/&amp;gt;&amp;lt;OBX.11&amp;gt;&amp;lt;OBX.11.1&amp;gt;X&amp;lt;/OBX.11.1&amp;gt;&amp;lt;/OBX.11&amp;gt;&amp;lt;/OBX&amp;gt;&amp;lt;OBX&amp;gt;&amp;lt;OBX.1&amp;gt;&amp;lt;OBX.1.1&amp;gt;3&amp;lt;/OBX.1.1&amp;gt;&amp;lt;/OBX.1&amp;gt;&amp;lt;OBX.2&amp;gt;&amp;lt;OBX.2.1&amp;gt;NM&amp;lt;/OBX.2.1&amp;gt;&amp;lt;/OBX.2&amp;gt;&amp;lt;OBX.3&amp;gt;&amp;lt;OBX.3.1&amp;gt;WBC&amp;lt;/OBX.3.1&amp;gt;&amp;lt;OBX.3.2&amp;gt;Leukocytes&amp;lt;/OBX.3.2&amp;gt;&amp;lt;/OBX.3&amp;gt;&amp;lt;OBX.4/&amp;gt;&amp;lt;OBX.5&amp;gt;&amp;lt;OBX.5.1&amp;gt;7&amp;lt;/OBX.5.1&amp;gt;&amp;lt;/OBX.5&amp;gt;&amp;lt;OBX.6&amp;gt;&amp;lt;OBX.6.1&amp;gt;10*3/uL&amp;lt;/OBX.6.1&amp;gt;&amp;lt;/OBX.6&amp;gt;&amp;lt;OBX.7/&amp;gt;&amp;lt;OBX.8&amp;gt;&amp;lt;OBX.8.1&amp;gt;H&amp;lt;/OBX.8.1&amp;gt;&amp;lt;/OBX.8&amp;gt;&amp;lt;OBX.9/&amp;gt;&amp;lt;OBX.10/&amp;gt;&amp;lt;OBX.11&amp;gt;&amp;lt;OBX.11.1&amp;gt;F&amp;lt;/OBX.11.1&amp;gt;&amp;lt;/OBX.11&amp;gt;&amp;lt;/OBX&amp;gt;&amp;lt;/HL7Message&amp;gt;&lt;/channelTemplate&gt;
  &lt;mapVariables/&gt;
&lt;/com.mirth.connect.connectors.vm.VmDispatcherProperties&gt;</content></sent>
<response><content>&lt;response&gt;
  &lt;status&gt;SENT&lt;/status&gt;
  &lt;message&gt;&lt;/message&gt;
  &lt;statusMessage&gt;Message routed successfully to channel id: none&lt;/statusMessage&gt;
&lt;/response&gt;</content></response><sendDate><time>1798737706708</time></sendDate><responseDate><time>1798737706708</time></responseDate></connectorMessage></entry></connectorMessages>
</message>
<message><messageId>1</messageId><channelId>84f6fb7c-d5cd-33b5-a794-89a29396448f</channelId><receivedDate><time>1798737706454</time></receivedDate><processed>true</processed><connectorMessages class="linked-hash-map">
<entry><int>0</int><connectorMessage><metaDataId>0</metaDataId><connectorName>Source</connectorName><receivedDate><time>1798737706454</time></receivedDate><status>TRANSFORMED</status>
<raw><content>MSH|^~\&amp;|REG|NORTH|HUB|MAIN|20240102030405||ADT^A01^ADT_A01|C1|P|2.5&#xd;EVN|A01|20240102030405&#xd;PID|1||100001^^^NORTH&amp;1.2.3&amp;ISO^MR~900-00-0001^^^SSA^SS||Doe \T\ Sons^Jane^Q||19800131|F|||1 Main St^^Springfield^IL^62701||555-0100~555-0101|||||&#xd;NK1|1|Doe^John|SPO&#xd;NK1|2|Doe^Jim|CHD&#xd;PV1|1|I|ICU^101^A||||1234^Example^Dana&#xd;ZPI|1|a&lt;b&gt;&amp;c|&quot;&quot;&#xd;</content></raw><sourceMapContent><content class="java.util.Collections$UnmodifiableMap"><m><entry><string>destinationSet</string><linked-hash-set><int>1</int><int>2</int><int>3</int><int>4</int><int>5</int></linked-hash-set></entry></m></content></sourceMapContent><responseDate><time>1798737706617</time></responseDate></connectorMessage></entry>
<entry><int>1</int><connectorMessage><metaDataId>1</metaDataId><connectorName>Untouched</connectorName><receivedDate><time>1798737706480</time></receivedDate><status>SENT</status>
<sent><content>&lt;com.mirth.connect.connectors.vm.VmDispatcherProperties version=&quot;4.5.2&quot;&gt;
  &lt;channelId&gt;none&lt;/channelId&gt;
  &lt;channelTemplate&gt;MSH|^~\&amp;amp;|REG|NORTH|HUB|MAIN|20240102030405||ADT^A01^ADT_A01|C1|P|2.5&amp;#xd;EVN|A01|20240102030405&amp;#xd;PID|1||100001^^^NORTH&amp;amp;1.2.3&amp;amp;ISO^MR~900-00-0001^^^SSA^SS||Doe \T\ Sons^Jane^Q||19800131|F|||1 Main St^^Springfield^IL^62701||555-0100~555-0101|||||&amp;#xd;NK1|1|Doe^John|SPO&amp;#xd;NK1|2|Doe^Jim|CHD&amp;#xd;PV1|1|I|ICU^101^A||||1234^Example^Dana&amp;#xd;ZPI|1|a&amp;lt;b&amp;gt;&amp;amp;c|&amp;quot;&amp;quot;&amp;#xd;&lt;/channelTemplate&gt;
  &lt;mapVariables/&gt;
&lt;/com.mirth.connect.connectors.vm.VmDispatcherProperties&gt;</content></sent>
<response><content>&lt;response&gt;
  &lt;status&gt;SENT&lt;/status&gt;
  &lt;message&gt;&lt;/message&gt;
  &lt;statusMessage&gt;Message routed successfully to channel id: none&lt;/statusMessage&gt;
&lt;/response&gt;</content></response><sendDate><time>1798737706512</time></sendDate><responseDate><time>1798737706512</time></responseDate></connectorMessage></entry>
<entry><int>2</int><connectorMessage><metaDataId>2</metaDataId><connectorName>No repetitions</connectorName><receivedDate><time>1798737706513</time></receivedDate><status>SENT</status>
<sent><content>&lt;com.mirth.connect.connectors.vm.VmDispatcherProperties version=&quot;4.5.2&quot;&gt;
  &lt;channelId&gt;none&lt;/channelId&gt;
  &lt;channelTemplate&gt;MSH|^~\&amp;amp;|REG|NORTH|HUB|MAIN|20240102030405||ADT^A01^ADT_A01|C1|P|2.5&amp;#xd;EVN|A01|20240102030405&amp;#xd;PID|1|MR~900-00-0001|100001^^^NORTH&amp;amp;1.2.3&amp;amp;ISO^MR~900-00-0001^^^SSA^SS||Doe \T\ Sons^Jane^Q||19800131|F|||1 Main St^^Springfield^IL^62701||555-0100~555-0101|||||&amp;#xd;NK1|1|Doe^John|SPO&amp;#xd;NK1|2|Doe^Jim|CHD&amp;#xd;PV1|1|I|ICU^101^A||||1234^Example^Dana&amp;#xd;ZPI|1|a&amp;lt;b&amp;gt;&amp;amp;c|&amp;quot;&amp;quot;&amp;#xd;&lt;/channelTemplate&gt;
  &lt;mapVariables/&gt;
&lt;/com.mirth.connect.connectors.vm.VmDispatcherProperties&gt;</content></sent>
<response><content>&lt;response&gt;
  &lt;status&gt;SENT&lt;/status&gt;
  &lt;message&gt;&lt;/message&gt;
  &lt;statusMessage&gt;Message routed successfully to channel id: none&lt;/statusMessage&gt;
&lt;/response&gt;</content></response><sendDate><time>1798737706554</time></sendDate><responseDate><time>1798737706554</time></responseDate></connectorMessage></entry>
<entry><int>3</int><connectorMessage><metaDataId>3</metaDataId><connectorName>No subcomponents</connectorName><receivedDate><time>1798737706554</time></receivedDate><status>SENT</status>
<sent><content>&lt;com.mirth.connect.connectors.vm.VmDispatcherProperties version=&quot;4.5.2&quot;&gt;
  &lt;channelId&gt;none&lt;/channelId&gt;
  &lt;channelTemplate&gt;MSH|^~\&amp;amp;|REG|NORTH|HUB|MAIN|20240102030405||ADT^A01^ADT_A01|C1|P|2.5&amp;#xd;EVN|A01|20240102030405&amp;#xd;PID|1|NORTH&amp;amp;1.2.3&amp;amp;ISO|100001^^^NORTH&amp;amp;1.2.3&amp;amp;ISO^MR~900-00-0001^^^SSA^SS||Doe \T\ Sons^Jane^Q||19800131|F|||1 Main St^^Springfield^IL^62701||555-0100~555-0101|||||&amp;#xd;NK1|1|Doe^John|SPO&amp;#xd;NK1|2|Doe^Jim|CHD&amp;#xd;PV1|1|I|ICU^101^A||||1234^Example^Dana&amp;#xd;ZPI|1|a&amp;lt;b&amp;gt;&amp;amp;c|&amp;quot;&amp;quot;&amp;#xd;&lt;/channelTemplate&gt;
  &lt;mapVariables/&gt;
&lt;/com.mirth.connect.connectors.vm.VmDispatcherProperties&gt;</content></sent>
<response><content>&lt;response&gt;
  &lt;status&gt;SENT&lt;/status&gt;
  &lt;message&gt;&lt;/message&gt;
  &lt;statusMessage&gt;Message routed successfully to channel id: none&lt;/statusMessage&gt;
&lt;/response&gt;</content></response><sendDate><time>1798737706578</time></sendDate><responseDate><time>1798737706578</time></responseDate></connectorMessage></entry>
<entry><int>4</int><connectorMessage><metaDataId>4</metaDataId><connectorName>CRLF</connectorName><receivedDate><time>1798737706578</time></receivedDate><status>SENT</status>
<sent><content>&lt;com.mirth.connect.connectors.vm.VmDispatcherProperties version=&quot;4.5.2&quot;&gt;
  &lt;channelId&gt;none&lt;/channelId&gt;
  &lt;channelTemplate&gt;MSH|^~\&amp;amp;|REG|NORTH|HUB|MAIN|20240102030405||ADT^A01^ADT_A01|C1|P|2.5&amp;#xd;
EVN|A01|20240102030405&amp;#xd;
PID|1||100001^^^NORTH&amp;amp;1.2.3&amp;amp;ISO^MR~900-00-0001^^^SSA^SS||Doe \T\ Sons^Jane^Q||19800131|F|||1 Main St^^Springfield^IL^62701||555-0100~555-0101|||||&amp;#xd;
NK1|1|Doe^John|SPO&amp;#xd;
NK1|2|Doe^Jim|CHD&amp;#xd;
PV1|1|I|ICU^101^A||||1234^Example^Dana&amp;#xd;
ZPI|1|a&amp;lt;b&amp;gt;&amp;amp;c|&amp;quot;&amp;quot;&amp;#xd;
&lt;/channelTemplate&gt;
  &lt;mapVariables/&gt;
&lt;/com.mirth.connect.connectors.vm.VmDispatcherProperties&gt;</content></sent>
<response><content>&lt;response&gt;
  &lt;status&gt;SENT&lt;/status&gt;
  &lt;message&gt;&lt;/message&gt;
  &lt;statusMessage&gt;Message routed successfully to channel id: none&lt;/statusMessage&gt;
&lt;/response&gt;</content></response><sendDate><time>1798737706593</time></sendDate><responseDate><time>1798737706593</time></responseDate></connectorMessage></entry>
<entry><int>5</int><connectorMessage><metaDataId>5</metaDataId><connectorName>As XML</connectorName><receivedDate><time>1798737706593</time></receivedDate><status>SENT</status>
<sent><content>&lt;com.mirth.connect.connectors.vm.VmDispatcherProperties version=&quot;4.5.2&quot;&gt;
  &lt;channelId&gt;none&lt;/channelId&gt;
  &lt;channelTemplate&gt;&amp;lt;HL7Message&amp;gt;&amp;lt;MSH&amp;gt;&amp;lt;MSH.1&amp;gt;|&amp;lt;/MSH.1&amp;gt;&amp;lt;MSH.2&amp;gt;^~\&amp;amp;amp;&amp;lt;/MSH.2&amp;gt;&amp;lt;MSH.3&amp;gt;&amp;lt;MSH.3.1&amp;gt;REG&amp;lt;/MSH.3.1&amp;gt;&amp;lt;/MSH.3&amp;gt;&amp;lt;MSH.4&amp;gt;&amp;lt;MSH.4.1&amp;gt;NORTH&amp;lt;/MSH.4.1&amp;gt;&amp;lt;/MSH.4&amp;gt;&amp;lt;MSH.5&amp;gt;&amp;lt;MSH.5.1&amp;gt;HUB&amp;lt;/MSH.5.1&amp;gt;&amp;lt;/MSH.5&amp;gt;&amp;lt;MSH.6&amp;gt;&amp;lt;MSH.6.1&amp;gt;MAIN&amp;lt;/MSH.6.1&amp;gt;&amp;lt;/MSH.6&amp;gt;&amp;lt;MSH.7&amp;gt;&amp;lt;MSH.7.1&amp;gt;20240102030405&amp;lt;/MSH.7.1&amp;gt;&amp;lt;/MSH.7&amp;gt;&amp;lt;MSH.8/&amp;gt;&amp;lt;MSH.9&amp;gt;&amp;lt;MSH.9.1&amp;gt;ADT&amp;lt;/MSH.9.1&amp;gt;&amp;lt;MSH.9.2&amp;gt;A01&amp;lt;/MSH.9.2&amp;gt;&amp;lt;MSH.9.3&amp;gt;ADT_A01&amp;lt;/MSH.9.3&amp;gt;&amp;lt;/MSH.9&amp;gt;&amp;lt;MSH.10&amp;gt;&amp;lt;MSH.10.1&amp;gt;C1&amp;lt;/MSH.10.1&amp;gt;&amp;lt;/MSH.10&amp;gt;&amp;lt;MSH.11&amp;gt;&amp;lt;MSH.11.1&amp;gt;P&amp;lt;/MSH.11.1&amp;gt;&amp;lt;/MSH.11&amp;gt;&amp;lt;MSH.12&amp;gt;&amp;lt;MSH.12.1&amp;gt;2.5&amp;lt;/MSH.12.1&amp;gt;&amp;lt;/MSH.12&amp;gt;&amp;lt;/MSH&amp;gt;&amp;lt;EVN&amp;gt;&amp;lt;EVN.1&amp;gt;&amp;lt;EVN.1.1&amp;gt;A01&amp;lt;/EVN.1.1&amp;gt;&amp;lt;/EVN.1&amp;gt;&amp;lt;EVN.2&amp;gt;&amp;lt;EVN.2.1&amp;gt;20240102030405&amp;lt;/EVN.2.1&amp;gt;&amp;lt;/EVN.2&amp;gt;&amp;lt;/EVN&amp;gt;&amp;lt;PID&amp;gt;&amp;lt;PID.1&amp;gt;&amp;lt;PID.1.1&amp;gt;1&amp;lt;/PID.1.1&amp;gt;&amp;lt;/PID.1&amp;gt;&amp;lt;PID.2/&amp;gt;&amp;lt;PID.3&amp;gt;&amp;lt;PID.3.1&amp;gt;100001&amp;lt;/PID.3.1&amp;gt;&amp;lt;PID.3.2/&amp;gt;&amp;lt;PID.3.3/&amp;gt;&amp;lt;PID.3.4&amp;gt;&amp;lt;PID.3.4.1&amp;gt;NORTH&amp;lt;/PID.3.4.1&amp;gt;&amp;lt;PID.3.4.2&amp;gt;1.2.3&amp;lt;/PID.3.4.2&amp;gt;&amp;lt;PID.3.4.3&amp;gt;ISO&amp;lt;/PID.3.4.3&amp;gt;&amp;lt;/PID.3.4&amp;gt;&amp;lt;PID.3.5&amp;gt;MR&amp;lt;/PID.3.5&amp;gt;&amp;lt;/PID.3&amp;gt;&amp;lt;PID.3&amp;gt;&amp;lt;PID.3.1&amp;gt;900-00-0001&amp;lt;/PID.3.1&amp;gt;&amp;lt;PID.3.2/&amp;gt;&amp;lt;PID.3.3/&amp;gt;&amp;lt;PID.3.4&amp;gt;SSA&amp;lt;/PID.3.4&amp;gt;&amp;lt;PID.3.5&amp;gt;SS&amp;lt;/PID.3.5&amp;gt;&amp;lt;/PID.3&amp;gt;&amp;lt;PID.4/&amp;gt;&amp;lt;PID.5&amp;gt;&amp;lt;PID.5.1&amp;gt;Doe \T\ Sons&amp;lt;/PID.5.1&amp;gt;&amp;lt;PID.5.2&amp;gt;Jane&amp;lt;/PID.5.2&amp;gt;&amp;lt;PID.5.3&amp;gt;Q&amp;lt;/PID.5.3&amp;gt;&amp;lt;/PID.5&amp;gt;&amp;lt;PID.6/&amp;gt;&amp;lt;PID.7&amp;gt;&amp;lt;PID.7.1&amp;gt;19800131&amp;lt;/PID.7.1&amp;gt;&amp;lt;/PID.7&amp;gt;&amp;lt;PID.8&amp;gt;&amp;lt;PID.8.1&amp;gt;F&amp;lt;/PID.8.1&amp;gt;&amp;lt;/PID.8&amp;gt;&amp;lt;PID.9/&amp;gt;&amp;lt;PID.10/&amp;gt;&amp;lt;PID.11&amp;gt;&amp;lt;PID.11.1&amp;gt;1 Main St&amp;lt;/PID.11.1&amp;gt;&amp;lt;PID.11.2/&amp;gt;&amp;lt;PID.11.3&amp;gt;Springfield&amp;lt;/PID.11.3&amp;gt;&amp;lt;PID.11.4&amp;gt;IL&amp;lt;/PID.11.4&amp;gt;&amp;lt;PID.11.5&amp;gt;62701&amp;lt;/PID.11.5&amp;gt;&amp;lt;/PID.11&amp;gt;&amp;lt;PID.12/&amp;gt;&amp;lt;PID.13&amp;gt;&amp;lt;PID.13.1&amp;gt;555-0100&amp;lt;/PID.13.1&amp;gt;&amp;lt;/PID.13&amp;gt;&amp;lt;PID.13&amp;gt;&amp;lt;PID.13.1&amp;gt;555-0101&amp;lt;/PID.13.1&amp;gt;&amp;lt;/PID.13&amp;gt;&amp;lt;PID.14/&amp;gt;&amp;lt;PID.15/&amp;gt;&amp;lt;PID.16/&amp;gt;&amp;lt;PID.17/&amp;gt;&amp;lt;PID.18/&amp;gt;&amp;lt;/PID&amp;gt;&amp;lt;NK1&amp;gt;&amp;lt;NK1.1&amp;gt;&amp;lt;NK1.1.1&amp;gt;1&amp;lt;/NK1.1.1&amp;gt;&amp;lt;/NK1.1&amp;gt;&amp;lt;NK1.2&amp;gt;&amp;lt;NK1.2.1&amp;gt;Doe&amp;lt;/NK1.2.1&amp;gt;&amp;lt;NK1.2.2&amp;gt;John&amp;lt;/NK1.2.2&amp;gt;&amp;lt;/NK1.2&amp;gt;&amp;lt;NK1.3&amp;gt;&amp;lt;NK1.3.1&amp;gt;SPO&amp;lt;/NK1.3.1&amp;gt;&amp;lt;/NK1.3&amp;gt;&amp;lt;/NK1&amp;gt;&amp;lt;NK1&amp;gt;&amp;lt;NK1.1&amp;gt;&amp;lt;NK1.1.1&amp;gt;2&amp;lt;/NK1.1.1&amp;gt;&amp;lt;/NK1.1&amp;gt;&amp;lt;NK1.2&amp;gt;&amp;lt;NK1.2.1&amp;gt;Doe&amp;lt;/NK1.2.1&amp;gt;&amp;lt;NK1.2.2&amp;gt;Jim&amp;lt;/NK1.2.2&amp;gt;&amp;lt;/NK1.2&amp;gt;&amp;lt;NK1.3&amp;gt;&amp;lt;NK1.3.1&amp;gt;CHD&amp;lt;/NK1.3.1&amp;gt;&amp;lt;/NK1.3&amp;gt;&amp;lt;/NK1&amp;gt;&amp;lt;PV1&amp;gt;&amp;lt;PV1.1&amp;gt;&amp;lt;PV1.1.1&amp;gt;1&amp;lt;/PV1.1.1&amp;gt;&amp;lt;/PV1.1&amp;gt;&amp;lt;PV1.2&amp;gt;&amp;lt;PV1.2.1&amp;gt;I&amp;lt;/PV1.2.1&amp;gt;&amp;lt;/PV1.2&amp;gt;&amp;lt;PV1.3&amp;gt;&amp;lt;PV1.3.1&amp;gt;ICU&amp;lt;/PV1.3.1&amp;gt;&amp;lt;PV1.3.2&amp;gt;101&amp;lt;/PV1.3.2&amp;gt;&amp;lt;PV1.3.3&amp;gt;A&amp;lt;/PV1.3.3&amp;gt;&amp;lt;/PV1.3&amp;gt;&amp;lt;PV1.4/&amp;gt;&amp;lt;PV1.5/&amp;gt;&amp;lt;PV1.6/&amp;gt;&amp;lt;PV1.7&amp;gt;&amp;lt;PV1.7.1&amp;gt;1234&amp;lt;/PV1.7.1&amp;gt;&amp;lt;PV1.7.2&amp;gt;Example&amp;lt;/PV1.7.2&amp;gt;&amp;lt;PV1.7.3&amp;gt;Dana&amp;lt;/PV1.7.3&amp;gt;&amp;lt;/PV1.7&amp;gt;&amp;lt;/PV1&amp;gt;&amp;lt;ZPI&amp;gt;&amp;lt;ZPI.1&amp;gt;&amp;lt;ZPI.1.1&amp;gt;1&amp;lt;/ZPI.1.1&amp;gt;&amp;lt;/ZPI.1&amp;gt;&amp;lt;ZPI.2&amp;gt;&amp;lt;ZPI.2.1&amp;gt;&amp;lt;ZPI.2.1.1&amp;gt;a&amp;amp;lt;b&amp;amp;gt;&amp;lt;/ZPI.2.1.1&amp;gt;&amp;lt;ZPI.2.1.2&amp;gt;c&amp;lt;/ZPI.2.1.2&amp;gt;&amp;lt;/ZPI.2.1&amp;gt;&amp;lt;/ZPI.2&amp;gt;&amp;lt;ZPI.3&amp;gt;&amp;lt;ZPI.3.1&amp;gt;&amp;quot;&amp;quot;&amp;lt;/ZPI.3.1&amp;gt;&amp;lt;/ZPI.3&amp;gt;&amp;lt;/ZPI&amp;gt;&amp;lt;/HL7Message&amp;gt;&lt;/channelTemplate&gt;
  &lt;mapVariables/&gt;
&lt;/com.mirth.connect.connectors.vm.VmDispatcherProperties&gt;</content></sent>
<response><content>&lt;response&gt;
  &lt;status&gt;SENT&lt;/status&gt;
  &lt;message&gt;&lt;/message&gt;
  &lt;statusMessage&gt;Message routed successfully to channel id: none&lt;/statusMessage&gt;
&lt;/response&gt;</content></response><sendDate><time>1798737706601</time></sendDate><responseDate><time>1798737706601</time></responseDate></connectorMessage></entry></connectorMessages>
</message>
