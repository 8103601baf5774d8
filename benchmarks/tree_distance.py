"""Tree edit distance at unit costs, beside x-ted and edist, on the same pairs of real dependency trees."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from edist.ted import standard_ted
from xted import x_ted_compute

from benchmarks.corpora import topics_of
from benchmarks.harness import Row, Target, cpu_seconds
from qfsdb.similarity import MEASURES
from qfsdb.text.parsed import DocumentSet, ParsedDocument, Sentence
from qfsdb.text.parser import parse

STORIES = 4
UNIT_COSTS = {
    name: 1
    for name in MEASURES["tree-distance"].parameters
    if name.startswith(("insert", "delete", "change"))
}


def preorder(sentence: Sentence) -> tuple[list[int], list[str]]:
    """Parents and labels without punctuation, as the peers take them; built apart from our own trees."""
    parents: list[int] = []
    labels: list[str] = []

    def visit(token: int, parent: int) -> None:
        if any(map(str.isalnum, sentence.words[token])):
            parents.append(parent)
            labels.append(sentence.words[token].lower())
            parent = len(labels) - 1
        for child, head in enumerate(sentence.heads):
            if head == token != child:
                visit(child, parent)

    visit(next(token for token, head in enumerate(sentence.heads) if head == token), -1)
    return parents, labels


def adjacency(parents: list[int], labels: list[str]) -> tuple[list[str], list[list[int]]]:
    return labels, [
        [at for at, parent in enumerate(parents) if parent == node] for node in range(len(labels))
    ]


def single_trees(text: str) -> list[Sentence]:
    """The peers take no empty tree or forest, which is what a sentence headed by punctuation leaves."""
    return [sentence for sentence in parse(text) if preorder(sentence)[0].count(-1) == 1]


def rows(data: Path) -> Iterator[Row]:
    """Questions against story sentences. Only our time includes building the trees from parses."""
    topics = topics_of(data / "squality" / "dev.jsonl")
    texts = list(dict.fromkeys(topic.documents[0].text for topic in topics))[:STORIES]
    asked = dict.fromkeys(topic.question for topic in topics if topic.documents[0].text in texts)
    sentences, questions = single_trees("\n".join(texts)), single_trees("\n".join(asked))
    trees, patterns = list(map(preorder, sentences)), list(map(preorder, questions))
    edist_trees, edist_patterns = ([adjacency(*tree) for tree in each] for each in (trees, patterns))

    def ours() -> object:
        batches = (DocumentSet([ParsedDocument(each)]) for each in (sentences, questions))
        return MEASURES["tree-distance"](*batches, cuts=False, **UNIT_COSTS)

    peers = {
        "x-ted": lambda: [[x_ted_compute(*pattern, *tree) for pattern in patterns] for tree in trees],
        "edist": lambda: [
            [standard_ted(*pattern, *tree) for pattern in edist_patterns] for tree in edist_trees
        ],
    }
    for name, peer in peers.items():
        if not np.array_equal(ours(), peer()):
            raise AssertionError(f"{name} gives other distances")
    seconds = cpu_seconds(ours)
    for name, peer in peers.items():
        work = f"Tree edit distance, {len(trees) * len(patterns):,} pairs, one core"
        yield Row(work, seconds, name, cpu_seconds(peer), Target(faster=2))
