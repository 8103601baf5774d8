"""Builds a Document from blocks in reading order, working out each one's section and lead-in."""

import datetime
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import TypedDict, Unpack

from qfsdb.documents import limits
from qfsdb.documents.cleaning import one_line
from qfsdb.documents.values import Document
from qfsdb.text.blocks import Block, BlockKind

# The level of a line that is only set like a heading, such as a question in bold.
MINOR = 20
# Every block repeats its headings, so a longer one is taken for the paragraph that it is.
_HEADING_CHARACTERS = 300


class Place(TypedDict, total=False):
    page: int
    speaker: str
    line: int | None
    slide: int | None
    time: float | None


class Outline:
    """Readers add to it. `losses` names what a reader of the file would see, and the blocks lack."""

    def __init__(self) -> None:
        self.title = ""
        self.date: datetime.date | None = None
        self._size = 0
        self.losses: list[str] = []
        self.texts: list[str] = []
        self.blocks: list[Block] = []
        self._pages: list[int] = []
        self._speakers: list[str] = []
        self._levels: tuple[int, ...] = ()
        self._section: tuple[str, ...] = ()
        # For the body and each open list: its last item, and the block that introduces what comes next.
        self._open: list[tuple[int | None, int | None]] = [(None, None)]

    def heading(self, text: str, level: int, **place: Unpack[Place]) -> None:
        """Starts a section, which ends those of the same or a higher level."""
        if len(text := one_line(text)) > _HEADING_CHARACTERS:
            self.add("paragraph", text, **place)
        elif text:
            self._demote_empty_section(level)
            kept = sum(above < level for above in self._levels)
            self._levels, self._section = (*self._levels[:kept], level), (*self._section[:kept], text)
            self.end_lists()
            self._append("heading", text, None, place)

    def add(self, kind: BlockKind, text: str, depth: int = 0, **place: Unpack[Place]) -> None:
        """Adds a block that stands within `depth` lists. An item counts its own list."""
        if not (text := one_line(text)):
            return
        index = len(self.blocks)
        if kind == "note" and not depth:  # a footnote may stand in the middle of a list
            self._append(kind, text, None, place)
        elif kind == "item":
            del self._open[max(depth, 1) :]
            self._append(kind, text, self._open[-1][1], place)
            self._open += [self._open[-1]] * (depth - len(self._open)) + [(index, index)]
        else:
            del self._open[depth + 1 :]
            item, introduction = self._open[-1]
            self._append(kind, text, item if kind == "paragraph" else introduction, place)
            if kind == "paragraph":
                self._open[-1] = (item, index)

    def code(self, text: str, depth: int = 0, line: int | None = None) -> None:
        """Adds a block for each line, as joining them could change what they do."""
        for offset, row in enumerate(text.split("\n")):
            self.add("code", row, depth, line=line and line + offset)

    def has_lead_in(self) -> bool:
        """Whether something would introduce a list that starts here."""
        return self._open[0][1] is not None

    def end_lists(self) -> None:
        self._open = [(None, None)]

    def end_sections(self) -> None:
        self._levels, self._section = (), ()
        self.end_lists()

    @contextmanager
    def aside(self) -> Iterator[None]:
        """After a box or a note, the section and the lists around it go on."""
        around = self._levels, self._section, list(self._open)
        yield
        if self._section != around[1]:
            self._demote_empty_section(0)
        self._levels, self._section, self._open = around

    def opens_with_heading(self) -> bool:
        return bool(self.blocks) and self.blocks[0].kind == "heading"

    def relocate(self, index: int, line: int | None) -> None:
        self.blocks[index] = replace(self.blocks[index], line=line)

    def document(self, name: str) -> Document:
        self._demote_empty_section(0)
        return Document(
            name,
            "\n".join(self.texts),
            title=one_line(self.title) or (self.texts[0] if self.opens_with_heading() else ""),
            date=self.date,
            speakers=tuple(self._speakers) if any(self._speakers) else (),
            pages=tuple(self._pages) if any(self._pages) else (),
            blocks=tuple(self.blocks),
        )

    def _demote_empty_section(self, next_level: int) -> None:
        """A line that is only set like a heading, and has nothing under it, is text."""
        is_empty = (
            self._levels and self.blocks[-1].kind == "heading" and self.blocks[-1].section == self._section
        )
        if is_empty and self._levels[-1] >= max(MINOR, next_level):
            self.blocks[-1] = replace(self.blocks[-1], kind="paragraph", section=self._section[:-1])

    def _append(self, kind: BlockKind, text: str, lead_in: int | None, place: Place) -> None:
        self._size += len(text)
        limits.check_text(self._size)
        self.texts.append(text)
        self.blocks.append(
            Block(kind, self._section, lead_in, place.get("line"), place.get("slide"), place.get("time"))
        )
        self._pages.append(place.get("page", 0))
        self._speakers.append(one_line(place.get("speaker", "")))
