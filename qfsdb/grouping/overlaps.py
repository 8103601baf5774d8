"""Finding, among many texts, those that are mostly the same, in time near linear in their size."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from qfsdb.grouping import sketches
from qfsdb.grouping.sketches import WEIGHT, Sketch

SHORT_TEXT = 100

# Wording is common if a tenth of a sample of the items has it, and at least four of them.
_SAMPLE, _COMMON_SHARE, _COMMON_LEAST = 500, 0.1, 4
# An entry of the index is 34 bits of a hash, the rank of the item that has it, and its weight there.
_RANK_BITS, _WEIGHT_BITS = 25, 5
_HASH_SHIFT = _RANK_BITS + _WEIGHT_BITS
_MOST_WEIGHT = 2**_WEIGHT_BITS - 1
_ENTRIES_AT_ONCE = 1_000_000


def overlapping_pairs(items: Sequence[Sequence[bytes]]) -> Iterator[tuple[int, int]]:
    """Pairs of items where most of one is in the other, enough of them to connect all such items.

    An item is the stored sketches of its texts. A short one must also be most of the other.
    """
    if len(items) < 2:
        return
    common = _common_hashes(items)

    # Made afresh each time, since all of them together may not fit in memory.
    def sketch(number: int) -> Sketch:
        return _without_boilerplate(sketches.merged(items[number]), common)

    lowest, lengths, sizes = np.zeros(len(items), np.uint64), *np.zeros((2, len(items)), int)
    for number, each in enumerate(map(sketch, range(len(items)))):
        lowest[number], lengths[number], sizes[number] = each[0], len(each), sketches.size(each)
    # Like items tend to have the same lowest hash, so this brings them together.
    ranked = np.argsort(lowest, kind="stable")
    ones, others, votes = _neighbours(_index(map(sketch, ranked), lengths[ranked]))
    ones, others = ranked[ones], ranked[others]
    is_likely = (8 * votes >= np.minimum(sizes[ones], sizes[others])) & (ones != others)
    for one, other in zip(ones[is_likely].tolist(), others[is_likely].tolist()):
        smaller, larger = sorted((sizes[one], sizes[other]))
        if 2 * sketches.shared(sketch(one), sketch(other)) > (smaller if smaller >= SHORT_TEXT else larger):
            yield one, other


def _common_hashes(items: Sequence[Sequence[bytes]]) -> Sketch:
    sample = items[:: len(items) // _SAMPLE + 1]
    entries = np.concatenate([sketches.merged(each) for each in sample])
    hashes, counts = np.unique(entries & ~WEIGHT, return_counts=True)
    return hashes[counts >= max(_COMMON_LEAST, _COMMON_SHARE * len(sample))]


def _without_boilerplate(sketch: Sketch, common: Sketch) -> Sketch:
    """Common wording stays if it is long, or if it is all but a word or two: the text is then a copy."""
    if not len(common):
        return sketch
    hashes = sketch & ~WEIGHT
    own = sketch[common.take(np.searchsorted(common, hashes), mode="clip") != hashes]
    left = sketches.size(own)
    return own if left > sketches.REACH + 1 and sketches.size(sketch) - left < SHORT_TEXT else sketch


def _index(ranked: Iterator[Sketch], lengths: NDArray[np.int64]) -> Sketch:
    index, start = np.empty(lengths.sum(), np.uint64), 0
    for rank, each in enumerate(ranked):
        weights = np.minimum(each & WEIGHT, _MOST_WEIGHT)
        index[start : start + len(each)] = each >> 8 << _HASH_SHIFT | rank << _WEIGHT_BITS | weights
        start += len(each)
    index.sort()
    return index


def _neighbours(index: Sketch) -> tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.float64]]:
    """The pairs of ranks that follow each other under some hash, and the weight of those hashes.

    Each holder of a hash is paired only with the next, so a passage that all of them have costs linear time.
    """
    found = []
    for start in range(0, len(index), _ENTRIES_AT_ONCE):
        part = index[start : start + _ENTRIES_AT_ONCE + 1]
        at = np.flatnonzero((part[1:] ^ part[:-1]) >> _HASH_SHIFT == 0)
        one, other = ((part[each] % 2**_HASH_SHIFT).astype(np.int64) for each in (at, at + 1))
        weights = np.minimum(one & _MOST_WEIGHT, other & _MOST_WEIGHT).clip(1)
        found.append(_summed(one >> _WEIGHT_BITS << _RANK_BITS | other >> _WEIGHT_BITS, weights))
    pairs, votes = _summed(*map(np.concatenate, zip(*found)))
    return pairs >> _RANK_BITS, pairs % 2**_RANK_BITS, votes


def _summed(
    keys: NDArray[np.int64], weights: NDArray[np.int64]
) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
    distinct, numbers = np.unique(keys, return_inverse=True)
    return distinct, np.bincount(numbers, weights, len(distinct)).astype(float)
