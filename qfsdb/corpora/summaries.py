"""Other systems' summaries, from a table, from TREC RAG's answers or from NIST's peers folder."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from qfsdb.base.errors import InputError
from qfsdb.base.messages import counted, listed
from qfsdb.corpora import judged, tables, trec
from qfsdb.corpora.columns import Columns, Field
from qfsdb.corpora.nist import SUMMARY_NAME, in_rouge_folder, topic_and_system, topic_key
from qfsdb.corpora.records import Record, as_metadata, short_name
from qfsdb.corpora.values import ImportedSummary
from qfsdb.documents import limits
from qfsdb.documents.cleaning import lacks_latin, one_line, script_notes, tidy_lines
from qfsdb.documents.file import File
from qfsdb.documents.sources import Sources

_Line = tuple[str, tuple[str, ...]]

FIELDS = (
    judged.TOPIC,
    replace(judged.SYSTEM, required=False),
    Field(
        "summary",
        "prediction predictions output response answer generated generation generated_summary candidate "
        "hypothesis text",
        required=True,
    ),
    Field("metadata"),
)


def read_summaries(
    source: tables.Source, *, columns: Columns | None = None, questions: judged.Questions | None = None
) -> tuple[list[ImportedSummary], list[str]]:
    """The summaries, one for each topic and system, and notes for the user."""
    notes: list[str] = []
    paths = tables.paths_in(source)
    if paths is None:
        found = list(_from_table(tables.table_in_memory(source), columns, questions, notes))
    else:
        found = [summary for path in paths for summary in _from_path(path, columns, questions, notes)]
    if not found:
        raise InputError("; ".join([f"{tables.describe(source)}: holds no system's summary", *notes]))
    firsts: dict[tuple[str, str | None], ImportedSummary] = {}
    for summary in found:
        if (first := firsts.setdefault((summary.topic, summary.system), summary)) is not summary:
            raise InputError(
                f"{summary.where}: a second summary for the topic {summary.topic}; the first is at {first.where}"
            )
    if empty := [summary.where for summary in found if not summary.text]:
        notes.append(f"empty summaries, which score 0: {listed(empty)}")
    return found, notes + script_notes([summary.where for summary in found if lacks_latin(summary.text)])


def _from_path(
    path: Path, columns: Columns | None, questions: judged.Questions | None, notes: list[str]
) -> list[ImportedSummary]:
    where = one_line(str(path))
    with Sources() as sources:
        files = sources.files(path)
        if not columns and (peers := _peer_files(files)):
            return _from_peers(peers, where, notes)
        if (path.is_dir() or len(files) != 1) and not tables.table_files(files):
            raise InputError(
                f"{where}: found no peers folder in it, with files named like D0701.M.250.A.15; "
                "name that folder or a table"
            )
        return list(_from_table(judged.table_at(path, files, FIELDS, columns), columns, questions, notes))


def _peer_files(files: list[File]) -> list[File]:
    """Those in a folder called peers, or else those given directly, whatever their folder is called."""
    return in_rouge_folder(files, "peers") or [
        file for file in files if len(file.parts) <= 3 and SUMMARY_NAME.fullmatch(file.name)
    ]


def _from_peers(files: list[File], where: str, notes: list[str]) -> list[ImportedSummary]:
    summaries: dict[tuple[str, str], ImportedSummary] = {}
    people = set()
    for file in files:
        topic, author = topic_and_system(file.name)
        if author is None:
            people.add(file.name)
            continue
        short_name(author, "system", file.where)
        summary = ImportedSummary(topic, author, tidy_lines(file.text(limits.TEXT_BYTES)), file.where)
        first = summaries.setdefault((topic_key(topic), author), summary)
        if first.text != summary.text:
            raise InputError(f"{file.where}: differs from its other copy, {first.where}; remove one of them")
    if people:
        notes.append(
            f"{where}: skipped {counted(len(people), 'file')} by people, whose names end in a letter"
        )
    return list(summaries.values())


def _from_table(
    table: tables.Table, columns: Columns | None, questions: judged.Questions | None, notes: list[str]
) -> Iterator[ImportedSummary]:
    if not columns and table.head and trec.is_answer(table.head[0]):
        table = tables.Table(table.where, map(trec.as_summary_row, table), table.file)
    layout = judged.layout_of(table, FIELDS, columns)
    topic_of = judged.TopicNames(layout, questions)
    is_spreadsheet = table.file is not None and table.file.ending in tables.DELIMITED_ENDINGS
    for record in table:
        lines = list(_lines(record, layout["summary"], is_spreadsheet))
        metadata = layout.metadata(record)
        if "lines" in metadata and (with_citations := _exported_lines(record, lines)):
            lines = with_citations
            del metadata["lines"]
        system = record.name(layout["system"], "system", "")
        if system and layout.is_guessed("system"):  # --system may give it another name
            metadata |= as_metadata({layout["system"]: system})
        yield ImportedSummary(
            topic_of(record),
            system or None,
            "\n".join(text for text, _ in lines),
            record.where,
            citations=tuple(cited for _, cited in lines) if any(cited for _, cited in lines) else (),
            metadata=metadata,
        )
    notes += layout.notes()


def _exported_lines(record: Record, lines: list[_Line]) -> list[_Line] | None:
    """The column `lines`, if it holds the summary's own lines again, as `export summaries` writes citations."""
    with suppress(InputError):
        own = list(_lines(record, "lines", is_spreadsheet=True))
        if [text for text, _ in own] == [text for text, cited in lines if not cited]:
            return own
    return None


def _lines(record: Record, column: str, is_spreadsheet: bool) -> Iterator[_Line]:
    """Each line that has text, with the documents that it cites."""
    value = record.get(column)
    if isinstance(value, str):
        # What a model wrote may look like JSON, so a string is a list only where there is no other kind.
        with suppress(InputError):
            value = record.nested(column) if is_spreadsheet and value.startswith("[") else value
        record = replace(record, fields={column: value if isinstance(value, list) else [value]})
    for item in record.children(column, bare="text"):
        cited = [each.line("document") for each in item.children("citations", [], bare="document")]
        lines = tidy_lines(item.text("text")).split("\n")
        yield from ((line, tuple(dict.fromkeys(cited))) for line in lines if line)
