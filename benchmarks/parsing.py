"""Parsing on one core, against stock spaCy with the same model, and how many tokens the two disagree on."""

import sys
from collections.abc import Iterator
from dataclasses import fields
from itertools import islice, zip_longest
from pathlib import Path

from threadpoolctl import threadpool_limits

from benchmarks.corpora import topics_of
from benchmarks.harness import Row, Target, cpu_seconds
from benchmarks.workbench import timed
from qfsdb import resources
from qfsdb.text.parser import parse, pipeline
from qfsdb.text.parser.stock import StockPipeline, as_tokens
from qfsdb.text.parser.tokens import Tokens

WORDS = 80_000


def rows(data: Path) -> Iterator[Row]:
    with threadpool_limits(1):
        yield _compare(_sample(data / "squality" / "train.jsonl"))
    yield _start_up()


def _sample(path: Path) -> list[str]:
    """The first distinct documents, up to `WORDS`."""
    texts, words = [], 0
    for text in dict.fromkeys(document.text for topic in topics_of(path) for document in topic.documents):
        if words < WORDS:
            texts.append(text)
            words += len(text.split())
    return texts


def _compare(texts: list[str]) -> Row:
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
    work = f"Parsing {sum(map(len, docs)):,} tokens, {different} annotated otherwise, one core"
    return Row(work, ours, "stock spaCy", theirs, Target(faster=2))


def _differences(ours: Tokens, theirs: Tokens) -> int:
    """Tokens that differ in any column, before sentence boundaries are mended."""
    names = [column.name for column in fields(Tokens) if column.name != "piece_ends"]
    by_token = (zip(*(getattr(tokens, name) for name in names)) for tokens in (ours, theirs))
    return sum(left != right for left, right in zip_longest(*by_token))


def _start_up() -> Row:
    ours = _process_seconds("from qfsdb.text.parser import parse; parse('Load it.')")
    theirs = _process_seconds(f"import spacy; spacy.load({resources.spacy_model()!r})('Load it.')")
    return Row("Starting a process and parsing one sentence", ours, "stock spaCy", theirs)


def _process_seconds(code: str) -> float:
    return min(timed([sys.executable, "-c", code]).seconds for _ in range(2))
