"""Runs either tree kernel over all pairs of two batches."""

from collections.abc import Callable

import numpy as np

from qfsdb.similarity import pairing
from qfsdb.text.brackets import Forest
from qfsdb.text.parsed import Floats

# A forest with the numbers of its productions, as `read_forest` gives them.
NumberedForest = tuple[Forest, dict[str, int]]
Recursion = Callable[..., None]


def align(left: NumberedForest, right: NumberedForest) -> tuple[Forest, Forest]:
    """The two forests, with one number for one production."""
    forest, vocabulary = right
    return left[0], forest._replace(productions=pairing.shared_keys(forest.productions, vocabulary, left[1]))


def similarities(recursion: Recursion, left: Forest, right: Forest, decay: float) -> Floats:
    return pairing.normalize(
        kernel(recursion, left, right, decay),
        _with_itself(recursion, left, decay),
        _with_itself(recursion, right, decay),
    )


def kernel(recursion: Recursion, left: Forest, right: Forest, decay: float) -> Floats:
    """K of all pairs, before normalizing."""
    totals = np.zeros((len(left.bounds) - 1, len(right.bounds) - 1))
    matches = pairing.across(left.productions, right.productions)
    owners = pairing.owners(right.bounds)
    recursion(tuple(left), tuple(right), owners, matches, float(decay), totals.ravel(), totals.shape[1])
    return totals


def _with_itself(recursion: Recursion, forest: Forest, decay: float) -> Floats:
    totals = np.zeros(len(forest.bounds) - 1)
    owners = pairing.owners(forest.bounds)
    matches = pairing.within(forest.productions, owners)
    recursion(tuple(forest), tuple(forest), owners, matches, float(decay), totals, 0)
    return totals
