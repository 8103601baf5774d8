"""What every reader returns. All strings are clean: no NUL or other control character, no lone surrogate."""

import datetime
from dataclasses import dataclass


@dataclass(frozen=True)
class Document:
    """`text` has a paragraph a line, with single spaces and no blank lines.

    `speakers` and `pages` are empty, or hold one entry a paragraph.
    """

    id: str
    text: str
    title: str = ""
    source: str = ""
    date: datetime.date | None = None
    speakers: tuple[str, ...] = ()
    pages: tuple[int, ...] = ()


@dataclass(frozen=True)
class Reference:
    """A summary that a person wrote. ROUGE-L and ROUGE-W take each line of `text` as a sentence."""

    author: str
    text: str


@dataclass(frozen=True)
class Topic:
    """Has a question and at least one document; document ids and authors are unique within it."""

    id: str
    question: str
    documents: tuple[Document, ...]
    references: tuple[Reference, ...] = ()
    title: str = ""
    granularity: str = ""


@dataclass(frozen=True)
class Corpus:
    """`skipped` names each file or part that was left out, and why; `notes` is anything else worth saying."""

    name: str
    format: str
    words: int
    topics: tuple[Topic, ...]
    skipped: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
