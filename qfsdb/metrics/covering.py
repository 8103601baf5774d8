"""How far a summary's sentences cover each of many content units, from 0 to 1.

A unit's terms are weighed: numbers, names and long words count more, and so do those late in the unit, where
English puts what is new. A name's words share its weight. A term that many of the summary's sentences have counts
less. The sentence with most of that weight earns it
in full, its neighbours earn part of what they add, and the rest of the summary a smaller part. The share earned
goes through an S-curve from (0, 0) to (1, 1). A long unit needs a smaller share than a short one, but needs it
in one place. A unit that conflicts with its sentence keeps a quarter of its value.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from math import log
from typing import NamedTuple

import numpy as np

from qfsdb.metrics.conflicts import CONTRADICTED, SAME_SUBJECT, conflicts, names
from qfsdb.metrics.lexicon import sense_count, synonyms
from qfsdb.metrics.rouge.tokens import irregular_forms
from qfsdb.metrics.sentence_index import SentenceIndex
from qfsdb.metrics.statements import Statement, is_number
from qfsdb.text.parsed import Floats, Integers


class Weights(NamedTuple):
    """The first seven multiply a term's traits, to give the logarithm of its weight.

    Each `_by_length` is added to the one before it, times the logarithm of a unit's terms over `_USUAL_TERMS`.
    """

    number: float
    name: float
    name_length: float
    word_length: float
    senses: float
    past_tense: float
    lateness: float
    spread: float
    spread_by_length: float
    synonym: float
    neighbour: float
    elsewhere: float
    elsewhere_by_length: float
    steepness: float
    steepness_by_length: float
    midpoint: float
    midpoint_by_length: float


# From `python -m benchmarks.metric_fit`.
FITTED = Weights(
    number=0.91,
    name=0.25,
    name_length=-0.96,
    word_length=0.38,
    senses=-0.12,
    past_tense=-0.27,
    lateness=0.67,
    spread=0.56,
    spread_by_length=1.16,
    synonym=0.55,
    neighbour=0.67,
    elsewhere=0.48,
    elsewhere_by_length=-0.22,
    steepness=3.36,
    steepness_by_length=1.63,
    midpoint=0.75,
    midpoint_by_length=-0.43,
)

_TRAITS = 7
_USUAL_TERMS = 6
_USUAL_LETTERS = 5.5
_MOST_LETTERS = 15


class Matches(NamedTuple):
    """`best` is each unit's sentence. The next four have an entry for each term of each unit."""

    best: Integers
    in_best: Floats
    in_neighbour: Floats
    as_synonym: Floats
    sentences: Integers
    contradicted: Floats


