"""Tells headings that nothing marks from list items and other short lines, and finds the table of contents."""

import re

from qfsdb.documents.outline import MINOR, Outline
from qfsdb.documents.paragraphs import (
    ends_sentence,
    indent,
    starts_item,
)
from qfsdb.documents.plain.chunks import Chunk, is_short

_SECTION_NUMBER = re.compile(
    r"(\d{1,2}|[A-Z](?=\.)|[IVX]+(?=\.))((?:\.\d{1,2})*)\.? +(?=[\"'`“(]?[^\W\d]|\d\w)"
)
_DIVISION = re.compile(
    r"(?i:(book|part|title|chapter|article|amendment|appendix|annex|schedule)|(section|§)) (\d+|[IVXLC]+|[A-Z])\b"
)
_RUN_IN = re.compile(r"(\d{1,2}((?:\.\d{1,2})*)\.? +[A-Z][^.]{3,60}\.) +(?=[A-Z].{80})")
_NO_TITLE = re.compile(
    r"[\w -]{1,30}: \S|Copyright [(©\[\d]|.* = "
)  # a speaker, a field, a notice, a setting
_CONTENTS = re.compile(r"(table of )?contents[.:]?", re.IGNORECASE)
_DIVISION_LEVEL, _NUMBERED_LEVEL = 11, 13  # below all underlined headings
_WRAPPED_ROWS = 4
_PROSE_WORDS = 25


class Headings:
    """Is asked about the chunks in order, since a number belongs to the sequence that it continues."""

    def __init__(self, outline: Outline) -> None:
        self._outline = outline
        self._marks: dict[str, int] = {}
        self._section: tuple[int, int] | None = None  # the latest section's first number, and its indent
        self._items: dict[int, int] = {}  # the number of the latest item at each indent
        self._hangs_at: int | None = None  # the indent of the latest heading, if its text is set further in

    def level(self, chunk: Chunk, following: Chunk | None) -> int | None:
        """The chunk's level as a heading, or None if it is none."""
        if chunk.kind == "heading" and chunk.mark.endswith(" "):
            level: int | None = len(chunk.mark) - 1
        elif chunk.kind == "heading" and self._is_within_body(chunk, following):  # an example of one
            level = MINOR
        elif chunk.kind == "heading":
            level = self._marks.setdefault(chunk.mark, len(self._marks) + 1)
        else:
            level = self._unmarked_level(chunk, following) if chunk.kind == "text" and following else None
        if level is not None and level < MINOR:
            self._start_section(chunk.text, chunk.indent, level)
            self._hangs_at = chunk.indent if following and following.indent > chunk.indent else None
        return level

    def run_in(self, text: str, indent: int) -> tuple[str, int] | None:
        """The heading that opens a paragraph, as in "2. Sale of Goods. The seller ...", and its level."""
        title = _RUN_IN.match(text)
        if not title or not _is_capitalized(title[1]) or self._is_item(text, indent):
            return None
        level = _NUMBERED_LEVEL + title[2].count(".")
        self._start_section(text, indent, level)
        return title[1], level

    def note_item(self, text: str, indent: int) -> None:
        if (number := _whole_number(text)) is not None:
            self._items[indent] = number

    def _start_section(self, title: str, indent: int, level: int) -> None:
        self._items.clear()
        if (number := _whole_number(title)) is not None:
            self._section = number, indent
        elif level < _NUMBERED_LEVEL and not _SECTION_NUMBER.match(title):
            self._section = None

    def _unmarked_level(self, chunk: Chunk, following: Chunk) -> int | None:
        title, hangs = chunk.text, following.indent > chunk.indent
        number, division = _SECTION_NUMBER.match(title), _DIVISION.match(title)
        # A long title must show by its number and its place that it is one.
        is_wrapped = len(chunk.rows) <= _WRAPPED_ROWS and all(
            indent(row) == chunk.indent for row in chunk.rows
        )
        is_paragraph = len(chunk.rows) > 1 and title.endswith(".")
        stands_out = hangs and is_wrapped and not is_paragraph and (division or (number and number[2]))
        if not (stands_out or (len(chunk.rows) == 1 and is_short(title))) or title.endswith((",", ";", ":")):
            return None
        if following.text[:1].islower() and not stands_out:
            return None
        if division and (not title.endswith(".") or len(title.split()) == 2):
            return _DIVISION_LEVEL if division[1] else _DIVISION_LEVEL + 1
        if number:
            is_heading = stands_out or self._numbers_a_section(number, chunk, following)
            return _NUMBERED_LEVEL + number[2].count(".") if is_heading else None
        if title.endswith((".", "!", '"', "”")) or not title[0].isupper() or _NO_TITLE.match(title):
            return None
        if self._is_announced():
            return None
        if not self._outline.texts:
            return 0
        if title.isupper() and len(title) > 3:
            return _DIVISION_LEVEL
        if self._is_within_body(chunk, following) and not _is_capitalized(title, 2):
            return None
        is_above_prose = len(following.text.split()) > 12 or ends_sentence(following.text)
        return MINOR if is_above_prose and len(title.split()) <= 8 else None

    def _numbers_a_section(self, number: re.Match[str], chunk: Chunk, following: Chunk) -> bool:
        title = chunk.text
        if title.endswith(".") and not _is_capitalized(title, 2 if len(title.split()) <= 5 else 4):
            return bool(number[2]) and len(title.split()) <= 5
        if number[2]:
            return True
        is_above_its_like = following.indent == chunk.indent and starts_item(following.text)
        if is_above_its_like and _whole_number(following.text) != 1 and _SECTION_NUMBER.match(following.text):
            return False
        return not self._is_item(title, chunk.indent)

    def _is_item(self, text: str, indent: int) -> bool:
        """Whether a line with a whole number belongs to a list."""
        number = _whole_number(text)
        if number is None:
            return self._is_announced()
        continues_list = self._items.get(indent) == number - 1
        if self._section == (number - 1, indent):
            last = self._outline.blocks[-1]
            return continues_list and last.kind == "item" and not ends_sentence(self._outline.texts[-1])
        return continues_list or self._is_announced() or (number == 1 and self._section is not None)

    def _is_within_body(self, chunk: Chunk, following: Chunk | None) -> bool:
        """Whether it is set in like the text, in a file whose headings stand out to the left."""
        is_flush = following is None or following.indent == chunk.indent
        return self._hangs_at is not None and chunk.indent > self._hangs_at and is_flush

    def _is_announced(self) -> bool:
        return bool(self._outline.texts) and self._outline.texts[-1].endswith(":")


