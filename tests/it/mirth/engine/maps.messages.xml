<message><messageId>3</messageId><channelId>7e94476d-6255-3cc8-901e-3df5b8d6470d</channelId><receivedDate><time>1798737709469</time></receivedDate><processed>true</processed><connectorMessages class="linked-hash-map">
<entry><int>0</int><connectorMessage><metaDataId>0</metaDataId><connectorName>Source</connectorName><receivedDate><time>1798737709469</time></receivedDate><status>TRANSFORMED</status>
<raw><content>MSH|^~\&amp;|REG|WEST|||20241103013000||ADT^A08|C3|T|2.4
PID|1||100003||Roe||00000000
</content></raw><sourceMapContent><content class="java.util.Collections$UnmodifiableMap"><m><entry><string>destinationSet</string><linked-hash-set><int>1</int><int>2</int><int>3</int><int>4</int><int>5</int></linked-hash-set></entry></m></content></sourceMapContent><responseDate><time>1798737709572</time></responseDate></connectorMessage></entry>
<entry><int>1</int><connectorMessage><metaDataId>1</metaDataId><connectorName>First</connectorName><receivedDate><time>1798737709486</time></receivedDate><status>SENT</status>
<sent><content>&lt;com.mirth.connect.connectors.vm.VmDispatcherProperties version=&quot;4.5.2&quot;&gt;
  &lt;channelId&gt;none&lt;/channelId&gt;
  &lt;channelTemplate&gt;3.0 82.0 true 100002 Midwest objectfalse yes6 ran&lt;/channelTemplate&gt;
  &lt;mapVariables/&gt;
&lt;/com.mirth.connect.connectors.vm.VmDispatcherProperties&gt;</content></sent>
<response><content>&lt;response&gt;
  &lt;status&gt;SENT&lt;/status&gt;
  &lt;message&gt;&lt;/message&gt;
  &lt;statusMessage&gt;Message routed successfully to channel id: none&lt;/statusMessage&gt;
&lt;/response&gt;</content></response><sendDate><time>1798737709513</time></sendDate><responseDate><time>1798737709516</time></responseDate></connectorMessage></entry>
<entry><int>2</int><connectorMessage><metaDataId>2</metaDataId><connectorName>Fails</connectorName><receivedDate><time>1798737709516</time></receivedDate><status>ERROR</status></connectorMessage></entry>
<entry><int>4</int><connectorMessage><metaDataId>4</metaDataId><connectorName>Other chain</connectorName><receivedDate><time>1798737709486</time></receivedDate><status>SENT</status>
<sent><content>&lt;com.mirth.connect.connectors.vm.VmDispatcherProperties version=&quot;4.5.2&quot;&gt;
  &lt;channelId&gt;none&lt;/channelId&gt;
  &lt;channelTemplate&gt;${trace}  maps Other chain 3&lt;/channelTemplate&gt;
  &lt;mapVariables/&gt;
&lt;/com.mirth.connect.connectors.vm.VmDispatcherProperties&gt;</content></sent>
<response><content>&lt;response&gt;
  &lt;status&gt;SENT&lt;/status&gt;
  &lt;message&gt;&lt;/message&gt;
  &lt;statusMessage&gt;Message routed successfully to channel id: none&lt;/statusMessage&gt;
&lt;/response&gt;</content></response><sendDate><time>1798737709500</time></sendDate><responseDate><time>1798737709501</time></responseDate></connectorMessage></entry>
<entry><int>5</int><connectorMessage><metaDataId>5</metaDataId><connectorName>Script</connectorName><receivedDate><time>1798737709501</time></receivedDate><status>ERROR</status><encoded><content>MSH|^~\&amp;|REG|WEST|||20241103013000||ADT^A08|C3|T|2.4|0003&#xd;PID|1||100003||Roe||00000000&#xd;</content></encoded>
<sent><content>&lt;com.mirth.connect.connectors.js.JavaScriptDispatcherProperties version=&quot;4.5.2&quot;&gt;
  &lt;script&gt;if ($c(&amp;apos;mrn&amp;apos;) == &amp;apos;100003&amp;apos;) throw new Error(&amp;apos;no&amp;apos;); return &amp;apos;done&amp;apos;;&lt;/script&gt;
