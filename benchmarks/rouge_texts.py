"""Real summaries and references for the ROUGE benchmarks."""

import re
from collections.abc import Iterator

from benchmarks.rouge_perl import Case
from qfsdb.corpora.values import Topic
from qfsdb.metrics.rouge.scorer import cut


def sentence_lines(text: str) -> str:
    return re.sub(r"(?<=[.?!]) +", "\n", text)


def extracts(topics: list[Topic], words: int) -> Iterator[Case]:
    """For each topic, a passage of its first document. Topics that share a document get different ones."""
    for number, topic in enumerate(topics):
        lines = sentence_lines(topic.documents[0].text).split("\n")
        passage = cut("\n".join(lines[len(lines) * (number % 5) // 6 :]), words)
        yield Case(passage, [sentence_lines(reference.text) for reference in topic.references])
