"""The systems that every other must beat."""

import datetime
import zlib
from typing import Any

import numpy as np

from qfsdb.summarizers.selection import select
from qfsdb.summarizers.summary import Summary, Task
from qfsdb.text.tfidf import query_cosines


def lead(task: Task, **selection: Any) -> Summary:
    """The opening of the most recent document, as in DUC's baseline; undated documents go in order."""
    documents = task.topic.documents
    days = np.array([(each.date or datetime.date.min).toordinal() for each in documents.documents])
    order = np.argsort(-days[documents.document_of], kind="stable")
    scores = np.empty(len(documents))
    scores[order] = np.linspace(1, 0, len(documents))
    return select(documents, scores, task.words, **selection)


def random(task: Task, *, seed: int, **selection: Any) -> Summary:
    """The question enters the seed, so that topics which share documents draw different sentences."""
    documents = task.topic.documents
    question = " ".join(sentence.text for sentence in task.topic.query.sentences)
    generator = np.random.default_rng([seed, zlib.crc32(question.encode()), len(documents)])
    return select(documents, generator.random(len(documents)), task.words, **selection)


def query_cosine(task: Task, **selection: Any) -> Summary:
    return select(task.topic.documents, query_cosines(task.topic), task.words, **selection)
