"""Results: a collection's leaderboard by any measure, and two systems' scores on each topic."""

from dataclasses import dataclass, replace
from statistics import fmean
from typing import Any

from starlette.responses import Response

from qfsdb.analysis.comparison import Values
from qfsdb.analysis.measures import (
    Measure,
    all_measures,
    one_measure,
    topic_values,
    values_sql,
)
from qfsdb.analysis.naming import System, all_systems, find_systems
from qfsdb.analysis.slices import slices_of
from qfsdb.report import notes
from qfsdb.report.leaderboard import leaderboard
from qfsdb.report.table import Table
from qfsdb.store.catalog import all_collections, require_collection
from qfsdb.store.plain_sql import Reader
from qfsdb.store.results import NamedRun, matching_runs, named_runs, view_rows
from qfsdb.web.visit import Visit, paged

_TOPICS_A_PAGE = 25


@dataclass(frozen=True)
class Choice:
    """What the URL chose: `runs` of one collection, a measure with their `values` of it, and a `pair` of systems."""

    runs: list[NamedRun]
    measure: Measure
    values: Values
    pair: list[System]

    @property
    def collection(self) -> str:
        return self.runs[0].collection

    @property
    def places(self) -> int:
        return notes.decimals(
            self.measure, (each.value for own in self.values.values() for each in own.values())
        )

    @property
    def measures(self) -> dict[str, list[tuple[str, str, bool]]]:
        """For a menu: under each heading, every statistic as it is typed, as it is shown, and if it is chosen."""
        headings = {"metric": "Metrics", "rating": "People's ratings", "amount": "Amounts"}
        menu: dict[str, list[tuple[str, str, bool]]] = {each: [] for each in (*headings.values(), "ROUGE")}
        for measure in all_measures(self.runs).values():
            options = menu["ROUGE" if measure.name.startswith("rouge-") else headings[measure.kind]]
            for each in (replace(measure, statistic=name) for name in measure.statistics):
                options.append(
                    (f"{each.name}:{each.statistic}", each.label, each.label == self.measure.label)
                )
            if not measure.statistics:
                options.append((measure.name, f"{measure.name} (unfinished)", measure == self.measure))
        return {heading: options for heading, options in menu.items() if options}


def chosen(visit: Visit, connection: Reader, collection: str) -> Choice:
    """Systems come best first. Unless `a` and `b` name others, the pair is the best two."""
    runs = matching_runs(connection, collection, visit.texts("experiment"))
    measure = one_measure(runs, visit.text("metric"))
    values = topic_values(connection, all_systems(runs), measure)

    def place(system: System) -> tuple[bool, bool, float]:
        mean = fmean(each.value for each in values[system].values()) if values[system] else 0
        return not values[system], system.sees_references, -mean if measure.higher_is_better else mean

    ranked = sorted(values, key=place)
    pair: list[System] = []
    for name in visit.text("a"), visit.text("b"):
        if name:
            (named,) = find_systems(runs, [name])
            pair += [each for each in ranked if named.run in each.runs]
        else:
            pair += [each for each in ranked if each not in pair and each.name != visit.text("b")][:1]
    return Choice(runs, measure, {each: values[each] for each in ranked}, list(dict.fromkeys(pair)))


def page(visit: Visit) -> Response:
    with visit.database.snapshot() as connection:
        collections = [each.name for each in all_collections(connection)]
        runs = named_runs(connection)
        name = visit.text("collection", runs[0].collection if runs else next(iter(collections), ""))
        if not (experiments := sorted({run.experiment for run in runs if run.collection == name})):
            if name:
                require_collection(connection, name)
            return visit.render("results.html", collections=collections, collection=name, choice=None)
        choice = chosen(visit, connection, name)
        (part,) = slices_of(connection, [name])
        rows = view_rows(connection, "topic_texts", "topic, question", collection=[name])
    board = leaderboard(choice.values, choice.measure, part, visit.text("missing", "drop"))
    questions = {row["topic"]: row["question"] for row in rows}
    topics = _topics(visit, choice, {each: questions[each] for each in part.members})
    return visit.render(
        "results.html",
        {"topics": topics} | ({"leaderboard": board.table} if board else {}),
        collections=collections,
        collection=name,
        experiments=experiments,
        choice=choice,
        board=board,
        unfinished=notes.unfinished_notes(list(choice.values), [choice.measure]),
        topics=paged(visit, topics.rows, _TOPICS_A_PAGE),
    )


def _topics(visit: Visit, choice: Choice, questions: dict[str, str]) -> Table:
    """The pair's values on each topic that has the words `find`, in the `order` that was asked for."""
    words = visit.text("find").casefold()
    rows: list[tuple[Any, ...]] = []
    for topic, question in questions.items():
        if words in f"{topic} {question}".casefold():
            scores: list[Any] = [
                (held := choice.values[each].get(topic)) and held.value for each in choice.pair
            ]
            gap = scores[0] - scores[1] if len(scores) == 2 and None not in scores else None
            rows.append((topic, question, *scores, gap))
    if visit.text("order", "gap") == "gap":
        rows.sort(key=lambda row: 1 if row[-1] is None else -abs(row[-1]))
    columns = ("topic", "question", *(each.name for each in choice.pair), "difference")
    return Table(columns, rows, sql=(values_sql(choice.pair, choice.measure),))
