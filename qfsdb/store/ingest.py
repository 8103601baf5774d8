"""Writing collections. Texts and document sets are stored once, whatever names they come under."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import delete, select, text
from sqlalchemy.dialects.postgresql import insert

from qfsdb.base.errors import InputError
from qfsdb.base.keys import text_key
from qfsdb.base.progress import progress
from qfsdb.corpora.spool import in_batches
from qfsdb.corpora.values import Corpus, Topic
from qfsdb.documents.values import Document
from qfsdb.store.bulk import copy_rows, reserve_ids
from qfsdb.store.catalog import find_collection
from qfsdb.store.collections import whole_topics
from qfsdb.store.content_keys import identify, set_keys
from qfsdb.store.grouping import number_groups, save_sketches
from qfsdb.store.models import corpus as rows
from qfsdb.store.plain_sql import Row
from qfsdb.store.records import StoredCollection, StoredText
from qfsdb.store.runs import unbind_collection
from qfsdb.store.statements import Connection, among

_ANALYZE = text(
    "ANALYZE collections, topics, document_sets, documents, blocks, reference_summaries, text_sketches, "
    "topic_units, topic_evidence"
)


@dataclass(frozen=True)
class Saved:
    """`outcome` is `stored`, `replaced` or `unchanged`. `unbound` names experiments whose results went.

    `lacks_details` says that the stored collection has the same text, but not all that is read today.
    """

    outcome: str
    words: int
    documents: int
    references: int
    unbound: tuple[str, ...] = ()
    lacks_details: bool = False


def save_texts(connection: Connection, bodies: Iterable[str]) -> dict[str, StoredText]:
    keys = {body: text_key(body) for body in dict.fromkeys(bodies)}
    ids, new = _ids_by_key(connection, rows.Text, list(keys.values()))
    copy_rows(
        connection, "texts", ((ids[key], key, len(body), body) for body, key in keys.items() if key in new)
    )
    return {body: StoredText(ids[key], key, len(body)) for body, key in keys.items()}


def save_document_sets(connection: Connection, sets: Sequence[Sequence[Document]]) -> list[tuple[int, str]]:
    """Each set's id and key."""
    return _save_sets(connection, sets, save_texts(connection, (d.text for each in sets for d in each)))


def _save_sets(
    connection: Connection, sets: Sequence[Sequence[Document]], texts: Mapping[str, StoredText]
) -> list[tuple[int, str]]:
    keys = set_keys(sets)
    distinct = dict(zip(keys, sets))
    ids, new = _ids_by_key(connection, rows.DocumentSet, [each.whole for each in distinct])
    copy_rows(
        connection, "document_sets", ((ids[each.whole], *each) for each in distinct if each.whole in new)
    )
    placed = [
        (ids[each.whole], position, document)
        for each, documents in distinct.items()
        if each.whole in new
        for position, document in enumerate(documents)
    ]
    copy_rows(
        connection,
        "documents",
        (
            (set_id, position, d.id, texts[d.text].id, d.title, d.source, d.date, list(d.speakers), d.pages)
            for set_id, position, d in placed
        ),
    )
    copy_rows(
        connection,
        "blocks",
        (
            (set_id, position, paragraph, b.kind, list(b.section), b.lead_in, b.line, b.slide, b.time)
            for set_id, position, document in placed
            for paragraph, b in enumerate(document.blocks)
        ),
    )
    return [(ids[each.whole], each.whole) for each in keys]


def _ids_by_key(connection: Connection, table: Any, keys: list[str]) -> tuple[dict[str, int], set[str]]:
    """An id for each key, and the keys that have no row yet."""
    ids = {
        row.key: row.id
        for row in connection.execute(select(table.key, table.id).where(among(table.key, keys)))
    }
    new = [key for key in keys if key not in ids]
    return ids | dict(zip(new, reserve_ids(connection, table.__tablename__, len(new)))), set(new)


