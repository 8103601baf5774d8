"""The text that shows on a page, in runs of one type, with filled-in form values and without struck text."""

import ctypes
import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import cached_property
from itertools import groupby, repeat
from typing import Any, NamedTuple

import pypdfium2
import pypdfium2.raw as pdfium

from qfsdb.documents.pdf.fonts import Style, styles_of

_Box = tuple[float, float, float, float]  # left, bottom, right, top

_WORD = re.compile(r"[\S\x1c-\x1f]+")
_WIDE = 0.53  # of the type size a character: a wider run may have a table's gaps in it
_THIN = 2.5  # points: the most for a line that strikes text
_NOT_SHOWN = pdfium.FPDF_ANNOT_FLAG_HIDDEN | pdfium.FPDF_ANNOT_FLAG_NOVIEW
_PASSWORD_FIELD = 1 << 13
_FIELD_SIZE = 10.0


def _quick(function: Any) -> Any:
    """The function with plain integers for pointers. It is called for each character."""
    return ctypes.cast(function, ctypes.CFUNCTYPE(ctypes.c_size_t, ctypes.c_size_t, ctypes.c_int))


_object_at, _code_at = _quick(pdfium.FPDFText_GetTextObject), _quick(pdfium.FPDFText_GetUnicode)


class Run(NamedTuple):
    """In points, along and across its own direction, so that a turned page reads like an upright one.

    `top` and `bottom` are the distances from the baseline to those edges of the page.
    """

    text: str
    left: float
    right: float
    top: float
    bottom: float
    size: float
    follows_space: bool = False
    is_bold: bool = False
    is_fixed: bool = False


def runs_of(pdf: pypdfium2.PdfDocument, index: int) -> tuple[list[Run], bool]:
    """The runs in the order of drawing, and whether the page is only a picture."""
    with closing(pdf[index]) as page, closing(page.get_textpage()) as layer:
        reader = _Page(page, layer)
        runs = list(reader.runs())
        for value in reader.written_in:
            _insert(value, runs)
        return runs, not runs and reader.has_picture


def _insert(value: Run, runs: list[Run]) -> None:
    """Puts a form's value after its label, which is the text to its left or above it."""
    beside = [
        i for i, run in enumerate(runs) if abs(run.top - value.top) < value.size and run.left < value.left
    ]
    above = [i for i, run in enumerate(runs) if run.top < value.top - value.size / 2]
    if beside:
        label = max(beside, key=lambda index: runs[index].left)
        start = runs[label].right + value.size / 3
        value = runs[label]._replace(
            text=value.text, left=start, right=value.right, follows_space=True, is_bold=False
        )
    else:
        label = max(above, key=lambda index: (round(runs[index].top), index), default=-1)
    runs.insert(label + 1, value)


