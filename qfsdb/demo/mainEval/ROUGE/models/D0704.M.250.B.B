Ilsabet Varrow, Carvia's most famous soprano, died in January 1999 at 81.
A miner's daughter, she rose to fame in 1941 as a last-minute substitute at the National Opera and went on to sing 52 roles and make over 90 recordings.
She spent 17 years in exile after refusing to perform for General Stenk, and supported the families of political prisoners.
On her return she founded 14 free music schools and helped sick miners win pensions.
A will signed six weeks before her death left most of her $24 million to her secretary, Jonah Prewitt.
Her nephew and her foundation sued, saying that she had been drugged and pressured.
In June 2000 a court voided that will, giving the money to the schools and her house to the nephew.
