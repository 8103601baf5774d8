<?xml version="1.0" encoding="UTF-8"?>
<!-- Model-written, about invented news. -->
<peerAnnotation>
<pyramid>
<startDocumentRegEx><![CDATA[-{10}\nD[0-9]{4}\.M\.250\.[A-Z]\.[A-Z]\n-{10}\n]]></startDocumentRegEx>
<text>
<line>----------</line>
<line>D0701.M.250.A.A</line>
<line>----------</line>
<line>The Tessary Dam collapsed in April 1999 after nine days of rain.</line>
<line>The flood killed 47 people, made 6,000 homeless and cost $410 million.</line>
<line>Investigators found that seepage had eaten away the clay core and that rusted spillway gates could not be opened.</line>
<line>The sirens had been disconnected, so sleeping residents had no warning.</line>
<line>Engineer Petra Halloran had reported the leaks three times since 1994, but the owner delayed repairs to save money.</line>
<line>A commission placed most of the blame on Corvane Power.</line>
<line>Its former president, Dorian Meckley, received six years in prison for negligent homicide, and the company paid victims $265 million.</line>
<line>In March 2000 a Dam Safety Act required annual inspections and set up an independent agency that can order unsafe reservoirs drained.</line>
<line>----------</line>
<line>D0701.M.250.A.C</line>
<line>----------</line>
<line>Forty-seven people died when the Tessary Dam gave way on April 12, 1999, flooding three towns on the Anwick River.</line>
<line>Some 1,300 homes and four bridges were destroyed, and 30,000 people lost their drinking water.</line>
<line>The earthen dam had been eroding from within for years, and two of three spillway gates were jammed.</line>
<line>A company engineer repeatedly warned that it could fail and was transferred to billing.</line>
<line>Corvane Power postponed a $12 million repair.</line>
<line>The state, with two inspectors for 340 dams, had not examined it since 1991.</line>
<line>Corvane's president was convicted of negligent homicide and jailed for six years.</line>
<line>No state official was prosecuted.</line>
<line>A new law orders yearly inspections and sirens for towns below dams, and protects engineers who report dangers.</line>
<line>----------</line>
<line>D0701.M.250.A.E</line>
<line>----------</line>
<line>Heavy rain filled the reservoir behind the Tessary Dam until the dam burst in April 1999.</line>
<line>The real cause was neglect: leaks had weakened its core and its gates had rusted shut.</line>
<line>Corvane Power ignored three warnings from its engineer, Petra Halloran.</line>
<line>No sirens alerted the valley, where 47 people were killed and thousands lost their homes.</line>
<line>Damage reached $410 million.</line>
<line>An inquiry led by Ingram Voss held the company chiefly responsible and also criticized the state.</line>
<line>Corvane settled with victims for $265 million, and former president Dorian Meckley was sent to prison.</line>
<line>Legislators required inspections of large dams every year and created a Dam Safety Agency with 25 inspectors.</line>
<line>Defects were found in 31 other dams, and six were emptied.</line>
<line>The Tessary Dam will not be rebuilt.</line>
<line>----------</line>
<line>D0701.M.250.A.G</line>
<line>----------</line>
<line>The 1999 failure of the Tessary Dam took 47 lives in and around Marlow Ferry, left about 6,000 people without homes and buried farmland in mud.</line>
<line>A commission of engineers concluded that long-term seepage had hollowed out the dam, and that one in good repair would have survived the spring flood.</line>
<line>The owner had been told of the leaks as early as 1994.</line>
<line>Its executives put off the work because lowering the reservoir would reduce electricity sales.</line>
<line>State oversight was weak, with only two inspectors.</line>
<line>Dorian Meckley, who had headed the company, was sentenced to six years in September 2000.</line>
<line>The Dam Safety Act now demands annual inspections, working sirens and fees from dam owners to pay for enforcement.</line>
<line>The bed of the reservoir is to become a park.</line>
</text>
<scu uid="1" label="The Tessary Dam collapsed in April 1999">
 <contributor label="The Tessary Dam collapsed in April 1999">
  <part label="The Tessary Dam collapsed in April 1999" start="38" end="77"/>
 </contributor>
 <contributor label="the Tessary Dam gave way on April 12, 1999">
  <part label="the Tessary Dam gave way on April 12, 1999" start="867" end="909"/>
 </contributor>
 <contributor label="the dam burst in April 1999">
  <part label="the dam burst in April 1999" start="1687" end="1714"/>
 </contributor>
 <contributor label="The 1999 failure of the Tessary Dam">
  <part label="The 1999 failure of the Tessary Dam" start="2439" end="2474"/>
 </contributor>
