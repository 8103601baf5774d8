"""Finds the tables among the rows of a sheet or a CSV file, and makes a block of each row."""

import csv
import io
import re
from collections import Counter
from itertools import islice

from qfsdb.documents import limits
from qfsdb.documents.outline import Outline
from qfsdb.documents.tables import could_name_columns, is_figure, row_texts

Row = tuple[int, list[str]]  # its number, and its cells

_DELIMITERS = "\t;,|"
_STATED_DELIMITER = re.compile(r"sep=([\t;,|])\n")


def read_csv(text: str, outline: Outline) -> None:
    stated = _STATED_DELIMITER.match(text)
    csv.field_size_limit(max(csv.field_size_limit(), limits.TEXT_BYTES))
    reader = csv.reader(
        io.StringIO(text), delimiter=stated[1] if stated else _delimiter(text), skipinitialspace=True
    )
    rows, line = [], 1
    for cells in reader:
        rows.append((line, [" ".join(cell.split()) for cell in cells]))
        line = reader.line_num + 1
    read_rows(rows[1:] if stated else rows, outline)


def _delimiter(text: str) -> str:
    """The one that parts the most lines into the same number of cells."""

    def regular_lines(delimiter: str) -> int:
        rows = islice(csv.reader(io.StringIO(text[:100_000]), delimiter=delimiter), 100)
        return max(Counter(len(row) for row in rows if len(row) > 1).values(), default=0)

    return max(_DELIMITERS, key=regular_lines)


def read_rows(rows: list[Row], outline: Outline) -> None:
    """Lone cells above a table are its title. After a gap, a title or a new header starts another table."""
    table: list[Row] = []
    has_figures, previous = False, 0
    for number, cells in rows:
        if not (filled := list(filter(None, cells))):
            continue
        is_lone = len(set(filled)) == 1 and (len(filled) == 1 or len(filled) > 2 or not table)
        figures = any(map(is_figure, filled))
        if (
            number > previous + 1
            and not figures
            and (is_lone or (has_figures and len(filled) >= len(list(filter(None, table[0][1])))))
        ):
            _read_table(table, outline)
            table, has_figures = [], False
        if is_lone and not table:
            outline.add("paragraph", filled[0], line=number)
        else:
            table.append((number, cells))
            has_figures |= figures
        previous = number
    _read_table(table, outline)


def _read_table(table: list[Row], outline: Outline) -> None:
    grid = [cells for _, cells in table]
    start = _header_row(grid)
    header_rows = int(bool(grid) and could_name_columns(grid[start]))
    if start and len(grid[start - 1]) == len(grid[start]) and _is_row_of_groups(grid[start - 1]):
        start, header_rows = start - 1, 2
        groups = grid[start]
        for column in range(1, len(groups)):
            groups[column] = groups[column] or groups[column - 1]
    for number, cells in table[:start]:
        for _, text in row_texts([list(filter(None, cells))], 0):
            outline.add("row", text, line=number)
    for index, text in row_texts(grid[start:], header_rows):
        outline.add("row", text, line=table[start + index][0])


def _header_row(grid: list[list[str]]) -> int:
    """The first full row, if it is all words, and has shorter rows above it and figures below."""
    widths = [len(set(filter(None, row))) for row in grid[:20]]
    if not grid or (not grid[0][0] and widths[0] == len(grid[0]) - 1):  # only the corner is empty
        return 0
    index = widths.index(max(widths))
    has_figures = [any(map(is_figure, row)) for row in grid[index : index + 3]]
    return index if not has_figures[0] and len(has_figures) > 1 and all(has_figures[1:]) else 0


def _is_row_of_groups(row: list[str]) -> bool:
    """Whether its cells name groups of columns, as "Fare" does above "Day" and "Night"."""
    return any(row[2:]) and not any(map(is_figure, row))
