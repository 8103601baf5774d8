"""Fits coverage's model, a dict of plain arrays.

Whatever is looked up from references (priors, directions) is, for a training topic, looked up in the other
groups alone, as it will be for a new topic. The sentence network is too small to memorize a topic, so its
own training predictions stand in for out-of-fold ones.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from qfsdb.errors import UsageError
from qfsdb.features.embedding import question_vector
from qfsdb.summarizers.coverage import network, priors
from qfsdb.summarizers.coverage.concepts import MAX_USES, concepts_of, reference_texts, shares_by_use
from qfsdb.summarizers.coverage.directions import alignments, direction
from qfsdb.summarizers.coverage.inputs import Evidence, bigram_inputs, prior_keys
from qfsdb.summarizers.coverage.pool import Pool, pool_of
from qfsdb.summarizers.coverage.untrained import log_values
from qfsdb.summarizers.summary import Example
from qfsdb.text.embeddings import sentence_vectors
from qfsdb.text.parsed import Floats

# Nearly all bigrams are in no reference. This share of those is kept, and weighted up.
_MISSES_KEPT = 0.15
SENT = dict(hidden=32, epochs=8, decay=100.0)
BIG = dict(hidden=64, epochs=10, decay=30.0)


@dataclass(frozen=True)
class _Lesson:
    """All that training keeps of a topic: its pool, and what the references say of it."""

    group: int
    pool: Pool
    features: Floats
    vectors: Floats
    question: Floats
    word_shares: Floats
    bigram_shares: Floats
    usefulness: Floats


def train(examples: Sequence[Example], *, seed: int, max_topics: int) -> dict[str, Any]:
    generator = np.random.default_rng(seed)
    lessons = []
    names: tuple[str, ...] = ()
    for number in np.sort(generator.permutation(len(examples))[:max_topics]).tolist():
        example = examples[number]
        if len(example.references) and len(concepts_of(example.topic.documents, True).first):
            lessons.append(_lesson(example))
            names = example.features.names
    if not lessons:
        raise UsageError(
            "coverage cannot be trained: no training topic has both a reference and English text"
        )
    return {"features": list(names), **_fitted(lessons, generator)}


def _fitted(lessons: list[_Lesson], generator: np.random.Generator) -> dict[str, Any]:
    model, evidence = _fit_sentences(lessons, generator)
    return {**model, **_fit_bigrams(lessons, evidence, generator)}


def _lesson(example: Example) -> _Lesson:
    documents = example.topic.documents
    pool = pool_of(example.topic, example.features, True)
    word_counts, bigram_counts = concepts_of(documents, True).count(reference_texts(example.references))
    word_shares = shares_by_use(word_counts[:, pool.words], 1)[:, 0].astype(np.float32)
    bigram_shares = shares_by_use(bigram_counts[:, pool.bigrams], MAX_USES).astype(np.float32)

    # `of the` and words that are everywhere say little about which sentence an author drew on.
    stop = pool.word_facts["stop"]
    telling_bigrams = bigram_shares[:, 0] * (1 - 0.8 * stop[pool.first] * stop[pool.second])
    telling_words = word_shares * (1 - stop) * (1 - pool.word_facts["parts_share"]) ** 2
    held = np.stack([pool.holds_bigram @ telling_bigrams, pool.holds_word @ telling_words], axis=1)
    held /= pool.lengths[:, None] + 4
    return _Lesson(
        group=example.group,
        pool=pool,
        features=example.features.values[pool.sentences],
        vectors=sentence_vectors(documents)[pool.sentences].astype(np.float16),
        question=question_vector(example.topic),
        word_shares=word_shares,
        bigram_shares=bigram_shares,
        usefulness=held / (held.mean(axis=0) + 1e-3),
    )


def _fit_sentences(
    lessons: list[_Lesson], generator: np.random.Generator
) -> tuple[dict[str, Any], list[Evidence]]:
    groups = np.array([lesson.group for lesson in lessons])
    questions = np.stack([lesson.question for lesson in lessons])
    directions = np.stack(
        [
            direction(each.vectors, np.sqrt(each.usefulness).mean(axis=1), each.pool.promise)
            for each in lessons
        ]
    )
    inputs = []
    for lesson in lessons:
        others = groups != lesson.group
        aligned = alignments(lesson.vectors, lesson.question, questions[others], directions[others])
        inputs.append(np.hstack([lesson.features, aligned]))
    offsets = [lesson.pool.promise[:, None] for lesson in lessons]
    targets = np.concatenate([lesson.usefulness for lesson in lessons])
    fitted = network.fit(
        np.concatenate(inputs),
        np.concatenate(offsets),
        targets,
        np.ones(len(targets)),
        generator=generator,
        **SENT,
    )
    evidence = [
        Evidence.of(lesson.pool, network.predict(fitted, own, offset))
        for lesson, own, offset in zip(lessons, inputs, offsets)
    ]
    return {"questions": questions, "directions": directions, "sentences": fitted}, evidence


def _fit_bigrams(
    lessons: list[_Lesson], evidence: list[Evidence], generator: np.random.Generator
) -> dict[str, Any]:
    groups = [lesson.group for lesson in lessons]
    word_keys, *bigram_keys = zip(*(prior_keys(lesson.pool) for lesson in lessons))
    words_due = [1 - np.exp(-2 * np.exp(0.7 * each.words[:, 0])) for each in evidence]
    bigrams_due = [np.exp(0.7 * each.bigrams[:, 0]) for each in evidence]
    bigrams_seen = [lesson.bigram_shares.sum(axis=1) for lesson in lessons]
    tables, known = zip(
        priors.fit(word_keys, [lesson.word_shares for lesson in lessons], words_due, groups),
        *(priors.fit(keys, bigrams_seen, bigrams_due, groups) for keys in bigram_keys),
    )

    samples = []
    for lesson, own, *own_priors in zip(lessons, evidence, *known):
        pool, shares = lesson.pool, lesson.bigram_shares
        offsets = log_values(pool)
        # The likely bigrams decide the summary, so all of those are kept.
        chance = np.where(shares[:, 0] > 0, 1, np.clip(10 * np.exp(offsets[:, 0]), _MISSES_KEPT, 1))
        rows = np.flatnonzero(generator.random(len(chance)) < chance)
        samples.append(
            (bigram_inputs(pool, own, own_priors, rows), offsets[rows], shares[rows], 1 / chance[rows])
        )
    inputs, offsets, targets, weights = map(np.concatenate, zip(*samples))
    del samples, known
    fitted = network.fit(inputs, offsets, targets, weights, generator=generator, **BIG)
    return {"priors": list(tables), "bigrams": fitted}
