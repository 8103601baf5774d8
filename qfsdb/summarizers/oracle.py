"""The ceiling: coverage's search with the references' true bigram counts, so it maximizes ROUGE-2 recall.

It keeps no reading rule but the least length, and leaves out what adds no bigram.
"""

from typing import Any

import numpy as np

from qfsdb.summarizers.coverage.choice import choose
from qfsdb.summarizers.coverage.concepts import concepts_of, reference_texts, shares_by_use
from qfsdb.summarizers.selection import TOO_SHORT, long_enough
from qfsdb.summarizers.summary import Summary, Task
from qfsdb.summarizers.trimming import tidied
from qfsdb.text.parsed import count_words

# So long an answer makes the objective recall, with fewer words only as the tie-break.
_ENDLESS = 1e5


def summarize(task: Task, *, min_words: int, smoothing: bool, **selection: Any) -> Summary:
    assert task.references is not None
    documents = task.topic.documents
    _, counts = concepts_of(documents, smoothing).count(reference_texts(task.references))
    values = shares_by_use(counts, int(counts.data.max(initial=1)))
    lengths = np.array([count_words(rewrite.text) for rewrite in tidied(documents, smoothing)])
    barred = dict.fromkeys(np.flatnonzero(~long_enough(lengths, min_words)).tolist(), TOO_SHORT)
    return choose(task, values, barred, _ENDLESS, min_words=min_words, smoothing=smoothing, **selection)
