"""Parses a pile, or the part of it that a question needs, for the systems that read parses."""

import json
from collections.abc import Container, Sequence
from dataclasses import fields, replace

from qfsdb import resources
from qfsdb.backends.cache import stored
from qfsdb.base.imports import module_versions
from qfsdb.base.keys import content_key
from qfsdb.base.progress import progress
from qfsdb.documents.values import Document
from qfsdb.features import FEATURE_GROUPS
from qfsdb.features.table import FeatureTable
from qfsdb.summarizers import COVERAGE_FEATURES
from qfsdb.summarizers.summary import Task
from qfsdb.text.parsed import DocumentSet, ParsedDocument, ParsedTopic, Sentence
from qfsdb.text.parser import parse


def excerpt(document: Document, paragraphs: Container[int | None]) -> Document:
    """The document with its other paragraphs blank, so that these keep their numbers."""
    lines = (line if at in paragraphs else "" for at, line in enumerate(document.text.split("\n")))
    return replace(document, text="\n".join(lines))


def parsed(documents: Sequence[Document]) -> DocumentSet:
    versions = content_key(module_versions(["qfsdb.text.parser"]))
    kind = f"{resources.spacy_model_identity()} {versions}"
    found = []
    with progress("Parsing", len(documents)) as advance:
        for each in documents:
            sentences = _sentences(each.text, f"parse {kind}") if each.text.strip() else []
            found.append(
                ParsedDocument(sentences, each.title, each.source, each.date, each.speakers, each.blocks)
            )
            advance(1)
    return DocumentSet(found)


def topic_of(question: str, documents: DocumentSet) -> ParsedTopic:
    return ParsedTopic(parsed([Document("question", question)]), documents)


def coverage_task(topic: ParsedTopic, words: int) -> Task:
    groups = (FEATURE_GROUPS[name] for name in COVERAGE_FEATURES)
    return Task(
        topic,
        words,
        FeatureTable.of(each(topic.documents if each.question_free else topic) for each in groups),
    )


def _sentences(text: str, kind: str) -> list[Sentence]:
    (rows,) = stored(kind, [text], lambda _: [json.dumps(list(map(_row, parse(text)))).encode()])
    return [Sentence(*row) for row in json.loads(rows)]


def _row(sentence: Sentence) -> list[object]:
    return [getattr(sentence, field.name) for field in fields(Sentence)]
