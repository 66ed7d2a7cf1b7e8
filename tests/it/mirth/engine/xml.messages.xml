<message><messageId>2</messageId><channelId>0f635d0e-0f38-34ff-b8b5-81c132e6c7a7</channelId><receivedDate><time>1798737714660</time></receivedDate><processed>true</processed><connectorMessages class="linked-hash-map">
<entry><int>0</int><connectorMessage><metaDataId>0</metaDataId><connectorName>Source</connectorName><receivedDate><time>1798737714660</time></receivedDate><status>TRANSFORMED</status>
<raw><content>&lt;visit&gt;&lt;patient id=&quot;2&quot;&gt;&lt;name&gt;a&lt;/name&gt;&lt;name&gt;b&lt;/name&gt;&lt;/patient&gt;&lt;/visit&gt;</content></raw><sourceMapContent><content class="java.util.Collections$UnmodifiableMap"><m><entry><string>destinationSet</string><linked-hash-set><int>1</int><int>2</int><int>3</int></linked-hash-set></entry></m></content></sourceMapContent><responseDate><time>1798737714683</time></responseDate></connectorMessage></entry>
<entry><int>1</int><connectorMessage><metaDataId>1</metaDataId><connectorName>XML</connectorName><receivedDate><time>1798737714664</time></receivedDate><status>SENT</status>
<sent><content>&lt;com.mirth.connect.connectors.vm.VmDispatcherProperties version=&quot;4.5.2&quot;&gt;
  &lt;channelId&gt;none&lt;/channelId&gt;
  &lt;channelTemplate&gt;&amp;lt;visit&amp;gt;&amp;lt;patient id=&amp;quot;2&amp;quot; seen=&amp;quot;yes&amp;quot;&amp;gt;&amp;lt;name&amp;gt;A&amp;lt;/name&amp;gt;&amp;lt;name&amp;gt;B&amp;lt;/name&amp;gt;&amp;lt;/patient&amp;gt;&amp;lt;/visit&amp;gt;&lt;/channelTemplate&gt;
  &lt;mapVariables/&gt;
&lt;/com.mirth.connect.connectors.vm.VmDispatcherProperties&gt;</content></sent>
<response><content>&lt;response&gt;
  &lt;status&gt;SENT&lt;/status&gt;
  &lt;message&gt;&lt;/message&gt;
  &lt;statusMessage&gt;Message routed successfully to channel id: none&lt;/statusMessage&gt;
&lt;/response&gt;</content></response><sendDate><time>1798737714668</time></sendDate><responseDate><time>1798737714672</time></responseDate></connectorMessage></entry>
<entry><int>2</int><connectorMessage><metaDataId>2</metaDataId><connectorName>As JSON</connectorName><receivedDate><time>1798737714672</time></receivedDate><status>SENT</status>
<sent><content>&lt;com.mirth.connect.connectors.vm.VmDispatcherProperties version=&quot;4.5.2&quot;&gt;
  &lt;channelId&gt;none&lt;/channelId&gt;
  &lt;channelTemplate&gt;{&amp;quot;visit&amp;quot;:{&amp;quot;patient&amp;quot;:{&amp;quot;@id&amp;quot;:&amp;quot;2&amp;quot;,&amp;quot;@seen&amp;quot;:&amp;quot;yes&amp;quot;,&amp;quot;name&amp;quot;:[&amp;quot;A&amp;quot;,&amp;quot;B&amp;quot;]}}}&lt;/channelTemplate&gt;
  &lt;mapVariables/&gt;
&lt;/com.mirth.connect.connectors.vm.VmDispatcherProperties&gt;</content></sent>
<response><content>&lt;response&gt;
  &lt;status&gt;SENT&lt;/status&gt;
  &lt;message&gt;&lt;/message&gt;
  &lt;statusMessage&gt;Message routed successfully to channel id: none&lt;/statusMessage&gt;
&lt;/response&gt;</content></response><sendDate><time>1798737714675</time></sendDate><responseDate><time>1798737714675</time></responseDate></connectorMessage></entry>
<entry><int>3</int><connectorMessage><metaDataId>3</metaDataId><connectorName>Built</connectorName><receivedDate><time>1798737714675</time></receivedDate><status>SENT</status>
<sent><content>&lt;com.mirth.connect.connectors.vm.VmDispatcherProperties version=&quot;4.5.2&quot;&gt;
  &lt;channelId&gt;none&lt;/channelId&gt;
  &lt;channelTemplate&gt;{&amp;quot;resourceType&amp;quot;:&amp;quot;Patient&amp;quot;,&amp;quot;id&amp;quot;:&amp;quot;2&amp;quot;,&amp;quot;names&amp;quot;:2}&lt;/channelTemplate&gt;
  &lt;mapVariables/&gt;
&lt;/com.mirth.connect.connectors.vm.VmDispatcherProperties&gt;</content></sent>
<response><content>&lt;response&gt;
  &lt;status&gt;SENT&lt;/status&gt;
  &lt;message&gt;&lt;/message&gt;
  &lt;statusMessage&gt;Message routed successfully to channel id: none&lt;/statusMessage&gt;
