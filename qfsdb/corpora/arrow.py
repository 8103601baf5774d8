"""The rows of Parquet and Arrow files and of tables in memory, a batch at a time, as plain Python values."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from qfsdb.base.errors import InputError, UsageError
from qfsdb.base.messages import listed
from qfsdb.corpora.records import Record
from qfsdb.documents import limits
from qfsdb.documents.cleaning import one_line
from qfsdb.documents.file import File

PARQUET_MARK, ARROW_FILE_MARK, ARROW_STREAM_MARK = b"PAR1", b"ARROW1", b"\xff\xff\xff\xff"

# Few, since a row may hold a book.
_BATCH_ROWS = 128


def file_records(file: File) -> Iterator[Record]:
    import pyarrow as pa

    try:
        with pa.OSFile(str(file.path)) if file.path else pa.BufferReader(file.data()) as stream:
            yield from _records(_rows_of_batches(_batches(stream)), file.where)
    except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
        cause = one_line(str(error))[:200]
        raise InputError(f"{file.where}: is damaged, or is not Parquet or Arrow: {cause}") from error


def _batches(stream: Any) -> Iterable[Any]:
    from pyarrow import ipc, parquet

    start = stream.read(len(ARROW_FILE_MARK))
    stream.seek(0)
    if start.startswith(ARROW_STREAM_MARK):
        return ipc.open_stream(stream)
    if start == ARROW_FILE_MARK:
        reader = ipc.open_file(stream)
        return map(reader.get_batch, range(reader.num_record_batches))
    # Without a buffer size, a whole column of a row group is read at once.
    table = parquet.ParquetFile(
        stream, buffer_size=limits.MEGABYTE, pre_buffer=False, page_checksum_verification=True
    )
    return table.iter_batches(_BATCH_ROWS, use_threads=False)


def _rows_of_batches(batches: Iterable[Any]) -> Iterator[dict[str, Any]]:
    from pyarrow.types import is_map

    for batch in batches:
        batch.validate(full=True)  # damaged offsets would otherwise crash the process
        maps = [field.name for field in batch.schema if is_map(field.type)]  # these come as lists of pairs
        for start in range(0, len(batch), _BATCH_ROWS):
            for row in batch.slice(start, _BATCH_ROWS).to_pylist():
                yield row | {name: dict(row[name]) for name in maps if row[name] is not None}


def memory_records(table: Any, where: str) -> Iterator[Record]:
    """From a data frame, a data set, an Arrow table, a dict of columns or any dicts."""
    return _records(_rows_in_memory(table), where)


def _rows_in_memory(table: Any) -> Iterable[Any]:
    if isinstance(table, Mapping):
        if any(hasattr(each, "features") for each in table.values()):
            raise UsageError(f"this data set has splits ({listed(list(map(str, table)))}); pass one of them")
        if any(isinstance(each, str) or not hasattr(each, "__len__") for each in table.values()):
            return [table]
        if len({len(column) for column in table.values()}) > 1:
            raise UsageError("the dict's columns differ in length; for one row, put the dict in a list")
        return (dict(zip(table, row)) for row in zip(*table.values()))
    if hasattr(table, "iloc") and hasattr(table, "columns"):
        return _rows_of_frame(table)
    if hasattr(table, "with_format"):
        return table.with_format(None)
    if hasattr(table, "__arrow_c_stream__"):
        import pyarrow as pa

        return _rows_of_batches(pa.RecordBatchReader.from_stream(table))
    if not isinstance(table, Iterable):
        raise UsageError(f"expected a path, a data frame, a data set or dicts, not {type(table).__name__}")
    return table


def _rows_of_frame(frame: Any) -> Iterator[dict[str, Any]]:
    """Not through Arrow, which refuses a column of mixed types."""
    if frame.columns.has_duplicates:
        raise UsageError(
            f"the data frame has two columns named {frame.columns[frame.columns.duplicated()][0]}"
        )
    if named := [name for name in frame.index.names if name is not None and name not in frame.columns]:
        frame = frame.reset_index(named)
    for start in range(0, len(frame), 8 * _BATCH_ROWS):
        yield from frame.iloc[start : start + 8 * _BATCH_ROWS].to_dict("records")


def _records(rows: Iterable[Any], where: str) -> Iterator[Record]:
    for number, row in enumerate(rows, 1):
        place = f"{where}, row {number}"
        if not isinstance(row, Mapping):
            raise InputError(f"{place}: must be a dict, not {type(row).__name__}")
        try:
            yield Record(_plain(row, limits.JSON_DEPTH), place)
        except RecursionError:
            raise InputError(f"{place}: nested over {limits.JSON_DEPTH} deep") from None


def _plain(value: Any, depth: int) -> Any:
    """With lists for arrays and tuples, and None for every kind of missing value."""
    if value is None or type(value) in (str, int, bool):
        return value
    if not depth:
        raise RecursionError
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {str(key): _plain(each, depth - 1) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(each, depth - 1) for each in value]
    return None if type(value).__name__ == "NAType" or value != value else value
