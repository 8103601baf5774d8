"""Budgeted coverage by local search: force each option in or out, evict the weakest, refill, keep any gain.

The objective is covered value / (words + expected). Work is bounded by counts, never by a clock.
"""

import numpy as np
from scipy.sparse import csr_array

from qfsdb.summarizers.coverage.search_kernel import Problem, search
from qfsdb.text.parsed import Floats, Integers


def best_cover(
    holds: csr_array, values: Floats, lengths: Integers, clashes: np.ndarray, words: int, expected: float
) -> Integers:
    """The options chosen, in order: the first alone if none has any value. Each must fit `words`.

    `holds` counts the concepts (columns) of each option (rows). The k-th use of concept c is worth
    `values[c, k]`, which must not grow with k, and later uses nothing. `clashes` is symmetric and marks
    options that exclude each other.
    """
    used = np.unique(holds.indices)
    holds, values = holds[:, used], np.ascontiguousarray(values[used], dtype=np.float64)
    bounds = holds @ values[:, 0] / lengths
    order = np.argsort(-bounds, kind="stable")
    ranked = holds[order]
    problem = Problem(
        starts=ranked.indptr.astype(np.int64),
        concepts=ranked.indices.astype(np.int64),
        counts=ranked.data.astype(np.int64),
        values=values,
        lengths=lengths[order].astype(np.int64),
        bounds=bounds[order],
        clashes=np.ascontiguousarray(clashes[np.ix_(order, order)] | np.eye(len(order), dtype=bool)),
        words=int(words),
        expected=float(expected),
    )
    chosen = search(problem)
    return np.sort(order[chosen]) if chosen.any() else np.zeros(1, dtype=np.int64)
