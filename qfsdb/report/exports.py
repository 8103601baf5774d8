"""`export`: summaries, or a collection."""

import json
import logging
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from qfsdb.analysis import naming
from qfsdb.analysis.naming import System
from qfsdb.base.arguments import Names, as_names
from qfsdb.base.errors import UsageError
from qfsdb.base.messages import listed
from qfsdb.corpora.nist import summary_file_name
from qfsdb.corpora.topic_records import topic_object
from qfsdb.corpora.trec import trec_answer
from qfsdb.report.output import write_bytes, write_text
from qfsdb.report.table import Table
from qfsdb.store.catalog import require_collection, require_text
from qfsdb.store.collections import topic_questions, whole_topics
from qfsdb.store.database import Database
from qfsdb.store.plain_sql import rows_of
from qfsdb.store.results import cited_lines, matching_runs, selection
from qfsdb.store.statements import Connection

_log = logging.getLogger(__name__)


class _Summary(NamedTuple):
    system: System
    topic: str
    text: str
    lines: Sequence[tuple[str, Sequence[str]]]
    metadata: dict[str, Any]


def export_summaries(
    database: Database,
    output: Path | None,
    systems: Sequence[str],
    *,
    collection: str | None,
    experiment: Names | None,
    format: str,
) -> None:
    """`format` is `jsonl`, `parquet`, `trec` or `peers`. All but the last keep citations and metadata."""
    with database.connect(snapshot=True) as connection:
        runs = matching_runs(connection, collection, experiment)
        names = as_names(systems)
        chosen = (
            naming.on_shared_collections(naming.find_systems(runs, names))
            if names
            else naming.all_systems(runs)
        )
        stored = require_text(require_collection(connection, naming.only_collection(chosen)))
        naming.require_finished(chosen)
        questions = topic_questions(connection, stored)
        found = [summary for each in chosen for summary in _summaries(connection, each, questions)]
    if not found:
        raise UsageError("there are no such summaries")
    if format == "jsonl":
        write_text(output, _lines(map(_record, found)))
    elif format == "trec":
        write_text(output, _lines(_trec_record(each, questions[each.topic]) for each in found))
    elif format == "parquet":
        columns = ("topic", "system", "summary", "lines", "metadata")
        rows = [tuple(map(_record(each).get, columns)) for each in found]
        write_bytes(output, [Table(columns, rows).to_parquet()])
    else:
        _write_peers(output, found)


def export_collection(database: Database, output: Path | None, name: str, *, references: bool) -> None:
    with database.connect(snapshot=True) as connection:
        topics = whole_topics(connection, require_text(require_collection(connection, name)))
    write_text(output, _lines(topic_object(topic, references=references) for topic in topics))


def _summaries(connection: Connection, system: System, topics: Iterable[str]) -> list[_Summary]:
    rows = rows_of(connection, selection("summary_texts", "topic, text, metadata", [system.run]))
    lines = cited_lines(connection, system.run)
    held = {topic for topic, _, _ in rows}
    if held and (lacking := [topic for topic in topics if topic not in held]):
        _log.warning("%s has no summary of %s", system.name, listed(lacking))
    return [_Summary(system, topic, text, lines[topic], metadata) for topic, text, metadata in sorted(rows)]


def _record(summary: _Summary) -> dict[str, Any]:
    record: dict[str, Any] = {"topic": summary.topic, "system": summary.system.name, "summary": summary.text}
    if any(cited for _, cited in summary.lines):
        record["lines"] = [{"text": text, "citations": cited} for text, cited in summary.lines]
    if summary.metadata:
        record["metadata"] = summary.metadata
    return record


def _trec_record(summary: _Summary, question: str) -> dict[str, Any]:
    """An answer that was imported from this form gets its team and the references that it did not cite back."""
    record = trec_answer(summary.topic, question, summary.system.name, summary.lines)
    own = {key: value for key, value in summary.metadata.items() if key not in record}
    named = {key: record["metadata"][key] for key in ("run_id", "narrative_id")}
    record["metadata"] |= own | named
    if isinstance(retrieved := summary.metadata.get("references"), list):
        record["references"] += [
            each for each in retrieved if isinstance(each, str) and each not in record["references"]
        ]
    return record


def _write_peers(folder: Path | None, summaries: Sequence[_Summary]) -> None:
    if folder is None or (folder.exists() and (folder.is_file() or any(folder.iterdir()))):
        raise UsageError("the peers format needs --output FOLDER, which is new or empty")
    folder.mkdir(parents=True, exist_ok=True)
    for each in summaries:
        name = summary_file_name(each.topic, each.system.run.word_limit or 0, each.system.name)
        (folder / name).write_text(f"{each.text}\n", encoding="utf-8")


def _lines(objects: Iterable[object]) -> Iterator[str]:
    return (json.dumps(each, default=str) + "\n" for each in objects)
