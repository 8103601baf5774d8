"""Paragraphs from lines placed on pages, apart from running headers, page numbers, contents and footnotes."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import groupby, pairwise

from qfsdb.documents.hyphens import leading_into
from qfsdb.documents.paragraphs import ends_sentence, starts_item
from qfsdb.documents.pdf.lines import Line

_CONTENTS_LINE = re.compile(r"(\. ?){2} ?(\d{1,4}|[ivx]{1,6})(, \d{1,4})*$")
_PAGE_NUMBER = re.compile(
    r"\W{0,3}(page |p\. ?)?(\d{1,4}|[ivx]{1,6})( ?(of|/) ?\d{1,4})?\W{0,3}", re.IGNORECASE
)
_CONTINUED = re.compile(r"\(?continue[sd] (on|from) (the )?(next|previous) page\)?", re.IGNORECASE)
_OUTER_NUMBER = re.compile(r"^\d{1,4}(?= )|(?<= )\d{1,4}$")
_DIGITS = re.compile(r"\d+")
_SENTENCE_BREAK = re.compile(r"(?:[a-z]{4}|\d\d|\))[.!?][\"'”’)]?( )[\"“]?[A-Z]")
_MARGIN = 0.15  # of the page's height: where headers and footers can stand
_NUMBER_MARGIN = 0.22  # where a page number can
_OUTER_MARGIN = 0.06  # where body text does not
_EDGE_LINES = 4


def body_lines(pages: list[list[Line]], body_size: float) -> tuple[list[Line], list[list[Line]]]:
    """The lines of the running text, and those of each note."""
    furniture = _furniture(pages)
    furniture |= _changing_headers(pages, furniture, body_size)
    kept = [[line for line in page if line not in furniture] for page in pages]
    if not any(kept):
        kept = [[line for line in page if not _PAGE_NUMBER.fullmatch(line.text)] for page in pages]
    notes = [note for page in kept for note in _footnotes(page, body_size)]
    aside = {line for note in notes for line in note} | set(_contents(kept))
    lines = [line for page in kept for line in page if line not in aside]
    edges = {line for page in pages for edge in ("top", "bottom") for line in _at_edge(page, edge)}
    strays = set(_within_sentences(lines, edges))
    notes = sorted([*notes, *([line] for line in lines if line in strays)], key=lambda note: note[0].page)
    return [line for line in lines if line not in strays], notes


def _contents(pages: list[list[Line]]) -> Iterator[Line]:
    """The lines of a table of contents or an index. A few with leaders may be a list of prices."""
    is_within = False
    for page in pages:
        with_leaders = {at for at, line in enumerate(page) if _CONTENTS_LINE.search(line.text[-60:])}
        is_within = len(with_leaders) > (0 if is_within else max(4, len(page) / 2))
        if is_within:
            # A chapter's entry often has no leaders, and a long one starts a line or two above them.
            entries = [at for at, line in enumerate(page) if at in with_leaders or _is_bare_entry(line)]
            for before, at in pairwise([-1, *entries]):
                yield from page[before + 1 if at - before <= 3 else at : at + 1]


def _is_bare_entry(line: Line) -> bool:
    return len(line.cells) > 1 and bool(_PAGE_NUMBER.fullmatch(line.cells[-1].text))


def _footnotes(page: list[Line], body_size: float) -> list[list[Line]]:
    """Each starts with a mark, and has no larger type below it."""
    notes: list[list[Line]] = []
    is_open = False
    for line in page:
        if (
            line.mark
            and not any(
                other.top > line.top
                and other.size > 1.05 * line.size
                and other.left < line.right
                and line.left < other.right
                for other in page
            )
            and (line.size < 0.97 * body_size or line.top > 3 * line.bottom)
        ):
            notes.append([])
            is_open = True
        elif is_open:
            is_open = line.size < 1.05 * notes[-1][0].size and line.top > notes[-1][-1].top
        if is_open:
            notes[-1].append(line)
    return notes


def _within_sentences(lines: list[Line], edges: set[Line]) -> Iterator[Line]:
    """Lines in a margin that a sentence runs past, such as a footer that only one page has."""
    stretches = [
        (is_edge, list(alike))
        for is_edge, alike in groupby(lines, key=lambda line: line in edges and not line.text[0].islower())
    ]
    spacing = usual_spacing(lines)
    for (_, before), (is_edge, between), (_, after) in zip(stretches, stretches[1:], stretches[2:]):
        above, below = before[-1], after[0]
        if (
            is_edge
            and not ends_sentence(above.text)
            and below.page == above.page + 1
            and _same_size(above, below)
        ):
            for line in between:
                gap = abs(line.top - (above if line.page == above.page else below).top) / above.size
                is_smaller = line.size < 0.95 * above.size
                if is_smaller or (
                    gap > 1.5 * spacing and (below.text[0].islower() or line.page == above.page)
                ):
                    yield line


def _furniture(pages: list[list[Line]]) -> set[Line]:
    """Page numbers, and lines near an edge that recur at the same height on other pages."""
    found = {line for page in pages for line in page if _CONTINUED.fullmatch(line.text)}
    recurring: dict[tuple[str, int], list[Line]] = defaultdict(list)
    numbered: dict[tuple[int, int], list[Line]] = defaultdict(list)
    for page in pages:
        for line in {*_at_edge(page, "top"), *_at_edge(page, "bottom")}:
            if _PAGE_NUMBER.fullmatch(line.text):
                found.add(line)
            # Sentences that differ only in a figure are not one header.
            is_prose = ends_sentence(line.text) and "page" not in line.text.lower()
            wording = line.text if is_prose else _DIGITS.sub("#", line.text)
            recurring[wording, round(line.top / 6)].append(line)
            # A header that names its chapter changes, but its number keeps step with the pages.
            for number in _OUTER_NUMBER.findall(line.text):
                numbered[int(number) - line.page, round(line.top / 6)].append(line)
    for lines in numbered.values():
        if len({line.page for line in lines}) >= max(3, len(pages) / 3):
            found.update(lines)
    for lines in recurring.values():
        if len({line.page for line in lines}) >= (2 if len(pages) < 6 else 3):
            found.update(lines)
    return found


def _changing_headers(pages: list[list[Line]], furniture: set[Line], body_size: float) -> set[Line]:
    """Lines at a height where most pages have a header or a footer, such as one that names the section."""
    places: dict[tuple[int, int], list[Line]] = defaultdict(list)
    for page in pages:
        for line in {*_at_edge(page, "top"), *_at_edge(page, "bottom")}:
            is_apart = all(not 0 < round(abs(other.top - line.top) / line.size) < 3 for other in page)
            is_label = line.size < 1.05 * body_size and not line.text.endswith(".")
            if line in furniture or (is_apart and is_label):
                places[round(line.top / 6), round(line.size)].append(line)
    found = set()
    for lines in places.values():
        if len({line.page for line in lines if line in furniture or _is_outermost(line)}) > max(
            4, len(pages) / 2
        ):
            found.update(lines)
    return found


def _at_edge(page: list[Line], edge: str) -> list[Line]:
    """The few lines in the top or bottom margin that white space sets apart from the rest."""
    nearest = sorted((getattr(line, edge), line) for line in page)[: _EDGE_LINES + 1]
    apart = 0
    for count, (distance, line) in enumerate(nearest[:_EDGE_LINES], 1):
        margin = _NUMBER_MARGIN if count == 1 and line.text.isdigit() else _MARGIN
        if distance > margin * (line.top + line.bottom):
            break
        gap = nearest[count][0] - distance if count < len(nearest) else float("inf")
        if gap > 2.1 * line.size or _is_outermost(line):
            apart = count
    return [line for _, line in nearest[:apart]]


def _is_outermost(line: Line) -> bool:
    return min(line.top, line.bottom) < _OUTER_MARGIN * (line.top + line.bottom)


def groups(lines: list[Line], spacing: float) -> list[list[Line]]:
    """The lines of each paragraph."""
    found: list[list[Line]] = []
    group: list[Line] = []
    for index, line in enumerate(lines):
        if not group or not _continues(group, line, spacing, lines[max(0, index - 4) : index + 3]):
            interrupted = _interrupted(found, line) if group and _jumps(group[-1], line) else None
            group = interrupted or []
            if not interrupted:
                found.append(group)
        group.append(line)
    return found


def usual_spacing(lines: list[Line]) -> float:
    """From baseline to baseline within a sentence, in font sizes."""
    steps = Counter(
        round((line.top - above.top) / line.size, 1)
        for above, line in pairwise(lines)
        if not _jumps(above, line) and _same_size(above, line) and not ends_sentence(above.text)
    )
    return min(max(steps.most_common(1)[0][0], 1.0), 2.6) if steps else 1.2


def _jumps(above: Line, line: Line) -> bool:
    """To another page or column."""
    return line.page != above.page or line.top < above.top - line.size


def _same_size(one: Line, other: Line) -> bool:
    return abs(one.size - other.size) < 0.06 * one.size


def _continues(group: list[Line], line: Line, spacing: float, nearby: list[Line]) -> bool:
    above = group[-1]
    jumps, finished = _jumps(above, line), ends_sentence(above.text)
    step = (line.top - above.top) / line.size
    if starts_item(line.text) and (finished or starts_item(group[0].text) or not line.text[0].isalnum()):
        return False
    if above.is_fixed and line.is_fixed:
        return group[0].is_fixed or step < 1.25 * spacing
    is_set_off = (
        step > 1.15 * spacing or finished or (group[0].is_fixed and abs(line.left - above.left) > line.size)
    )
    if above.is_fixed != line.is_fixed and is_set_off:
        return False
    if group[0].is_bold and above.is_bold and not line.is_bold and not line.text[0].islower():
        return False
    if above.is_bold and above.size > 1.15 * line.size:  # a heading, even above a name in lower case
        return False
    if not finished and line.text[0].islower():
        return _same_size(above, line) if jumps else step < 2 * spacing
    # Code or a formula within a sentence may be set a little smaller than the rest.
    in_sentence = not finished and not jumps and 0.8 < line.size / above.size < 1.2
    if not (in_sentence or _same_size(above, line)) or (not jumps and step > 1.25 * spacing):
        return False
    indented = not jumps and line.left > above.left + 0.7 * line.size and not starts_item(above.text)
    if finished and (indented or line.page != above.page):
        return False
    column = [other for other in nearby if abs(other.left - above.left) < 4 * above.size]
    width = max(other.right for other in [above, *column]) - above.left
    next_word = (len(line.text.split(maxsplit=1)[0]) + 1) * line.size / 2
    return above.text.endswith((",", "-")) or above.right - above.left + next_word > 0.75 * width


def _interrupted(groups: list[list[Line]], line: Line) -> list[Line] | None:
    """The paragraph that `line` finishes, if footnotes in smaller type came between."""
    for group in reversed(groups[-12:]):
        last = group[-1]
        if _same_size(last, line):
            is_open = len(group) > 1 and not ends_sentence(last.text) and line.page - last.page <= 1
            return group if is_open and group is not groups[-1] else None
        if last.size > line.size:
            break
    return None


def by_page(group: list[Line], vocabulary: set[str]) -> Iterator[tuple[int, str]]:
    """A paragraph's text with its page. Over a page break, it is cut at the next sentence's start."""
    page, pieces = group[0].page, [group[0].text]
    for line in group[1:]:
        if line.page != page and ends_sentence(pieces[-1]) and not line.text[0].islower():
            yield page, "".join(pieces)
            page, pieces = line.page, [line.text]
            continue
        pieces[-1] = leading_into(pieces[-1], line.text, vocabulary)
        if line.page != page and (cut := _SENTENCE_BREAK.search(line.text)):
            yield page, "".join(pieces) + line.text[: cut.start(1)]
            page, pieces = line.page, [line.text[cut.end(1) :]]
        else:
            pieces.append(line.text)
    yield page, "".join(pieces)
