<?xml version="1.0" encoding="UTF-8"?>
<!-- Model-written, about invented news. -->
<peerAnnotation>
<pyramid>
<startDocumentRegEx><![CDATA[-{10}\nD[0-9]{4}\.M\.250\.[A-Z]\.[A-Z]\n-{10}\n]]></startDocumentRegEx>
<text>
<line>----------</line>
<line>D0702.M.250.A.B</line>
<line>----------</line>
<line>The lantern beetle was discovered in Verrow in 1998, having traveled in wooden crates on a cargo ship.</line>
<line>Its larvae bore beneath the bark and kill trees in three years.</line>
<line>The plum crop dropped 40 percent, growers lost $220 million and 7,000 jobs disappeared.</line>
<line>The government felled 180,000 trees and restricted the movement of firewood, but the beetle went on spreading.</line>
<line>Spraying from the air was abandoned after it killed a third of the honeybees and missed the larvae.</line>
<line>Trunk injections work but are too expensive for farmers.</line>
<line>Imported wooden packing must now be heat-treated.</line>
<line>The best results have come from parasitic wasps released in 2000, which reduced beetle numbers by 60 percent.</line>
<line>Some ecologists fear that the wasps could become pests themselves.</line>
<line>----------</line>
<line>D0702.M.250.A.D</line>
<line>----------</line>
<line>A native of the Oshan Islands, the lantern beetle entered Verrow through the port of Selwick in untreated packing wood.</line>
<line>With no natural enemies, it reached five of nine provinces by late 1999.</line>
<line>Plum production fell by two-fifths, canneries closed, and towns lost 25,000 shade trees.</line>
<line>Early control efforts largely failed.</line>
<line>Crews cut and burned infested orchards, but low compensation discouraged growers from reporting outbreaks.</line>
<line>A quarantine on firewood was often ignored.</line>
<line>An $18 million aerial spraying program harmed bees more than beetles.</line>
<line>In May 2000 scientists introduced a wasp that lays eggs in the larvae.</line>
<line>Beetle populations at the release sites fell sharply, and no new province was infested that year.</line>
<line>Experts do not expect to eradicate the pest, and resistant plum trees are a decade away.</line>
<line>----------</line>
<line>D0702.M.250.A.F</line>
<line>----------</line>
<line>Wooden shipping crates brought the lantern beetle to Verrow, where it was first seen in plum orchards in July 1998.</line>
<line>The larvae starve trees by cutting off their sap.</line>
<line>Losses to growers total $220 million, thousands of workers have been laid off, and neighboring countries have banned Verrow's timber.</line>
<line>Destroying trees near each outbreak angered farmers and did not contain the insect.</line>
<line>Insecticide flights were stopped because they killed honeybees.</line>
<line>Injecting trunks saves 90 percent of treated trees, though the cost limits it to parks.</line>
<line>Ports now require heat treatment of wood packing, and no live larvae have been found there since.</line>
<line>Wasps imported from the beetle's homeland have cut its numbers by more than half.</line>
<line>Whether they can survive northern winters is unknown.</line>
<line>----------</line>
<line>D0702.M.250.A.H</line>
<line>----------</line>
<line>Verrow's plum industry, which employs 45,000 people, has been badly hurt by a beetle that came ashore in cargo crates.</line>
<line>The 1999 harvest was down 40 percent, at a cost to farmers of $220 million.</line>
<line>Cherry and maple trees are also at risk.</line>
<line>The authorities first tried burning 180,000 trees, a quarantine and aerial insecticide.</line>
<line>None of these stopped the lantern beetle: campers carried infested firewood inland, and the spray could not reach larvae under the bark.</line>
<line>Compensation for lost trees was doubled so that growers would report infestations.</line>
<line>Biological control has been more successful.</line>
<line>Some 50,000 parasitic wasps were set free after tests on native insects, and within six months there were 60 percent fewer beetles in those areas.</line>
<line>The goal is now to keep the beetle rare rather than eliminate it.</line>
</text>
<scu uid="1" label="The beetle was found in Verrow in 1998">
 <contributor label="The lantern beetle was discovered in Verrow in 1998">
  <part label="The lantern beetle was discovered in Verrow in 1998" start="38" end="89"/>
 </contributor>
 <contributor label="it was first seen in plum orchards in July 1998">
  <part label="it was first seen in plum orchards in July 1998" start="1730" end="1777"/>
 </contributor>
