"""How near a sentence and its surroundings are to the question and to the whole, by embeddings.

Centred cosines take the documents' mean vector from the question first. What is left is the aspect that
it asks about, without the subject that every sentence shares. Not in either paper.

The encoder reads every question, and small sets of documents. A large set gets rough vectors, which served
`coverage` as well there on the training splits.
"""

import numpy as np

from qfsdb.base.softmax import softmax
from qfsdb.features.signals import standardized, windows
from qfsdb.text.embeddings import sentence_vectors, unit
from qfsdb.text.parsed import DocumentSet, Floats, ParsedTopic, memoized
from qfsdb.text.rough_embeddings import rough_vectors

VERSION = 2

_MOST_WORDS_ENCODED = 2000
# Gives rough vectors' cosines with a question the spread of the encoder's, so that one model serves both.
_ROUGH_SCALE = 1.4


def compute(topic: ParsedTopic) -> dict[str, Floats]:
    documents = topic.documents
    vectors = vectors_of(documents)
    around = windows(documents)
    question, centre = question_vector(topic), _centre(documents)
    cosine = question_cosines(topic)
    nearby = {name: standardized(window.mean(cosine)) for name, window in around.items()}
    aspect = standardized(vectors @ (question - (question @ unit(centre)) * unit(centre)))
    closest = np.max(vectors @ sentence_vectors(topic.query).T, axis=1, initial=0)

    attention = softmax(standardized(cosine) + nearby["passage"] + np.log1p(documents.word_counts))
    focus = attention.astype(np.float32) @ vectors
    feedback = standardized(vectors @ (focus - centre))
    centrality = standardized(vectors @ centre)
    return {
        "embedding_cosine": cosine,
        "embedding_z": standardized(cosine),
        "embedding_below_best": cosine - cosine.max(initial=0),
        "embedding_closest": closest,
        **{f"embedding_{name}": values for name, values in nearby.items()},
        "embedding_aspect": aspect,
        "embedding_aspect_passage": standardized(around["passage"].mean(aspect)),
        "embedding_centrality": centrality,
        "embedding_centrality_passage": standardized(around["passage"].mean(centrality)),
        "embedding_focus": standardized(vectors @ focus),
        "embedding_feedback": feedback,
        "embedding_feedback_passage": standardized(around["passage"].mean(feedback)),
        "embedding_feedback_section": standardized(around["section"].mean(feedback)),
        "embedding_best": np.full(len(documents), cosine.max(initial=0)),
    }


def vectors_of(documents: DocumentSet) -> Floats:
    is_small = documents.word_counts.sum() <= _MOST_WORDS_ENCODED
    return sentence_vectors(documents) if is_small else _ROUGH_SCALE * rough_vectors(documents)


def question_vector(topic: ParsedTopic) -> Floats:
    """The title and the question's sentences as one vector."""
    return unit(sentence_vectors(topic.query).sum(axis=0))


@memoized
def question_cosines(topic: ParsedTopic) -> Floats:
    return (vectors_of(topic.documents) @ question_vector(topic)).astype(np.float64)


@memoized
def _centre(documents: DocumentSet) -> Floats:
    weights = documents.word_counts / max(documents.word_counts.sum(), 1)
    return weights.astype(np.float32) @ vectors_of(documents)
