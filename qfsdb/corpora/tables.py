"""One way to read a table, from JSON Lines, CSV, TSV, Parquet or Arrow, or from an object in memory."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import Any

from qfsdb.base.errors import InputError
from qfsdb.base.messages import listed
from qfsdb.corpora import arrow
from qfsdb.corpora.delimited import delimited_records
from qfsdb.corpora.json_values import json_records, starts_like_json
from qfsdb.corpora.records import Record
from qfsdb.documents.cleaning import one_line
from qfsdb.documents.file import File

Source = Any
"""A path, several paths, a data frame, a data set, an Arrow table, a dict of columns, or dicts."""

JSON_ENDINGS = (".jsonl", ".json", ".ndjson")
DELIMITED_ENDINGS = (".csv", ".tsv", ".tab")
ARROW_ENDINGS = (".parquet", ".pq", ".arrow", ".feather", ".ipc")
TABLE_ENDINGS = JSON_ENDINGS + DELIMITED_ENDINGS + ARROW_ENDINGS

WORKBOOK_ENDINGS = (".xlsx", ".xlsm", ".xls", ".ods", ".numbers")
_ARROW_MARKS = (arrow.PARQUET_MARK, arrow.ARROW_FILE_MARK, arrow.ARROW_STREAM_MARK)
_SHARD = re.compile(r"(?P<table>.+)-[0-9]{5}-of-(?P<count>[0-9]{5})(-[0-9a-f]+)?")
_SAVED_BESIDE_DATA = re.compile(r"(state|dataset_infos?|dataset_dict)\.json|cache-.*\.arrow")
_HEAD_ROWS = 100


class Table:
    """Rows that can be gone through once. `head` holds the first of them, and `columns` their keys."""

    def __init__(self, where: str, records: Iterator[Record], file: File | None = None) -> None:
        self.where, self.file = where, file
        filled = (row for row in records if any(each not in (None, "") for each in row.fields.values()))
        self._rest = (Record(row.fields, row.where, number) for number, row in enumerate(filled, 1))
        self.head = list(islice(self._rest, _HEAD_ROWS))
        self.columns = list(dict.fromkeys(name for record in self.head for name in record.fields))

    def __iter__(self) -> Iterator[Record]:
        return chain(self.head, self._rest)


def paths_in(source: Source) -> list[Path] | None:
    """The paths, or None if the source is a table in memory."""
    named = source if isinstance(source, list | tuple) else [source]
    return list(map(Path, named)) if all(isinstance(each, str | os.PathLike) for each in named) else None


def describe(source: Source) -> str:
    paths = paths_in(source)
    return "the table" if paths is None else listed([one_line(str(path)) for path in paths])


def table_in_memory(source: Source) -> Table:
    return Table(describe(source), arrow.memory_records(source, describe(source)))


def table_in_files(shards: Sequence[File], expected: set[str]) -> Table:
    """`expected` holds the keys of the names by which a spreadsheet's header is found."""
    first = shards[0]
    where = first.where if len(shards) == 1 else f"{first.where.rpartition('-of-')[0][:-5]}*{first.ending}"
    return Table(where, chain.from_iterable(_records(file, expected) for file in shards), first)


def _records(file: File, expected: set[str]) -> Iterator[Record]:
    if file.ending in WORKBOOK_ENDINGS:
        raise InputError(f"{file.where}: a workbook cannot be read as a table; save its sheet as CSV")
    if file.ending not in TABLE_ENDINGS:
        file = in_memory(file)
    ending = ending_of(file)
    if ending in ARROW_ENDINGS:
        return arrow.file_records(file)
    return json_records(file) if ending in JSON_ENDINGS else delimited_records(file, expected)


def in_memory(file: File) -> File:
    """A file that can be read more than once, even if it was a pipe."""
    if file.path:
        return file
    data = file.data()
    return replace(file, load=lambda _: data)


def ending_of(file: File) -> str:
    """The file's own ending if that is a table's, or else the one that its content calls for."""
    if file.ending in TABLE_ENDINGS:
        return file.ending
    if file.data().startswith(_ARROW_MARKS):
        return ".arrow"
    return ".jsonl" if starts_like_json(file.text()) else ".csv"


def table_name(file: File) -> str:
    """`train` for `train.csv` and for `train-00001-of-00004.parquet`."""
    shard = _SHARD.fullmatch(file.stem)
    return shard["table"] if shard else file.stem


def table_files(files: Sequence[File]) -> list[list[File]]:
    """The files of each table in a folder, without those that Hugging Face saves beside a data set."""
    saved = {file.parts[:-1] for file in files if file.name in ("dataset_info.json", "dataset_dict.json")}
    tables = defaultdict(list)
    for file in files:
        is_beside = file.parts[:-1] in saved and _SAVED_BESIDE_DATA.fullmatch(file.name)
        if file.ending in TABLE_ENDINGS and not is_beside:
            tables[file.parts[:-1], table_name(file), file.ending].append(file)
    for first, *others in tables.values():
        if (shard := _SHARD.fullmatch(first.stem)) and int(shard["count"]) != 1 + len(others):
            raise InputError(
                f"{first.where}: is one of {int(shard['count'])} parts, but {1 + len(others)} are here; "
                "fetch the rest, or name the files themselves"
            )
    return list(tables.values())
