Facing a budget gap caused by a mine closure, the Pellam school board dropped Friday classes rather than lay off 30 teachers.
Savings were about 3 percent, less than expected.
Student absences fell by a fifth and overall test scores were unchanged, but low-income third graders lagged two months in reading.
Teenage vandalism increased.
Parents faced child care costs of about $100 a month, although ranching families welcomed the free day.
Teachers were the main winners, and the district found them much easier to recruit.
By 2000, 71 percent of parents and 94 percent of teachers supported the schedule.
Fifteen of Wenlow's 96 districts had adopted it.
Sayer County raised pay instead, Tamarack Valley went back to five days, and no urban district made the change.
