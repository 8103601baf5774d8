Excessive quotas, factory ships and fine nets that caught immature fish reduced the silverfin catch from 400,000 tons to 35,000.
Warming cut the supply of plankton, and fishermen also blame seals, though scientists disagree.
Sixty coastal villages have suffered as canneries and shops closed, house prices collapsed and families moved away.
Retraining has produced few jobs, but some people have turned to mussel farming and whale watching.
Besides a three-year fishing ban, the two gulf nations ended subsidies, cut their fleets by 40 percent and required satellite trackers and escape grids in shrimp nets.
Poaching fell by half after joint patrols began.
Almost none of 30 million hatchery fish survived.
The stock has nevertheless doubled in two years, with young fish most numerous in protected areas.
