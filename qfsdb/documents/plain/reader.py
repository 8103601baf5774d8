"""Reads plain text, whose structure shows only in its layout: underlines, numbers, bullets and indents."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from qfsdb.documents.newswire import parse_article
from qfsdb.documents.outline import MINOR, Outline
from qfsdb.documents.paragraphs import (
    ends_sentence,
    indent,
    is_rule,
    paragraph_rows,
    starts_item,
    unwrap,
    usual_margin,
    without_bullet,
)
from qfsdb.documents.tables import is_figure

_UNDERLINE = re.compile(r"([-=~^*#+_\"])\1{2,}")
_FENCE = re.compile(r"(`{3,}|~{3,})[\w+-]{0,20}|(-{4,}|\.{4,})")
_MARKED_HEADING = re.compile(r"(#{1,6}|={1,6}) +(\S.{0,150}?)( +[#=]+)?")
# Anchors, attributes and joiners of the light markup that many .txt files are written in.
_MARKUP = re.compile(
    r"\[\[[\w:.-]+\]\]|\[(source|verse|quote|preface|appendix)\b[^\]]*\]|\+|--|\.\. _[\w -]+:"
)
_SECTION_NUMBER = re.compile(r"(\d{1,2}|[A-Z](?=\.\d)|[IVX]+(?=\.))((?:\.\d{1,2})*)\.? +(?=[^\W\d])")
_DIVISION = re.compile(
    r"(?i:(book|part|title|chapter|article|amendment|appendix|annex|schedule)|(section|§)) (\d+|[IVXLC]+|[A-Z])\b"
)
_QUOTED = re.compile(r"^(?!>>> )(?:> ?)+")
_PROMPT = re.compile(r"[$%#] |>>> ")
_SPEAKER_OR_FIELD = re.compile(r"[\w -]{1,30}: \S")
_LOG_ENTRY = re.compile(r"\[?(\d{4}-\d\d-\d\d[T ]|\w{3} +\d\d? )?\d\d:\d\d")
_PLAIN_WORD = re.compile(r"[(\"'`“_*]*[^\W\d_]+([-'’][^\W\d_]+)*[)\"'`”_*.,;:!?]*")
_RUN_IN = re.compile(r"(\d{1,2}((?:\.\d{1,2})*)\.? +[A-Z][^.]{3,60}\.) +(?=[A-Z].{80})")
_TITLE_WORDS = 12
_DIVISION_LEVEL, _NUMBERED = 11, 13  # below all underlined headings


@dataclass
class _Chunk:
    """Lines that no blank line parts. `mark` is the underline or the prefix of a marked heading."""

    kind: Literal["text", "code", "heading"]
    line: int
    rows: list[str]
    mark: str = ""


def read_text(text: str, outline: Outline) -> None:
    """Reads a text file, which may be a newswire article."""
    article = parse_article(text) if text.lstrip().startswith("<DOC>") else None
    if article is None:
        read_plain(text, outline)
        return
    outline.title, outline.date = article.title, article.date
    for paragraph in article.text.split("\n"):
        outline.add("paragraph", paragraph)


def read_plain(text: str, outline: Outline, numbered: bool = True) -> None:
    """`numbered` is false if the text's lines are not those of the file."""
    lines = [line.rstrip().expandtabs() for line in text.split("\n")]
    chunks, margin = list(_chunks(lines)), usual_margin(lines)
    marks: dict[str, int] = {}
    items: list[int] = []  # the indents of the open list items
    body_indent = 0
    level: int | None
    for index, chunk in enumerate(chunks):
        line = chunk.line if numbered else None
        first, following = chunk.rows[0], chunks[index + 1] if index + 1 < len(chunks) else None
        if chunk.kind == "heading":
            level = (
                len(chunk.mark) - 1 if chunk.mark[-1] == " " else marks.setdefault(chunk.mark, len(marks) + 1)
            )
        else:
            level = _heading_level(chunk, following, outline)
        if level is not None:
            outline.heading(first, level, line=line)
            items.clear()
        elif chunk.kind == "text" and all(map(_QUOTED.match, chunk.rows)):
            for paragraph in unwrap("\n".join(_QUOTED.sub("", row) for row in chunk.rows)):
                outline.add("paragraph", f"> {paragraph}", line=line)
        elif chunk.kind == "code" or (index and indent(first) > body_indent + 1 and _is_code(chunk.rows)):
            outline.code("\n".join(chunk.rows), len(items), line)
        else:
            for offset, rows, is_item in _paragraphs(chunk.rows, margin):
                body_indent, words = indent(rows[0]), " ".join(rows).strip()
                while items and items[-1] >= body_indent:
                    items.pop()
                if words.endswith("?::"):
                    outline.heading(words[:-2], MINOR, line=line and line + offset)
                elif (
                    (run_in := _RUN_IN.match(words))
                    and _is_capitalized(run_in[1])
                    and not items
                    and not _announces(outline)
                ):
                    outline.heading(run_in[1], _NUMBERED + run_in[2].count("."), line=line and line + offset)
                    outline.add("paragraph", words[run_in.end() :], line=line and line + offset)
                elif is_item:
                    items.append(body_indent)
                    words = without_bullet(words).removesuffix("::")
                    outline.add("item", words, len(items), line=line and line + offset)
                else:
                    outline.add("paragraph", words, len(items), line=line and line + offset)


