"""The text within an HTML element on one line, with raised text and equations, and without marks of notes."""

import re

from lxml import etree

from qfsdb.documents.cleaning import word_set
from qfsdb.documents.html.visible import (
    HEADINGS,
    Element,
    classes,
    text_of,
)
from qfsdb.documents.scripts import grouped, lowered, raised

LISTS = ("ul", "ol", "dl", "menu", "dir")
BLOCKS = word_set(
    "address article aside blockquote body caption center dd details dialog div dt fieldset figcaption "
    "figure footer form header hgroup hr legend li main nav p pre section summary table td th tr"
).union(HEADINGS, LISTS)
_NOTE_LINKS = word_set("noteref doc-noteref doc-backlink footnote-ref footnote-reference fn-backref")
NOTE_MARK = re.compile(r"\[[^\]]{1,20}\]|\[?\(?(\d{1,3}|[a-z*†‡§])\)?\]?")
DEEPEST = 120  # of elements that are followed by recursion


def names_of(element: Element) -> set[str]:
    return {*classes(element), element.get("role", ""), *element.get("epub:type", "").split()}


def inline_text(element: Element, depth: int) -> str:
    """All the text within an element, with a vertical tab for each line break."""
    pieces = [element.text or ""]
    for child in element:
        text = special_text(child, depth + 1)
        if text is None:
            text = inline_text(child, depth + 1)
        if child.tag == "li" and child.getnext() is not None and text.rstrip()[-1:].isalnum():
            text = text.rstrip() + ","
        pieces += [f" {text} " if child.tag in BLOCKS else text, child.tail or ""]
    return "".join(pieces)


def special_text(element: Element, depth: int) -> str | None:
    """The text of an element that does not read as its plain content, or None for any other."""
    tag = element.tag
    if depth > DEEPEST:
        return flattened(element)
    if tag == "br":
        return "\v"
    if tag in ("a", "sup", "span") and _is_note_mark(element):
        return ""
    if tag == "sup" or (tag == "span" and _is_aligned(element, "super")):
        return raised(inline_text(element, depth))
    if tag == "sub" or (tag == "span" and _is_aligned(element, "sub")):
        return lowered(inline_text(element, depth))
    if tag == "q":
        return f"“{inline_text(element, depth)}”"
    if tag == "math":
        return _formula(element, depth)
    if tag == "input" and element.get("type") == "checkbox":
        return "☐ " if element.get("checked") is None else "☒ "
    return None


def _is_aligned(element: Element, position: str) -> bool:
    return f"vertical-align:{position}" in element.get("style", "").replace(" ", "")


def _is_note_mark(element: Element) -> bool:
    if not _NOTE_LINKS.isdisjoint(names_of(element)):
        return True
    if element.tag == "span" or not NOTE_MARK.fullmatch(text := text_of(element).strip()):
        return False
    if element.tag == "a":
        return "#" in element.get("href", "") and element.find(".//sup") is not None
    return text.startswith("[") or any("#" in link.get("href", "") for link in element.iter("a"))


def _formula(element: Element, depth: int) -> str:
    """MathML on one line."""
    if depth > DEEPEST:
        return flattened(element)
    if len(element) and (element.text or "").strip():
        return flattened(element)
    match element.tag, [_formula(child, depth + 1) + (child.tail or "").strip() for child in element]:
        case "mfrac", [above, below]:
            return f" {grouped(above)}/{grouped(below)} "
        case "msup" | "mover", [base, power]:
            return base + raised(power)
        case "msub" | "munder", [base, index]:
            return base + lowered(index)
        case "msubsup" | "munderover", [base, index, power]:
            return base + lowered(index) + raised(power)
        case "mroot", [base, degree]:
            return f"{raised(degree)}√{grouped(base)}"
        case "msqrt", parts:
            return f"√{grouped(''.join(parts))}"
        case "mtr" | "mtable", parts:
            return (" " if element.tag == "mtr" else "; ").join(parts)
        case "mspace", _:
            return " "
        case "mo", [] if (sign := (element.text or "").strip()) and sign in "=<>≤≥≠≈×":
            return f" {sign} "
        case _, parts:
            return "".join(parts) if parts else element.text or ""


def flattened(element: Element) -> str:
    """The lines of a tree that is too deep to follow, as on a page that never closes its tags."""
    pieces = []
    for event, each in etree.iterwalk(element, events=("start", "end")):
        pieces.append("\v" if each.tag in BLOCKS or each.tag == "br" else "")
        if event == "start":
            pieces += [{"sup": "^", "sub": "_"}.get(each.tag, ""), each.text or ""]
        elif each is not element:
            pieces.append(each.tail or "")
    return "".join(pieces)
