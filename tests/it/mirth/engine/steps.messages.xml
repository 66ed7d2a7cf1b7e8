<message><messageId>4</messageId><channelId>fca3ffea-6534-3764-b2f5-8b5a22ed22e1</channelId><receivedDate><time>1798737701957</time></receivedDate><processed>true</processed><connectorMessages class="linked-hash-map">
<entry><int>0</int><connectorMessage><metaDataId>0</metaDataId><connectorName>Source</connectorName><receivedDate><time>1798737701957</time></receivedDate><status>FILTERED</status>
<raw><content>MSH|^~\&amp;|REG|WEST|||20241103013000||SIU^S12|C3|T|2.4
PID|1||100003||Roe||00000000
</content></raw><sourceMapContent><content class="java.util.Collections$UnmodifiableMap"><m><entry><string>destinationSet</string><linked-hash-set><int>1</int><int>2</int><int>3</int></linked-hash-set></entry></m></content></sourceMapContent><responseDate><time>1798737701973</time></responseDate></connectorMessage></entry></connectorMessages>
</message>
<message><messageId>3</messageId><channelId>fca3ffea-6534-3764-b2f5-8b5a22ed22e1</channelId><receivedDate><time>1798737701842</time></receivedDate><processed>true</processed><connectorMessages class="linked-hash-map">
<entry><int>0</int><connectorMessage><metaDataId>0</metaDataId><connectorName>Source</connectorName><receivedDate><time>1798737701842</time></receivedDate><status>TRANSFORMED</status>
<raw><content>MSH|^~\&amp;|REG|WEST|||20241103013000||ADT^A08|C3|T|2.4
PID|1||100003||Roe||00000000
</content></raw><sourceMapContent><content class="java.util.Collections$UnmodifiableMap"><m><entry><string>destinationSet</string><linked-hash-set><int>1</int><int>2</int><int>3</int></linked-hash-set></entry></m></content></sourceMapContent><responseDate><time>1798737701942</time></responseDate></connectorMessage></entry>
<entry><int>1</int><connectorMessage><metaDataId>1</metaDataId><connectorName>All</connectorName><receivedDate><time>1798737701850</time></receivedDate><status>SENT</status>
<sent><content>&lt;com.mirth.connect.connectors.vm.VmDispatcherProperties version=&quot;4.5.2&quot;&gt;
  &lt;channelId&gt;none&lt;/channelId&gt;
  &lt;channelTemplate&gt;none ${own} [] MSH|^~\&amp;amp;|REG|WEST|PATHWAYS||20241103013000||ADT^A08|C3|T|2.4&amp;#xd;PID|1||100003||Roe||00000000||||||||||||n/a&amp;#xd;&lt;/channelTemplate&gt;
  &lt;mapVariables/&gt;
&lt;/com.mirth.connect.connectors.vm.VmDispatcherProperties&gt;</content></sent>
<response><content>&lt;response&gt;
  &lt;status&gt;SENT&lt;/status&gt;
  &lt;message&gt;&lt;/message&gt;
  &lt;statusMessage&gt;Message routed successfully to channel id: none&lt;/statusMessage&gt;
&lt;/response&gt;</content></response><sendDate><time>1798737701868</time></sendDate><responseDate><time>1798737701872</time></responseDate></connectorMessage></entry>
<entry><int>2</int><connectorMessage><metaDataId>2</metaDataId><connectorName>High</connectorName><receivedDate><time>1798737701872</time></receivedDate><status>FILTERED</status></connectorMessage></entry>
<entry><int>3</int><connectorMessage><metaDataId>3</metaDataId><connectorName>Template</connectorName><receivedDate><time>1798737701900</time></receivedDate><status>SENT</status>
<sent><content>&lt;com.mirth.connect.connectors.vm.VmDispatcherProperties version=&quot;4.5.2&quot;&gt;
  &lt;channelId&gt;none&lt;/channelId&gt;
  &lt;channelTemplate&gt;MSH|^~\&amp;amp;|HUB||||||ADT^A31|none||2.5&amp;#xd;PID|1||||&amp;lt;PID.5&amp;gt;&amp;lt;PID.5.1&amp;gt;Roe&amp;lt;/PID.5.1&amp;gt;&amp;lt;/PID.5&amp;gt;&amp;#xd;&lt;/channelTemplate&gt;
  &lt;mapVariables/&gt;
&lt;/com.mirth.connect.connectors.vm.VmDispatcherProperties&gt;</content></sent>
<response><content>&lt;response&gt;
  &lt;status&gt;SENT&lt;/status&gt;
  &lt;message&gt;&lt;/message&gt;
  &lt;statusMessage&gt;Message routed successfully to channel id: none&lt;/statusMessage&gt;
