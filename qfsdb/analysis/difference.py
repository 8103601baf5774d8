"""The topics on which two systems differ most, and the content units that one has and the other lacks."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from qfsdb.analysis.measures import Measure, all_measures, topic_values
from qfsdb.analysis.naming import System
from qfsdb.store.plain_sql import Reader, rows_of
from qfsdb.store.results import selection, view_rows

# A unit with less than this counts as missed.
COVERED = 0.5


class Side(NamedTuple):
    """One system on one topic. `own_units` are those that it covers and the other misses, heaviest first."""

    value: float
    summary: str | None
    own_units: Sequence[str]


class TopicDifference(NamedTuple):
    topic: str
    question: str
    first: Side
    second: Side

    @property
    def difference(self) -> float:
        return self.first.value - self.second.value


class Difference(NamedTuple):
    """`topics` are the most different, of those `shared`. The first system is better on `wins` of those.

    `units_of` is the metric whose units are listed, if the systems share one that has any.
    """

    topics: Sequence[TopicDifference]
    shared: int
    wins: int
    losses: int
    units_of: str | None


def difference(
    connection: Reader, first: System, second: System, measure: Measure, most: int | None = None
) -> Difference:
    """The `most` topics with the largest gap, whichever system leads."""
    values = topic_values(connection, [first, second], measure)
    gaps = {
        topic: own.value - values[second][topic].value
        for topic, own in values[first].items()
        if topic in values[second]
    }
    topics = sorted(gaps, key=lambda topic: (-abs(gaps[topic]), topic))[:most]
    rows = view_rows(
        connection, "topic_texts", "topic, question", collection=[first.collection], topic=topics
    )
    questions = {row["topic"]: row["question"] for row in rows}
    units_of, units = _units(connection, (first, second), measure, topics)

    def sides(system: System, other: System) -> list[Side]:
        texts: dict[str, str] = dict(
            rows_of(connection, selection("summary_texts", "topic, text", [system.run], topic=topics))
        )
        return [
            Side(
                values[system][topic].value,
                texts.get(topic),
                [
                    unit
                    for unit, value in units[system, topic].items()
                    if value >= COVERED > units[other, topic].get(unit, 0)
                ],
            )
            for topic in topics
        ]

    found = map(
        TopicDifference,
        topics,
        map(questions.__getitem__, topics),
        sides(first, second),
        sides(second, first),
    )
    above, below = sum(gap > 0 for gap in gaps.values()), sum(gap < 0 for gap in gaps.values())
    wins, losses = (above, below) if measure.higher_is_better else (below, above)
    return Difference(list(found), len(gaps), wins, losses, units_of)


def _units(
    connection: Reader, systems: Sequence[System], measure: Measure, topics: Sequence[str]
) -> tuple[str | None, dict[tuple[System, str], dict[str, float]]]:
    """The measure's own units, or else those of `content`."""
    content = all_measures([run for each in systems for run in each.runs]).get("content")
    for metric in (measure, content):
        if metric is None or metric.kind != "metric":
            continue
        units: dict[tuple[System, str], dict[str, float]] = defaultdict(dict)
        for system in systems:
            if runs := metric.runs_of(system)[:1]:
                query = selection(
                    "unit_scores",
                    "topic, unit, value",
                    runs,
                    metric=[metric.key],
                    kind=["unit"],
                    topic=topics,
                )
                for topic, unit, value in rows_of(connection, f"{query} order by weight desc, position"):
                    units[system, topic][unit] = value
        if {system for system, _ in units} == set(systems):
            return metric.name, units
    return None, defaultdict(dict)
