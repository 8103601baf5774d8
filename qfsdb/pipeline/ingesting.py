"""`ingest`: from files or a table to collections, in one transaction."""

from dataclasses import dataclass
from pathlib import Path

from qfsdb.base.arguments import AnyPath, check_word_limit, checked_name
from qfsdb.corpora.columns import Columns
from qfsdb.corpora.reading import read_corpora
from qfsdb.corpora.tables import Source
from qfsdb.corpora.values import Corpus
from qfsdb.store.database import Database
from qfsdb.store.ingest import Saved, save_corpus
from qfsdb.store.records import IMPORTED
from qfsdb.store.statements import catalog_transaction


@dataclass(frozen=True)
class Ingested:
    """`outcome` is `stored`, `replaced` or `unchanged`. `skipped` names each part left out, and why."""

    name: str
    outcome: str
    format: str
    words: int
    topics: int
    documents: int
    references: int
    skipped: tuple[str, ...]
    notes: tuple[str, ...]


def ingest(
    database: Database,
    paths: Source,
    *,
    name: str | None = None,
    format: str | None = None,
    words: int | None = None,
    replace: bool = False,
    questions: AnyPath | None = None,
    columns: Columns | None = None,
) -> list[Ingested]:
    """Stores every collection in `paths`, or none. With `questions`, the paths are documents to ask them of.

    In place of paths, give a data frame, a data set or a list of dicts, and a `name`. `columns` says which of
    a table's columns hold which field, as in `{"question": "query"}`.
    """
    check_word_limit(words)
    if name is not None:
        checked_name("collection", name)
    asked = None if questions is None else Path(questions)
    corpora = read_corpora(paths, format=format, name=name, questions=asked, columns=columns)
    with database.connect() as connection, catalog_transaction(connection):
        return [
            _ingested(each, save_corpus(connection, each, words=words, replace=replace)) for each in corpora
        ]


def _ingested(corpus: Corpus, saved: Saved) -> Ingested:
    notes = list(corpus.notes)
    if saved.lacks_details:
        notes = [
            "it was stored when qfsdb read only the text, not titles, structure, units, evidence or metadata; "
            "pass --replace to store them too"
        ]
    if saved.unbound:
        cure = (
            f", and `qfsdb jobs run {IMPORTED}` for imported summaries" if IMPORTED in saved.unbound else ""
        )
        notes.append(f"results of {', '.join(saved.unbound)} that used it are gone; run them again{cure}")
    return Ingested(
        corpus.name,
        saved.outcome,
        corpus.format,
        saved.words,
        topics=len(corpus.topics),
        documents=saved.documents,
        references=saved.references,
        skipped=corpus.skipped,
        notes=tuple(notes),
    )
