"""The plain values that the planner and the store hand to each other."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from qfsdb.base.keys import content_key
from qfsdb.corpora.values import Evidence, Unit

if TYPE_CHECKING:
    from qfsdb.backends.chat.values import Cost

Settings = dict[str, Any]
# The experiment, the summarizer and the split of summaries that were made elsewhere.
IMPORTED = "imported"


class StoredText(NamedTuple):
    id: int
    key: str
    size: int


@dataclass(frozen=True, eq=False)
class StoredDocumentSet:
    """`texts` and `names` hold each distinct text once, in order: methods see a repeated story one time.

    `indexes` says which of them each name means, the names of repeats included.
    """

    id: int
    content_key: str
    texts: tuple[StoredText, ...]
    names: tuple[str, ...]
    indexes: Mapping[str, int] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class StoredTopic:
    """`query` is the title, if there is one, and the question.

    A topic outside any collection has no `id` and no `group`. `sketches` are its collection's, by text id.
    """

    id: int | None
    collection: str
    name: str
    query: tuple[StoredText, ...]
    documents: StoredDocumentSet
    references: tuple[StoredText, ...] = ()
    granularity: str = ""
    units: tuple[Unit, ...] = ()
    evidence: tuple[Evidence, ...] = ()
    group: int | None = None
    sketches: Mapping[int, bytes] = field(default_factory=dict, repr=False)


class StoredImport(NamedTuple):
    """An imported summary: its length in `words`, the `limit` that it is cut to, and each line's citations."""

    text: StoredText
    words: int
    limit: int
    citations: tuple[tuple[str, ...], ...]
    metadata: dict[str, Any]


class StoredCollection(NamedTuple):
    id: int
    name: str
    key: str
    format: str
    words: int


@dataclass(eq=False)
class Job:
    """`inputs` holds other jobs, in any nesting of lists and dicts. Stage, settings and inputs make the key.

    `size` is the characters of text behind it, and `order` its place in the queue. The store fills in `id`,
    `state` and `software_id`.
    """

    stage: str
    settings: Settings
    inputs: dict[str, Any]
    label: str
    size: int = 0
    order: int = 0
    time_limit: float | None = None
    id: int = 0
    state: str = "pending"
    software_id: int = 0
    key: str = field(init=False)
    dependencies: list["Job"] = field(init=False, repr=False)

    def __post_init__(self) -> None:
        met: dict[Job, None] = {}

        def key_of(job: Job) -> str:
            met[job] = None
            return job.key

        self.key = content_key([self.stage, self.settings, self.inputs], key_of)
        self.dependencies = list(met)

    @classmethod
    def stored(cls, job_id: int, key: str, state: str) -> "Job":
        """Stands for a job that an earlier plan made, as an input of new ones."""
        job = cls("", {}, {}, "", id=job_id, state=state)
        job.key = key
        return job

    def inputs_by_id(self) -> Any:
        return json.loads(json.dumps(self.inputs, default=lambda job: job.id))


class StoredJob(NamedTuple):
    """A job as a worker reads it: `inputs` holds ids."""

    id: int
    stage: str
    settings: Settings
    inputs: dict[str, Any]


class RunFold(NamedTuple):
    """`fitted` makes the model, or the choice among candidates."""

    number: int | None
    fitted: Job
    training: tuple[StoredTopic, ...]


class RunTopic(NamedTuple):
    """The references have no `summary`. An import that was cut is also kept `uncut`, as people rated it."""

    topic: str
    fold: int | None
    summary: Job | None
    uncut: Job | None = None
    uncut_text: StoredText | None = None


class ScoredTopic(NamedTuple):
    topic: str
    score: Job
    uncut_score: Job | None


@dataclass(frozen=True)
class Evaluation:
    """One metric's scores of one run. `scorable` counts the collection's topics that it could score."""

    name: str
    signatures: dict[str, str]
    higher_is_better: bool
    scorable: int
    topics: tuple[ScoredTopic, ...]

    @cached_property
    def key(self) -> str:
        return content_key(
            [self.signatures, self.higher_is_better, self.scorable, self.topics], lambda job: job.key
        )


@dataclass(frozen=True)
class Run:
    """One system on one collection. `columns` are its settings, as the `runs` table names them.

    Its `evaluations` are no part of its key, so adding a metric leaves it the same run.
    """

    system: str
    collection: StoredCollection
    trained_on: tuple[StoredCollection, ...]
    columns: Settings
    folds: tuple[RunFold, ...]
    topics: tuple[RunTopic, ...]
    evaluations: tuple[Evaluation, ...]

    @cached_property
    def key(self) -> str:
        return content_key([self.collection, self.trained_on, self.columns, self.topics], lambda job: job.key)


@dataclass
class Plan:
    """`jobs` come after their inputs. The links say which job describes each text and topic.

    `costs` has an estimate for each job that asks a chat model.
    """

    jobs: dict[str, Job] = field(default_factory=dict)
    text_links: dict[tuple[int, str], Job] = field(default_factory=dict)
    topic_links: dict[tuple[int, str], Job] = field(default_factory=dict)
    runs: list[Run] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    costs: dict[Job, "Cost"] = field(default_factory=dict)