&lt;/com.mirth.connect.connectors.js.JavaScriptDispatcherProperties&gt;</content></sent>
<response><content>&lt;response&gt;
  &lt;status&gt;ERROR&lt;/status&gt;
  &lt;message&gt;&lt;/message&gt;
  &lt;error&gt;JavaScript Writer error
ERROR MESSAGE: Error evaluating JavaScript Writer
com.mirth.connect.server.MirthJavascriptTransformerException: 
CHANNEL:	maps
CONNECTOR:	Script
SCRIPT SOURCE:	JavaScript Writer
SOURCE CODE:	
97:         }
98:         eval(&amp;apos;importPackage(&amp;apos; + Packages.java.lang.Class.forName(className).getPackage().getName() + &amp;apos;)&amp;apos;);
99:     }
100: }
101: function doScript() {
102: if ($c(&amp;apos;mrn&amp;apos;) == &amp;apos;100003&amp;apos;) throw new Error(&amp;apos;no&amp;apos;); return &amp;apos;done&amp;apos;; 
103: }
LINE NUMBER:	102
DETAILS:	Error: no
	at 7e94476d-6255-3cc8-901e-3df5b8d6470d_JavaScript_Writer_5:102 (doScript)
	at 7e94476d-6255-3cc8-901e-3df5b8d6470d_JavaScript_Writer_5:104
	at com.mirth.connect.connectors.js.JavaScriptDispatcher$JavaScriptDispatcherTask.doCall(JavaScriptDispatcher.java:296)
	at com.mirth.connect.connectors.js.JavaScriptDispatcher$JavaScriptDispatcherTask.doCall(JavaScriptDispatcher.java:221)
	at com.mirth.connect.server.util.javascript.JavaScriptTask.call(JavaScriptTask.java:114)
	at java.base/java.util.concurrent.FutureTask.run(FutureTask.java:264)
	at java.base/java.util.concurrent.ThreadPoolExecutor.runWorker(ThreadPoolExecutor.java:1136)
	at java.base/java.util.concurrent.ThreadPoolExecutor$Worker.run(ThreadPoolExecutor.java:635)
	at java.base/java.lang.Thread.run(Thread.java:840)
