"""What is learned about kinds of question, from their embeddings.

A training topic's direction points from its sentences at large to those that its references drew on. A new
question gets the mean of all directions, and the mean of those whose questions are like it. So a question
about a setting finds descriptions of places, which share no word with it.
"""

import numpy as np

from qfsdb.features.signals import standardized
from qfsdb.text.parsed import Floats

Kinds = dict[str, Floats]

_LIKENESS = 20
_SCALE = 300
# An axis for every so many training questions, up to a limit: with more, they would name single questions.
_QUESTIONS_AN_AXIS = 20
_MOST_AXES = 6


def direction(vectors: Floats, usefulness: Floats, promise: Floats) -> Floats:
    """Of one training topic, for the part of `usefulness` that `promise` does not explain."""
    known = standardized(promise)
    rest = usefulness - usefulness.mean()
    rest = rest - known * (known @ rest) / len(rest)
    return (rest @ vectors / len(rest)).astype(np.float32)


def fit(questions: Floats, directions: Floats) -> Kinds:
    axes = np.linalg.svd(questions - questions.mean(axis=0), full_matrices=False).Vh
    count = min(len(questions) // _QUESTIONS_AN_AXIS, _MOST_AXES)
    return {"questions": questions, "directions": directions, "axes": axes[:count]}


def place(kinds: Kinds, question: Floats) -> Floats:
    """The question's coordinates on the axes along which the training questions differ most."""
    return kinds["axes"] @ question


def alignments(
    kinds: Kinds, question: Floats, vectors: Floats, among: np.ndarray | slice = slice(None)
) -> Floats:
    """Two features for each of `vectors`: along the mean direction, and along that of like questions."""
    directions = kinds["directions"][among]
    usual = directions.sum(axis=0) / max(len(directions), 1)
    likeness = np.exp(_LIKENESS * (kinds["questions"][among] @ question - 1))
    particular = likeness @ (directions - usual) / (likeness.sum() + 1)
    along = vectors.astype(np.float32) @ np.stack([usual, particular], axis=1)
    return _SCALE * (along - along.mean(axis=0))
