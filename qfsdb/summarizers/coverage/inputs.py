"""What the bigram network sees of each bigram in a pool."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from qfsdb.backends.encoder import unit
from qfsdb.base.softmax import softmax
from qfsdb.summarizers.coverage.facts import WORD_CLASSES
from qfsdb.summarizers.coverage.pool import Pool
from qfsdb.summarizers.coverage.untrained import log_values
from qfsdb.text.parsed import Floats, Integers
from qfsdb.text.rough_embeddings import summed


@dataclass(frozen=True)
class Evidence:
    """`words` and `bigrams` have a row each, and their log rates in the best sentences as column 0.

    `topic` is the same for all of them. `untrained` is the formula's log values, which the network corrects.
    """

    words: Floats
    bigrams: Floats
    topic: Floats
    untrained: Floats

    @classmethod
    def of(cls, pool: Pool, usefulness: Floats, question_place: Floats) -> "Evidence":
        """`usefulness` is the sentence network's: by reference bigrams, and by reference words."""
        logs = np.log(usefulness + 1e-3)
        by_bigrams, by_words = logs.T
        attentions = (
            3 * by_bigrams,
            1.5 * by_bigrams,
            3 * by_words,
            8 * by_words,
            2 * pool.closeness,
            0 * by_words,
        )
        word_rates, bigram_rates = zip(*map(pool.rates, attentions))
        holders = pool.holds_bigram.sum(axis=0)
        mean_logs = (pool.holds_bigram.T @ logs).T / holders
        untrained = log_values(pool)
        bigrams = [*bigram_rates, *mean_logs, np.log(holders), untrained[:, 0], *pool.bigram_facts.values()]
        return cls(
            np.stack([*word_rates, *pool.word_facts.values()], axis=1),
            np.stack(bigrams, axis=1),
            np.concatenate([question_place, logs.std(axis=0)]),
            untrained,
        )


def with_meanings(pool: Pool, question: Floats, vectors: Floats) -> Pool:
    """Adds how near each word is to the question, and to the promising sentences, whose `vectors` these are."""
    focus = unit(softmax(2 * pool.promise).astype(np.float32) @ vectors)
    words = summed(pool.word_tokens)
    return replace(
        pool, word_facts={**pool.word_facts, "to_question": words @ question, "to_focus": words @ focus}
    )


def prior_keys(pool: Pool) -> list[Integers]:
    """For words; then for bigrams, whole and with each word in turn replaced by its part of speech."""
    classes = np.argmax([pool.word_facts[name] for name in WORD_CLASSES], axis=0)
    first, second = pool.word_keys[pool.first], pool.word_keys[pool.second]
    return [
        pool.word_keys,
        first << 32 | second,
        first << 32 | classes[pool.second],
        second << 32 | classes[pool.first],
    ]


def bigram_inputs(pool: Pool, evidence: Evidence, priors: Sequence[Floats], rows: Integers) -> Floats:
    """`priors` are in the order of `prior_keys`."""
    words = np.hstack([evidence.words, priors[0]])
    own = [table[rows] for table in (evidence.bigrams, *priors[1:])]
    topic = np.tile(evidence.topic, (len(rows), 1))
    return np.hstack([*own, words[pool.first[rows]], words[pool.second[rows]], topic], dtype=np.float32)
