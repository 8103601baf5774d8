"""Keeping each topic's group number, and the sketches from which groups are worked out."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from sqlalchemy import ARRAY, BigInteger, CompoundSelect, func, insert, literal, select, union, update

from qfsdb.grouping.groups import TopicTexts, groups_by_text
from qfsdb.grouping.sketches import sketches
from qfsdb.store.bulk import copy_rows
from qfsdb.store.models.corpus import Collection, Document, Reference, Text, TextSketch, Topic
from qfsdb.store.statements import Connection, among

_TEXTS_AT_ONCE = 2_000


def save_sketches(connection: Connection, bodies: dict[int, str]) -> None:
    """Sketches those of the texts, given by id, that have no sketch yet."""
    done = set(connection.scalars(select(TextSketch.text_id).where(among(TextSketch.text_id, list(bodies)))))
    new = [text for text in bodies if text not in done]
    copy_rows(connection, "text_sketches", zip(new, sketches([bodies[text] for text in new])))


def collection_sketches(connection: Connection, collection_id: int) -> dict[int, bytes]:
    """By text id, for the collection's documents and references."""
    ids = connection.scalars(_text_ids(collection_id)).all()
    return dict(_in_portions(connection, TextSketch.text_id, TextSketch.sketch, ids))


def number_groups(connection: Connection, collection_id: int) -> None:
    """Sets `group_number` for the collection's topics, whose texts must have their sketches."""
    is_own = Topic.collection_id == collection_id
    sets = select(Topic.document_set_id).where(is_own)
    documents = _gathered(
        connection,
        select(Document.document_set_id, Document.text_id).where(Document.document_set_id.in_(sets)),
    )
    references = _gathered(
        connection, select(Reference.topic_id, Reference.text_id).join(Topic).where(is_own)
    )
    topics = connection.execute(
        select(Topic.id, Topic.document_set_id, Topic.group_number).where(is_own).order_by(Topic.id)
    ).all()
    texts = [TopicTexts(documents[set_id], references[topic_id]) for topic_id, set_id, _ in topics]
    groups = groups_by_text(texts, collection_sketches(connection, collection_id))
    if changed := {topic_id: group for (topic_id, _, old), group in zip(topics, groups) if group != old}:
        arrays = (literal(list(each), ARRAY(BigInteger)) for each in (changed, changed.values()))
        new = func.unnest(*arrays).table_valued("id", "number").render_derived()
        connection.execute(update(Topic).where(Topic.id == new.c.id).values(group_number=new.c.number))


def sketch_stored_collections(connection: Connection) -> None:
    """Sketches the texts that have no sketch, and groups their collections afresh. Runs on Alembic's connection."""
    done = set(connection.scalars(select(TextSketch.text_id)))
    for collection_id in connection.scalars(select(Collection.id)).all():
        ids = [text for text in connection.scalars(_text_ids(collection_id)) if text not in done]
        for start in range(0, len(ids), _TEXTS_AT_ONCE):
            bodies = dict(_in_portions(connection, Text.id, Text.body, ids[start : start + _TEXTS_AT_ONCE]))
            made = zip(bodies, sketches(list(bodies.values())))
            connection.execute(insert(TextSketch), [{"text_id": text, "sketch": each} for text, each in made])
        if ids:
            number_groups(connection, collection_id)


def _text_ids(collection_id: int) -> CompoundSelect[Any]:
    is_own = Topic.collection_id == collection_id
    sets = select(Topic.document_set_id).where(is_own)
    return union(
        select(Document.text_id).where(Document.document_set_id.in_(sets)),
        select(Reference.text_id).join(Topic).where(is_own),
    )


def _in_portions(connection: Connection, key: Any, value: Any, ids: Sequence[int]) -> Iterator[Any]:
    """The driver holds a whole result, in a form twice its size, until its last row is read."""
    for start in range(0, len(ids), _TEXTS_AT_ONCE):
        yield from connection.execute(
            select(key, value).where(among(key, ids[start : start + _TEXTS_AT_ONCE]))
        )


def _gathered(connection: Connection, pairs: Any) -> dict[int, frozenset[int]]:
    found = defaultdict(list)
    for owner, text_id in connection.execute(pairs):
        found[owner].append(text_id)
    return defaultdict(frozenset, {owner: frozenset(texts) for owner, texts in found.items()})
