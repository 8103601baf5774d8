"""DUC 2005 to 2007: finds topics, documents and references among the files of NIST's downloads."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TypeVar

from qfsdb.base.errors import InputError
from qfsdb.base.messages import counted, listed
from qfsdb.corpora.building import CorpusBuilder
from qfsdb.corpora.nist import SUMMARY_NAME, TOPIC_ID, in_rouge_folder, is_person, topic_key
from qfsdb.corpora.values import Reference, Topic
from qfsdb.documents import limits
from qfsdb.documents.cleaning import clean, quoted, tidy_lines
from qfsdb.documents.file import File
from qfsdb.documents.newswire import parse_article, plain
from qfsdb.documents.values import Document

_Part = TypeVar("_Part", Document, Reference)

_UPDATE_TASK = re.compile(r"D[0-9]{4}[A-Z]?-[A-C](\.M\..*)?", re.IGNORECASE)
_TOPIC_FILE = re.compile(r".*\.sgml?(\.txt)?|.*topics?(\.txt|\.xml)?", re.IGNORECASE)
_TOPIC_START = re.compile(r"<topic>", re.IGNORECASE)
_FIELD = re.compile(r"<(num|title|narr|granularity|docs)>((?:[^<]+|<(?![/A-Za-z]))*+)", re.IGNORECASE)


@dataclass(frozen=True)
class _Statement:
    id: str
    title: str
    narrative: str
    granularity: str
    listed_documents: tuple[str, ...]
    where: str = field(compare=False)


@dataclass
class Download:
    """The parts of DUC among some files. `documents` and `references` go by topic key."""

    topic_files: list[File]
    documents: dict[str, list[File]]
    references: dict[str, list[File]]
    update_task: list[File]

    @property
    def found(self) -> bool:
        return bool(self.topic_files or self.documents or self.references)

    @property
    def stands_alone(self) -> bool:
        return bool(self.topic_files and self.documents)


def find_parts(files: list[File]) -> Download:
    download = Download([], defaultdict(list), defaultdict(list), [])
    for file in files:
        if _UPDATE_TASK.fullmatch(file.folder()) or _UPDATE_TASK.fullmatch(file.name):
            download.update_task.append(file)
        elif TOPIC_ID.fullmatch(file.folder()) and not SUMMARY_NAME.match(file.name):
            download.documents[topic_key(file.folder())].append(file)
        elif _TOPIC_FILE.fullmatch(file.name) and _TOPIC_START.search(file.text(limits.TEXT_BYTES)):
            (download.update_task if "update" in file.name.lower() else download.topic_files).append(file)
    for file in in_rouge_folder(files, "models"):
        topic, *_, author = fields = file.name.split(".")
        if len(fields) == 5 and TOPIC_ID.fullmatch(topic) and is_person(author):
            download.references[topic_key(topic)].append(file)
    return download


def read_years(download: Download, where: str) -> list[CorpusBuilder]:
    """A corpus a year, named like `duc2007`."""
    statements = _statements(download.topic_files)
    _refuse_missing_parts(download, statements, where)
    years: dict[str, CorpusBuilder] = {}
    for key, statement in sorted(statements.items()):
        name = _year(key)
        corpus = years.setdefault(name, CorpusBuilder(name, "duc", where))
        if key in download.documents:
            _add_topic(corpus, statement, download.documents[key], download.references.get(key, []))
        else:
            corpus.skipped.append(f"{statement.where}: topic {statement.id} has no folder of documents")
    for name in years.keys() - set(map(_year, download.documents)):  # only its topics file is here
        unread = years.pop(name)
        years[min(years.keys() & set(map(_year, download.documents)))].skipped.append(
            f"{where}: {unread.name} has a topics file but no documents"
        )
    for name, corpus in years.items():
        references = [
            file for key, files in download.references.items() if _year(key) == name for file in files
        ]
        if references:
            corpus.words = Counter(int(file.name.split(".")[2]) for file in references).most_common(1)[0][0]
        else:
            corpus.notes.append(f"{where}: no references for {name} in any ROUGE/models folder, so no scores")
    if download.update_task:
        files = f"{counted(len(download.update_task), 'file')}, such as {download.update_task[0].where}"
        years[max(years)].skipped.append(
            f"the update task, which is another task with the same topic ids ({files})"
        )
    return [years[name] for name in sorted(years)]


def _year(key: str) -> str:
    return "duc2005" if len(key) == 4 else f"duc20{key[1:3]}"


def _refuse_missing_parts(download: Download, statements: dict[str, _Statement], where: str) -> None:
    if not download.documents:
        raise InputError(
            f"{where}: DUC's documents are missing: no folder named like D0701A or d301i was found in it, "
            "at any depth or in any archive; add the documents download"
        )
    if unstated := sorted(download.documents.keys() - statements.keys()):
        expected = f"{_year(unstated[0])}_topics.sgml"
        if any(_year(key) == _year(unstated[0]) for key in statements):
            sought = listed([file.where for file in download.topic_files])
            raise InputError(
                f"{where}: there are documents for {listed(unstated)}, but no such topic in {sought}"
            )
        raise InputError(
            f"{where}: the topics file is missing: {expected} was not found in it, at any depth or in any "
            "archive; it is a separate download, so put it there or add its path"
        )
    if orphans := sorted(download.references.keys() - download.documents.keys()):
        raise InputError(
            f"{download.references[orphans[0]][0].where}: there are references for {listed(orphans)} but no "
            f"documents: no folder named {orphans[0]} and a letter was found in {where}; "
            "add the documents or remove the references"
        )


def _statements(files: list[File]) -> dict[str, _Statement]:
    """A download that is there both packed and unpacked states each topic twice, in the same words."""
    statements: dict[str, _Statement] = {}
    for file in files:
        in_this_file = set()
        for statement in _read_topic_file(file):
            key = topic_key(statement.id)
            first = statements.setdefault(key, statement)
            if key in in_this_file or first != statement:
                raise InputError(
                    f"{statement.where}: the topic id {statement.id} is already used at {first.where}"
                )
            in_this_file.add(key)
    return statements


def _read_topic_file(file: File) -> Iterator[_Statement]:
    before, *entries = _TOPIC_START.split(clean(file.text(limits.TEXT_BYTES)))
    line = 1 + before.count("\n")
    for entry in entries:
        where = f"{file.where}, line {line}"
        line += entry.count("\n")
        pairs = _FIELD.findall(entry)
        fields = {tag.lower(): plain(value) for tag, value in pairs}
        if len(fields) < len(pairs):
            raise InputError(f"{where}: the topic has a field twice; is a <topic> tag missing below it?")
        for tag in ("num", "narr"):
            if not fields.get(tag):
                raise InputError(f"{where}: the topic has no <{tag}>")
        if "</topic>" not in entry.lower() and "</narr>" not in entry.lower():
            raise InputError(f"{where}: the topic is never closed; the file seems to be cut short")
        if not TOPIC_ID.fullmatch(fields["num"]):
            raise InputError(f"{where}: {quoted(fields['num'])} is not a DUC topic id like D0701A or d301i")
        title, granularity, documents = (fields.get(tag, "") for tag in ("title", "granularity", "docs"))
        yield _Statement(fields["num"], title, fields["narr"], granularity, tuple(documents.split()), where)


def _add_topic(
    corpus: CorpusBuilder, statement: _Statement, articles: list[File], models: list[File]
) -> None:
    documents: dict[str, tuple[Document, File]] = {}
    for file in articles:
        with limits.naming(file.where):
            document = parse_article(clean(file.text(limits.TEXT_BYTES)), file.name)
        if document:
            _keep_once(documents, document.id, document, file)
        else:
            corpus.skipped.append(f"{file.where}: not an article: it has no <DOC>")
    corpus.skipped += [
        f"{file.where}: the article has no text" for d, file in documents.values() if not d.text
    ]
    if absent := [name for name in statement.listed_documents if name not in documents]:
        corpus.notes.append(
            f"{statement.where}: {statement.id} lists documents not in its folder: {listed(absent)}"
        )
    references: dict[str, tuple[Reference, File]] = {}
    for file in models:
        author = file.name[-1].upper()
        _keep_once(references, author, Reference(author, tidy_lines(file.text(limits.TEXT_BYTES))), file)
    corpus.skipped += [
        f"{file.where}: the reference has no text" for r, file in references.values() if not r.text
    ]
    topic = Topic(
        id=statement.id,
        question=statement.narrative,
        documents=tuple(document for _, (document, _) in sorted(documents.items()) if document.text),
        references=tuple(reference for _, (reference, _) in sorted(references.items()) if reference.text),
        title=statement.title,
        granularity=statement.granularity,
    )
    corpus.add(topic, statement.where)


def _keep_once(kept: dict[str, tuple[_Part, File]], name: str, part: _Part, file: File) -> None:
    first, first_file = kept.setdefault(name, (part, file))
    if first != part:
        raise InputError(f"{file.where}: differs from its other copy, {first_file.where}; remove one of them")
