"""Fits coverage's model, a dict of plain arrays.

Whatever is looked up from references (priors, directions) is, for a training topic, looked up in the other
groups alone, as it will be for a new topic. The sentence network is too small to memorize a topic, so its
own training predictions stand in for out-of-fold ones.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.random import Generator

from qfsdb.base.errors import UsageError
from qfsdb.summarizers.coverage import network, priors, question_kinds
from qfsdb.summarizers.coverage.inputs import Evidence, bigram_inputs, prior_keys
from qfsdb.summarizers.coverage.lesson import Lesson, lesson_of
from qfsdb.summarizers.summary import Example

VERSION = 2

# Nearly all bigrams are unlikely and in no reference. This share of those is kept, and weighted up.
_MISSES_KEPT = 0.15
_LEAST_USUAL_NOVELTY = 0.45
# Over all topics' pools. Training takes about 700 bytes for each.
_MOST_BIGRAMS = 1_200_000


def train(examples: Sequence[Example], *, seed: int, max_topics: int) -> dict[str, Any]:
    """Reads each of at most `max_topics` examples once, in order, and keeps as many as memory allows."""
    generator = np.random.default_rng(seed)
    drawn = generator.permutation(len(examples))[:max_topics]
    kept: dict[int, Lesson] = {}
    names: tuple[str, ...] = ()
    for draw in np.argsort(drawn).tolist():
        example = examples[int(drawn[draw])]
        if lesson := lesson_of(example):
            kept[draw], names = lesson, example.features.names
            while sum(len(each.pool.bigrams) for each in kept.values()) > _MOST_BIGRAMS:
                del kept[max(kept)]
    lessons = list(kept.values())
    if not lessons:
        raise UsageError(
            "coverage cannot be trained: no training topic's references share two words in a row with its "
            "documents. Use coverage-untrained"
        )
    of_sentences, evidence = _fit_sentences(lessons, generator)
    return {"features": list(names), **of_sentences, **_fit_bigrams(lessons, evidence, generator)}


def _fit_sentences(lessons: list[Lesson], generator: Generator) -> tuple[dict[str, Any], list[Evidence]]:
    groups = np.array([lesson.group for lesson in lessons])
    directions = [
        question_kinds.direction(lesson.vectors, np.sqrt(lesson.usefulness).mean(axis=1), lesson.pool.promise)
        for lesson in lessons
    ]
    kinds = question_kinds.fit(np.stack([lesson.question for lesson in lessons]), np.stack(directions))
    described = [
        np.hstack(
            [
                each.features,
                question_kinds.alignments(kinds, each.question, each.vectors, groups != each.group),
            ]
        )
        for each in lessons
    ]
    offsets = [lesson.pool.promise[:, None] for lesson in lessons]
    targets = np.concatenate([lesson.usefulness for lesson in lessons])
    rows = network.Rows(np.concatenate(described), np.concatenate(offsets), targets, np.ones(len(targets)))
    fitted = network.fit(rows, generator, hidden=48, epochs=6, decay=300)

    evidence = [
        Evidence.of(
            lesson.pool, network.predict(fitted, own, offset), question_kinds.place(kinds, lesson.question)
        )
        for lesson, own, offset in zip(lessons, described, offsets)
    ]
    novelty = float(np.quantile([network.novelty(fitted, own) for own in described], 0.95))
    return {
        "kinds": kinds,
        "sentences": fitted,
        "usual_novelty": max(novelty, _LEAST_USUAL_NOVELTY),
    }, evidence


def _fit_bigrams(lessons: list[Lesson], evidence: list[Evidence], generator: Generator) -> dict[str, Any]:
    groups = [lesson.group for lesson in lessons]
    word_keys, *bigram_keys = zip(*(prior_keys(lesson.pool) for lesson in lessons))
    # What a word or bigram is due grows more slowly than its rate in the best sentences.
    words_due = [1 - np.exp(-2 * np.exp(0.7 * each.words[:, 0])) for each in evidence]
    bigrams_due = [np.exp(0.7 * each.bigrams[:, 0]) for each in evidence]
    bigrams_seen = [lesson.bigram_shares.sum(axis=1) for lesson in lessons]
    tables, known = zip(
        priors.fit(word_keys, [lesson.word_shares for lesson in lessons], words_due, groups),
        *(priors.fit(keys, bigrams_seen, bigrams_due, groups) for keys in bigram_keys),
    )

    samples = []
    for lesson, own, *own_priors in zip(lessons, evidence, *known):
        shares = lesson.bigram_shares
        chance = np.where(shares[:, 0] > 0, 1, np.clip(10 * np.exp(own.untrained[:, 0]), _MISSES_KEPT, 1))
        kept = np.flatnonzero(generator.random(len(chance)) < chance)
        inputs = bigram_inputs(lesson.pool, own, own_priors, kept)
        samples.append((inputs.astype(np.float16), own.untrained[kept], shares[kept], 1 / chance[kept]))
    rows = network.Rows(*map(np.concatenate, zip(*samples)))
    return {"priors": list(tables), "bigrams": network.fit(rows, generator, hidden=96, epochs=8, decay=20)}
