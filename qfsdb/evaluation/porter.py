"""Porter's stemmer (1980), in the two dialects that ROUGE scorers use.

Both have Porter's later rules for `-bli` and `-logi`. ROUGE-1.5.5 lets step 4 remove up to three suffixes
in turn. NLTK, which rouge-score calls, has its own rules for short words and for `y`; they are repeated here
because importing NLTK takes longer than scoring a thousand summaries.

Words are lower-case ASCII, four characters or more. A stem's measure is its number of vowel-consonant turns.
"""


class _Suffixes:
    """One step: replaces a word's longest listed suffix, if what comes before it has the measure."""

    def __init__(self, least_measure: int, replacements: dict[str, str]) -> None:
        self._least_measure = least_measure
        self._by_ending: dict[str, list[tuple[str, str]]] = {}
        for suffix in sorted(replacements, key=len, reverse=True):
            self._by_ending.setdefault(suffix[-2:], []).append((suffix, replacements[suffix]))

    def apply(self, word: str) -> str:
        for suffix, replacement in self._by_ending.get(word[-2:], ()):
            if word.endswith(suffix):
                stem = word[: -len(suffix)]
                return stem + replacement if _measure(stem) >= self._least_measure else word
        return word


# fmt: off
_DOUBLE_SUFFIXES = {
    "alism": "al", "aliti": "al", "alli": "al", "anci": "ance", "ation": "ate",
    "ational": "ate", "ator": "ate", "biliti": "ble", "bli": "ble", "eli": "e", "enci": "ence",
    "entli": "ent", "fulness": "ful", "iveness": "ive", "iviti": "ive", "ization": "ize", "izer": "ize",
    "ousli": "ous", "ousness": "ous", "tional": "tion",
}
_LAST_SUFFIXES = dict.fromkeys((
    "able", "al", "ance", "ant", "ate", "ement", "ence", "er", "ible", "ic", "ism", "iti", "ive", "ize",
    "ou", "ous",
), "")
_NLTK_IRREGULAR = {
    "canning": "canning", "cannings": "canning", "dying": "die", "exceed": "exceed", "howe": "howe",
    "inning": "inning", "innings": "inning", "lying": "lie", "news": "news", "outing": "outing",
    "outings": "outing", "proceed": "proceed", "skies": "sky", "succeed": "succeed", "tying": "tie",
}
# fmt: on

_PERL_STEP_2 = _Suffixes(1, _DOUBLE_SUFFIXES | {"logi": "log"})
_NLTK_STEP_2 = _Suffixes(1, _DOUBLE_SUFFIXES | {"fulli": "ful", "ogi": "og"})
_STEP_3 = _Suffixes(
    1, {"alize": "al", "ative": "", "ful": "", "ical": "ic", "icate": "ic", "iciti": "ic", "ness": ""}
)
_PERL_STEP_4 = _Suffixes(2, _LAST_SUFFIXES)
_NLTK_STEP_4 = _Suffixes(2, _LAST_SUFFIXES | {"ment": "", "ent": ""})
_MENT = _Suffixes(2, {"ment": ""})
_ENT = _Suffixes(2, {"ent": ""})

_SHAPES = bytes(ord("v" if chr(c) in "aeiou" else "y" if chr(c) == "y" else "c") for c in range(256))


def perl_stem(word: str) -> str:
    word = _drop_ed_or_ing(_drop_plural(word), nltk=False)
    if word[-1] == "y" and b"v" in _shape(word[:-1]):
        word = word[:-1] + "i"
    word = _STEP_3.apply(_PERL_STEP_2.apply(word))
    word = _MENT.apply(_PERL_STEP_4.apply(word))
    word = _ENT.apply(word) if word.endswith("ent") else _drop_ion(word)
    return _tidy_end(word, nltk=False)


def nltk_stem(word: str) -> str:
    if word in _NLTK_IRREGULAR:
        return _NLTK_IRREGULAR[word]
    word = word[:-1] if word[1:] == "ies" else _drop_plural(word)
    if word.endswith("ied"):
        word = word[:-1] if len(word) == 4 else word[:-2]
    else:
        word = _drop_ed_or_ing(word, nltk=True)
    if word[-1] == "y" and len(word) > 2 and _shape(word).endswith(b"cv"):
        word = word[:-1] + "i"
    if word.endswith("alli") and _measure(word[:-4]) > 0:
        word = word[:-2]
    # NLTK counts the l of -logi as part of the stem.
    if not word.endswith("ogi") or word.endswith("logi"):
        word = _NLTK_STEP_2.apply(word)
    word = _STEP_3.apply(word)
    word = _drop_ion(word) if word.endswith("ion") else _NLTK_STEP_4.apply(word)
    return _tidy_end(word, nltk=True)


def _shape(word: str) -> bytes:
    """`v` for each vowel and `c` for each consonant. A `y` is a vowel after a consonant."""
    shape = word.encode().translate(_SHAPES)
    if "y" not in word:
        return shape
    settled = bytearray(shape)
    for at, kind in enumerate(shape):
        if kind == ord("y"):
            settled[at] = ord("v" if at and settled[at - 1] == ord("c") else "c")
    return bytes(settled)


def _measure(stem: str) -> int:
    return _shape(stem).count(b"vc")


def _is_short_syllable(stem: str, nltk: bool) -> bool:
    """True of `hop` and `fil`, which need their `e`."""
    shape = _shape(stem)
    if nltk and shape == b"vc":
        return True
    return shape.count(b"vc") == 1 and shape.endswith(b"cvc") and stem[-1] not in "wxy"


def _drop_plural(word: str) -> str:
    if word[-1] != "s" or word[-2] == "s":
        return word
    return word[:-2] if word.endswith(("sses", "ies")) else word[:-1]


def _drop_ed_or_ing(word: str, nltk: bool) -> str:
    if not word.endswith(("ed", "ing")):
        return word
    if word.endswith("eed"):
        return word[:-1] if _measure(word[:-3]) > 0 else word
    stem = word[:-2] if word[-1] == "d" else word[:-3]
    shape = _shape(stem)
    if b"v" not in shape:
        return word
    if stem[-2:-1] == stem[-1] and shape.endswith(b"c"):
        return stem if stem[-1] in ("lsz" if nltk else "lszy") else stem[:-1]
    return stem + "e" if stem.endswith(("at", "bl", "iz")) or _is_short_syllable(stem, nltk) else stem


def _drop_ion(word: str) -> str:
    return word[:-3] if word.endswith(("sion", "tion")) and _measure(word[:-3]) > 1 else word


def _tidy_end(word: str, nltk: bool) -> str:
    if word[-1] == "e" and _measure(word[:-1]) > 0 and not _is_short_syllable(word[:-1], nltk):
        word = word[:-1]
    return word[:-1] if word.endswith("ll") and _measure(word) > 1 else word
