"""Sentence vectors that are sums of fixed token vectors: blind to word order, but nearly free.

They lie in the encoder's space, so a question is still read by the encoder and compared with them.
"""

from functools import cache, lru_cache
from itertools import chain

import numpy as np
from scipy.sparse import csr_array

from qfsdb import resources
from qfsdb.backends.encoder import model, unit
from qfsdb.backends.runtime import Tokens
from qfsdb.backends.token_table import TABLE
from qfsdb.text.parsed import DocumentSet, Floats, memoized

_TOKENS_A_WORD = 20
_FILLERS = ("uh", "um")


@memoized
def rough_vectors(documents: DocumentSet) -> Floats:
    """A float32 row of unit length for each sentence, or of zeros if it has no word."""
    tokens = [list(chain.from_iterable(map(_tokens, sentence.words))) for sentence in documents.sentences]
    ids, columns = np.unique(np.fromiter(chain.from_iterable(tokens), np.int64), return_inverse=True)
    counts = csr_array(
        (np.ones(len(columns), np.float32), columns, np.cumsum([0, *map(len, tokens)])),
        shape=(len(tokens), len(ids)),
    )
    return unit(counts @ _table()[ids].astype(np.float32))


@lru_cache(1 << 17)
def _tokens(word: str) -> Tokens:
    has_meaning = any(map(str.isalnum, word)) and word.lower() not in _FILLERS
    return model().tokens(word, _TOKENS_A_WORD) if has_meaning else ()


@cache
def _table() -> Floats:
    return np.asarray(np.load(resources.token_table() / TABLE, mmap_mode="r"))