def without_contents(chunks: list[Chunk]) -> list[Chunk]:
    """Leaves out what stands between the title "Contents" and the heading that its first entry names."""
    start = next((index for index, chunk in enumerate(chunks[:-1]) if _CONTENTS.fullmatch(chunk.text)), None)
    if start is None or not (first := _title_key(chunks[start + 1].rows[0])):
        return chunks
    for end, chunk in enumerate(chunks[start + 2 :], start + 2):
        if len(chunk.rows) <= _WRAPPED_ROWS and _title_key(chunk.rows[0]) == first:
            return chunks[:start] + chunks[end:]
        is_numbered = _SECTION_NUMBER.match(chunk.text) or _DIVISION.match(chunk.text)
        if ends_sentence(chunk.text) and len(chunk.text.split()) > _PROSE_WORDS and not is_numbered:
            break
    return chunks


def _title_key(row: str) -> str:
    """A title as the contents and the heading both have it: without "Chapter", leaders and a page number."""
    title = re.sub(r"^chapter |[. ]{2}\d+$", "", row[:200].strip().lower())
    return "".join(filter(str.isalnum, title))


def _whole_number(text: str) -> int | None:
    number = re.match(r"(\d{1,2})[.)]? ", text)
    return int(number[1]) if number else None


def _is_capitalized(title: str, longest_minor_word: int = 4) -> bool:
    words = [
        word for word in title.split() if len(word) > longest_minor_word and word not in ("and", "the", "for")
    ]
    return not any(word[0].islower() for word in words)
