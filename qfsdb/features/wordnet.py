"""Overlap with the query through WordNet (paper 1, section 7.2).

SYN   the query's distinct content words that are a synonym of some word of the sentence
HYP   those that are a direct hypernym or hyponym of one

Both relations are symmetric, so only the query's words are looked up, each under its part of speech and in
all its senses. A word is not its own synonym: NGRAM1 counts those matches.
"""

from collections.abc import Callable

import numpy as np

from qfsdb.text import wordnet
from qfsdb.text.parsed import Floats, ParsedTopic, is_content
from qfsdb.text.tfidf import term_space


def compute(topic: ParsedTopic) -> dict[str, Floats]:
    return {"SYN": _overlap(topic, wordnet.synonyms), "HYP": _overlap(topic, wordnet.hypernyms_and_hyponyms)}


def _overlap(topic: ParsedTopic, related: Callable[[str, str], frozenset[str]]) -> Floats:
    relatives: dict[str, set[str]] = {}
    for sentence in topic.query.sentences:
        for lemma, pos in zip(sentence.lemmas, sentence.pos):
            if is_content(lemma):
                # Titles in capitals turn common nouns into proper ones.
                relatives.setdefault(lemma, set()).update(related(lemma, "NOUN" if pos == "PROPN" else pos))
    space = term_space(topic.documents)
    overlap = np.zeros(len(topic.documents))
    for lemmas in relatives.values():
        marks = np.zeros(len(space.columns))
        marks[[space.columns[lemma] for lemma in lemmas if lemma in space.columns]] = 1
        overlap += space.counts @ marks > 0
    return overlap
