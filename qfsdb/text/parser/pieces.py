"""Cuts a paragraph into the pieces that a pipeline reads, to bound its memory and the tokenizer's time."""

import re
from collections.abc import Iterator

LONGEST_PIECE = 20_000
LONGEST_RUN = 200

_OVERLONG_RUN = re.compile(rf"(?<![^ ])[^ ]{{{LONGEST_RUN + 1},}}")
_THROUGH_LAST_SENTENCE = re.compile(r".*[a-z ]{2}[.?!][\"”’)]? (?=[\"“‘(]?[A-Z])")


def pieces(paragraph: str) -> Iterator[str]:
    """Joined, the pieces are the paragraph with single spaces between its words. Most have one piece."""
    runs = paragraph.split()
    text = " ".join(runs)
    start = 0
    if max(map(len, runs), default=0) > LONGEST_RUN:
        for run in _OVERLONG_RUN.finditer(text):
            for cut in range(run.start() + LONGEST_RUN, run.end(), LONGEST_RUN):
                yield from _between_sentences(text, start, cut)
                start = cut
    yield from _between_sentences(text, start, len(text))


def _between_sentences(text: str, start: int, end: int) -> Iterator[str]:
    while end - start > LONGEST_PIECE:
        limit = start + LONGEST_PIECE
        sentences = _THROUGH_LAST_SENTENCE.match(text, start, limit)
        cut = sentences.end() if sentences else text.rindex(" ", start, limit) + 1
        yield text[start:cut]
        start = cut
    if start < end:
        yield text[start:end]
