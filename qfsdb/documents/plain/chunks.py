"""Cuts plain text at its blank lines and rules, and finds the headings and code that it marks as such."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from qfsdb.documents.paragraphs import (
    ends_sentence,
    indent,
    is_rule,
    starts_item,
)
from qfsdb.documents.tables import is_figure

_UNDERLINE = re.compile(r"([-=~^*#+_\"])\1{2,}")
_FENCE = re.compile(r"(`{3,}|~{3,})[\w+-]{0,20}|(-{4,}|\.{4,})")
_MARKED_HEADING = re.compile(r"(#{1,6}|={1,6}) +(\S.{0,150}?)( +[#=]+)?")
# Anchors, attributes and joiners of the light markup that many .txt files are written in.
_MARKUP = re.compile(
    r"\[\[[\w:.-]+\]\]|\[(source|verse|quote|preface|appendix|\w+(?==))\b[^\]]*\]|\+|--|\.\. _[\w -]+:"
)
_FRAMED = re.compile(r"([*#|])( .*)\1")
_PROMPT = re.compile(r"[$%#] |>>> ")
_PLAIN_WORD = re.compile(r"[(\"'`“_*]*[^\W\d_]+([-'’][^\W\d_]+)*[)\"'`”_*.,;:!?]*")
_LONGEST_BLOCK = 100  # lines between two rules
QUOTED = re.compile(r"^(?!>>> )(?:> ?)+")


@dataclass
class Chunk:
    """Lines that no blank line parts. `mark` is the underline or the prefix of a marked heading."""

    kind: Literal["text", "code", "heading"]
    line: int
    rows: list[str]
    mark: str = ""

    @property
    def indent(self) -> int:
        return indent(self.rows[0])

    @cached_property
    def text(self) -> str:
        return " ".join(" ".join(self.rows).split())


def unframed(lines: list[str]) -> list[str]:
    """The lines without the frames drawn round notices, and without the rules round AsciiDoc's examples."""
    lines = list(lines)
    for index, line in enumerate(lines[:-1]):
        below = lines[index + 1]
        if is_rule(line):
            end = index + 1
            while (
                end < len(lines) and len(lines[end]) == len(line) and (box := _FRAMED.fullmatch(lines[end]))
            ):
                lines[end], end = box[2].rstrip(), end + 1
        elif below.startswith("====") and line.startswith("[") and _MARKUP.fullmatch(line):
            with suppress(ValueError):
                lines[lines.index(below, index + 2, index + _LONGEST_BLOCK)] = lines[index + 1] = ""
    return lines


def chunks_of(lines: list[str]) -> Iterator[Chunk]:
    last_of = {line: index for index, line in enumerate(lines) if _FENCE.fullmatch(line)}
    rows: list[str] = []
    index = end = 0
    while index < len(lines):
        line, below = lines[index], lines[index + 1].strip() if index + 1 < len(lines) else ""
        special, length = None, 1
        if _is_underlined(line.strip(), below):
            special, length = Chunk("heading", index + 1, [line], below[0]), 2
        elif (
            not rows and (marked := _MARKED_HEADING.fullmatch(line)) and not below.startswith(marked[1] + " ")
        ):
            special = Chunk("heading", index + 1, [marked[2]], marked[1] + " ")
        elif (index > end or not end) and (fence := _FENCE.fullmatch(line)) and below:
            closer = fence[1] or fence[2]
            end = lines.index(closer, index + 1) if last_of.get(closer, 0) > index else index
            if end > index and (
                closer[0] == "`" or (end - index < _LONGEST_BLOCK and _is_fenced_code(lines[index + 1 : end]))
            ):
                special, length = Chunk("code", index + 2, lines[index + 1 : end] or [""]), end - index + 1
        if special or not line or is_rule(line) or _MARKUP.fullmatch(line):
            if rows:
                yield Chunk("text", index + 1 - len(rows), rows)
            rows = []
            if special:
                yield special
        else:
            if rows and bool(QUOTED.match(line)) != bool(QUOTED.match(rows[-1])) and ends_sentence(rows[-1]):
                yield Chunk("text", index + 1 - len(rows), rows)
                rows = []
            rows.append(line)
        index += length
    if rows:
        yield Chunk("text", index + 1 - len(rows), rows)


def _is_underlined(title: str, below: str) -> bool:
    if (
        not _UNDERLINE.fullmatch(below)
        or (title.endswith(".") and len(title.split()) > 3)
        or not any(map(str.isalnum, title))
    ):
        return False
    return abs(len(title) - len(below)) <= 3 or (
        below[0] == "=" and is_short(title) and not ends_sentence(title)
    )


def is_short(title: str) -> bool:
    return len(title) < 80 and len(title.split()) <= 12


def _is_fenced_code(rows: list[str]) -> bool:
    """Two rules may as well enclose a notice or a heading."""
    has_prompt = any(_PROMPT.match(row.lstrip()) for row in rows)
    return bool(rows and rows[-1]) and (has_prompt or _plain_share(rows) < 0.75)


def looks_like_code(rows: list[str], is_set_in: bool) -> bool:
    """`is_set_in` says whether the rows are indented beyond the text above them."""
    first = rows[0].lstrip()
    if re.match(r"\$ [a-z./]", first) or (is_set_in and _PROMPT.match(first)):
        return True
    if not is_set_in or starts_item(first):
        return False
    return _plain_share(rows) < (0.4 if any(map(ends_sentence, rows)) else 0.75)


def _plain_share(rows: list[str]) -> float:
    """The share of the words that are ordinary words or numbers."""
    words = " ".join(rows).split()
    return sum(bool(_PLAIN_WORD.fullmatch(word) or is_figure(word)) for word in words) / len(words)
