<message><messageId>3</messageId><channelId>7877adcb-96eb-3221-8075-f0008093bbf7</channelId><receivedDate><time>1798737711519</time></receivedDate><processed>true</processed><connectorMessages class="linked-hash-map">
<entry><int>0</int><connectorMessage><metaDataId>0</metaDataId><connectorName>Source</connectorName><receivedDate><time>1798737711519</time></receivedDate><status>TRANSFORMED</status>
<raw><content>MSH|^~\&amp;|REG|WEST|||20241103013000||ADT^A08|C3|T|2.4
PID|1||100003||Roe||00000000
</content></raw><sourceMapContent><content class="java.util.Collections$UnmodifiableMap"><m><entry><string>destinationSet</string><linked-hash-set><int>1</int><int>2</int></linked-hash-set></entry></m></content></sourceMapContent><responseDate><time>1798737711556</time></responseDate></connectorMessage></entry>
<entry><int>1</int><connectorMessage><metaDataId>1</metaDataId><connectorName>Report</connectorName><receivedDate><time>1798737711524</time></receivedDate><status>SENT</status>
<sent><content>&lt;com.mirth.connect.connectors.vm.VmDispatcherProperties version=&quot;4.5.2&quot;&gt;
  &lt;channelId&gt;none&lt;/channelId&gt;
  &lt;channelTemplate&gt;Sent 2024-11-03T01:30:00-05:00 at hour 1.0, born 11/30/0002
  No results
[100003] 1 ROE Roe Roe Um9l&amp;#xd;
 $missing $name $5&lt;/channelTemplate&gt;
  &lt;mapVariables/&gt;
&lt;/com.mirth.connect.connectors.vm.VmDispatcherProperties&gt;</content></sent>
<response><content>&lt;response&gt;
  &lt;status&gt;SENT&lt;/status&gt;
  &lt;message&gt;&lt;/message&gt;
  &lt;statusMessage&gt;Message routed successfully to channel id: none&lt;/statusMessage&gt;
&lt;/response&gt;</content></response><sendDate><time>1798737711533</time></sendDate><responseDate><time>1798737711533</time></responseDate></connectorMessage></entry>
<entry><int>2</int><connectorMessage><metaDataId>2</metaDataId><connectorName>Stamped</connectorName><receivedDate><time>1798737711533</time></receivedDate><status>SENT</status>
<sent><content>&lt;com.mirth.connect.connectors.vm.VmDispatcherProperties version=&quot;4.5.2&quot;&gt;
  &lt;channelId&gt;none&lt;/channelId&gt;
  &lt;channelTemplate&gt;5bd95a50-2bac-43de-a5e4-f4b60a70cbc1 2026-12-31 12:21:51.547 1798737711547 MSH|^~\&amp;amp;|REG|WEST|||20261231122151||ADT^A08|97b53f50-3a3c-480f-891e-651168a1874f|T|2.4&amp;#xd;PID|1||100003||Roe||00000000&amp;#xd;&lt;/channelTemplate&gt;
  &lt;mapVariables/&gt;
&lt;/com.mirth.connect.connectors.vm.VmDispatcherProperties&gt;</content></sent>
<response><content>&lt;response&gt;
  &lt;status&gt;SENT&lt;/status&gt;
  &lt;message&gt;&lt;/message&gt;
  &lt;statusMessage&gt;Message routed successfully to channel id: none&lt;/statusMessage&gt;
