"""What a summarizer is given, and what it returns."""

from dataclasses import dataclass, field
from typing import Any

from qfsdb.features.table import FeatureTable
from qfsdb.text.parsed import DocumentSet, Floats, ParsedTopic


@dataclass(frozen=True)
class Task:
    """Beyond the topic and the word limit, a field is filled only if the summarizer's declaration asks.

    `matches` has a row a sentence and a column a question or statement; higher is closer.
    `references` is for summarizers marked as seeing them, with a document an author.
    """

    topic: ParsedTopic
    words: int
    features: FeatureTable | None = None
    model: Any = None
    matches: Floats | None = None
    references: DocumentSet | None = None


@dataclass(frozen=True)
class Example:
    """A training topic. Topics with the same `group` share documents and must never predict each other."""

    topic: ParsedTopic
    features: FeatureTable
    references: DocumentSet
    group: int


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
class Pick:
    """A line of the summary: sentence `index` of the topic's documents, with `edits` applied.

    `text` is shorter than that only when it was cut to the limit. `evidence` is what won it its place.
    """

    index: int
    text: str
    edits: tuple[Edit, ...] = ()
    evidence: tuple[str, ...] = ()


@dataclass(frozen=True)
class Summary:
    """`scores` is finite, with a value a sentence. `left_out` says why, for sentences not merely outranked.

    `notes` are what the reader must be told, such as that every sentence tied.
    """

    picks: tuple[Pick, ...]
    scores: Floats
    left_out: dict[int, str] = field(default_factory=dict)
    notes: tuple[str, ...] = ()

    @property
    def text(self) -> str:
        return "\n".join(pick.text for pick in self.picks)
