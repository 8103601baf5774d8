"""Keeps an answer from a short source to the point.

There the answer is a sentence or two, and the word limit has room to pad it with all the others.
"""

import numpy as np

from qfsdb.features.embedding import question_cosines, vectors_of
from qfsdb.summarizers.readability import leaning
from qfsdb.summarizers.summary import Task
from qfsdb.text.question_terms import question_terms

# Up to this length a sentence needs this share of the best cosine. The gap allowed grows with the length.
_SHORT_SOURCE_WORDS = 300
_SHARE_OF_BEST = 0.55
# The cosine at which two sentences are about one thing.
_SAME_SUBJECT = 0.4


def near_enough(task: Task, smoothing: bool) -> np.ndarray:
    """Which sentences are close to the question or to its best match, or lead into one that is."""
    documents = task.topic.documents
    cosines = question_cosines(task.topic)
    if not question_terms(task.topic).stems or cosines.max() <= 0:
        return np.ones(len(documents), dtype=bool)
    gap = (1 - _SHARE_OF_BEST) * max(1, int(documents.word_counts.sum()) / _SHORT_SOURCE_WORDS)
    if gap >= 1:
        return np.ones(len(documents), dtype=bool)
    vectors = vectors_of(documents)
    near = (cosines >= (1 - gap) * cosines.max()) | (vectors @ vectors[cosines.argmax()] >= _SAME_SUBJECT)
    near[:-1] |= (near & leaning(documents, smoothing))[1:]
    return np.asarray(near)
