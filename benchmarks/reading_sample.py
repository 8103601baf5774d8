"""Prints a seeded sample of reformulated questions and of pronoun substitutions, to be read and judged.

The rules were written on the train splits and the first half of MEDIQA, so the sample avoids those.
"""

import argparse
import random
from collections.abc import Iterator, Sequence
from pathlib import Path

from qfsdb.corpora.reading import read_corpora
from qfsdb.corpora.values import Topic
from qfsdb.summarizers.smoothing import smooth
from qfsdb.text.parsed import DocumentSet, ParsedDocument, ParsedTopic
from qfsdb.text.parser import parse
from qfsdb.text.reformulation import statements

QUESTIONS = {"SQuALITY": 40, "QMSum": 40, "MEDIQA": 20}
SUBSTITUTIONS = 100
CONTEXT_SENTENCES = 4


def topics_in(path: Path) -> list[Topic]:
    return [topic for corpus in read_corpora([path]) for topic in corpus.topics]


def reformulations(questions: Sequence[str]) -> Iterator[str]:
    for question in questions:
        topic = ParsedTopic(DocumentSet([ParsedDocument(parse(question))]), DocumentSet([]))
        yield "\n    ".join([question, *(statement.text for statement in statements(topic).sentences)])


def substitutions(document: ParsedDocument) -> Iterator[str]:
    """Each after the sentences that lead up to it, as `he[=Name]`; ¶ opens a paragraph."""
    sentences = document.sentences
    for index, rewrite in enumerate(smooth(document)):
        for edit in (edit for edit in rewrite.edits if edit.kind == "pronoun"):
            text = sentences[index].text
            shown = []
            for at in range(max(index - CONTEXT_SENTENCES, 0), index + 1):
                shown += ["¶"] * (at == 0 or sentences[at - 1].paragraph != sentences[at].paragraph)
                shown.append(sentences[at].text)
            yield " ".join([*shown[:-1], f"{text[: edit.end]}[={edit.replacement}]{text[edit.end :]}"])


def print_sample(data: Path, seed: int) -> None:
    generator = random.Random(seed)
    mediqa = topics_in(data / "mediqa" / "validation.jsonl")
    half = len(mediqa) // 2
    seen = [
        *topics_in(data / "squality" / "train.jsonl"),
        *topics_in(data / "qmsum" / "train"),
        *mediqa[:half],
    ]
    seen_questions = {topic.question for topic in seen}
    fresh = {
        "SQuALITY": topics_in(data / "squality" / "dev.jsonl"),
        "QMSum": topics_in(data / "qmsum" / "val.jsonl"),
        "MEDIQA": mediqa[half:],
    }
    questions, found = [], []
    for name, topics in fresh.items():
        questions += generator.sample(
            sorted({each.question for each in topics} - seen_questions), QUESTIONS[name]
        )
        texts = dict.fromkeys(document.text for topic in topics for document in topic.documents)
        documents = [ParsedDocument(parse(text)) for text in texts]
        named = [each for document in documents for each in substitutions(document)]
        rewrites = [rewrite for document in documents for rewrite in smooth(document)]
        dangling = sum(rewrite.dangling for rewrite in rewrites)
        print(f"{name}: {len(rewrites)} sentences, {len(named)} substitutions, {dangling} still dangling")
        found += named
    for title, items in [
        ("Statements", reformulations(questions)),
        ("Substitutions", generator.sample(found, SUBSTITUTIONS)),
    ]:
        print(f"\n{title}")
        for number, item in enumerate(items, 1):
            print(f"{number}. {item}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds squality/, qmsum/ and mediqa/")
    parser.add_argument("--seed", type=int, default=1)
    print_sample(**vars(parser.parse_args()))
