"""What the tables of summaries, ratings and scores share: rows that name a topic and a system."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from qfsdb.base.errors import InputError
from qfsdb.base.messages import listed
from qfsdb.corpora import tables, topic_records
from qfsdb.corpora.columns import Columns, Field, Layout, candidates, expected_names
from qfsdb.corpora.records import Record, short_name
from qfsdb.documents.cleaning import one_line, quoted
from qfsdb.documents.file import File
from qfsdb.documents.sources import Sources

Questions = Mapping[str, str]
"""The question of each topic of a collection, by its id."""

TOPIC = Field("topic", "topic_id id query_id question_id qid")
QUESTION = replace(topic_records.QUESTION, required=False)
SYSTEM = Field("system", "summarizer system_name system_id model model_name run run_id", required=True)

_NO_VALUE = ("", "na", "n/a", "#n/a", "nan", "null", "none", "-", "–", "—")


class TopicNames:
    """Finds each row's topic: by its id or, in a table that has no ids, by its question."""

    def __init__(self, layout: Layout, questions: Questions | None) -> None:
        self._layout = layout
        self._asking: dict[str, list[str]] = defaultdict(list)
        if not layout.found.get("topic"):
            if not (questions and layout.found.get("question")):
                raise layout.lacks("topic")
            for topic, question in questions.items():
                self._asking[question].append(topic)

    def __call__(self, record: Record) -> str:
        if not self._asking:
            return record.name(self._layout["topic"], "topic id")
        question = record.line(self._layout["question"])
        topics = self._asking.get(question, [])
        if len(topics) != 1:
            askers = f"the topics {listed(topics)} all ask" if topics else "no topic asks"
            raise record.error(f"{askers} {quoted(question)}; add a column of topic ids")
        return topics[0]


def layout_of(table: tables.Table, fields: Sequence[Field], columns: Columns | None) -> Layout:
    """The layout for these fields, and for the question if the table needs it in place of ids."""
    if not table.head:
        raise InputError(f"{table.where}: is empty, or has only a header")
    has_ids = (columns or {}).get("topic", candidates(TOPIC, table.columns))
    return Layout(
        table, fields if has_ids and "question" not in (columns or {}) else [*fields, QUESTION], columns
    )


class Mark(NamedTuple):
    """A number that a row gives to a system's summary of a topic, under `name`: a criterion or a metric."""

    record: Record
    topic: str
    system: str
    name: str
    value: float


def marks(
    layout: Layout, name: str, value: str, questions: Questions | None, notes: list[str]
) -> Iterator[Mark]:
    """From the fields `name` and `value`. Without the first, each column given for the second names itself."""
    if not layout.found.get(value):
        raise layout.lacks(value, "" if layout.found.get(name) else f", once for each {name}")
    if not layout.found.get(name) and value not in layout.given:
        raise layout.lacks(name, f", or {layout.option(value, layout[value])} to use that column's name")
    if layout.found.get(name) and len(layout.all(value)) > 1:
        raise layout.error(f"with a column for the {name}, only one can hold the {value}")
    topic_of = TopicNames(layout, questions)
    blank = []
    for record in layout.table:
        topic, system = topic_of(record), record.name(layout["system"], "system")
        for column in layout.all(value):
            if layout.found.get(name):
                label = record.name(layout[name], name)
            else:
                label = short_name(one_line(column), name, layout.table.where)
            if one_line(str(record.get(column))).lower() in _NO_VALUE:
                blank.append(record.where.rpartition(" ")[2])
            else:
                yield Mark(record, topic, system, label, record.real(column, value))
    notes += layout.notes()
    if blank:
        notes.append(f"{layout.table.where}: no {value} in the lines: {listed(list(dict.fromkeys(blank)))}")


def tables_in(
    source: tables.Source, fields: Sequence[Field], columns: Columns | None
) -> Iterator[tables.Table]:
    """The table in memory, or the one at each path."""
    paths = tables.paths_in(source)
    if paths is None:
        yield tables.table_in_memory(source)
    with Sources() as sources:
        for path in paths or ():
            yield table_at(path, sources.files(path), fields, columns)


def table_at(path: Path, files: list[File], fields: Sequence[Field], columns: Columns | None) -> tables.Table:
    """The file that was named, or the one table in a folder or an archive, such as a saved data set."""
    found = [files] if len(files) == 1 and not path.is_dir() else tables.table_files(files)
    if len(found) != 1:
        held = (
            f"several tables; name one of {listed([each[0].where for each in found])}"
            if found
            else "no table"
        )
        raise InputError(f"{one_line(str(path))}: holds {held}")
    return tables.table_in_files(found[0], expected_names([*fields, QUESTION], columns))
