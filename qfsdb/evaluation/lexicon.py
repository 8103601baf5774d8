"""Turns texts into arrays of stem numbers, without making a Python string of each token.

A kernel cuts the bytes into words and looks each up in a hash table. Only a word that the lexicon has never
met goes to the stemmer.
"""

import threading
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from qfsdb.evaluation.kernels import TEXT_END, number_words

_FIRST_CAPACITY = 1 << 12
_BETWEEN_TEXTS = bytes([TEXT_END])
_lock = threading.Lock()


class Texts(NamedTuple):
    """Several texts end to end. Line k is `tokens[line_starts[k] : line_starts[k + 1]]`.

    Text t has the lines from `first_lines[t]` up to `first_lines[t + 1]`.
    """

    tokens: np.ndarray
    line_starts: np.ndarray
    first_lines: np.ndarray

    def split(self) -> list[np.ndarray]:
        """The tokens of each text."""
        return np.split(self.tokens, self.line_starts[self.first_lines[1:-1]])


class Lexicon:
    """Numbers depend on the order in which words were met; only their equality means anything."""

    def __init__(self, stem: Callable[[str], str]) -> None:
        self.words: list[str] = []
        self._stem = stem
        self._stem_numbers: dict[str, int] = {}
        self._stem_of_word = np.zeros(_FIRST_CAPACITY, np.int64)
        self._table = np.zeros((2 * _FIRST_CAPACITY, 2), np.int64)

    def encode(self, texts: Sequence[str]) -> Texts:
        data = _BETWEEN_TEXTS.join([text.encode("ascii", "replace") for text in texts])
        with _lock:
            try:
                return self._encode(data)
            except BaseException:
                # After Ctrl-C, say, the table may hold words that were never stemmed.
                self._rebuild(len(self._stem_of_word))
                raise

    def _encode(self, data: bytes) -> Texts:
        while True:
            words, line_starts, first_lines, new_spans = number_words(
                np.frombuffer(data, np.uint8), self._table, len(self.words)
            )
            if len(new_spans):
                self._learn([data[start:end].lower().decode() for start, end in new_spans.tolist()])
            if len(self.words) < len(self._stem_of_word):
                return Texts(self._stem_of_word.take(words), line_starts, first_lines)
            self._rebuild(2 * len(self.words))

    def _learn(self, words: list[str]) -> None:
        numbers, known = self._stem_numbers, len(self.words)
        stems = [numbers.setdefault(stem, len(numbers)) for stem in map(self._stem, words)]
        self._stem_of_word[known : known + len(stems)] = stems
        self.words += words

    def _rebuild(self, capacity: int) -> None:
        table = np.zeros((2 * capacity, 2), np.int64)
        number_words(np.frombuffer(" ".join(self.words).encode(), np.uint8), table, 0)
        self._table, self._stem_of_word = table, np.resize(self._stem_of_word, capacity)
