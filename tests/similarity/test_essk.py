from itertools import combinations
from math import prod, sqrt

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from qfsdb.similarity import MEASURES, essk
from qfsdb.text.senses import word_senses
from tests.texts import document_set

COSMONAUT = "Becoming a cosmonaut is my great dream."
ASTRONAUT = "Becoming an astronaut is my ambition."

batches = st.lists(st.lists(st.tuples(st.integers(0, 3), st.integers(-1, 1)), max_size=6), max_size=3)


def sequences(batch):
    nodes = np.array([node for sentence in batch for node in sentence], dtype=np.int64).reshape(-1, 2)
    return essk.Sequences(nodes[:, 0].copy(), nodes[:, 1].copy(), np.cumsum([0, *map(len, batch)]))


def by_enumeration(left, right, decay, depth):
    def common(t, u):
        return (t[0] == u[0]) + (t[1] == u[1] >= 0)

    return sum(
        prod(common(left[i], right[j]) for i, j in zip(rows, columns))
        * decay ** (rows[-1] - rows[0] + columns[-1] - columns[0] - 2 * (length - 1))
        for length in range(1, depth + 1)
        for rows in combinations(range(len(left)), length)
        for columns in combinations(range(len(right)), length)
    )


def test_known_values():
    documents = document_set(COSMONAUT, ASTRONAUT)
    kernel = essk.kernel(*essk.encode(documents, documents), 0.5, 2)
    assert kernel.tolist() == [[20.482421875, 8.236328125], [8.236328125, 18.1796875]]
    assert MEASURES["essk"](documents, documents)[0, 1] == pytest.approx(0.4268249319, abs=1e-10)


@settings(derandomize=True, deadline=None, max_examples=120)
@given(batches, batches, st.sampled_from([0.3, 0.5, 1.0]), st.integers(1, 7))
def test_agrees_with_enumeration(left, right, decay, depth):
    scores = essk.similarities(sequences(left), sequences(right), decay, depth)
    assert scores.shape == (len(left), len(right))
    for (row, column), score in np.ndenumerate(scores):
        t, u = left[row], right[column]
        norm = sqrt(by_enumeration(t, t, decay, depth) * by_enumeration(u, u, decay, depth))
        assert score == pytest.approx(by_enumeration(t, u, decay, depth) / norm if norm else 0)


def test_the_longest_sentence_does_not_overflow_at_any_depth():
    batch = sequences([[(word, word) for word in range(200)]])
    assert essk.kernel(batch, batch, 1.0, 10**9)[0, 0] == pytest.approx(3.0**200)
    assert essk.similarities(batch, batch, 1.0, 10**9)[0, 0] == pytest.approx(1)


def test_others_take_the_documents_sense_or_else_the_first():
    documents, others = (
        document_set("They mentioned a dream."),
        document_set("We had an ambition or a dream."),
    )
    word_senses.provide(documents, {"dream": "ambition.n.01"})
    left, right = essk.encode(documents, others)
    assert right.senses[right.senses >= 0].tolist() == [left.senses[-1]] * 2
