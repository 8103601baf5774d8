"""What the bigram network sees of each bigram in a pool."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from qfsdb.summarizers.coverage.facts import WORD_CLASSES
from qfsdb.summarizers.coverage.pool import Pool
from qfsdb.text.parsed import Floats, Integers


@dataclass(frozen=True)
class Evidence:
    """A row for each word, or each bigram. Column 0 is its log rate in the best sentences."""

    words: Floats
    bigrams: Floats

    @classmethod
    def of(cls, pool: Pool, sentence_rates: Floats) -> "Evidence":
        """`sentence_rates` are the sentence network's, of reference bigrams and of reference words."""
        logs = np.log(sentence_rates + 1e-3)
        attentions = (3 * logs[:, 0], 3 * logs[:, 1], 8 * logs[:, 1], np.zeros(len(logs)))
        word_rates, bigram_rates = zip(*map(pool.rates, attentions))
        holders = pool.holds_bigram.sum(axis=0)
        mean_logs = (pool.holds_bigram.T @ logs).T / holders
        return cls(
            np.stack([*word_rates, *pool.word_facts.values()], axis=1),
            np.stack([*bigram_rates, *mean_logs, np.log(holders), *pool.bigram_facts.values()], axis=1),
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


def bigram_inputs(pool: Pool, evidence: Evidence, priors: Sequence[Floats], rows: Integers | slice) -> Floats:
    """`priors` are in the order of `prior_keys`."""
    words = np.hstack([evidence.words, priors[0]])
    own = [table[rows] for table in (evidence.bigrams, *priors[1:])]
    return np.hstack([*own, words[pool.first[rows]], words[pool.second[rows]]], dtype=np.float32)