def _chunks(lines: list[str]) -> Iterator[_Chunk]:
    last_of = {line: index for index, line in enumerate(lines) if _FENCE.fullmatch(line)}
    rows: list[str] = []
    index = end = 0
    while index < len(lines):
        line, below = lines[index], lines[index + 1].strip() if index + 1 < len(lines) else ""
        special, length = None, 1
        if _is_underlined(line.strip(), below):
            special, length = _Chunk("heading", index + 1, [line], below[0]), 2
        elif (
            not rows and (marked := _MARKED_HEADING.fullmatch(line)) and not below.startswith(marked[1] + " ")
        ):
            special = _Chunk("heading", index + 1, [marked[2]], marked[1] + " ")
        elif (index > end or not end) and (fence := _FENCE.fullmatch(line)) and below:
            closer = fence[1] or fence[2]
            end = lines.index(closer, index + 1) if last_of.get(closer, 0) > index else index
            if end > index and (
                closer[0] == "`" or (end - index < 100 and _is_fenced_code(lines[index + 1 : end]))
            ):
                special, length = _Chunk("code", index + 2, lines[index + 1 : end] or [""]), end - index + 1
        if special or not line or is_rule(line) or _MARKUP.fullmatch(line):
            if rows:
                yield _Chunk("text", index + 1 - len(rows), rows)
            rows = []
            if special:
                yield special
        else:
            if (
                rows
                and bool(_QUOTED.match(line)) != bool(_QUOTED.match(rows[-1]))
                and ends_sentence(rows[-1])
            ):
                yield _Chunk("text", index + 1 - len(rows), rows)
                rows = []
            rows.append(line)
        index += length
    if rows:
        yield _Chunk("text", index + 1 - len(rows), rows)


def _is_underlined(title: str, below: str) -> bool:
    if (
        not _UNDERLINE.fullmatch(below)
        or (title.endswith(".") and len(title.split()) > 3)
        or not any(map(str.isalnum, title))
    ):
        return False
    return abs(len(title) - len(below)) <= 3 or (
        below[0] == "=" and _is_short(title) and not ends_sentence(title)
    )


def _is_capitalized(title: str) -> bool:
    return not any(word[0].islower() for word in title.split() if len(word) > 4)


def _announces(outline: Outline) -> bool:
    return bool(outline.texts) and outline.texts[-1].endswith(":")


def _is_short(title: str) -> bool:
    return len(title) < 80 and len(title.split()) <= _TITLE_WORDS


def _is_fenced_code(rows: list[str]) -> bool:
    """Two rules may as well enclose a notice or a heading."""
    has_prompt = any(_PROMPT.match(row.lstrip()) for row in rows)
    return bool(rows and rows[-1]) and (has_prompt or _plain_share(rows) < 0.75)


def _is_code(rows: list[str]) -> bool:
    first = rows[0].lstrip()
    if _PROMPT.match(first) or starts_item(first):
        return bool(_PROMPT.match(first))
    return _plain_share(rows) < (0.4 if any(map(ends_sentence, rows)) else 0.75)


def _plain_share(rows: list[str]) -> float:
    """The share of the words that are ordinary words or numbers."""
    words = " ".join(rows).split()
    return sum(bool(_PLAIN_WORD.fullmatch(word) or is_figure(word)) for word in words) / len(words)


def _heading_level(chunk: _Chunk, following: _Chunk | None, outline: Outline) -> int | None:
    """The level of a short line that stands alone above text, or None if it is no heading."""
    title = chunk.rows[0].strip()
    if chunk.kind != "text" or len(chunk.rows) > 1 or following is None or not _is_short(title):
        return None
    if title.endswith((",", ";", ":")) or following.rows[0].lstrip()[:1].islower():
        return None
    if (division := _DIVISION.match(title)) and (not title.endswith(".") or len(title.split()) == 2):
        return _DIVISION_LEVEL if division[1] else _DIVISION_LEVEL + 1
    last_item = outline.texts[-1:] if outline.blocks and outline.blocks[-1].kind == "item" else []
    is_introduced = _announces(outline) or any(map(_SECTION_NUMBER.match, last_item))
    if number := _SECTION_NUMBER.match(title):
        is_phrase = not title.endswith(".") or len(title.split()) <= 5 or _is_capitalized(title)
        in_list = not number[2] and (is_introduced or starts_item(following.rows[0].lstrip()))
        return _NUMBERED + number[2].count(".") if is_phrase and not in_list else None
    if title.endswith((".", "!", '"', "”")) or not title[0].isupper() or _SPEAKER_OR_FIELD.match(title):
        return None
    if _announces(outline):
        return None
    if not outline.texts:
        return 0
    is_above_prose = len(" ".join(following.rows).split()) > _TITLE_WORDS or ends_sentence(following.rows[-1])
    if title.isupper() and len(title) > 3:
        return _DIVISION_LEVEL
    return MINOR if is_above_prose and len(title.split()) <= 8 else None


def _paragraphs(rows: list[str], margin: int) -> Iterator[tuple[int, list[str], bool]]:
    """Each paragraph's offset and rows, and whether it is an item. A term or a log's entry starts one."""
    starts = [
        index
        for index, row in enumerate(rows)
        if index and (rows[index - 1].endswith("::") or _LOG_ENTRY.match(row))
    ]
    for start, end in zip([0, *starts], [*starts, len(rows)]):
        for group, is_item in paragraph_rows(rows[start:end], margin):
            yield start, group, is_item or (len(group) == 1 and group[0].endswith("::") and end < len(rows))
            start += len(group)
