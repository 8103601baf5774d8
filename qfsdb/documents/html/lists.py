"""The numbers that a browser shows before the items of an ordered list."""

import re
from collections.abc import Iterator

from qfsdb.documents.html.visible import Element, classes, text_of
from qfsdb.documents.numerals import numeral, whole

_STYLE = re.compile(r"list-style(?:-type)?\s*:\s*([a-z-]+)")
# As style sheets name them, and as the classes of Sphinx and Asciidoctor do.
_NAMED_STYLES = {
    **dict.fromkeys(["loweralpha", "lowerlatin"], "a"),
    **dict.fromkeys(["upperalpha", "upperlatin"], "A"),
    **dict.fromkeys(["none", "disc", "circle", "square", "listunstyled"], ""),
    "lowerroman": "i",
    "upperroman": "I",
}


def item_numbers(listing: Element) -> Iterator[tuple[Element, str]]:
    """Each item of an `ol` with its number, such as `3.`, unless its text starts with that already."""
    names = (name.replace("-", "") for name in [*_STYLE.findall(listing.get("style", "")), *classes(listing)])
    style = next((_NAMED_STYLES[name] for name in names if name in _NAMED_STYLES), listing.get("type", "1"))
    items = [item for item in listing.iterchildren("li") if item.get("hidden") is None] if style else []
    step = 1 if listing.get("reversed") is None else -1
    number = whole(listing.get("start"), 1 if step > 0 else len(items))
    for item in items:
        number = whole(item.get("value"), number)
        shown = numeral(number, style)
        if not re.match(rf"\s*[(\[]?{shown}[.)\]]\s", text_of(item)):
            yield item, f"{shown}."
        number += step
