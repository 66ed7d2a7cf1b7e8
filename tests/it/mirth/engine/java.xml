<channel version="4.5.2">
<id>93f725a0-7423-3e1c-889f-448b33d21f46</id>
<nextMetaDataId>2</nextMetaDataId>
<name>java</name>
<description></description>
<revision>1</revision>
<sourceConnector version="4.5.2">
<metaDataId>0</metaDataId>
<name>sourceConnector</name>
<properties class="com.mirth.connect.connectors.vm.VmReceiverProperties" version="4.5.2">
<sourceConnectorProperties version="4.5.2">
<responseVariable>None</responseVariable>
<respondAfterProcessing>true</respondAfterProcessing>
<processBatch>false</processBatch>
<firstResponse>false</firstResponse>
<processingThreads>1</processingThreads>
<resourceIds class="linked-hash-map">
<entry>
<string>Default Resource</string>
<string>[Default Resource]</string>
</entry>
</resourceIds>
<queueBufferSize>0</queueBufferSize>
</sourceConnectorProperties>
</properties>
<transformer version="4.5.2">
<elements>
<com.mirth.connect.plugins.javascriptstep.JavaScriptStep version="4.5.2">
<sequenceNumber>0</sequenceNumber>
<enabled>true</enabled>
<script>var results = [];
function check(run) { results.push(String(run())); }
check(function () { $c(&quot;a&quot;,&quot;x&quot;); var s=$c(&quot;a&quot;); return [typeof s, s==&quot;x&quot;, s===&quot;x&quot;, typeof s.length, typeof s.match, s.charAt(0), typeof s.toString(), s.length(), s.empty, s instanceof String, s instanceof java.lang.String, Object.prototype.toString.call(s)] });
check(function () { $c(&quot;a&quot;,1); return [$c(&quot;a&quot;)+1, &quot;&quot;+$c(&quot;a&quot;), String($c(&quot;a&quot;)), $c(&quot;a&quot;).toString(), $c(&quot;a&quot;)==1, $c(&quot;a&quot;)*2, [$c(&quot;a&quot;)].join(), $c(&quot;a&quot;).intValue(), $c(&quot;a&quot;).equals(1)] });
check(function () { $c(&quot;a&quot;,false); return [$c(&quot;a&quot;)?1:2, $c(&quot;a&quot;)==false, $c(&quot;a&quot;)+&quot;&quot;, $c(&quot;a&quot;).booleanValue(), JSON.stringify($c(&quot;a&quot;))] });
check(function () { $c(&quot;a&quot;,undefined); $c(&quot;b&quot;,null); return [typeof $c(&quot;a&quot;), $c(&quot;a&quot;), $c(&quot;b&quot;)===null, $c(&quot;none&quot;)===null] });
check(function () { $c(&quot;s&quot;,&quot;x&quot;); $c(&quot;n&quot;,2); $c(&quot;l&quot;,Lists.list(&quot;a&quot;).append(1).append({k:1})); $c(&quot;m&quot;,Maps.map(&quot;k&quot;,&quot;v&quot;)); return JSON.stringify({s:$c(&quot;s&quot;),n:$c(&quot;n&quot;),l:$c(&quot;l&quot;),m:$c(&quot;m&quot;),a:$c(&quot;s&quot;).split(&quot;&quot;),d:new java.util.Date(0)}) });
check(function () { $c(&quot;a&quot;,&quot;&quot;); switch ($c(&quot;a&quot;)) { case &quot;&quot;: return &quot;matched&quot;; } return $c(&quot;a&quot;) ? &quot;an object is true&quot; : &quot;false&quot; });
check(function () { return [1e7,1234567,0.001,0.0001,-0,1.5e300,NaN,1/0,100,0.1+0.2].map(function (n) { return java.lang.String.valueOf(new java.lang.Double(n)) }) });
check(function () { var s=new java.lang.String(&quot; a^b^^c^^ &quot;); return [s.trim().split(&quot;\\^&quot;).length, s.split(&quot;\\^&quot;,-1).length, s.split(&quot;\\^&quot;,2)[1], s.split(&quot;&quot;).length, s.split(&quot;|&quot;).length, s.substr(1,3), s.slice(-3), s.indexOf(&quot;b&quot;), s.indexOf(98), s.lastIndexOf(&quot;^&quot;), s.includes(&quot;b&quot;)].join(&quot;|&quot;) });
check(function () { var s=new java.lang.String(&quot;a.b.c$&quot;); return [s.replace(&quot;.&quot;,&quot;$&amp;&quot;), s.replaceAll(&quot;.&quot;,&quot;x&quot;), s.replaceFirst(&quot;\\.&quot;,&quot;-&quot;), s.replaceAll(&quot;(\\w)\\.&quot;,&quot;$1$1\\$&quot;), s.matches(&quot;a.*&quot;), s.matches(&quot;b&quot;), s.contains(&quot;b&quot;), s.startsWith(&quot;b&quot;,2), s.compareTo(&quot;a&quot;), s.hashCode(), s.toUpperCase(), s.equalsIgnoreCase(&quot;A.B.C$&quot;), s.equals(&quot;a.b.c$&quot;), s.concat(1)] });
check(function () { try { new java.lang.String(&quot;abc&quot;).substring(2,5) } catch (e) { return e.name+&quot;|&quot;+e.message+&quot;|&quot;+e+&quot;|&quot;+e.javaException.getMessage() } });
check(function () { try { java.lang.Integer.parseInt(&quot;12a&quot;) } catch (e) { return [e.message, e.javaException instanceof java.lang.NumberFormatException] } });
check(function () { try { throw new java.lang.Exception(&quot;no&quot;) } catch (e) { return [String(e), e.message, e.getMessage()] } });
check(function () { return [java.lang.Integer.parseInt(&quot;-007&quot;), java.lang.Integer.valueOf(&quot;5&quot;), new java.lang.Integer(5.9), java.lang.Integer.toHexString(-1), java.lang.Integer.toString(255,2), java.lang.Long.valueOf(&quot;9007199254740993&quot;), java.lang.Double.parseDouble(&quot; 1.50 &quot;), java.lang.Double.valueOf(&quot;2&quot;), java.lang.Boolean.parseBoolean(&quot;TRUE&quot;), java.lang.Integer.MAX_VALUE] });
check(function () { return [java.lang.String.valueOf(1), java.lang.String.valueOf(1.5), java.lang.String.valueOf(true), java.lang.String.valueOf(&quot;a&quot;), new java.lang.String(12), java.lang.String.join(&quot;-&quot;,Lists.list(&quot;a&quot;).append(&quot;b&quot;))] });
check(function () { return java.lang.String.format(&quot;%s|%5s|%-5s|%.2f|%08.3f|%,.0f|%03d|%x|%S|%%|%2$s&quot;, 1, &quot;a&quot;, &quot;b&quot;, 1.005, -3.14159, 1234567.5, new java.lang.Integer(7), new java.lang.Integer(255), &quot;up&quot;) });
check(function () { var b=new java.lang.StringBuilder(&quot;a&quot;); b.append(1).append(&quot;x&quot;).append(true).append(new java.lang.Integer(2)).insert(0,&quot;&gt;&quot;); b.setLength(b.length()-1); return [String(b), b.reverse(), b.deleteCharAt(0).toString()] });
check(function () { var f=function (p,n) { return new java.text.DecimalFormat(p).format(n) }; return [f(&quot;#.##&quot;,0.5), f(&quot;0.00&quot;,2.675), f(&quot;0.0&quot;,0.25), f(&quot;#,##0.00&quot;,1234567.891), f(&quot;000&quot;,7), f(&quot;#&quot;,0), f(&quot;#.00&quot;,0.5), f(&quot;#.#&quot;,-0.01), f(&quot;$#,###&quot;,1500.5), f(&quot;#.##&quot;,0), f(&quot;.##&quot;,0.5), f(&quot;#.00&quot;,0), f(&quot;0.0&quot;,0.35)].join(&quot;|&quot;) });
check(function () { var D=java.math.BigDecimal; return [new D(&quot;1.50&quot;).add(new D(&quot;2&quot;)), new D(&quot;2.675&quot;).setScale(2,java.math.RoundingMode.HALF_UP), new D(2.675).setScale(2,D.ROUND_HALF_UP), new D(&quot;1&quot;).divide(new D(&quot;8&quot;)), new D(&quot;10&quot;).divide(new D(&quot;3&quot;),2,D.ROUND_DOWN), new D(&quot;1200&quot;).stripTrailingZeros(), new D(&quot;1E-7&quot;), new D(&quot;1E-7&quot;).toPlainString(), new D(&quot;1.5&quot;).multiply(new D(&quot;-2.0&quot;)), D.valueOf(3), D.valueOf(0.1), new D(&quot;1.0&quot;).compareTo(new D(&quot;1&quot;)), new D(&quot;100&quot;).divide(new D(&quot;0.5&quot;))] });
check(function () { var m=java.util.regex.Pattern.compile(&quot;(?i)(?&lt;unit&gt;mg|ml)/(\\w+)&quot;).matcher(&quot;5 MG/dL, 3 ml/h&quot;), o=[]; while (m.find()) o.push(m.group(), m.group(2), m.group(&quot;unit&quot;), m.start(), m.end(1)); return o.concat(m.groupCount(), m.replaceAll(&quot;&lt;$1&gt;&quot;)) });
check(function () { var s=new java.lang.String(&quot;é a\u00a0b\r\n&quot;); return [s.replaceAll(&quot;\\s&quot;,&quot;_&quot;), s.replaceAll(&quot;$&quot;,&quot;!&quot;), s.replaceAll(&quot;\\b&quot;,&quot;|&quot;), s.replaceAll(&quot;[^\\p{ASCII}]&quot;,&quot;&quot;), s.replaceAll(&quot;\\p{L}&quot;,&quot;x&quot;), s.replaceAll(&quot;(?i)É&quot;,&quot;x&quot;), s.replaceAll(&quot;\\Q.\\E|[]a-]&quot;,&quot;x&quot;), s.replaceAll(&quot;(?m)^|$&quot;,&quot;/&quot;)] });
check(function () { var l=new java.util.ArrayList(); l.add(&quot;b&quot;); l.add(&quot;a&quot;); l.add(0,&quot;c&quot;); l.add(1); var o=[String(l), l[0], l.length, l.contains(&quot;a&quot;), l.indexOf(1), l.remove(3), l.remove(&quot;b&quot;)]; java.util.Collections.sort(l); for (var i in l) o.push(i, l[i]); for (var it=l.iterator(); it.hasNext();) o.push(it.next()); return o.concat(l.toArray().length, l.isEmpty(), l.empty) });
check(function () { var m=new java.util.HashMap(); &quot;mrn name dob sex ward bed visit account payer plan group member doctor site&quot;.split(&quot; &quot;).forEach(function (k,i) { m.put(k,i) }); return [m, m.keySet(), new java.util.HashMap(m), new java.util.TreeMap(m), new java.util.HashSet(m.keySet())].join(&quot;|&quot;) });
check(function () { var m=new java.util.LinkedHashMap(); m.put(&quot;z&quot;,&quot;1&quot;); m.a=&quot;2&quot;; m.put(3,&quot;n&quot;); var o=[m.z, m.get(&quot;a&quot;), m.get(3), m.get(&quot;3&quot;), m.getOrDefault(&quot;q&quot;,&quot;d&quot;), m.containsValue(&quot;1&quot;)]; m.remove(3); for (var k in m) o.push(k); for (var it=m.entrySet().iterator(); it.hasNext();) { var e=it.next(); o.push(e.key, e.getValue()) } return o });
check(function () { return [java.util.Arrays.asList(&quot;a&quot;,1), java.util.Arrays.asList([&quot;a&quot;,&quot;b&quot;]).contains(&quot;b&quot;), new java.util.ArrayList([&quot;x&quot;]), Lists.list(), Lists.list(&quot;a&quot;).append(&quot;b&quot;), Maps.map().add(&quot;k&quot;,Lists.list(&quot;v&quot;)), Maps.map(&quot;a&quot;,1).add(&quot;b&quot;,2)].join(&quot;|&quot;) });
check(function () { return [DateUtil.convertDate(&quot;yyyyMMdd&quot;,&quot;MM/dd/yyyy&quot;,&quot;19800131&quot;), DateUtil.convertDate(&quot;yyyyMMdd&quot;,&quot;yyyy-MM-dd&quot;,&quot;20240102030405&quot;), DateUtil.convertDate(&quot;yyyyMMddHHmm&quot;,&quot;yyyy-MM-dd&apos;T&apos;HH:mm:ssXXX&quot;,&quot;202407021530&quot;), DateUtil.convertDate(&quot;yyyyMMdd&quot;,&quot;yyyyMMdd&quot;,&quot;00000000&quot;), DateUtil.convertDate(&quot;yyyyMMdd&quot;,&quot;EEE, d MMM yy&quot;,&quot;20230229&quot;), DateUtil.convertDate(&quot;MM/dd/yy&quot;,&quot;yyyy&quot;,&quot;01/02/99&quot;), DateUtil.convertDate(&quot;yyyyMMdd&quot;,&quot;YYYY-MM-DD&quot;,&quot;20241230&quot;), DateUtil.convertDate(&quot;YYYYMMDD&quot;,&quot;yyyy-MM-dd&quot;,&quot;20240615&quot;)] });
check(function () { return [DateUtil.convertDate(&quot;yyyyMMddHHmmssZ&quot;,&quot;yyyyMMddHHmmss z&quot;,&quot;20240102030405-0800&quot;), DateUtil.convertDate(&quot;dd-MMM-yyyy hh:mm a&quot;,&quot;HHmm Z&quot;,&quot;05-jan-2024 12:07 AM&quot;), DateUtil.convertDate(&quot;yyyyMMddHHmm&quot;,&quot;HH:mm z&quot;,&quot;202403100230&quot;), DateUtil.convertDate(&quot;yyyyMMddHHmm&quot;,&quot;HH:mm z&quot;,&quot;202411030130&quot;), DateUtil.convertDate(&quot;yyyyMMddhhmm&quot;,&quot;h &apos;o&apos;&apos;clock&apos; a&quot;,&quot;202401011230&quot;), DateUtil.getDate(&quot;yyyyMMdd&quot;,&quot;18991231&quot;).getTime()] });
check(function () { try { DateUtil.convertDate(&quot;yyyyMMddHHmmss&quot;,&quot;yyyy&quot;,&quot;20240102&quot;) } catch (e) { return e.message } });
check(function () { try { DateUtil.convertDate(&quot;yyyyMMdd&quot;,&quot;yyyy&quot;,&quot;&quot;) } catch (e) { return String(e) } });
check(function () { var f=new java.text.SimpleDateFormat(&quot;yyyy-MM-dd HH:mm&quot;), d=f.parse(&quot;2024-07-01 08:00&quot;); f.setTimeZone(java.util.TimeZone.getTimeZone(&quot;Europe/Berlin&quot;)); var o=[d, f.format(d), f.format(new Date(0)), d.time, d.before(new java.util.Date(0))]; f.setLenient(false); try { f.parse(&quot;2024-02-30 08:00&quot;) } catch (e) { o.push(e.message) } return o });
check(function () { var C=java.util.Calendar, c=C.getInstance(), o=[]; c.setTime(DateUtil.getDate(&quot;yyyyMMddHH&quot;,&quot;2024013112&quot;)); c.add(C.MONTH,1); o.push(c.getTime()); c.add(C.DATE,30); o.push(c.getTime()); c.add(C.HOUR,-36); c.set(C.MINUTE,75); return o.concat(c.getTime(), c.get(C.YEAR), c.get(C.DAY_OF_WEEK), c.get(C.WEEK_OF_YEAR), c.getActualMaximum(C.DAY_OF_MONTH), new java.util.GregorianCalendar(2024,0,15).timeInMillis) });
check(function () { var d=new Date(2024,6,1,8,30); d.setDate(d.getDate()+150); return [d, d.toISOString(), d.getHours(), d.getTimezoneOffset(), d.toLocaleString(), d.toDateString(), JSON.stringify(d), new Date(1955,5,1).getTime(), d instanceof Date, DateUtil.formatDate(&quot;yyyyMMddHHmm&quot;,d)].join(&quot;|&quot;) });
check(function () { return [&quot;2024-01-02&quot;,&quot;2024-01-02T03:04:05&quot;,&quot;2024-01-02T03:04:05.678+01:00&quot;,&quot;2024-01-02 03:04&quot;,&quot;20240102&quot;,&quot;2024-02-30&quot;,&quot;1/2/2024&quot;,&quot;01/02/24 3:04 PM&quot;,&quot;2024/01/02 03:04:05&quot;,&quot;Jan 2, 2024&quot;,&quot;Tue, 02 Jan 2024 03:04:05 GMT&quot;,&quot;Tue Jan 02 2024 03:04:05 GMT-0430 (X)&quot;,&quot;&quot;].map(function (t) { return new Date(t).getTime() }) });
check(function () { var b=new java.lang.String(&quot;é€ &quot;+Array(70).join(&quot;x&quot;)).getBytes(&quot;UTF-8&quot;); return [b.length, b[0], FileUtil.encode(b), new java.lang.String(FileUtil.decode(&quot;w6k\r\ngYQ&quot;),&quot;ISO-8859-1&quot;), new java.lang.String(FileUtil.decode(&quot;w6k=&quot;)), java.util.Base64.getEncoder().encodeToString(new java.lang.String(&quot;é€&quot;).getBytes(&quot;ISO-8859-1&quot;)), new java.lang.String(java.util.Base64.getDecoder().decode(&quot;YWI&quot;))] });
check(function () { return [HashUtil.generate(&quot;a&quot;), HashUtil.generate(&quot;é&quot;,&quot;UTF-8&quot;,&quot;MD5&quot;), org.apache.commons.codec.digest.DigestUtils.sha1Hex(&quot;a&quot;), java.security.MessageDigest.getInstance(&quot;MD5&quot;).digest(new java.lang.String(&quot;a&quot;).getBytes())[1], java.net.URLEncoder.encode(&quot;a b&amp;é~*&quot;,&quot;UTF-8&quot;), java.net.URLDecoder.decode(&quot;a+b%C3%A9&quot;,&quot;UTF-8&quot;), UUIDGenerator.getUUID().length(), java.util.UUID.randomUUID().toString().length()] });
check(function () { var S=Packages.org.apache.commons.lang3.StringUtils; return [S.leftPad(&quot;7&quot;,3,&quot;0&quot;), S.rightPad(&quot;a&quot;,4,&quot;xy&quot;), S.isBlank(&quot; &quot;), S.isEmpty(null), S.isNotEmpty(&quot;a&quot;), S.stripStart(&quot;007&quot;,&quot;0&quot;), S.stripEnd(&quot;1.500&quot;,&quot;0&quot;), S.substringBefore(&quot;a^b&quot;,&quot;^&quot;), S.substringAfter(&quot;a^b^c&quot;,&quot;^&quot;), S.left(&quot;abc&quot;,5), S.right(&quot;abc&quot;,2), S.capitalize(&quot;doe&quot;), S.isNumeric(&quot;1.5&quot;), S.countMatches(&quot;a,b,c&quot;,&quot;,&quot;), S.defaultIfBlank(&quot; &quot;,&quot;d&quot;), S.chomp(&quot;a\r\n&quot;), S.join(Lists.list(&quot;a&quot;).append(1),&quot;-&quot;), org.apache.commons.lang3.math.NumberUtils.toInt(&quot;x&quot;,4)] });
check(function () { importPackage(java.util); importPackage(Packages.java.text); return [new ArrayList().size(), new SimpleDateFormat(&quot;yyyy&quot;).format(new Date(1e12)), com.mirth.connect.server.userutil.DateUtil.formatDate(&quot;MM&quot;,new Date(1e12))] });
msg = results.join(&apos;\n&apos;);</script>
</com.mirth.connect.plugins.javascriptstep.JavaScriptStep>
</elements>
<inboundDataType>RAW</inboundDataType>
<outboundDataType>RAW</outboundDataType>
<inboundProperties class="com.mirth.connect.plugins.datatypes.raw.RawDataTypeProperties" version="4.5.2">
<batchProperties class="com.mirth.connect.plugins.datatypes.raw.RawBatchProperties" version="4.5.2">
<splitType>JavaScript</splitType>
<batchScript></batchScript>
</batchProperties>
</inboundProperties>
<outboundProperties class="com.mirth.connect.plugins.datatypes.raw.RawDataTypeProperties" version="4.5.2">
<batchProperties class="com.mirth.connect.plugins.datatypes.raw.RawBatchProperties" version="4.5.2">
<splitType>JavaScript</splitType>
<batchScript></batchScript>
</batchProperties>
</outboundProperties>
</transformer>
<filter version="4.5.2">
<elements/>
</filter>
<transportName>Channel Reader</transportName>
<mode>SOURCE</mode>
<enabled>true</enabled>
<waitForPrevious>true</waitForPrevious>
</sourceConnector>
<destinationConnectors>
<connector version="4.5.2">
<metaDataId>1</metaDataId>
<name>Results</name>
<properties class="com.mirth.connect.connectors.file.FileDispatcherProperties" version="4.5.2">
<destinationConnectorProperties version="4.5.2">
<queueEnabled>false</queueEnabled>
<sendFirst>false</sendFirst>
<retryIntervalMillis>10000</retryIntervalMillis>
<regenerateTemplate>false</regenerateTemplate>
<retryCount>0</retryCount>
<rotate>false</rotate>
<includeFilterTransformer>false</includeFilterTransformer>
<threadCount>1</threadCount>
<threadAssignmentVariable></threadAssignmentVariable>
<validateResponse>false</validateResponse>
<resourceIds class="linked-hash-map">
<entry>
<string>Default Resource</string>
<string>[Default Resource]</string>
</entry>
</resourceIds>
<queueBufferSize>0</queueBufferSize>
<reattachAttachments>true</reattachAttachments>
</destinationConnectorProperties>
<scheme>FILE</scheme>
<host>out</host>
<outputPattern>${UUID}.txt</outputPattern>
<anonymous>true</anonymous>
<username>anonymous</username>
<password>anonymous</password>
<timeout>10000</timeout>
<keepConnectionOpen>true</keepConnectionOpen>
<maxIdleTime>0</maxIdleTime>
<secure>true</secure>
<passive>true</passive>
<validateConnection>true</validateConnection>
<outputAppend>true</outputAppend>
<errorOnExists>false</errorOnExists>
<temporary>false</temporary>
<binary>false</binary>
<charsetEncoding>DEFAULT_ENCODING</charsetEncoding>
<template>${message.encodedData}</template>
</properties>
<transformer version="4.5.2">
<elements/>
<inboundDataType>RAW</inboundDataType>
<outboundDataType>RAW</outboundDataType>
<inboundProperties class="com.mirth.connect.plugins.datatypes.raw.RawDataTypeProperties" version="4.5.2">
<batchProperties class="com.mirth.connect.plugins.datatypes.raw.RawBatchProperties" version="4.5.2">
<splitType>JavaScript</splitType>
<batchScript></batchScript>
</batchProperties>
</inboundProperties>
<outboundProperties class="com.mirth.connect.plugins.datatypes.raw.RawDataTypeProperties" version="4.5.2">
<batchProperties class="com.mirth.connect.plugins.datatypes.raw.RawBatchProperties" version="4.5.2">
<splitType>JavaScript</splitType>
<batchScript></batchScript>
</batchProperties>
</outboundProperties>
</transformer>
<responseTransformer version="4.5.2">
<elements/>
<inboundDataType>RAW</inboundDataType>
<outboundDataType>RAW</outboundDataType></responseTransformer>
<filter version="4.5.2">
<elements/>
</filter>
<transportName>File Writer</transportName>
<mode>DESTINATION</mode>
<enabled>true</enabled>
<waitForPrevious>true</waitForPrevious>
</connector>
</destinationConnectors>
<preprocessingScript>// Modify the message variable below to pre process data
return message;</preprocessingScript>
<postprocessingScript>// This script executes once after a message has been processed
// Responses returned from here will be stored as &quot;Postprocessor&quot; in the response map
return;</postprocessingScript>
<deployScript>// This script executes once when the channel is deployed
// You only have access to the globalMap and globalChannelMap here to persist data
return;</deployScript>
<undeployScript>// This script executes once when the channel is undeployed
// You only have access to the globalMap and globalChannelMap here to persist data
return;</undeployScript>
<properties version="4.5.2">
<clearGlobalChannelMap>true</clearGlobalChannelMap>
<messageStorageMode>DEVELOPMENT</messageStorageMode>
<encryptData>false</encryptData>
<encryptAttachments>false</encryptAttachments>
<encryptCustomMetaData>false</encryptCustomMetaData>
<removeContentOnCompletion>false</removeContentOnCompletion>
<removeOnlyFilteredOnCompletion>false</removeOnlyFilteredOnCompletion>
<removeAttachmentsOnCompletion>false</removeAttachmentsOnCompletion>
<initialState>STARTED</initialState>
<storeAttachments>true</storeAttachments>
<metaDataColumns/>
<attachmentProperties version="4.5.2">
<type>None</type>
<properties/>
</attachmentProperties>
<resourceIds class="linked-hash-map">
<entry>
<string>Default Resource</string>
<string>[Default Resource]</string>
</entry>
</resourceIds>
</properties>
</channel>
