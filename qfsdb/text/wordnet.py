"""WordNet 3.0, read straight from its database files. A file is loaded when a word first needs it.

Lemmas are lower case, with spaces between words. `pos` is spaCy's NOUN, VERB, ADJ or ADV; WordNet knows no
word of any other.
"""

from bisect import bisect_left
from collections.abc import Container
from functools import cache, lru_cache
from typing import NamedTuple

from qfsdb import resources

_FILES = {"NOUN": "noun", "VERB": "verb", "ADJ": "adj", "ADV": "adv"}
_PERSON_FILE = 18  # noun.person, in WordNet's `lexnames`
_PERSON = 7846  # the synset `person`, which is filed apart, with the top concepts
_remembered = lru_cache(maxsize=1 << 16)

HYPERNYMS_AND_HYPONYMS = frozenset({"@", "@i", "~", "~i"})
MERONYMS_AND_HOLONYMS = frozenset({"%m", "%p", "%s", "#m", "#p", "#s"})


class Synset(NamedTuple):
    """`pointers` are pairs of a relation's symbol and a synset's offset. `definition` has no examples."""

    lexicographer_file: int
    lemmas: tuple[str, ...]
    pointers: tuple[tuple[str, str], ...]
    definition: str

    def related(self, symbols: Container[str]) -> list[int]:
        return [int(offset) for symbol, offset in self.pointers if symbol in symbols]


@_remembered
def senses(lemma: str, pos: str) -> tuple[int, ...]:
    """The offsets of the lemma's synsets, commonest first."""
    if pos not in _FILES or not lemma:
        return ()
    lines = _index(pos)
    opening = lemma.replace(" ", "_") + " "
    place = bisect_left(lines, opening)
    if place == len(lines) or not lines[place].startswith(opening):
        return ()
    fields = lines[place].split()
    return tuple(map(int, fields[-int(fields[2]) :]))


@_remembered
def synset(offset: int, pos: str) -> Synset:
    data = _data(pos)
    entry, _, gloss = data[offset : data.index(b"\n", offset)].decode().partition(" | ")
    fields = entry.split()
    words_end = 4 + 2 * int(fields[3], 16)
    pointers = fields[words_end + 1 : words_end + 1 + 4 * int(fields[words_end])]
    # An adjective can carry a note on its position: `galore(ip)`.
    lemmas = tuple(word.partition("(")[0].replace("_", " ").lower() for word in fields[4:words_end:2])
    definition = gloss.partition('"')[0].rstrip("; ")
    return Synset(int(fields[1]), lemmas, tuple(zip(pointers[::4], pointers[1::4])), definition)


@_remembered
def noun_sense_name(offset: int) -> str:
    """Like `astronaut.n.01`: the synset's first lemma, and which of that lemma's senses it is."""
    lemma = synset(offset, "NOUN").lemmas[0]
    return f"{lemma.replace(' ', '_')}.n.{senses(lemma, 'NOUN').index(offset) + 1:02}"


@_remembered
def synonyms(lemma: str, pos: str) -> frozenset[str]:
    """The other lemmas of all its senses."""
    return frozenset(each for offset in senses(lemma, pos) for each in synset(offset, pos).lemmas) - {lemma}


@_remembered
def hypernyms_and_hyponyms(lemma: str, pos: str) -> frozenset[str]:
    """The other lemmas one step above or below any of its senses."""
    return frozenset(
        each
        for offset in senses(lemma, pos)
        for neighbour in synset(offset, pos).related(HYPERNYMS_AND_HYPONYMS)
        for each in synset(neighbour, pos).lemmas
    ) - {lemma}


def is_person(noun: str) -> bool:
    """Whether the noun's commonest sense is a person."""
    return any(
        offset == _PERSON or synset(offset, "NOUN").lexicographer_file == _PERSON_FILE
        for offset in senses(noun, "NOUN")[:1]
    )


def is_verb(lemma: str) -> bool:
    return bool(senses(lemma, "VERB"))


@cache
def _index(pos: str) -> list[str]:
    """Sorted as it stands: the licence's lines open with spaces."""
    return (resources.wordnet_folder() / f"index.{_FILES[pos]}").read_text("ascii").splitlines()


@cache
def _data(pos: str) -> bytes:
    """Offsets count one byte for a line's end, and the packaged files have two."""
    return (resources.wordnet_folder() / f"data.{_FILES[pos]}").read_bytes().replace(b"\r", b"")