&lt;/response&gt;</content></response><sendDate><time>1798737701924</time></sendDate><responseDate><time>1798737701933</time></responseDate></connectorMessage></entry></connectorMessages>
</message>
<message><messageId>2</messageId><channelId>fca3ffea-6534-3764-b2f5-8b5a22ed22e1</channelId><receivedDate><time>1798737701725</time></receivedDate><processed>true</processed><connectorMessages class="linked-hash-map">
<entry><int>0</int><connectorMessage><metaDataId>0</metaDataId><connectorName>Source</connectorName><receivedDate><time>1798737701725</time></receivedDate><status>TRANSFORMED</status>
<raw><content>MSH|^~\&amp;|LAB|SOUTH|HUB|MAIN|20240702153000||ORU^R01|C2|P|2.3&#xd;PID|1||100002^^^SOUTH^MR||Müller^Zoë||20000229|U&#xd;OBR|1|A1|B1|CBC^Blood count&#xd;OBX|1|NM|HGB^Hemoglobin||13.50|g/dL|12-16|N|||F&#xd;NTE|1|| two  spaces &#xd;OBX|2|TX|NOTE||first\.br\second~third||||||X&#xd;OBX|3|NM|WBC^Leukocytes||7|10*3/uL||H|||F&#xd;</content></raw><sourceMapContent><content class="java.util.Collections$UnmodifiableMap"><m><entry><string>destinationSet</string><linked-hash-set><int>1</int><int>2</int></linked-hash-set></entry></m></content></sourceMapContent><responseDate><time>1798737701836</time></responseDate></connectorMessage></entry>
<entry><int>1</int><connectorMessage><metaDataId>1</metaDataId><connectorName>All</connectorName><receivedDate><time>1798737701758</time></receivedDate><status>SENT</status>
<sent><content>&lt;com.mirth.connect.connectors.vm.VmDispatcherProperties version=&quot;4.5.2&quot;&gt;
  &lt;channelId&gt;none&lt;/channelId&gt;
  &lt;channelTemplate&gt;U ${own} [HGB, NOTE, WBC] MSH|^~\&amp;amp;|LAB|SOUTH|PATHWAYS|MAIN|20240702153000||ORU^R01|C2|P|2.3&amp;#xd;PID|1||100002^^^SOUTH^MR||Müller^Zoë||20000229|U|||||||||||n/a&amp;#xd;OBR|1|A1|B1|CBC^Blood count&amp;#xd;OBX|1|NM|HGB^Hemoglobin||13.50|g/dL|12-16|N|||F||||LAB0&amp;#xd;NTE|1|| two  spaces &amp;#xd;OBX|2|TX|NOTE||first\.br\second~third||||||X||||LAB1&amp;#xd;OBX|3|NM|WBC^Leukocytes||7|10*3/uL||H|||F||||LAB2&amp;#xd;&lt;/channelTemplate&gt;
  &lt;mapVariables/&gt;
&lt;/com.mirth.connect.connectors.vm.VmDispatcherProperties&gt;</content></sent>
<response><content>&lt;response&gt;
  &lt;status&gt;SENT&lt;/status&gt;
  &lt;message&gt;&lt;/message&gt;
  &lt;statusMessage&gt;Message routed successfully to channel id: none&lt;/statusMessage&gt;
&lt;/response&gt;</content></response><sendDate><time>1798737701769</time></sendDate><responseDate><time>1798737701784</time></responseDate></connectorMessage></entry>
<entry><int>2</int><connectorMessage><metaDataId>2</metaDataId><connectorName>High</connectorName><receivedDate><time>1798737701784</time></receivedDate><status>SENT</status>
<sent><content>&lt;com.mirth.connect.connectors.vm.VmDispatcherProperties version=&quot;4.5.2&quot;&gt;
  &lt;channelId&gt;none&lt;/channelId&gt;
  &lt;channelTemplate&gt;MSH|^~\&amp;amp;|LAB|SOUTH|PATHWAYS|MAIN|20240702153000||ORU^R01|C2|P|2.3&amp;#xd;PID|1||100002^^^SOUTH^MR||Müller^Zoë||20000229|U|||||||||||n/a&amp;#xd;OBR|1|A1|B1|CBC^Blood count&amp;#xd;OBX|1|NM|HGB^Hemoglobin||13.50|g/dL|12-16|N|||F||||LAB0&amp;#xd;NTE|1|| two  spaces &amp;#xd;OBX|2|TX|NOTE||first\.br\second~third||||||X||||LAB1&amp;#xd;OBX|3|NM|WBC^Leukocytes||7|10*3/uL||H|||F||||LAB2&amp;#xd;&lt;/channelTemplate&gt;
  &lt;mapVariables/&gt;
&lt;/com.mirth.connect.connectors.vm.VmDispatcherProperties&gt;</content></sent>
<response><content>&lt;response&gt;
  &lt;status&gt;SENT&lt;/status&gt;
  &lt;message&gt;&lt;/message&gt;
  &lt;statusMessage&gt;Message routed successfully to channel id: none&lt;/statusMessage&gt;
