"""The speed of `content`, `support` and `bertscore`, against the bert-score package. Needs the extra `models`."""

from collections.abc import Iterator
from pathlib import Path

import bert_score
import numpy as np
import torch

import qfsdb
from benchmarks.corpora import topics_of
from benchmarks.harness import Row, Target, cpu_seconds
from benchmarks.rouge_texts import sentence_lines
from qfsdb.text.parsed import cut

MODEL = "distilbert/distilbert-base-uncased"
LAYER = 5
TOPICS = 4
SYSTEMS = 4
WORDS = 250


def rows(data: Path) -> Iterator[Row]:
    """Each system takes a different passage of a SQuALITY dev story. Models are loaded, and no text is prepared."""
    torch.set_num_threads(1)
    warm_up, *topics = topics_of(data / "squality" / "dev.jsonl")[::5][: TOPICS + 1]
    references = [[each.text for each in topic.references] for topic in topics]
    stories = [sentence_lines(topic.documents[0].text).split("\n") for topic in topics]
    # Words are dropped so that `support` cannot know a line by its wording.
    systems = [
        [cut("\n".join(line.partition(" ")[2] for line in story[50 * system :]), WORDS) for story in stories]
        for system in range(SYSTEMS)
    ]
    size = f"{SYSTEMS} systems on {TOPICS} topics, 4 references each, one core"
    bertscore = {"bertscore": {"model": MODEL, "layer": LAYER}}
    qfsdb.score(
        warm_up.references[0].text,
        {"content": {}, "support": {}, **bertscore},
        references=warm_up.references[1].text,
        documents=warm_up.documents[0].text,
    )

    theirs: list = []
    ours: list = []

    def package() -> None:
        for summaries in systems:
            theirs.append(bert_score.score(summaries, references, model_type=MODEL, num_layers=LAYER))

    def score(metrics: dict) -> None:
        ours[:] = [
            [
                qfsdb.score(
                    summaries[at], metrics, references=references[at], documents=topic.documents[0].text
                )
                for summaries in systems
            ]
            for at, topic in enumerate(topics)
        ]

    peer = "bert-score with DistilBERT, a call a system"
    peer_seconds = cpu_seconds(package, 1)
    seconds = cpu_seconds(lambda: score({"content": {}, "support": {}}), 1)
    yield Row(
        f"`content` and `support`, {size}, with parsing", seconds, peer, peer_seconds, Target(faster=10)
    )

    seconds = cpu_seconds(lambda: score(bertscore), 1)
    values = [
        [[each["bertscore"][name] for name in ("precision", "recall", "f1")] for each in row] for row in ours
    ]
    gap = np.abs(np.array(values) - np.array(theirs).transpose(2, 0, 1)).max()
    assert gap < 0.002, gap
    yield Row(f"`bertscore`, {size}; equal within {gap:.5f}", seconds, peer, peer_seconds, Target(faster=2))
