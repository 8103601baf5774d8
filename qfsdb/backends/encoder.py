"""The sentence encoder, all-MiniLM-L6-v2: a text's vector is the mean of its token vectors."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from qfsdb import resources
from qfsdb.backends.runtime import Bert
from qfsdb.text.parsed import Floats, Integers

DIMENSIONS = 384
_PASSAGE_TOKENS = 256


def encode(texts: Sequence[str], max_tokens: int) -> Floats:
    """A float32 row of unit length for each text, from its first `max_tokens` tokens."""
    if not texts:
        return np.empty((0, DIMENSIONS), dtype=np.float32)
    return unit(model().by_text([model().tokens(text, max_tokens) for text in texts]))


def token_vectors(texts: Sequence[Sequence[str]]) -> list[tuple[Floats, Integers]]:
    """For each text, given in pieces: a unit vector a token, in context, and the row where each piece starts."""
    return [(unit(rows), starts) for _, rows, starts in model().by_piece(texts, _PASSAGE_TOKENS)]


def unit(vectors: Floats) -> Floats:
    """A vector, or each row, at length 1. Zero stays zero."""
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)


@cache
def model() -> Bert:
    return Bert(resources.embedding_model())
