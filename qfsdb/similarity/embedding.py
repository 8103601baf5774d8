"""The cosine of two sentences' embeddings, with negative values raised to 0. Not in either paper."""

import numpy as np

from qfsdb.text.embeddings import sentence_vectors
from qfsdb.text.parsed import DocumentSet, Floats


def score(documents: DocumentSet, others: DocumentSet) -> Floats:
    return np.clip(sentence_vectors(documents) @ sentence_vectors(others).T, 0, 1)
