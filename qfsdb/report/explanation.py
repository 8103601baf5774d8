"""`explain`: a summary's lines with their reasons and sources, and the units that it missed."""

import textwrap
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from qfsdb.analysis.explanation import ExplainedLine, Explanation, Source, explain_summary
from qfsdb.analysis.marks import COVERED, Marks
from qfsdb.analysis.naming import find_systems, only_collection
from qfsdb.base.errors import UsageError
from qfsdb.base.messages import counted, listed
from qfsdb.report.table import Table
from qfsdb.store.database import Database
from qfsdb.store.results import matching_runs, view_rows

_WIDTH = 96


class Row(NamedTuple):
    """`sentence_id`, `document`, `position` and `page` are those of the first of the line's `sources`.

    `support` is that of its least backed statement, and `covers` holds the units that it covers best.
    """

    sentence_id: int | None
    chosen: bool
    reason: str
    text: str
    document: str | None
    position: int | None
    page: int | None
    score: float | None
    rank: int | None
    evidence: list[str]
    edits: list[str]
    nearest_reference: str | None
    reference_author: str | None
    line: int | None
    sources: list[str]
    citations: list[str]
    support: float | None
    unsupported: list[str]
    covers: list[str]


def explain(
    database: Database,
    system: str,
    topic: str,
    *,
    collection: str | None = None,
    experiment: str | None = None,
    sentence: int | str | None = None,
    metric: str = "content",
) -> Table:
    """A row for each line of the summary; or for `sentence`, which is a sentence_id or words from it.

    The notes name the units that `metric` found missing.
    """
    with database.connect(snapshot=True) as connection:
        holders = {
            row["collection"] for row in view_rows(connection, "topic_texts", "collection", topic=[topic])
        }
        runs = [run for run in matching_runs(connection, collection, experiment) if run.collection in holders]
        if not runs:
            raise UsageError(
                f"no collection with such results has a topic {topic!r}; see the view topic_texts"
            )
        named = find_systems(runs, [system])
        only_collection(named)
        found = explain_summary(
            connection, named[0], topic, metric, None if sentence is None else str(sentence)
        )
    if metric not in ("content", found.marks.unit_metric, found.marks.support_metric):
        raise UsageError(
            f"{metric} has marked no units or statements of this summary; see the view unit_scores"
        )
    rows = [_row(line, found.marks) for line in found.lines]
    notes = (*found.notes, *(_notes(found) if sentence is None else ()))
    return Table(Row._fields, rows, notes, Table(("sentence", f"{system} on {topic}"), list(_blocks(rows))))


def _row(line: ExplainedLine, marks: Marks) -> Row:
    first, number = line.sources[0] if line.sources else Source(""), line.number or 0
    return Row(
        first.sentence_id,
        line.number is not None,
        line.reason,
        line.text,
        first.document or None,
        first.position,
        first.page,
        line.score,
        line.rank,
        line.evidence,
        line.edits,
        line.nearest_reference,
        line.reference_author,
        line.number,
        list(map(str, line.sources)),
        list(line.citations),
        marks.support(number),
        [each.text for each in marks.unsupported(number)],
        [each.text for each in marks.covered_by(number)],
    )


def _notes(found: Explanation) -> Iterator[str]:
    marks = found.marks
    if marks.unit_metric:
        yield (
            f"Missed {len(marks.missed)} of {counted(len(marks.units), 'unit')} "
            f"({marks.unit_metric} under {COVERED}){', heaviest first:' if marks.missed else '.'}"
        )
        yield from (
            f"  weight {each.weight:g}, covered {each.value:.2f}: {each.text}" for each in marks.missed
        )
    if marks.support_metric:
        lacking = [str(line.number) for line in found.lines if marks.unsupported(line.number or 0)]
        yield f"Lines that lack support ({marks.support_metric} under {COVERED}): {', '.join(lacking) or 'none'}."
    if found.ranked:
        yield f"Ranks are out of {counted(found.ranked, 'sentence')}. --sentence explains any other."


def _blocks(rows: Sequence[Row]) -> Iterator[tuple[str, str]]:
    for row in rows:
        is_whole = row.unsupported == [row.text]
        fields = [
            (str(row.sentence_id or f"line {row.line}"), row.text),
            ("  left out", "" if row.chosen else row.reason),
            ("  source", "; ".join(row.sources) or "none cited"),
            ("  cites", "" if row.citations == row.sources else ", ".join(row.citations)),
            (
                "  score",
                f"{row.score:.4g}, rank {row.rank}{', chosen' if row.chosen else ''}" if row.rank else "",
            ),
            ("  evidence", listed(row.evidence, 10)),
            ("  edits", "; ".join(row.edits)),
            ("  reference", row.nearest_reference and f"({row.reference_author}) {row.nearest_reference}"),
            *(("  covers", each) for each in row.covers),
            *(("  unsupported", f"line {row.line}" if is_whole else each) for each in row.unsupported),
        ]
        yield from ((label, textwrap.fill(value, _WIDTH)) for label, value in fields if value)
        yield "", ""
