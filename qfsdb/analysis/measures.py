"""What systems are measured by (a metric's statistic, a rating criterion, length or cost), and its values by topic."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import fmean
from typing import NamedTuple

from qfsdb.analysis.naming import System
from qfsdb.base.arguments import Names, as_names
from qfsdb.base.errors import UsageError
from qfsdb.base.messages import listed
from qfsdb.store.plain_sql import Reader, rows_of
from qfsdb.store.results import NamedRun, RunMeasure, selection

# DUC's three, then ours.
_USUAL_METRICS = ("rouge-2", "rouge-su4", "rouge-1", "content", "support")
STANDARD_STATISTICS = ("recall", "precision", "f1")
# What a chat model cost.
USAGE = ("prompt_tokens", "completion_tokens", "seconds")

_RATING = "rating:"


@dataclass(frozen=True)
class Measure:
    """`kind` is `metric`, `rating` or `amount`, and `key` is its name in the views.

    `name` is what a user types: a criterion that shares a metric's name is `rating:NAME`. `statistic` is the one in
    use, of all its `statistics`; `is_chosen` says that the user asked for it.
    """

    name: str
    kind: str
    key: str
    statistics: tuple[str, ...] = ("value",)
    statistic: str = "value"
    higher_is_better: bool = True
    is_chosen: bool = False

    @property
    def label(self) -> str:
        return self.name if self.statistics == ("value",) else f"{self.name} {self.statistic}"

    def of(self, run: NamedRun) -> RunMeasure | None:
        return run.measures.get((self.kind, self.key))

    def is_pending(self, system: System) -> bool:
        """Whether the system lacks it for now, and has work pending that would give it."""
        if self.runs_of(system):
            return False
        if self.kind == "amount":
            return system.pending
        return any((held := self.of(run)) and held.pending for run in system.runs)

    def runs_of(self, system: System) -> list[NamedRun]:
        """A run for each of the system's seeds, under an experiment that has finished this measure; or none."""
        runs: dict[int | None, NamedRun] = {}
        for run in filter(self._is_finished, system.runs):
            runs.setdefault(run.run_id, run)
        return list(runs.values()) if len(runs) == system.seeds else []

    def _is_finished(self, run: NamedRun) -> bool:
        if self.kind == "amount":
            return not run.pending
        held = self.of(run)
        return bool(held and held.statistics and not held.pending)


class TopicValue(NamedTuple):
    """`value` is the mean of `by_seed`. `words` is the summary's length, if that is known."""

    value: float
    words: float | None
    by_seed: tuple[float, ...]


def all_measures(runs: Sequence[NamedRun]) -> dict[str, Measure]:
    """By name, each with its default statistic: `f1`, else `value`, else its first."""
    held = defaultdict(list)
    for run in runs:
        for pair, each in run.measures.items():
            held[pair].append(each)
    amounts = ("words", *USAGE) if any(run.is_chat for run in runs) else ("words",)
    found = {name: Measure(name, "amount", name, higher_is_better=False) for name in amounts}
    for (kind, key), versions in sorted(held.items()):
        statistics = tuple(dict.fromkeys(name for each in versions for name in each.statistics))
        default = next(name for name in ("f1", "value", *statistics) if name in statistics or not statistics)
        name = _RATING + key if kind == "rating" and key in found else key
        found[name] = Measure(name, kind, key, statistics, default, versions[0].higher_is_better)
    return found


def find_measures(runs: Sequence[NamedRun], names: Names, statistic: str | None = None) -> list[Measure]:
    """What each name means: METRIC, METRIC:STATISTIC, CRITERION, rating:CRITERION or an amount such as `words`.

    `statistic` goes to those that have several.
    """
    known = all_measures(runs)
    spellings = {_RATING + each.key: each for each in known.values() if each.kind == "rating"} | known
    found = []
    for name in as_names(names):
        metric, _, own = name.rpartition(":")
        if name in spellings:
            found.append(_with_statistic(spellings[name], statistic, is_shared=True))
        elif metric in spellings:
            found.append(_with_statistic(spellings[metric], own, is_shared=False))
        elif _is_standard(name):
            found.append(Measure(name, "metric", name, (), "f1"))
        else:
            ordered = sorted(known, key=lambda each: each.startswith("rouge-"))
            raise UsageError(
                f"unknown metric {name!r}: nothing here has scores of it, and `qfsdb score --metric NAME` adds one "
                f"(known: {listed(ordered, 60)})"
            )
    if not found:
        raise UsageError("name a metric")
    if statistic not in (None, *STANDARD_STATISTICS, *(name for each in found for name in each.statistics)):
        raise UsageError(f"{listed([each.name for each in found])}: no statistic {statistic!r}")
    return list(dict.fromkeys(found))


