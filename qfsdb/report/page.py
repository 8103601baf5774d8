"""`report`: one HTML page that needs no other file and no network."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from statistics import fmean
from typing import Any

from qfsdb.analysis.comparison import Values
from qfsdb.analysis.marks import marks_of
from qfsdb.analysis.measures import Measure, one_measure, topic_values
from qfsdb.analysis.naming import System, all_systems
from qfsdb.analysis.slices import slices_of
from qfsdb.base.arguments import AnyPath, Names
from qfsdb.metrics.rouge.tokens import stem
from qfsdb.report import notes, plots
from qfsdb.report.leaderboard import Leaderboard, leaderboard
from qfsdb.report.output import write_text
from qfsdb.report.templating import environment
from qfsdb.store.catalog import require_collection
from qfsdb.store.collections import topic_references
from qfsdb.store.database import Database
from qfsdb.store.results import NamedRun, cited_lines, matching_runs, view_rows
from qfsdb.store.statements import Connection

_ROUGE_TOKEN = re.compile("[a-z0-9]+")
_WITHOUT = re.compile(r"(.+)\[without=([^],]+)]")

Figures = list[tuple[str, str]]


@dataclass(frozen=True)
class Section:
    """One collection. `figures` has each heading's captions and images; `systems` and `topics` go to the script."""

    collection: str
    leaderboard: Leaderboard | None
    notes: Sequence[str]
    figures: dict[str, Figures]
    systems: list[str]
    topics: list[dict[str, Any]]


def write_report(
    database: Database,
    path: AnyPath,
    *,
    collection: Names | None = None,
    experiment: Names | None = None,
    metric: str | None = None,
    statistic: str | None = None,
) -> None:
    """A section a collection, by a metric, a rating criterion or `words`; by default, as `compare` chooses.

    The page holds references and summaries, so mind the corpus's licence.
    """
    templates = environment()
    parts = templates.get_template("parts.html").module
    with database.connect(snapshot=True) as connection:
        runs = matching_runs(connection, collection, experiment)
        measure = one_measure(runs, metric, statistic)
        by_collection = defaultdict(list)
        for system in all_systems(runs):
            by_collection[system.collection].append(system)
        sections = [_section(connection, systems, measure, parts) for systems in by_collection.values()]
    data = {
        "sections": [{"systems": each.systems, "topics": each.topics} for each in sections],
        "stems": _stems(sections),
    }
    write_text(Path(path), [templates.get_template("report.html").render(sections=sections, data=data)])


def _section(connection: Connection, systems: Sequence[System], measure: Measure, parts: Any) -> Section:
    (part,) = slices_of(connection, [systems[0].collection])
    values = topic_values(connection, systems, measure)
    board = leaderboard(values, measure, part)
    means = {
        run: fmean(each.value for each in own.values())
        for system, own in values.items()
        for run in system.runs
        if own
    }
    figures = {
        "Annotation by learner": _heat_maps(means, measure.label),
        "Ablation": _ablations(means, measure.label),
        "Scores against human ratings": _correlations(connection, part.collection, measure),
        "Position of content units": _positions(connection, part.collection),
    }
    ranked = dict.fromkeys([*(each.system for each in (board.standings if board else ())), *systems])
    return Section(
        part.collection,
        board,
        board.table.notes if board else notes.unfinished_notes(systems, [measure]),
        {heading: images for heading, images in figures.items() if images},
        *_topics(connection, {each: values[each] for each in ranked}, measure, parts),
    )


def _heat_maps(means: dict[NamedRun, float], label: str) -> Figures:
    grids: dict[str, dict[tuple[str, str], float]] = defaultdict(dict)
    for run, mean in means.items():
        if run.settings and run.system == "{measure}+{learner}".format_map(run.settings):
            grids[run.experiment][run.settings["measure"], run.settings["learner"]] = mean
    return [(name, plots.heat_map(cells, label)) for name, cells in grids.items() if len(cells) > 1]


