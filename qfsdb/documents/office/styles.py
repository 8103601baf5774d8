"""The attributes and styles of a word processor's XML."""

from collections.abc import Callable, Iterator, Mapping

from qfsdb.documents.html.visible import Element

_MOST_ANCESTORS = 20  # styles may be based on each other in a circle


def attribute(element: Element | None, name: str) -> str:
    """The value or an empty string, whatever its namespace, since strict DOCX has other ones."""
    pairs = () if element is None else element.items()
    return next((value for key, value in pairs if key.endswith("}" + name)), "")


def lineage(
    name: str, styles: Mapping[str, Element], parent_of: Callable[[Element], str]
) -> Iterator[Element]:
    """The named style, and then those that it is based on."""
    for _ in range(_MOST_ANCESTORS):
        if name not in styles:
            return
        yield styles[name]
        name = parent_of(styles[name])


def value_of(holder: Element, path: str) -> str:
    """The setting of Word's at a path such as `pPr/pStyle`, or an empty string."""
    return attribute(holder.find("{*}" + path.replace("/", "/{*}")), "val")


def based_on(style: Element) -> str:
    return value_of(style, "basedOn")