&lt;/response&gt;</content></response><sendDate><time>1798737711547</time></sendDate><responseDate><time>1798737711547</time></responseDate></connectorMessage></entry></connectorMessages>
</message>
<message><messageId>2</messageId><channelId>7877adcb-96eb-3221-8075-f0008093bbf7</channelId><receivedDate><time>1798737711464</time></receivedDate><processed>true</processed><connectorMessages class="linked-hash-map">
<entry><int>0</int><connectorMessage><metaDataId>0</metaDataId><connectorName>Source</connectorName><receivedDate><time>1798737711464</time></receivedDate><status>TRANSFORMED</status>
<raw><content>MSH|^~\&amp;|LAB|SOUTH|HUB|MAIN|20240702153000||ORU^R01|C2|P|2.3&#xd;PID|1||100002^^^SOUTH^MR||Müller^Zoë||20000229|U&#xd;OBR|1|A1|B1|CBC^Blood count&#xd;OBX|1|NM|HGB^Hemoglobin||13.50|g/dL|12-16|N|||F&#xd;NTE|1|| two  spaces &#xd;OBX|2|TX|NOTE||first\.br\second~third||||||X&#xd;OBX|3|NM|WBC^Leukocytes||7|10*3/uL||H|||F&#xd;</content></raw><sourceMapContent><content class="java.util.Collections$UnmodifiableMap"><m><entry><string>destinationSet</string><linked-hash-set><int>1</int><int>2</int></linked-hash-set></entry></m></content></sourceMapContent><responseDate><time>1798737711509</time></responseDate></connectorMessage></entry>
<entry><int>1</int><connectorMessage><metaDataId>1</metaDataId><connectorName>Report</connectorName><receivedDate><time>1798737711471</time></receivedDate><status>SENT</status>
<sent><content>&lt;com.mirth.connect.connectors.vm.VmDispatcherProperties version=&quot;4.5.2&quot;&gt;
  &lt;channelId&gt;none&lt;/channelId&gt;
  &lt;channelTemplate&gt;Sent 2024-07-02T15:30:00-04:00 at hour 15.0, born 02/29/2000
  1. HGB = 13.50
  2. NOTE = first\.br\second
  3. WBC = 7
[100002] 1 MÜLLER M&amp;amp;#252;ller Müller TcO8bGxlcg==&amp;#xd;
 $missing $name $5&lt;/channelTemplate&gt;
  &lt;mapVariables/&gt;
&lt;/com.mirth.connect.connectors.vm.VmDispatcherProperties&gt;</content></sent>
<response><content>&lt;response&gt;
  &lt;status&gt;SENT&lt;/status&gt;
  &lt;message&gt;&lt;/message&gt;
  &lt;statusMessage&gt;Message routed successfully to channel id: none&lt;/statusMessage&gt;
&lt;/response&gt;</content></response><sendDate><time>1798737711482</time></sendDate><responseDate><time>1798737711482</time></responseDate></connectorMessage></entry>
<entry><int>2</int><connectorMessage><metaDataId>2</metaDataId><connectorName>Stamped</connectorName><receivedDate><time>1798737711482</time></receivedDate><status>SENT</status>
<sent><content>&lt;com.mirth.connect.connectors.vm.VmDispatcherProperties version=&quot;4.5.2&quot;&gt;
  &lt;channelId&gt;none&lt;/channelId&gt;
  &lt;channelTemplate&gt;f99e8711-4d7b-40c2-8ae2-29fcb4888482 2026-12-31 12:21:51.498 1798737711498 MSH|^~\&amp;amp;|LAB|SOUTH|HUB|MAIN|20261231122151||ORU^R01|b0a9ab12-aa0a-42c9-85a1-ffee08945fa5|P|2.3&amp;#xd;PID|1||100002^^^SOUTH^MR||Müller^Zoë||20000229|U&amp;#xd;OBR|1|A1|B1|CBC^Blood count&amp;#xd;OBX|1|NM|HGB^Hemoglobin||13.50|g/dL|12-16|N|||F&amp;#xd;NTE|1|| two  spaces &amp;#xd;OBX|2|TX|NOTE||first\.br\second~third||||||X&amp;#xd;OBX|3|NM|WBC^Leukocytes||7|10*3/uL||H|||F&amp;#xd;&lt;/channelTemplate&gt;
  &lt;mapVariables/&gt;
&lt;/com.mirth.connect.connectors.vm.VmDispatcherProperties&gt;</content></sent>
<response><content>&lt;response&gt;
  &lt;status&gt;SENT&lt;/status&gt;
  &lt;message&gt;&lt;/message&gt;
  &lt;statusMessage&gt;Message routed successfully to channel id: none&lt;/statusMessage&gt;
