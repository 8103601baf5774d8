"""Joins lines, deciding whether a hyphen at the end of one belongs to the word."""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import pairwise

from qfsdb.documents.cleaning import word_set
from qfsdb.resources import wordnet_folder

_WORD = re.compile(r"[^\W\d]+(?:-[^\W\d]+)*")
_LAST_WORD = re.compile(r"[^\W\d]+(?=-$)")
_ADDRESS = re.compile(r"(://|www\.)\S*$")
_ADDRESS_GOES_ON = re.compile(r"[/.]\w|\w/|^(html?|php|pdf|txt)\b")
_DOMAIN = re.compile(r"(org|com|edu|gov)\b")
_FIRST_OF_PAIR = re.compile(r"\W?([A-Z]\w*|and|https?:/)/")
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


def divides_words(lines: Sequence[str], vocabulary: set[str]) -> bool:
    """Whether the text is typeset, as a manual page is: hyphens end its lines within words that it has whole."""
    wholes = [
        head[0] + tail[0] in vocabulary
        for line, following in pairwise(lines)
        if line.endswith("-")
        and (head := _LAST_WORD.search(line[-40:].lower()))
        and (tail := _WORD.match(following.lstrip().lower()))
    ]
    return sum(wholes) > max(2, len(wholes) / 3)


def joined(lines: Sequence[str], vocabulary: set[str], is_typeset: bool) -> str:
    """The lines as one."""
    return "".join(leading_into(*pair, vocabulary, is_typeset) for pair in pairwise(lines)) + lines[-1]


def leading_into(text: str, following: str, vocabulary: set[str], is_typeset: bool = True) -> str:
    """`text`, ending as it must to be joined to the next line. The file's own words decide, then WordNet's.

    In text that is not typeset, a hyphen stays unless the file has the word whole.
    """
    if text.endswith(("/", ".", "-", "_")) and _is_broken_address(text, following):
        return text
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
    if not is_typeset:
        return text + " " if tail in ("and", "or") else text
    if _is_word(head + tail.partition("-")[0]):
        return text[:-1]
    if tail in ("and", "or") and (_is_word(head) or head in ("pre", "sub")):
        return text + " "
    in_compound = "-" in tail or text[: -len(head) - 1].endswith("-")
    are_words = all(len(part) > 2 and part not in _SYLLABLES and _is_word(part) for part in (head, tail))
    return (
        text
        if are_words or (in_compound and (_is_word(head) or _is_word(tail))) or head in _PREFIXES
        else text[:-1]
    )


def _is_broken_address(line: str, following: str) -> bool:
    """Whether a line's last word and the next line's first are one web address, path or pair like GNU/Linux."""
    head, tail = line[-200:].split()[-1], following.split(maxsplit=1)[0]
    if head.endswith("/"):
        if head == "*/" or (head == line and not _ADDRESS.search(head)):  # as in a list of folders
            return False
        return bool(re.search(r"[/._]\w|\w/", tail) or _FIRST_OF_PAIR.fullmatch(head))
    if head.endswith("."):
        return bool(
            _DOMAIN.match(tail)
            or (_ADDRESS.search(head) and tail[0].islower() and _ADDRESS_GOES_ON.search(tail))
        )
    return bool(_ADDRESS.search(head)) and head[-2].isalnum()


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
