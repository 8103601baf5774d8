"""Reads the markup languages that pandoc knows: reStructuredText, AsciiDoc and LaTeX."""

import re
from bisect import bisect
from collections.abc import Iterator

from qfsdb.base.messages import listed
from qfsdb.documents.cleaning import one_line
from qfsdb.documents.converted import convert, read_converted
from qfsdb.documents.html.visible import Element, classes, text_of
from qfsdb.documents.outline import Outline

_RST_INCLUDE = re.compile(r"^( *)\.\. +(?:literal)?include:: +(\S.*)", re.MULTILINE)
_RST_FILE_OPTION = re.compile(r"^( *):(?:file|url): +(\S.*)", re.MULTILINE)
_RST_SETTING = re.compile(r"^:(orphan|tocdepth|nosearch|nocomments):.*", re.MULTILINE)  # Sphinx's
_RST_UNSEEN = frozenset(["toctree", "contents", "index", "currentmodule", "module", "meta", "sectionauthor"])
_RST_TARGET = re.compile(r"\s*<[^<>]*>$")
_RST_CHANGES = {"versionadded": "Added in", "versionchanged": "Changed in", "deprecated": "Deprecated since"}
_ASCIIDOC_INCLUDE = re.compile(r"^include::([^\[\n]*)\[.*", re.MULTILINE)
_ASCIIDOC_CONDITION = re.compile(r"(ifn?def|ifeval|endif)::([^\[]*)\[(.*)\]")
_ASCIIDOC_SETTING = re.compile(r":!?([\w-]+)!?:")
_ASCIIDOC_UNDERLINED = re.compile(r"^(\w.*)\n(={3,}|-{3,}|~{3,}|\^{3,})$", re.MULTILINE)
_LATEX_INCLUDE = re.compile(r"Could not load include file (\S+)")
_LATEX_SKIPPED = re.compile(r"Skipped '(\\[A-Za-z]+)[^'{]{0,80}\{[^{}]{0,200}?[a-z]{2} [a-z]{2}")
_WORD = re.compile(r"[^\W_]+")
_ITEM_NUMBER = re.compile(r"^(\d+|[A-Za-z]|[ivx]+)\. ")  # the source may not have it
_LOOKAHEAD = 2000  # words


def read_rst(source: str, outline: Outline) -> None:
    _name_includes(
        [name for _, name in _RST_INCLUDE.findall(source) + _RST_FILE_OPTION.findall(source)], outline
    )
    kept = _RST_SETTING.sub("", _RST_FILE_OPTION.sub(r"\1:class: x", _RST_INCLUDE.sub(r"\1..", source)))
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
    shown = "\n".join(_shown_lines(source, outline))
    _name_includes(_ASCIIDOC_INCLUDE.findall(shown), outline)
    kept = _ASCIIDOC_INCLUDE.sub("", shown)
    root, _ = convert(_ASCIIDOC_UNDERLINED.sub(_prefixed_heading, kept).encode(), "asciidoc", "AsciiDoc")
    _read(root, source, outline)


def _shown_lines(source: str, outline: Outline) -> Iterator[str]:
    """AsciiDoc's lines, without those whose `ifdef` fails when the file is made into a web page by itself."""
    defined = {"backend-html5", "basebackend-html", "asciidoctor"}
    is_shown = [True]  # outside all conditions, and within each that is open
    failed = {}
    for line in source.split("\n"):
        if not (condition := _ASCIIDOC_CONDITION.fullmatch(line.rstrip())):
            if is_shown[-1] and (setting := _ASCIIDOC_SETTING.match(line)):
                (defined.discard if "!" in setting[0] else defined.add)(setting[1])
            if is_shown[-1]:
                yield line
            continue
        keyword, names, text = condition.groups()
        if keyword == "endif":
            is_shown[1:] = is_shown[1:-1]
            continue
        is_defined = (all if "+" in names else any)(name in defined for name in re.split("[,+]", names))
        holds = keyword == "ifeval" or is_defined == (keyword == "ifdef")
        if keyword == "ifeval" or not text:
            is_shown.append(is_shown[-1] and holds)
            if keyword == "ifdef" and not holds:
                failed[one_line(names[:100])] = True
        elif is_shown[-1] and holds:
            yield text
    if failed:
        outline.losses.append(
            f"the text for attributes that it does not set is not read: {listed(list(failed))}"
        )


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
        own_words = _WORD.findall(_ITEM_NUMBER.sub("", text))
        opening = tuple(own_words[:3])
        found = places.get(opening) or places.get(opening[:2]) or places.get(opening[:1], [])
        after = bisect(found, position)
        if after < len(found) and found[after] - position < _LOOKAHEAD and block.kind != "note":
            position = found[after]
            outline.relocate(index, bisect(line_starts, position))
            position += len(own_words) // 2
        elif len(found) == 1:
            outline.relocate(index, bisect(line_starts, found[0]))