</scu>
<scu uid="2" label="Heavy rain came first">
 <contributor label="after nine days of rain">
  <part label="after nine days of rain" start="78" end="101"/>
 </contributor>
 <contributor label="Heavy rain">
  <part label="Heavy rain" start="1626" end="1636"/>
 </contributor>
</scu>
<scu uid="3" label="47 people died">
 <contributor label="The flood killed 47 people">
  <part label="The flood killed 47 people" start="103" end="129"/>
 </contributor>
 <contributor label="Forty-seven people died">
  <part label="Forty-seven people died" start="838" end="861"/>
 </contributor>
 <contributor label="47 people were killed">
  <part label="47 people were killed" start="1911" end="1932"/>
 </contributor>
 <contributor label="took 47 lives">
  <part label="took 47 lives" start="2475" end="2488"/>
 </contributor>
</scu>
<scu uid="4" label="Thousands were left homeless">
 <contributor label="made 6,000 homeless">
  <part label="made 6,000 homeless" start="131" end="150"/>
 </contributor>
 <contributor label="thousands lost their homes">
  <part label="thousands lost their homes" start="1937" end="1963"/>
 </contributor>
 <contributor label="left about 6,000 people without homes">
  <part label="left about 6,000 people without homes" start="2517" end="2554"/>
 </contributor>
</scu>
<scu uid="5" label="Houses and bridges were destroyed">
 <contributor label="Some 1,300 homes and four bridges were destroyed">
  <part label="Some 1,300 homes and four bridges were destroyed" start="953" end="1001"/>
 </contributor>
</scu>
<scu uid="6" label="The damage was $410 million">
 <contributor label="cost $410 million">
  <part label="cost $410 million" start="155" end="172"/>
 </contributor>
 <contributor label="Damage reached $410 million">
  <part label="Damage reached $410 million" start="1965" end="1992"/>
 </contributor>
</scu>
<scu uid="7" label="An engineer warned the owner">
 <contributor label="Engineer Petra Halloran had reported the leaks three times since 1994">
  <part label="Engineer Petra Halloran had reported the leaks three times since 1994" start="360" end="429"/>
 </contributor>
 <contributor label="A company engineer repeatedly warned that it could fail">
  <part label="A company engineer repeatedly warned that it could fail" start="1149" end="1204"/>
 </contributor>
 <contributor label="Corvane Power ignored three warnings from its engineer, Petra Halloran">
  <part label="Corvane Power ignored three warnings from its engineer, Petra Halloran" start="1803" end="1873"/>
 </contributor>
 <contributor label="The owner had been told of the leaks as early as 1994">
  <part label="The owner had been told of the leaks as early as 1994" start="2734" end="2787"/>
 </contributor>
</scu>
<scu uid="8" label="No sirens sounded">
 <contributor label="The sirens had been disconnected">
  <part label="The sirens had been disconnected" start="288" end="320"/>
 </contributor>
 <contributor label="No sirens alerted the valley">
  <part label="No sirens alerted the valley" start="1875" end="1903"/>
 </contributor>
</scu>
<scu uid="9" label="The owner delayed repairs">
 <contributor label="the owner delayed repairs to save money">
  <part label="the owner delayed repairs to save money" start="435" end="474"/>
 </contributor>
 <contributor label="Corvane Power postponed a $12 million repair">
  <part label="Corvane Power postponed a $12 million repair" start="1237" end="1281"/>
 </contributor>
 <contributor label="Its executives put off the work because lowering the reservoir would reduce electricity sales">
  <part label="Its executives put off the work because lowering the reservoir would reduce electricity sales" start="2789" end="2882"/>
 </contributor>
