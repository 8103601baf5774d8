"""What a job of each stage asks for, in the order of the flow. The planner writes these, and `stages` runs them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from qfsdb.pipeline.request_keys import Input, Inputs, Request, TextKeys
from qfsdb.registry import MethodCall
from qfsdb.store.records import StoredJob

# The passages that people marked: a document's index, two paragraphs and a quote.
Marks = Sequence[tuple[int, int, int, str]]


@dataclass(frozen=True, kw_only=True)
class Parse(Request):
    stage = "parse"
    modules = ("qfsdb.text.parser",)

    text: str
    model: str


@dataclass(frozen=True, kw_only=True)
class Embed(Request):
    stage = "embeddings"
    modules = ("qfsdb.text.embeddings",)

    parse: Input
    model: str


@dataclass(frozen=True, kw_only=True)
class Smooth(Request):
    stage = "smoothing"
    modules = ("qfsdb.summarizers.smoothing",)

    parse: Input


@dataclass(frozen=True, kw_only=True)
class Structures(Request):
    stage = "structures"
    modules = ("qfsdb.text.structures",)

    parse: Input


@dataclass(frozen=True, kw_only=True)
class Gather(Request):
    """Stands for one stage of many texts, so that later jobs have one input in place of hundreds.

    Either `parts` are parses, and `metadata` is the content key of their documents if they are a topic's; or
    they are what a `need` adds to the parses of a `set`.
    """

    stage = "gather"

    parts: Inputs
    metadata: str | None = ""
    need: str | None = None
    set: Input = None


@dataclass(frozen=True, kw_only=True)
class Senses(Request):
    stage = "senses"
    modules = ("qfsdb.text.senses",)

    set: Input


@dataclass(frozen=True, kw_only=True)
class Statements(Request):
    stage = "statements"
    modules = ("qfsdb.text.reformulation",)

    set: Input


@dataclass(frozen=True, kw_only=True)
class Pairs(Request):
    """`against` says what the `others` are: `reference`, `question` or `statement`."""

    stage = "pairs"

    measure: MethodCall
    against: str
    documents: Input
    others: Input
    needs: Inputs


@dataclass(frozen=True, kw_only=True)
class Labels(Request):
    stage = "labels"
    modules = ("qfsdb.similarity.labels",)

    measure: MethodCall
    cuts: Sequence[float]
    documents: Input
    pairs: Input


@dataclass(frozen=True, kw_only=True)
class Features(Request):
    """A question-free group has no `query`, so topics that share documents share the job."""

    stage = "features"

    group: MethodCall
    documents: Input
    needs: Inputs
    query: Input = None


@dataclass(frozen=True, kw_only=True)
class TrainingTopic:
    """A learner reads its `labels`, and a trainer all the rest."""

    documents: Input
    features: Inputs
    labels: Input = None
    query: Input = None
    needs: Inputs = ()
    references: Input = None
    group: int = 0
    evidence: Marks = ()


@dataclass(frozen=True, kw_only=True)
class Train(Request):
    """Has a `learner`, or a summarizer's own `trainer`. Each of the `topics` holds a TrainingTopic's fields.

    `library` is the release of scikit-learn behind a user's estimator, which another may not load.
    """

    stage = "train"

    topics: Inputs
    seed: int
    learner: MethodCall | None = None
    trainer: MethodCall | None = None
    library: str = ""


@dataclass(frozen=True, kw_only=True)
class Choose(Request):
    """`scores` holds each candidate's evaluations. `metric` may end in `:statistic`. A tie goes to the first."""

    stage = "choose"

    metric: str
    candidates: Sequence[str]
    scores: Inputs
    higher_is_better: bool = True


@dataclass(frozen=True, kw_only=True)
class Summarize(Request):
    stage = "summarize"

    summarizer: MethodCall
    words: int
    documents: Input
    query: Input
    needs: Inputs
    features: Inputs
    model: Input
    matches: Input
    references: Input
    granularity: str = ""
    texts: TextKeys | None = None
    context: Input = None


@dataclass(frozen=True, kw_only=True)
class Chosen(Request):
    """The summary of whichever of the `candidates` the `choice` fell on."""

    stage = "summarize"

    documents: Input
    choice: Input
    candidates: Inputs


@dataclass(frozen=True, kw_only=True)
class Import(Request):
    """The stored `text`, cut to `words` if they are given.

    For each line, `citations` are as written, and `cited` are the indexes of the documents that they name.
    """

    stage = "summarize"

    text: str
    words: int | None
    citations: Sequence[Sequence[str]] = ()
    cited: Sequence[Sequence[int]] = ()
    metadata: dict[str, Any] | None = None


@dataclass(frozen=True, kw_only=True)
class Evaluate(Request):
    """The scores go by `name`. `documents` and `references` are parses, for a metric that reads them.

    Without a `summary`, each of the `authors`' texts is cut to `limit` and scored against the others.
    """

    stage = "evaluate"

    metric: MethodCall
    name: str
    texts: TextKeys
    summary: Input
    limit: int | None = None
    authors: Sequence[str] = ()
    evidence: Marks = ()
    documents: Input = None
    references: Input = None
    needs: Inputs = ()


OF_TEXT = (Parse, Embed, Smooth, Structures, Gather, Senses, Statements)
_ALL = (*OF_TEXT, Pairs, Labels, Features, Train, Choose, Summarize, Chosen, Import, Evaluate)
STAGES = tuple(dict.fromkeys(each.stage for each in _ALL))


def request_of(job: StoredJob) -> Request:
    return next(each for each in _ALL if each.describes(job)).read(job)
