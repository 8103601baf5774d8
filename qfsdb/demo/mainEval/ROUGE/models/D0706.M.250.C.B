Pellam County moved to a four-day school week in 1998 to close a $1.4 million deficit after a copper mine shut and voters refused higher taxes.
The change saved $850,000 a year on buses, heat and meals.
Attendance improved, teenagers could work on Fridays, and teachers gained planning time.
Applications for teaching jobs rose sharply and resignations fell.
However, working parents had to pay for child care, young pupils were tired by the longer days, and poor children missed free lunches and fell behind in reading.
Hourly staff lost wages.
The county kept the schedule but added Friday tutoring and meals.
Eleven rural districts soon copied it, some to avoid losing teachers, while Sayer County and the cities rejected it.
The state now sets minimum teaching hours.
