"""Finds what people say but would not write: fillers, stutters, broken words and openers like `So, well,`."""

from collections.abc import Iterator

from qfsdb.text.parsed import Sentence
from qfsdb.text.stopwords import STOP_WORDS

_SOUNDS = frozenset("uh um uhm erm er hmm mm mmm mm-hmm uh-huh ah eh oh huh".split())  # noqa: SIM905
_OPENERS = _SOUNDS | frozenset(
    "so and but well okay ok yeah yep yes right alright then now anyway also or actually basically".split()  # noqa: SIM905
)
_PADDING = frozenset({"actually", "basically", "obviously"})
_PHRASES = {("you", "know"), ("i", "mean")}
_SOFTENERS = {("sort", "of"), ("kind", "of")}
_PAUSES = frozenset({",", "-", "--", "—", "–"})
_DOUBLES_IN_GRAMMAR = frozenset({"had", "that", "do"})
_LONGEST_REPEAT = 5
# The only words of one letter, and the short ones that also begin longer words.
_SHORT_WORDS = STOP_WORDS | {"use", "new", "see", "set", "two", "ten", "say", "put", "red", "low", "end"}


def disfluencies(sentence: Sentence) -> dict[int, str]:
    """The tokens of a transcribed sentence that can go, each with the kind of edit that drops it."""
    words = [word.lower() for word in sentence.words]
    dropped = dict.fromkeys(_fillers(sentence, words), "filler")
    said = [at for at, word in enumerate(words) if at not in dropped and word not in _PAUSES]
    dropped.update(dict.fromkeys(_broken_words(sentence, words, said), "stutter"))
    said = [at for at in said if at not in dropped]
    dropped.update(dict.fromkeys(_repeats(sentence, words, said), "stutter"))
    dropped.update(
        dict.fromkeys(_loose_ends(sentence, words, [at for at in said if at not in dropped]), "filler")
    )
    return _with_pauses(words, dropped)


def _fillers(sentence: Sentence, words: list[str]) -> Iterator[int]:
    for at, (word, following) in enumerate(zip(words, [*words[1:], ""])):
        if (word in _SOUNDS and not sentence.words[at].isupper()) or word in _PADDING or (word in ("like", "well", "yeah", "okay") and sentence.tags[at] == "UH"):
            yield at
        elif ((word, following) in _PHRASES and _is_aside(sentence, words, at)) or ((word, following) in _SOFTENERS and sentence.deps[at] == "advmod"):
            yield from (at, at + 1)


def _is_aside(sentence: Sentence, words: list[str], at: int) -> bool:
    """`you know` as a filler, and not in `do you know the price` or `what I mean`."""
    if at and words[at - 1] in ("do", "did", "if", "as", "what", "n't"):
        return False
    set_off = at + 2 == len(words) or not words[at + 2][0].isalnum()
    return set_off or words[at] == "i" or sentence.deps[at + 1] == "parataxis"


def _broken_words(sentence: Sentence, words: list[str], said: list[int]) -> Iterator[int]:
    """`re remote`, `th- the` and `w what`."""
    for at, following in zip(said, said[1:]):
        word = words[at]
        dash = words[at + 1] == "-" and sentence.starts[at + 2] > sentence.starts[at + 1] + 1
        if word.endswith("-") and word[:-1].isalpha() and words[following] not in ("and", "or", "to"):
            yield at
        elif (
            not word.isalpha()
            or word in _SHORT_WORDS
            or (not sentence.words[at][1:].islower()
            and len(word) > 1)
        ):
            continue
        elif (len(word) == 1 and sentence.words[at].islower() and _stands_alone(sentence, at)) or ((len(word) <= 3 or dash) and words[following] != word and words[following].startswith(word)):
            yield at


def _stands_alone(sentence: Sentence, at: int) -> bool:
    start, end = sentence.starts[at], sentence.starts[at] + len(sentence.words[at])
    return not sentence.text[start - 1 : start].strip() and sentence.text[end : end + 1] in (" ", ",")


def _repeats(sentence: Sentence, words: list[str], said: list[int]) -> Iterator[int]:
    """The first of two equal runs of words. Numbers repeat on purpose, as in `twenty twenty`."""
    spoken = [words[at] for at in said]
    start = 0
    while start < len(spoken):
        for length in range(_LONGEST_REPEAT, 0, -1):
            middle = start + length
            if middle >= len(spoken) or spoken[start] != spoken[middle]:
                continue
            if spoken[start:middle] != spoken[middle : middle + length] or not spoken[start][0].isalpha():
                continue
            if any(sentence.tags[at] == "CD" for at in said[start:middle]):
                continue
            if (
                length == 1
                and spoken[start] in _DOUBLES_IN_GRAMMAR
                and sentence.tags[said[start]] != sentence.tags[said[middle]]
            ):
                continue
            yield from said[start:middle]
            start = middle - 1
            break
        start += 1


def _loose_ends(sentence: Sentence, words: list[str], said: list[int]) -> Iterator[int]:
    """Words that only take the floor, or that trail off."""
    for at, following in zip(said, said[1:]):
        if (
            words[at] not in _OPENERS
            or (words[following] in ("far", "that", "now", "much", "many")
            and words[at] in ("so", "right", "now")
            and sentence.deps[following] not in ("nsubj", "det"))
        ):
            break
        yield at
    for at in reversed(said):
        if words[at] in ("and", "but", "or", "because") or (
            words[at] in ("so", "okay", "right") and words[at - 1] == ","
        ):
            yield at
        elif words[at] not in (".", "..."):
            break


def _with_pauses(words: list[str], dropped: dict[int, str]) -> dict[int, str]:
    """The commas and dashes around a dropped word go with it."""
    for at in sorted(dropped):
        for step in (-1, 1):
            beside = at + step
            while 0 <= beside < len(words) and words[beside] in _PAUSES and beside not in dropped:
                dropped[beside] = dropped[at]
                beside += step
    return dropped
