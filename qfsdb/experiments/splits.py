"""Which topics train the model that summarizes which. A group never crosses a split."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from qfsdb.base.keys import text_key
from qfsdb.grouping.groups import TopicTexts, group_numbers, groups_by_text
from qfsdb.store.records import StoredText, StoredTopic


class Fold(NamedTuple):
    """`training` holds only topics with references."""

    number: int | None
    training: tuple[StoredTopic, ...]
    tests: tuple[StoredTopic, ...]


def topic_groups(topics: Sequence[StoredTopic]) -> list[int]:
    """A number a topic: the stored groups of each collection, joined where collections share text."""
    labels: list[list[Hashable]] = [
        [(topic.collection, topic.group)] if topic.group is not None else [*topic.documents.texts]
        for topic in topics
    ]
    stored = [(topic, own) for topic, own in zip(topics, labels) if topic.sketches]
    by_collection = {topic.collection: topic.sketches for topic, _ in stored}
    if len(by_collection) > 1:
        texts = [TopicTexts(_ids(topic.documents.texts), _ids(topic.references)) for topic, _ in stored]
        sketches = {text: sketch for each in by_collection.values() for text, sketch in each.items()}
        for (_, own), group in zip(stored, groups_by_text(texts, sketches)):
            own.append(group)
    return group_numbers(labels)


def _ids(texts: Sequence[StoredText]) -> frozenset[int]:
    return frozenset(text.id for text in texts)


def cross_validation(topics: Sequence[StoredTopic], folds: int, seed: int) -> list[Fold]:
    """Fewer folds if there are fewer groups. Only the groups, their names and the seed decide."""
    groups = defaultdict(list)
    for topic, group in zip(topics, topic_groups(topics)):
        groups[group].append(topic)
    dealt: list[set[StoredTopic]] = [set() for _ in range(min(folds, len(groups)))]
    for members in sorted(
        groups.values(), key=lambda group: (-len(group), text_key(f"{seed} {group[0].name}"))
    ):
        min(dealt, key=len).update(members)
    return [
        Fold(
            number,
            tuple(topic for topic in topics if topic not in tests and topic.references),
            tuple(topic for topic in topics if topic in tests),
        )
        for number, tests in enumerate(dealt, 1)
    ]


def held_out(training: Sequence[StoredTopic], tests: Sequence[StoredTopic]) -> tuple[Fold, list[StoredTopic]]:
    """Also returns the training topics that were left out for being in a test topic's group."""
    groups = topic_groups([*tests, *training])
    tested = set(groups[: len(tests)])
    usable = [(topic, group) for topic, group in zip(training, groups[len(tests) :]) if topic.references]
    kept = tuple(topic for topic, group in usable if group not in tested)
    return Fold(None, kept, tuple(tests)), [topic for topic, group in usable if group in tested]
