"""Choose the sentences that cover the most of the bigrams that a person's answer would hold.

    maximize  sum over bigrams b, and k up to b's count in the summary, of value(b, k) / (words + expected)

where value(b, k) is the chance that an answer holds b at least k times and `expected` is its likely length.
That is the expected ROUGE-2 F1, up to a constant. The objective is Gillick and Favre's (2009) concept
coverage, with predicted weights. `untrained` and `trained` predict the values; `choice` does the rest.
"""
