"""Takes the headers and footers out of text that is laid out in pages, as manuals and RFCs are."""

import re
from collections import Counter, defaultdict
from dataclasses import replace
from itertools import pairwise

from qfsdb.documents.paragraphs import ends_sentence
from qfsdb.documents.plain.chunks import Chunk

_PAGE_LINES = range(40, 80)
_FEWEST_PAGES = 4


def without_running_headers(chunks: list[Chunk]) -> list[Chunk]:
    """The other chunks, with a sentence that runs over a page break made whole."""
    running = _running_lines(chunks)
    kept: list[Chunk] = []
    is_new_page = False
    for chunk in chunks:
        if chunk.line in running:
            is_new_page = True
            continue
        is_open = is_new_page and kept and kept[-1].kind == "text" and not ends_sentence(kept[-1].rows[-1])
        if is_open and chunk.kind == "text" and chunk.text[0].islower():
            kept[-1] = replace(kept[-1], rows=kept[-1].rows + chunk.rows)
        else:
            kept.append(chunk)
        is_new_page = False
    return kept


def _running_lines(chunks: list[Chunk]) -> set[int]:
    """The numbers of lone lines that are spread across the page, and come again a page's length apart."""
    alike: dict[str, list[int]] = defaultdict(list)
    for chunk in chunks:
        if chunk.kind == "text" and len(chunk.rows) == 1 and "    " in chunk.rows[0].strip():
            alike[re.sub(r"\d+", "#", chunk.text)].append(chunk.line)
    running = set()
    for lines in alike.values():
        steps = Counter(below - above for above, below in pairwise(lines))
        if len(lines) >= _FEWEST_PAGES and any(2 * steps[length] > len(lines) for length in _PAGE_LINES):
            running.update(lines)
    return running
