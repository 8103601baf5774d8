"""Each system's mean of a measure, and the order that it puts them in."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from statistics import fmean
from typing import NamedTuple

from qfsdb.analysis.measures import Measure, mean_words, topic_values, values_sql
from qfsdb.analysis.naming import System
from qfsdb.analysis.slices import Slice
from qfsdb.store.plain_sql import Reader, rows_of
from qfsdb.store.results import selection


class Mean(NamedTuple):
    """`values` is by statistic. `missing_topics` could have been scored, and were not."""

    values: Mapping[str, float]
    topics: int
    missing_topics: int
    words: float | None


Means = dict[Measure, dict[System, Mean]]


def mean_values(
    connection: Reader, systems: Sequence[System], measures: Sequence[Measure], slices: Sequence[Slice]
) -> dict[Slice, Means]:
    """A system that lacks a measure, or has it pending, is left out of that one."""
    stored = _stored_means(connection, systems, _in_view(systems, measures, slices))
    found: dict[Slice, Means] = {part: {} for part in slices}
    for measure in measures:
        if measure in stored:
            for part in slices:
                found[part][measure] = {
                    system: mean
                    for system, mean in stored[measure].items()
                    if system.collection == part.collection
                }
        else:
            for part, means in _means_of_topics(connection, systems, measure, slices).items():
                found[part][measure] = means
    return found


def means_sql(systems: Sequence[System], measures: Sequence[Measure], slices: Sequence[Slice]) -> list[str]:
    """The queries that `mean_values` runs."""
    stored = _in_view(systems, measures, slices)
    queries = [values_sql(systems, each) for each in measures if each not in stored]
    return [_stored_sql(systems, stored), *queries] if stored else queries


def ranked(means: Means) -> list[System]:
    """Real systems, best first by the first measure that any has; then incomplete ones; then the yardsticks."""
    systems = list(dict.fromkeys(system for of_measure in means.values() for system in of_measure))
    if not systems:
        return []
    measure = ranking_measure(means)

    def place(system: System) -> tuple[float, ...]:
        if not (mean := means[measure].get(system)) or measure.statistic not in mean.values:
            return system.sees_references, float("inf")
        value = mean.values[measure.statistic]
        return system.sees_references, mean.missing_topics, -value if measure.higher_is_better else value

    return sorted(systems, key=place)


def ranking_measure(means: Means) -> Measure:
    return next(measure for measure, of_measure in means.items() if of_measure)


def is_complete(system: System, means: Means) -> bool:
    """Whether it has the ranking measure on every topic that could have it."""
    mean = means[ranking_measure(means)].get(system)
    return mean is not None and not mean.missing_topics


def _in_view(
    systems: Sequence[System], measures: Sequence[Measure], slices: Sequence[Slice]
) -> list[Measure]:
    """The metrics whose means the view `mean_scores` has, which saves fetching every topic's.

    Not imported ones: the view expects those of every topic, where NIST made pyramids for only half.
    """
    if any(each.value is not None for each in slices) or any(each.seeds > 1 for each in systems):
        return []
    runs = [run for each in systems for run in each.runs]
    return [each for each in measures if any((held := each.of(run)) and held.family for run in runs)]


def _stored_sql(systems: Sequence[System], measures: Sequence[Measure]) -> str:
    runs = list(
        dict.fromkeys(run for measure in measures for each in systems for run in measure.runs_of(each))
    )
    columns = "experiment, system, collection, metric, statistic, value, topics, missing_topics, mean_words"
    return selection("mean_scores", columns, runs, metric=[each.key for each in measures])


def _stored_means(connection: Reader, systems: Sequence[System], metrics: Sequence[Measure]) -> Means:
    if not metrics:
        return {}
    stored: dict[tuple[str, ...], dict[str, tuple[float, int, int, float]]] = defaultdict(dict)
    for row in rows_of(connection, _stored_sql(systems, metrics)):
        stored[row[:4]][row[4]] = row[5:]
    return {
        measure: {
            system: Mean({name: row[0] for name, row in rows.items()}, *rows[measure.statistic][1:])
            for system in systems
            for run in measure.runs_of(system)
            if measure.statistic in (rows := stored[*run.names, measure.key])
        }
        for measure in metrics
    }


def _means_of_topics(
    connection: Reader, systems: Sequence[System], measure: Measure, slices: Sequence[Slice]
) -> dict[Slice, dict[System, Mean]]:
    by_statistic = {
        name: topic_values(connection, systems, replace(measure, statistic=name))
        for name in dict.fromkeys((*measure.statistics, measure.statistic))
    }
    found: dict[Slice, dict[System, Mean]] = {each: {} for each in slices}
    for part in slices:
        values = {
            s: each for s, each in by_statistic[measure.statistic].items() if s.collection == part.collection
        }
        scorable = part.scorable(measure, values)
        for system, own in values.items():
            if topics := [topic for topic in scorable if topic in own]:
                means = {
                    name: fmean(numbers)
                    for name, each in by_statistic.items()
                    if (numbers := [each[system][topic].value for topic in topics if topic in each[system]])
                }
                words = mean_words([own[topic].words for topic in topics])
                found[part][system] = Mean(means, len(topics), len(scorable) - len(topics), words)
    return found
