"""ESSK and both tree kernels beside the textbook algorithms: the same arrays in, the same scores out."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks import kernels_textbook as textbook
from benchmarks.corpora import topics_of
from benchmarks.harness import Row, Target, cpu_seconds
from qfsdb.similarity import MEASURES, essk, semantic, syntactic
from qfsdb.text.parsed import DocumentSet, ParsedDocument
from qfsdb.text.parser import parse

STORIES = 8
KERNELS = {
    "essk": (essk, textbook.essk),
    "syntactic": (syntactic, textbook.syntactic),
    "semantic": (semantic, textbook.semantic),
}


def rows(data: Path) -> Iterator[Row]:
    """Scores each sentence of some SQuALITY stories against each reference sentence of their first topic."""
    first_topics = {each.documents: each for each in reversed(topics_of(data / "squality" / "train.jsonl"))}
    topics = [
        (_parsed(each.documents), _parsed(each.references)) for each in [*first_topics.values()][:STORIES]
    ]
    pairs = sum(len(documents) * len(references) for documents, references in topics)
    for name, (measure, plain) in KERNELS.items():
        inputs = [measure.encode(*topic) for topic in topics]
        ours, theirs = (partial(_score_all, each, inputs, name) for each in (measure.similarities, plain))
        for result, expected in zip(ours(), theirs()):
            np.testing.assert_allclose(result, expected, rtol=1e-9)
        yield Row(
            f"`{name}` kernel, {pairs:,} pairs, one core",
            cpu_seconds(ours, repeats=9),
            "the textbook algorithm in numba",
            cpu_seconds(theirs, repeats=9),
            Target(faster=2),
        )


def _score_all(similarities: Callable[..., Any], inputs: list[Any], name: str) -> list[Any]:
    parameters = MEASURES[name].resolve({})
    return [similarities(left, right, **parameters) for left, right in inputs]


def _parsed(texts: tuple[Any, ...]) -> DocumentSet:
    return DocumentSet([ParsedDocument(parse(each.text)) for each in texts])