def _ablations(means: dict[NamedRun, float], label: str) -> Figures:
    scores = {(run.experiment, run.system): mean for run, mean in means.items()}
    changes: dict[tuple[str, str], dict[str, float]] = defaultdict(dict)
    for (experiment, system), score in scores.items():
        if (found := _WITHOUT.fullmatch(system)) and (experiment, found[1]) in scores:
            changes[experiment, found[1]][f"without {found[2]}"] = score - scores[experiment, found[1]]
    return [
        (f"{experiment}: {system}", plots.ablation_bars(bars, f"change in {label}"))
        for (experiment, system), bars in changes.items()
    ]


def _correlations(connection: Connection, collection: str, measure: Measure) -> Figures:
    if measure.kind != "metric":
        return []
    wanted: Any = {"collection": [collection], "metric": [measure.key], "statistic": [measure.statistic]}
    points: dict[str, dict[str, tuple[float, float]]] = defaultdict(dict)
    for row in view_rows(connection, "rated_means", **wanted):
        points[row["criterion"]][row["system"]] = row["score"], row["rating"]
    return [
        (
            f"{row['criterion']}: Pearson {row['pearson']:.2f}, Spearman {row['spearman']:.2f}",
            plots.scatter(points[row["criterion"]], measure.label, row["criterion"]),
        )
        for row in sorted(view_rows(connection, "correlations", **wanted), key=lambda row: row["criterion"])
        if row["pearson"] is not None
    ]


def _positions(connection: Connection, collection: str) -> Figures:
    positions = defaultdict(list)
    for row in view_rows(connection, "scu_positions", "weight, position", collection=[collection]):
        positions[row["weight"]].append(row["position"])
    if not positions:
        return []
    return [("Where in the references each contributor starts", plots.positions_by_weight(positions))]


def _topics(
    connection: Connection, values: Values, measure: Measure, parts: Any
) -> tuple[list[str], list[dict[str, Any]]]:
    """Systems share most lines and units, so a topic holds each one's HTML once, and a summary their numbers."""
    collection = next(iter(values)).collection
    summaries = {each: cited_lines(connection, each.run) for each in values}
    systems = [each for each in values if summaries[each]]
    marks = marks_of(connection, systems, measure.key)
    references = topic_references(connection, require_collection(connection, collection))
    rows = view_rows(connection, "topic_texts", "topic_id, topic, title, question", collection=[collection])
    topics = {
        row["topic"]: {
            "name": row["topic"],
            "question": " ".join(filter(None, [row["title"] and f"{row['title']}:", row["question"]])),
            "references": [parts.reference(each.author, each.text) for each in references[row["topic"]]],
            "items": {},
            "summaries": [None] * len(systems),
        }
        for row in sorted(rows, key=lambda row: row["topic_id"])
    }
    line_item, unit_item = cache(parts.line_item), cache(parts.unit_item)
    for index, system in enumerate(systems):
        for name, lines in summaries[system].items():
            own, value, items = marks[system, name], values[system].get(name), topics[name]["items"]
            written = (
                line_item(text, own.unsupported(number), tuple(cites))
                for number, (text, cites) in enumerate(lines, 1)
            )
            units = (unit_item(each.text, each.weight, each.is_met) for each in own.units)
            topics[name]["summaries"][index] = {
                "score": f"{measure.label} {value.value:.4g}" if value else "",
                "lines": [items.setdefault(each, len(items)) for each in written],
                "units": [items.setdefault(each, len(items)) for each in units],
            }
    names = list(map(notes.marked, systems))
    return names, [topic | {"items": list(topic["items"])} for topic in topics.values()]


def _stems(sections: Sequence[Section]) -> list[tuple[str, str]]:
    """ROUGE's stem of each word that differs from it, so that the page highlights what ROUGE-2 counts."""
    texts = (
        text for each in sections for topic in each.topics for text in topic["items"] + topic["references"]
    )
    words = sorted(set(_ROUGE_TOKEN.findall(" ".join(texts).lower())))
    return [(word, stemmed) for word in words if (stemmed := stem(word)) != word]
