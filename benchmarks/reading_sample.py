"""Prints a seeded sample of reformulated questions, or of smoothing's edits, to be read and judged.

The sample avoids what the rules were written on: for questions, the train splits and the first half of MEDIQA;
for edits, every third document.
"""

import random
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks.corpora import judged, topics_of
from benchmarks.harness import data_parser
from qfsdb.summarizers.smoothing import smooth
from qfsdb.text.parsed import DocumentSet, ParsedDocument, ParsedTopic
from qfsdb.text.parser import parse
from qfsdb.text.reformulation import statements

QUESTIONS = {"SQuALITY": 40, "QMSum": 40, "MEDIQA": 20}
EDITS = 100
CONTEXT_SENTENCES = {"pronoun": 3, "marker": 1}


def reformulations(questions: Sequence[str]) -> Iterator[str]:
    for question in questions:
        topic = ParsedTopic(DocumentSet([ParsedDocument(parse(question))]), DocumentSet([]))
        yield "\n    ".join([question, *(statement.text for statement in statements(topic).sentences)])


def edits_in_context(document: ParsedDocument, kind: str) -> Iterator[str]:
    """Each edit of this kind after the sentences that lead up to it, as `[He=Name]`; ¶ opens a paragraph."""
    sentences = document.sentences
    for index, rewrite in enumerate(smooth(document)):
        for edit in (edit for edit in rewrite.edits if edit.kind == kind):
            text = sentences[index].text
            shown = []
            for at in range(max(index - CONTEXT_SENTENCES[kind], 0), index + 1):
                shown += ["¶"] * (at == 0 or sentences[at - 1].paragraph != sentences[at].paragraph)
                shown.append(sentences[at].text)
            change = f"[{text[edit.start : edit.end]}={edit.replacement}]"
            yield " ".join([*shown[:-1], text[: edit.start] + change + text[edit.end :]])


def sample_statements(data: Path, generator: random.Random) -> list[str]:
    mediqa = topics_of(data / "mediqa" / "validation.jsonl")
    half = len(mediqa) // 2
    seen = [
        *topics_of(data / "squality" / "train.jsonl"),
        *topics_of(data / "qmsum" / "train"),
        *mediqa[:half],
    ]
    seen_questions = {topic.question for topic in seen}
    fresh = {
        "SQuALITY": topics_of(data / "squality" / "dev.jsonl"),
        "QMSum": topics_of(data / "qmsum" / "val.jsonl"),
        "MEDIQA": mediqa[half:],
    }
    questions = []
    for name, topics in fresh.items():
        questions += generator.sample(
            sorted({each.question for each in topics} - seen_questions), QUESTIONS[name]
        )
    return list(reformulations(questions))


def sample_edits(data: Path, news: Path, generator: random.Random) -> list[str]:
    """From news articles, one system's summaries of others, and MTRAG's passages."""
    realsumm, mtrag = judged(data, "realsumm"), judged(data, "mtrag")
    sources = [
        news.read_text(encoding="utf-8").splitlines(),
        [row["summary"] for row in realsumm if row["system"] == "abs-semsim"],
        list(dict.fromkeys(text for row in mtrag for text in row["documents"])),
    ]
    documents = [ParsedDocument(parse(text)) for texts in sources for at, text in enumerate(texts) if at % 3]
    sample: list[str] = []
    for kind, total in (("pronoun", EDITS // 2), ("marker", EDITS)):
        found = [each for document in documents for each in edits_in_context(document, kind)]
        print(f"{len(found)} {kind} edits in {sum(len(each.sentences) for each in documents)} sentences")
        sample += generator.sample(found, min(total - len(sample), len(found)))
    return sample


def print_sample(data: Path, news: Path | None, seed: int) -> None:
    generator = random.Random(seed)
    sample = sample_edits(data, news, generator) if news else sample_statements(data, generator)
    for number, item in enumerate(sample, 1):
        print(f"{number}. {item}")


if __name__ == "__main__":
    parser = data_parser(__doc__)
    parser.add_argument(
        "--news", type=Path, help="sample edits: a news article a line, as in gensim's lee_background.cor"
    )
    parser.add_argument("--seed", type=int, default=1)
    print_sample(**vars(parser.parse_args()))
