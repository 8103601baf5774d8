"""Other systems' summaries, and pyramids. Call writers in a catalog transaction."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from sqlalchemy import delete, func, insert, select

from qfsdb.corpora.values import ImportedSummary, Unit
from qfsdb.store.bulk import copy_rows
from qfsdb.store.ingest import save_texts
from qfsdb.store.models import imports as rows
from qfsdb.store.models.corpus import Text
from qfsdb.store.plain_sql import Row
from qfsdb.store.records import StoredCollection, StoredImport, StoredText
from qfsdb.store.statements import Connection, among
from qfsdb.text.parsed import count_words


def save_summaries(
    connection: Connection,
    collection: StoredCollection,
    system: str,
    summaries: Mapping[str, ImportedSummary],
    words: int,
) -> None:
    """`summaries` is by topic, and takes the place of all that the system had."""
    texts = save_texts(connection, (each.text for each in summaries.values()))
    connection.execute(delete(rows.ImportedSummary).filter_by(collection_id=collection.id, system=system))
    values = (
        (collection.id, system, topic, texts[each.text].id, words, each.citations, dict(each.metadata))
        for topic, each in summaries.items()
    )
    copy_rows(connection, "imported_summaries", values)


def stored_imports(
    connection: Connection, collection: StoredCollection, only: Sequence[str] = ()
) -> dict[str, dict[str, StoredImport]]:
    """By system, then by topic. `only` names the systems, if not all are wanted."""
    row = rows.ImportedSummary
    query = (
        select(row.system, row.topic, row.words, row.citations, row.metadata_, Text.id, Text.key, Text.body)
        .join(Text)
        .where(row.collection_id == collection.id)
        .order_by(row.system, row.topic)
    )
    if only:
        query = query.where(among(row.system, only))
    systems: dict[str, dict[str, StoredImport]] = defaultdict(dict)
    for system, topic, limit, citations, metadata, text_id, key, body in connection.execute(query):
        text = StoredText(text_id, key, len(body))
        systems[system][topic] = StoredImport(
            text, count_words(body), limit, tuple(map(tuple, citations)), metadata
        )
    return dict(systems)


def save_pyramid(
    connection: Connection,
    collection: StoredCollection,
    topic: str,
    references: int,
    contributors: Sequence[Row],
) -> bool:
    """Rows of SCU, number, label, reference, position and text. Says whether a change of pyramid dropped scores."""
    key = {"collection_id": collection.id, "topic": topic}
    earlier = connection.execute(select(rows.Contributor).filter_by(**key))
    if {tuple(row)[2:] for row in earlier} == set(contributors):
        return False
    had_one = connection.execute(delete(rows.Pyramid).filter_by(**key)).rowcount
    connection.execute(insert(rows.Pyramid).values(**key, reference_count=references))
    copy_rows(connection, "scu_contributors", ((collection.id, topic, *row) for row in contributors))
    return bool(
        had_one and connection.execute(delete(rows.Judgement).filter_by(**key, kind="pyramid")).rowcount
    )


def pyramid_units(connection: Connection, collection: StoredCollection) -> dict[str, tuple[Unit, ...]]:
    """Each topic's content units, weighted by the number of references that hold them."""
    row = rows.Contributor
    label = func.coalesce(func.nullif(func.min(row.label), ""), func.min(row.text))
    query = select(row.topic, label, func.count(row.reference.distinct())).where(
        row.collection_id == collection.id
    )
    units = defaultdict(list)
    for topic, text, weight in connection.execute(
        query.group_by(row.topic, row.scu).order_by(row.topic, row.scu)
    ):
        units[topic].append(Unit(text, float(weight)))
    return {topic: tuple(each) for topic, each in units.items()}
