"""ROUGE's inner loops. Texts are laid out as `lexicon.Texts` says.

Words and n-grams are told apart by 64-bit polynomial hashes, so two given ones are confused about once in
10^19. Hash tables use linear probing and are at most half full.

The two `*_overlaps` kernels give a row for each reference: hits, its size, the summary's size.
"""

import numba
import numpy as np

from qfsdb.evaluation.tokens import TOKEN_BYTES

TEXT_END = 0xFF
SKIP_BIGRAMS = 0
WHOLE_LCS, UNION_LCS, WEIGHTED_LCS = range(3)

_LINE_END = ord("\n")
_SPACE = ord(" ")
_FOLDED = np.frombuffer(TOKEN_BYTES, np.uint8)
_MULTIPLIER = 0x5851F42D4C957F2D
_FARTHEST_SKIP = 5
RUN_POWER = 1.2
_ONE = np.uint64(1)
_ALL_BITS = ~np.uint64(0)


@numba.njit(cache=True)
def number_words(
    data: np.ndarray, table: np.ndarray, known: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Each token's word number, where lines and texts start, and the byte span of each word added to `table`.

    Stops early, with only the spans of use, when the table is half full.
    """
    breaks = 0
    for byte in data:
        breaks += (byte == _LINE_END) | (byte == TEXT_END)
    words = np.empty(len(data) // 2 + 1, np.int64)
    line_starts = np.zeros(breaks + 2, np.int64)
    first_lines = np.zeros(breaks + 2, np.int64)
    new_spans = np.empty((min(len(words), len(table) // 2 - known), 2), np.int64)
    tokens = lines = texts = added = key = start = 0
    for at in range(len(data) + 1):
        byte = data[np.uint64(at)] if at < len(data) else TEXT_END
        letter = _FOLDED[np.uint8(byte)]
        if letter != _SPACE:
            key = (key + letter) * _MULTIPLIER
            continue
        if at > start:
            slot = _slot(table, key)
            if table[slot, 1] == 0:
                if added == len(new_spans):
                    break
                new_spans[added, 0], new_spans[added, 1] = start, at
                added += 1
                table[slot, 0], table[slot, 1] = key, known + added
            words[tokens] = table[slot, 1] - 1
            tokens += 1
        key, start = 0, at + 1
        if byte == _LINE_END or byte == TEXT_END:  # noqa: SIM109
            lines += 1
            line_starts[lines] = tokens
            if byte == TEXT_END:
                texts += 1
                first_lines[texts] = lines
    return words[:tokens], line_starts, first_lines[: texts + 1], new_spans[:added]


@numba.njit(cache=True)
def gram_keys(tokens: np.ndarray, n: int) -> np.ndarray:
    """A hash of each n-gram in order; or of SU4's units, which leave out the last unigram."""
    if n != SKIP_BIGRAMS:
        keys = np.zeros(max(len(tokens) - n + 1, 0), np.int64)
        for offset in range(n):
            shifted = tokens[offset:]
            for at in range(len(keys)):
                keys[at] = _extend(keys[at], shifted[at])
        return keys
    keys = np.empty((_FARTHEST_SKIP + 1) * len(tokens), np.int64)
    count = 0
    for at in range(len(tokens) - 1):
        keys[count] = unigram = _extend(0, tokens[at])
        count += 1
        for token in tokens[at + 1 : at + 1 + _FARTHEST_SKIP]:
            keys[count] = _extend(unigram, token)
            count += 1
    return keys[:count]


@numba.njit(cache=True)
def gram_overlaps(
    summary: np.ndarray, tokens: np.ndarray, line_starts: np.ndarray, first_lines: np.ndarray, n: int
) -> np.ndarray:
    summary_keys = gram_keys(summary, n)
    table, _, counts = _tally(summary_keys)
    overlaps = np.empty((len(first_lines) - 1, 3))
    for text in range(len(overlaps)):
        keys = gram_keys(tokens[line_starts[first_lines[text]] : line_starts[first_lines[text + 1]]], n)
        unused = counts.copy()
        hits = 0
        for key in keys:
            gram = table[_slot(table, key), 1]
            hits += unused[gram] > 0
            unused[gram] -= 1
        overlaps[text, 0], overlaps[text, 1], overlaps[text, 2] = hits, len(keys), len(summary_keys)
    return overlaps


@numba.njit(cache=True)
def lcs_overlaps(
    summary: np.ndarray,
    summary_lines: np.ndarray,
    tokens: np.ndarray,
    line_starts: np.ndarray,
    first_lines: np.ndarray,
    kind: int,
) -> np.ndarray:
    """A reference's token is a hit if it lies on its line's LCS with some line of the summary, and the
    summary has a copy of it left. `WHOLE_LCS` takes each text as one line.
    """
    table, summary, counts = _tally(gram_keys(summary, 1))
    if kind == WHOLE_LCS:
        summary_lines = np.array([0, len(summary)])
    power = RUN_POWER if kind == WEIGHTED_LCS else 1.0
    run_weights = np.empty(len(summary) + 2 if kind == WEIGHTED_LCS else 0)
    for run in range(len(run_weights)):
        run_weights[run] = float(run) ** power
    overlaps = np.empty((len(first_lines) - 1, 3))
    for text in range(len(overlaps)):
        first, last = first_lines[text], first_lines[text + 1]
        step = last - first if kind == WHOLE_LCS else 1
        unused = counts.copy()
        hits = size = 0.0
        for number in range(first, last, step):
            line = gram_keys(tokens[line_starts[number] : line_starts[number + step]], 1)
            for at in range(len(line)):
                line[at] = table[_slot(table, line[at]), 1]
            if kind == WEIGHTED_LCS:
                skips = _weighted_skips(line, summary, summary_lines, run_weights)
            else:
                skips = _plain_skips(line, summary, summary_lines, len(counts))
            marked = _trace_back(line, summary, summary_lines, skips)
            run = 0
            for at in range(len(line)):
                if marked[at] and unused[line[at]] > 0:
                    unused[line[at]] -= 1
                    run += 1
                    # The script closes a weighted run only at a token that it counts.
                    if kind != WEIGHTED_LCS or not marked[at + 1]:
                        hits += run_weights[run] if kind == WEIGHTED_LCS else 1.0
                        run = 0
            size += float(len(line)) ** power
        # The script weights the reference's size twice: line by line, then the sum.
        overlaps[text, 0], overlaps[text, 1] = hits, size**power
        overlaps[text, 2] = float(len(summary)) ** power
    return overlaps


@numba.njit(cache=True)
def _plain_skips(line: np.ndarray, summary: np.ndarray, summary_lines: np.ndarray, kinds: int) -> np.ndarray:
    """Bit i of column j: the LCS up to `summary[j]` is as long without `line[i]`. Bit-parallel LCS."""
    skips = np.empty(((len(line) + 63) // 64, len(summary)), np.uint64)
    places = np.zeros(kinds, np.uint64)
    carries = np.zeros(len(summary), np.uint64)
    for block in range(len(skips)):
        part = line[64 * block : 64 * block + 64]
        for at in range(len(part)):
            places[part[at]] |= _ONE << np.uint64(at)
        for number in range(len(summary_lines) - 1):
            bits = _ALL_BITS
            for column in range(np.uint64(summary_lines[number]), np.uint64(summary_lines[number + 1])):
                matched = bits & places[np.uint64(summary[column])]
                total = bits + matched + carries[column]
                carries[column] = (matched | (bits & ~total)) >> np.uint64(63)
                skips[block, column] = bits = total | (bits - matched)
        for token in part:
            places[token] = 0
    return skips


@numba.njit(cache=True)
def _weighted_skips(
    line: np.ndarray, summary: np.ndarray, summary_lines: np.ndarray, run_weights: np.ndarray
) -> np.ndarray:
    """The same bits for Lin's (2004) weighted LCS. Sums go in the script's order, so ties fall alike."""
    skips = np.zeros(((len(line) + 63) // 64, len(summary)), np.uint64)
    scores = np.empty(len(line))
    runs = np.empty(len(line), np.int64)
    for number in range(len(summary_lines) - 1):
        scores[:] = 0.0
        runs[:] = 0
        for column in range(summary_lines[number], summary_lines[number + 1]):
            token = summary[column]
            above = diagonal = 0.0
            diagonal_run = 0
            for block in range(len(skips)):
                bits = np.uint64(0)
                for at in range(np.uint64(64 * block), np.uint64(min(64 * block + 64, len(line)))):
                    left, left_run = scores[at], runs[at]
                    bits |= np.uint64(above >= left) << (at & np.uint64(63))
                    if line[at] == token:
                        above = diagonal + run_weights[diagonal_run + 1] - run_weights[diagonal_run]
                        runs[at] = diagonal_run + 1
                    else:
                        above = above if above > left else left
                        runs[at] = 0
                    scores[at], diagonal, diagonal_run = above, left, left_run
                skips[block, column] = bits
    return skips


@numba.njit(cache=True)
def _trace_back(
    line: np.ndarray, summary: np.ndarray, summary_lines: np.ndarray, skips: np.ndarray
) -> np.ndarray:
    """Marks the tokens of `line` on its LCS with any line of the summary. A last, unmarked entry is added."""
    marked = np.zeros(len(line) + 1, np.bool_)
    for number in range(len(summary_lines) - 1):
        at, column = len(line) - 1, summary_lines[number + 1] - 1
        while at >= 0 and column >= summary_lines[number]:
            if line[np.uint64(at)] == summary[np.uint64(column)]:
                marked[at] = True
                at -= 1
                column -= 1
            else:
                skip = np.int64((skips[np.uint64(at >> 6), np.uint64(column)] >> np.uint64(at & 63)) & _ONE)
                at -= skip
                column -= 1 - skip
    return marked


@numba.njit(cache=True)
def _tally(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Numbers the distinct keys from 1: a table of key and number, each key's number, each number's count."""
    slots = 8
    while slots < 4 * len(keys):
        slots *= 2
    table = np.zeros((slots, 2), np.int64)
    numbers = np.empty(len(keys), np.int64)
    counts = np.zeros(len(keys) + 1, np.int64)
    distinct = 0
    for at, key in enumerate(keys):
        slot = _slot(table, key)
        if table[slot, 1] == 0:
            distinct += 1
            table[slot, 0], table[slot, 1] = key, distinct
        numbers[at] = table[slot, 1]
        counts[numbers[at]] += 1
    return table, numbers, counts[: distinct + 1]


@numba.njit(cache=True, inline="always")
def _slot(table: np.ndarray, key: int) -> np.uint64:
    """The row that holds `key`, or the empty one (its number is 0) where it belongs."""
    last = np.uint64(len(table) - 1)
    slot = np.uint64(key >> 36) & last
    while (table[slot, 1] != 0) & (table[slot, 0] != key):
        slot = (slot + _ONE) & last
    return slot


@numba.njit(cache=True, inline="always")
def _extend(key: int, token: int) -> int:
    return (key + token + 1) * _MULTIPLIER
