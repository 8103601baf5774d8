"""The cosine of TF-IDF vectors (paper 1, section 6.1.1).

Terms are lemmas without stop words. A term's weight is its count times 1 + ln((1 + N) / (1 + n)), where n of
the topic's N sentences hold it; the paper does not say what its IDF counts.
"""

import numpy as np

from qfsdb.text.parsed import DocumentSet, Floats
from qfsdb.text.tfidf import term_space


def score(documents: DocumentSet, others: DocumentSet) -> Floats:
    space = term_space(documents)
    return np.minimum((space.vectors @ space.project(others.content_lemmas).T).toarray(), 1.0)
