"""What kind of sentence answers a kind of question, as directions among the embeddings.

A training topic's direction points from its sentences at large to those that its references drew on. A new
question gets the mean of all directions, and the mean of those whose questions are like it. So a question
about a setting finds descriptions of places, which share no word with it.
"""

import numpy as np

from qfsdb.features.signals import standardized
from qfsdb.text.parsed import Floats

_LIKENESS = 20
_SCALE = 300


def direction(vectors: Floats, usefulness: Floats, promise: Floats) -> Floats:
    """Only the part of `usefulness` that `promise` does not explain."""
    known = standardized(promise)
    rest = usefulness - usefulness.mean()
    rest = rest - known * (known @ rest) / len(rest)
    return (rest @ vectors / len(rest)).astype(np.float32)


def alignments(vectors: Floats, question: Floats, questions: Floats, directions: Floats) -> Floats:
    """Two features for each of `vectors`: along the mean direction, and along that of like questions."""
    usual = directions.sum(axis=0) / max(len(directions), 1)
    likeness = np.exp(_LIKENESS * (questions @ question - 1))
    particular = likeness @ (directions - usual) / (likeness.sum() + 1)
    along = vectors.astype(np.float32) @ np.stack([usual, particular], axis=1)
    return _SCALE * (along - along.mean(axis=0))
