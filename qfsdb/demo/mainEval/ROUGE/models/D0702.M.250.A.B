The lantern beetle was discovered in Verrow in 1998, having traveled in wooden crates on a cargo ship.
Its larvae bore beneath the bark and kill trees in three years.
The plum crop dropped 40 percent, growers lost $220 million and 7,000 jobs disappeared.
The government felled 180,000 trees and restricted the movement of firewood, but the beetle went on spreading.
Spraying from the air was abandoned after it killed a third of the honeybees and missed the larvae.
Trunk injections work but are too expensive for farmers.
Imported wooden packing must now be heat-treated.
The best results have come from parasitic wasps released in 2000, which reduced beetle numbers by 60 percent.
Some ecologists fear that the wasps could become pests themselves.
