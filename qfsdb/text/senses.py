"""Word senses by lexical cohesion (paper 1, section 6.1.2, after Chali and Joty 2007).

A noun takes one sense throughout a document set: the one linked to most of the set's other nouns. A sense
is linked to a noun that has it too, that has one of its hypernyms, hyponyms, meronyms or holonyms, or that
its definition mentions. Ties go to WordNet's order.

Departure: every link counts 1, whatever its kind and however far apart the two nouns stand.
"""

import re
from collections import defaultdict
from functools import lru_cache

from qfsdb.text import wordnet
from qfsdb.text.parsed import DocumentSet, is_content, memoized

_RELATIONS = wordnet.HYPERNYMS_AND_HYPONYMS | wordnet.MERONYMS_AND_HOLONYMS


@memoized
def word_senses(documents: DocumentSet) -> dict[str, str]:
    """The sense, like `astronaut.n.01`, of each common noun's lemma that WordNet knows."""
    nouns = {
        lemma
        for sentence in documents.sentences
        for lemma, pos in zip(sentence.lemmas, sentence.pos)
        if pos == "NOUN"
    }
    candidates = {noun: offsets for noun in sorted(nouns) if (offsets := _candidates(noun))}
    holders: dict[int, set[str]] = defaultdict(set)
    for noun, offsets in candidates.items():
        for offset in offsets:
            holders[offset].add(noun)

    def links(noun: str, offset: int) -> int:
        neighbours, mentioned = _surroundings(offset)
        linked = {word for word in mentioned if word in candidates}
        linked.update(*(holders[each] for each in neighbours if each in holders))
        return len(linked - {noun})

    def choose(noun: str, offsets: tuple[int, ...]) -> int:
        return offsets[0] if len(offsets) == 1 else max(offsets, key=lambda offset: links(noun, offset))

    return {noun: wordnet.noun_sense_name(choose(noun, offsets)) for noun, offsets in candidates.items()}


def first_sense(noun: str) -> str | None:
    """The sense of a noun that the documents do not hold."""
    offsets = _candidates(noun)
    return wordnet.noun_sense_name(offsets[0]) if offsets else None


def _candidates(noun: str) -> tuple[int, ...]:
    return wordnet.senses(noun, "NOUN") if is_content(noun) else ()


@lru_cache(maxsize=1 << 16)
def _surroundings(offset: int) -> tuple[tuple[int, ...], tuple[str, ...]]:
    """A sense with its neighbours, and the words of its definition with their regular singulars."""
    synset = wordnet.synset(offset, "NOUN")
    words = re.findall(r"[a-z]+", synset.definition.lower())
    return (offset, *synset.related(_RELATIONS)), (*words, *(word[:-1] for word in words if word[-1] == "s"))
