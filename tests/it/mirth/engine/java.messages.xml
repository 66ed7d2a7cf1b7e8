<message><messageId>1</messageId><channelId>93f725a0-7423-3e1c-889f-448b33d21f46</channelId><receivedDate><time>1798738731536</time></receivedDate><processed>true</processed><connectorMessages class="linked-hash-map">
<entry><int>0</int><connectorMessage><metaDataId>0</metaDataId><connectorName>Source</connectorName><receivedDate><time>1798738731536</time></receivedDate><status>TRANSFORMED</status>
<raw><content>any</content></raw><sourceMapContent><content class="java.util.Collections$UnmodifiableMap"><m><entry><string>destinationSet</string><linked-hash-set><int>1</int></linked-hash-set></entry></m></content></sourceMapContent><responseDate><time>1798738731608</time></responseDate></connectorMessage></entry>
<entry><int>1</int><connectorMessage><metaDataId>1</metaDataId><connectorName>Results</connectorName><receivedDate><time>1798738731568</time></receivedDate><status>SENT</status>
<sent><content>&lt;com.mirth.connect.connectors.vm.VmDispatcherProperties version=&quot;4.5.2&quot;&gt;
  &lt;channelId&gt;none&lt;/channelId&gt;
  &lt;channelTemplate&gt;object,true,false,function,function,120,object,1,false,true,true,[object JavaObject]
2,1,1.0,1.0,true,2,1.0,1,true
1,true,false,false,false
object,undefined,true,true
{&amp;quot;s&amp;quot;:&amp;quot;x&amp;quot;,&amp;quot;n&amp;quot;:2,&amp;quot;l&amp;quot;:[&amp;quot;a&amp;quot;,1,{&amp;quot;k&amp;quot;:1}],&amp;quot;a&amp;quot;:[&amp;quot;x&amp;quot;]}
an object is true
1.0E7,1234567.0,0.001,1.0E-4,-0.0,1.5E300,NaN,Infinity,100.0,0.30000000000000004
4|6|b^^c^^ |10|10|a^b|^^ |3|3|8|true
a$&amp;amp;b$&amp;amp;c$,xxxxxx,a-b.c$,aa$bb$c$,true,false,true,true,5,-1472490854,A.B.C$,true,true,a.b.c$1
JavaException|java.lang.StringIndexOutOfBoundsException: begin 2, end 5, length 3|JavaException: java.lang.StringIndexOutOfBoundsException: begin 2, end 5, length 3|begin 2, end 5, length 3
java.lang.NumberFormatException: For input string: &amp;quot;12a&amp;quot;,true
java.lang.Exception: no,no,no
-7,5,5,ffffffff,11111111,9007199254740993,1.5,2.0,true,2147483647
1.0,1.5,true,a,12,a-b
1.0|    a|b    |1.01|-003.142|1,234,568|007|ff|UP|%|a
&amp;gt;a1.0xtrue,urtx0.1a&amp;gt;,urtx0.1a&amp;gt;
0.5|2.67|0.2|1,234,567.89|007|0|.50|-0|$1,500|0|.5|.00|0.3
3.50,2.68,2.67,0.125,3.33,1.2E+3,1E-7,0.0000001,-3.00,3.0,0.1,0,2.0E+2
MG/dL,dL,MG,2,4,ml/h,h,ml,11,13,2,5 &amp;lt;MG&amp;gt;, 3 &amp;lt;ml&amp;gt;
é_a b__,é a b!&amp;#xd;
!,|é| |a| |b|&amp;#xd;
, ab&amp;#xd;
,x x x&amp;#xd;
,é a b&amp;#xd;
,é x b&amp;#xd;
,/é a b/&amp;#xd;
/
[c, b, a, 1.0],c,4,true,3,1.0,true,0,a,1,c,a,c,2,false,false
{bed=5.0, sex=3.0, mrn=0.0, ward=4.0, payer=8.0, doctor=12.0, site=13.0, dob=2.0, name=1.0, member=11.0, visit=6.0, plan=9.0, account=7.0, group=10.0}|[bed, sex, mrn, ward, payer, doctor, site, dob, name, member, visit, plan, account, group]|{bed=5.0, sex=3.0, mrn=0.0, ward=4.0, payer=8.0, doctor=12.0, site=13.0, dob=2.0, name=1.0, member=11.0, visit=6.0, plan=9.0, account=7.0, group=10.0}|{account=7.0, bed=5.0, dob=2.0, doctor=12.0, group=10.0, member=11.0, mrn=0.0, name=1.0, payer=8.0, plan=9.0, sex=3.0, site=13.0, visit=6.0, ward=4.0}|[bed, sex, mrn, ward, payer, doctor, site, dob, name, member, visit, plan, account, group]
1,2,n,,d,true,z,a,z,1,a,2
[a, 1.0]|true|[x]|[]|[a, b]|{k=[v]}|{a=1.0, b=2.0}
01/31/1980,7583-01-22,2024-07-02T15:30:00-04:00,00021130,Wed, 1 Mar 23,1999,2025-12-365,2023-12-31
20240102060405 EST,0007 -0500,03:30 EDT,01:30 EST,12 o&amp;apos;clock AM,-2209057200000
java.text.ParseException: Unparseable date: &amp;quot;20240102&amp;quot;
JavaException: java.text.ParseException: Unparseable date: &amp;quot;&amp;quot;
Mon Jul 01 08:00:00 EDT 2024,2024-07-01 14:00,1970-01-01 01:00,1719835200000,false,java.text.ParseException: Unparseable date: &amp;quot;2024-02-30 08:00&amp;quot;
Thu Feb 29 12:00:00 EST 2024,Sat Mar 30 12:00:00 EDT 2024,Fri Mar 29 01:15:00 EDT 2024,2024,6,13,31,1705294800000
Thu Nov 28 2024 08:30:00 GMT-0500 (EST)|2024-11-28T13:30:00.000Z|8|300|November 28, 2024 8:30:00 AM EST|Thu Nov 28 2024|&amp;quot;2024-11-28T13:30:00.000Z&amp;quot;|-460324800000|true|202411280830
1704153600000,1704164645000,1704161045678,NaN,NaN,NaN,1704171600000,-1451534160000,1704182645000,1704171600000,1704164645000,1704180845000,NaN
75,-61,w6nigqwgeHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4&amp;#xd;
eHh4eHh4eHh4eHh4eHh4eHh4&amp;#xd;
,Ã© a,é,6T8=,ab
ca978112ca1bbdcafac231b39a23dc4da786eff8147c4e72b9807785afee48bb,66ddcd97cfdeabb2f6fb8a999b4bc76f,86f7e437faa5a7fce15d1ddcb9eaeaea377667b8,-63,a+b%26%C3%A9%7E*,a bé,36,36
007,axyx,true,true,true,7,1.5,a,b^c,abc,bc,Doe,false,2,d,a,a-1.0,4
0,2001,09&lt;/channelTemplate&gt;
  &lt;mapVariables/&gt;
&lt;/com.mirth.connect.connectors.vm.VmDispatcherProperties&gt;</content></sent>
<response><content>&lt;response&gt;
  &lt;status&gt;SENT&lt;/status&gt;
  &lt;message&gt;&lt;/message&gt;
  &lt;statusMessage&gt;Message routed successfully to channel id: none&lt;/statusMessage&gt;
&lt;/response&gt;</content></response><sendDate><time>1798738731586</time></sendDate><responseDate><time>1798738731586</time></responseDate></connectorMessage></entry></connectorMessages>
</message>
