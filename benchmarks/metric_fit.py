"""Fits `content` and `support` to people's marks, and gives their agreement when cross-validated by topic."""

from collections.abc import Iterator
from itertools import product
from pathlib import Path

import numpy as np
from scipy.optimize import least_squares
from scipy.stats import spearmanr

from benchmarks.corpora import judged
from benchmarks.harness import data_folder
from qfsdb.metrics.backing import Credits, backing
from qfsdb.metrics.covering import Matches, UnitMatcher, Weights
from qfsdb.metrics.sentence_index import SentenceIndex
from qfsdb.metrics.statements import statement, statements
from qfsdb.metrics.support import statement_score, weighted_mean

# Each set's share of the squared error. The larger set gets more.
SETS = {"haystack": 0.15, "realsumm": 0.85}
FOLDS = 5
RIDGE = 0.01
START = Weights(0, 0, 0, 0, 0, 0, 0, 0.5, 0, 0.5, 0.5, 0.4, 0, 4, 0, 0.5, 0)
# A statement that faithfully joins two sentences must stay backed, so `paired` goes no lower.
CREDITS = [Credits(*each) for each in product((0.6, 0.8), (0, 0.2, 0.4), (0, 0.2))]


def fit_content(data: Path) -> None:
    units, matches, marks = [], [], []
    for name in SETS:
        summaries = judged(data, name)
        topics = sorted({summary["topic"] for summary in summaries})
        for summary in summaries:
            own = [statement(unit["text"]) for unit in summary["units"]]
            units += own
            matches.append(UnitMatcher(own).match(SentenceIndex.of([summary["summary"]])))
            marks += [
                (name, topics.index(summary["topic"]) % FOLDS, unit["people"]) for unit in summary["units"]
            ]
    matcher, matched = UnitMatcher(units), Matches(*map(np.concatenate, zip(*matches)))
    sets, folds, people = map(np.array, zip(*marks))
    scale = sum((sets == name) * np.sqrt(share / np.sum(sets == name)) for name, share in SETS.items())

    def fit(kept: np.ndarray) -> Weights:
        def errors(weights: np.ndarray) -> np.ndarray:
            missed = (matcher.values(matched, Weights(*weights)) - people) * scale
            return np.concatenate([missed[kept], RIDGE * (weights - START)])

        return Weights(*least_squares(errors, START, ftol=1e-5).x.round(2).tolist())

    held_out = np.zeros(len(people))
    for fold in range(FOLDS):
        held_out[folds == fold] = matcher.values(matched, fit(folds != fold))[folds == fold]
    print(f"content, fitted on all: {fit(folds >= 0)}")
    for name in SETS:
        pearson = np.corrcoef(held_out[sets == name], people[sets == name])[0, 1]
        print(f"content on {name}, Pearson over units, cross-validated: {pearson:.3f}")


def faithfulness(answer: dict) -> float:
    return float(np.mean(list(answer["ratings"]["faithfulness"].values())))


def fit_support(data: Path) -> None:
    answers = judged(data, "mtrag")
    people = np.array(list(map(faithfulness, answers)))
    folds = np.unique([answer["topic"] for answer in answers], return_inverse=True)[1] % FOLDS

    def supports(answer: dict) -> Iterator[float]:
        index, known = SentenceIndex.of(answer["documents"]), statement(answer["question"]).terms
        claims = statements(answer["summary"])
        for credits in CREDITS:
            backings = (backing(claim, index, known, credits=credits) for claim in claims)
            yield weighted_mean(statement_score(*each, index) for each in zip(claims, backings))

    values = np.array([list(supports(answer)) for answer in answers])

    def best(kept: np.ndarray) -> int:
        return int(np.argmax([spearmanr(column[kept], people[kept]).statistic for column in values.T]))

    chosen = np.array([best(folds != fold) for fold in range(FOLDS)])
    held_out = values[np.arange(len(answers)), chosen[folds]]
    print(f"support, fitted on all: {CREDITS[best(folds >= 0)]}")
    print(
        f"support on mtrag, Spearman over answers, cross-validated: {spearmanr(held_out, people).statistic:.3f}"
    )


if __name__ == "__main__":
    folder = data_folder(__doc__)
    fit_content(folder)
    fit_support(folder)
