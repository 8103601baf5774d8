"""Joins lines, deciding whether a hyphen at the end of one belongs to the word."""

import re
from collections.abc import Iterable
from functools import cache

from qfsdb.documents.cleaning import word_set
from qfsdb.resources import wordnet_folder

_WORD = re.compile(r"[^\W\d]+(?:-[^\W\d]+)*")
_LAST_WORD = re.compile(r"[^\W\d]+(?=-$)")
_ADDRESS = re.compile(r"(://|www\.)\S*$")
_PREFIXES = word_set("self well non half")
# They are words, but as often the start or the end of one.
_SYLLABLES = word_set(
    "any some every there where here how what who with over under out sub pre pro con dis mis per inter multi "
    "able less ness ment ing ion ions ally ant ate ated ent ers est ful ism ist ize ship tic tics"
)
_ENDINGS = (
    ("s", ""),
    ("es", ""),
    ("ies", "y"),
    ("ed", ""),
    ("ed", "e"),
    ("ied", "y"),
    ("ing", ""),
    ("ing", "e"),
    ("ly", ""),
    ("ally", ""),
    ("ily", "y"),
    ("ly", "le"),
    ("er", ""),
)


def vocabulary_of(lines: Iterable[str]) -> set[str]:
    """The words that a file has whole."""
    text = "\n".join(lines).lower()
    return set(_WORD.findall(text)) if "-\n" in text else set()


def leading_into(text: str, following: str, vocabulary: set[str]) -> str:
    """`text`, ending as it must to be joined to the next line. The file's own words decide, then WordNet's."""
    if text.endswith(("/", ".", "-", "_")) and _ADDRESS.search(text[-200:]):
        first = following.split(" ", 1)[0]
        goes_on = text[-1] in "-_" or (
            first[0].islower() if text[-1] == "." else re.search(r"[/.]\w|/$", first)
        )
        return text if goes_on else text + " "
    if not text.endswith("-") or text.endswith((" -", "--")):
        return text + " "
    before, after = _LAST_WORD.search(text[-40:].lower()), _WORD.match(following.lower())
    if not before or not after or (following[0].isupper() and not text[-2].isupper()):
        return text
    head, tail = before[0], after[0]
    if head + tail in vocabulary:
        return text[:-1]
    if f"{head}-{tail}" in vocabulary:
        return text
    if _is_word(head + tail.partition("-")[0]):
        return text[:-1]
    if tail in ("and", "or") and (_is_word(head) or head in ("pre", "sub")):
        return text + " "
    in_compound = "-" in tail or text[: -len(head) - 1].endswith("-")
    are_words = all(len(part) > 2 and part not in _SYLLABLES and _is_word(part) for part in (head, tail))
    return text if are_words or (in_compound and _is_word(head)) or head in _PREFIXES else text[:-1]


def _is_word(word: str) -> bool:
    stems = [word, *(word.removesuffix(ending) + stem for ending, stem in _ENDINGS if word.endswith(ending))]
    stems += [stem[:-1] for stem in stems[1:] if len(stem) > 3 and stem[-1] == stem[-2]]
    return not _dictionary().isdisjoint(stems)


@cache
def _dictionary() -> frozenset[str]:
    texts = (
        (wordnet_folder() / f"index.{part}").read_text("latin-1") for part in ("noun", "verb", "adj", "adv")
    )
    return frozenset(word for text in texts for word in re.findall(r"\n([a-z]+) ", text))
