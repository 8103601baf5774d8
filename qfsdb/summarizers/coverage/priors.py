"""How much more often than expected a word or bigram reached the references of the training topics."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from qfsdb.text.parsed import Floats, Integers

Prior = dict[str, NDArray[Any]]

# Keys with less evidence than this are not worth storing.
_LEAST_EVIDENCE = 0.05


def fit(
    keys: Sequence[Integers], observed: Sequence[Floats], expected: Sequence[Floats], groups: Sequence[int]
) -> tuple[Prior, list[Floats]]:
    """Takes an array a topic. Also returns each topic's features as the other groups alone give them."""
    sizes = [len(each) for each in keys]
    distinct, key_of = np.unique(np.concatenate(keys), return_inverse=True)
    seen, due = np.concatenate(observed), np.concatenate(expected)
    due = due * (seen.sum() / due.sum())
    group_numbers = np.unique(groups, return_inverse=True)[1]
    _, cell_of = np.unique(np.repeat(group_numbers, sizes) * len(distinct) + key_of, return_inverse=True)
    totals, own = (
        np.stack([np.bincount(index, seen), np.bincount(index, due)], axis=1).astype(np.float32)
        for index in (key_of, cell_of)
    )
    elsewhere = _features(np.maximum(totals[key_of] - own[cell_of], 0))
    kept = totals.sum(axis=1) >= _LEAST_EVIDENCE
    return {"keys": distinct[kept], "totals": totals[kept]}, np.split(elsewhere, np.cumsum(sizes)[:-1])


def look_up(prior: Prior, keys: Integers) -> Floats:
    places = np.searchsorted(prior["keys"], keys)
    known = places < len(prior["keys"])
    known[known] = prior["keys"][places[known]] == keys[known]
    totals = np.zeros((len(keys), 2), dtype=np.float32)
    totals[known] = prior["totals"][places[known]]
    return _features(totals)


def _features(totals: Floats) -> Floats:
    """The log of the smoothed ratio, and how much evidence it rests on."""
    logs = np.log1p(totals)
    logs[:, 0] -= logs[:, 1]
    return logs