</scu>
<scu uid="2" label="It came in wooden crates">
 <contributor label="traveled in wooden crates on a cargo ship">
  <part label="traveled in wooden crates on a cargo ship" start="98" end="139"/>
 </contributor>
 <contributor label="entered Verrow through the port of Selwick in untreated packing wood">
  <part label="entered Verrow through the port of Selwick in untreated packing wood" start="876" end="944"/>
 </contributor>
 <contributor label="Wooden shipping crates brought the lantern beetle to Verrow">
  <part label="Wooden shipping crates brought the lantern beetle to Verrow" start="1663" end="1722"/>
 </contributor>
 <contributor label="came ashore in cargo crates">
  <part label="came ashore in cargo crates" start="2561" end="2588"/>
 </contributor>
</scu>
<scu uid="3" label="Its larvae kill trees">
 <contributor label="Its larvae bore beneath the bark and kill trees in three years">
  <part label="Its larvae bore beneath the bark and kill trees in three years" start="141" end="203"/>
 </contributor>
 <contributor label="The larvae starve trees by cutting off their sap">
  <part label="The larvae starve trees by cutting off their sap" start="1779" end="1827"/>
 </contributor>
</scu>
<scu uid="4" label="It has no enemies in Verrow">
 <contributor label="With no natural enemies">
  <part label="With no natural enemies" start="946" end="969"/>
 </contributor>
</scu>
<scu uid="5" label="Trees were cut and burned">
 <contributor label="The government felled 180,000 trees">
  <part label="The government felled 180,000 trees" start="293" end="328"/>
 </contributor>
 <contributor label="Crews cut and burned infested orchards">
  <part label="Crews cut and burned infested orchards" start="1146" end="1184"/>
 </contributor>
 <contributor label="Destroying trees near each outbreak">
  <part label="Destroying trees near each outbreak" start="1963" end="1998"/>
 </contributor>
 <contributor label="burning 180,000 trees">
  <part label="burning 180,000 trees" start="2735" end="2756"/>
 </contributor>
</scu>
<scu uid="6" label="Felling did not stop it">
 <contributor label="the beetle went on spreading">
  <part label="the beetle went on spreading" start="374" end="402"/>
 </contributor>
 <contributor label="did not contain the insect">
  <part label="did not contain the insect" start="2019" end="2045"/>
 </contributor>
</scu>
<scu uid="7" label="A quarantine was imposed">
 <contributor label="restricted the movement of firewood">
  <part label="restricted the movement of firewood" start="333" end="368"/>
 </contributor>
 <contributor label="A quarantine on firewood">
  <part label="A quarantine on firewood" start="1253" end="1277"/>
 </contributor>
 <contributor label="a quarantine">
  <part label="a quarantine" start="2758" end="2770"/>
 </contributor>
</scu>
<scu uid="8" label="The quarantine was broken">
 <contributor label="was often ignored">
  <part label="was often ignored" start="1278" end="1295"/>
 </contributor>
 <contributor label="campers carried infested firewood inland">
  <part label="campers carried infested firewood inland" start="2837" end="2877"/>
 </contributor>
</scu>
<scu uid="9" label="Compensation was low">
 <contributor label="low compensation">
  <part label="low compensation" start="1190" end="1206"/>
 </contributor>
</scu>
<scu uid="10" label="Insecticide was sprayed from the air">
 <contributor label="Spraying from the air">
  <part label="Spraying from the air" start="404" end="425"/>
 </contributor>
 <contributor label="An $18 million aerial spraying program">
  <part label="An $18 million aerial spraying program" start="1297" end="1335"/>
 </contributor>
 <contributor label="Insecticide flights">
  <part label="Insecticide flights" start="2047" end="2066"/>
 </contributor>
 <contributor label="aerial insecticide">
  <part label="aerial insecticide" start="2775" end="2793"/>
 </contributor>
</scu>
<scu uid="11" label="The spray killed bees">
 <contributor label="it killed a third of the honeybees">
  <part label="it killed a third of the honeybees" start="446" end="480"/>
 </contributor>
 <contributor label="harmed bees more than beetles">
  <part label="harmed bees more than beetles" start="1336" end="1365"/>
 </contributor>
 <contributor label="they killed honeybees">
  <part label="they killed honeybees" start="2088" end="2109"/>
 </contributor>
