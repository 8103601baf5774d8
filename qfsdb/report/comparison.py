"""`compare`: means with intervals, and paired tests against a baseline."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from qfsdb.analysis import naming
from qfsdb.analysis.comparison import Compared, Comparison, compare_systems
from qfsdb.analysis.measures import (
    default_metrics,
    find_measures,
    require_scores,
    topic_values,
    values_sql,
)
from qfsdb.analysis.naming import System
from qfsdb.analysis.slices import slices_of
from qfsdb.base.arguments import Names, as_names, as_strings
from qfsdb.base.errors import UsageError
from qfsdb.base.messages import counted, listed
from qfsdb.report import notes
from qfsdb.report.paper import Cell, Column, paper_table, significance_notes
from qfsdb.report.table import Figure, Table
from qfsdb.store.database import Database
from qfsdb.store.results import NamedRun, matching_runs

_COLUMNS = (
    *("system", "metric", "mean", "low", "high", "mean_words", "topics", "lacking"),
    *("baseline", "difference", "difference_low", "difference_high", "p", "p_holm", "wins", "ties", "losses"),
    *("significant", "statistic", "collection", "slice", "seeds", "seed_sd"),
)


def compare(
    database: Database,
    systems: Names = (),
    *,
    collection: Names | None = None,
    experiment: Names | None = None,
    metric: Names | None = None,
    statistic: str | None = None,
    by: str | None = None,
    pool_seeds: bool = False,
    baseline: str | None = None,
    missing: str = "drop",
    seed: int = 0,
) -> Table:
    """A row a system, metric and collection, or value of the metadata key `by`. Without `systems`, all real ones.

    The baseline is `baseline`, else the first of `systems`, else the best. `missing` is `drop` or `zero`.
    """
    names = as_strings(systems)
    if names and baseline is not None and baseline not in names:
        names.insert(0, baseline)
    baseline = next(iter(names), None) if baseline is None else baseline
    with database.snapshot() as connection:
        runs = matching_runs(connection, collection, experiment)
        named = naming.find_systems(runs, names or as_names(baseline), pool_seeds=pool_seeds)
        if named and not collection:
            named = naming.on_shared_collections(named)
            runs = [run for run in runs if run.collection in {each.collection for each in named}]
        measures = find_measures(runs, metric or default_metrics(runs)[:1], statistic)
        require_scores(named, measures)
        others = [] if names else _other_systems(runs, named, pool_seeds)
        chosen = named + [each for each in others if all(measure.runs_of(each) for measure in measures)]
        if not chosen:
            wanted = ", ".join(each.name for each in measures)
            raise UsageError(f"no real system has finished scores of {wanted} here; see `qfsdb results`")
        values = {measure: topic_values(connection, chosen, measure) for measure in measures}
        for measure, own in values.items():
            if lacking := {each.name for each in named} - {each.name for each in named if own[each]}:
                raise UsageError(f"{listed(sorted(lacking))}: no scores of {measure.name}")
        slices = slices_of(connection, (run.collection for run in runs), by)
    baselines = {each.collection: each for each in reversed(named) if each.name == baseline}
    found, empty = [], []
    for part in slices:
        for measure in measures:
            base = baselines.get(part.collection)
            if baseline is not None and not (base and values[measure][base]):
                empty.append(f"{measure.name} on {part.collection}, which {baseline} lacks")
            elif comparison := compare_systems(
                values[measure], measure, part, baseline=base, missing=missing, seed=seed
            ):
                found.append(comparison)
            else:
                empty.append(
                    f"{measure.name} on {notes.slice_name(part, slices)}, with no topic that all have"
                )
    if not found:
        raise UsageError(f"nothing to compare: {empty[0]}; --missing zero counts what a system lacks as 0")
    table = comparison_table(found, baseline=baseline, order=names, missing=missing, seed=seed)
    remarks = notes.unfinished_notes(others, measures)
    if empty:
        remarks.append(f"Left out: {'; '.join(dict.fromkeys(empty))}")
    queries = tuple(values_sql(chosen, measure) for measure in measures)
    return replace(table, notes=(*table.notes, *remarks), sql=queries)


def comparison_table(
    comparisons: Sequence[Comparison],
    *,
    baseline: str | None = None,
    order: Sequence[str] = (),
    missing: str = "drop",
    seed: int = 0,
) -> Table:
    """One comparison is shown in detail, and several as a column each. The options say how they were made."""
    rows = [_row(comparison, each) for comparison in comparisons for each in comparison.systems]
    systems = list(dict.fromkeys(each.system for comparison in comparisons for each in comparison.systems))
    remarks = [
        _scope_note(comparisons, seed),
        *significance_notes(comparisons, baseline),
        *_lacking_notes(comparisons, missing),
        *notes.settings_notes(systems, list(dict.fromkeys(each.measure for each in comparisons))),
    ]
    display = _in_detail(comparisons[0]) if len(comparisons) == 1 else _side_by_side(comparisons, order)
    return Table(_COLUMNS, rows, tuple(remarks), display)


def _other_systems(runs: Sequence[NamedRun], named: Sequence[System], pool_seeds: bool) -> list[System]:
    taken = {run for each in named for run in each.runs}
    systems = naming.all_systems(runs, pool_seeds=pool_seeds)
    return [each for each in systems if not each.sees_references and taken.isdisjoint(each.runs)]


def _row(comparison: Comparison, compared: Compared) -> tuple[Any, ...]:
    system, mean, measure, part = compared.system, compared.mean, comparison.measure, comparison.part
    tested: tuple[Any, ...] = (None,) * 10
    if test := compared.test:
        gap = test.difference
        tested = (comparison.baseline.name, gap.mean, gap.low, gap.high, test.p, test.holm_p)
        tested += (test.wins, test.ties, test.losses, compared.differs)
    return (
        *(system.name, measure.name, mean.mean, mean.low, mean.high, compared.words),
        *(comparison.topics, compared.lacking, *tested),
        *(measure.statistic, part.collection, part.value, system.seeds, compared.seed_sd),
    )


def _scope_note(comparisons: Sequence[Comparison], seed: int) -> str:
    slices = [each.part for each in comparisons]
    scopes = dict.fromkeys(
        f"{counted(each.topics, 'topic')} of {notes.slice_name(each.part, slices)} in {counted(each.groups, 'group')}"
        for each in comparisons
    )
    statistics = {each.measure.statistic for each in comparisons}
    what = "Means" if len(statistics) > 1 or statistics == {"value"} else f"Mean {statistics.pop()}"
    if slices[0].key is not None:
        what += f" on {listed(list(dict.fromkeys(each.collection for each in slices)))}"
    return f"{what} over {', '.join(scopes)}; resampled by group with seed {seed}."


def _lacking_notes(comparisons: Sequence[Comparison], missing: str) -> list[str]:
    slices = list(dict.fromkeys(each.part for each in comparisons))
    short = dict.fromkeys(
        f"{each.system.name} lacks {each.lacking}"
        + (f" on {notes.slice_name(comparison.part, slices)}" if len(slices) > 1 else "")
        for comparison in comparisons
        for each in comparison.systems
        if each.lacking
    )
    treatment = "count as 0" if missing == "zero" else "are left out for all"
    return [f"Missing topics {treatment}: {listed(list(short), 20)}."] if short else []


def _words(compared: Compared) -> Figure | None:
    return None if compared.words is None else Figure(f"{compared.words:.0f}")


def _in_detail(comparison: Comparison) -> Table:
    places = notes.decimals(comparison.measure, (each.mean.mean for each in comparison.systems))
    is_pooled = any(each.seed_sd is not None for each in comparison.systems)

    def cells(each: Compared) -> tuple[Any, ...]:
        mean, test = each.mean, each.test
        figures = [None if mean.low is None else f"{mean.low:.{places}f} to {mean.high:.{places}f}"]
        if is_pooled:
            figures.append(None if each.seed_sd is None else f"{each.seed_sd:.{places}f}")
        if test:
            figures += [f"{test.difference.mean:+.{places}f}", f"{test.p:.4f}", f"{test.holm_p:.4f}"]
            figures.append(f"{test.wins}/{test.ties}/{test.losses}")
        else:
            figures += [None] * 4
        shown = Figure(f"{mean.mean:.{places}f}", "†" if each.differs else " ")
        return notes.marked(each.system), shown, *(Figure(text or "") for text in figures), _words(each)

    columns = ["system", comparison.measure.label, "95% interval"]
    if is_pooled:
        columns.append("sd of seeds")
    columns += ["difference", "p", "Holm p", "win/tie/loss", "words"]
    return Table(tuple(columns), list(map(cells, comparison.systems)))


def _side_by_side(comparisons: Sequence[Comparison], order: Sequence[str]) -> Table:
    columns = [
        Column(
            each.part, each.measure, {row.system: Cell(row.mean.mean, row.differs) for row in each.systems}
        )
        for each in comparisons
    ]
    table = paper_table(columns, order=order)
    if table.spans or "words" in table.columns:
        return table
    words = {notes.marked(each.system): _words(each) for each in comparisons[0].systems}
    return Table((*table.columns, "words"), [(*row, words.get(row[0])) for row in table.rows])
