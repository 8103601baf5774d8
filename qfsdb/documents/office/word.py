"""Reads a DOCX file. pandoc would keep its hidden text, so that goes first."""

import re
from collections.abc import Iterable

from lxml import etree

from qfsdb.documents.converted import convert, read_converted
from qfsdb.documents.html.visible import Element
from qfsdb.documents.office.numbering import write_numbers
from qfsdb.documents.office.packages import Package
from qfsdb.documents.office.styles import attribute, based_on, lineage, value_of
from qfsdb.documents.outline import Outline

_NUMBERING = "word/numbering.xml"
_UNSEEN = ("vanish", "strike", "dstrike")
_CONTENTS_STYLE = re.compile(r"toc ?(\d|heading)|table of figures|index \d", re.IGNORECASE)


def read_docx(data: bytes, outline: Outline) -> None:
    package = Package(data, "a DOCX file")
    sheets = [package.xml(name) for name in package.names if re.fullmatch(r"word/styles\d*\.xml", name)]
    styles = {attribute(style, "styleId"): style for sheet in sheets for style in sheet.iter("{*}style")}
    numbering = package.xml(_NUMBERING) if _NUMBERING in package.names else None
    parts = {}
    for name in package.names:
        if re.fullmatch(r"word/(document\d*|footnotes|endnotes)\.xml", name):
            parts[name] = part = package.xml(name)
            _accept_changes(part)
            _remove_unseen_runs(part, styles)
            if numbering is not None:
                write_numbers(part, numbering, styles)
            if any(
                part.find(f".//{{*}}{tag}") is not None
                for tag in ("altChunk", "OLEObject", "chart", "relIds")
            ):
                outline.losses.append("its charts, diagrams or embedded files are not read")
    root, _ = convert(package.repacked(parts), "docx", "a DOCX file")
    read_converted(root, outline, numbers_items=False)  # they have their numbers already
    if not outline.opens_with_heading():
        outline.title = package.stated_title("docProps/core.xml")


def _accept_changes(part: Element) -> None:
    for deleted in list(part.iter("{*}del", "{*}moveFrom")):
        parent = deleted.getparent()
        if parent is not None and parent.tag.endswith("}trPr"):
            _remove([parent.getparent()])
        elif len(deleted):
            _remove([deleted])
    etree.strip_tags(part, "{*}ins", "{*}moveTo", "{*}fldSimple")


def _remove_unseen_runs(part: Element, styles: dict[str, Element]) -> None:
    unseen = {name: _unseen_by_style(name, styles) for name in styles}
    contents = {name for name, style in styles.items() if _CONTENTS_STYLE.fullmatch(value_of(style, "name"))}
    has_backdrop = any(True for _ in part.iter("{*}background", "{*}anchor", "{*}pict"))
    for paragraph in list(part.iter("{*}p")):
        style = value_of(paragraph, "pPr/pStyle")
        if style in contents or _CONTENTS_STYLE.fullmatch(style):
            _remove(list(paragraph))
        is_on_white = not has_backdrop and _is_on_bare_page(paragraph, styles)
        for run in list(paragraph.iter("{*}r")):
            own_style = value_of(run, "rPr/rStyle")
            switches = unseen.get(style, {}) | unseen.get(own_style, {}) | _switches(run)
            is_white = not own_style and value_of(run, "rPr/color").upper() == "FFFFFF"
            if any(switches.values()) or (is_white and is_on_white):
                _remove([child for child in run if not child.tag.endswith(("}fldChar", "}instrText"))])
    for gallery in list(part.iter("{*}docPartGallery")):
        if attribute(gallery, "val") == "Table of Contents":
            _remove(list(gallery.iterancestors("{*}sdt"))[:1])


def _is_on_bare_page(paragraph: Element, styles: dict[str, Element]) -> bool:
    """Whether it is in no table or box, and neither it nor its style is shaded."""
    holders = [paragraph, *lineage(value_of(paragraph, "pPr/pStyle"), styles, based_on)]
    is_shaded = any(True for holder in holders for _ in holder.iter("{*}shd", "{*}highlight"))
    return paragraph.getparent().tag.endswith("}body") and not is_shaded


def _unseen_by_style(name: str, styles: dict[str, Element]) -> dict[str, bool]:
    switches: dict[str, bool] = {}
    for style in lineage(name, styles, based_on):
        switches = _switches(style) | switches
    return switches


def _switches(holder: Element) -> dict[str, bool]:
    """Those of a run's or a style's settings that hide or strike text."""
    settings = {each.tag.rpartition("}")[2]: each for each in holder.iterfind("{*}rPr/*")}
    return {
        name: attribute(settings[name], "val") not in ("0", "false", "off")
        for name in _UNSEEN
        if name in settings
    }


def _remove(elements: Iterable[Element | None]) -> None:
    for element in elements:
        if element is not None and (parent := element.getparent()) is not None:
            parent.remove(element)
