"""Checks every ROUGE measure against ROUGE-1.5.5 and rouge-score on real summaries. Exits 1 on a miss."""

import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from rouge_score.rouge_scorer import RougeScorer

from benchmarks.corpora import topics_of
from benchmarks.harness import data_folder
from benchmarks.rouge_perl import Case, exception_lines, perl_scores
from benchmarks.rouge_texts import extracts
from qfsdb.metrics.rouge.names import METRICS, rouge_metric
from qfsdb.metrics.rouge.scorer import Score, Scorer, cut
from qfsdb.metrics.rouge.tokens import irregular_forms

TOLERANCE = 0.00002
PERL_MEASURES = [measure for measure, convention in map(rouge_metric, METRICS) if convention == "pooled"]
PACKAGE_NAMES = {"rouge1": "1", "rouge2": "2", "rougeL": "l", "rougeLsum": "lsum"}


def real_cases(data: Path) -> list[Case]:
    """Extracts of stories, meetings and health pages, and people's summaries against other people's."""
    stories = list(extracts(topics_of(data / "squality" / "dev.jsonl"), 250))
    people = [Case(cut(references[0], 250), references[1:]) for _, references in stories]
    meetings = list(extracts(topics_of(data / "qmsum" / "val.jsonl"), 80))
    health = list(extracts(topics_of(data / "mediqa" / "validation.jsonl"), 150))
    return stories[::3] + people[1::2] + meetings[::3] + health


def perl_values(cases: list[Case]) -> Iterator[dict[str, Score]]:
    """The script does not jackknife: as NIST did, we run it on each set that leaves a reference out."""
    runs = []
    for summary, references in cases:
        fewer = [[*references[:at], *references[at + 1 :]] for at in range(len(references))]
        runs.append([Case(summary, kept) for kept in (references, *fewer) if kept])
    scores = iter(perl_scores([case for run in runs for case in run])[0])
    for run in runs:
        pooled, *fewer_scores = (next(scores) for _ in run)
        values = {}
        for measure in PERL_MEASURES:
            values[f"rouge-{measure}-pooled"] = pooled[measure]
            values[f"rouge-{measure}"] = Score(
                *np.mean([s[measure] for s in fewer_scores or [pooled]], axis=0)
            )
        yield values


def package_values(cases: list[Case]) -> Iterator[dict[str, Score]]:
    scorer = RougeScorer(list(PACKAGE_NAMES), use_stemmer=True)
    for summary, references in cases:
        yield {
            f"rouge-{PACKAGE_NAMES[name]}-best": Score(score.recall, score.precision, score.fmeasure)
            for name, score in scorer.score_multi(references, summary).items()
        }


def exceptions_agree() -> bool:
    theirs = dict(line.split()[:2] for line in exception_lines().splitlines())
    return irregular_forms() == {
        form: base for form, base in theirs.items() if re.fullmatch("[a-z0-9]{4,}", form)
    }


def main() -> None:
    cases = real_cases(data_folder(__doc__))
    gaps = defaultdict(list)
    for case, perl, package in zip(cases, perl_values(cases), package_values(cases), strict=True):
        ours = Scorer(case.references, split_prose=False).score(case.summary)
        for name, theirs in (perl | package).items():
            gaps[name].append(np.abs(np.subtract(ours[name], theirs)))
    several = sum(len(case.references) > 1 for case in cases)
    print(f"Largest differences over {len(cases)} summaries, {several} of them with several references:\n")
    print("| Metric | Recall | Precision | F1 |\n|---|---|---|---|")
    for name, values in gaps.items():
        print(f"| {name} | {' | '.join(f'{gap:.6f}' for gap in np.max(values, axis=0))} |")
    print(f"\nException lists are the same: {exceptions_agree()}")
    if not (len(cases) >= 200 and np.max(list(gaps.values())) <= TOLERANCE and exceptions_agree()):
        sys.exit(f"Failed: 200 summaries or more must agree to {TOLERANCE:.5f}, with the same exceptions")


if __name__ == "__main__":
    main()
