A native of the Oshan Islands, the lantern beetle entered Verrow through the port of Selwick in untreated packing wood.
With no natural enemies, it reached five of nine provinces by late 1999.
Plum production fell by two-fifths, canneries closed, and towns lost 25,000 shade trees.
Early control efforts largely failed.
Crews cut and burned infested orchards, but low compensation discouraged growers from reporting outbreaks.
A quarantine on firewood was often ignored.
An $18 million aerial spraying program harmed bees more than beetles.
In May 2000 scientists introduced a wasp that lays eggs in the larvae.
Beetle populations at the release sites fell sharply, and no new province was infested that year.
Experts do not expect to eradicate the pest, and resistant plum trees are a decade away.
