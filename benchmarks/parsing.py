"""Parsing on one core, against stock spaCy with the same model, and how many tokens the two disagree on."""

import resource
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import fields
from itertools import cycle, islice, zip_longest
from pathlib import Path

from threadpoolctl import threadpool_limits

from benchmarks.harness import Row, cpu_seconds, main
from qfsdb import resources
from qfsdb.corpora.reading import read_corpora
from qfsdb.text.parser import parse, pipeline
from qfsdb.text.parser.stock import StockPipeline, as_tokens
from qfsdb.text.parser.tokens import Tokens

WORDS = 80_000
SHORT_DOCUMENT_WORDS = 200


def rows(data: Path) -> Iterator[Row]:
    """Parsing on one core, against stock spaCy."""
    with threadpool_limits(1):
        stories, questions = _sample(data / "squality" / "train.jsonl")
        yield _compare("stories", stories)
        yield _compare("stories cut into short documents", list(_short_documents(stories)))
        yield _compare("meetings", _sample(data / "qmsum" / "val.jsonl")[0])
        yield _compare("medical pages", _sample(data / "mediqa")[0])
        yield _compare("questions, one a call", questions)
    yield _start_up()
    yield _huge_paragraph(stories)


def _sample(path: Path) -> tuple[list[str], list[str]]:
    """The first distinct documents up to `WORDS`, and the distinct questions."""
    topics = [topic for corpus in read_corpora([path]) for topic in corpus.topics]
    texts, words = [], 0
    for text in dict.fromkeys(document.text for topic in topics for document in topic.documents):
        if words < WORDS:
            texts.append(text)
            words += len(text.split())
    return texts, list(dict.fromkeys(topic.question for topic in topics))


def _short_documents(texts: list[str]) -> Iterator[str]:
    document = ""
    for paragraph in "\n".join(texts).split("\n"):
        document = f"{document}\n{paragraph}".strip()
        if len(document.split()) >= SHORT_DOCUMENT_WORDS:
            yield document
            document = ""


def _compare(name: str, texts: list[str]) -> Row:
    """Both start freshly loaded and read the text once. spaCy may batch across documents; we cannot."""
    documents = [text.split("\n") for text in texts]
    paragraphs = [paragraph for document in documents for paragraph in document]
    stock = StockPipeline(resources.spacy_model())
    pipeline.load.cache_clear()
    parse("Load it.")
    ours = cpu_seconds(lambda: [parse(text) for text in texts], repeats=1)
    docs = []
    theirs = cpu_seconds(lambda: docs.extend(stock.nlp.pipe(paragraphs)), repeats=1)
    remaining = iter(docs)
    different = sum(
        _differences(pipeline.annotate(document), as_tokens(islice(remaining, len(document))))
        for document in documents
    )
    work = f"Parse {name}: {sum(map(len, docs)):,} tokens, {different} annotated otherwise"
    return Row(work, ours, "stock spaCy", theirs, "2x faster")


def _differences(ours: Tokens, theirs: Tokens) -> int:
    """Tokens that differ in any column, before sentence boundaries are mended."""
    names = [column.name for column in fields(Tokens) if column.name != "piece_ends"]
    by_token = (zip(*(getattr(tokens, name) for name in names)) for tokens in (ours, theirs))
    return sum(left != right for left, right in zip_longest(*by_token))


def _start_up() -> Row:
    ours = _process_seconds("from qfsdb.text.parser import parse; parse('Load it.')")
    theirs = _process_seconds(f"import spacy; spacy.load({resources.spacy_model()!r})('Load it.')")
    return Row("Start a process and parse one sentence", ours, "stock spaCy", theirs)


def _process_seconds(code: str) -> float:
    seconds = []
    for _ in range(3):
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        subprocess.run([sys.executable, "-c", code], check=True)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        seconds.append(after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)
    return min(seconds)


def _huge_paragraph(texts: list[str]) -> Row:
    line = "".join(islice(cycle(" ".join(texts).replace("\n", " ")), 1_100_000))
    return Row("Parse 1.1 MB on one line", cpu_seconds(lambda: parse(line), repeats=1))


if __name__ == "__main__":
    main(rows)
