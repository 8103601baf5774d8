"""SQuALITY as published, as text or HTML: a story a line, with several questions. Each question is a topic."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from qfsdb.corpora.building import CorpusBuilder
from qfsdb.corpora.records import Record
from qfsdb.corpora.tables import Table
from qfsdb.corpora.values import Reference, Topic
from qfsdb.documents import limits
from qfsdb.documents.cleaning import clean, tidy_lines
from qfsdb.documents.outline import Outline
from qfsdb.documents.paragraphs import BLANK_LINE, blocks
from qfsdb.documents.values import Document
from qfsdb.text.blocks import Block

_OPENING_MARKUP = re.compile(r"(?:\s*<[!?A-Za-z][^<>]*>)+")
_CLOSING_TAG = re.compile(r"</(p|div|h[1-6]|body|html)>", re.IGNORECASE)
# What Project Gutenberg and the magazines put round a title.
_NOT_TITLE = re.compile(r"\*|\[|by\b|illustrated|produced by|.*proofreading|.*gutenberg", re.IGNORECASE)
_MAGAZINE = re.compile(r"produced from ([A-Z][^.\]]{1,60}?),? [A-Z][a-z]+(?:-[A-Z][a-z]+)?,? [0-9]{4}")
_CHAPTER = re.compile(r"((CHAPTER|Chapter|PART|Part) ([IVX]+|[0-9]+)|[IVX]+)\.?")
_MARGIN = 70
_FRONT_LINES, _FRONT_CHARACTERS, _TITLE_WORDS = 6, 3000, 10


def add_topics(corpus: CorpusBuilder, table: Table) -> None:
    for record in table:
        story = _story(record)
        for question in record.children("questions"):
            references = tuple(_references(question))
            topic = Topic(
                f"{story.id}-{question.number}", question.line("question_text"), (story,), references
            )
            corpus.add(topic, record.where)


def _story(record: Record) -> Document:
    name, raw = record.child("metadata").line("passage_id"), record.text("document")
    markup = _OPENING_MARKUP.match(raw)
    if markup and _CLOSING_TAG.search(raw):
        paragraphs = _from_html(raw, record.where)
        raw = "\n".join(paragraphs)
    elif markup:  # version 1 keeps the page's declaration, and has no blank line between paragraphs
        raw = raw[markup.end() :]
        paragraphs = blocks(raw) if len(BLANK_LINE.findall(raw)) > raw.count("\n") / 50 else _unwrapped(raw)
    else:
        paragraphs = blocks(raw)
    front = tidy_lines(raw[:_FRONT_CHARACTERS]).split("\n")
    magazine = _MAGAZINE.search(" ".join(front))
    source = magazine[1] if magazine else ""
    return Document(name, "\n".join(paragraphs), _title(front), source, blocks=_chapters(paragraphs))


def _from_html(html: str, where: str) -> list[str]:
    from qfsdb.documents.html.tree import read_html

    outline = Outline()
    with limits.naming(where):
        read_html(clean(html), outline)
    return outline.texts


def _unwrapped(text: str) -> list[str]:
    """Paragraphs from lines that are broken at the margin, and also round each word in italics."""
    paragraphs: list[list[str]] = []
    for previous, line in pairwise(["", *tidy_lines(text).split("\n")]):
        is_open = (
            previous[-1:].islower() or previous.endswith(",") or line[:1].islower() or line[:1] in ".,;:!?"
        )
        is_full = len(previous) + 1 + len(line.partition(" ")[0]) > _MARGIN and not line.startswith('"')
        if not previous or not (is_open or is_full):
            paragraphs.append([])
        paragraphs[-1].append(line)
    return list(map(" ".join, paragraphs))


def _title(front: list[str]) -> str:
    """The first short line, if a byline, a chapter or a transcriber's note shows that there is front matter."""
    if not any(_NOT_TITLE.match(line) or _CHAPTER.fullmatch(line) for line in front[: 2 * _FRONT_LINES]):
        return ""
    short = (line for line in front[:_FRONT_LINES] if len(line.split()) <= _TITLE_WORDS)
    return next((line for line in short if not _NOT_TITLE.match(line) and not _CHAPTER.fullmatch(line)), "")


def _chapters(paragraphs: list[str]) -> tuple[Block, ...]:
    headings = [number for number, text in enumerate(paragraphs) if _CHAPTER.fullmatch(text)]
    # A word in italics is at times a paragraph of its own, so "I" counts only as the first of several.
    headings = [n for n in headings if paragraphs[n] != "I" or (n == headings[0] and "II" in paragraphs[n:])]
    found, current = [], Block()
    for number, text in enumerate(paragraphs if headings else ()):
        if number in headings:
            current = Block(section=(text,))
        found.append(Block("heading", (text,)) if number in headings else current)
    return tuple(found)


def _references(question: Record) -> Iterator[Reference]:
    written: Counter[str] = Counter()
    for response in question.children("responses", []):
        worker = response.line("worker_id", str(response.number))
        written[worker] += 1
        author = worker if written[worker] == 1 else f"{worker}-{written[worker]}"
        yield Reference(author, tidy_lines(response.text("response_text")))
