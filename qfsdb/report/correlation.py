"""`correlate`: which metric to trust, by the user's own ratings."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby, product
from pathlib import Path
from typing import Any

from qfsdb.analysis import naming
from qfsdb.analysis.coefficients import COEFFICIENTS, FEWEST
from qfsdb.analysis.correlation import (
    Correlation,
    correlate_metrics,
    rated_sql,
    rater_agreement,
    stored_ratings,
)
from qfsdb.analysis.measures import Measure, all_measures, find_measures
from qfsdb.analysis.significance import ALPHA
from qfsdb.analysis.slices import slices_of
from qfsdb.base.arguments import AnyPath, Names, as_names
from qfsdb.base.errors import UsageError
from qfsdb.base.messages import counted, listed
from qfsdb.report import notes
from qfsdb.report.correlation_plot import LEVEL_NAMES, plot_format, row_name, write_plot
from qfsdb.report.table import Figure, Heading, Table
from qfsdb.store.database import Database
from qfsdb.store.results import NamedRun, matching_runs

_COLUMNS = (
    *("collection", "criterion", "metric", "statistic", "level", "coefficient"),
    *("value", "low", "high", "n", "groups"),
    *("baseline", "difference", "p", "p_holm"),
)
_FEW_GROUPS = 10
_ROUGE_SHOWN = ("rouge-2", "rouge-1")


def correlate(
    database: Database,
    *,
    collection: str | None = None,
    experiment: Names | None = None,
    metric: Names | None = None,
    criterion: Names | None = None,
    statistic: str | None = None,
    plot: AnyPath | None = None,
    seed: int = 0,
) -> Table:
    """A row a criterion, metric, level and coefficient. The other metrics are tested against the first.

    The levels are `summary`, `topic` (within topics) and `system`. Agreement among people has the metric `raters`.
    """
    if plot is not None:
        plot_format(Path(plot))
    with database.snapshot() as connection:
        runs = _rated(matching_runs(connection, collection, experiment), collection)
        name, systems = naming.only_collection(runs), naming.all_systems(runs)
        criteria, measures = _criteria(runs, criterion), _metrics(runs, metric, statistic)
        ratings = stored_ratings(connection, systems, criteria, measures)
        groups = {topic: entry.group for topic, entry in slices_of(connection, [name])[0].topics.items()}
    found = []
    for each, (marks, rated) in ratings.items():
        if rated:
            found += correlate_metrics(each, rated, groups, seed)
        found += rater_agreement(each, marks, groups, seed)
    if not found:
        raise UsageError(
            f"no rated summary of {name} has such scores: `qfsdb import summaries` and `qfsdb score` add them"
        )
    if plot is not None:
        write_plot(Path(plot), found)
    scored = [each for each in measures if any(row.measure == each for row in found)]
    remarks = _method_notes(name, found, measures, seed) + notes.signature_notes(systems, scored)
    if unscored := [each.name for each in measures if each not in scored]:
        remarks.append(f"No rated summary has finished scores of {listed(unscored)}")
    remarks += notes.unfinished_notes(systems, measures)
    rows = [_row(name, each, measures) for each in found]
    queries = tuple(rated_sql(systems, criteria, each) for each in scored)
    return Table(_COLUMNS, rows, tuple(remarks), _display(found), sql=queries)


def _rated(runs: Sequence[NamedRun], collection: str | None) -> list[NamedRun]:
    names = {
        (run.collection, run.run_id) for run in runs if any(kind == "rating" for kind, _ in run.measures)
    }
    if not names:
        raise UsageError(
            f"no summary of {collection or 'the database'} has ratings: see `qfsdb import ratings`"
        )
    return [run for run in runs if (run.collection, run.run_id) in names]


def _criteria(runs: Sequence[NamedRun], names: Names | None) -> list[str]:
    known = sorted({name for run in runs for kind, name in run.measures if kind == "rating"})
    wanted = [name if name in known else name.removeprefix("rating:") for name in as_names(names)]
    if unknown := [name for name in wanted if name not in known]:
        raise UsageError(f"there are no ratings of {unknown[0]!r} (known: {listed(known, 30)})")
    return list(dict.fromkeys(wanted)) or known


def _metrics(runs: Sequence[NamedRun], names: Names | None, statistic: str | None) -> list[Measure]:
    """By default two kinds of ROUGE, and every other metric."""
    if not names:
        known = {name: each for name, each in all_measures(runs).items() if each.kind == "metric"}
        families = {name: held.family for run in runs for (_, name), held in run.measures.items()}
        names = [name for name in _ROUGE_SHOWN if name in known]
        names += [name for name in known if families[name] != "rouge" and name not in names]
        if statistic is not None:
            names = [name for name in names if {statistic, "value"} & set(known[name].statistics)]
        if not names:
            return []
    measures = find_measures(runs, names, statistic)
    if wrong := [each.name for each in measures if each.kind != "metric" and each.name != "words"]:
        raise UsageError(f"{wrong[0]} is no metric; what people rated goes to --criterion")
    # The question is whether raters reward length.
    return [replace(each, higher_is_better=True) if each.kind == "amount" else each for each in measures]


def _row(collection: str, found: Correlation, measures: Sequence[Measure]) -> tuple[Any, ...]:
    measure, estimate = found.measure, found.estimate
    return (
        *(collection, found.criterion, *((measure.name, measure.statistic) if measure else ("raters", None))),
        *(found.level, found.coefficient),
        *((estimate.mean, estimate.low, estimate.high) if estimate else (None,) * 3),
        *(found.count, found.groups),
        *(None if found.p is None else measures[0].label, found.difference, found.p, found.holm_p),
    )


def _figure(found: Correlation, width: int = 4) -> Figure | None:
    if not (estimate := found.estimate):
        return None
    interval = "" if estimate.low is None else f" ({estimate.low:{width}.2f} to {estimate.high:{width}.2f})"
    return Figure(f"{estimate.mean:.3f}{interval}", "†" if found.differs else " ")


def _display(found: Sequence[Correlation]) -> Table:
    """Only what has a value."""
    shown = [each for each in found if each.estimate and each.coefficient in COEFFICIENTS]
    width = 5 if any(each.estimate and (each.estimate.low or 0) < 0 for each in found) else 4
    rows: list[tuple[Any, ...]] = []
    for criterion, level in product(dict.fromkeys(each.criterion for each in shown), LEVEL_NAMES):
        if own := [each for each in shown if (each.criterion, each.level) == (criterion, level)]:
            rows.append((Heading(f"{criterion}, {LEVEL_NAMES[level]}"), *[None] * 4))
        for _, three in groupby(own, lambda each: each.measure):
            cells = list(three)
            rows.append((row_name(cells[0]), *(_figure(each, width) for each in cells), cells[0].count))
    return Table(("metric", *(f"{name.title()} (95% interval)" for name in COEFFICIENTS), "n"), rows)


def _method_notes(
    collection: str, found: Sequence[Correlation], measures: Sequence[Measure], seed: int
) -> list[str]:
    remarks = [
        f"Summaries of {collection}, scored as they were rated. Within topics is the mean of each topic's correlation.",
        f"Intervals resample {counted(max(each.groups for each in found), 'group')} of topics with seed {seed}, and "
        "hold for these systems only.",
    ]
    if any(each.groups < _FEW_GROUPS for each in found):
        remarks[-1] += (
            f" From fewer than {_FEW_GROUPS} groups they are too narrow; under {FEWEST}, there is none."
        )
    if any(each.p is not None for each in found):
        remarks.append(
            f"† agrees better or worse than {measures[0].label} at p < {ALPHA} (permutation test by group on the "
            "summaries that both scored, Holm's correction over the metrics)."
        )
    if any(each.estimate is None for each in found):
        remarks.append(
            f"There is no correlation from fewer than {FEWEST} systems or summaries, or where one side never varies."
        )
        valued = {name for each in found if each.estimate for name in (each.criterion, row_name(each))}
        named = dict.fromkeys(name for each in found for name in (each.criterion, row_name(each)))
        if absent := [name for name in named if name not in valued]:
            remarks[-1] += f" So there is none at all for {listed(absent, 10)}."
    if any(each.measure is None for each in found):
        remarks.append("raters: each rater's mark against the mean of the other raters' marks.")
    else:
        remarks.append(
            f"No agreement among raters: fewer than {FEWEST} summaries have marks by two named raters."
        )
    for each in found:
        if each.coefficient == "alpha" and (figure := _figure(each)):
            remarks.append(f"Krippendorff's alpha (interval) of {each.criterion}: {figure.text}")
    return remarks
