"""Summaries: as rows to write, and as values read back."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from sqlalchemy import select

from qfsdb.store.bulk import fetch
from qfsdb.store.jobs import Output
from qfsdb.store.models import outputs as rows
from qfsdb.store.statements import Connection, among
from qfsdb.summarizers.summary import Edit, Line, Summary
from qfsdb.text.parsed import count_words


def summary_rows(
    job_id: int, summary: Summary, sentence_set_id: int | None = None, sentence_ids: Sequence[int] = ()
) -> Output:
    left_out = defaultdict(list)
    for index, reason in summary.left_out.items():
        left_out[reason].append(int(index))
    text = summary.text
    whole = text, count_words(text), list(summary.notes), sentence_set_id, summary.scores, left_out
    return {
        "summaries": [(job_id, *whole, summary.metadata)],
        "summary_lines": [
            (
                *(job_id, position, sentence_ids[line.index] if line.sources else None, line.text),
                *(list(map(asdict, line.edits)), list(line.evidence)),
                *(line.sources, line.documents, list(line.citations)),
            )
            for position, line in enumerate(summary.lines)
        ],
    }


def read_lines(connection: Connection, job_ids: Sequence[int]) -> list[tuple[int | None, tuple[Line, ...]]]:
    """Each summary's lines, after the id of the sentence set that their sources index."""
    line = rows.SummaryLine
    query = (
        select(line.job_id, rows.Summary.sentence_set_id, line.text, line.sources, line.edits, line.evidence)
        .add_columns(line.documents, line.citations)
        .join_from(line, rows.Summary)
        .where(among(line.job_id, job_ids), among(rows.Summary.job_id, job_ids))
        .order_by(line.job_id, line.position)
    )
    sets, lines = {}, defaultdict(list)
    for job_id, set_id, *columns in connection.execute(query):
        sets[job_id] = set_id
        lines[job_id].append(_as_line(*columns))
    return [(sets.get(job_id), tuple(lines[job_id])) for job_id in job_ids]


def _as_line(text: str, sources: list[int], edits: list[Any], *rest: list[Any]) -> Line:
    return Line(text, tuple(sources), tuple(Edit(**edit) for edit in edits), *map(tuple, rest))


def read_summary(connection: Connection, job_id: int) -> Summary:
    query = "SELECT scores, left_out, notes, metadata FROM summaries WHERE job_id = %s"
    ((scores, left_out, notes, metadata),) = fetch(connection, query, [job_id])
    reasons = {index: reason for reason, indexes in left_out.items() for index in indexes}
    return Summary(read_lines(connection, [job_id])[0][1], scores, reasons, tuple(notes), metadata)


def summary_notes(connection: Connection, job_ids: Sequence[int]) -> dict[int, list[str]]:
    query = select(rows.Summary.job_id, rows.Summary.notes).where(among(rows.Summary.job_id, job_ids))
    return {job_id: notes for job_id, notes in connection.execute(query.where(rows.Summary.notes != []))}
