"""All that training keeps of a topic: its pool, and what the references say of it."""

from dataclasses import dataclass

import numpy as np

from qfsdb.features.embedding import question_vector
from qfsdb.summarizers.coverage.concepts import MAX_USES, concepts_of, reference_texts, shares_by_use
from qfsdb.summarizers.coverage.inputs import with_meanings
from qfsdb.summarizers.coverage.pool import Pool, pool_of
from qfsdb.summarizers.summary import Example
from qfsdb.text.parsed import Floats
from qfsdb.text.rough_embeddings import rough_vectors

VERSION = 2

_MARKED_WEIGHT = 6


@dataclass(frozen=True)
class Lesson:
    """Shares are of the references that hold a word, or that hold a bigram once, twice and so on.

    `usefulness` is what a sentence holds of the references for each of its words, over the pool's mean:
    in one column by bigrams and in the other by words, where the sentences that people marked count more.
    """

    group: int
    pool: Pool
    features: Floats
    vectors: Floats
    question: Floats
    word_shares: Floats
    bigram_shares: Floats
    usefulness: Floats


def lesson_of(example: Example) -> Lesson | None:
    """Nothing if the references share no bigram with the pool, as when either is empty."""
    documents = example.topic.documents
    if not len(documents):
        return None
    pool = pool_of(example.topic, example.features, True)
    word_counts, bigram_counts = concepts_of(documents, True).count(reference_texts(example.references))
    word_shares = shares_by_use(word_counts[:, pool.words], 1)[:, 0].astype(np.float32)
    bigram_shares = shares_by_use(bigram_counts[:, pool.bigrams], MAX_USES).astype(np.float32)
    if not bigram_shares.any():
        return None

    # `of the` and words that are everywhere say little about which sentence an author drew on.
    stop = pool.word_facts["stop"]
    telling_bigrams = bigram_shares[:, 0] * (1 - 0.8 * stop[pool.first] * stop[pool.second])
    telling_words = word_shares * (1 - stop) * (1 - pool.word_facts["parts_share"]) ** 2
    held = np.stack([pool.holds_bigram @ telling_bigrams, pool.holds_word @ telling_words], axis=1)
    held /= pool.lengths[:, None] + 4
    held[np.isin(pool.sentences, list(example.marked)), 1] *= _MARKED_WEIGHT
    question, vectors = question_vector(example.topic), rough_vectors(documents)[pool.sentences]
    return Lesson(
        group=example.group,
        pool=with_meanings(pool, question, vectors),
        features=example.features.values[pool.sentences],
        vectors=vectors.astype(np.float16),
        question=question,
        word_shares=word_shares,
        bigram_shares=bigram_shares,
        usefulness=held / (held.mean(axis=0) + 1e-3),
    )
