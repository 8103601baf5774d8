"""The topics behind a column of a table: a collection's, or those of it with one value of a metadata key."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from qfsdb.analysis.measures import Measure
from qfsdb.analysis.naming import System
from qfsdb.base.errors import UsageError
from qfsdb.base.messages import listed
from qfsdb.store.catalog import TopicEntry, require_collection, topic_entries
from qfsdb.store.plain_sql import Reader

MAX_SLICES = 50
NO_VALUE = "(none)"


@dataclass(frozen=True, eq=False)
class Slice:
    """`topics` is the whole collection. Its `members` have this `value` of `key`, or are all of them."""

    collection: str
    value: str | None
    topics: Mapping[str, TopicEntry]
    members: Sequence[str]
    key: str | None = None

    def scorable(self, measure: Measure, scored: Mapping[System, Collection[str]]) -> list[str]:
        """The members that could have a value, given the topics on which each system has one."""
        possible = {topic for topics in scored.values() for topic in topics}
        counts = {held.topics for each in scored for run in each.runs if (held := measure.of(run))}
        referenced = {name for name, topic in self.topics.items() if topic.has_references}
        for candidates in (referenced, set(self.topics)):
            if len(candidates) in counts and possible <= candidates:
                possible = candidates
        return [topic for topic in self.members if topic in possible]


def slices_of(connection: Reader, collections: Iterable[str], by: str | None = None) -> list[Slice]:
    """A slice a collection, or one for each value of `by`: a key of the topics' metadata, or `granularity`."""
    topics = {
        name: topic_entries(connection, require_collection(connection, name), metadata=by is not None)
        for name in dict.fromkeys(collections)
    }
    if by is None:
        return [Slice(name, None, entries, list(entries)) for name, entries in topics.items()]
    slices = []
    for name, entries in topics.items():
        members = defaultdict(list)
        for topic, entry in entries.items():
            members[_text(topic_keys(entry).get(by))].append(topic)
        if len(members) > MAX_SLICES:
            raise UsageError(f"{by} has {len(members):,} values on {name}; --by takes {MAX_SLICES} at most")
        slices += [
            Slice(name, value, entries, members[value], by) for value in sorted(members, key=_in_order)
        ]
    if all(each.value == NO_VALUE for each in slices):
        keys = sorted(
            {key for entries in topics.values() for each in entries.values() for key in topic_keys(each)}
        )
        raise UsageError(f"no topic has the metadata key {by!r} (known: {listed(keys, 30) or 'none'})")
    return slices


def topic_keys(topic: TopicEntry) -> dict[str, Any]:
    return ({"granularity": topic.granularity} if topic.granularity else {}) | (topic.metadata or {})


def _text(value: object) -> str:
    if value is None or value == "":
        return NO_VALUE
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _in_order(value: str) -> tuple[bool, int, str]:
    """Puts 9 before 10."""
    return value == NO_VALUE, len(value) if value.isdecimal() else 1_000, value