class _Page:
    def __init__(self, page: pypdfium2.PdfPage, layer: pypdfium2.PdfTextPage) -> None:
        self.page, self.layer, self.box = page, layer.raw, page.get_bbox()
        self.written_in: list[Run] = []
        self.strokes: dict[int, list[tuple[float, float]]] = defaultdict(list)  # left and right, by height
        self.backgrounds: list[_Box] = []
        self.read_drawings()
        self.read_annotations()

    @cached_property
    def has_picture(self) -> bool:
        return any(True for _ in self.page.get_objects(filter=[pdfium.FPDF_PAGEOBJ_IMAGE]))

    def read_drawings(self) -> None:
        page = self.page.raw
        for index in range(pdfium.FPDFPage_CountObjects(page)):
            drawing = pdfium.FPDFPage_GetObject(page, index)
            if (kind := pdfium.FPDFPageObj_GetType(drawing)) != pdfium.FPDF_PAGEOBJ_TEXT:
                left, bottom, right, top = _numbers(pdfium.FPDFPageObj_GetBounds, ctypes.c_float, 4, drawing)
                if kind == pdfium.FPDF_PAGEOBJ_PATH and 0 <= top - bottom <= _THIN:
                    self.strokes[round((bottom + top) / 2)].append((left, right))
                else:
                    self.backgrounds.append((left, bottom, right, top))

    def read_annotations(self) -> None:
        for index in range(pdfium.FPDFPage_GetAnnotCount(self.page)):
            note = pdfium.FPDFPage_GetAnnot(self.page, index)
            kind = (
                pdfium.FPDFAnnot_GetSubtype(note)
                if not pdfium.FPDFAnnot_GetFlags(note) & _NOT_SHOWN
                else None
            )
            if kind == pdfium.FPDF_ANNOT_STRIKEOUT:
                for part in range(pdfium.FPDFAnnot_CountAttachmentPoints(note)):
                    pdfium.FPDFAnnot_GetAttachmentPoints(note, part, quad := pdfium.FS_QUADPOINTSF())
                    height = (quad.y1 + quad.y2 + quad.y3 + quad.y4) / 4
                    self.strokes[round(height)].append((min(quad.x1, quad.x3), max(quad.x2, quad.x4)))
            elif kind in (pdfium.FPDF_ANNOT_WIDGET, pdfium.FPDF_ANNOT_FREETEXT) and (
                text := self.value(note, kind)
            ):
                pdfium.FPDFAnnot_GetRect(note, box := pdfium.FS_RECTF())
                baseline = max(box.top - 1.2 * _FIELD_SIZE, box.bottom + 2)
                heights = self.box[3] - baseline, baseline - self.box[1]
                self.written_in.append(Run(text, box.left, box.right, *heights, _FIELD_SIZE, True))
            pdfium.FPDFPage_CloseAnnot(note)

    def value(self, note: Any, kind: int) -> str:
        if kind == pdfium.FPDF_ANNOT_FREETEXT:
            return _string(pdfium.FPDFAnnot_GetStringValue, note, b"Contents")
        if not (form := self.page.formenv):
            return _string(pdfium.FPDFAnnot_GetStringValue, note, b"V")
        field = pdfium.FPDFAnnot_GetFormFieldType(form, note)
        if field in (pdfium.FPDF_FORMFIELD_CHECKBOX, pdfium.FPDF_FORMFIELD_RADIOBUTTON):
            return "☒" if pdfium.FPDFAnnot_IsChecked(form, note) else "☐"
        for option in range(pdfium.FPDFAnnot_GetOptionCount(form, note)):
            if field == pdfium.FPDF_FORMFIELD_COMBOBOX and pdfium.FPDFAnnot_IsOptionSelected(
                form, note, option
            ):
                return _string(pdfium.FPDFAnnot_GetOptionLabel, form, note, option)
        if pdfium.FPDFAnnot_GetFormFieldFlags(form, note) & _PASSWORD_FIELD:
            return ""
        return _string(pdfium.FPDFAnnot_GetFormFieldValue, form, note)

    def runs(self) -> Iterator[Run]:
        count, address = pdfium.FPDFText_CountChars(self.layer), ctypes.addressof(self.layer.contents)
        codes = (code & 0xFFFFFFFF for code in map(_code_at, repeat(address), range(count)))
        text = "".join([chr(code) if code < 0x110000 else "\ufffd" for code in codes])
        end = 0
        objects = []
        for holder, characters in groupby(map(_object_at, repeat(address), range(count))):
            start, end = end, end + len(list(characters))
            if holder and (words := [word.span() for word in _WORD.finditer(text, start, end)]):
                objects.append((ctypes.cast(holder, pdfium.FPDF_PAGEOBJECT), words))
        styles = styles_of(
            self.layer, text, [(holder, words[0][0], words[-1][1]) for holder, words in objects]
        )
        for (holder, words), style in zip(objects, styles):
            yield from self.runs_within(holder, text, words, style)

    def runs_within(
        self, holder: Any, text: str, words: list[tuple[int, int]], style: Style
    ) -> Iterator[Run]:
        """The runs of one text object."""
        first = words[0][0]
        pdfium.FPDFText_GetMatrix(self.layer, first, matrix := pdfium.FS_MATRIX(1, 0, 0, 1, 0, 0))
        angle = math.atan2(matrix.b, matrix.a)
        cos, sin = math.cos(angle), math.sin(angle)
        size = abs(pdfium.FPDFText_GetFontSize(self.layer, first)) * math.hypot(matrix.c, matrix.d)
        x, y = _numbers(pdfium.FPDFText_GetCharOrigin, ctypes.c_double, 2, self.layer, first)
        if not math.isfinite(size + x + y) or not self.is_shown(holder, x, y):
            return
        size = max(size, 1.0)
        edges = self.box[0] * sin - self.box[1] * cos, self.box[2] * sin - self.box[3] * cos
        heights = x * sin - y * cos - min(edges), max(edges) - x * sin + y * cos

        def extent(start: int, end: int) -> tuple[float, float]:
            pdfium.FPDFText_GetLooseCharBox(self.layer, start, one := pdfium.FS_RECTF())
            pdfium.FPDFText_GetLooseCharBox(self.layer, end - 1, other := pdfium.FS_RECTF())
            ends = [
                x * cos + y * sin
                for each in (one, other)
                for x, y in ((each.left, each.top), (each.right, each.bottom))
            ]
            return min(ends), max(ends)

        spans, places = [(first, words[-1][1])], [extent(first, words[-1][1])]
        if len(words) > 1 and places[0][1] - places[0][0] > _WIDE * size * (words[-1][1] - first):
            spans, places = words, [extent(*word) for word in words]
        crossing = (
            self.strokes_across(places[0][0], places[-1][1], y, size) if self.strokes and not angle else []
        )
        for (start, end), place in zip(spans, places):
            shown = text[start:end]
            if crossing:
                middles = (sum(extent(at, at + 1)) / 2 for at in range(start, end))
                shown = "".join(
                    c for c, at in zip(shown, middles) if c == " " or not any(a < at < b for a, b in crossing)
                )
            shown = shown.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
            shown = style.readable(shown)
            if shown.strip():
                yield Run(
                    shown,
                    *place,
                    *heights,
                    size,
                    text[start - 1 : start] == " ",
                    style.is_bold,
                    style.is_fixed,
                )

    def strokes_across(
        self, left: float, right: float, baseline: float, size: float
    ) -> list[tuple[float, float]]:
        """Those through the middle of the letters. One that goes on beyond the text is a chart's or a table's."""
        heights = range(math.ceil(baseline + 0.15 * size), math.floor(baseline + 0.45 * min(size, 100)) + 1)
        found = [stroke for height in heights for stroke in self.strokes.get(height, ())]
        return [
            (a, b)
            for a, b in found
            if a < right and b > left and self.is_text_at(a, b, baseline + size / 4, size)
        ]

    def is_text_at(self, left: float, right: float, height: float, size: float) -> bool:
        return all(
            pdfium.FPDFText_GetCharIndexAtPos(self.layer, x, height, size, size / 4) >= 0
            for x in (left, right)
        )

    def is_shown(self, holder: Any, x: float, y: float) -> bool:
        left, bottom, right, top = self.box
        if not (left - 20 <= x <= right + 5 and bottom - 5 <= y <= top + 5):
            return False
        mode = pdfium.FPDFTextObj_GetTextRenderMode(holder)
        colour = [ctypes.c_uint() for _ in range(4)]
        is_filled = mode == pdfium.FPDF_TEXTRENDERMODE_FILL and pdfium.FPDFPageObj_GetFillColor(
            holder, *colour
        )
        if mode == pdfium.FPDF_TEXTRENDERMODE_INVISIBLE or (is_filled and not colour[3].value):
            return self.has_picture  # OCR lays invisible text over a scan
        if is_filled and all(channel.value == 255 for channel in colour):
            return any(box[0] <= x + 1 <= box[2] and box[1] <= y + 1 <= box[3] for box in self.backgrounds)
        return True


def _numbers(function: Callable[..., Any], kind: Any, count: int, *arguments: Any) -> list[float]:
    results = [kind() for _ in range(count)]
    function(*arguments, *results)
    return [result.value if math.isfinite(result.value) else 0.0 for result in results]


def _string(function: Callable[..., int], *arguments: Any) -> str:
    buffer = ctypes.create_string_buffer(function(*arguments, None, 0))
    function(*arguments, ctypes.cast(buffer, ctypes.POINTER(pdfium.FPDF_WCHAR)), len(buffer))
    return " ".join(buffer.raw[:-2].decode("utf-16-le", "replace").split())