def default_metrics(runs: Sequence[NamedRun]) -> list[str]:
    """The usual metrics that the runs have; failing that, the first few measures that they do have."""
    known = all_measures(runs)
    usual = [name for name in _USUAL_METRICS if name in known and known[name].kind == "metric"]
    others = [name for name, each in known.items() if each.kind != "amount"]
    return usual or others[: len(_USUAL_METRICS)] or ["words"]


def one_measure(runs: Sequence[NamedRun], name: str | None, statistic: str | None = None) -> Measure:
    """What the name means, or without one the first of the default metrics."""
    first, *others = find_measures(runs, name or default_metrics(runs)[0], statistic)
    if others:
        raise UsageError("name only one metric here")
    return first


def require_scores(systems: Sequence[System], measures: Sequence[Measure]) -> None:
    """Refuses a name that has one of the measures pending, or lacks it on all its collections."""
    for measure in measures:
        if unfinished := [each.name for each in systems if measure.is_pending(each)]:
            raise UsageError(
                f"{listed(unfinished)}: not finished; `qfsdb jobs run` (or `score`) completes the work"
            )
        scored = {each.name for each in systems if measure.runs_of(each)}
        if lacking := list(dict.fromkeys(each.name for each in systems if each.name not in scored)):
            raise UsageError(f"{listed(lacking)}: no scores of {measure.name}")


def topic_values(
    connection: Reader, systems: Sequence[System], measure: Measure
) -> dict[System, dict[str, TopicValue]]:
    """By topic. A system with several seeds has the topics that all of them have."""
    by_run: dict[tuple[str, ...], dict[str, tuple[float, float | None]]] = defaultdict(dict)
    for experiment, name, collection, topic, value, words in rows_of(
        connection, values_sql(systems, measure)
    ):
        if value is not None:
            by_run[experiment, name, collection][topic] = float(value), words
    return {each: _pooled([by_run[run.names] for run in measure.runs_of(each)]) for each in systems}


def values_sql(systems: Sequence[System], measure: Measure) -> str:
    """The query that `topic_values` runs."""
    runs = [run for each in systems for run in measure.runs_of(each)]
    names = "experiment, system, collection, topic"
    with_words = f"left join summary_words using ({names})"
    if measure.kind == "metric":
        only = {"metric": [measure.key], "statistic": [measure.statistic]}
        return selection("scores", f"{names}, value, words", runs, **only)
    if measure.kind == "rating":
        columns = f"{names}, rating as value, words"
        return selection(f"summary_ratings {with_words}", columns, runs, criterion=[measure.key])
    view = "summary_words" if measure.key == "words" else f"llm_usage {with_words}"
    return selection(view, f"{names}, {measure.key} as value, words", runs)


def mean_words(values: Sequence[float | None]) -> float | None:
    known = [each for each in values if each is not None]
    return fmean(known) if known else None


def _is_standard(name: str) -> bool:
    """These may be named where nothing has them, as on a collection without references."""
    from qfsdb.metrics.rouge.names import METRICS, PYRAMID_METRICS

    return name in (*METRICS, *PYRAMID_METRICS)


def _with_statistic(measure: Measure, statistic: str | None, *, is_shared: bool) -> Measure:
    if statistic is None or not measure.statistics or (is_shared and measure.statistics == ("value",)):
        return measure
    if statistic not in measure.statistics:
        raise UsageError(
            f"{measure.name} has no statistic {statistic!r} (known: {', '.join(measure.statistics)}); "
            "--metric NAME:STATISTIC gives each metric its own"
        )
    return replace(measure, statistic=statistic, is_chosen=True)


def _pooled(seeds: Sequence[dict[str, tuple[float, float | None]]]) -> dict[str, TopicValue]:
    if len(seeds) < 2:
        return {
            topic: TopicValue(value, words, (value,))
            for each in seeds
            for topic, (value, words) in each.items()
        }
    pooled = {}
    for topic in seeds[0]:
        if all(topic in each for each in seeds):
            values, words = zip(*(each[topic] for each in seeds))
            pooled[topic] = TopicValue(fmean(values), mean_words(words), values)
    return pooled
