"""A table of results, which prints itself in each format."""

import csv
import io
import json
import math
import operator
import textwrap
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from html import escape
from itertools import groupby, zip_longest
from typing import TYPE_CHECKING, Any

from qfsdb.base.errors import QfsdbError, UsageError
from qfsdb.base.messages import for_terminal
from qfsdb.report.escaping import for_latex, for_markdown, for_spreadsheet

if TYPE_CHECKING:
    import pandas
    import pyarrow

_PAGE_WIDTH = 110


@dataclass(frozen=True)
class Figure:
    """A number as people should read it, with a `mark` such as a dagger for significance.

    The best of a column `is_bold`, in the formats that have such type.
    """

    text: str
    mark: str = ""
    is_bold: bool = False

    def __str__(self) -> str:
        return self.text + self.mark


class Heading(str):
    """As the first cell of a displayed row, it heads the rows below, and the other cells are ignored."""


class Wrapped(str):
    """A displayed cell of prose, whose lines are wrapped to share the page with the other columns."""


@dataclass(frozen=True)
class Table:
    """Rows of results. Iterating gives a dict a row.

    `notes` go under the table, in the formats that people read. So does `display`, if there is one: the same
    results, laid out for reading. CSV, JSON and Parquet always hold the plain rows at full precision.
    `spans` has a label to stand over each column, where neighbours share one. `sql` holds the queries behind it.
    """

    columns: tuple[str, ...]
    rows: Sequence[tuple[Any, ...]]
    notes: tuple[str, ...] = ()
    display: "Table | None" = None
    spans: tuple[str, ...] = ()
    sql: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.rows)

    def __iter__(self) -> Iterator[dict[str, Any]]:
        names = _distinct(self.columns)
        return (dict(zip(names, row)) for row in self.rows)

    def __getitem__(self, index: int) -> dict[str, Any]:
        # A slice would pair the columns with whole rows.
        return dict(zip(_distinct(self.columns), self.rows[operator.index(index)]))

    def __repr__(self) -> str:
        return self.render().rstrip("\n")

    def _repr_html_(self) -> str:
        return _html(self)

    def render(self, format: str = "table") -> str:
        """`table`, `csv`, `json`, `markdown` or `latex`."""
        if format not in _RENDERERS:
            raise UsageError(
                f"unknown format {format!r} (known: {', '.join(_RENDERERS)}; see also to_parquet)"
            )
        return _RENDERERS[format](self)

    def to_pandas(self) -> "pandas.DataFrame":
        try:
            import pandas
        except ImportError:
            raise QfsdbError("to_pandas needs pandas: pip install pandas") from None
        return pandas.DataFrame.from_records(
            list(self.rows), columns=_distinct(self.columns), coerce_float=True
        )

    def to_arrow(self) -> "pyarrow.Table":
        """A column of objects, or of mixed types, holds their JSON."""
        import pyarrow

        columns = ([row[index] for row in self.rows] for index in range(len(self.columns)))
        return pyarrow.table(list(map(_arrow_column, columns)), names=_distinct(self.columns))

    def to_parquet(self) -> bytes:
        from pyarrow import parquet

        output = io.BytesIO()
        parquet.write_table(self.to_arrow(), output)
        return output.getvalue()


def _distinct(columns: Sequence[str]) -> list[str]:
    """A query may give two columns one name, and a dict would lose the first."""
    names: list[str] = []
    for column in columns:
        name, number = column, 1
        while name in names:
            number += 1
            name = f"{column}_{number}"
        names.append(name)
    return names


def _is_number(value: object) -> bool:
    return isinstance(value, int | float | Decimal | Figure) and not isinstance(value, bool)


def _plain(value: Any) -> str:
    if value is None:
        return ""
    if isinstance(value, bool | list | tuple | dict):
        return json.dumps(_for_json(value), ensure_ascii=False)
    return f"\\x{value.hex()}" if isinstance(value, bytes) else str(value)


def _readable(value: Any) -> str:
    """Five places, which is what ROUGE has."""
    if isinstance(value, float) or (isinstance(value, Decimal) and len(str(value).partition(".")[2]) > 5):
        return f"{value:.5f}" if not 0 < abs(float(value)) < 1e-4 else f"{value:.2e}"
    return _plain(value)


def _for_json(value: Any) -> Any:
    if isinstance(value, Decimal):
        value = int(value) if value.is_finite() and value.as_tuple().exponent == 0 else float(value)
    if isinstance(value, list | tuple):
        return list(map(_for_json, value))
    if isinstance(value, float) and not math.isfinite(value):
        return str(value)
    return value if value is None or isinstance(value, str | int | float | dict) else _plain(value)


def _arrow_column(values: list[Any]) -> "pyarrow.Array":
    import pyarrow

    values = [_for_json(each) if isinstance(each, Decimal) and each.is_finite() else each for each in values]
    with suppress(pyarrow.ArrowException, OverflowError):
        column = pyarrow.array(values)
        # Objects differ in their keys, and Parquet cannot hold one with none.
        if "struct" not in str(column.type):
            return column
    return pyarrow.array([None if each is None else _plain(each) for each in values], pyarrow.string())


def _shown(table: Table) -> Table:
    return table if table.display is None else table.display


def _cells(table: Table, escaped: Callable[[str], str], bold: str = "{}") -> list[list[str] | Heading]:
    def cell(value: Any) -> str:
        if isinstance(value, Figure) and value.is_bold:
            return bold.format(value.text) + value.mark
        return _readable(value) if _is_number(value) else escaped(_readable(value))

    return [
        Heading(escaped(row[0])) if row and isinstance(row[0], Heading) else list(map(cell, row))
        for row in _shown(table).rows
    ]


