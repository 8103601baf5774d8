"""What the trained and untrained forms share: the pool, the reading rules and the likely length."""

from collections.abc import Callable
from typing import Any

import numpy as np

from qfsdb.summarizers.coverage.choice import ENDLESS, choose
from qfsdb.summarizers.coverage.concepts import MAX_USES, concepts_of
from qfsdb.summarizers.coverage.pool import Pool, pool_of
from qfsdb.summarizers.readability import flaws
from qfsdb.summarizers.selection import NO_SENTENCES
from qfsdb.summarizers.summary import Summary, Task
from qfsdb.text.parsed import Floats


def answer(
    task: Task,
    predict: Callable[[Pool], Floats],
    *,
    compression: float,
    fill: bool,
    min_words: int,
    smoothing: bool,
    **selection: Any,
) -> Summary:
    """`predict` gives the chance that an answer holds each of the pool's bigrams once, twice and so on."""
    assert task.features is not None
    documents = task.topic.documents
    if not len(documents):
        return Summary((), np.zeros(0), notes=(NO_SENTENCES,))
    pool = pool_of(task.topic, task.features, smoothing, task.words)
    values = np.zeros((len(concepts_of(documents, smoothing).first), MAX_USES))
    values[pool.bigrams] = np.minimum.accumulate(np.minimum(predict(pool), 1), axis=1)
    barred = flaws(documents, task.words, min_words=min_words, smoothing=smoothing)
    expected = ENDLESS if fill else min(task.words, compression * int(documents.word_counts.sum()))
    return choose(task, values, barred, expected, min_words=min_words, smoothing=smoothing, **selection)
