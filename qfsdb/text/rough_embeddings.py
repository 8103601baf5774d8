"""Sentence vectors that are sums of fixed token vectors: blind to word order, but nearly free.

They lie in the encoder's space, so a question is still read by the encoder and compared with them.
"""

from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import chain

import numpy as np
from scipy.sparse import csr_array

from qfsdb import resources
from qfsdb.backends.encoder import model, unit
from qfsdb.backends.runtime import Tokens
from qfsdb.backends.token_table import TABLE, VOCABULARY
from qfsdb.text.parsed import DocumentSet, Floats, memoized

_TOKENS_A_WORD = 20
_FILLERS = ("uh", "um")


@memoized
def rough_vectors(documents: DocumentSet) -> Floats:
    """A float32 row of unit length for each sentence, or of zeros if it has no word."""
    return summed(token_counts([sentence.words for sentence in documents.sentences]))


def token_counts(texts: Sequence[Sequence[str]]) -> csr_array:
    """A row for each text, given as words, and a column for each of the encoder's tokens."""
    tokens = [list(chain.from_iterable(map(_tokens, words))) for words in texts]
    ids = np.fromiter(chain.from_iterable(tokens), np.int32)
    bounds = np.cumsum([0, *map(len, tokens)])
    return csr_array((np.ones(len(ids), np.float32), ids, bounds), shape=(len(tokens), VOCABULARY))


def summed(counts: csr_array) -> Floats:
    """The vector of each row of token counts."""
    return unit(counts @ _table())


@lru_cache(1 << 17)
def _tokens(word: str) -> Tokens:
    has_meaning = any(map(str.isalnum, word)) and word.lower() not in _FILLERS
    return model().tokens(word, _TOKENS_A_WORD) if has_meaning else ()


@cache
def _table() -> Floats:
    return np.asarray(np.load(resources.token_table() / TABLE, mmap_mode="r"))