def _spans(table: Table) -> list[tuple[str, int]]:
    """Each label, and how many columns it stands over."""
    return [(label, len(list(same))) for label, same in groupby(_shown(table).spans)]


def _numeric_columns(table: Table) -> list[bool]:
    shown = _shown(table)
    return [any(_is_number(row[index]) for row in shown.rows[:100]) for index in range(len(shown.columns))]


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def _wrapped(text: str, width: int) -> str:
    return "\n".join(textwrap.fill(line, width, subsequent_indent="  ") for line in text.split("\n"))


def _terminal(table: Table) -> str:
    header = [for_terminal(name).replace("\n", " ") for name in _shown(table).columns]
    body: list[Sequence[str]] = []
    for row, values in zip(_cells(table, for_terminal), _shown(table).rows):
        if isinstance(row, Heading):
            heading = Heading(textwrap.fill(row, _PAGE_WIDTH))
            body += [Heading(), heading] if body else [heading]
        else:
            if any(isinstance(value, Wrapped) for value in values):
                row = ["\n" + _wrapped(cell, _PAGE_WIDTH // len(row) - 2) for cell in row]
            body += zip_longest(*(cell.split("\n") for cell in row), fillvalue="")
    widths = [
        max(map(_width, column))
        for column in zip(header, *(row for row in body if not isinstance(row, Heading)))
    ]
    labels, start = [], 0
    for label, count in _spans(table):
        label = for_terminal(label).replace("\n", " ")
        spare = sum(widths[start : start + count]) + 2 * (count - 1) - _width(label)
        widths[start] += max(-spare, 0)
        labels.append(" " * spare + label)
        start += count
    numeric = _numeric_columns(table)

    def aligned(line: Sequence[str]) -> str:
        if isinstance(line, Heading):
            return line
        padded = (
            " " * (width - _width(cell)) + cell if right else cell + " " * (width - _width(cell))
            for cell, width, right in zip(line, widths, numeric)
        )
        return "  ".join(padded).rstrip()

    over = ["  ".join(labels).rstrip()] if labels else []
    rule = "  ".join("-" * min(width, 100) for width in widths)
    notes = ["", *map(for_terminal, table.notes)] if table.notes else []
    return "\n".join([*over, aligned(header), rule, *map(aligned, body), *notes, ""])


def _csv(table: Table) -> str:
    output = io.StringIO()
    csv.writer(output, lineterminator="\n").writerows(
        [value if _is_number(value) else for_spreadsheet(_plain(value)) for value in row]
        for row in (table.columns, *table.rows)
    )
    return output.getvalue()


def _json(table: Table) -> str:
    rows = (json.dumps({name: _for_json(value) for name, value in row.items()}) for row in table)
    return "[" + ",\n ".join(rows) + "]\n"


def _markdown(table: Table) -> str:
    shown = _shown(table)
    header = [f"{label} {name}" if label else name for label, name in zip_longest(shown.spans, shown.columns)]
    rule = ["---:" if right else "---" for right in _numeric_columns(table)]
    body = (
        [f"*{row}*", *[""] * (len(header) - 1)] if isinstance(row, Heading) else row
        for row in _cells(table, for_markdown, "**{}**")
    )
    lines = "".join(f"| {' | '.join(row)} |\n" for row in (map(for_markdown, header), rule, *body))
    return lines + "".join(f"\n{for_markdown(note)}\n" for note in table.notes)


def _latex(table: Table) -> str:
    """Needs no package."""
    layout = ["r" if right else "l" for right in _numeric_columns(table)]
    across = "l"
    if any(isinstance(value, Wrapped) for row in _shown(table).rows for value in row):
        layout, across = [rf"p{{{0.94 / len(layout):.2f}\linewidth}}"] * len(layout), r"p{0.94\linewidth}"

    def line(cells: Sequence[str]) -> str:
        if isinstance(cells, Heading):
            return rf"\multicolumn{{{len(layout)}}}{{{across}}}{{\emph{{{cells}}}}} \\"
        return " & ".join(cells) + r" \\"

    labels = [rf"\multicolumn{{{count}}}{{c}}{{{for_latex(label)}}}" for label, count in _spans(table)]
    lines = [
        r"{\footnotesize\setlength{\tabcolsep}{3pt}\noindent",
        rf"\begin{{tabular}}{{{''.join(layout)}}}",
        r"\hline",
        *([line(labels)] if labels else []),
        line(list(map(for_latex, _shown(table).columns))),
        r"\hline",
        *map(line, _cells(table, for_latex, r"\textbf{{{}}}")),
        r"\hline",
        r"\end{tabular}}",
        *(rf"\par{{\footnotesize {for_latex(note)}\par}}" for note in table.notes),
    ]
    return "\n".join(lines).replace("†", r"$^\dagger$").replace("‡", r"$^\ddagger$") + "\n"


def _html(table: Table) -> str:
    columns = _shown(table).columns

    def cells(row: Sequence[str]) -> str:
        if isinstance(row, Heading):
            return f'<th colspan="{len(columns)}">{row}</th>'
        return "".join(f"<td>{cell}</td>" for cell in row)

    labels = "".join(f'<th colspan="{count}">{escape(label)}</th>' for label, count in _spans(table))
    header = "".join(f"<th>{escape(name)}</th>" for name in columns)
    rows = (labels, header, *map(cells, _cells(table, escape, "<b>{}</b>")))
    notes = "".join(f"<p>{escape(note)}</p>" for note in table.notes)
    return f"<table>{''.join(f'<tr>{row}</tr>' for row in rows if row)}</table>{notes}"


_RENDERERS = {"table": _terminal, "csv": _csv, "json": _json, "markdown": _markdown, "latex": _latex}
