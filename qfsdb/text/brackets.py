"""Trees as bracketed strings, like `(NP (DT the) (NN dam))`, and as the arrays that the tree kernels read."""

import re
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from qfsdb.text.parsed import Integers

# Words are in lower case, so none can be mistaken for one of these, or for a label.
_ESCAPES = {"(": "-LRB-", ")": "-RRB-", "|": "-BAR-"}
_RESERVED = re.compile(r"[()|\s]")
# A label over a word, a label that opens a node, or a closing bracket.
_PIECE = re.compile(r"\((\S+) (?:([^()]+)\))?|\)")


class Forest(NamedTuple):
    """The nodes of a batch of sentences, children before their parents. Words are not nodes.

    Sentence s has the nodes from `bounds[s]` up to `bounds[s + 1]`. Node n has the children
    `children[child_bounds[n]:child_bounds[n + 1]]`. Its production is its label with its word, or with its
    children's labels.
    """

    productions: Integers
    children: Integers
    child_bounds: Integers
    bounds: Integers


def escape(word: str) -> str:
    """The word in lower case, with no bracket, bar or space."""
    word = word.lower()
    if word.isalnum():
        return word
    return _RESERVED.sub(lambda found: _ESCAPES.get(found[0], "_"), word) or "_"


def read_forest(sentences: Iterable[str]) -> tuple[Forest, dict[str, int]]:
    """Each string holds any number of trees. The dict numbers the productions, like `NP -> DT NN`."""
    numbers: dict[str, int] = {}
    productions: list[int] = []
    children: list[int] = []
    child_bounds, bounds = [0], [0]
    for text in sentences:
        labels: list[str] = []
        nodes: list[int] = []
        opened: list[tuple[str, int]] = []
        for label, word in _PIECE.findall(text):
            if word:
                production = f"{label} {word}"
            elif label:
                opened.append((label, len(nodes)))
                continue
            else:
                label, first = opened.pop()
                production = f"{label} -> {' '.join(labels[first:])}"
                children += nodes[first:]
                del labels[first:], nodes[first:]
            labels.append(label)
            nodes.append(len(productions))
            productions.append(numbers.setdefault(production, len(numbers)))
            child_bounds.append(len(children))
        bounds.append(len(productions))
    columns = productions, children, child_bounds, bounds
    return Forest(*(np.array(column, dtype=np.int64) for column in columns)), numbers
