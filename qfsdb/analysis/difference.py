"""The topics on which two systems differ most, and the content units that one has and the other lacks."""

from collections.abc import Sequence
from typing import NamedTuple

from qfsdb.analysis.marks import heaviest_first, stored_marks
from qfsdb.analysis.measures import Measure, topic_values
from qfsdb.analysis.naming import System
from qfsdb.store.plain_sql import Reader, rows_of
from qfsdb.store.results import selection, view_rows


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
    units_of, covered = _covered_units(connection, (first, second), measure, topics)
    texts: dict[System, dict[str, str]] = {
        each: dict(rows_of(connection, selection("summary_texts", "topic, text", [each.run], topic=topics)))
        for each in (first, second)
    }

    def side(system: System, other: System, topic: str) -> Side:
        own = [
            unit for unit in covered.get((system, topic), ()) if unit not in covered.get((other, topic), ())
        ]
        return Side(values[system][topic].value, texts[system].get(topic), list(dict.fromkeys(own)))

    found = [
        TopicDifference(topic, questions[topic], side(first, second, topic), side(second, first, topic))
        for topic in topics
    ]
    above, below = sum(gap > 0 for gap in gaps.values()), sum(gap < 0 for gap in gaps.values())
    wins, losses = (above, below) if measure.higher_is_better else (below, above)
    return Difference(found, len(gaps), wins, losses, units_of)


def _covered_units(
    connection: Reader, systems: Sequence[System], measure: Measure, topics: Sequence[str]
) -> tuple[str | None, dict[tuple[System, str], list[str]]]:
    """The measure's own units if all the systems have them, or else those of `content`; heaviest first."""
    for metric in (measure.key, "content") if measure.kind == "metric" else ("content",):
        found = stored_marks(connection, systems, "unit", [metric], topic=topics)
        if {system for system, _ in found} == set(systems):
            return metric, {
                key: [each.text for each in heaviest_first(marks) if each.is_met]
                for key, (_, marks) in found.items()
            }
    return None, {}
