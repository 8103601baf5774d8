"""Lines from a page's runs, with raised and lowered text in its place and without the marks of footnotes."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from qfsdb.documents.cleaning import one_line
from qfsdb.documents.pdf.runs import Run
from qfsdb.documents.scripts import lowered, raised

_MARK = re.compile(r"\d{1,3}|[*†‡§∗]{1,3}")
_MARKS = re.compile(r"\d{1,6}([,–-] ?\d{1,3})*|[*†‡§∗]{1,3}")
_BEFORE_A_MARK = re.compile(r"([^\W\d]{2}[)”\"’]?|\d{4}|\))[.,;:!?][)”\"’]?$")
_BEFORE_A_POWER = re.compile(r"(\b10|\b[^\W\d]|\b([cdkm]m|ft|in|mi))$")
_PICTURED_BULLET = re.compile("[\x00-\x1f\x7f-\x9f\ue000-\uf8ff]")
_SMALL = 0.93  # of the body's size


class Cell(NamedTuple):
    text: str
    left: float
    right: float


class Line(NamedTuple):
    """Placed as a Run is. Wide gaps part it into `cells`. `mark` is that of the footnote that it opens."""

    text: str
    page: int
    left: float
    right: float
    top: float
    bottom: float
    size: float
    is_bold: bool
    is_fixed: bool
    cells: tuple[Cell, ...]
    mark: str


def lines_of(runs: list[Run], page: int, body_size: float) -> list[Line]:
    rows: list[list[Run]] = []
    for row in _rows(runs):
        # A note's mark may be set high enough to look like a line of its own.
        if (
            rows
            and _is_lone_mark(rows[-1], body_size)
            and _goes_on(rows[-1][0], rows[-1][0], row[0], reach=1)
        ):
            rows[-1] += row
        else:
            rows.append(row)
    openings = [_opening_mark(row, body_size) for row in rows]
    marks = set(openings)
    lines = (_line(row, page, mark, marks) for row, mark in zip(rows, openings))
    return [line for line in lines if line.text and not (line.text in marks and line.size < 0.85 * body_size)]


def _rows(runs: list[Run]) -> Iterator[list[Run]]:
    row: list[Run] = []
    largest = None
    for run in runs:
        if largest and not _goes_on(largest, row[-1], run):
            yield row
            row, largest = [], None
        row.append(run)
        if not largest or run.size > 1.05 * largest.size:
            largest = run
    if row:
        yield row


def _is_lone_mark(row: list[Run], body_size: float) -> bool:
    return len(row) == 1 and row[0].size < 0.85 * body_size and bool(_MARK.fullmatch(row[0].text))


def _goes_on(largest: Run, last: Run, run: Run, reach: float = 0.6) -> bool:
    size = min(max(largest.size, run.size), 2 * min(largest.size, run.size))  # an initial may span lines
    return abs(run.top - largest.top) < reach * size and run.left > last.left - 2 * size


def _main(row: list[Run]) -> Run:
    """A run in the line's own type, on its baseline."""
    weights: dict[tuple[int, int], int] = {}
    for run in row:
        key = round(run.size), round(run.top)
        weights[key] = weights.get(key, 0) + len(run.text)
    usual = max(row, key=lambda run: weights[round(run.size), round(run.top)])
    # In "10" with a long power, the larger type is still the line's.
    is_short = weights[round(usual.size), round(usual.top)] < 8
    return next((run for run in row if is_short and _shift(usual, run) and run.size < 2 * usual.size), usual)


def _shift(run: Run, main: Run) -> int:
    """1 for raised text, and -1 for lowered."""
    rise = (main.top - run.top) / main.size
    if run.size > 0.9 * main.size:
        return int(rise > 0.25 and run.text.isdigit() and run.size < 1.05 * main.size)
    return 1 if rise > 0.15 else -1 if rise < -0.08 else 0


def _opening_mark(row: list[Run], body_size: float) -> str:
    first, main = row[0], _main(row)
    is_low = main.top > main.bottom / 2
    if is_low and _MARK.fullmatch(first.text) and _shift(first, main) > 0 and main.size < 1.05 * body_size:
        return first.text
    plain = re.match(r"([\d⁰¹²³⁴-⁹]{1,3}|[*†‡])\.? (?=[A-Z])", " ".join(run.text for run in row[:2]))
    return plain[1] if plain and is_low and main.size < _SMALL * body_size else ""


def _line(row: list[Run], page: int, opening: str, marks: set[str]) -> Line:
    main = _main(row)
    cells: list[Cell] = []
    edge = row[0].left
    for shift, alike in groupby(row, key=lambda run: _shift(run, main)):
        group = list(alike)
        if shift:
            group = [group[0]._replace(text="".join(run.text for run in group), right=group[-1].right)]
        for run in group:
            before, gap = cells[-1].text if cells else "", (run.left - edge) / main.size
            text = "•" if not cells and _PICTURED_BULLET.fullmatch(run.text) else run.text
            is_raised = shift > 0 or (
                text.isdigit() and not text.isdecimal()
            )  # a font may have raised digits
            if (is_raised and cells and _is_mark(text.strip(), before[-12:], marks)) or (
                opening and not cells and (is_raised or _is_glued_to_a_word(row))
            ):
                text = ""
            elif shift and cells and not (gap < -0.1 and text.isupper()):  # as in the logo of LaTeX
                text = raised(text) if shift > 0 else lowered(text)
            if not cells or (gap > 1 and not shift):
                cells.append(Cell(text, run.left, run.right))
            else:
                is_apart = not shift and (gap > 0.2 or (run.follows_space and gap > -0.5))
                cells[-1] = Cell(before + " " * is_apart + text, cells[-1].left, run.right)
            edge = max(run.right, edge) if shift else run.right
    cells = [cell._replace(text=text) for cell in cells if (text := one_line(cell.text))]
    lettered = [run for run in row if any(map(str.isalpha, run.text))] or row
    is_bold = any(run.is_bold for run in lettered) and all(run.is_bold or run.is_fixed for run in lettered)
    return Line(
        " ".join(cell.text for cell in cells),
        page,
        *(row[0].left, edge, main.top, main.bottom, main.size),
        *(is_bold, all(run.is_fixed for run in lettered), tuple(cells), opening),
    )


def _is_glued_to_a_word(row: list[Run]) -> bool:
    """Whether the first run is a number that the next goes on from, which only a note's mark is."""
    return row[0].text.isdigit() and len(row) > 1 and row[1].left - row[0].right < 0.1 * row[0].size


def _is_mark(text: str, before: str, marks: set[str]) -> bool:
    """Whether raised text points to a note: it follows punctuation, or the page has a note with that mark."""
    if not _MARKS.fullmatch(text) and text not in marks:
        return False
    return bool(_BEFORE_A_MARK.search(before)) or (text in marks and not _BEFORE_A_POWER.search(before))
