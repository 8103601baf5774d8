"""Sketches of texts, from which the amount of wording that two texts share is estimated.

A shingle is a run of four words, without case or punctuation. Each position in a text picks the lowest hash
among the shingles near it (winnowing: Schleimer, Wilkerson and Aiken, 2003), so texts that share a passage pick
the same ones there. A sketch is the sorted picks, each with the number of positions that picked it in its
lowest byte. A very short text also keeps the shingles that nothing picked.

Sketches are stored, so a change to them needs a migration that empties `text_sketches`.
"""

import re
import zlib
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

Sketch = NDArray[np.uint64]

SHINGLE_WORDS = 4
REACH = 8
_KEPT_WHOLE = 32
WEIGHT = np.uint64(0xFF)
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_CHARACTERS_AT_ONCE = 2_000_000
_TYPOGRAPHY = re.compile("[\u2000-\u206f]")
_WITHOUT_PUNCTUATION = bytes(byte if byte > 127 or chr(byte).isalnum() else 32 for byte in range(256))


def sketches(texts: Sequence[str]) -> Iterator[bytes]:
    start = size = 0
    for end, text in enumerate(texts, 1):
        size += len(text)
        if size > _CHARACTERS_AT_ONCE or end == len(texts):
            yield from _sketches(texts[start:end])
            start, size = end, 0


def _sketches(texts: Sequence[str]) -> Iterator[bytes]:
    """All at once, in one array with a gap after each text that no shingle or window reaches over."""
    words, counts = [], []
    for text in texts:
        plain = (text if text.isascii() else _TYPOGRAPHY.sub(" ", text)).lower()
        own = plain.encode().translate(_WITHOUT_PUNCTUATION).split() or [text.encode()]
        own += [b""] * (SHINGLE_WORDS - len(own))
        counts.append(len(own) - SHINGLE_WORDS + 1)
        words += own + [b""] * REACH
    codes = np.fromiter(map(zlib.crc32, words), np.uint64, len(words))
    hashes = np.zeros(len(codes), np.uint64)
    for offset in range(SHINGLE_WORDS):
        hashes = (hashes ^ (hashes >> np.uint64(29)) ^ np.roll(codes, -offset)) * _MIXER
    hashes &= ~WEIGHT
    lengths = np.array(counts) + SHINGLE_WORDS - 1 + REACH
    owners = np.repeat(np.arange(len(texts)), lengths)
    shingles = np.array(counts)[owners]
    is_shingle = np.arange(len(codes)) - (np.cumsum(lengths) - lengths)[owners] < shingles
    hashes[~is_shingle] = ~WEIGHT
    picks = hashes.copy()
    for step in range(1, REACH + 1):
        np.minimum(picks[step:], hashes[:-step], out=picks[step:])
        np.minimum(picks[:-step], hashes[step:], out=picks[:-step])
    picks, pickers = picks[is_shingle], owners[is_shingle]
    runs = np.flatnonzero(_starts_run(picks, pickers))
    whole = is_shingle & (shingles <= _KEPT_WHOLE)
    hashes, owners = np.r_[picks[runs], hashes[whole]], np.r_[pickers[runs], owners[whole]]
    weights = np.r_[np.diff(runs, append=len(picks)), np.zeros(whole.sum(), int)]
    order = np.lexsort((hashes, owners))
    firsts = np.flatnonzero(_starts_run(hashes[order], owners[order]))
    totals = np.minimum(np.add.reduceat(weights[order], firsts), 0xFF).astype(np.uint64)
    entries = (hashes[order[firsts]] | totals).astype("<u8")
    bounds = np.searchsorted(owners[order[firsts]], np.arange(len(texts) + 1))
    return (entries[start:end].tobytes() for start, end in pairwise(bounds))


def _starts_run(hashes: Sketch, owners: NDArray[np.int64]) -> NDArray[np.bool_]:
    return np.r_[True, (hashes[1:] != hashes[:-1]) | (owners[1:] != owners[:-1])]


def merged(stored: Sequence[bytes]) -> Sketch:
    """The sketch of these texts together, in which what they repeat counts once."""
    entries = np.frombuffer(b"".join(stored), "<u8")
    if len(stored) == 1:
        return entries
    entries = np.sort(entries)
    return entries[np.append((entries[1:] ^ entries[:-1]) > WEIGHT, True)]


def size(sketch: Sketch) -> int:
    """The text's shingles, which are about as many as its words."""
    return int((sketch & WEIGHT).sum())


def shared(one: Sketch, other: Sketch) -> int:
    """About how many shingles lie in passages that both texts have."""
    if len(one) > len(other):
        one, other = other, one
    nearest = other.take(np.searchsorted(other, one & ~WEIGHT), mode="clip")
    in_both = (one ^ nearest) <= WEIGHT
    return max(int(in_both.sum()), size(np.minimum(one, nearest)[in_both]))
