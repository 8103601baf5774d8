The Skerrin Strait tunnel was started in 1998 and dug through in late 2000, 16 months behind schedule.
Too few seabed surveys were made, and seawater broke in at a fault, killing three men and ruining a machine.
Engineers had to freeze the rock to continue.
Workers then struck until they were given refuge chambers, and banks stopped lending until parliament guaranteed the loans.
Backers promise all-weather travel, faster medical care, quicker delivery of fish and a cable for exporting wind power.
Critics answer that new ferries would be far cheaper.
The national auditor said passenger forecasts were doubled and fares would never cover the $3.1 billion cost.
Islanders, who narrowly favor the link, worry about weekend homes and tourists.
Trains should run in 2003.
