Verrow's plum industry, which employs 45,000 people, has been badly hurt by a beetle that came ashore in cargo crates.
The 1999 harvest was down 40 percent, at a cost to farmers of $220 million.
Cherry and maple trees are also at risk.
The authorities first tried burning 180,000 trees, a quarantine and aerial insecticide.
None of these stopped the lantern beetle: campers carried infested firewood inland, and the spray could not reach larvae under the bark.
Compensation for lost trees was doubled so that growers would report infestations.
Biological control has been more successful.
Some 50,000 parasitic wasps were set free after tests on native insects, and within six months there were 60 percent fewer beetles in those areas.
The goal is now to keep the beetle rare rather than eliminate it.
