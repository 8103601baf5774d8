"""Reads an ODT file. pandoc would keep its hidden text, so that goes first."""

from lxml import etree

from qfsdb.documents.cleaning import word_set
from qfsdb.documents.converted import convert, read_converted
from qfsdb.documents.html.visible import Element
from qfsdb.documents.office.packages import Package
from qfsdb.documents.office.styles import attribute, lineage
from qfsdb.documents.outline import Outline

_UNSEEN = ("tracked-changes", "annotation", "table-of-content", "hidden-text")
# pandoc drops the text of any other field or wrapper.
_KNOWN_TO_PANDOC = word_set("p h span a s tab line-break note note-citation note-body list list-item")
_IGNORED_BY_PANDOC = ("start-value", "continue-list")


def read_odt(data: bytes, outline: Outline) -> None:
    package = Package(data, "an ODT file")
    content = package.xml("content.xml")
    sheets = [content, *(package.xml(name) for name in package.names if name == "styles.xml")]
    styles = {attribute(style, "name"): style for sheet in sheets for style in sheet.iter("{*}style")}
    hidden = {name for name in styles if _is_hidden_style(name, styles)}
    for element in list(content.iter("{*}p", "{*}h", "{*}span", "{*}section")):
        if attribute(element, "display") == "none" or attribute(element, "style-name") in hidden:
            element.clear(keep_tail=True)
    etree.strip_elements(content, *(f"{{*}}{tag}" for tag in _UNSEEN), with_tail=False)
    within = {
        each.tag
        for each in content.xpath("//*[local-name()='p' or local-name()='h']//*")
        if ":text:" in str(each.tag)
    }
    etree.strip_tags(content, *(tag for tag in within if tag.rpartition("}")[2] not in _KNOWN_TO_PANDOC))
    root, _ = convert(package.repacked({"content.xml": content}), "odt", "an ODT file")
    lists = content.iter("{*}list", "{*}list-item")
    is_miscounted = any(attribute(each, name) for each in lists for name in _IGNORED_BY_PANDOC)
    read_converted(root, outline, numbers_items=not is_miscounted)
    outline.title = package.stated_title("meta.xml")


def _is_hidden_style(name: str, styles: dict[str, Element]) -> bool:
    for style in lineage(name, styles, lambda style: attribute(style, "parent-style-name")):
        if display := attribute(style.find("{*}text-properties"), "display"):
            return display == "none"
    return False
