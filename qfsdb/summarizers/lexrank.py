"""Biased LexRank (Otterbacher, Erkan and Radev, 2009): a random walk that restarts near the question.

    p = bias x relevance / sum(relevance) + (1 - bias) x p P

where P is the matrix of TF-IDF cosines between different sentences, with rows that sum to 1.
Departures: relevance is the TF-IDF cosine with the question, and no threshold is put on the cosines.
So P is a product of sparse factors and is never formed, and a step takes time linear in the text.
"""

from typing import Any

import numpy as np

from qfsdb.summarizers.selection import select
from qfsdb.summarizers.summary import Summary, Task
from qfsdb.text.parsed import Floats, ParsedTopic
from qfsdb.text.tfidf import query_cosines, term_space

_TOLERANCE = 1e-9


def summarize(task: Task, *, bias: float, **selection: Any) -> Summary:
    return select(task.topic.documents, stationary(task.topic, bias), task.words, **selection)


def stationary(topic: ParsedTopic, bias: float) -> Floats:
    """With a question that matches nothing the walk restarts anywhere, which is plain LexRank."""
    vectors = term_space(topic.documents).vectors
    relevance = query_cosines(topic)
    if not relevance.any():
        relevance = np.ones(len(relevance))
    restart = relevance / relevance.sum()
    own = (vectors * vectors).sum(axis=1)

    def spread(values: Floats) -> Floats:
        return np.maximum(vectors @ (vectors.T @ values) - own * values, 0)

    degrees = spread(np.ones(len(restart)))
    linked = degrees > _TOLERANCE
    shares = np.divide(1, degrees, out=np.zeros(len(degrees)), where=linked)
    rank = restart
    while True:
        walked = spread(rank * shares) + rank[~linked].sum() * restart
        previous, rank = rank, bias * restart + (1 - bias) * walked
        if np.abs(rank - previous).sum() < _TOLERANCE:
            return rank
