"""Named groups of sentence features. None sees references.

    compute(documents: DocumentSet) -> {name: a value a sentence}    for a question-free group
    compute(topic: ParsedTopic) -> {name: a value a sentence}        for any other

Feature names are unique across groups, and values are finite.
"""

from dataclasses import dataclass

from qfsdb.registry import Method
from qfsdb.resources import embedding_model_identity, reader_model_identity, reranker_model_identity
from qfsdb.similarity import MEASURES


@dataclass(frozen=True)
class FeatureGroup(Method):
    """A question-free group is computed once a document set, however many topics share it."""

    question_free: bool = False


FEATURE_GROUPS = {
    "surface": FeatureGroup(
        "qfsdb.features.surface:compute",
        question_free=True,
        description="Paper 1: position, length, entities, cue words and the heading",
    ),
    "cohesion": FeatureGroup(
        "qfsdb.features.cohesion:compute",
        question_free=True,
        description="Paper 1: how a sentence's words tie it to its document and source",
    ),
    "overlap": FeatureGroup(
        "qfsdb.features.overlap:compute",
        description="Paper 1: n-grams and subsequences shared with the question",
    ),
    "wordnet": FeatureGroup(
        "qfsdb.features.wordnet:compute",
        description="Paper 1: synonyms, hypernyms and hyponyms of the question's words",
    ),
    "syntax": FeatureGroup(
        "qfsdb.features.syntax:compute",
        needs=("structures",),
        uses=(MEASURES["syntactic"],),
        description="Paper 1: basic elements and subtrees shared with the question",
    ),
    "tree-distance": FeatureGroup(
        "qfsdb.features.tree_distance:compute",
        needs=("statements",),
        uses=(MEASURES["tree-distance"],),
        description="Paper 2's tree distances from the question's statements",
    ),
    "style": FeatureGroup(
        "qfsdb.features.style:compute",
        question_free=True,
        description="A sentence's place and grammar, and how typical its words are",
    ),
    "relevance": FeatureGroup(
        "qfsdb.features.relevance:compute",
        description="The question's words in a sentence and its surroundings",
    ),
    "embedding": FeatureGroup(
        "qfsdb.features.embedding:compute",
        version=embedding_model_identity(),
        description="Nearness to the question and to the whole, by embeddings",
    ),
    "reranker": FeatureGroup(
        "qfsdb.features.reranker:compute",
        version=f"{embedding_model_identity()} {reranker_model_identity()} {reader_model_identity()}",
        description="The reranker's score of a sentence's passage, and its chance of holding the answer",
    ),
}
