Pellam County, a large rural district with high busing costs, shortened its school week to save money after losing a third of its property tax.
Students missed fewer classes for sports and appointments, and high school science scores rose slightly.
The youngest children struggled with long days, and some went hungry or were left alone on Fridays.
Day care was scarce and expensive for working parents.
The long weekend attracted teachers despite low salaries, with 140 applying for 12 jobs, but cooks and drivers lost a fifth of their pay.
In 2000 the board renewed the plan and opened schools on Fridays for tutoring and lunch.
Other rural districts followed Pellam, eroding its hiring advantage.
The legislature required districts whose scores keep falling to return to five days.
