"""What a document set says of each of its words and bigrams, whatever the question."""

import re
import zlib
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from qfsdb.backends.token_table import RANKS
from qfsdb.summarizers.coverage.concepts import Concepts, concepts_of
from qfsdb.summarizers.trimming import memoized_by_wording
from qfsdb.text.parsed import DocumentSet, Floats, Integers
from qfsdb.text.rough_embeddings import token_counts

VERSION = 2

WORD_CLASSES = ("PROPN", "NOUN", "VERB", "ADJ", "NUM", "ADV", "ADP", "DET", "PRON", "AUX", "other")
_PART_WORDS = 300
# Counts in a larger set are scaled down to this size, so that they do not drown the question.
_USUAL_PARTS = 40
# A smaller set counts as this size, so that a word is not common for occurring once.
_FEWEST_PARTS = 12
_LOG_RANKS = np.log(RANKS)
_PAUSE = re.compile(r'[,;:"“”!?—()]|--')


@dataclass(frozen=True)
class Facts:
    """`word_keys` name words alike in every set. `fresh` marks the sentences that repeat no earlier one.

    `word_tokens` has a row a word: the encoder's tokens for its forms, each by its share of the word's uses.
    """

    words: dict[str, Floats]
    bigrams: dict[str, Floats]
    word_keys: Integers
    word_tokens: csr_array
    fresh: np.ndarray


@memoized_by_wording
def facts_of(documents: DocumentSet, smoothing: bool) -> Facts:
    concepts = concepts_of(documents, smoothing)
    # A footer on every page, or one story under two ids, must not make its words look important.
    firsts: dict[str, int] = {}
    fresh = np.array(
        [firsts.setdefault(text, at) == at for at, text in enumerate(concepts.texts)], dtype=bool
    )
    _, across = concepts.count([pair for text in concepts.texts for pair in _across_pauses(text)])
    classes, tokens = _word_forms(documents, concepts)
    pieces = tokens.sum(axis=1)
    words = {
        **_spread(documents, concepts.word_counts, fresh),
        "stop": concepts.is_stop,
        "pieces": np.log1p(pieces),
        "rarity": tokens @ _LOG_RANKS / np.maximum(pieces, 1),
        **classes,
    }
    bigrams = {
        **_spread(documents, concepts.bigram_counts, fresh),
        "broken": np.minimum(across.sum(axis=0) / concepts.bigram_counts.sum(axis=0), 1),
    }
    return Facts(
        {name: values.astype(np.float32) for name, values in words.items()},
        {name: values.astype(np.float32) for name, values in bigrams.items()},
        np.array([zlib.crc32(word.encode()) >> 1 for word in concepts.words], dtype=np.int64),
        tokens,
        fresh,
    )


def _across_pauses(text: str) -> list[str]:
    """The two words on either side of each comma, quotation mark and the like."""
    phrases = list(filter(None, map(str.split, _PAUSE.split(text))))
    return [f"{before[-1]} {after[0]}" for before, after in pairwise(phrases)]


def _spread(documents: DocumentSet, counts: csr_array, fresh: np.ndarray) -> dict[str, Floats]:
    rows = np.flatnonzero(fresh)

    def holders(unit_of: Integers) -> Integers:
        merge = csr_array(
            (np.ones(len(rows), dtype=np.float32), (unit_of[rows], rows)), (unit_of[-1] + 1, len(fresh))
        )
        return np.maximum(np.bincount((merge @ counts).indices, minlength=counts.shape[1]), 1)

    total = np.maximum(fresh @ counts, 1)
    part_of = np.cumsum(documents.word_counts * fresh) // _PART_WORDS
    parts = holders(part_of)
    shrink = min(1, _USUAL_PARTS / (part_of[-1] + 1))
    return {
        "count": np.log1p(shrink * (total - 1)),
        "rate": np.log(1000 * total / max(total.sum(), _FEWEST_PARTS * _PART_WORDS) + 0.05),
        "documents": np.log1p(shrink * (holders(documents.document_of) - 1)),
        "parts": np.log1p(shrink * (parts - 1)),
        "parts_share": parts / max(part_of[-1] + 1, _FEWEST_PARTS),
    }


def _word_forms(documents: DocumentSet, concepts: Concepts) -> tuple[dict[str, Floats], csr_array]:
    """The share of each word's uses in each part of speech, and its mean count of each token."""
    uses = Counter(pair for sentence in documents.sentences for pair in zip(sentence.words, sentence.pos))
    columns = {name: column for column, name in enumerate(WORD_CLASSES)}
    classes = np.eye(len(WORD_CLASSES))[[columns.get(pos, -1) for _, pos in uses]]
    forms = concepts.count([word for word, _ in uses])[0].T * np.array(list(uses.values()), np.float32)
    shares = csr_array(forms / np.maximum(forms.sum(axis=1), 1)[:, None], dtype=np.float32)
    return dict(zip(WORD_CLASSES, (shares @ classes).T)), shares @ token_counts([[word] for word, _ in uses])