def save_corpus(connection: Connection, corpus: Corpus, *, words: int | None, replace: bool) -> Saved:
    """Call within a catalog transaction. Without `words`, a collection keeps the limit that it has."""
    key, documents, references = identify(corpus)
    old = find_collection(connection, corpus.name)
    words = words or (old.words if old and old.format == corpus.format else corpus.words)
    if old and (old.key, old.words) == (key, words):
        return Saved("unchanged", words, documents, references)
    if old and not replace:
        is_same = old.key == key or _only_adds(connection, old, corpus)
        if is_same and old.words == words:
            return Saved("unchanged", words, documents, references, lacks_details=True)
        difference = f"a limit of {old.words} words" if is_same else "other content"
        raise InputError(
            f"the collection {corpus.name} is already stored with {difference}; "
            "pass --replace to replace it, or --name to keep both"
        )
    unbound = unbind_collection(connection, old.id) if old else []
    fields = {"key": key, "format": corpus.format, "words": words, "text_only": False}
    collection_id = connection.execute(
        insert(rows.Collection)
        .values(name=corpus.name, **fields)
        .on_conflict_do_update(index_elements=["name"], set_=fields)
        .returning(rows.Collection.id)
    ).scalar_one()
    connection.execute(delete(rows.Topic).where(rows.Topic.collection_id == collection_id))
    saved = 0
    with progress("storing topics", len(corpus.topics)) as advance:
        for batch in in_batches(corpus.topics):
            _save_topics(connection, collection_id, batch, saved)
            saved += len(batch)
            advance(len(batch))
    connection.execute(_ANALYZE)
    number_groups(connection, collection_id)
    return Saved("replaced" if old else "stored", words, documents, references, tuple(unbound))


def _only_adds(connection: Connection, old: StoredCollection, corpus: Corpus) -> bool:
    """Whether the collection was stored when less was read, and the corpus differs only in that."""
    if not connection.scalar(select(rows.Collection.text_only).where(rows.Collection.id == old.id)):
        return False
    stored = whole_topics(connection, old)
    return len(stored) == len(corpus.topics) and all(map(_is_part_of, stored, corpus.topics))


def _is_part_of(old: Topic, new: Topic) -> bool:
    def agree(one: object, other: object) -> bool:
        fields = vars(other)
        return all(
            not value or value == fields[name] for name, value in vars(one).items() if name != "documents"
        )

    is_whole = old.references == new.references and len(old.documents) == len(new.documents)
    return is_whole and all(map(agree, (old, *old.documents), (new, *new.documents)))


def _save_topics(
    connection: Connection, collection_id: int, topics: Sequence[Topic], first_group: int
) -> None:
    """Each topic is its own group, until the whole collection is there to compare."""
    compared = [each.text for topic in topics for each in topic.documents]
    compared += [each.text for topic in topics for each in topic.references]
    asked = [body for topic in topics for body in (topic.question, topic.title) if body]
    texts = save_texts(connection, compared + asked)
    save_sketches(connection, {texts[body].id: body for body in compared})
    sets = _save_sets(connection, [topic.documents for topic in topics], texts)
    numbered = list(zip(reserve_ids(connection, "topics", len(topics)), topics))
    copy_rows(
        connection,
        "topics",
        (
            (
                *(topic_id, collection_id, topic.id, group, topic.granularity),
                *(texts[topic.title].id if topic.title else None, texts[topic.question].id),
                *(set_id, dict(topic.metadata)),
            )
            for group, ((topic_id, topic), (set_id, _)) in enumerate(zip(numbered, sets), first_group)
        ),
    )
    parts: dict[str, Callable[[Topic], list[Row]]] = {
        "reference_summaries": lambda topic: [(r.author, texts[r.text].id) for r in topic.references],
        "topic_units": lambda topic: [(unit.text, unit.weight) for unit in topic.units],
        "topic_evidence": lambda topic: [(e.document, e.first, e.last, e.quote) for e in topic.evidence],
    }
    for table, of in parts.items():
        found = ((topic_id, n, *part) for topic_id, topic in numbered for n, part in enumerate(of(topic)))
        copy_rows(connection, table, found)