&lt;/response&gt;</content></response><sendDate><time>1798737701807</time></sendDate><responseDate><time>1798737701820</time></responseDate></connectorMessage></entry></connectorMessages>
</message>
<message><messageId>1</messageId><channelId>fca3ffea-6534-3764-b2f5-8b5a22ed22e1</channelId><receivedDate><time>1798737701482</time></receivedDate><processed>true</processed><connectorMessages class="linked-hash-map">
<entry><int>0</int><connectorMessage><metaDataId>0</metaDataId><connectorName>Source</connectorName><receivedDate><time>1798737701482</time></receivedDate><status>TRANSFORMED</status>
<raw><content>MSH|^~\&amp;|REG|NORTH|HUB|MAIN|20240102030405||ADT^A01^ADT_A01|C1|P|2.5&#xd;EVN|A01|20240102030405&#xd;PID|1||100001^^^NORTH&amp;1.2.3&amp;ISO^MR~900-00-0001^^^SSA^SS||Doe \T\ Sons^Jane^Q||19800131|F|||1 Main St^^Springfield^IL^62701||555-0100~555-0101|||||&#xd;NK1|1|Doe^John|SPO&#xd;NK1|2|Doe^Jim|CHD&#xd;PV1|1|I|ICU^101^A||||1234^Example^Dana&#xd;ZPI|1|a&lt;b&gt;&amp;c|&quot;&quot;&#xd;</content></raw><sourceMapContent><content class="java.util.Collections$UnmodifiableMap"><m><entry><string>destinationSet</string><linked-hash-set><int>1</int><int>2</int><int>3</int></linked-hash-set></entry></m></content></sourceMapContent><responseDate><time>1798737701691</time></responseDate></connectorMessage></entry>
<entry><int>1</int><connectorMessage><metaDataId>1</metaDataId><connectorName>All</connectorName><receivedDate><time>1798737701549</time></receivedDate><status>SENT</status>
<sent><content>&lt;com.mirth.connect.connectors.vm.VmDispatcherProperties version=&quot;4.5.2&quot;&gt;
  &lt;channelId&gt;none&lt;/channelId&gt;
  &lt;channelTemplate&gt;female ${own} [] MSH|^~\&amp;amp;|REG|NORTH|PATHWAYS|MAIN|20240102030405||ADT^A01^ADT_A01|C1|P|2.5&amp;#xd;EVN|A01|20240102030405&amp;#xd;PID|1||100001^^^NORTH&amp;amp;1.2.3&amp;amp;ISO^MR~900-00-0001^^^SSA^SS||Doe \T\ Sons^Jane^Q||19800131|F|||1 Main St^^Springfield^IL^62701||555-0100~555-0101||||||n/a&amp;#xd;NK1|1|Doe^John|SPO&amp;#xd;NK1|2|Doe^Jim|CHD&amp;#xd;PV1|1|I|ICU^101^A||||1234^Example^Dana&amp;#xd;ZPI|1|a&amp;lt;b&amp;gt;&amp;amp;c|&amp;quot;&amp;quot;&amp;#xd;&lt;/channelTemplate&gt;
  &lt;mapVariables/&gt;
&lt;/com.mirth.connect.connectors.vm.VmDispatcherProperties&gt;</content></sent>
<response><content>&lt;response&gt;
  &lt;status&gt;SENT&lt;/status&gt;
  &lt;message&gt;&lt;/message&gt;
  &lt;statusMessage&gt;Message routed successfully to channel id: none&lt;/statusMessage&gt;
&lt;/response&gt;</content></response><sendDate><time>1798737701602</time></sendDate><responseDate><time>1798737701606</time></responseDate></connectorMessage></entry>
<entry><int>2</int><connectorMessage><metaDataId>2</metaDataId><connectorName>High</connectorName><receivedDate><time>1798737701606</time></receivedDate><status>FILTERED</status></connectorMessage></entry>
<entry><int>3</int><connectorMessage><metaDataId>3</metaDataId><connectorName>Template</connectorName><receivedDate><time>1798737701650</time></receivedDate><status>SENT</status>
<sent><content>&lt;com.mirth.connect.connectors.vm.VmDispatcherProperties version=&quot;4.5.2&quot;&gt;
  &lt;channelId&gt;none&lt;/channelId&gt;
  &lt;channelTemplate&gt;MSH|^~\&amp;amp;|HUB||||||ADT^A31|female||2.5&amp;#xd;PID|1||||&amp;lt;PID.5&amp;gt;&amp;lt;PID.5.1&amp;gt;Doe \T\ Sons&amp;lt;/PID.5.1&amp;gt;&amp;lt;PID.5.2&amp;gt;Jane&amp;lt;/PID.5.2&amp;gt;&amp;lt;PID.5.3&amp;gt;Q&amp;lt;/PID.5.3&amp;gt;&amp;lt;/PID.5&amp;gt;&amp;#xd;&lt;/channelTemplate&gt;
  &lt;mapVariables/&gt;
&lt;/com.mirth.connect.connectors.vm.VmDispatcherProperties&gt;</content></sent>
<response><content>&lt;response&gt;
  &lt;status&gt;SENT&lt;/status&gt;
  &lt;message&gt;&lt;/message&gt;
  &lt;statusMessage&gt;Message routed successfully to channel id: none&lt;/statusMessage&gt;
&lt;/response&gt;</content></response><sendDate><time>1798737701673</time></sendDate><responseDate><time>1798737701680</time></responseDate></connectorMessage></entry></connectorMessages>
</message>
