"""The shallow semantic tree kernel over role trees (paper 1, section 6.1.5, after Moschitti et al. 2007).

K sums C over all pairs of predicates and all pairs of filled slots of one role:

    two slots with the same word     C = decay
    two slots with nested trees      C = decay * (1 + C of the nested predicates)
    two predicates                   C = decay * (product over roles of (1 + C of the slots) - 1)

Any other pair, and an empty slot, counts 0. So a fragment may hold any of a predicate's slots, not only all.

Departures: K is normalized, as K(a, b) / sqrt(K(a, a) K(b, b)); the trees come from `qfsdb.text.roles`.
"""

from collections.abc import Iterable

import numpy as np

from qfsdb.similarity import forests
from qfsdb.similarity.tree_kernels import add_role_subsets
from qfsdb.text.brackets import Forest, read_forest
from qfsdb.text.parsed import DocumentSet, Floats, memoized
from qfsdb.text.roles import PREDICATE
from qfsdb.text.structures import structures_of


def score(documents: DocumentSet, others: DocumentSet, *, decay: float) -> Floats:
    return similarities(*encode(documents, others), decay)


def encode(documents: DocumentSet, others: DocumentSet) -> tuple[Forest, Forest]:
    return forests.align(_forest(documents), _forest(others))


def similarities(left: Forest, right: Forest, decay: float) -> Floats:
    return forests.similarities(add_role_subsets, left, right, decay)


def read_role_trees(sentences: Iterable[str]) -> forests.NumberedForest:
    """Predicates get the production -1, since they are compared whatever slots they have."""
    forest, numbers = read_forest(sentences)
    is_predicate = np.array([production.startswith(f"{PREDICATE} ") for production in numbers], dtype=bool)
    return forest._replace(
        productions=np.where(is_predicate[forest.productions], -1, forest.productions)
    ), numbers


@memoized
def _forest(batch: DocumentSet) -> forests.NumberedForest:
    return read_role_trees(structure.role_trees for structure in structures_of(batch))
