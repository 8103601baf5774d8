"""What a summarizer is given, and what it returns."""

from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import Any

from qfsdb.corpora.values import Unit
from qfsdb.features.table import FeatureTable
from qfsdb.text.parsed import DocumentSet, Floats, ParsedDocument, ParsedTopic, count_words, cut


@dataclass(frozen=True)
class Texts:
    """A topic as plain strings. A field is filled only if the method `reads` it."""

    question: str = ""
    title: str = ""
    documents: tuple[str, ...] = ()
    references: tuple[str, ...] = ()
    units: tuple[Unit, ...] = ()

    @classmethod
    def of(cls, topic: ParsedTopic) -> "Texts":
        *title, question = map(_text_of, topic.query.documents)
        return cls(question, "".join(title), tuple(map(_text_of, topic.documents.documents)))

    def plain(self) -> dict[str, str | list[str]]:
        """As a user's function gets them."""
        lists = {
            "documents": self.documents,
            "references": self.references,
            "units": [u.text for u in self.units],
        }
        return {"question": self.question, "title": self.title} | {
            name: list(each) for name, each in lists.items()
        }


def _text_of(document: ParsedDocument) -> str:
    paragraphs = groupby(document.sentences, lambda sentence: sentence.paragraph)
    return "\n".join(" ".join(sentence.text for sentence in sentences) for _, sentences in paragraphs)


@dataclass(frozen=True)
class Task:
    """Beyond the topic and the word limit, a field is filled only if the summarizer's declaration asks.

    `matches` has a row a sentence and a column a question or statement; higher is closer.
    `references` is for summarizers marked as seeing them, with a document an author. `context` holds the lines
    of the system that picks this one's passages.
    """

    topic: ParsedTopic
    words: int
    features: FeatureTable | None = None
    model: Any = None
    matches: Floats | None = None
    references: DocumentSet | None = None
    texts: Texts = Texts()
    context: tuple["Line", ...] | None = None


@dataclass(frozen=True)
class Example:
    """A training topic. Topics with the same `group` share documents and must never predict each other.

    `marked` holds the sentences that people marked as evidence, if the collection has any.
    """

    topic: ParsedTopic
    features: FeatureTable
    references: DocumentSet
    group: int
    marked: frozenset[int] = frozenset()


@dataclass(frozen=True)
class Edit:
    """Replaces `start:end` of the original sentence. `kind` is `pronoun`, `marker` and so on."""

    start: int
    end: int
    replacement: str
    kind: str


@dataclass(frozen=True)
class Rewrite:
    """A sentence as it reads out of context: `text` is the original with `edits`, which are in order.

    `dangling` says that it still opens on a pronoun whose antecedent is in another sentence.
    """

    text: str
    edits: tuple[Edit, ...] = ()
    dangling: bool = False


@dataclass(frozen=True)
class Line:
    """A line of a summary, and the sentences of the topic's documents that it cites.

    An extracted line is its one source with `edits` applied, and shorter only if it was cut to the limit.
    `evidence` is what won it its place. A line may cite whole `documents`, by index. `citations` are as its
    author wrote them, those that name nothing included.
    """

    text: str
    sources: tuple[int, ...] = ()
    edits: tuple[Edit, ...] = ()
    evidence: tuple[str, ...] = ()
    documents: tuple[int, ...] = ()
    citations: tuple[str, ...] = ()

    @property
    def index(self) -> int:
        """The sentence that an extracted line quotes."""
        return self.sources[0]


@dataclass(frozen=True)
class Summary:
    """`scores` is finite, with a value a sentence, if the summarizer ranks sentences.

    `left_out` says why, for sentences not merely outranked. `notes` are what the reader must be told, such as
    that every sentence tied. `metadata` is JSON, and is stored with it.
    """

    lines: tuple[Line, ...]
    scores: Floats | None = None
    left_out: dict[int, str] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    metadata: dict[str, Any] = field(default_factory=dict)

    @property
    def text(self) -> str:
        return "\n".join(line.text for line in self.lines)

    def cut_to(self, words: int) -> "Summary":
        """The same within a word limit, with a note if it was cut or is empty."""
        if not (length := count_words(self.text)):
            return replace(self, notes=(*self.notes, "empty"))
        if length <= words:
            return self
        texts = cut(self.text, words).split("\n")
        lines = tuple(replace(line, text=text) for line, text in zip(self.lines, texts))
        return replace(self, lines=lines, notes=(*self.notes, f"cut to the limit of {words} words"))
