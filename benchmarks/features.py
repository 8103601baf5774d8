"""Names the features of paper 1 that are constant on each corpus, and checks that each varies on one.

No corpus here has a topic with several sources, so one more topic holds SQuALITY stories from several magazines.
"""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.corpora import topics_of
from benchmarks.harness import data_folder
from qfsdb.corpora.values import Topic
from qfsdb.features import FEATURE_GROUPS
from qfsdb.text.parsed import DocumentSet, ParsedDocument, ParsedTopic
from qfsdb.text.parser import parse

GROUPS = ("surface", "cohesion", "overlap", "wordnet", "syntax")
FILES = {"SQuALITY": "squality/dev.jsonl", "QMSum": "qmsum/val.jsonl", "MEDIQA": "mediqa/validation.jsonl"}
TOPICS = 20
STORIES = 5


def constant_features(topics: Sequence[Topic]) -> set[str]:
    """Those that vary within no topic. A sentence with no content word has 0 for many, and is left out."""
    varies: dict[str, bool] = {}
    for topic in topics:
        documents = DocumentSet(
            [
                ParsedDocument(parse(each.text), each.title, each.source, blocks=each.blocks)
                for each in topic.documents
            ]
        )
        parsed = ParsedTopic(DocumentSet([ParsedDocument(parse(topic.question))]), documents)
        has_words = np.array([bool(lemmas) for lemmas in documents.content_lemmas])
        for group in (FEATURE_GROUPS[name] for name in GROUPS):
            for name, values in group(documents if group.question_free else parsed).items():
                varies[name] = varies.get(name, False) or np.ptp(values[has_words]) > 1e-9
    return {name for name, does in varies.items() if not does}


def print_constant(data: Path) -> None:
    corpora = {name: topics_of(data / file) for name, file in FILES.items()}
    samples = {name: list(topics[:TOPICS]) for name, topics in corpora.items()}
    by_source = {topic.documents[0].source: topic.documents[0] for topic in corpora["SQuALITY"]}
    samples["several magazines"] = [
        replace(corpora["SQuALITY"][0], documents=tuple(by_source.values())[:STORIES])
    ]
    constant = {name: constant_features(topics) for name, topics in samples.items()}
    for name, features in constant.items():
        print(f"{name}: {', '.join(sorted(features)) or 'none'}")
    if everywhere := set.intersection(*constant.values()):
        raise SystemExit(f"constant everywhere: {', '.join(sorted(everywhere))}")


if __name__ == "__main__":
    print_constant(data_folder(__doc__))
