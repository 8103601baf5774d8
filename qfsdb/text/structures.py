"""What paper 1's structural measures compare, derived once a text and readable as it stands."""

from collections.abc import Iterator
from typing import NamedTuple

from qfsdb.text.basic_elements import basic_elements
from qfsdb.text.parsed import DocumentSet, ParsedDocument, Sentence, memoized
from qfsdb.text.phrase_trees import phrase_tree
from qfsdb.text.relations import Relations
from qfsdb.text.roles import role_trees


class Structure(NamedTuple):
    """Bracketed trees and `head|modifier|relation` triples. Each is empty where the sentence has none."""

    phrase_tree: str
    role_trees: str
    basic_elements: list[str]


@memoized
def structures(document: ParsedDocument) -> list[Structure]:
    return [structure(sentence) for sentence in document.sentences]


def structure(sentence: Sentence) -> Structure:
    relations = Relations(sentence)
    return Structure(
        phrase_tree(sentence, relations.children), role_trees(relations), basic_elements(relations)
    )


def structures_of(batch: DocumentSet) -> Iterator[Structure]:
    for document in batch.documents:
        yield from structures(document)