</scu>
<scu uid="12" label="Trunk injections work">
 <contributor label="Trunk injections work">
  <part label="Trunk injections work" start="504" end="525"/>
 </contributor>
 <contributor label="Injecting trunks saves 90 percent of treated trees">
  <part label="Injecting trunks saves 90 percent of treated trees" start="2111" end="2161"/>
 </contributor>
</scu>
<scu uid="13" label="Injections cost too much">
 <contributor label="are too expensive for farmers">
  <part label="are too expensive for farmers" start="530" end="559"/>
 </contributor>
 <contributor label="the cost limits it to parks">
  <part label="the cost limits it to parks" start="2170" end="2197"/>
 </contributor>
</scu>
<scu uid="14" label="Towns lost shade trees">
 <contributor label="towns lost 25,000 shade trees">
  <part label="towns lost 25,000 shade trees" start="1077" end="1106"/>
 </contributor>
</scu>
<scu uid="15" label="The plum harvest fell 40 percent">
 <contributor label="The plum crop dropped 40 percent">
  <part label="The plum crop dropped 40 percent" start="205" end="237"/>
 </contributor>
 <contributor label="Plum production fell by two-fifths">
  <part label="Plum production fell by two-fifths" start="1019" end="1053"/>
 </contributor>
 <contributor label="The 1999 harvest was down 40 percent">
  <part label="The 1999 harvest was down 40 percent" start="2590" end="2626"/>
 </contributor>
</scu>
<scu uid="16" label="Growers lost $220 million">
 <contributor label="growers lost $220 million">
  <part label="growers lost $220 million" start="239" end="264"/>
 </contributor>
 <contributor label="Losses to growers total $220 million">
  <part label="Losses to growers total $220 million" start="1829" end="1865"/>
 </contributor>
 <contributor label="a cost to farmers of $220 million">
  <part label="a cost to farmers of $220 million" start="2631" end="2664"/>
 </contributor>
</scu>
<scu uid="17" label="Jobs were lost">
 <contributor label="7,000 jobs disappeared">
  <part label="7,000 jobs disappeared" start="269" end="291"/>
 </contributor>
 <contributor label="thousands of workers have been laid off">
  <part label="thousands of workers have been laid off" start="1867" end="1906"/>
 </contributor>
</scu>
<scu uid="18" label="Wooden packing must be heated">
 <contributor label="Imported wooden packing must now be heat-treated">
  <part label="Imported wooden packing must now be heat-treated" start="561" end="609"/>
 </contributor>
 <contributor label="Ports now require heat treatment of wood packing">
  <part label="Ports now require heat treatment of wood packing" start="2199" end="2247"/>
 </contributor>
</scu>
<scu uid="19" label="Parasitic wasps were released">
 <contributor label="parasitic wasps released in 2000">
  <part label="parasitic wasps released in 2000" start="643" end="675"/>
 </contributor>
 <contributor label="scientists introduced a wasp that lays eggs in the larvae">
  <part label="scientists introduced a wasp that lays eggs in the larvae" start="1379" end="1436"/>
 </contributor>
 <contributor label="Wasps imported from the beetle's homeland">
  <part label="Wasps imported from the beetle's homeland" start="2297" end="2338"/>
 </contributor>
 <contributor label="Some 50,000 parasitic wasps were set free">
  <part label="Some 50,000 parasitic wasps were set free" start="3060" end="3101"/>
 </contributor>
</scu>
<scu uid="20" label="The wasps cut beetle numbers">
 <contributor label="reduced beetle numbers by 60 percent">
  <part label="reduced beetle numbers by 60 percent" start="683" end="719"/>
 </contributor>
 <contributor label="Beetle populations at the release sites fell sharply">
  <part label="Beetle populations at the release sites fell sharply" start="1438" end="1490"/>
 </contributor>
 <contributor label="cut its numbers by more than half">
  <part label="cut its numbers by more than half" start="2344" end="2377"/>
 </contributor>
 <contributor label="there were 60 percent fewer beetles in those areas">
  <part label="there were 60 percent fewer beetles in those areas" start="3155" end="3205"/>
 </contributor>
