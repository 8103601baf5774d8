"""The reader, tinyroberta-squad2, which marks where in a text the answer to a question is, if it is there."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from qfsdb import resources
from qfsdb.backends.runtime import ROBERTA, Bert
from qfsdb.text.parsed import Floats

_QUESTION_TOKENS = 64
_TEXT_TOKENS = 320


def read(question: str, texts: Sequence[Sequence[str]]) -> list[Floats]:
    """For each text, given in pieces: the log odds that the answer is in each piece, against there being none."""
    # To this tokenizer, a word starts with its space.
    spaced = [[f" {piece}" for piece in text] for text in texts]
    return [
        np.logaddexp.reduceat(starts_and_ends, starts).mean(axis=1) - no_answer.mean()
        for no_answer, starts_and_ends, starts in model().by_piece(
            spaced, _TEXT_TOKENS, model().tokens(question, _QUESTION_TOKENS)
        )
    ]


@cache
def model() -> Bert:
    return Bert(resources.reader_model(), ROBERTA)
