"""The systems named `MEASURE+LEARNER`: a fitted learner scores the sentences (paper 1, section 5)."""

from typing import Any

from qfsdb.summarizers.selection import select
from qfsdb.summarizers.summary import Summary, Task


def summarize(task: Task, **selection: Any) -> Summary:
    """`task.model` is a `FittedLearner`, and `task.features` has the columns that it was fitted on."""
    assert task.features is not None
    documents = task.topic.documents
    return select(
        documents, task.model.predict(task.features.values, documents.bounds), task.words, **selection
    )
