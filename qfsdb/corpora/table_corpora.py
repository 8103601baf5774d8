"""Finds the corpora among tables, and tells the published shapes from a topic a row."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from qfsdb.base.errors import InputError
from qfsdb.corpora import qmsum, scrolls, squality, tables, topic_records
from qfsdb.corpora.building import CorpusBuilder
from qfsdb.corpora.columns import Columns, candidates, expected_names
from qfsdb.corpora.delimited import find_header
from qfsdb.corpora.naming import default_name
from qfsdb.corpora.pieces import text_pieces
from qfsdb.corpora.tables import Source, Table
from qfsdb.documents.archives import ARCHIVE_ENDING
from qfsdb.documents.file import File

_PUBLISHED = {"squality": squality.add_topics, "qmsum": qmsum.add_topics, "scrolls": scrolls.add_topics}


def from_memory(source: Source, name: str, format: str | None, columns: Columns | None) -> CorpusBuilder:
    table = tables.table_in_memory(source)
    if not table.head:
        raise InputError(f"{table.where}: has no rows")
    corpus = CorpusBuilder(name, _format_of(table, format, columns), table.where)
    _add_topics(corpus, table, columns)
    return corpus


def from_files(
    files: list[File], format: str | None, columns: Columns | None, is_only_path: bool
) -> list[CorpusBuilder]:
    """A corpus a table, except that the meetings of one folder make one."""
    expected = expected_names(topic_records.FIELDS, columns)
    if _are_named(files):
        files = [file if file.ending in tables.TABLE_ENDINGS else tables.in_memory(file) for file in files]
        if not (format or _may_be_table(files[0], expected, is_only_path)):
            return []
        table = tables.table_in_files(files, expected)
        if not table.head:
            raise InputError(f"{table.where}: the file is empty, or has only a header")
        return _corpora_of([table], format, columns)
    skipped: list[str] = []
    corpora: list[CorpusBuilder] = []
    found = tables.table_files(files)
    # A folder often holds one corpus in several forms, or spreadsheets of other things beside it.
    for endings in tables.JSON_ENDINGS, tables.ARROW_ENDINGS, tables.DELIMITED_ENDINGS:
        of_kind = [shards for shards in found if shards[0].ending in endings]
        if corpora:
            skipped += [f"{shards[0].where}: beside a corpus; name it to read it" for shards in of_kind]
        else:
            opened = (tables.table_in_files(shards, expected) for shards in of_kind)
            corpora = _corpora_of(_of_topics(opened, format, skipped), format, columns)
    if corpora:
        corpora[0].skipped += skipped
    return corpora


def _may_be_table(file: File, expected: set[str], is_only_path: bool) -> bool:
    """Named by itself, a spreadsheet is meant as a corpus. Among other paths, its header must say so."""
    if is_only_path and file.ending in tables.DELIMITED_ENDINGS + tables.WORKBOOK_ENDINGS:
        return True
    if file.ending not in ("", ".txt", *tables.TABLE_ENDINGS):
        return False
    if tables.ending_of(file) not in tables.DELIMITED_ENDINGS:
        return True
    start = next(text_pieces(file)) if file.ending in tables.DELIMITED_ENDINGS else file.text()
    asks = find_header(start, expected_names([topic_records.QUESTION], None))
    return asks.known > 0 and find_header(start, expected).known > 1


def _of_topics(found: Iterable[Table], format: str | None, skipped: list[str]) -> Iterator[Table]:
    """The tables of a folder, without the .json and .csv files that hold something else."""
    for table in found:
        may_be_other = table.file and table.file.ending in (".json", *tables.DELIMITED_ENDINGS)
        fields = (topic_records.QUESTION, topic_records.DOCUMENTS)
        is_known = _format_of(table, None, None) in _PUBLISHED or {"question", "documents"} & {*table.columns}
        if not table.head:
            skipped.append(f"{table.where}: the file is empty")
        elif format or is_known or not may_be_other or all(candidates(f, table.columns) for f in fields):
            yield table
        else:
            skipped.append(f"{table.where}: not a corpus")


def _corpora_of(found: Iterable[Table], format: str | None, columns: Columns | None) -> list[CorpusBuilder]:
    corpora: dict[str, CorpusBuilder] = {}
    for table in found:
        assert table.file
        file, kind = table.file, _format_of(table, format, columns)
        is_meeting = kind == "qmsum" and file.ending == ".json" and len(file.parts) > 1
        is_saved_data_set = file.stem.startswith("data-") and tables.table_name(file) == "data"
        where, own = table.where, tables.table_name(file)
        if (is_meeting or is_saved_data_set) and file.folder():
            where, own = file.where.rpartition("/")[0], ARCHIVE_ENDING.sub("", file.folder())
        if where not in corpora:
            corpora[where] = CorpusBuilder(default_name(own, kind, where), kind, where)
        _add_topics(corpora[where], table, columns)
    return list(corpora.values())


def _format_of(table: Table, format: str | None, columns: Columns | None) -> str:
    keys = set(table.columns)
    if format in _PUBLISHED:
        return format
    if not format and not columns:
        if keys & {"meeting_transcripts", "general_query_list"}:
            return "qmsum"
        if "questions" in keys and keys & {"document", "metadata"}:
            return "squality"
        if keys >= {"id", "pid", "input"} and not candidates(topic_records.QUESTION, keys):
            return "scrolls"
    is_table = table.file is None or table.file.ending in tables.ARROW_ENDINGS + tables.DELIMITED_ENDINGS
    return "table" if is_table else "jsonl"


def _add_topics(corpus: CorpusBuilder, table: Table, columns: Columns | None) -> None:
    if corpus.format in _PUBLISHED:
        _PUBLISHED[corpus.format](corpus, table)
    else:
        topic_records.add_topics(corpus, table, columns)


def shards_together(listings: dict[Path, list[File]]) -> dict[Path, list[File]]:
    """A pattern like `train-*.parquet` names the parts of one table, which then go under the first."""
    firsts: dict[object, Path] = {}
    joined: dict[Path, list[File]] = {}
    for path, files in listings.items():
        is_shard = _are_named(files) and tables.table_name(files[0]) != files[0].stem
        table = (path.parent, tables.table_name(files[0]), files[0].ending) if is_shard else path
        joined.setdefault(firsts.setdefault(table, path), []).extend(files)
    return joined


def _are_named(files: list[File]) -> bool:
    """Whether the user named the files themselves, and not a folder or an archive."""
    return bool(files) and all(len(file.parts) == 1 for file in files)
