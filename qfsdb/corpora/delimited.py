"""The rows of a CSV or TSV file as spreadsheets save it: any separator, titles above the header, empty rows."""

import csv
import io
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice
from typing import NamedTuple

from qfsdb.base.errors import InputError
from qfsdb.corpora.pieces import text_pieces
from qfsdb.corpora.records import Record, name_key
from qfsdb.documents import limits
from qfsdb.documents.cleaning import one_line
from qfsdb.documents.file import File

_SEPARATORS = ",;\t|"
_HEADER_WITHIN = 50
_LONGEST_HEADER = 10_000


class Header(NamedTuple):
    """`known` counts the expected names in it."""

    known: int
    lines_above: int
    separator: str


def find_header(text: str, expected: set[str]) -> Header:
    """The first line that has the most expected names, or else the first that has several cells."""
    best, best_rank = Header(0, 0, ","), (0, False)
    for above, line in enumerate(islice(io.StringIO(text, newline=None), _HEADER_WITHIN)):
        line = line[:_LONGEST_HEADER]
        for separator in sorted(_SEPARATORS, key=line.count, reverse=True):
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
            keys = set(map(name_key, cells[:200])) - {""}
            rank = (len(keys & expected) if len(keys) > 1 else 0, len(keys) > 1)
            if rank > best_rank:
                best, best_rank = Header(rank[0], above, separator), rank
    return best


def delimited_records(file: File, expected: set[str]) -> Iterator[Record]:
    """A record a row. `expected` holds the keys of the names by which the header is told from titles."""
    pieces = text_pieces(file)
    first = next(pieces)
    lines = chain.from_iterable(io.StringIO(piece, newline=None) for piece in chain([first], pieces))
    rows = _rows(lines, find_header(first, expected), file)
    _, header = next(rows, ("", []))
    names = _distinct(list(map(one_line, header)))
    for where, cells in rows:
        if cells == header or (len(cells) == 1 and len(header) > 1 and cells[0].startswith(("#", "```"))):
            continue
        if len(cells) > len(names):
            raise InputError(
                f"{where}: more cells than the header has; a value with a separator needs quotes"
            )
        cells += [""] * (len(names) - len(cells))
        yield Record({name: cell for name, cell in zip(names, cells) if name}, where)


def _distinct(names: list[str]) -> list[str]:
    seen: Counter[str] = Counter()
    distinct = []
    for name in names:
        seen[name] += 1
        distinct.append(f"{name} ({seen[name]})" if name and seen[name] > 1 else name)
    return distinct


def _rows(lines: Iterator[str], header: Header, file: File) -> Iterator[tuple[str, list[str]]]:
    """From the header on, without empty rows and without empty cells at the end of a row."""
    _, above, separator = header
    csv.field_size_limit(max(csv.field_size_limit(), limits.TEXT_BYTES))
    # Unless it is strict, the reader lets a stray quotation mark swallow the rows after it.
    trimmed = (line.rstrip(" \x1a\0") for line in islice(lines, above, None))
    reader = csv.reader(trimmed, delimiter=separator, skipinitialspace=True, strict=True)
    start = above + 1
    try:
        for row in reader:
            cells = [cell.strip() for cell in row]
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                yield f"{file.where}, line {start}", cells
            start = above + reader.line_num + 1
    except csv.Error as error:
        cause = (
            f"a cell is over {limits.megabytes(limits.TEXT_BYTES)}"
            if "limit" in str(error)
            else "a cell opens with a quotation mark and does not end with one; the file is cut short, or "
            "the cell needs quotes round it, with those inside it doubled"
        )
        raise InputError(f"{file.where}, line {start}: {cause}") from error
