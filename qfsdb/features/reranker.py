"""How `answer` ranks sentences: the reranker's score of each one's passage, and what goes with it.

Only the passages that search shortlists are scored. Other sentences have the least value of each feature.
See `text.passage_ranking`. Not in either paper.
"""

import numpy as np

from qfsdb.features.table import FeatureTable
from qfsdb.text.parsed import Floats, ParsedTopic
from qfsdb.text.passage_index import passage_index
from qfsdb.text.passage_ranking import Ranking, rank

# Each feature's signal, and its value outside the shortlist.
_FEATURES = {
    "answer_chance": ("chance", 0.0),
    "reranker_passage": ("reranker", -12.0),
    "reranker_attention": ("attention", -4.0),
    "reader_odds": ("reader", -12.0),
    "token_match_passage": ("passage_match", 0.0),
    "token_match_sentence": ("sentence_match", 0.0),
    "token_match_before": ("follows_match", -0.4),
    "stray_paragraph": ("stray", 0.0),
    "document_named": ("named", 0.0),
}


def compute(topic: ParsedTopic) -> dict[str, Floats]:
    size = len(topic.documents)
    features = {name: np.full(size, least) for name, (_, least) in _FEATURES.items()}
    if not size:
        return {**features, "answer_confidence": np.zeros(0)}
    ranking = rank(passage_index(topic.documents), question_text(topic))
    for name, (signal, _) in _FEATURES.items():
        features[name][ranking.sentences] = ranking.signals[signal]
    return {**features, "answer_confidence": np.full(size, ranking.confidence)}


def stored_ranking(features: FeatureTable) -> Ranking:
    """The ranking that `compute` made these features from."""
    sentences = np.flatnonzero(features["answer_chance"])
    signals = {signal: features[name][sentences] for name, (signal, _) in _FEATURES.items()}
    return Ranking(sentences, signals, float(features["answer_confidence"][0]))


def question_text(topic: ParsedTopic) -> str:
    """The title, if there is one, and the question."""
    return " ".join(sentence.text for sentence in topic.query.sentences)
