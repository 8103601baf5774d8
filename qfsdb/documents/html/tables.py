"""The rows of an HTML table."""

import re
from collections.abc import Iterator

from qfsdb.documents import limits
from qfsdb.documents.html.inline import inline_text
from qfsdb.documents.html.visible import (
    HEADINGS,
    Element,
    text_of,
)
from qfsdb.documents.limits import Refusal
from qfsdb.documents.tables import could_name_columns, names_columns, row_texts
from qfsdb.text.blocks import BlockKind


def table_rows(table: Element, depth: int) -> Iterator[tuple[BlockKind, str, Element]]:
    """The caption and title as paragraphs, and then the rows, each with its element."""
    for caption in table.iterfind("caption"):
        yield "paragraph", inline_text(caption, depth), table
    rows = [row for row in table.iter("tr") if text_of(row).strip()]
    grid = list(_grid(rows, depth))
    if len(grid) > 2 and len(grid[0]) > 1 and len(set(grid[0])) == 1:  # a title across the table
        yield "paragraph", grid[0][0], table
        rows, grid = rows[1:], grid[1:]
    marked = next((index for index, row in enumerate(rows) if not _is_header(row)), 1)
    if marked == 1 and len(grid[0]) == 2 and not could_name_columns(grid[0]):
        marked = 0
    for index, text in row_texts(grid, marked or names_columns(grid)):
        yield "row", text, rows[index]


def holds_data(table: Element) -> bool:
    """Older pages use tables to lay out their text."""
    if table.get("role") == "presentation" or any(True for _ in table.iterdescendants("table", *HEADINGS)):
        return False
    rows = list(table.iter("tr"))
    cells = [cell for row in rows for cell in row if cell.tag in ("td", "th")]
    outside = len(text_of(table).split()) - sum(
        len(text_of(each).split()) for each in [*cells, *table.iter("caption")]
    )
    if outside > 0 or not any(sum(bool(text_of(cell).strip()) for cell in row) > 1 for row in rows):
        return False
    is_long = any(len(cell.xpath(".//p | .//br | .//pre")) > 3 and len(text_of(cell)) > 500 for cell in cells)
    return _is_header(rows[0]) or not is_long


def _is_header(row: Element) -> bool:
    cells = [cell for cell in row if text_of(cell).strip()]
    return row.getparent().tag == "thead" or all(cell.tag == "th" or _is_bold(cell) for cell in cells)


def _is_bold(cell: Element) -> bool:
    return "".join(map(text_of, cell.iter("b", "strong"))).split() == text_of(cell).split()


def _grid(rows: list[Element], depth: int) -> Iterator[list[str]]:
    """The text of each row's cells, with one that spans several repeated in each."""
    hanging: dict[int, tuple[str, int]] = {}
    count = 0
    for number, row in enumerate(rows):
        hanging = {column: held for column, held in hanging.items() if held[1] > number}
        texts = {column: text for column, (text, _) in hanging.items()}
        column = 0
        for cell in row.iterchildren("td", "th"):
            text = " ".join(inline_text(cell, depth).split())
            for _ in range(_span(cell, "colspan")):
                while column in texts:
                    column += 1
                texts[column] = text
                hanging[column] = (text, number + _span(cell, "rowspan"))
            if count + column > limits.TABLE_CELLS:
                raise Refusal(limits.too_many_cells())
        count += (width := max(texts, default=-1) + 1)
        yield [texts.get(column, "") for column in range(width)]


def _span(cell: Element, direction: str) -> int:
    span = cell.get(direction, "").strip()
    return int(span) if re.fullmatch("[1-9][0-9]{0,2}", span) else 1