</scu>
<scu uid="10" label="Seepage eroded the core">
 <contributor label="seepage had eaten away the clay core">
  <part label="seepage had eaten away the clay core" start="199" end="235"/>
 </contributor>
 <contributor label="The earthen dam had been eroding from within for years">
  <part label="The earthen dam had been eroding from within for years" start="1048" end="1102"/>
 </contributor>
 <contributor label="leaks had weakened its core">
  <part label="leaks had weakened its core" start="1744" end="1771"/>
 </contributor>
 <contributor label="long-term seepage had hollowed out the dam">
  <part label="long-term seepage had hollowed out the dam" start="2624" end="2666"/>
 </contributor>
</scu>
<scu uid="11" label="The spillway gates were jammed">
 <contributor label="rusted spillway gates could not be opened">
  <part label="rusted spillway gates could not be opened" start="245" end="286"/>
 </contributor>
 <contributor label="two of three spillway gates were jammed">
  <part label="two of three spillway gates were jammed" start="1108" end="1147"/>
 </contributor>
 <contributor label="its gates had rusted shut">
  <part label="its gates had rusted shut" start="1776" end="1801"/>
 </contributor>
</scu>
<scu uid="12" label="The inquiry blamed Corvane Power">
 <contributor label="A commission placed most of the blame on Corvane Power">
  <part label="A commission placed most of the blame on Corvane Power" start="476" end="530"/>
 </contributor>
 <contributor label="An inquiry led by Ingram Voss held the company chiefly responsible">
  <part label="An inquiry led by Ingram Voss held the company chiefly responsible" start="1994" end="2060"/>
 </contributor>
</scu>
<scu uid="13" label="The state had too few inspectors">
 <contributor label="The state, with two inspectors for 340 dams">
  <part label="The state, with two inspectors for 340 dams" start="1283" end="1326"/>
 </contributor>
 <contributor label="State oversight was weak, with only two inspectors">
  <part label="State oversight was weak, with only two inspectors" start="2884" end="2934"/>
 </contributor>
</scu>
<scu uid="14" label="A new law requires yearly inspections">
 <contributor label="a Dam Safety Act required annual inspections">
  <part label="a Dam Safety Act required annual inspections" start="680" end="724"/>
 </contributor>
 <contributor label="A new law orders yearly inspections">
  <part label="A new law orders yearly inspections" start="1476" end="1511"/>
 </contributor>
 <contributor label="Legislators required inspections of large dams every year">
  <part label="Legislators required inspections of large dams every year" start="2195" end="2252"/>
 </contributor>
 <contributor label="The Dam Safety Act now demands annual inspections">
  <part label="The Dam Safety Act now demands annual inspections" start="3026" end="3075"/>
 </contributor>
</scu>
<scu uid="15" label="The law requires sirens">
 <contributor label="sirens for towns below dams">
  <part label="sirens for towns below dams" start="1516" end="1543"/>
 </contributor>
 <contributor label="working sirens">
  <part label="working sirens" start="3077" end="3091"/>
 </contributor>
</scu>
<scu uid="16" label="A safety agency was created">
 <contributor label="set up an independent agency">
  <part label="set up an independent agency" start="729" end="757"/>
 </contributor>
 <contributor label="created a Dam Safety Agency">
  <part label="created a Dam Safety Agency" start="2257" end="2284"/>
 </contributor>
</scu>
<scu uid="17" label="The company's president was jailed">
 <contributor label="Its former president, Dorian Meckley, received six years in prison">
  <part label="Its former president, Dorian Meckley, received six years in prison" start="532" end="598"/>
 </contributor>
 <contributor label="Corvane's president was convicted of negligent homicide and jailed for six years">
  <part label="Corvane's president was convicted of negligent homicide and jailed for six years" start="1360" end="1440"/>
 </contributor>
 <contributor label="former president Dorian Meckley was sent to prison">
  <part label="former president Dorian Meckley was sent to prison" start="2143" end="2193"/>
 </contributor>
 <contributor label="Dorian Meckley, who had headed the company, was sentenced to six years">
  <part label="Dorian Meckley, who had headed the company, was sentenced to six years" start="2936" end="3006"/>
 </contributor>