class UnitMatcher:
    """Units, each with at least one term, laid end to end so that a summary meets them all at once."""

    def __init__(self, units: Sequence[Statement]) -> None:
        self.units = units
        terms = [term for unit in units for term in unit.terms]
        rows = {term: row for row, term in enumerate(dict.fromkeys(terms))}
        self._distinct = list(rows)
        self._row_of = np.array([rows[term] for term in terms], int)
        self._sizes = np.array([len(unit.terms) for unit in units], int)
        self._starts = np.cumsum(self._sizes) - self._sizes
        self._unit_of = np.repeat(np.arange(len(units)), self._sizes)
        prepared = list(map(_prepared, units))
        self._traits = np.concatenate([np.empty((0, _TRAITS)), *(traits for traits, _ in prepared)])
        self._synonyms = [each for _, each in prepared]

    def coverage(self, summary: SentenceIndex, by_one_sentence: bool = False) -> tuple[Floats, Integers]:
        """Each unit's value, and the index of the sentence that covers it best, which may be all that counts."""
        if not (self.units and summary.sentences):
            return np.zeros(len(self.units)), np.zeros(len(self.units), int)
        matches = self.match(summary)
        if by_one_sentence:
            matches = matches._replace(in_neighbour=matches.in_best, sentences=matches.in_best.astype(int))
        return self.values(matches, FITTED), matches.best

    def match(self, summary: SentenceIndex) -> Matches:
        held = summary.holding(self._distinct)[self._row_of]
        sentences = held.sum(axis=1)
        weights = (0.5 + self._traits[:, -1]) / np.sqrt(np.maximum(sentences, 1))
        best = np.add.reduceat(held * weights[:, None], self._starts).argmax(axis=1)
        rows, columns = np.arange(len(held)), best[self._unit_of]
        in_best = held[rows, columns]
        in_neighbour = (
            held[rows, np.maximum(columns - 1, 0)] | held[rows, np.minimum(columns + 1, held.shape[1] - 1)]
        )
        as_synonym = np.zeros(len(held))
        for start, places, at in zip(self._starts.tolist(), self._synonyms, best.tolist()):
            for synonym in places.keys() & summary.sentences[at].terms:
                as_synonym[start + places[synonym]] = 1
        contradicted = np.zeros(len(self.units))
        for unit in np.flatnonzero(self._sum(in_best * 1.0) >= SAME_SUBJECT * self._sizes).tolist():
            contradicted[unit] = conflicts(self.units[unit], summary.sentences[best[unit]], summary)
        return Matches(best, in_best * 1.0, in_neighbour * 1.0, as_synonym, sentences, contradicted)

    def values(self, matches: Matches, fitted: Weights) -> Floats:
        length = np.log(self._sizes / _USUAL_TERMS).clip(-1.2, 1.2)
        spread = (fitted.spread + fitted.spread_by_length * length).clip(0)[self._unit_of]
        weights = np.exp(self._traits @ fitted[:_TRAITS]) / np.maximum(matches.sentences, 1) ** spread
        elsewhere = (fitted.elsewhere + fitted.elsewhere_by_length * length).clip(0, 1)[self._unit_of]
        credit = np.maximum(matches.in_best, fitted.neighbour * matches.in_neighbour)
        credit = np.maximum(credit, elsewhere * (matches.sentences > 0))
        credit = np.maximum(credit, fitted.synonym * matches.as_synonym)
        share = self._sum(weights * credit) / self._sum(weights)
        midpoint = fitted.midpoint + fitted.midpoint_by_length * length
        steepness = (fitted.steepness + fitted.steepness_by_length * length).clip(0.1)
        none, earned, whole = (np.tanh(steepness * (each - midpoint) / 2) for each in (0, share, 1))
        return (earned - none) / (whole - none) * np.where(matches.contradicted, CONTRADICTED, 1)

    def _sum(self, by_term: Floats) -> Floats:
        return np.add.reduceat(by_term, self._starts)


# A reference's clauses are in the topic's pyramid, and in those that score the other references.
@lru_cache(4096)
def _prepared(unit: Statement) -> tuple[Floats, dict[str, int]]:
    """Its terms' traits, and which of its terms each synonym is of."""
    words = unit.term_words()
    places = {synonym: place for place, word in enumerate(words) for synonym in synonyms(word)}
    return np.array(list(_traits(unit, words))), places


def _traits(unit: Statement, words: list[str]) -> Iterator[tuple[float, ...]]:
    """For each term, what the first seven `Weights` multiply."""
    name_lengths: dict[str, int] = {}
    for _, name in groupby(enumerate(names(unit)), lambda each: each[1] - each[0]):
        parts = [unit.keys[place] for _, place in name]
        name_lengths |= dict.fromkeys(parts, len(parts))
    for place, (term, word) in enumerate(zip(unit.terms, words)):
        is_plain = not (is_number(term) or term in name_lengths)
        yield (
            is_number(term),
            term in name_lengths,
            log(name_lengths.get(term, 1)),
            0 if is_number(term) else log(min(len(word), _MOST_LETTERS) / _USUAL_LETTERS),
            log(1 + sense_count(word)) if is_plain else 0,
            is_plain and (word.endswith("ed") or word in irregular_forms(3)),
            (place + 0.5) / len(unit.terms),
        )
