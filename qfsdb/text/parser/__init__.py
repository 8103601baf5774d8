"""Sentences, lemmas, tags, dependencies and entities from spaCy."""

from itertools import accumulate, chain, pairwise

from qfsdb.text.parsed import Sentence
from qfsdb.text.parser.boundaries import sentence_spans
from qfsdb.text.parser.pieces import pieces
from qfsdb.text.parser.sentences import cut_sentence


def parse(text: str) -> list[Sentence]:
    """The sentences of a text that has a paragraph a line. No sentence crosses a line's end.

    Each run of white space within a sentence becomes one space.
    """
    paragraphs = [list(pieces(line)) for line in text.split("\n")]
    if not any(paragraphs):
        return []
    from qfsdb.text.parser.pipeline import annotate  # spaCy and numba are slow to import

    tokens = annotate(list(chain.from_iterable(paragraphs)))
    piece_bounds = [0, *tokens.piece_ends]
    bounds = [piece_bounds[count] for count in accumulate(map(len, paragraphs), initial=0)]
    return [
        cut_sentence(tokens, first, last, paragraph)
        for paragraph, (start, end) in enumerate(pairwise(bounds))
        if start < end
        for first, last in sentence_spans(tokens, start, end)
    ]