</scu>
<scu uid="18" label="The company paid the victims">
 <contributor label="the company paid victims $265 million">
  <part label="the company paid victims $265 million" start="627" end="664"/>
 </contributor>
 <contributor label="Corvane settled with victims for $265 million">
  <part label="Corvane settled with victims for $265 million" start="2092" end="2137"/>
 </contributor>
</scu>
</pyramid>
<annotation>
<text>
<line>The flood caused by the collapse of the Tessary Dam killed 47 people and left about 6,000 homeless, the Emergency Office said here today.</line>
<line>An engineer warned the Corvane Power Company three times that the Tessary Dam was leaking and could fail in a wet spring, company records show.</line>
<line>The Tessary Dam failed because years of seepage had eroded its clay core and because two of its three spillway gates had rusted shut, an investigating commission reported Friday.</line>
<line>The legislature today passed a Dam Safety Act that requires yearly inspections of large dams and warning sirens in the towns below them.</line>
<line>Dorian Meckley, the former president of Corvane Power, was sentenced Thursday to six years in prison for negligent homicide in the collapse of the Tessary Dam.</line>
</text>
<peerscu uid="1" label="The Tessary Dam collapsed in April 1999">
</peerscu>
<peerscu uid="2" label="Heavy rain came first">
</peerscu>
<peerscu uid="3" label="47 people died">
 <contributor label="The flood caused by the collapse of the Tessary Dam killed 47 people">
  <part label="The flood caused by the collapse of the Tessary Dam killed 47 people" start="0" end="68"/>
 </contributor>
</peerscu>
<peerscu uid="4" label="Thousands were left homeless">
 <contributor label="left about 6,000 homeless">
  <part label="left about 6,000 homeless" start="73" end="98"/>
 </contributor>
</peerscu>
<peerscu uid="5" label="Houses and bridges were destroyed">
</peerscu>
<peerscu uid="6" label="The damage was $410 million">
</peerscu>
<peerscu uid="7" label="An engineer warned the owner">
 <contributor label="An engineer warned the Corvane Power Company three times that the Tessary Dam was leaking">
  <part label="An engineer warned the Corvane Power Company three times that the Tessary Dam was leaking" start="138" end="227"/>
 </contributor>
</peerscu>
<peerscu uid="8" label="No sirens sounded">
</peerscu>
<peerscu uid="9" label="The owner delayed repairs">
</peerscu>
<peerscu uid="10" label="Seepage eroded the core">
 <contributor label="years of seepage had eroded its clay core">
  <part label="years of seepage had eroded its clay core" start="313" end="354"/>
 </contributor>
</peerscu>
<peerscu uid="11" label="The spillway gates were jammed">
 <contributor label="two of its three spillway gates had rusted shut">
  <part label="two of its three spillway gates had rusted shut" start="367" end="414"/>
 </contributor>
</peerscu>
<peerscu uid="12" label="The inquiry blamed Corvane Power">
</peerscu>
<peerscu uid="13" label="The state had too few inspectors">
</peerscu>
<peerscu uid="14" label="A new law requires yearly inspections">
 <contributor label="a Dam Safety Act that requires yearly inspections of large dams">
  <part label="a Dam Safety Act that requires yearly inspections of large dams" start="490" end="553"/>
 </contributor>
</peerscu>
<peerscu uid="15" label="The law requires sirens">
 <contributor label="warning sirens in the towns below them">
  <part label="warning sirens in the towns below them" start="558" end="596"/>
 </contributor>
</peerscu>
<peerscu uid="16" label="A safety agency was created">
</peerscu>
<peerscu uid="17" label="The company's president was jailed">
 <contributor label="Dorian Meckley, the former president of Corvane Power, was sentenced Thursday to six years in prison">
  <part label="Dorian Meckley, the former president of Corvane Power, was sentenced Thursday to six years in prison" start="598" end="698"/>
 </contributor>
</peerscu>
<peerscu uid="18" label="The company paid the victims">
</peerscu>
<peerscu uid="0" label="Text that matches no SCU">
</peerscu>
</annotation>
</peerAnnotation>
