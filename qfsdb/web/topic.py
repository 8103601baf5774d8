"""One topic: two systems side by side, against the references and their units."""

from starlette.responses import Response

from qfsdb.analysis.explanation import Explanation, explain_summary
from qfsdb.analysis.marks import Mark, marks_sql
from qfsdb.analysis.measures import values_sql
from qfsdb.analysis.naming import System
from qfsdb.base.errors import UsageError
from qfsdb.report.table import Table
from qfsdb.store.catalog import require_collection, topic_entries
from qfsdb.store.documents import document_places
from qfsdb.store.results import selection, view_rows
from qfsdb.web.results import Choice, chosen
from qfsdb.web.visit import Visit


def page(visit: Visit) -> Response:
    collection, topic = visit.text("collection"), visit.text("topic")
    only = {"collection": [collection], "topic": [topic]}
    with visit.database.connect(snapshot=True) as connection:
        topics = list(topic_entries(connection, require_collection(connection, collection)))
        if topic not in topics:
            raise UsageError(f"{collection} has no topic {topic!r}")
        choice = chosen(visit, connection, collection)
        explained, lacking = {}, {}
        for system in choice.pair:
            try:
                explained[system] = explain_summary(connection, system, topic, choice.measure.key)
            except UsageError as error:
                lacking[system] = str(error)
        (asked,) = view_rows(connection, "topic_texts", "topic, title, question", **only)
        references = view_rows(connection, "reference_texts", "author, text", **only)
        documents = [each.name for each in document_places(connection, collection, topic)]
    marked = {system: each for system, each in explained.items() if each.marks.units}
    units, at = _units(marked), topics.index(topic)
    return visit.render(
        "topic.html",
        {"scores": _scores(choice, topic), "units": _unit_table(marked, units, topic)},
        choice=choice,
        topic=asked,
        before=topics[at - 1] if at else None,
        after=topics[at + 1] if at + 1 < len(topics) else None,
        explained=explained,
        lacking=lacking,
        references=sorted(references, key=lambda row: row["author"]),
        documents=documents,
        marked=marked,
        units=units,
    )


def _units(marked: dict[System, Explanation]) -> dict[tuple[str, float], dict[System, Mark]]:
    """By text and weight, heaviest first."""
    units: dict[tuple[str, float], dict[System, Mark]] = {}
    for system, explanation in marked.items():
        for unit in explanation.marks.units:
            units.setdefault((unit.text, unit.weight), {})[system] = unit
    return units


def _unit_table(
    marked: dict[System, Explanation], units: dict[tuple[str, float], dict[System, Mark]], topic: str
) -> Table:
    rows = [
        (*unit, *(marks[each].value if each in marks else None for each in marked))
        for unit, marks in units.items()
    ]
    metrics = [each.marks.unit_metric or "" for each in marked.values()]
    query = marks_sql(list(marked), "unit", metrics, topic=[topic])
    return Table(("unit", "weight", *(each.name for each in marked)), rows, sql=(query,))


def _scores(choice: Choice, topic: str) -> Table:
    held = [(system, own[topic]) for system, own in choice.values.items() if topic in own]
    sign = -1 if choice.measure.higher_is_better else 1
    held.sort(key=lambda each: (each[0].sees_references, sign * each[1].value))
    rows = [(system.name, each.value, each.words, system.sees_references) for system, each in held]
    query = selection(
        f"({values_sql(list(choice.values), choice.measure)}) as of_all_topics", "*", topic=[topic]
    )
    return Table(("system", choice.measure.label, "words", "sees_references"), rows, sql=(query,))
