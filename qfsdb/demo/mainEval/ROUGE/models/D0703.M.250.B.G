Kelland's first undersea tunnel is intended to end the isolation of Hessay, whose ferries are canceled by storms 50 days a year.
The government expects new jobs and industry, and the island's mayor hopes to stop the loss of young people.
Opponents fear for local shops, the Hessay language and 350 ferry jobs.
Fishermen and conservationists say that silt and noise have harmed scallops and seals.
Digging started in June 1998 but was stopped by a fatal flood the next March.
A strike over safety followed in October, and a court ordered waste rock hauled inland.
Costs rose by $1.2 billion.
Crews broke through in November 2000, and the tunnel is due to open two years late.
The government has offered compensation, retraining and a tax on second homes.
