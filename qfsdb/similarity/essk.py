"""The extended string subsequence kernel (paper 1, section 6.1.2).

A sentence is a sequence of nodes, each a word and perhaps a sense. K(T, U) counts the common subsequences of
up to `depth` attributes, each weighted by `decay` to the number of nodes that it skips in T and in U. The
score is K(T, U) / sqrt(K(T, T) K(U, U)).

Departures: a word is its lemma, punctuation is left out, and senses come from `qfsdb.text.senses`.
"""

from collections.abc import Callable
from itertools import chain
from typing import NamedTuple

import numpy as np

from qfsdb.similarity import pairing
from qfsdb.similarity.essk_kernel import add_subsequences
from qfsdb.text.parsed import DocumentSet, Floats, Integers, memoized
from qfsdb.text.senses import first_sense, word_senses


class Sequences(NamedTuple):
    """Sentence s has the nodes from `bounds[s]` up to `bounds[s + 1]`. A node with no sense has -1."""

    words: Integers
    senses: Integers
    bounds: Integers


def score(documents: DocumentSet, others: DocumentSet, *, decay: float, depth: int) -> Floats:
    return similarities(*encode(documents, others), decay, depth)


def encode(documents: DocumentSet, others: DocumentSet) -> tuple[Sequences, Sequences]:
    """Nouns of `others` take the documents' sense, or else WordNet's first."""
    left, words, senses = _encode_documents(documents)
    chosen = word_senses(documents)
    return left, _encode(
        others, lambda noun: chosen.get(noun) or first_sense(noun), dict(words), dict(senses)
    )


def similarities(left: Sequences, right: Sequences, decay: float, depth: int) -> Floats:
    return pairing.normalize(
        kernel(left, right, decay, depth), _with_itself(left, decay, depth), _with_itself(right, decay, depth)
    )


def kernel(left: Sequences, right: Sequences, decay: float, depth: int) -> Floats:
    """K of all pairs, before normalizing."""
    totals = np.zeros((len(left.bounds) - 1, len(right.bounds) - 1))
    words, senses = pairing.across(left.words, right.words), pairing.across(left.senses, right.senses)
    owners = pairing.owners(right.bounds)
    limits = _powers_and_depth(left, right, decay, depth)
    add_subsequences(
        left.bounds, right.bounds, owners, words, senses, *limits, totals.ravel(), totals.shape[1]
    )
    return totals


def _with_itself(batch: Sequences, decay: float, depth: int) -> Floats:
    totals = np.zeros(len(batch.bounds) - 1)
    owners = pairing.owners(batch.bounds)
    words, senses = pairing.within(batch.words, owners), pairing.within(batch.senses, owners)
    limits = _powers_and_depth(batch, batch, decay, depth)
    add_subsequences(batch.bounds, batch.bounds, owners, words, senses, *limits, totals, 0)
    return totals


def _powers_and_depth(left: Sequences, right: Sequences, decay: float, depth: int) -> tuple[Floats, int]:
    longest = [int(np.diff(batch.bounds).max(initial=1)) for batch in (left, right)]
    return float(decay) ** np.arange(sum(longest)), min(depth, *longest)


@memoized
def _encode_documents(documents: DocumentSet) -> tuple[Sequences, dict[str, int], dict[str, int]]:
    words: dict[str, int] = {}
    senses: dict[str, int] = {}
    return _encode(documents, word_senses(documents).get, words, senses), words, senses


def _encode(
    batch: DocumentSet, sense_of: Callable[[str], str | None], words: dict[str, int], senses: dict[str, int]
) -> Sequences:
    """Numbers the lemmas and senses that `words` and `senses` lack, adding them there."""
    lemmas = list(chain.from_iterable(sentence.lemmas for sentence in batch.sentences))
    tags = chain.from_iterable(sentence.pos for sentence in batch.sentences)
    nouns = [lemma if pos == "NOUN" else "" for lemma, pos in zip(lemmas, tags)]
    word_numbers = {
        lemma: words.setdefault(lemma, len(words)) if any(map(str.isalnum, lemma)) else -1
        for lemma in dict.fromkeys(lemmas)
    }
    sense_numbers = {
        noun: senses.setdefault(sense, len(senses)) if (sense := sense_of(noun)) else -1
        for noun in dict.fromkeys(nouns)
    }
    word_keys = np.fromiter(map(word_numbers.__getitem__, lemmas), np.int64)
    sense_keys = np.fromiter(map(sense_numbers.__getitem__, nouns), np.int64)
    kept = np.flatnonzero(word_keys >= 0)
    token_bounds = np.cumsum([0, *(len(sentence.lemmas) for sentence in batch.sentences)])
    return Sequences(word_keys[kept], sense_keys[kept], np.searchsorted(kept, token_bounds))
