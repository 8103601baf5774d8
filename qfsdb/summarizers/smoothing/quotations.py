"""Which tokens stand inside quotations, in any style of marks and across sentences and paragraphs.

In doubt a token counts as quoted: that only costs a rewrite.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator

from qfsdb.text.parsed import Sentence

_DOUBLE = re.compile("``|''|[\"“”„«»]")
_SINGLE = re.compile(
    r"(?P<opens>(?<![\w`'.,!?])[`‘'](?![`']|(?i:s|d|ll|m|re|ve|em|tis|twas|til|cause|n|\d\ds?)\b)(?=[\w.\"“]))"
    r"|(?P<closes>(?<=[.,!?;—…-])['’](?![\w']))"
    r"|(?P<may_close>(?<=\w)['’](?![\w']))"
    r"|(?P<loose>(?<!\S)['‘`](?!\S))"
)


def quoted_tokens(sentences: list[Sentence]) -> list[list[bool]]:
    """A flag a token; the marks themselves count as quoted."""
    parts = []
    for sentence, following in zip(sentences, [*sentences[1:], None]):
        same_paragraph = following is not None and following.paragraph == sentence.paragraph
        parts.append(sentence.text + (" " if same_paragraph else "\n"))
    text = "".join(parts)
    line_ends = [-1, *(match.start() for match in re.finditer("\n", text))]
    inside = bytearray(len(text))
    for marks in (_double_marks, _single_marks):
        for start, end in _spans(marks(text), line_ends):
            inside[start:end] = b"\1" * (end - start)

    flags, offset = [], 0
    for sentence, part in zip(sentences, parts):
        flags.append([inside[offset + start] == 1 for start in sentence.starts])
        offset += len(part)
    return flags


def _double_marks(text: str) -> Iterator[tuple[re.Match[str], str]]:
    for mark in _DOUBLE.finditer(text):
        before, after = text[mark.start() - 1], text[mark.end()]
        if mark[0] in ("``", "“", "„", "«"):
            yield mark, "opens"
        elif mark[0] in ("”", "»") or after == "\n":
            yield mark, "closes"
        elif before == "\n" or (before in " ([" and after != " "):
            yield mark, "opens"
        else:
            yield mark, "closes" if before != " " and after == " " else "loose"


def _single_marks(text: str) -> Iterator[tuple[re.Match[str], str]]:
    # Finding the character first is many times quicker than trying the look-behinds at every place.
    for character in re.finditer("[`‘'’]", text):
        if mark := _SINGLE.match(text, character.start()):
            yield mark, str(mark.lastgroup)


def _spans(marks: Iterator[tuple[re.Match[str], str]], line_ends: list[int]) -> Iterator[tuple[int, int]]:
    """A quotation runs to its closing mark, however far. One that has none ends with its paragraph.

    `may_close` is an apostrophe after a word, which might be a possessive; `loose` is a mark between spaces.
    """
    opened = None
    closed = 0
    maybe_closed = None

    def unclosed_end(start: int) -> int:
        return maybe_closed or line_ends[bisect_right(line_ends, start)]

    for mark, role in marks:
        line_start = line_ends[bisect_right(line_ends, mark.start()) - 1] + 1
        if role == "loose":
            role = "opens" if opened is None or maybe_closed or opened < line_start else "closes"
        if role == "opens":
            if opened is not None and (maybe_closed or opened < line_start):
                yield opened, unclosed_end(opened)
                opened = None
            opened, maybe_closed = mark.start() if opened is None else opened, None
        elif role == "closes":
            yield max(line_start, closed) if opened is None else opened, mark.end()
            opened, closed, maybe_closed = None, mark.end(), None
        elif opened is not None and opened >= line_start:
            maybe_closed = mark.end()
    if opened is not None:
        yield opened, unclosed_end(opened)
