"""Writes out the numbers that Word shows before items and headings, such as `4.2` or `(b)`.

pandoc drops those of headings, and of an item's it keeps only the last part.
"""

import re
from collections.abc import Mapping

from lxml import etree

from qfsdb.documents.html.visible import Element
from qfsdb.documents.numerals import numeral, whole
from qfsdb.documents.office.styles import attribute, based_on, lineage, value_of

_STYLES = {"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I"}
_DEPTHS = 9


def write_numbers(part: Element, numbering: Element, styles: Mapping[str, Element]) -> None:
    """Puts each numbered paragraph's number at the start of its text."""
    lists = _Lists(numbering, styles)
    for paragraph in part.iter("{*}p"):
        is_copy = any(True for _ in paragraph.iterancestors("{*}Fallback"))
        is_gone = any(
            paragraph.find(f"{{*}}pPr/{{*}}rPr/{{*}}{tag}") is not None
            for tag in ("del", "moveFrom", "vanish")
        )
        has_text = paragraph.find(".//{*}t") is not None
        if (
            not is_copy
            and (has_text or not is_gone)
            and (number := lists.next_number(paragraph))
            and has_text
        ):
            namespace = paragraph.tag.removesuffix("p")
            run = etree.Element(f"{namespace}r")
            etree.SubElement(run, f"{namespace}t").text = f"{number}\xa0"
            paragraph.insert(len(paragraph.findall("{*}pPr")), run)


class _Lists:
    """Word's lists (`num`) that have one definition (`abstractNum`) share its counters."""

    def __init__(self, numbering: Element, styles: Mapping[str, Element]) -> None:
        self._styles = styles
        self._lists = {attribute(each, "numId"): each for each in numbering.iterfind("{*}num")}
        definitions = numbering.findall("{*}abstractNum")
        by_style = {name: each for each in definitions if (name := value_of(each, "styleLink"))}
        self._definitions = {
            attribute(each, "abstractNumId"): by_style.get(value_of(each, "numStyleLink"), each)
            for each in definitions
        }
        self._counters: dict[Element, dict[int, int]] = {}
        self._restarted: set[tuple[str, int]] = set()

    def next_number(self, paragraph: Element) -> str:
        """Counts the paragraph, and gives its number or an empty string."""
        style = value_of(paragraph, "pPr/pStyle")
        holders = [paragraph, *lineage(style, self._styles, based_on)]
        name, stated_depth = (
            next(filter(None, (value_of(each, f"pPr/numPr/{setting}") for each in holders)), "")
            for setting in ("numId", "ilvl")
        )
        own = self._lists.get(name)
        if own is None or (definition := self._definitions.get(value_of(own, "abstractNumId"))) is None:
            return ""
        levels = {_depth(each): each for each in [*definition.iter("{*}lvl"), *own.iter("{*}lvl")]}
        linked = next((at for at, each in levels.items() if style and value_of(each, "pStyle") == style), 0)
        if (depth := whole(stated_depth, linked)) not in levels:
            return ""
        counters = self._counters.setdefault(definition, {})
        for above in range(depth):
            counters.setdefault(above, _start(levels.get(above)))
        counters[depth] = counters.get(depth, _start(levels[depth]) - 1) + 1
        for override in own.iterfind("{*}lvlOverride"):
            if _depth(override) == depth and (name, depth) not in self._restarted:
                self._restarted.add((name, depth))
                counters[depth] = whole(value_of(override, "startOverride"), counters[depth])
        for below in range(depth + 1, _DEPTHS):
            if below not in levels or whole(value_of(levels[below], "lvlRestart"), below) > depth:
                counters.pop(below, None)
        return _written(depth, levels, counters)


def _written(depth: int, levels: Mapping[int, Element], counters: Mapping[int, int]) -> str:
    """Fills in a level's pattern, such as `%1.%2`."""
    if value_of(levels[depth], "numFmt") in ("bullet", "none"):
        return ""
    is_legal = levels[depth].find("{*}isLgl") is not None  # then every part is in digits

    def part(place: re.Match[str]) -> str:
        at = int(place[1]) - 1
        style = "" if is_legal or at not in levels else value_of(levels[at], "numFmt")
        written = numeral(counters.get(at, 1), _STYLES.get(style, "1"))
        return written.zfill(2) if style == "decimalZero" else written

    return re.sub("%([1-9])", part, value_of(levels[depth], "lvlText")[:100])


def _start(level: Element | None) -> int:
    return 1 if level is None else whole(value_of(level, "start"), 0)


def _depth(level: Element) -> int:
    return min(whole(attribute(level, "ilvl"), 0), _DEPTHS - 1)
