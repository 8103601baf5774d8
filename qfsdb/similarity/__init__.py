"""Measures. Each scores all pairs of two batches at once:

    score(documents: DocumentSet, others: DocumentSet, **parameters) -> array of len(documents) x len(others)

`documents` is the topic's; `others` is its references, its question or its statements.
"""

from dataclasses import dataclass

from qfsdb.registry import Method, Parameter
from qfsdb.resources import reranker_model_identity


@dataclass(frozen=True)
class Measure(Method):
    """A similarity lies in 0..1. A distance is 0 or more, and lower is closer."""

    is_distance: bool = False


def _cost(default: int) -> Parameter:
    return Parameter(default, at_least=0, at_most=100_000)


# The quantiles within a topic that divide label scores into five classes. Few sentences fit a summary,
# so the upper classes are narrow.
CUTS = (0.7, 0.85, 0.95, 0.98)

MEASURES = {
    "tfidf": Measure("qfsdb.similarity.tfidf:score", description="The cosine of TF-IDF vectors"),
    "essk": Measure(
        "qfsdb.similarity.essk:score",
        {"decay": Parameter(0.5, above=0, at_most=1), "depth": Parameter(2, at_least=1)},
        needs=("senses",),
        description="The extended string subsequence kernel, over words and senses",
    ),
    "be": Measure(
        "qfsdb.similarity.basic_elements:score",
        needs=("structures",),
        description="The share of head, modifier and relation triples in common",
    ),
    "syntactic": Measure(
        "qfsdb.similarity.syntactic:score",
        {"decay": Parameter(0.4, above=0, at_most=1)},
        needs=("structures",),
        description="The subset-tree kernel over phrase-structure trees",
    ),
    "semantic": Measure(
        "qfsdb.similarity.semantic:score",
        {"decay": Parameter(1.0, above=0, at_most=1)},
        needs=("structures",),
        description="The shallow semantic tree kernel over predicates and their roles",
    ),
    "embedding": Measure(
        "qfsdb.similarity.embedding:score",
        needs=("embeddings",),
        description="The cosine of sentence embeddings",
    ),
    "reranker": Measure(
        "qfsdb.similarity.reranker:score",
        version=reranker_model_identity(),
        description="How well a sentence answers the other, by a cross-encoder",
    ),
    "tree-distance": Measure(
        "qfsdb.similarity.tree_distance:score",
        {
            "insert_word": _cost(5),
            "insert_stop_word": _cost(200),
            "delete_word": _cost(200),
            "delete_stop_word": _cost(5),
            "change_same_lemma": _cost(1),
            "change_word": _cost(200),
            "cuts": Parameter(True),
            "cut_word": _cost(1),
            "empty_gap": _cost(25),
            "gap_words": Parameter(15, at_least=1),
            "missing_words": _cost(60),
            "gap": Parameter(True),
            "wordnet_discount": Parameter(0.0, at_least=0, at_most=1),
            "verb_frames": Parameter(False),
            "instances": Parameter(False),
            "answer_types": Parameter(False),
            "question_types": Parameter(False),
        },
        is_distance=True,
        description="The edit distance between dependency trees, with a gap for the answer",
    ),
}
