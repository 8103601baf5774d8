"""What an experiment file may say. Any other key is refused."""

import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from qfsdb.base.arguments import MAX_WORDS
from qfsdb.base.errors import InputError, UsageError
from qfsdb.documents.decoding import decode
from qfsdb.metrics import DEFAULT_METRICS

MAX_BYTES = 1 << 20

Value = TypeVar("Value")


def _listed(value: Any) -> Any:
    return value if isinstance(value, list) else [value]


def _lists(value: Any) -> Any:
    return value if isinstance(value, list) and value and isinstance(value[0], list) else [_listed(value)]


def _named(value: Any) -> Any:
    return {"metric": value} if isinstance(value, str) else value


def _dotted(table: Any) -> Any:
    """TOML reads `essk.decay = 1` as a table within a table."""
    if not isinstance(table, dict):
        return table
    nested = {
        f"{key}.{name}": value
        for key, inner in table.items()
        if isinstance(inner, dict)
        for name, value in inner.items()
    }
    return {key: value for key, value in table.items() if not isinstance(value, dict)} | nested


# One value, or a list of them, which is an axis of the grid.
Axis = Annotated[list[Value], BeforeValidator(_listed), Field(min_length=1)]
ListAxis = Annotated[list[Annotated[list[Value], Field(min_length=1)]], BeforeValidator(_lists)]
Parameters = Annotated[dict[str, Axis[Any]], BeforeValidator(_dotted)]


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, defer_build=True)


class SystemEntry(_Table):
    name: str | None = Field(default=None, min_length=1)
    summarizer: Axis[str] | None = None
    measure: Axis[str] | None = None
    learner: Axis[str] | None = None
    features: ListAxis[str] | None = None
    without: Axis[str] | None = None
    cuts: ListAxis[float] | None = None
    against: Axis[Literal["statement", "question"]] | None = None
    parameters: Parameters = {}
    select: str | None = None


class MetricEntry(_Table):
    metric: str
    name: str | None = Field(default=None, min_length=1)
    parameters: Parameters = {}


NameOrEntry = Annotated[MetricEntry, BeforeValidator(_named)]


def default_metrics() -> list[MetricEntry]:
    return [MetricEntry(metric=name) for name in DEFAULT_METRICS]


def metric_entry(metric: str, name: str | None, parameters: dict[str, Any]) -> MetricEntry:
    """One that a command or a call gives, checked as a file's is."""
    try:
        return MetricEntry(metric=metric, name=name, parameters=parameters)
    except ValidationError as error:
        raise UsageError(f"{metric}: {_problem(error.errors()[0])}") from None


class RougeEntry(_Table):
    stemming: bool = True
    exceptions: bool = True
    split_prose: bool = True


class PluginsEntry(_Table):
    summarizers: dict[str, str] = {}
    metrics: dict[str, str] = {}
    measures: dict[str, str] = {}
    features: dict[str, str] = {}
    learners: dict[str, str] = {}


class ExperimentFile(_Table):
    description: str = ""
    words: int | None = Field(None, ge=1, le=MAX_WORDS)
    folds: int = Field(5, ge=2)
    seed: int = Field(0, ge=0, lt=2**31)
    metrics: Annotated[list[NameOrEntry], BeforeValidator(_listed)] = Field(default_factory=default_metrics)
    rouge: RougeEntry = Field(default_factory=RougeEntry)
    plugins: PluginsEntry = Field(default_factory=PluginsEntry)
    systems: list[SystemEntry] = Field(min_length=1)


def read_experiment_file(path: Path) -> ExperimentFile:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path}: an experiment file may have {MAX_BYTES:,} bytes at most")
        return ExperimentFile.model_validate(tomllib.loads(decode(path.read_bytes())))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path}: not valid TOML: {error}") from None
    except RecursionError:
        raise InputError(f"{path}: values are nested too deeply") from None
    except ValidationError as error:
        raise InputError(f"{path}: " + "; ".join(map(_problem, error.errors()))) from None


def _problem(error: Any) -> str:
    place = ".".join(str(part + 1) if isinstance(part, int) else part for part in error["loc"])
    if error["type"] == "extra_forbidden":
        tables: dict[str, type[_Table]] = {
            "systems": SystemEntry,
            "metrics": MetricEntry,
            "rouge": RougeEntry,
            "plugins": PluginsEntry,
        }
        table = tables[error["loc"][0]] if len(error["loc"]) > 1 else ExperimentFile
        return f"unknown key {place} (known there: {', '.join(table.model_fields)})"
    if place == "systems":
        return "each system needs a table that starts with the line [[systems]]"
    return f"{place}: {error['msg'].lower()}"
