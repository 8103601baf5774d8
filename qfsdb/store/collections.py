"""Reading a collection's topics: their outline for the planner, or their whole text."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from sqlalchemy import Select, select
from sqlalchemy.orm import aliased

from qfsdb.corpora.values import Evidence, Reference, Topic, Unit
from qfsdb.store.documents import documents_by_set
from qfsdb.store.grouping import collection_sketches
from qfsdb.store.models import corpus as rows
from qfsdb.store.records import StoredCollection, StoredDocumentSet, StoredText, StoredTopic
from qfsdb.store.statements import Connection, among

Query = Select[*tuple[Any, ...]]

_TEXT = rows.Text.id, rows.Text.key, rows.Text.size


def document_set_outlines(connection: Connection, ids: Iterable[int]) -> dict[int, StoredDocumentSet]:
    wanted = list(ids)
    members: dict[int, dict[StoredText, str]] = defaultdict(dict)
    indexes: dict[int, dict[str, int]] = defaultdict(dict)
    for set_id, name, text_id, key, size in connection.execute(
        select(rows.Document.document_set_id, rows.Document.name, *_TEXT)
        .join_from(rows.Document, rows.Text)
        .where(among(rows.Document.document_set_id, wanted))
        .order_by(rows.Document.document_set_id, rows.Document.position)
    ):
        names, index = members[set_id], indexes[set_id]
        first_name = names.setdefault(StoredText(text_id, key, size), name)
        index[name] = index.get(first_name, len(names) - 1)
    keys = select(rows.DocumentSet.id, rows.DocumentSet.content_key).where(among(rows.DocumentSet.id, wanted))
    return {
        each: StoredDocumentSet(each, key, tuple(members[each]), tuple(members[each].values()), indexes[each])
        for each, key in connection.execute(keys)
    }


def topic_outlines(connection: Connection, collection: StoredCollection) -> list[StoredTopic]:
    title = aliased(rows.Text)
    topics = connection.execute(
        _in(collection, rows.Topic.id, rows.Topic.name, rows.Topic.document_set_id, rows.Topic.granularity)
        .add_columns(rows.Topic.group_number, title.id, title.key, title.size, *_TEXT)
        .join(rows.Text, rows.Text.id == rows.Topic.question_text_id)
        .outerjoin(title, title.id == rows.Topic.title_text_id)
    ).all()
    sets = document_set_outlines(connection, {row.document_set_id for row in topics})
    references = _by_topic(connection, _references(collection, *_TEXT), StoredText)
    units, evidence = _units(connection, collection), _evidence(connection, collection)
    sketches = collection_sketches(connection, collection.id)
    return [
        StoredTopic(
            topic_id,
            collection.name,
            name,
            tuple(StoredText(*text) for text in (query[:3], query[3:]) if text[0] is not None),
            sets[set_id],
            tuple(references[name]),
            granularity,
            tuple(units[name]),
            tuple(evidence[name]),
            group,
            sketches,
        )
        for topic_id, name, set_id, granularity, group, *query in topics
    ]


def whole_topics(connection: Connection, collection: StoredCollection) -> list[Topic]:
    documents = documents_by_set(connection, _in(collection, rows.Topic.document_set_id).order_by(None))
    references = topic_references(connection, collection)
    units, evidence = _units(connection, collection), _evidence(connection, collection)
    title = aliased(rows.Text)
    topics = connection.execute(
        _in(collection, rows.Topic.name, rows.Text.body, rows.Topic.document_set_id, title.body)
        .add_columns(rows.Topic.granularity, rows.Topic.metadata_)
        .join(rows.Text, rows.Text.id == rows.Topic.question_text_id)
        .outerjoin(title, title.id == rows.Topic.title_text_id)
    )
    return [
        Topic(
            name,
            question,
            tuple(documents[set_id]),
            tuple(references[name]),
            title_text or "",
            granularity,
            tuple(units[name]),
            tuple(evidence[name]),
            metadata,
        )
        for name, question, set_id, title_text, granularity, metadata in topics
    ]


def topic_questions(connection: Connection, collection: StoredCollection) -> dict[str, str]:
    query = _in(collection, rows.Topic.name, rows.Text.body)
    found = connection.execute(query.join(rows.Text, rows.Text.id == rows.Topic.question_text_id))
    return {name: question for name, question in found}


def topic_references(connection: Connection, collection: StoredCollection) -> dict[str, list[Reference]]:
    """A topic without references gives an empty list."""
    return _by_topic(connection, _references(collection, rows.Reference.author, rows.Text.body), Reference)


def _in(collection: StoredCollection, *columns: Any) -> Query:
    """These columns for the collection's topics, in the corpus's order."""
    query = select(*columns).select_from(rows.Topic)
    return query.where(rows.Topic.collection_id == collection.id).order_by(rows.Topic.id)


def _parts(collection: StoredCollection, part: Any, *columns: Any) -> Query:
    return _in(collection, rows.Topic.name, *columns).join(part).order_by(part.position)


def _by_topic(connection: Connection, parts: Query, kind: Any) -> dict[str, list[Any]]:
    found = defaultdict(list)
    for topic, *fields in connection.execute(parts):
        found[topic].append(kind(*fields))
    return found


def _references(collection: StoredCollection, *columns: Any) -> Query:
    return _parts(collection, rows.Reference, *columns).join(
        rows.Text, rows.Text.id == rows.Reference.text_id
    )


def _units(connection: Connection, collection: StoredCollection) -> dict[str, list[Unit]]:
    return _by_topic(connection, _parts(collection, rows.Unit, rows.Unit.text, rows.Unit.weight), Unit)


def _evidence(connection: Connection, collection: StoredCollection) -> dict[str, list[Evidence]]:
    passage = rows.Evidence
    columns = passage.document, passage.first_paragraph, passage.last_paragraph, passage.quote
    return _by_topic(connection, _parts(collection, passage, *columns), Evidence)