&lt;/response&gt;</content></response><sendDate><time>1798737711498</time></sendDate><responseDate><time>1798737711498</time></responseDate></connectorMessage></entry></connectorMessages>
</message>
<message><messageId>1</messageId><channelId>7877adcb-96eb-3221-8075-f0008093bbf7</channelId><receivedDate><time>1798737711344</time></receivedDate><processed>true</processed><connectorMessages class="linked-hash-map">
<entry><int>0</int><connectorMessage><metaDataId>0</metaDataId><connectorName>Source</connectorName><receivedDate><time>1798737711344</time></receivedDate><status>TRANSFORMED</status>
<raw><content>MSH|^~\&amp;|REG|NORTH|HUB|MAIN|20240102030405||ADT^A01^ADT_A01|C1|P|2.5&#xd;EVN|A01|20240102030405&#xd;PID|1||100001^^^NORTH&amp;1.2.3&amp;ISO^MR~900-00-0001^^^SSA^SS||Doe \T\ Sons^Jane^Q||19800131|F|||1 Main St^^Springfield^IL^62701||555-0100~555-0101|||||&#xd;NK1|1|Doe^John|SPO&#xd;NK1|2|Doe^Jim|CHD&#xd;PV1|1|I|ICU^101^A||||1234^Example^Dana&#xd;ZPI|1|a&lt;b&gt;&amp;c|&quot;&quot;&#xd;</content></raw><sourceMapContent><content class="java.util.Collections$UnmodifiableMap"><m><entry><string>destinationSet</string><linked-hash-set><int>1</int><int>2</int></linked-hash-set></entry></m></content></sourceMapContent><responseDate><time>1798737711447</time></responseDate></connectorMessage></entry>
<entry><int>1</int><connectorMessage><metaDataId>1</metaDataId><connectorName>Report</connectorName><receivedDate><time>1798737711370</time></receivedDate><status>SENT</status>
<sent><content>&lt;com.mirth.connect.connectors.vm.VmDispatcherProperties version=&quot;4.5.2&quot;&gt;
  &lt;channelId&gt;none&lt;/channelId&gt;
  &lt;channelTemplate&gt;Sent 2024-01-02T03:04:05-05:00 at hour 3.0, born 01/31/1980
  No results
[100001, 900-00-0001] 2 DOE \T\ SONS Doe \T\ Sons Doe \T\ Sons RG9lIFxUXCBTb25z&amp;#xd;
 $missing $name $5&lt;/channelTemplate&gt;
  &lt;mapVariables/&gt;
&lt;/com.mirth.connect.connectors.vm.VmDispatcherProperties&gt;</content></sent>
<response><content>&lt;response&gt;
  &lt;status&gt;SENT&lt;/status&gt;
  &lt;message&gt;&lt;/message&gt;
  &lt;statusMessage&gt;Message routed successfully to channel id: none&lt;/statusMessage&gt;
&lt;/response&gt;</content></response><sendDate><time>1798737711404</time></sendDate><responseDate><time>1798737711404</time></responseDate></connectorMessage></entry>
<entry><int>2</int><connectorMessage><metaDataId>2</metaDataId><connectorName>Stamped</connectorName><receivedDate><time>1798737711404</time></receivedDate><status>SENT</status>
<sent><content>&lt;com.mirth.connect.connectors.vm.VmDispatcherProperties version=&quot;4.5.2&quot;&gt;
  &lt;channelId&gt;none&lt;/channelId&gt;
  &lt;channelTemplate&gt;340eed21-c033-4d6a-9d2b-bc172faced84 2026-12-31 12:21:51.433 1798737711432 MSH|^~\&amp;amp;|REG|NORTH|HUB|MAIN|20261231122151||ADT^A01^ADT_A01|068d6831-b7e2-4e56-9f45-fce117ab29a9|P|2.5&amp;#xd;EVN|A01|20240102030405&amp;#xd;PID|1||100001^^^NORTH&amp;amp;1.2.3&amp;amp;ISO^MR~900-00-0001^^^SSA^SS||Doe \T\ Sons^Jane^Q||19800131|F|||1 Main St^^Springfield^IL^62701||555-0100~555-0101|||||&amp;#xd;NK1|1|Doe^John|SPO&amp;#xd;NK1|2|Doe^Jim|CHD&amp;#xd;PV1|1|I|ICU^101^A||||1234^Example^Dana&amp;#xd;ZPI|1|a&amp;lt;b&amp;gt;&amp;amp;c|&amp;quot;&amp;quot;&amp;#xd;&lt;/channelTemplate&gt;
  &lt;mapVariables/&gt;
&lt;/com.mirth.connect.connectors.vm.VmDispatcherProperties&gt;</content></sent>
<response><content>&lt;response&gt;
  &lt;status&gt;SENT&lt;/status&gt;
  &lt;message&gt;&lt;/message&gt;
  &lt;statusMessage&gt;Message routed successfully to channel id: none&lt;/statusMessage&gt;
&lt;/response&gt;</content></response><sendDate><time>1798737711444</time></sendDate><responseDate><time>1798737711444</time></responseDate></connectorMessage></entry></connectorMessages>
</message>
