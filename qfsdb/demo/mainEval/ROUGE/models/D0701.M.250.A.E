Heavy rain filled the reservoir behind the Tessary Dam until the dam burst in April 1999.
The real cause was neglect: leaks had weakened its core and its gates had rusted shut.
Corvane Power ignored three warnings from its engineer, Petra Halloran.
No sirens alerted the valley, where 47 people were killed and thousands lost their homes.
Damage reached $410 million.
An inquiry led by Ingram Voss held the company chiefly responsible and also criticized the state.
Corvane settled with victims for $265 million, and former president Dorian Meckley was sent to prison.
Legislators required inspections of large dams every year and created a Dam Safety Agency with 25 inspectors.
Defects were found in 31 other dams, and six were emptied.
The Tessary Dam will not be rebuilt.
