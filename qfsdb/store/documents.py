"""Reading documents: whole, or only what stands beside their text."""

from collections import defaultdict
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Select, func, select

from qfsdb.documents.values import Document
from qfsdb.store.models import corpus as rows
from qfsdb.store.models.jobs import TextJob
from qfsdb.store.statements import Connection
from qfsdb.text.blocks import Block

_DETAILS = rows.Document.title, rows.Document.source, rows.Document.date, rows.Document.speakers


class Place(NamedTuple):
    """A document's name, the page of each of its paragraphs, and its current parse if it has one."""

    name: str
    pages: list[int]
    parse_job_id: int | None


def documents_by_set(
    connection: Connection, sets: Select[Any], name: str | None = None
) -> dict[int, list[Document]]:
    """The documents of the sets whose ids a query gives; with `name`, only those that have it."""
    row = rows.Document
    blocks = _blocks(connection, rows.Block.document_set_id.in_(sets))
    query = (
        select(row.document_set_id, row.position, row.name, rows.Text.body, *_DETAILS, row.pages)
        .join_from(row, rows.Text)
        .where(row.document_set_id.in_(sets))
        .order_by(row.document_set_id, row.position)
    )
    if name is not None:
        query = query.where(row.name == name)
    found = defaultdict(list)
    for set_id, position, own_name, text, title, source, date, speakers, pages in connection.execute(query):
        structure = tuple(speakers), tuple(pages), tuple(blocks[set_id, position])
        found[set_id].append(Document(own_name, text, title, source, date, *structure))
    return found


def topic_documents(
    connection: Connection, collection: str, topic: str | None, name: str | None = None
) -> dict[str, list[Document]]:
    """By topic, in the corpus's order: of one, or with None of all. With `name`, only the documents that have it."""
    sets = _set_ids(collection, topic)
    documents = documents_by_set(connection, sets, name)
    topics = connection.execute(sets.add_columns(rows.Topic.name).order_by(rows.Topic.id))
    return {each: documents[set_id] for set_id, each in topics}


def document_places(connection: Connection, collection: str, topic: str) -> list[Place]:
    """For each distinct text of the topic, in the order that methods see them."""
    row = rows.Document
    query = (
        select(row.text_id, row.name, row.pages, TextJob.job_id)
        .outerjoin(TextJob, (TextJob.text_id == row.text_id) & (TextJob.stage == "parse"))
        .where(row.document_set_id.in_(_set_ids(collection, topic)))
        .order_by(row.position)
    )
    first: dict[int, Place] = {}
    for text_id, name, pages, job_id in connection.execute(query):
        first.setdefault(text_id, Place(name, pages, job_id))
    return list(first.values())


def document_metadata(connection: Connection, content_key: str) -> list[dict[str, Any]]:
    """The fields of `ParsedDocument` but its sentences, for each distinct text of the set, in order."""
    alike = select(func.min(rows.DocumentSet.id)).where(rows.DocumentSet.content_key == content_key)
    set_id = connection.execute(alike).scalar_one()
    blocks = _blocks(connection, rows.Block.document_set_id == set_id)
    first: dict[int, dict[str, Any]] = {}
    for text_id, position, title, source, date, speakers in connection.execute(
        select(rows.Document.text_id, rows.Document.position, *_DETAILS)
        .where(rows.Document.document_set_id == set_id)
        .order_by(rows.Document.position)
    ):
        details = {"title": title, "source": source, "date": date, "speakers": tuple(speakers)}
        first.setdefault(text_id, details | {"blocks": tuple(blocks[set_id, position])})
    return list(first.values())


def _set_ids(collection: str, topic: str | None) -> Select[Any]:
    query = select(rows.Topic.document_set_id).join(rows.Collection).where(rows.Collection.name == collection)
    return query if topic is None else query.where(rows.Topic.name == topic)


def _blocks(connection: Connection, wanted: ColumnElement[bool]) -> dict[tuple[int, int], list[Block]]:
    """By document set and position in it."""
    found = defaultdict(list)
    table = rows.Block.__table__
    query: Select[*tuple[Any, ...]] = select(table).where(wanted).order_by(*table.primary_key)
    for set_id, position, _, kind, section, *place in connection.execute(query):
        found[set_id, position].append(Block(kind, tuple(section), *place))
    return found
