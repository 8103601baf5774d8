"""A fixed vector for each of the encoder's tokens, so that a text can be embedded by a sum and no network.

A token's vector is the encoder's for that token alone, less the mean of all. It is weighted by a / (a + p)
(Arora, Liang and Ma, 2017), with the frequency p guessed by Zipf's law from its place in BERT's vocabulary.
"""

from pathlib import Path

import numpy as np

from qfsdb.backends.runtime import Bert, using_threads

TABLE = "vectors.npy"
VOCABULARY = 30_522
# The vocabulary has unused ids, then single characters, and then the other tokens from the commonest down.
_FIRST_CHARACTER, _FIRST_WORD = 999, 1996
_RANK_OF_A_CHARACTER = 300
# The rank at which p = a.
_HALF_WEIGHT_RANK = 300
_THREADS = 4

RANKS = np.concatenate([np.full(_FIRST_WORD, _RANK_OF_A_CHARACTER), 1 + np.arange(VOCABULARY - _FIRST_WORD)])


def write_table(encoder: Path, folder: Path) -> None:
    """A float32 row a token id."""
    ids = np.arange(_FIRST_CHARACTER, VOCABULARY)
    with using_threads(_THREADS):
        vectors = Bert(encoder).by_text([(each,) for each in ids.tolist()])
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    vectors -= vectors[ids >= _FIRST_WORD].mean(axis=0)
    vectors *= (RANKS / (RANKS + _HALF_WEIGHT_RANK))[ids, None]
    folder.mkdir()
    np.save(folder / TABLE, np.pad(vectors, ((_FIRST_CHARACTER, 0), (0, 0))))
