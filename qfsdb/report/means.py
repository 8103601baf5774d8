"""`results`: each system's mean scores."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import TYPE_CHECKING, Any

from qfsdb.analysis.means import Mean, Means, is_complete, mean_values, means_sql, ranked, ranking_measure
from qfsdb.analysis.measures import STANDARD_STATISTICS, Measure, default_metrics, find_measures, topic_values
from qfsdb.analysis.naming import System, all_systems
from qfsdb.analysis.slices import Slice, slices_of
from qfsdb.base.arguments import Names, as_names
from qfsdb.base.messages import listed
from qfsdb.report import notes
from qfsdb.report.paper import Cell, Column, paper_table, significance_notes, under_headings
from qfsdb.report.table import Figure, Table
from qfsdb.store.database import Database
from qfsdb.store.plain_sql import Reader
from qfsdb.store.results import matching_runs

if TYPE_CHECKING:
    from qfsdb.analysis.comparison import Comparison

_COLUMNS = (
    *("experiment", "system", "collection", "metric", *STANDARD_STATISTICS),
    *("topics", "missing_topics", "mean_words", "sees_references"),
    *("statistic", "value", "higher_is_better", "signature"),
)
_TEST_COLUMNS = ("slice", "baseline", "p_holm", "significant")

Tests = Mapping[tuple[Slice, Measure], "Comparison"]


def results(
    database: Database,
    *,
    collection: Names | None = None,
    experiment: Names | None = None,
    metric: Names | None = None,
    statistic: str | None = None,
    by: str | None = None,
    pool_seeds: bool = False,
) -> Table:
    """A row a system and metric, best first by the first metric; then incomplete systems, and the yardsticks.

    Naming several collections, or a metadata key to slice `by`, gives a column for each, and tests every complete
    system against the column's best.
    """
    is_wide = by is not None or len(as_names(collection)) > 1
    with database.snapshot() as connection:
        runs = matching_runs(connection, collection, experiment)
        measures = find_measures(runs, metric or default_metrics(runs), statistic)
        systems = all_systems(runs, pool_seeds=pool_seeds)
        slices = slices_of(connection, (run.collection for run in runs), by)
        means = mean_values(connection, systems, measures, slices)
        tests = _tests(connection, systems, measures, means) if is_wide else {}
    shown = list(dict.fromkeys(system for each in means.values() for system in ranked(each)))
    remarks = []
    if shown:
        collections = listed(list(dict.fromkeys(each.collection for each in shown)))
        remarks.append(f"Mean scores on {collections}{f', by {by}' if by else ''}.")
    remarks += significance_notes(list(tests.values()))
    if is_wide and any(
        mean.missing_topics for each in means.values() for of in each.values() for mean in of.values()
    ):
        remarks.append("‡ is over fewer topics than it could be, and so is not tested.")
    remarks += notes.settings_notes(shown, measures) + notes.unfinished_notes(systems, measures)
    if not is_wide:
        remarks += _partial_notes(means)
    if unscored := [each for each in systems if each not in shown and each.run.run_id and not each.pending]:
        names = listed([f"{each.name} on {each.collection}" for each in unscored])
        remarks.append(
            f"No such scores (never computed, for want of references, or after failed jobs): {names}"
        )
    return Table(
        _COLUMNS + _TEST_COLUMNS if is_wide else _COLUMNS,
        list(_rows(means, tests if is_wide else None)),
        tuple(remarks),
        _wide(means, tests) if is_wide else _long(means, measures),
        sql=tuple(means_sql(systems, measures, slices)),
    )


def _tests(
    connection: Reader,
    systems: Sequence[System],
    measures: Sequence[Measure],
    means: Mapping[Slice, Means],
) -> Tests:
    from qfsdb.analysis.comparison import compare_systems  # NumPy, which plain results do without

    tests = {}
    for measure in measures:
        values = topic_values(connection, [each for each in systems if not each.sees_references], measure)
        for part, of_part in means.items():
            complete = {
                each: values[each]
                for each, mean in of_part[measure].items()
                if each in values and not mean.missing_topics
            }
            if found := compare_systems(complete, measure, part):
                tests[part, measure] = found
    return tests


def _rows(means: Mapping[Slice, Means], tests: Tests | None) -> Iterator[tuple[Any, ...]]:
    for part, of_part in means.items():
        for system, measure in product(ranked(of_part), of_part):
            if mean := of_part[measure].get(system):
                tested = () if tests is None else (part.value, *_test(system, tests.get((part, measure))))
                yield *_row(system, measure, mean), *tested


def _row(system: System, measure: Measure, mean: Mean) -> tuple[Any, ...]:
    """As in the view `results`, a single value stands in recall, precision and f1 alike."""
    run = measure.runs_of(system)[0]
    held = measure.of(run)
    return (
        *(run.experiment, system.name, system.collection, measure.name),
        *(mean.values.get(name, mean.values.get("value")) for name in STANDARD_STATISTICS),
        *(mean.topics, mean.missing_topics, mean.words, system.sees_references),
        *(measure.statistic, mean.values[measure.statistic], measure.higher_is_better),
        held and held.signature,
    )


def _test(system: System, comparison: "Comparison | None") -> tuple[str | None, float | None, bool | None]:
    if comparison:
        for each in comparison.systems:
            if each.system is system and each.test:
                return comparison.baseline.name, each.test.holm_p, each.differs
    return None, None, None


def _partial_notes(means: Mapping[Slice, Means]) -> list[str]:
    """The column `topics` speaks of the ranking measure only."""
    is_partial = any(
        mean.missing_topics and measure != ranking_measure(of_part)
        for of_part in means.values()
        for measure, of_measure in of_part.items()
        for mean in of_measure.values()
    )
    return ["‡ is over fewer topics than it could be."] if is_partial else []


def _wide(means: Mapping[Slice, Means], tests: Tests) -> Table:
    columns = []
    for part, of_part in means.items():
        for measure, of_measure in of_part.items():
            cells = {
                system: Cell(
                    of_measure[system].values[measure.statistic],
                    bool(_test(system, tests.get((part, measure)))[2]),
                    is_partial=of_measure[system].missing_topics > 0,
                )
                for system in ranked(of_part)
                if system in of_measure
            }
            columns.append(Column(part, measure, cells))
    incomplete = {
        each.name for of_part in means.values() for each in ranked(of_part) if not is_complete(each, of_part)
    }
    return paper_table(columns, incomplete=incomplete)


def _long(means: Mapping[Slice, Means], measures: Sequence[Measure]) -> Table:
    """A collection after another. One metric shows all its statistics; of several, the first shows its recall too."""
    parts = {part: of_part for part, of_part in means.items() if any(of_part.values())}
    columns = [
        (measure, name, notes.decimals(measure, _values(parts, measure, name)))
        for measure in measures
        for name in _statistics_shown(measure, measures)
    ]
    rows: list[tuple[Any, ...]] = []
    for part, of_part in parts.items():
        first = ranking_measure(of_part)
        listing = []
        for system in ranked(of_part):
            own = {measure: each[system] for measure, each in of_part.items() if system in each}
            figures = []
            for measure, name, places in columns:
                value = own[measure].values.get(name) if measure in own else None
                mark = "‡" if measure != first and measure in own and own[measure].missing_topics else ""
                figures.append(None if value is None else Figure(f"{value:.{places}f}", mark))
            mean = own.get(first) or next(iter(own.values()))
            of_all = f" of {mean.topics + mean.missing_topics}" if mean.missing_topics else ""
            words = None if mean.words is None else Figure(f"{mean.words:.0f}")
            names = (part.collection, notes.marked(system)) if len(parts) > 1 else (notes.marked(system),)
            row = (*names, *figures, Figure(f"{mean.topics}{of_all}"), words)
            listing.append((system, is_complete(system, of_part), row))
        rows += under_headings(listing, opening=f"Ranked on {part.collection}" if rows else None)
    header = (
        "system",
        *(notes.column_name(measure, name) for measure, name, _ in columns),
        "topics",
        "words",
    )
    return Table(("collection", *header) if len(parts) > 1 else header, rows)


def _values(means: Mapping[Slice, Means], measure: Measure, statistic: str) -> list[float]:
    return [mean.values.get(statistic, 0) for each in means.values() for mean in each[measure].values()]


def _statistics_shown(measure: Measure, measures: Sequence[Measure]) -> list[str]:
    if measure.is_chosen:
        return [measure.statistic]
    if len(measures) == 1:
        return list(measure.statistics)
    has_recall = measure is measures[0] and "recall" in measure.statistics
    return list(dict.fromkeys(["recall", measure.statistic] if has_recall else [measure.statistic]))
