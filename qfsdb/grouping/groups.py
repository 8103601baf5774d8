"""Groups: the topics that shared text connects. What is learnt from one never tests another.

Two topics are connected if their documents are mostly the same text, or if they have a document or a reference
in common, word for word or nearly. Questions never count, and nor does boilerplate:

- under 100 words that many texts have within them;
- a document of under 100 words that is under a quarter of its topic's text, or that three unlike topics have;
- a reference of under 6 words, or of under 20 that three unlike topics have.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from qfsdb.grouping import sketches
from qfsdb.grouping.overlaps import SHORT_TEXT, overlapping_pairs

_SHORT_REFERENCE, _TINY_REFERENCE = 20, 6
_SMALL_PART = 1 / 4
_COMMON = 3


class TopicTexts(NamedTuple):
    """The ids of a topic's texts."""

    documents: frozenset[int]
    references: frozenset[int]


def group_numbers(labels_by_topic: Sequence[Iterable[Hashable]]) -> list[int]:
    """A number a topic, equal for those that shared labels connect, from 0 in order of first appearance."""
    parents = list(range(len(labels_by_topic)))

    def root(topic: int) -> int:
        while parents[topic] != topic:
            parents[topic] = topic = parents[parents[topic]]
        return topic

    first_holder: dict[Hashable, int] = {}
    for topic, labels in enumerate(labels_by_topic):
        for label in labels:
            parents[root(first_holder.setdefault(label, topic))] = root(topic)
    numbers: dict[int, int] = {}
    return [numbers.setdefault(root(topic), len(numbers)) for topic in range(len(parents))]


def groups_by_text(topics: Sequence[TopicTexts], stored: Mapping[int, bytes]) -> list[int]:
    """Each topic's group. `stored` holds the sketch of each of their texts."""
    sets = list(dict.fromkeys(topic.documents for topic in topics if topic.documents))
    set_family = dict(zip(sets, _families([[stored[text] for text in each] for each in sets])))
    # Topics are alike if their documents are. One without documents is like no other.
    likeness = [set_family.get(topic.documents, -1 - number) for number, topic in enumerate(topics)]
    documents = _shared_texts([(set_family[each], each) for each in sets], stored)
    references = _shared_texts([(like, topic.references) for like, topic in zip(likeness, topics)], stored)

    @cache
    def words(text: int) -> int:
        return sketches.size(sketches.merged([stored[text]])) + sketches.SHINGLE_WORDS - 1

    def telling_documents(texts: frozenset[int]) -> Iterable[int]:
        held_by_others = [text for text in texts if text in documents]
        small = _SMALL_PART * sum(map(words, texts)) if held_by_others else 0
        for text in held_by_others:
            family, holders = documents[text]
            if words(text) >= SHORT_TEXT or (words(text) >= small and holders < _COMMON):
                yield family

    def telling_references(texts: frozenset[int]) -> Iterable[int]:
        for text in filter(references.__contains__, texts):
            family, holders = references[text]
            if words(text) >= (_SHORT_REFERENCE if holders >= _COMMON else _TINY_REFERENCE):
                yield family

    of_set = {each: [("document", family) for family in telling_documents(each)] for each in sets}
    return group_numbers(
        [
            [
                like,
                *of_set.pop(topic.documents, ()),  # its other topics have the same `like`
                *(("reference", family) for family in telling_references(topic.references)),
            ]
            for like, topic in zip(likeness, topics)
        ]
    )


def _shared_texts(
    holdings: Sequence[tuple[int, frozenset[int]]], stored: Mapping[int, bytes]
) -> dict[int, tuple[int, int]]:
    """For each text whose family has several holders: the family, and how many hold it."""
    texts = sorted({text for _, held in holdings for text in held}, key=stored.__getitem__)  # not by ids
    family = dict(zip(texts, _families([(stored[text],) for text in texts])))
    distinct = {(family[text], holder) for holder, held in holdings for text in held}
    holders = Counter(each for each, _ in distinct)
    return {text: (each, holders[each]) for text, each in family.items() if holders[each] > 1}


def _families(items: Sequence[Sequence[bytes]]) -> list[int]:
    """A number an item, equal for those that overlaps connect."""
    links: dict[int, list[tuple[int, int]]] = defaultdict(list)
    for pair in overlapping_pairs(items):
        links[pair[0]].append(pair)
        links[pair[1]].append(pair)
    return group_numbers([links.get(number, ()) for number in range(len(items))])
