"""Budgeted coverage by local search: force each option in, evict the weakest, refill, keep any gain.

The objective is covered value / (words + expected). Work is bounded by counts, never by a clock.
"""

import numpy as np
from numba import njit
from scipy.sparse import csr_array

from qfsdb.text.parsed import Floats, Integers

_MAX_PASSES = 6
_EPSILON = 1e-12


def best_cover(
    holds: csr_array, values: Floats, lengths: Integers, clashes: np.ndarray, words: int, expected: float
) -> Integers:
    """The options chosen, in order.

    `holds` counts the concepts (columns) of each option (rows). The k-th use of concept c is worth
    `values[c, k]`, which must not grow with k, and later uses nothing. `clashes` is symmetric and marks
    options that exclude each other.
    """
    padded = np.zeros((len(values), values.shape[1] + 1))
    padded[:, :-1] = values
    bound = holds @ padded[:, 0] / lengths
    order = np.argsort(-bound, kind="stable")
    ranked = holds[order]
    chosen = _search(
        (ranked.indptr.astype(np.int64), ranked.indices.astype(np.int64), ranked.data.astype(np.int64)),
        padded,
        lengths[order].astype(np.int64),
        bound[order],
        np.ascontiguousarray(clashes[np.ix_(order, order)] | np.eye(len(order), dtype=bool)),
        words,
        float(expected),
    )
    return np.sort(order[chosen])


@njit(cache=True)
def _worth(option, holds, values, uses, held):  # type: ignore[no-untyped-def]
    """What the option would add; or, if it is `held` already, what would be lost without it."""
    starts, concepts, counts = holds
    last = values.shape[1] - 1
    total = 0.0
    for entry in range(starts[option], starts[option + 1]):
        concept = concepts[entry]
        first = uses[concept] - held * counts[entry]
        for use in range(first, min(first + counts[entry], last)):
            total += values[concept, use]
    return total


@njit(cache=True)
def _toggle(option, holds, values, clashes, state):  # type: ignore[no-untyped-def]
    """Adds the option or takes it out, and returns the change in value."""
    starts, concepts, counts = holds
    chosen, uses, blocked = state
    step = -1 if chosen[option] else 1
    change = step * _worth(option, holds, values, uses, int(chosen[option]))
    chosen[option] = not chosen[option]
    for entry in range(starts[option], starts[option + 1]):
        uses[concepts[entry]] += step * counts[entry]
    for other in range(len(blocked)):
        blocked[other] += step * clashes[option, other]
    return change


@njit(cache=True)
def _search(holds, values, lengths, bound, clashes, words, expected):  # type: ignore[no-untyped-def]
    options = len(lengths)
    chosen = np.zeros(options, dtype=np.bool_)
    uses = np.zeros(len(values), dtype=np.int64)
    blocked = np.zeros(options, dtype=np.int32)
    state = (chosen, uses, blocked)
    best = chosen.copy()
    best_value, best_used = 0.0, 0
    unimproved = 0
    for attempt in range(_MAX_PASSES * options):
        forced = attempt % options
        unimproved += 1
        if unimproved > options:
            break
        if lengths[forced] > words:
            continue
        value, used = best_value, best_used

        # An option that is in already is forced out instead.
        banned = forced if chosen[forced] else -1
        for option in range(options):
            if chosen[option] and clashes[forced, option]:
                value += _toggle(option, holds, values, clashes, state)
                used -= lengths[option]
        if banned < 0:
            value += _toggle(forced, holds, values, clashes, state)
            used += lengths[forced]

        while True:
            weakest, lowest = -1, np.inf
            for option in range(options):
                if chosen[option] and option != forced:
                    density = _worth(option, holds, values, uses, 1) / lengths[option]
                    if density < lowest:
                        weakest, lowest = option, density
            if weakest < 0 or (used <= words and lowest > value / (used + expected)):
                break
            value += _toggle(weakest, holds, values, clashes, state)
            used -= lengths[weakest]

        while True:
            # Options come in order of a bound on their density, so the scan can stop early.
            strongest, highest = -1, value / (used + expected) + _EPSILON
            for option in range(options):
                if bound[option] <= highest:
                    break
                if lengths[option] <= words - used and not blocked[option] and option != banned:
                    density = _worth(option, holds, values, uses, 0) / lengths[option]
                    if density > highest:
                        strongest, highest = option, density
            if strongest < 0:
                break
            value += _toggle(strongest, holds, values, clashes, state)
            used += lengths[strongest]

        if value / (used + expected) > best_value / (best_used + expected) * (1 + 1e-9):
            best[:] = chosen
            best_value, best_used, unimproved = value, used, 0
        else:
            for option in range(options):
                if chosen[option] != best[option]:
                    _toggle(option, holds, values, clashes, state)
    return best
