"""What `explain` and the pages read beside the scores: a topic's documents, and where its sentences stand."""

from typing import Any, NamedTuple

from sqlalchemy import Select, select

from qfsdb.documents.values import Document
from qfsdb.store.models import corpus
from qfsdb.store.models.jobs import TextJob
from qfsdb.store.statements import Connection
from qfsdb.text.blocks import Block


class Place(NamedTuple):
    """A document's name, the page of each of its paragraphs, and its current parse if it has one."""

    name: str
    pages: list[int]
    parse_job_id: int | None


def document_places(connection: Connection, collection: str, topic: str) -> list[Place]:
    """For each distinct text of the topic, in the order that methods see them."""
    row = corpus.Document
    query = _of_topic(collection, topic, row.text_id, row.name, row.pages, TextJob.job_id).outerjoin(
        TextJob, (TextJob.text_id == row.text_id) & (TextJob.stage == "parse")
    )
    first: dict[int, Place] = {}
    for found in connection.execute(query.order_by(row.position)):
        first.setdefault(found.text_id, Place(found.name, found.pages, found.job_id))
    return list(first.values())


def topic_document(connection: Connection, collection: str, topic: str, name: str) -> Document | None:
    row, block = corpus.Document, corpus.Block
    query = _of_topic(collection, topic, row, corpus.Text.body).join(
        corpus.Text, corpus.Text.id == row.text_id
    )
    if not (found := connection.execute(query.where(row.name == name)).first()):
        return None
    blocks: Any = connection.execute(
        select(block.kind, block.section)
        .filter_by(document_set_id=found.document_set_id, position=found.position)
        .order_by(block.paragraph)
    )
    structure = tuple(found.speakers), tuple(found.pages), tuple(Block(k, tuple(s)) for k, s in blocks)
    return Document(name, found.body, found.title, found.source, found.date, *structure)


def _of_topic(collection: str, topic: str, *columns: Any) -> Select[Any]:
    return (
        select(*columns)
        .select_from(corpus.Topic)
        .join(corpus.Collection, corpus.Collection.id == corpus.Topic.collection_id)
        .join(corpus.Document, corpus.Document.document_set_id == corpus.Topic.document_set_id)
        .where(corpus.Collection.name == collection, corpus.Topic.name == topic)
    )
