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


@dataclass(frozen=True)
class ImportedSummary:
    """`topic` is as the file spells it. `text` keeps its lines and may be empty. `where` is for messages."""

    topic: str
    system: str | None
    text: str
    where: str


@dataclass(frozen=True)
class Rating:
    topic: str
    system: str
    criterion: str
    rating: float


@dataclass(frozen=True)
class Contributor:
    """`reference` counts from 0. `position` is the percentage of that reference that comes before it."""

    reference: int
    position: float
    text: str


@dataclass(frozen=True)
class Scu:
    """A summary content unit. It has at least one contributor, and may have two from one reference."""

    uid: int
    label: str
    contributors: tuple[Contributor, ...]


@dataclass(frozen=True)
class Pyramid:
    topic: str
    references: int
    scus: tuple[Scu, ...]


@dataclass(frozen=True)
class Match:
    """A piece of a summary that expresses the SCU `uid`, or none if that is 0. `position` is 0 to 100."""

    uid: int
    position: float
    text: str


@dataclass(frozen=True)
class PeerAnnotation:
    topic: str
    system: str
    text: str
    matches: tuple[Match, ...]
