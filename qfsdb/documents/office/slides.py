"""Reads a PPTX file's slides and speaker's notes. pandoc would keep hidden slides and flatten raised text."""

from collections.abc import Iterator

from qfsdb.base.messages import listed
from qfsdb.documents.html.visible import Element
from qfsdb.documents.numerals import numeral, whole
from qfsdb.documents.office.packages import Package
from qfsdb.documents.outline import Outline
from qfsdb.documents.scripts import lowered, raised
from qfsdb.documents.tables import names_columns, row_texts

_TITLES = ("title", "ctrTitle")
_MARGINALIA = ("sldNum", "ftr", "hdr", "dt", "sldImg")
_NUMERALS = {"alphaLc": "a", "alphaUc": "A", "romanLc": "i", "romanUc": "I"}
_TRUE = ("1", "true")


def read_pptx(data: bytes, outline: Outline) -> None:
    package = Package(data, "a PPTX file")
    parts = package.links("ppt/presentation.xml")
    order = package.xml("ppt/presentation.xml").xpath("//*[local-name()='sldId']/@*[namespace-uri()]")
    with_charts = []
    for number, name in enumerate((parts[link] for link in order if link in parts), 1):
        slide = package.xml(name)
        if slide.get("show", "1") not in _TRUE:
            continue
        outline.end_sections()
        for shape in sorted(_shapes(slide), key=lambda shape: _role(shape) not in _TITLES):
            _read_shape(shape, number, outline)
        if any(True for _ in slide.iter("{*}chart", "{*}relIds", "{*}oleObj", "{*}oMath")):
            with_charts.append(str(number))
        for notes in (link for link in package.links(name).values() if "/notesSlides/" in link):
            for shape in _shapes(package.xml(notes)):
                for paragraph in shape.iter("{*}p"):
                    outline.add("note", _text(paragraph), slide=number)
    if with_charts:
        outline.losses.append(
            f"slides whose charts, diagrams or equations are not read: {listed(with_charts)}"
        )


def _shapes(slide: Element) -> Iterator[Element]:
    for shape in slide.iter("{*}sp", "{*}graphicFrame"):
        holders = [shape, *shape.iterancestors("{*}grpSp")]
        is_hidden = any(
            each.get("hidden") in _TRUE for holder in holders for each in holder.iterfind("*/{*}cNvPr")
        )
        is_copy = any(True for _ in shape.iterancestors("{*}Fallback"))
        if not is_hidden and not is_copy and _role(shape) not in _MARGINALIA:
            yield shape


def _role(shape: Element) -> str:
    placeholder = shape.find("*/{*}nvPr/{*}ph")
    return "" if placeholder is None else placeholder.get("type", "body")


def _read_shape(shape: Element, slide: int, outline: Outline) -> None:
    if _role(shape) in _TITLES:
        outline.heading(_text(shape), 1, slide=slide)
    elif (table := shape.find(".//{*}tbl")) is not None:
        rows = _grid(table)
        has_header = any(each.get("firstRow") in _TRUE for each in table.iter("{*}tblPr"))
        for _, text in row_texts(rows, has_header or names_columns(rows)):
            outline.add("row", text, slide=slide)
    else:
        _read_paragraphs(shape, slide, outline)


def _read_paragraphs(shape: Element, slide: int, outline: Outline) -> None:
    counts: dict[int, int] = {}  # of the numbered items so far, by depth
    for paragraph in shape.iter("{*}p"):
        if not (text := _text(paragraph).strip()):
            continue
        marks = {each.tag.rpartition("}")[2]: each for each in paragraph.iterfind("{*}pPr/*")}
        depth = 1 + min(whole("".join(paragraph.xpath("*[local-name()='pPr']/@lvl")), 0), 8)
        count = counts.get(depth, 0)
        counts = {above: each for above, each in counts.items() if above < depth}
        if "buAutoNum" in marks:
            counts[depth] = count + 1
            text = f"{_number(marks['buAutoNum'], count)} {text}"
        if marks.keys() & {"buChar", "buAutoNum"} or (_role(shape) == "body" and "buNone" not in marks):
            outline.add("item", text, depth, slide=slide)
        else:
            outline.add("paragraph", text, slide=slide)


def _number(numbering: Element, items_before: int) -> str:
    scheme, start = numbering.get("type", ""), whole(numbering.get("startAt"), 1)
    number = numeral(start + items_before, _NUMERALS.get(scheme[:7], "1"))
    return (
        f"({number})"
        if scheme.endswith("Both")
        else f"{number})"
        if scheme.endswith("ParenR")
        else f"{number}."
    )


def _grid(table: Element) -> list[list[str]]:
    rows: list[list[str]] = []
    for row in table.iter("{*}tr"):
        above, cells = rows[-1] if rows else [], []
        for column, cell in enumerate(row.iterfind("{*}tc")):
            if cell.get("vMerge") in _TRUE and column < len(above):
                cells.append(above[column])
            else:
                cells.append(cells[-1] if cell.get("hMerge") in _TRUE and cells else _text(cell).strip())
        rows.append(cells)
    return rows


def _text(holder: Element) -> str:
    pieces = []
    for run in holder.iter("{*}r", "{*}fld", "{*}br", "{*}p"):
        text = run.findtext("{*}t", " ")
        settings = {key: value for each in run.iterfind("{*}rPr") for key, value in each.items()}
        if (shift := settings.get("baseline", "0")).strip("0%"):
            text = lowered(text) if shift.startswith("-") else raised(text)
        if settings.get("strike", "noStrike") == "noStrike":
            pieces.append(text)
    return "".join(pieces)