&lt;/error&gt;
  &lt;statusMessage&gt;Error evaluating JavaScript Writer [JavaScriptException: Error: no (7e94476d-6255-3cc8-901e-3df5b8d6470d_JavaScript_Writer_5#102)]&lt;/statusMessage&gt;
&lt;/response&gt;</content></response><sendDate><time>1798737709516</time></sendDate><responseDate><time>1798737709553</time></responseDate></connectorMessage></entry></connectorMessages>
</message>
<message><messageId>2</messageId><channelId>7e94476d-6255-3cc8-901e-3df5b8d6470d</channelId><receivedDate><time>1798737709384</time></receivedDate><processed>true</processed><connectorMessages class="linked-hash-map">
<entry><int>0</int><connectorMessage><metaDataId>0</metaDataId><connectorName>Source</connectorName><receivedDate><time>1798737709384</time></receivedDate><status>TRANSFORMED</status>
<raw><content>MSH|^~\&amp;|LAB|SOUTH|HUB|MAIN|20240702153000||ORU^R01|C2|P|2.3&#xd;PID|1||100002^^^SOUTH^MR||Müller^Zoë||20000229|U&#xd;OBR|1|A1|B1|CBC^Blood count&#xd;OBX|1|NM|HGB^Hemoglobin||13.50|g/dL|12-16|N|||F&#xd;NTE|1|| two  spaces &#xd;OBX|2|TX|NOTE||first\.br\second~third||||||X&#xd;OBX|3|NM|WBC^Leukocytes||7|10*3/uL||H|||F&#xd;</content></raw><sourceMapContent><content class="java.util.Collections$UnmodifiableMap"><m><entry><string>destinationSet</string><linked-hash-set><int>1</int><int>2</int><int>3</int><int>4</int><int>5</int></linked-hash-set></entry></m></content></sourceMapContent><responseDate><time>1798737709464</time></responseDate></connectorMessage></entry>
<entry><int>1</int><connectorMessage><metaDataId>1</metaDataId><connectorName>First</connectorName><receivedDate><time>1798737709392</time></receivedDate><status>SENT</status>
<sent><content>&lt;com.mirth.connect.connectors.vm.VmDispatcherProperties version=&quot;4.5.2&quot;&gt;
  &lt;channelId&gt;none&lt;/channelId&gt;
  &lt;channelTemplate&gt;2.0 294.0 false 100001 Midwest objectfalse yes6 ran&lt;/channelTemplate&gt;
  &lt;mapVariables/&gt;
&lt;/com.mirth.connect.connectors.vm.VmDispatcherProperties&gt;</content></sent>
<response><content>&lt;response&gt;
  &lt;status&gt;SENT&lt;/status&gt;
  &lt;message&gt;&lt;/message&gt;
  &lt;statusMessage&gt;Message routed successfully to channel id: none&lt;/statusMessage&gt;
&lt;/response&gt;</content></response><sendDate><time>1798737709417</time></sendDate><responseDate><time>1798737709417</time></responseDate></connectorMessage></entry>
<entry><int>2</int><connectorMessage><metaDataId>2</metaDataId><connectorName>Fails</connectorName><receivedDate><time>1798737709417</time></receivedDate><status>SENT</status>
<sent><content>&lt;com.mirth.connect.connectors.vm.VmDispatcherProperties version=&quot;4.5.2&quot;&gt;
  &lt;channelId&gt;none&lt;/channelId&gt;
  &lt;channelTemplate&gt;MSH|^~\&amp;amp;|LAB|SOUTH|HUB|MAIN|20240702153000||ORU^R01|C2|P|2.3|0002&amp;#xd;PID|1||100002^^^SOUTH^MR||Müller^Zoë||20000229|U&amp;#xd;OBR|1|A1|B1|CBC^Blood count&amp;#xd;OBX|1|NM|HGB^Hemoglobin||13.50|g/dL|12-16|N|||F&amp;#xd;NTE|1|| two  spaces &amp;#xd;OBX|2|TX|NOTE||first\.br\second~third||||||X&amp;#xd;OBX|3|NM|WBC^Leukocytes||7|10*3/uL||H|||F&amp;#xd;&lt;/channelTemplate&gt;
  &lt;mapVariables/&gt;
&lt;/com.mirth.connect.connectors.vm.VmDispatcherProperties&gt;</content></sent>
<response><content>&lt;response&gt;
  &lt;status&gt;SENT&lt;/status&gt;
  &lt;message&gt;&lt;/message&gt;
  &lt;statusMessage&gt;Message routed successfully to channel id: none&lt;/statusMessage&gt;
&lt;/response&gt;</content></response><sendDate><time>1798737709432</time></sendDate><responseDate><time>1798737709434</time></responseDate></connectorMessage></entry>
<entry><int>3</int><connectorMessage><metaDataId>3</metaDataId><connectorName>Same chain</connectorName><receivedDate><time>1798737709434</time></receivedDate><status>SENT</status>
<sent><content>&lt;com.mirth.connect.connectors.vm.VmDispatcherProperties version=&quot;4.5.2&quot;&gt;
  &lt;channelId&gt;none&lt;/channelId&gt;
  &lt;channelTemplate&gt;objectfalse yes6, failed SENT SENT Midwest MSH|^~\&amp;amp;|LAB|SOUTH|HUB|MAIN|20240702153000||ORU^R01|C2|P|2.3|0002&amp;#xd;PID|1||100002^^^SOUTH^MR||Müller^Zoë||20000229|U&amp;#xd;OBR|1|A1|B1|CBC^Blood count&amp;#xd;OBX|1|NM|HGB^Hemoglobin||13.50|g/dL|12-16|N|||F&amp;#xd;NTE|1|| two  spaces &amp;#xd;OBX|2|TX|NOTE||first\.br\second~third||||||X&amp;#xd;OBX|3|NM|WBC^Leukocytes||7|10*3/uL||H|||F&amp;#xd;&lt;/channelTemplate&gt;
  &lt;mapVariables/&gt;
&lt;/com.mirth.connect.connectors.vm.VmDispatcherProperties&gt;</content></sent>
<response><content>&lt;response&gt;
  &lt;status&gt;SENT&lt;/status&gt;
  &lt;message&gt;&lt;/message&gt;
  &lt;statusMessage&gt;Message routed successfully to channel id: none&lt;/statusMessage&gt;
&lt;/response&gt;</content></response><sendDate><time>1798737709452</time></sendDate><responseDate><time>1798737709456</time></responseDate></connectorMessage></entry>
<entry><int>4</int><connectorMessage><metaDataId>4</metaDataId><connectorName>Other chain</connectorName><receivedDate><time>1798737709392</time></receivedDate><status>SENT</status>
<sent><content>&lt;com.mirth.connect.connectors.vm.VmDispatcherProperties version=&quot;4.5.2&quot;&gt;
  &lt;channelId&gt;none&lt;/channelId&gt;
  &lt;channelTemplate&gt;${trace}  maps Other chain 2&lt;/channelTemplate&gt;
  &lt;mapVariables/&gt;
&lt;/com.mirth.connect.connectors.vm.VmDispatcherProperties&gt;</content></sent>
<response><content>&lt;response&gt;
  &lt;status&gt;SENT&lt;/status&gt;
  &lt;message&gt;&lt;/message&gt;
  &lt;statusMessage&gt;Message routed successfully to channel id: none&lt;/statusMessage&gt;
&lt;/response&gt;</content></response><sendDate><time>1798737709404</time></sendDate><responseDate><time>1798737709409</time></responseDate></connectorMessage></entry>
<entry><int>5</int><connectorMessage><metaDataId>5</metaDataId><connectorName>Script</connectorName><receivedDate><time>1798737709409</time></receivedDate><status>SENT</status><encoded><content>MSH|^~\&amp;|LAB|SOUTH|HUB|MAIN|20240702153000||ORU^R01|C2|P|2.3|0002&#xd;PID|1||100002^^^SOUTH^MR||Müller^Zoë||20000229|U&#xd;OBR|1|A1|B1|CBC^Blood count&#xd;OBX|1|NM|HGB^Hemoglobin||13.50|g/dL|12-16|N|||F&#xd;NTE|1|| two  spaces &#xd;OBX|2|TX|NOTE||first\.br\second~third||||||X&#xd;OBX|3|NM|WBC^Leukocytes||7|10*3/uL||H|||F&#xd;</content></encoded>
<sent><content>&lt;com.mirth.connect.connectors.js.JavaScriptDispatcherProperties version=&quot;4.5.2&quot;&gt;
  &lt;script&gt;if ($c(&amp;apos;mrn&amp;apos;) == &amp;apos;100003&amp;apos;) throw new Error(&amp;apos;no&amp;apos;); return &amp;apos;done&amp;apos;;&lt;/script&gt;
&lt;/com.mirth.connect.connectors.js.JavaScriptDispatcherProperties&gt;</content></sent>
<response><content>&lt;response&gt;
  &lt;status&gt;SENT&lt;/status&gt;
  &lt;message&gt;done&lt;/message&gt;
  &lt;statusMessage&gt;JavaScript evaluation successful.&lt;/statusMessage&gt;
&lt;/response&gt;</content></response><sendDate><time>1798737709428</time></sendDate><responseDate><time>1798737709428</time></responseDate></connectorMessage></entry></connectorMessages>
</message>
<message><messageId>1</messageId><channelId>7e94476d-6255-3cc8-901e-3df5b8d6470d</channelId><receivedDate><time>1798737709204</time></receivedDate><processed>true</processed><connectorMessages class="linked-hash-map">
<entry><int>0</int><connectorMessage><metaDataId>0</metaDataId><connectorName>Source</connectorName><receivedDate><time>1798737709204</time></receivedDate><status>TRANSFORMED</status>
<raw><content>MSH|^~\&amp;|REG|NORTH|HUB|MAIN|20240102030405||ADT^A01^ADT_A01|C1|P|2.5&#xd;EVN|A01|20240102030405&#xd;PID|1||100001^^^NORTH&amp;1.2.3&amp;ISO^MR~900-00-0001^^^SSA^SS||Doe \T\ Sons^Jane^Q||19800131|F|||1 Main St^^Springfield^IL^62701||555-0100~555-0101|||||&#xd;NK1|1|Doe^John|SPO&#xd;NK1|2|Doe^Jim|CHD&#xd;PV1|1|I|ICU^101^A||||1234^Example^Dana&#xd;ZPI|1|a&lt;b&gt;&amp;c|&quot;&quot;&#xd;</content></raw><sourceMapContent><content class="java.util.Collections$UnmodifiableMap"><m><entry><string>destinationSet</string><linked-hash-set><int>1</int><int>2</int><int>3</int><int>4</int><int>5</int></linked-hash-set></entry></m></content></sourceMapContent><responseDate><time>1798737709368</time></responseDate></connectorMessage></entry>
<entry><int>1</int><connectorMessage><metaDataId>1</metaDataId><connectorName>First</connectorName><receivedDate><time>1798737709245</time></receivedDate><status>SENT</status>
<sent><content>&lt;com.mirth.connect.connectors.vm.VmDispatcherProperties version=&quot;4.5.2&quot;&gt;
  &lt;channelId&gt;none&lt;/channelId&gt;
  &lt;channelTemplate&gt;1.0 331.0 true ${last} Midwest objectfalse yes6 ran&lt;/channelTemplate&gt;
  &lt;mapVariables/&gt;
&lt;/com.mirth.connect.connectors.vm.VmDispatcherProperties&gt;</content></sent>
<response><content>&lt;response&gt;
  &lt;status&gt;SENT&lt;/status&gt;
  &lt;message&gt;&lt;/message&gt;
  &lt;statusMessage&gt;Message routed successfully to channel id: none&lt;/statusMessage&gt;
&lt;/response&gt;</content></response><sendDate><time>1798737709299</time></sendDate><responseDate><time>1798737709299</time></responseDate></connectorMessage></entry>
<entry><int>2</int><connectorMessage><metaDataId>2</metaDataId><connectorName>Fails</connectorName><receivedDate><time>1798737709299</time></receivedDate><status>ERROR</status></connectorMessage></entry>
<entry><int>4</int><connectorMessage><metaDataId>4</metaDataId><connectorName>Other chain</connectorName><receivedDate><time>1798737709245</time></receivedDate><status>SENT</status>
<sent><content>&lt;com.mirth.connect.connectors.vm.VmDispatcherProperties version=&quot;4.5.2&quot;&gt;
  &lt;channelId&gt;none&lt;/channelId&gt;
  &lt;channelTemplate&gt;${trace}  maps Other chain 1&lt;/channelTemplate&gt;
  &lt;mapVariables/&gt;
&lt;/com.mirth.connect.connectors.vm.VmDispatcherProperties&gt;</content></sent>
<response><content>&lt;response&gt;
  &lt;status&gt;SENT&lt;/status&gt;
  &lt;message&gt;&lt;/message&gt;
  &lt;statusMessage&gt;Message routed successfully to channel id: none&lt;/statusMessage&gt;
&lt;/response&gt;</content></response><sendDate><time>1798737709289</time></sendDate><responseDate><time>1798737709289</time></responseDate></connectorMessage></entry>
<entry><int>5</int><connectorMessage><metaDataId>5</metaDataId><connectorName>Script</connectorName><receivedDate><time>1798737709289</time></receivedDate><status>SENT</status><encoded><content>MSH|^~\&amp;|REG|North|HUB|MAIN|20240102030405||ADT^A01^ADT_A01|C1|P|2.5|0001&#xd;EVN|A01|20240102030405&#xd;PID|1||100001^^^N&amp;1.2.3&amp;ISO^MR~900-00-0001^^^SSA^SS||Doe \T\ Sons^Jane^Q||19800131|F|||1 Main St^^Springfield^IL^62701||555-0100~555-0101|||||&#xd;NK1|1|Doe^John|SPO&#xd;NK1|2|Doe^Jim|CHD&#xd;PV1|1|I|ICU^101^A||||1234^Example^Dana&#xd;ZPI|1|a&lt;b&gt;&amp;c|&quot;&quot;&#xd;</content></encoded>
<sent><content>&lt;com.mirth.connect.connectors.js.JavaScriptDispatcherProperties version=&quot;4.5.2&quot;&gt;
  &lt;script&gt;if ($c(&amp;apos;mrn&amp;apos;) == &amp;apos;100003&amp;apos;) throw new Error(&amp;apos;no&amp;apos;); return &amp;apos;done&amp;apos;;&lt;/script&gt;
&lt;/com.mirth.connect.connectors.js.JavaScriptDispatcherProperties&gt;</content></sent>
<response><content>&lt;response&gt;
  &lt;status&gt;SENT&lt;/status&gt;
  &lt;message&gt;done&lt;/message&gt;
  &lt;statusMessage&gt;JavaScript evaluation successful.&lt;/statusMessage&gt;
&lt;/response&gt;</content></response><sendDate><time>1798737709304</time></sendDate><responseDate><time>1798737709312</time></responseDate></connectorMessage></entry></connectorMessages>
</message>
