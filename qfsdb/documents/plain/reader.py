"""Makes the blocks of a text file."""

import re
from collections.abc import Iterator
from itertools import zip_longest

from qfsdb.documents.hyphens import divides_words, joined, vocabulary_of
from qfsdb.documents.newswire import parse_article
from qfsdb.documents.outline import MINOR, Outline
from qfsdb.documents.paragraphs import (
    indent,
    paragraph_rows,
    unwrap,
    usual_margin,
    without_bullet,
)
from qfsdb.documents.plain.chunks import QUOTED, Chunk, chunks_of, looks_like_code, unframed
from qfsdb.documents.plain.headings import Headings, without_contents
from qfsdb.documents.plain.pages import without_running_headers

_LOG_ENTRY = re.compile(r"\[?(\d{4}-\d\d-\d\d[T ]|\w{3} +\d\d? )?\d\d:\d\d")
_NOTE_MARK = re.compile(r" ?\^\[\d{1,3}\]")  # as text browsers write a raised one
_HYPHENS_AND_SPACES = str.maketrans("\u2010\xa0", "- ")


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
    """Reads text by its layout. `numbered` is false if its lines are not those of the file."""
    lines = unframed([line.rstrip().expandtabs() for line in text.translate(_HYPHENS_AND_SPACES).split("\n")])
    chunks = without_contents(without_running_headers(list(chunks_of(lines))))
    reader = _Reader(outline, lines, numbered)
    for chunk, following in zip_longest(chunks, chunks[1:]):
        reader.read(chunk, following)


class _Reader:
    def __init__(self, outline: Outline, lines: list[str], numbered: bool) -> None:
        self.outline, self.numbered = outline, numbered
        self.margin, self.vocabulary = usual_margin(lines), vocabulary_of(lines)
        self.is_typeset = divides_words(lines, self.vocabulary)
        self.headings = Headings(outline)
        self.items: list[int] = []  # the indents of the open list items
        self.body_indent = 0

    def read(self, chunk: Chunk, following: Chunk | None) -> None:
        line = chunk.line if self.numbered else None
        is_set_in = bool(self.outline.texts) and chunk.indent > self.body_indent + 1
        if (level := self.headings.level(chunk, following)) is not None:
            self.outline.heading(self.joined(chunk.rows), level, line=line)
            self.items.clear()
        elif chunk.kind == "text" and all(map(QUOTED.match, chunk.rows)):
            for paragraph in unwrap("\n".join(QUOTED.sub("", row) for row in chunk.rows)):
                self.outline.add("paragraph", f"> {paragraph}", line=line)
        elif _NOTE_MARK.match(chunk.text) and chunk.kind == "text":
            self.outline.add("note", self.joined(chunk.rows), line=line)
        elif chunk.kind == "code" or looks_like_code(chunk.rows, is_set_in):
            self.outline.code("\n".join(chunk.rows), len(self.items), line)
        else:
            for offset, rows, is_item in _paragraphs(chunk.rows, self.margin):
                self.paragraph(rows, is_item, line and line + offset)

    def paragraph(self, rows: list[str], is_item: bool, line: int | None) -> None:
        self.body_indent, text = indent(rows[0]), self.joined(rows)
        while self.items and self.items[-1] >= self.body_indent:
            self.items.pop()
        if text.endswith("?::"):  # a question as AsciiDoc's term
            self.outline.heading(text[:-2], MINOR, line=line)
        elif not self.items and (run_in := self.headings.run_in(text, self.body_indent)):
            title, level = run_in
            self.outline.heading(title, level, line=line)
            self.outline.add("paragraph", text[len(title) :], line=line)
        elif is_item:
            self.items.append(self.body_indent)
            self.headings.note_item(text, self.body_indent)
            self.outline.add("item", without_bullet(text).removesuffix("::"), len(self.items), line=line)
        else:
            self.outline.add("paragraph", text, len(self.items), line=line)

    def joined(self, rows: list[str]) -> str:
        return _NOTE_MARK.sub("", joined([row.strip() for row in rows], self.vocabulary, self.is_typeset))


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
