Born in the mining town of Grauben in 1917, Ilsabet Varrow had a 35-year opera career and was best known for "The Winter Crown."
Her album of miners' songs sold two million copies and was banned by the military government, which she opposed from exile between 1962 and 1979.
Her free schools taught 12,000 poor children, and she campaigned for victims of lung disease.
She received the nation's highest honor and a state funeral.
Her last will favored her longtime secretary instead of the schools' foundation.
He claimed that she was angry at its spending, but witnesses said she was on morphine and that he had dictated the terms.
Four schools closed while the estate was frozen.
The judge found undue influence and restored her 1990 will.
