"""The reranker, ms-marco-MiniLM-L6-v2, which reads a question and a text together."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from qfsdb import resources
from qfsdb.backends.runtime import Bert
from qfsdb.text.parsed import Floats

_QUESTION_TOKENS = 64
_TEXT_TOKENS = 256


def rerank(question: str, texts: Sequence[str]) -> Floats:
    """How well each text answers the question, as a logit from about -11 to 11."""
    if not texts:
        return np.empty(0)
    asked = model().tokens(question, _QUESTION_TOKENS)
    return (
        model()
        .by_text([model().tokens(text, _TEXT_TOKENS) for text in texts], asked)[:, 0]
        .astype(np.float64)
    )


def rerank_pieces(question: str, texts: Sequence[Sequence[str]]) -> list[tuple[float, Floats]]:
    """For each text, given in pieces: its logit, and the attention that each piece drew on the way to it.

    Attention has a row a piece, and a column for the token that decides and one for the question's tokens.
    """
    results = model().by_piece(texts, _TEXT_TOKENS, model().tokens(question, _QUESTION_TOKENS))
    return [(float(logits[0]), np.add.reduceat(rows, starts)) for logits, rows, starts in results]


@cache
def model() -> Bert:
    return Bert(resources.reranker_model())
