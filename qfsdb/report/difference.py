"""`diff`: the topics where two systems differ most, side by side."""

from collections.abc import Iterable
from typing import Any

from qfsdb.analysis import naming
from qfsdb.analysis.difference import TopicDifference, difference
from qfsdb.analysis.marks import COVERED
from qfsdb.analysis.measures import one_measure, require_scores, values_sql
from qfsdb.base.arguments import Names
from qfsdb.base.errors import UsageError
from qfsdb.base.messages import counted
from qfsdb.report import notes
from qfsdb.report.table import Heading, Table, Wrapped
from qfsdb.store.database import Database
from qfsdb.store.results import matching_runs

_COLUMNS = (
    *("collection", "topic", "question", "metric", "statistic", "first", "second"),
    *("first_value", "second_value", "difference"),
    *("first_summary", "second_summary", "first_only", "second_only"),
)


def diff(
    database: Database,
    first: str,
    second: str,
    *,
    collection: str | None = None,
    experiment: Names | None = None,
    metric: str | None = None,
    statistic: str | None = None,
    topics: int = 5,
) -> Table:
    """A row for each of the `topics` with the largest gap. `first_only` holds the units that only `first` covers."""
    if topics < 1:
        raise UsageError("ask for at least one topic")
    with database.snapshot() as connection:
        runs = matching_runs(connection, collection, experiment)
        systems = naming.on_shared_collections(naming.find_systems(runs, [first, second]))
        name = naming.only_collection(systems)
        own = [run for each in systems for run in each.runs]
        measure = one_measure(own, metric, statistic)
        require_scores(systems, [measure])
        found = difference(connection, systems[0], systems[1], measure, topics)
    if not found.shared:
        raise UsageError(f"{first} and {second} have {measure.name} on no topic in common")
    rows = [
        (
            *(name, each.topic, each.question, measure.name, measure.statistic, first, second),
            *(each.first.value, each.second.value, each.difference, each.first.summary, each.second.summary),
            *(list(each.first.own_units), list(each.second.own_units)),
        )
        for each in found.topics
    ]
    remarks = [
        f"The {len(rows)} of {counted(found.shared, 'shared topic')} of {name} that differ most in {measure.label}. "
        f"{first} is better on {found.wins} of all, and {second} on {found.losses}.",
        f"+ is a unit of {found.units_of} that this summary covers (by {COVERED} or more) and the other does not."
        if found.units_of
        else "No content units are stored for both; `qfsdb score --metric content` adds them, given the texts.",
        *notes.settings_notes(systems, [measure]),
    ]
    places = notes.decimals(
        measure, (side.value for each in found.topics for side in (each.first, each.second))
    )
    shown = [row for each in found.topics for row in _side_by_side(each, measure.label, places)]
    display = Table(tuple(map(notes.marked, systems)), shown)
    return Table(_COLUMNS, rows, tuple(remarks), display, sql=(values_sql(systems, measure),))


def _side_by_side(topic: TopicDifference, label: str, places: int) -> Iterable[tuple[Any, ...]]:
    sides = topic.first, topic.second
    yield Heading(f"{topic.topic} ({topic.difference:+.{places}f}): {topic.question}"), None
    yield tuple(f"{label} {each.value:.{places}f}" for each in sides)
    if any(each.own_units for each in sides):
        yield tuple(Wrapped("\n".join(f"+ {unit}" for unit in each.own_units)) for each in sides)
    yield tuple(Wrapped("(no text is stored)" if each.summary is None else each.summary) for each in sides)
