"""The semi-supervised method in the paper's own form (paper 1, section 4). It reads the topic's references.

The reference sentences are the labelled nodes, all with label 1, and nodes are unit TF-IDF vectors.

Departure: with every label 1 the solution is 1 everywhere, so each sentence also leaks towards 0:
(D - W + leak I) y = W 1. Its score then falls with its distance from the references through the graph.
"""

from typing import Any

import numpy as np
from scipy.sparse import csr_array

from qfsdb.learners.propagation import Neighbours, nearest, propagate, runs
from qfsdb.summarizers.selection import select
from qfsdb.summarizers.summary import Summary, Task
from qfsdb.text.parsed import DocumentSet, Floats
from qfsdb.text.tfidf import term_space

_SIGMA = 0.5


def summarize(task: Task, *, leak: float, neighbours: int, **selection: Any) -> Summary:
    assert task.references is not None
    documents = task.topic.documents
    return select(documents, scores(documents, task.references, leak, neighbours), task.words, **selection)


def scores(documents: DocumentSet, references: DocumentSet, leak: float, neighbours: int) -> Floats:
    space = term_space(documents)
    labelled = space.project(references.content_lemmas)

    def nearest_among(run: range, candidates: csr_array, own: bool) -> Neighbours:
        def distances(rows: slice) -> Floats:
            cosines = (space.vectors[rows] @ candidates.T).toarray()
            # Sentences with no word in common are not neighbours, however few others there are.
            return np.where(cosines > 0, 2 - 2 * cosines, np.inf)

        return nearest(run, distances, neighbours, own=own)

    result = np.zeros(len(documents))
    for run in runs(len(documents)):
        unlabelled = nearest_among(run, space.vectors[run.start : run.stop], own=True)
        anchors = nearest_among(run, labelled, own=False)
        result[run.start : run.stop] = propagate(unlabelled, anchors, np.ones(len(references)), _SIGMA, leak)
    return result
