"""ROUGE of any text, with no database."""

from collections.abc import Sequence

from qfsdb.arguments import check_word_limit
from qfsdb.evaluation.metrics import METRICS
from qfsdb.evaluation.rouge import Score, Scorer, cut


def rouge(
    summary: str,
    references: str | Sequence[str],
    *,
    metrics: str | Sequence[str] = METRICS,
    words: int | None = None,
    stemming: bool = True,
    exceptions: bool = True,
) -> dict[str, Score]:
    """Recall, precision and F1 by metric. A line is a sentence. With `words`, the summary is cut first."""
    check_word_limit(words)
    scorer = Scorer(
        [references] if isinstance(references, str) else references, stemming=stemming, exceptions=exceptions
    )
    return scorer.score(
        cut(summary, words) if words else summary, [metrics] if isinstance(metrics, str) else metrics
    )
