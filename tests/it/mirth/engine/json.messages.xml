<message><messageId>3</messageId><channelId>466deec7-6ecd-35fc-a6d3-8571f6324d54</channelId><receivedDate><time>1798737712864</time></receivedDate><processed>true</processed><connectorMessages class="linked-hash-map">
<entry><int>0</int><connectorMessage><metaDataId>0</metaDataId><connectorName>Source</connectorName><receivedDate><time>1798737712864</time></receivedDate><status>ERROR</status>
<raw><content>{&quot;id&quot;:</content></raw><sourceMapContent><content class="java.util.Collections$UnmodifiableMap"><m><entry><string>destinationSet</string><linked-hash-set><int>1</int><int>2</int><int>3</int></linked-hash-set></entry></m></content></sourceMapContent><responseDate><time>1798737712877</time></responseDate></connectorMessage></entry></connectorMessages>
</message>
<message><messageId>2</messageId><channelId>466deec7-6ecd-35fc-a6d3-8571f6324d54</channelId><receivedDate><time>1798737712820</time></receivedDate><processed>true</processed><connectorMessages class="linked-hash-map">
<entry><int>0</int><connectorMessage><metaDataId>0</metaDataId><connectorName>Source</connectorName><receivedDate><time>1798737712820</time></receivedDate><status>TRANSFORMED</status>
<raw><content>{&quot;id&quot;:7,&quot;values&quot;:[]}</content></raw><sourceMapContent><content class="java.util.Collections$UnmodifiableMap"><m><entry><string>destinationSet</string><linked-hash-set><int>1</int><int>2</int><int>3</int></linked-hash-set></entry></m></content></sourceMapContent><responseDate><time>1798737712854</time></responseDate></connectorMessage></entry>
<entry><int>1</int><connectorMessage><metaDataId>1</metaDataId><connectorName>JSON</connectorName><receivedDate><time>1798737712827</time></receivedDate><status>SENT</status>
<sent><content>&lt;com.mirth.connect.connectors.vm.VmDispatcherProperties version=&quot;4.5.2&quot;&gt;
  &lt;channelId&gt;none&lt;/channelId&gt;
  &lt;channelTemplate&gt;{&amp;quot;id&amp;quot;:7,&amp;quot;values&amp;quot;:[],&amp;quot;total&amp;quot;:0,&amp;quot;copy&amp;quot;:7}&lt;/channelTemplate&gt;
  &lt;mapVariables/&gt;
&lt;/com.mirth.connect.connectors.vm.VmDispatcherProperties&gt;</content></sent>
<response><content>&lt;response&gt;
  &lt;status&gt;SENT&lt;/status&gt;
  &lt;message&gt;&lt;/message&gt;
  &lt;statusMessage&gt;Message routed successfully to channel id: none&lt;/statusMessage&gt;
&lt;/response&gt;</content></response><sendDate><time>1798737712832</time></sendDate><responseDate><time>1798737712832</time></responseDate></connectorMessage></entry>
<entry><int>2</int><connectorMessage><metaDataId>2</metaDataId><connectorName>HL7</connectorName><receivedDate><time>1798737712832</time></receivedDate><status>SENT</status>
<sent><content>&lt;com.mirth.connect.connectors.vm.VmDispatcherProperties version=&quot;4.5.2&quot;&gt;
  &lt;channelId&gt;none&lt;/channelId&gt;
  &lt;channelTemplate&gt;MSH|^~\&amp;amp;|APP||||||ORU^R01|1|P|2.5&amp;#xd;PID|1||7&amp;#xd;&lt;/channelTemplate&gt;
  &lt;mapVariables/&gt;
&lt;/com.mirth.connect.connectors.vm.VmDispatcherProperties&gt;</content></sent>
<response><content>&lt;response&gt;
  &lt;status&gt;SENT&lt;/status&gt;
  &lt;message&gt;&lt;/message&gt;
  &lt;statusMessage&gt;Message routed successfully to channel id: none&lt;/statusMessage&gt;
&lt;/response&gt;</content></response><sendDate><time>1798737712840</time></sendDate><responseDate><time>1798737712841</time></responseDate></connectorMessage></entry>
<entry><int>3</int><connectorMessage><metaDataId>3</metaDataId><connectorName>Pretty</connectorName><receivedDate><time>1798737712841</time></receivedDate><status>SENT</status>
<sent><content>&lt;com.mirth.connect.connectors.vm.VmDispatcherProperties version=&quot;4.5.2&quot;&gt;
  &lt;channelId&gt;none&lt;/channelId&gt;
  &lt;channelTemplate&gt;{
  &amp;quot;id&amp;quot; : 7,
  &amp;quot;values&amp;quot; : [ ],
  &amp;quot;total&amp;quot; : 0,
  &amp;quot;copy&amp;quot; : 7
}&lt;/channelTemplate&gt;
  &lt;mapVariables/&gt;
&lt;/com.mirth.connect.connectors.vm.VmDispatcherProperties&gt;</content></sent>
<response><content>&lt;response&gt;
  &lt;status&gt;SENT&lt;/status&gt;
  &lt;message&gt;&lt;/message&gt;
  &lt;statusMessage&gt;Message routed successfully to channel id: none&lt;/statusMessage&gt;
&lt;/response&gt;</content></response><sendDate><time>1798737712848</time></sendDate><responseDate><time>1798737712848</time></responseDate></connectorMessage></entry></connectorMessages>
</message>
<message><messageId>1</messageId><channelId>466deec7-6ecd-35fc-a6d3-8571f6324d54</channelId><receivedDate><time>1798737712756</time></receivedDate><processed>true</processed><connectorMessages class="linked-hash-map">
<entry><int>0</int><connectorMessage><metaDataId>0</metaDataId><connectorName>Source</connectorName><receivedDate><time>1798737712756</time></receivedDate><status>TRANSFORMED</status>
<raw><content>{&quot;id&quot;: &quot;P1&quot;, &quot;values&quot;: [1.50, 2], &quot;secret&quot;: &quot;é&quot;}</content></raw><sourceMapContent><content class="java.util.Collections$UnmodifiableMap"><m><entry><string>destinationSet</string><linked-hash-set><int>1</int><int>2</int><int>3</int></linked-hash-set></entry></m></content></sourceMapContent><responseDate><time>1798737712808</time></responseDate></connectorMessage></entry>
<entry><int>1</int><connectorMessage><metaDataId>1</metaDataId><connectorName>JSON</connectorName><receivedDate><time>1798737712769</time></receivedDate><status>SENT</status>
<sent><content>&lt;com.mirth.connect.connectors.vm.VmDispatcherProperties version=&quot;4.5.2&quot;&gt;
  &lt;channelId&gt;none&lt;/channelId&gt;
  &lt;channelTemplate&gt;{&amp;quot;id&amp;quot;:&amp;quot;P1&amp;quot;,&amp;quot;values&amp;quot;:[1.5,2],&amp;quot;total&amp;quot;:3.5,&amp;quot;copy&amp;quot;:&amp;quot;P1&amp;quot;}&lt;/channelTemplate&gt;
  &lt;mapVariables/&gt;
&lt;/com.mirth.connect.connectors.vm.VmDispatcherProperties&gt;</content></sent>
<response><content>&lt;response&gt;
  &lt;status&gt;SENT&lt;/status&gt;
  &lt;message&gt;&lt;/message&gt;
  &lt;statusMessage&gt;Message routed successfully to channel id: none&lt;/statusMessage&gt;
&lt;/response&gt;</content></response><sendDate><time>1798737712780</time></sendDate><responseDate><time>1798737712780</time></responseDate></connectorMessage></entry>
<entry><int>2</int><connectorMessage><metaDataId>2</metaDataId><connectorName>HL7</connectorName><receivedDate><time>1798737712781</time></receivedDate><status>SENT</status>
<sent><content>&lt;com.mirth.connect.connectors.vm.VmDispatcherProperties version=&quot;4.5.2&quot;&gt;
  &lt;channelId&gt;none&lt;/channelId&gt;
  &lt;channelTemplate&gt;MSH|^~\&amp;amp;|APP||||||ORU^R01|1|P|2.5&amp;#xd;PID|1||P1&amp;#xd;OBX|||||1.5&amp;#xd;OBX|||||2&amp;#xd;&lt;/channelTemplate&gt;
  &lt;mapVariables/&gt;
&lt;/com.mirth.connect.connectors.vm.VmDispatcherProperties&gt;</content></sent>
<response><content>&lt;response&gt;
  &lt;status&gt;SENT&lt;/status&gt;
  &lt;message&gt;&lt;/message&gt;
  &lt;statusMessage&gt;Message routed successfully to channel id: none&lt;/statusMessage&gt;
&lt;/response&gt;</content></response><sendDate><time>1798737712794</time></sendDate><responseDate><time>1798737712794</time></responseDate></connectorMessage></entry>
<entry><int>3</int><connectorMessage><metaDataId>3</metaDataId><connectorName>Pretty</connectorName><receivedDate><time>1798737712794</time></receivedDate><status>SENT</status>
<sent><content>&lt;com.mirth.connect.connectors.vm.VmDispatcherProperties version=&quot;4.5.2&quot;&gt;
  &lt;channelId&gt;none&lt;/channelId&gt;
  &lt;channelTemplate&gt;{
  &amp;quot;id&amp;quot; : &amp;quot;P1&amp;quot;,
  &amp;quot;values&amp;quot; : [
    1.5,
    2
  ],
  &amp;quot;total&amp;quot; : 3.5,
  &amp;quot;copy&amp;quot; : &amp;quot;P1&amp;quot;
}&lt;/channelTemplate&gt;
  &lt;mapVariables/&gt;
&lt;/com.mirth.connect.connectors.vm.VmDispatcherProperties&gt;</content></sent>
<response><content>&lt;response&gt;
  &lt;status&gt;SENT&lt;/status&gt;
  &lt;message&gt;&lt;/message&gt;
  &lt;statusMessage&gt;Message routed successfully to channel id: none&lt;/statusMessage&gt;
&lt;/response&gt;</content></response><sendDate><time>1798737712800</time></sendDate><responseDate><time>1798737712800</time></responseDate></connectorMessage></entry></connectorMessages>
</message>
