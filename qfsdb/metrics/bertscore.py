"""`bertscore` (Zhang et al. 2020), as the bert-score package gives it with no IDF weights and no rescaling.

Each token is matched with the other text's most similar one, by cosine. Recall is the mean over the reference's
tokens, and precision over the summary's. Each statistic takes its own best reference. A text is cut to what the
model takes, which is 512 tokens for most.
"""

from functools import lru_cache

import numpy as np

from qfsdb.backends.pretrained import pinned
from qfsdb.backends.token_vectors import TokenVectors, token_vectors
from qfsdb.metrics.values import Candidate, Scores, ScoringTopic, recall_precision_f1

# A reference of 250 words takes 0.7 MB with the default model.
_reference_vectors = lru_cache(512)(token_vectors)


def score(summary: Candidate, topic: ScoringTopic, *, model: str, layer: int) -> Scores:
    model = pinned(model)
    said = (_reference_vectors if summary.is_reference else token_vectors)(model, layer, summary.text)
    each = [_against(said, _reference_vectors(model, layer, reference)) for reference in topic.references]
    return Scores({statistic: max(values[statistic] for values in each) for statistic in each[0]})


def _against(summary: TokenVectors, reference: TokenVectors) -> dict[str, float]:
    if not (summary.is_word.any() and reference.is_word.any()):
        return recall_precision_f1(0.0, 0.0)
    cosines = summary.vectors.astype(np.float32) @ reference.vectors.astype(np.float32).T
    recall = cosines.max(axis=0)[reference.is_word].mean()
    precision = cosines.max(axis=1)[summary.is_word].mean()
    return recall_precision_f1(min(float(recall), 1.0), min(float(precision), 1.0))
