"""Reads the markup languages that pandoc knows: reStructuredText, AsciiDoc and LaTeX."""

import re
from bisect import bisect

from qfsdb.base.messages import listed
from qfsdb.documents.cleaning import one_line
from qfsdb.documents.converted import convert, read_converted
from qfsdb.documents.html.visible import Element, classes, text_of
from qfsdb.documents.outline import Outline

_RST_INCLUDE = re.compile(r"^( *)(?:\.\. +(?:literal)?include::|:(?:file|url):) +(\S.*)", re.MULTILINE)
_RST_UNSEEN = frozenset(["toctree", "contents", "index", "currentmodule", "module", "meta", "sectionauthor"])
_RST_TARGET = re.compile(r"\s*<[^<>]*>$")
_RST_CHANGES = {"versionadded": "Added in", "versionchanged": "Changed in", "deprecated": "Deprecated since"}
_ASCIIDOC_INCLUDE = re.compile(r"^include::([^\[\n]*)\[.*", re.MULTILINE)
_ASCIIDOC_CONDITION = re.compile(r"^(?:ifn?def|ifeval|endif)::.*\]$", re.MULTILINE)
_ASCIIDOC_UNDERLINED = re.compile(r"^(\w.*)\n(={3,}|-{3,}|~{3,}|\^{3,})$", re.MULTILINE)
_LATEX_INCLUDE = re.compile(r"Could not load include file (\S+)")
_LATEX_SKIPPED = re.compile(r"Skipped '(\\[A-Za-z]+)[^'{]{0,80}\{[^{}]{0,200}?[a-z]{2} [a-z]{2}")
_WORD = re.compile(r"[^\W_]+")
_LOOKAHEAD = 2000  # words


def read_rst(source: str, outline: Outline) -> None:
    _name_includes([name for _, name in _RST_INCLUDE.findall(source)], outline)
    kept = _RST_INCLUDE.sub(
        lambda line: line[1] + (".." if ".." in line[0][: len(line[1]) + 2] else ":class: x"), source
    )
    root, _ = convert(kept.encode(), "rst", "reStructuredText")
    for element in list(root.iter("div", "code")):
        names = classes(element)
        if "interpreted-text" in names:
            element.text = _role_text(element.get("role", ""), text_of(element))
        elif element.tag == "div" and not _RST_UNSEEN.isdisjoint(names):
            element.clear(keep_tail=True)
        elif names and names[0] in _RST_CHANGES and len(element):
            element[0].text = re.sub(
                r"^\S+", rf"{_RST_CHANGES[names[0]]} version \g<0>:", element[0].text or ""
            )
    _read(root, source, outline)


def _role_text(role: str, text: str) -> str:
    """What Sphinx shows for a cross-reference."""
    if role in ("pep", "rfc"):
        return f"{role.upper()} {text}"
    return (
        text.rpartition(".")[2].lstrip("~")
        if text.startswith("~")
        else _RST_TARGET.sub("", text[:500]).lstrip("!") + text[500:]
    )


def read_asciidoc(source: str, outline: Outline) -> None:
    _name_includes(_ASCIIDOC_INCLUDE.findall(source), outline)
    kept = _ASCIIDOC_CONDITION.sub("", _ASCIIDOC_INCLUDE.sub("", source))
    root, _ = convert(_ASCIIDOC_UNDERLINED.sub(_prefixed_heading, kept).encode(), "asciidoc", "AsciiDoc")
    _read(root, source, outline)


def _prefixed_heading(heading: re.Match[str]) -> str:
    """pandoc does not know the older, underlined headings."""
    title, underline = heading.groups()
    before = heading.string[max(heading.start() - 3, 0) : heading.start()]
    if abs(len(title) - len(underline)) > 1 or not (before in ("", "\n") or before.endswith(("\n\n", "]\n"))):
        return heading[0]
    return f"{'=' * ('=-~^'.index(underline[0]) + 1)} {title}"


def read_latex(source: str, outline: Outline) -> None:
    root, remarks = convert(source.encode(), "latex", "LaTeX")
    _name_includes([name for name in _LATEX_INCLUDE.findall(remarks) if name.endswith(".tex")], outline)
    if skipped := sorted(set(_LATEX_SKIPPED.findall(remarks))):
        outline.losses.append(f"the text within these commands is not read: {listed(skipped)}")
    for citation in root.iterfind(".//span[@data-cites]"):
        citation.text = citation.text or f"[{', '.join(citation.get('data-cites').split())}]"
    _read(root, source, outline)


def _name_includes(names: list[str], outline: Outline) -> None:
    if names:
        shown = [one_line(name[:100]) for name in dict.fromkeys(names)]
        outline.losses.append(f"the files that it includes are not read with it: {listed(shown)}")


def _read(root: Element, source: str, outline: Outline) -> None:
    """pandoc keeps no line numbers, so each block is found again by its first words."""
    read_converted(root, outline)
    words: list[str] = []
    line_starts = []
    for line in source.split("\n"):
        line_starts.append(len(words))
        words += _WORD.findall(line)
    places: dict[tuple[str, ...], list[int]] = {}
    for start in range(len(words)):
        for length in (1, 2, 3):
            places.setdefault(tuple(words[start : start + length]), []).append(start)
    position = -1
    for index, (text, block) in enumerate(zip(outline.texts, outline.blocks)):
        opening = tuple(_WORD.findall(text[:200])[:3])
        found = places.get(opening) or places.get(opening[:2]) or places.get(opening[:1], [])
        after = bisect(found, position)
        if after < len(found) and found[after] - position < _LOOKAHEAD and block.kind != "note":
            position = found[after]
            outline.relocate(index, bisect(line_starts, position))
            position += len(_WORD.findall(text)) // 2
        elif len(found) == 1:
            outline.relocate(index, bisect(line_starts, found[0]))
