"""Corpora made of users' own files: a subfolder a topic, or one set of files with many questions."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from qfsdb.base.errors import InputError
from qfsdb.base.messages import listed
from qfsdb.corpora.building import CorpusBuilder
from qfsdb.corpora.values import Reference, Topic
from qfsdb.documents.archives import ARCHIVE_ENDING
from qfsdb.documents.cleaning import one_line, tidy_lines
from qfsdb.documents.file import File
from qfsdb.documents.files import (
    DOCUMENTS,
    QUESTION,
    REFERENCES,
    plain_text,
    read_document,
    read_documents,
    read_named,
)
from qfsdb.documents.questions import read_questions

_TEXT_ENDINGS = ("", ".txt", ".text", ".rst")


@dataclass
class TopicFolder:
    """Documents and references go by their path within their own folder."""

    name: str
    where: str
    question: File | None = None
    documents: dict[str, File] = field(default_factory=dict)
    references: dict[str, File] = field(default_factory=dict)
    others: list[File] = field(default_factory=list)


def find_topics(files: list[File]) -> list[TopicFolder]:
    """The folders with a question.txt, and those beside them that have documents but lack one."""
    roots = {file.parts[:-1] for file in files if file.name.lower() == QUESTION}
    parents = {root[:-1] for root in roots if root}
    topics: dict[tuple[str, ...], TopicFolder] = {}
    for file in files if roots else ():
        for depth in range(1, len(file.parts)):
            root, (first, *rest) = file.parts[:depth], file.parts[depth:]
            first = first.lower()
            if root not in roots and not (root[:-1] in parents and first in (DOCUMENTS, REFERENCES) and rest):
                continue
            where = file.where.rsplit("/", len(rest) + 1)[0]
            topic = topics.setdefault(root, TopicFolder(ARCHIVE_ENDING.sub("", root[-1]), where))
            if first == QUESTION and not rest:
                topic.question = file
            elif first in (DOCUMENTS, REFERENCES) and rest:
                (topic.documents if first == DOCUMENTS else topic.references)["/".join(rest)] = file
            else:
                topic.others.append(file)
            break
    return list(topics.values())


def read_topics(name: str, where: str, folders: list[TopicFolder]) -> CorpusBuilder:
    corpus = CorpusBuilder(name, "folder", where)
    references_at = {_real(file) for folder in folders for file in folder.references.values()}
    for folder in folders:
        if folder.question is None:
            raise InputError(f"{folder.where}: has no {QUESTION}")
        if not (question := one_line(plain_text(folder.question))):
            raise InputError(f"{folder.question.where}: is empty; write the topic's question in it")
        if not folder.documents:
            raise InputError(f"{folder.where}: the topic has no documents in {folder.where}/{DOCUMENTS}")
        readable = _without_references(folder.documents, references_at, corpus.skipped)
        documents, skipped = read_named(readable)
        corpus.skipped += skipped
        corpus.skipped += [f"{file.where}: not in {DOCUMENTS}/ or {REFERENCES}/" for file in folder.others]
        references = tuple(_references(folder.references, corpus.skipped))
        corpus.add(Topic(folder.name, question, tuple(documents), references), folder.where)
    return corpus


def _real(file: File) -> Path | str:
    return file.path.resolve() if file.path else file.where


def _without_references(
    files: dict[str, File], references_at: set[Path | str], skipped: list[str]
) -> dict[str, File]:
    """Without links to any topic's references, and without those of a topic folder that lies among the files."""
    topics = find_topics(list(files.values()))
    nested = {file.where for topic in topics for file in topic.references.values()}
    withheld = {name: f for name, f in files.items() if f.where in nested or _real(f) in references_at}
    skipped += [f"{file.where}: is a topic's reference, not a document" for file in withheld.values()]
    return {name: file for name, file in files.items() if name not in withheld}


def _references(files: dict[str, File], skipped: list[str]) -> Iterator[Reference]:
    """A text file keeps its lines, which ROUGE takes as sentences. Its name is its author."""
    stems = Counter(file.stem for file in files.values())
    for path, file in files.items():
        try:
            is_text = file.ending in _TEXT_ENDINGS
            text = tidy_lines(plain_text(file)) if is_text else read_document(file, path, skipped).text
        except InputError as error:
            skipped.append(str(error))
        else:
            yield Reference(file.stem if stems[file.stem] == 1 else path, text)


def ask_of_files(name: str, paths: Sequence[Path], questions: Path) -> CorpusBuilder:
    """A topic a question, numbered from `q1`, all with the same documents."""
    asked = read_questions(questions)
    corpus = CorpusBuilder(name, "files", listed([one_line(str(path)) for path in paths]))
    documents, corpus.skipped = read_documents(paths, but=questions)
    if not documents:
        reasons = f" ({listed(corpus.skipped, 3)})" if corpus.skipped else ""
        raise InputError(f"{corpus.where}: holds no document that can be read{reasons}")
    for number, question in enumerate(asked, 1):
        corpus.add(Topic(f"q{number}", question, tuple(documents)), one_line(str(questions)))
    return corpus
