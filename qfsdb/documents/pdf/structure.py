"""Blocks from a PDF's lines: headings, list items, table rows, code and footnotes."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Iterator
from itertools import groupby

from qfsdb.documents.hyphens import vocabulary_of
from qfsdb.documents.outline import Outline
from qfsdb.documents.paragraphs import starts_item, without_bullet
from qfsdb.documents.pdf.layout import body_lines, by_page, groups, usual_spacing
from qfsdb.documents.pdf.lines import Cell, Line
from qfsdb.documents.tables import names_columns, row_texts

_NUMBER = re.compile(r"(?:(?:Chapter|Appendix|Part) \w{1,4}|\d{1,2}|[A-Z](?=\.))((?:\.\d{1,2})*)\.? ")
_CAPTION = re.compile(r"(Figure|Fig\.|Table) \d")

Bookmarks = dict[tuple[int, str], int]  # the depth of each, by its page and its title's key


def title_key(title: str) -> str:
    number = _NUMBER.match(title)
    return "".join(filter(str.isalnum, title[number.end() if number else 0 :].lower()))


def read_lines(pages: list[list[Line]], body_size: float, bookmarks: Bookmarks, outline: Outline) -> None:
    lines, notes = body_lines(pages, body_size)
    vocabulary = vocabulary_of(line.text for page in pages for line in page)
    parts = _parts(lines, bookmarks)
    levels = _heading_levels([part for is_table, part in parts if not is_table], body_size, bookmarks)
    waiting = deque(notes)
    items: list[float] = []  # the left edges of the open list items

    def add_notes(before_page: float) -> None:
        while waiting and waiting[0][0].page < before_page:
            for page, text in by_page(waiting.popleft(), vocabulary):
                outline.add("note", text, page=page)

    for is_table, part in parts:
        first = part[0]
        add_notes(first.page)
        while items and items[-1] > first.left - first.size / 2:
            items.pop()
        if is_table:
            grid = _grid(part)
            for index, text in row_texts([cells for _, cells in grid], _has_header(grid)):
                outline.add("row", text, len(items), page=grid[index][0].page)
        elif first in levels:
            outline.heading(
                " ".join(text for _, text in by_page(part, vocabulary)), levels[first], page=first.page
            )
        elif all(line.is_fixed for line in part):
            for line in part:
                outline.add("code", line.text, len(items), page=line.page)
        else:
            for number, (page, text) in enumerate(by_page(part, vocabulary)):
                if not number and starts_item(text):
                    items.append(first.left)
                    outline.add("item", without_bullet(text), len(items), page=page)
                else:
                    outline.add("paragraph", text, len(items), page=page)
    add_notes(float("inf"))


def _parts(lines: list[Line], bookmarks: Bookmarks) -> list[tuple[bool, list[Line]]]:
    """The lines of each table and each paragraph, and whether it is a table."""
    spacing = usual_spacing(lines)
    tables = {line: table[0] for table in _tables(lines) for line in table}
    titles = {
        line
        for line in lines
        if bookmarks and line.text[-1] != "." and (line.page, title_key(line.text)) in bookmarks
    }
    parts = []
    for start, alike in groupby(lines, key=lambda line: tables.get(line, line if line in titles else None)):
        parts += (
            [(True, list(alike))]
            if start in tables
            else [(False, each) for each in groups(list(alike), spacing)]
        )
    return parts


def _tables(lines: list[Line]) -> Iterator[list[Line]]:
    """Runs of lines whose cells stand in the same columns."""
    table: list[Line] = []
    for line in [*lines, None]:
        if table and line and _extends(table, line):
            table.append(line)
            continue
        if sum(len(row.cells) > 1 for row in table) > 1 and not all(row.is_fixed for row in table):
            yield table
        opens = line and len(line.cells) > 1 and not starts_item(line.cells[0].text[:5] + " ")
        table = [line] if line and opens and not _NUMBER.fullmatch(line.cells[0].text + " ") else []


def _extends(table: list[Line], line: Line) -> bool:
    columns = [_column(cell, table[0].cells) for cell in line.cells]
    is_near = line.page == table[-1].page + 1 or (
        line.page == table[-1].page and 0 < line.top - table[-1].top < 3 * line.size
    )
    return is_near and None not in columns and len(set(columns)) == len(columns) and columns != [0]


def _column(cell: Cell, heads: tuple[Cell, ...]) -> int | None:
    """The one head that stands above the cell."""
    above = [index for index, head in enumerate(heads) if head.left < cell.right and cell.left < head.right]
    if len(above) != 1:
        return None
    head = heads[above[0]]
    offsets = (
        cell.left - head.left,
        cell.right - head.right,
        (cell.left + cell.right - head.left - head.right) / 2,
    )
    return above[0] if min(map(abs, offsets)) < 4 or len(heads) > 2 else None


def _grid(table: list[Line]) -> list[tuple[Line, list[str]]]:
    """Each row's first line, and its cells. A line with nothing in the first column goes on with the row above."""
    rows: list[tuple[Line, list[str]]] = []
    for line in table:
        texts = (
            {_column(cell, table[0].cells): cell.text for cell in line.cells}
            if rows
            else dict(enumerate(cell.text for cell in line.cells))
        )
        cells = [texts.get(column, "") for column in range(len(table[0].cells))]
        if rows and (not cells[0] and not any(cell[:1].isdigit() for cell in cells)):
            rows[-1][1][:] = [f"{above} {cell}".strip() for above, cell in zip(rows[-1][1], cells)]
        elif not rows or cells != rows[0][1]:  # the header is repeated on each page
            rows.append((line, cells))
    return rows


def _has_header(grid: list[tuple[Line, list[str]]]) -> bool:
    return (grid[0][0].is_bold and not grid[-1][0].is_bold) or names_columns([cells for _, cells in grid])


def _heading_levels(paragraphs: list[list[Line]], body_size: float, bookmarks: Bookmarks) -> dict[Line, int]:
    """By the first line of each heading. Larger type ranks higher; then the bookmarks or the numbering decide."""
    depths: dict[Line, int | None] = {}
    for part in paragraphs:
        first, text = part[0], " ".join(line.text for line in part[:4])
        number = _NUMBER.match(text)
        depth = bookmarks.get((first.page, title_key(text)))
        is_large = all(line.size > 1.08 * body_size for line in part)
        is_bold = all(line.is_bold for line in part) and first.size > 0.88 * body_size and len(part) < 3
        is_phrase = not text.endswith((".", ",", ":", ";")) or bool(number and len(text) < 60)
        is_title = (
            (is_large or is_bold)
            and is_phrase
            and re.search(r"[^\W\d]{3}", text)
            and not _CAPTION.match(text)
        )
        if len(part) < 4 and (depth is not None or is_title):
            depths[first] = depth if depth is not None else number[1].count(".") if number else None
    known: dict[int, Counter[int]] = defaultdict(Counter)
    for line, depth in depths.items():
        if depth is not None and line.size > 1.08 * body_size:
            known[round(line.size)][depth] += 1
    return {
        line: -100 * round(line.size) + (min(known[round(line.size)], default=99) if depth is None else depth)
        for line, depth in depths.items()
    }
