"""Collins and Duffy's subset-tree kernel over phrase-structure trees (paper 1, section 6.1.4).

K sums C(n, m) over all pairs of nodes. C is 0 if their productions differ, and otherwise `decay` times the
product over their children of (1 + C). With `decay` 1, as printed, K counts the common fragments.

Departures: K is normalized, as K(a, b) / sqrt(K(a, a) K(b, b)); `decay` keeps a sentence's few large
fragments from outweighing all the rest; the trees come from `qfsdb.text.phrase_trees`.
"""

from qfsdb.similarity import forests
from qfsdb.similarity.tree_kernels import add_subset_trees
from qfsdb.text.brackets import Forest, read_forest
from qfsdb.text.parsed import DocumentSet, Floats, memoized
from qfsdb.text.structures import structures_of


def score(documents: DocumentSet, others: DocumentSet, *, decay: float) -> Floats:
    return similarities(*encode(documents, others), decay)


def encode(documents: DocumentSet, others: DocumentSet) -> tuple[Forest, Forest]:
    return forests.align(_forest(documents), _forest(others))


def similarities(left: Forest, right: Forest, decay: float) -> Floats:
    return forests.similarities(add_subset_trees, left, right, decay)


@memoized
def _forest(batch: DocumentSet) -> forests.NumberedForest:
    return read_forest(structure.phrase_tree for structure in structures_of(batch))
