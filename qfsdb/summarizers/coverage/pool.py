"""The sentences of a topic that might matter, with their words and bigrams numbered afresh.

Values are predicted from the pool alone, so they mean the same at any size of topic, and training keeps little.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from qfsdb.base.softmax import softmax
from qfsdb.features.table import FeatureTable
from qfsdb.summarizers.coverage.concepts import concepts_of
from qfsdb.summarizers.coverage.facts import facts_of
from qfsdb.text.parsed import Floats, Integers, ParsedTopic

POOL_SENTENCES = 400

# The log of how much of an answer a sentence is likely to hold for each of its words, before any training.
PROMISE = {
    "embedding_z": 0.1,
    "embedding_aspect": 0.1,
    "embedding_passage": 0.05,
    "embedding_feedback": 0.05,
    "match_density": 0.1,
    "match_before_of_best": 0.35,
    "feedback": 0.08,
    "other_speaker": -0.4,
    "word_frequency": 0.15,
    "share_of_nouns": 2.0,
    "share_of_names": 1.6,
    "share_of_determiners": 1.6,
}


@dataclass(frozen=True)
class Pool:
    """`sentences`, `words` and `bigrams` are numbers in the whole set; all else is in the pool's order.

    `closeness` is to the question, by embeddings. `holds_word` and `holds_bigram` have a row a sentence, of 0 and 1.
    """

    sentences: Integers
    promise: Floats
    closeness: Floats
    lengths: Floats
    words: Integers
    holds_word: csr_array
    word_facts: dict[str, Floats]
    word_keys: Integers
    word_tokens: csr_array
    bigrams: Integers
    holds_bigram: csr_array
    bigram_facts: dict[str, Floats]
    first: Integers
    second: Integers

    def rates(self, log_attention: Floats) -> tuple[Floats, Floats]:
        """The log count of each word, and of each bigram, in 100 words drawn with this attention."""
        attention = softmax(log_attention)
        attention = (100 * attention / max(float(attention @ self.lengths), 1)).astype(np.float32)
        return np.log(attention @ self.holds_word + 0.003), np.log(attention @ self.holds_bigram + 0.003)


def pool_of(topic: ParsedTopic, features: FeatureTable, smoothing: bool, words: int = 0) -> Pool:
    """The topic must have a sentence. The pool grows if a summary of `words` words needs that."""
    concepts, facts = concepts_of(topic.documents, smoothing), facts_of(topic.documents, smoothing)
    promise = np.sum([weight * column(features, name) for name, weight in PROMISE.items()], axis=0)
    # Headings and interjections must not crowd out the sentences that a summary could use.
    ranking = np.argsort(-promise - 0.5 * np.minimum(np.log1p(concepts.lengths), np.log(20)), kind="stable")
    sentences = np.sort(ranking[facts.fresh[ranking]][: max(POOL_SENTENCES, words // 2)])
    word_counts = concepts.word_counts[sentences]
    held_words, holds_word = _compacted(word_counts)
    bigrams, holds_bigram = _compacted(concepts.bigram_counts[sentences])
    asked_words, asked_bigrams = concepts.count([sentence.text for sentence in topic.query.sentences])
    return Pool(
        sentences=sentences,
        promise=promise[sentences] - promise[sentences].mean(),
        closeness=column(features, "embedding_z")[sentences],
        lengths=word_counts.sum(axis=1),
        words=held_words,
        holds_word=holds_word,
        word_facts=_facts_for(held_words, facts.words, asked_words),
        word_keys=facts.word_keys[held_words],
        word_tokens=facts.word_tokens[held_words],
        bigrams=bigrams,
        holds_bigram=holds_bigram,
        bigram_facts=_facts_for(bigrams, facts.bigrams, asked_bigrams),
        first=np.searchsorted(held_words, concepts.first[bigrams]),
        second=np.searchsorted(held_words, concepts.second[bigrams]),
    )


def column(features: FeatureTable, name: str) -> Floats:
    """Zeros if an experiment has left the feature's group out."""
    return features[name] if name in features.names else np.zeros(len(features.values), dtype=np.float32)


def _compacted(counts: csr_array) -> tuple[Integers, csr_array]:
    columns, indices = np.unique(counts.indices, return_inverse=True)
    ones = np.ones(len(indices), dtype=np.float32)
    return columns, csr_array((ones, indices, counts.indptr), shape=(counts.shape[0], len(columns)))


def _facts_for(columns: Integers, facts: dict[str, Floats], asked: csr_array) -> dict[str, Floats]:
    chosen = {name: values[columns] for name, values in facts.items()}
    return {**chosen, "asked": np.isin(columns, asked.indices).astype(np.float32)}
