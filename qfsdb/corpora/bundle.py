"""A bundle: runs' settings, scores and ratings as one JSON object, with no corpus text. Reading one runs no code.

What has a default here may be absent, as it is from the bundles of the first release.
"""

import json
from collections import Counter
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError, model_validator

from qfsdb.base.arguments import MAX_WORDS
from qfsdb.base.errors import InputError
from qfsdb.corpora.records import NAME_BYTES
from qfsdb.documents.file import single_file

LAYOUT = 2


def _short(name: str) -> str:
    if len(name.encode()) > NAME_BYTES:
        raise ValueError(f"a name may have {NAME_BYTES} bytes at most")
    return name


Label = Annotated[str, AfterValidator(_short)]
Name = Annotated[Label, Field(min_length=1)]
Count = Annotated[int, Field(ge=0, lt=2**31)]
Limit = Annotated[int, Field(ge=1, le=MAX_WORDS)]
Length = Annotated[float, Field(ge=0, lt=2**31)]
# Sums and squares of these stay finite.
Number = Annotated[float, Field(gt=-1e100, lt=1e100)]
# By metric, then by statistic.
Scores = dict[str, Annotated[dict[str, Number], Field(min_length=1)]]


class _Part(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)


class BundledTopic(_Part):
    group: Count
    has_references: bool = True
    granularity: str = ""
    metadata: dict[str, Any] = {}


class BundledCollection(_Part):
    name: Name
    hash: Name
    words: Limit
    topics: dict[Name, BundledTopic] | None = None


class Mark(_Part):
    """One that is not the summary's `own` was given to the same text under another system's name."""

    criterion: Name
    rating: Number
    rater: Label = ""
    unit: Label = ""
    own: bool = True


class BundledSummary(_Part):
    """`hash` is of its text. `uncut` holds its scores as it was rated, if that was before the limit cut it.

    A metric that saw another length than `words` has it in `lengths`. One that is not `in_run` was only judged.
    """

    hash: Name | None = None
    fold: Count | None = None
    words: Length | None = None
    scores: Scores = {}
    lengths: dict[str, Length] = {}
    uncut: Scores = {}
    uncut_words: Length | None = None
    ratings: list[Mark] = []
    in_run: bool = True


class Family(_Part):
    """Metrics that were computed together, and how many topics they could score."""

    metrics: list[Name]
    higher_is_better: bool
    topics: Count


class BundledRun(_Part):
    """`metrics` holds signatures. A system that was only judged has no `summarizer`."""

    experiment: Name
    system: Name
    collection: Name
    topics: dict[Name, BundledSummary]
    metrics: dict[Name, str]
    families: dict[Name, Family] | None = None
    lower_is_better: list[Name] = []  # of the imported metrics, which have no family
    key: str | None = None
    summarizer: str | None = None
    measure: str | None = None
    learner: str | None = None
    features: list[str] = []
    split: str = "unknown"
    word_limit: Limit | None = None
    parameters: dict[str, Any] = {}
    scorer: dict[str, bool] = {}
    sees_references: bool = False
    versions: dict[str, Any] = {}

    @model_validator(mode="after")
    def _has_whole_families(self) -> Self:
        members = [metric for family in (self.families or {}).values() for metric in family.metrics]
        if len(set(members)) < len(members) or not self.metrics.keys() >= set(members):
            raise ValueError("a computed metric must have one family, and a signature")
        if members and self.summarizer is None:
            raise ValueError("computed metrics need a run, and this has no summarizer")
        for name in {
            name for each in self.topics.values() for m, own in each.scores.items() for name in (m, *own)
        }:
            _short(name)
        return self


class Bundle(_Part):
    qfsdb: str
    layout: int = Field(1, le=LAYOUT)
    collections: list[BundledCollection]
    runs: list[BundledRun] = Field(min_length=1)

    @model_validator(mode="after")
    def _names_agree(self) -> Self:
        collections = {each.name: each for each in self.collections}
        names = Counter((run.experiment, run.system, run.collection) for run in self.runs)
        if len(collections) < len(self.collections) or len(names) < len(self.runs):
            raise ValueError("it lists a collection or a run twice")
        for run in self.runs:
            if run.collection not in collections:
                raise ValueError(
                    f"{run.system} is on the collection {run.collection}, which it does not list"
                )
            known = collections[run.collection].topics
            if known is not None and (unknown := run.topics.keys() - known.keys()):
                raise ValueError(f"{run.system} has the topic {min(unknown)}, which {run.collection} lacks")
        return self


def read_bundle(path: Path) -> Bundle:
    content = single_file(path).data()
    try:
        # A shell may have saved it as UTF-16, or with a byte order mark.
        return Bundle.model_validate_json(content.decode(json.detect_encoding(content)))
    except UnicodeDecodeError:
        raise InputError(
            f"{path}: not a bundle, which is the JSON that `qfsdb export bundle` writes"
        ) from None
    except ValidationError as error:
        first = error.errors()[0]
        if first["loc"] == ("layout",):
            raise InputError(f"{path}: a newer qfsdb wrote this bundle; upgrade to read it") from None
        place = "".join(f"{each}: " for each in first["loc"])[:300]
        raise InputError(
            f"{path}: not a whole bundle, as `qfsdb export bundle` writes it: {place}{first['msg']}"
        ) from None
