"""ROUGE's speed, from raw text to scores."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from rouge_score_rs.rouge_scorer import RougeScorer

from benchmarks.corpora import topics_of
from benchmarks.harness import Row, Target, cpu_seconds
from benchmarks.rouge_perl import Case, perl_scores
from benchmarks.rouge_texts import extracts
from qfsdb.metrics.rouge.scorer import Score, Scorer
from qfsdb.metrics.rouge.vocabulary import vocabulary

BEST = ("rouge-1-best", "rouge-2-best", "rouge-l-best")
POOLED = ("rouge-1-pooled", "rouge-2-pooled", "rouge-su4-pooled")
REPEATS = 15


def score_afresh(cases: Sequence[Case], metrics: Sequence[str]) -> list[dict[str, Score]]:
    """Starts with no stem remembered and no reference prepared."""
    vocabulary.cache_clear()
    return [Scorer(references).score(summary, metrics) for summary, references in cases]


def rows(data: Path) -> Iterator[Row]:
    """Scores a 250-word passage against the 4 references of each SQuALITY dev question."""
    cases = list(extracts(topics_of(data / "squality" / "dev.jsonl"), 250))
    size = f"{len(cases)} summaries, 4 references each, one core"
    peer = RougeScorer(["rouge1", "rouge2", "rougeL"], use_stemmer=True)

    def peer_scores() -> list[dict]:
        return [peer.score_multi(references, summary) for summary, references in cases]

    for ours, theirs in zip(score_afresh(cases, BEST), peer_scores(), strict=True):
        assert [score.f1 for score in ours.values()] == [score.fmeasure for score in theirs.values()]
    yield Row(
        f"ROUGE 1, 2 and L, stemmed, {size}",
        cpu_seconds(lambda: score_afresh(cases, BEST), REPEATS),
        "rouge-score-rs",
        cpu_seconds(peer_scores, REPEATS),
        Target(faster=2),
    )

    perl, perl_seconds = perl_scores(cases, "-n 2 -x -m -2 4 -u")
    for ours, theirs in zip(score_afresh(cases, POOLED), perl, strict=True):
        assert list(ours.values()) == list(theirs.values())
    seconds = cpu_seconds(lambda: score_afresh(cases, POOLED), REPEATS)
    yield Row(f"ROUGE 1, 2 and SU4, {size}", seconds, "ROUGE-1.5.5", perl_seconds, Target(faster=2))