&lt;/response&gt;</content></response><sendDate><time>1798737714682</time></sendDate><responseDate><time>1798737714682</time></responseDate></connectorMessage></entry></connectorMessages>
</message>
<message><messageId>1</messageId><channelId>0f635d0e-0f38-34ff-b8b5-81c132e6c7a7</channelId><receivedDate><time>1798737714540</time></receivedDate><processed>true</processed><connectorMessages class="linked-hash-map">
<entry><int>0</int><connectorMessage><metaDataId>0</metaDataId><connectorName>Source</connectorName><receivedDate><time>1798737714540</time></receivedDate><status>TRANSFORMED</status>
<raw><content>&lt;?xml version=&quot;1.0&quot;?&gt;
&lt;visit xmlns=&quot;urn:example&quot;&gt;
  &lt;patient id=&quot;1&quot;&gt;
    &lt;name&gt;Doe &amp;amp; Zoë&lt;/name&gt;
    &lt;!-- note --&gt;
    &lt;empty/&gt;
  &lt;/patient&gt;
&lt;/visit&gt;</content></raw><sourceMapContent><content class="java.util.Collections$UnmodifiableMap"><m><entry><string>destinationSet</string><linked-hash-set><int>1</int><int>2</int><int>3</int></linked-hash-set></entry></m></content></sourceMapContent><responseDate><time>1798737714650</time></responseDate></connectorMessage></entry>
<entry><int>1</int><connectorMessage><metaDataId>1</metaDataId><connectorName>XML</connectorName><receivedDate><time>1798737714560</time></receivedDate><status>SENT</status>
<sent><content>&lt;com.mirth.connect.connectors.vm.VmDispatcherProperties version=&quot;4.5.2&quot;&gt;
  &lt;channelId&gt;none&lt;/channelId&gt;
  &lt;channelTemplate&gt;&amp;lt;visit xmlns=&amp;quot;urn:example&amp;quot;&amp;gt;&amp;lt;patient id=&amp;quot;1&amp;quot; seen=&amp;quot;yes&amp;quot;&amp;gt;&amp;lt;name&amp;gt;DOE &amp;amp;amp; ZOË&amp;lt;/name&amp;gt;&amp;lt;!-- note --&amp;gt;&amp;lt;empty/&amp;gt;&amp;lt;/patient&amp;gt;&amp;lt;/visit&amp;gt;&lt;/channelTemplate&gt;
  &lt;mapVariables/&gt;
&lt;/com.mirth.connect.connectors.vm.VmDispatcherProperties&gt;</content></sent>
<response><content>&lt;response&gt;
  &lt;status&gt;SENT&lt;/status&gt;
  &lt;message&gt;&lt;/message&gt;
  &lt;statusMessage&gt;Message routed successfully to channel id: none&lt;/statusMessage&gt;
&lt;/response&gt;</content></response><sendDate><time>1798737714585</time></sendDate><responseDate><time>1798737714592</time></responseDate></connectorMessage></entry>
<entry><int>2</int><connectorMessage><metaDataId>2</metaDataId><connectorName>As JSON</connectorName><receivedDate><time>1798737714592</time></receivedDate><status>SENT</status>
<sent><content>&lt;com.mirth.connect.connectors.vm.VmDispatcherProperties version=&quot;4.5.2&quot;&gt;
  &lt;channelId&gt;none&lt;/channelId&gt;
  &lt;channelTemplate&gt;{&amp;quot;visit&amp;quot;:{&amp;quot;@xmlns&amp;quot;:&amp;quot;urn:example&amp;quot;,&amp;quot;patient&amp;quot;:{&amp;quot;@id&amp;quot;:&amp;quot;1&amp;quot;,&amp;quot;@seen&amp;quot;:&amp;quot;yes&amp;quot;,&amp;quot;name&amp;quot;:&amp;quot;DOE &amp;amp; ZOË&amp;quot;,&amp;quot;empty&amp;quot;:null}}}&lt;/channelTemplate&gt;
  &lt;mapVariables/&gt;
&lt;/com.mirth.connect.connectors.vm.VmDispatcherProperties&gt;</content></sent>
<response><content>&lt;response&gt;
  &lt;status&gt;SENT&lt;/status&gt;
  &lt;message&gt;&lt;/message&gt;
  &lt;statusMessage&gt;Message routed successfully to channel id: none&lt;/statusMessage&gt;
&lt;/response&gt;</content></response><sendDate><time>1798737714639</time></sendDate><responseDate><time>1798737714639</time></responseDate></connectorMessage></entry>
<entry><int>3</int><connectorMessage><metaDataId>3</metaDataId><connectorName>Built</connectorName><receivedDate><time>1798737714639</time></receivedDate><status>SENT</status>
<sent><content>&lt;com.mirth.connect.connectors.vm.VmDispatcherProperties version=&quot;4.5.2&quot;&gt;
  &lt;channelId&gt;none&lt;/channelId&gt;
  &lt;channelTemplate&gt;{&amp;quot;resourceType&amp;quot;:&amp;quot;Patient&amp;quot;,&amp;quot;id&amp;quot;:&amp;quot;1&amp;quot;,&amp;quot;names&amp;quot;:1}&lt;/channelTemplate&gt;
  &lt;mapVariables/&gt;
&lt;/com.mirth.connect.connectors.vm.VmDispatcherProperties&gt;</content></sent>
<response><content>&lt;response&gt;
  &lt;status&gt;SENT&lt;/status&gt;
  &lt;message&gt;&lt;/message&gt;
  &lt;statusMessage&gt;Message routed successfully to channel id: none&lt;/statusMessage&gt;
&lt;/response&gt;</content></response><sendDate><time>1798737714645</time></sendDate><responseDate><time>1798737714648</time></responseDate></connectorMessage></entry></connectorMessages>
</message>
