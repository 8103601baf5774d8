"""Reads an XLSX file, with values as they are shown."""

import datetime
import io
import re
import warnings
from decimal import ROUND_HALF_UP, Context, Decimal
from typing import Any

from qfsdb.documents import limits
from qfsdb.documents.limits import Refusal
from qfsdb.documents.office.packages import Package
from qfsdb.documents.outline import Outline
from qfsdb.documents.scripts import lowered, raised
from qfsdb.documents.sheets import Row, read_rows

_UNCOMPUTED = re.compile(rb"</f>\s*(<v\s*/>|<v></v>|</c>)")
_MERGED = re.compile(rb'mergeCell ref="([^"]*)"')
_FORMAT_PART = re.compile(
    r'"([^"]*)"|\\(.)|\[\$([^-\]]*)[^\]]*\]|\[[^\]]*\]|[_*].|([#0?][#0?,.]*(?:E[+-]0+)?|General)|(.)'
)


def read_xlsx(data: bytes, outline: Outline) -> None:
    """A block's line is its row's number, and its section the sheet."""
    import openpyxl
    from openpyxl.worksheet.cell_range import CellRange

    package = Package(data, "an XLSX file")
    parts = [package.read(name) for name in package.names if name.endswith((".xml", ".rels"))]
    if any(map(_UNCOMPUTED.search, parts)):
        outline.losses.append("some formulas have no stored value; open it in a spreadsheet and save it")
    try:
        merged = [CellRange(area.decode()).size for part in parts for area in _MERGED.findall(part)]
        if sum(size["rows"] * size["columns"] for size in merged) > limits.TABLE_CELLS:
            raise Refusal(limits.too_many_cells())
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(io.BytesIO(data), data_only=True, rich_text=True, keep_links=False)
    except (MemoryError, Refusal):
        raise
    except Exception as error:  # the library's exceptions share no base class
        raise package.damaged from error
    outline.title = package.stated_title("docProps/core.xml")
    for sheet in book.worksheets:
        if sheet.sheet_state == "visible" and (rows := _rows(sheet)):
            outline.heading(sheet.title, 1)
            read_rows(rows, outline)


def _rows(sheet: Any) -> list[Row]:
    # The public iterators make a cell for every place up to the last formatted one.
    shown = {place: text for place, cell in sheet._cells.items() if (text := _shown(cell))}
    for merged in sheet.merged_cells.ranges:
        if text := shown.get((merged.min_row, merged.min_col), ""):
            shown.update(dict.fromkeys(merged.cells, text))
    hidden = [
        range(each.min, each.max + 1)
        for each in sheet.column_dimensions.values()
        if each.hidden and each.min and each.max
    ]
    columns = sorted(
        each for each in {column for _, column in shown} if not any(each in span for span in hidden)
    )
    numbers = sorted(each for each in {row for row, _ in shown} if not sheet.row_dimensions[each].hidden)
    if len(columns) * len(numbers) > limits.TABLE_CELLS:
        raise Refusal(limits.too_many_cells())
    return [(number, [shown.get((number, column), "") for column in columns]) for number in numbers]


def _shown(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, list):
        return " ".join("".join(_run_text(run, cell.font) for run in value).split())
    if cell.font.strike:
        return ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return _number(value, cell.number_format)
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ", "seconds").removesuffix(" 00:00:00")
    return " ".join(str(value).split())


def _run_text(run: Any, cell_font: Any) -> str:
    font, text = getattr(run, "font", cell_font), str(run)
    if font.strike:
        return ""
    return {"superscript": raised, "subscript": lowered}.get(font.vertAlign, str)(text)


def _number(value: float, number_format: str) -> str:
    """With the decimals, thousands, percent sign, currency and unit of its format."""
    sections = number_format.split(";")
    has_own_sign = value < 0 and len(sections) > 1
    parts = _FORMAT_PART.findall(sections[has_own_sign])
    patterns = [part[3] for part in parts if part[3]]
    exact = Decimal(f"{abs(value):.15g}") * 100 ** any(part[4] == "%" for part in parts)
    if not number_format.strip(";"):
        return ""
    if len(patterns) != 1 or not exact.is_finite() or "E" in patterns[0] or patterns[0].endswith(","):
        return f"{value:.15g}"
    whole, _, fraction = patterns[0].partition(".")
    if whole == "General":
        digits = f"{abs(value):.15g}"
    else:
        rounded = exact.quantize(Decimal(10) ** -len(fraction[:30]), ROUND_HALF_UP, Context(prec=400))
        digits = format(rounded, ",f" if "," in whole else "f").zfill(whole.count("0"))
    text = "".join(digits if part[3] else "".join(part) for part in parts).strip()
    return f"-{text}" if value < 0 and not (has_own_sign and re.search("[-(]", text)) else text
