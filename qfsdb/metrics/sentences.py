"""Finds the sentences of a summary or a reference by its punctuation, in microseconds and with no parser.

The papers on SQuALITY and QMSum split both with NLTK's Punkt, whose model is a separate download. These rules
follow it: a final mark ends a sentence unless it closes an abbreviation, an initial or a list's number.
"""

import re
from itertools import chain, pairwise

VERSION = 3

_FINAL_MARK = re.compile(
    r"""[.?!…](?<![.?!…]{2})[.?!…]*+((?:[)\]"'”’*_]| ?\[\d[\d, –-]*\]| ''(?= ))*+)[^\S\n]+(?=\S)"""
)
_NO_END = re.compile(
    r"""(?ix) (?: (?<![\w'’]) (?: mrs? | ms | messrs | drs? | prof | rev | hon | gen | col | capt | cmdr | lt | lieut
    | sgt | maj | adm | gov | sens? | reps? | mt | st | ft | jr | sr | mme | mlle | vs? | cf | viz | approx | inc
    | corp | co | ltd | bros | dept | ave | calif | fla | jan | feb | aug | sept? | oct | nov | dec | (?-i:[A-HJ-Z]) )
    | (?<!\w) [a-z]{1,2} \. [a-z] | ^ \W* (?: \d{1,3} (?: \.\d{1,2} ){0,2} | [a-z] | [ivx]{2,4} ) ) \Z"""
)
_NO_END_BEFORE_SMALL = re.compile(r"(?i)\b(?:nos?|figs?|eqs?|vols?|pp?|ch|sec|art|ca?|al|etc|[a-z])\Z")
_LONGEST_ABBREVIATION = 8
_WIDEST_WRAP = 120
_LINES_TO_A_WRAP = 4
_LIST_ITEM = re.compile(r"\W+ |\w{1,3}[.)] ")

# Text that has fewer lines than this for each sentence end within a line is prose.
_LINES_TO_AN_INNER_END = 3


def split_sentences(line: str) -> list[str]:
    """The sentences of one line, or none if it is blank."""
    starts = [0]
    for mark in _FINAL_MARK.finditer(line):
        if _ends_sentence(line, starts[-1], mark):
            starts.append(mark.end())
    return [text for start, end in pairwise([*starts, len(line)]) if (text := line[start:end].strip())]


def sentence_lines(text: str) -> str:
    """Prose with each sentence on a line of its own. Text that already has a sentence a line is unchanged.

    A few lines that hold two sentences, as a quotation may, do not make it prose.
    """
    lines = list(filter(None, map(split_sentences, text.split("\n"))))
    inner_ends = sum(map(len, lines)) - len(lines)
    if not inner_ends:
        return text
    whole_lines = list(unwrapped(text).values())
    if inner_ends * _LINES_TO_AN_INNER_END <= len(whole_lines):
        return text
    if len(whole_lines) < len(lines):
        lines = list(map(split_sentences, whole_lines))
    return "\n".join(chain.from_iterable(lines))


def unwrapped(text: str) -> dict[int, str]:
    """The lines that are not blank, by index, each with those joined on that a fixed width broke off it."""
    lines = [line.strip() for line in text.split("\n")]
    wraps = _wraps(lines)
    pieces: dict[int, list[str]] = {}
    for index, line in enumerate(lines):
        if index in wraps:
            next(reversed(pieces.values())).append(line)
        elif line:
            pieces[index] = [line]
    return {index: " ".join(parts) for index, parts in pieces.items()}


def _wraps(lines: list[str]) -> set[int]:
    """The lines that continue the one before. Some line is always the longest, so it takes more to show a width."""
    width = max(map(len, lines))
    if width > _WIDEST_WRAP:
        return set()
    found = {
        at for at, pair in enumerate(pairwise(lines), 1) if all(pair) and _breaks_off(pair[0], pair[1], width)
    }
    are_usual = len(found) * _LINES_TO_A_WRAP >= sum(map(bool, lines))
    return found if are_usual and any(lines[at][0].islower() for at in found) else set()


def _breaks_off(line: str, following: str, width: int) -> bool:
    had_no_room = len(line) + 1 + len(following.partition(" ")[0]) > width
    return had_no_room and (line[-1].isalnum() or line[-1] in ",;") and not _LIST_ITEM.match(following)


def _ends_sentence(line: str, start: int, mark: re.Match[str]) -> bool:
    following = line[mark.end()]
    is_small = following.islower() or following.isdigit()
    marks = line[mark.start() : mark.start(1)]
    if marks != ".":
        return not is_small or (marks in ("?", "!") and line[mark.start() - 1] == " ")
    before = line[max(start, mark.start() - _LONGEST_ABBREVIATION) : mark.start()]
    if _NO_END.search(before) or (before.endswith("et al") and following in "(["):
        return False
    return not (is_small and (mark[1].strip(" '") or _NO_END_BEFORE_SMALL.search(before)))
