Forty-seven people died when the Tessary Dam gave way on April 12, 1999, flooding three towns on the Anwick River.
Some 1,300 homes and four bridges were destroyed, and 30,000 people lost their drinking water.
The earthen dam had been eroding from within for years, and two of three spillway gates were jammed.
A company engineer repeatedly warned that it could fail and was transferred to billing.
Corvane Power postponed a $12 million repair.
The state, with two inspectors for 340 dams, had not examined it since 1991.
Corvane's president was convicted of negligent homicide and jailed for six years.
No state official was prosecuted.
A new law orders yearly inspections and sirens for towns below dams, and protects engineers who report dangers.
