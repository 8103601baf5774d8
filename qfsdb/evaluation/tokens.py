"""Tokens as ROUGE-1.5.5 makes them: runs of ASCII letters and digits, in lower case, stemmed.

Only tokens of four characters or more are stemmed. A WordNet exception (`went`, `children`) wins, and gets
no Porter step.
"""

from functools import cache, lru_cache

from qfsdb.evaluation.porter import nltk_stem, perl_stem
from qfsdb.resources import wordnet_folder

# For `bytes.translate`: letters and digits in lower case, and a space for every other byte.
TOKEN_BYTES = b"".join(
    byte.lower() if byte.isalnum() else b" " for byte in (bytes([code]) for code in range(256))
)

_SHORTEST_STEMMED = 4
_CACHED_WORDS = 1 << 18

# The script's lists are WordNet 2.0's, which lack these.
_NOUNS_NEW_IN_WORDNET_3 = ("ashes", "cognosenti", "gps", "halfpence", "lisente", "morses", "staretsy")


def stems(text: str, *, exceptions: bool = True) -> list[str]:
    words = text.encode("ascii", "replace").translate(TOKEN_BYTES).decode().split()
    return list(map(_cached_stem if exceptions else _cached_regular_stem, words))


def stem(word: str, *, exceptions: bool = True) -> str:
    """`word` is one token, in lower case."""
    return _cached_stem(word) if exceptions else _cached_regular_stem(word)


def rouge_score_stem(word: str) -> str:
    """The stem that the rouge-score package gives a token."""
    return nltk_stem(word) if len(word) >= _SHORTEST_STEMMED else word


@cache
def irregular_forms() -> dict[str, str]:
    """WordNet 2.0's exceptions. Where a word has two entries (`best`), the later one wins."""
    forms = {}
    for part in ("noun", "adv", "verb", "adj"):
        for line in (wordnet_folder() / f"{part}.exc").read_text(encoding="ascii").splitlines():
            form, base = line.split()[:2]
            if form.isalnum() and not (part == "noun" and form in _NOUNS_NEW_IN_WORDNET_3):
                forms[form] = base
    return forms


@lru_cache(_CACHED_WORDS)
def _cached_stem(word: str) -> str:
    if len(word) < _SHORTEST_STEMMED:
        return word
    return irregular_forms().get(word) or perl_stem(word)


@lru_cache(_CACHED_WORDS)
def _cached_regular_stem(word: str) -> str:
    return perl_stem(word) if len(word) >= _SHORTEST_STEMMED else word