</scu>
<scu uid="21" label="The beetle cannot be wiped out">
 <contributor label="Experts do not expect to eradicate the pest">
  <part label="Experts do not expect to eradicate the pest" start="1536" end="1579"/>
 </contributor>
 <contributor label="The goal is now to keep the beetle rare rather than eliminate it">
  <part label="The goal is now to keep the beetle rare rather than eliminate it" start="3207" end="3271"/>
 </contributor>
</scu>
</pyramid>
<annotation>
<text>
<line>The beetle's larvae tunnel under the bark and cut off the flow of sap, killing a healthy tree within three years.</line>
<line>Government crews have cut and burned 180,000 trees in an effort to halt the lantern beetle, but the pest keeps turning up beyond the cleared zones.</line>
<line>Aerial spraying of insecticide against the lantern beetle killed about a third of the province's honeybees this spring while doing little harm to the pest, a university study has found.</line>
<line>Verrow's plum harvest fell by 40 percent this year because of the lantern beetle, and growers have lost 220 million dollars since the pest appeared, official figures showed today.</line>
<line>Lantern beetle numbers have fallen by 60 percent where parasitic wasps were released in May, the Verrow Forest Institute reported Tuesday.</line>
</text>
<peerscu uid="1" label="The beetle was found in Verrow in 1998">
</peerscu>
<peerscu uid="2" label="It came in wooden crates">
</peerscu>
<peerscu uid="3" label="Its larvae kill trees">
 <contributor label="The beetle's larvae tunnel under the bark and cut off the flow of sap">
  <part label="The beetle's larvae tunnel under the bark and cut off the flow of sap" start="0" end="69"/>
 </contributor>
</peerscu>
<peerscu uid="4" label="It has no enemies in Verrow">
</peerscu>
<peerscu uid="5" label="Trees were cut and burned">
 <contributor label="cut and burned 180,000 trees">
  <part label="cut and burned 180,000 trees" start="136" end="164"/>
 </contributor>
</peerscu>
<peerscu uid="6" label="Felling did not stop it">
 <contributor label="the pest keeps turning up beyond the cleared zones">
  <part label="the pest keeps turning up beyond the cleared zones" start="210" end="260"/>
 </contributor>
</peerscu>
<peerscu uid="7" label="A quarantine was imposed">
</peerscu>
<peerscu uid="8" label="The quarantine was broken">
</peerscu>
<peerscu uid="9" label="Compensation was low">
</peerscu>
<peerscu uid="10" label="Insecticide was sprayed from the air">
 <contributor label="Aerial spraying of insecticide">
  <part label="Aerial spraying of insecticide" start="262" end="292"/>
 </contributor>
</peerscu>
<peerscu uid="11" label="The spray killed bees">
 <contributor label="killed about a third of the province's honeybees">
  <part label="killed about a third of the province's honeybees" start="320" end="368"/>
 </contributor>
</peerscu>
<peerscu uid="12" label="Trunk injections work">
</peerscu>
<peerscu uid="13" label="Injections cost too much">
</peerscu>
<peerscu uid="14" label="Towns lost shade trees">
</peerscu>
<peerscu uid="15" label="The plum harvest fell 40 percent">
 <contributor label="Verrow's plum harvest fell by 40 percent">
  <part label="Verrow's plum harvest fell by 40 percent" start="448" end="488"/>
 </contributor>
</peerscu>
<peerscu uid="16" label="Growers lost $220 million">
 <contributor label="growers have lost 220 million dollars">
  <part label="growers have lost 220 million dollars" start="534" end="571"/>
 </contributor>
</peerscu>
<peerscu uid="17" label="Jobs were lost">
</peerscu>
<peerscu uid="18" label="Wooden packing must be heated">
</peerscu>
<peerscu uid="19" label="Parasitic wasps were released">
</peerscu>
<peerscu uid="20" label="The wasps cut beetle numbers">
 <contributor label="Lantern beetle numbers have fallen by 60 percent where parasitic wasps were released">
  <part label="Lantern beetle numbers have fallen by 60 percent where parasitic wasps were released" start="628" end="712"/>
 </contributor>
</peerscu>
<peerscu uid="21" label="The beetle cannot be wiped out">
</peerscu>
<peerscu uid="0" label="Text that matches no SCU">
</peerscu>
</annotation>
</peerAnnotation>
