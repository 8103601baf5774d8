"""Which collections and topics there are. Small commands ask this, so it does without SQLAlchemy."""

from typing import Any, NamedTuple

from qfsdb.base.errors import UsageError
from qfsdb.store.plain_sql import Reader, rows_of
from qfsdb.store.records import StoredCollection

# The format of a collection that came from a bundle, and so has no text.
BUNDLE = "bundle"
BUNDLE_KEY = "bundle:"


class TopicEntry(NamedTuple):
    group: int
    has_references: bool
    granularity: str
    metadata: dict[str, Any] | None


def all_collections(connection: Reader) -> list[StoredCollection]:
    rows = rows_of(connection, f"SELECT {', '.join(StoredCollection._fields)} FROM collections ORDER BY name")
    return [StoredCollection(*row) for row in rows]


def collection_secrets(connection: Reader) -> dict[str, str]:
    """By collection, a text that never changes and that no export holds: the microsecond when it was stored."""
    return dict(rows_of(connection, "SELECT name, extract(epoch FROM created_at)::text FROM collections"))


def find_collection(connection: Reader, name: str) -> StoredCollection | None:
    return next((each for each in all_collections(connection) if each.name == name), None)


def require_collection(connection: Reader, name: str) -> StoredCollection:
    if found := find_collection(connection, name):
        return found
    names = ", ".join(each.name for each in all_collections(connection))
    known = f"stored: {names}" if names else "none is stored yet: run `qfsdb ingest PATH`"
    raise UsageError(f"there is no collection {name!r} ({known})")


def topic_entries(
    connection: Reader, collection: StoredCollection, *, metadata: bool = False
) -> dict[str, TopicEntry]:
    """By topic, in the corpus's order."""
    query = """SELECT name, group_number, EXISTS (SELECT FROM reference_summaries WHERE topic_id = id), granularity,
                      CASE WHEN %s THEN metadata END
               FROM topics WHERE collection_id = %s ORDER BY id"""
    return {row[0]: TopicEntry(*row[1:]) for row in rows_of(connection, query, [metadata, collection.id])}


def require_text(collection: StoredCollection) -> StoredCollection:
    """Refuses a collection that came from a bundle."""
    if collection.format == BUNDLE:
        raise UsageError(
            f"{collection.name} came from a bundle, which has scores but no questions, documents, references or "
            "summaries; `qfsdb ingest` the corpus under another name, or with --replace to drop those scores"
        )
    return collection
