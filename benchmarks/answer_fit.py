"""Fits the weights of `text/passage_ranking.py` to the tuning questions, and prints them.

Later signals depend on the ranking so far, so after a large change, paste the weights in and fit again.
"""

import random
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression

from benchmarks.answers import piles_in, share_held
from benchmarks.corpora import topics_of
from benchmarks.harness import data_folder
from qfsdb.asking.pile import Pile
from qfsdb.text.passage_index import PassageIndex, Postings
from qfsdb.text.passage_ranking import CONFIDENCE_WEIGHTS, WEIGHTS, Ranking, rank
from qfsdb.text.question_parts import subject

TUNING = [Path(__file__).with_name("questions") / name for name in ("manuals.json", "prose.json")]
RIDGE = 3.0
# A key that no weights could find must not steer them.
HOPELESS = 0.002
# The keys are only some of the sentences that answer, so the fit is too sure of its favourites.
SOFTENING = 0.75
WRONGLY_DECLINED = 0.04
EXCERPT_EVERY, ELSEWHERE_EVERY, MOST_BESIDE = 2, 12, 3
TEXTS_OF_A_CORPUS, QUESTIONS_OF_A_TEXT = 8, 4


class Case(NamedTuple):
    """`holders` has a row for each key, which marks the ranking's sentences that hold it."""

    kind: str
    is_answerable: bool
    ranking: Ranking
    holders: np.ndarray = np.empty(0)


def pile_cases(index: PassageIndex, questions: list[dict]) -> Iterator[Case]:
    """Each question on the whole pile, and some on a few passages, as many users' files are short."""
    choices = random.Random(0)
    for number, asked in enumerate(questions):
        question, keys = asked["question"], asked["keys"]
        ranking = rank(index, question)
        texts = [index.documents[each].sentences[at] for each, at in map(index.locate, ranking.sentences)]
        holders = np.array([[share_held([key], text) for text in texts] for key in keys])
        yield Case("pile", bool(keys), ranking, holders)
        if number % EXCERPT_EVERY == 0 and (holders.any() or not keys):
            near = ranking.sentences[(holders.any(axis=0) if keys else ranking.signals["chance"]).argmax()]
            places = {near: bool(keys)}
            if number % ELSEWHERE_EVERY == 0:
                places[(near + index.first_sentences[-1] // 2) % index.first_sentences[-1]] = False
            for sentence, is_answerable in places.items():
                excerpt = excerpt_around(index, sentence, choices.randint(0, MOST_BESIDE))
                yield Case("excerpt", is_answerable, rank(excerpt, question))


def excerpt_around(index: PassageIndex, sentence: int, beside: int) -> PassageIndex:
    number, at = index.locate(sentence)
    document = index.documents[number]
    middle = sum(passage.stop <= at for passage in document.passages[:-1])
    passages = document.passages[max(middle - beside, 0) : middle + beside + 1]
    kept = slice(passages[0].start, passages[-1].stop)
    excerpt = replace(document, sentences=document.sentences[kept], paragraphs=document.paragraphs[kept])
    return PassageIndex([excerpt], [Postings.of(excerpt)])


def corpus_cases(path: Path) -> Iterator[Case]:
    """Questions about meetings and stories, whose answers are spread out and so look weaker than a manual's."""
    by_text = [list(topics) for _, topics in groupby(topics_of(path), lambda topic: topic.documents)]
    for topics in random.Random(0).sample(by_text, TEXTS_OF_A_CORPUS):
        index = Pile.of(topics[0].documents).index
        for question in [each.question for each in topics if subject(each.question)][:QUESTIONS_OF_A_TEXT]:
            yield Case(path.parent.name, True, rank(index, question))


def ranking_weights(cases: list[Case]) -> dict[str, float]:
    """Those under which each key is likeliest to be drawn."""
    cases = [case for case in cases if case.holders.size]
    tables = [np.column_stack([case.ranking.signals[name] for name in WEIGHTS]) for case in cases]
    spread = np.concatenate(tables).std(axis=0)

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        total, slope = RIDGE * weights @ weights, 2 * RIDGE * weights
        for case, table in zip(cases, tables):
            chance = softmax(table @ (weights / spread))
            found = case.holders @ chance
            total -= np.log(found + HOPELESS).mean()
            pulls = chance * (case.holders - found[:, None]) / (found[:, None] + HOPELESS)
            slope -= pulls.mean(axis=0) @ table / spread
        return total, slope

    return dict(zip(WEIGHTS, SOFTENING * minimize(loss, np.zeros(len(WEIGHTS)), jac=True).x / spread))


def confidence_weights(cases: list[Case]) -> dict[str, float]:
    """By logistic regression, with the threshold set to decline a given share of the answerable questions."""
    names = [name for name in CONFIDENCE_WEIGHTS if name != "base"]
    table = np.array([[case.ranking.grounds[name] for name in names] for case in cases], dtype=float)
    is_answerable = np.array([case.is_answerable for case in cases])
    spread = table.std(axis=0)
    weights = LogisticRegression(max_iter=1000).fit(table / spread, is_answerable).coef_[0] / spread
    base = -np.quantile(table[is_answerable] @ weights, WRONGLY_DECLINED)
    return {"base": base, **dict(zip(names, weights))}


def all_cases(data: Path) -> Iterator[Case]:
    for file in TUNING:
        for folder, questions in piles_in(file):
            yield from pile_cases(Pile(folder).index, questions)
    yield from corpus_cases(data / "qmsum" / "train")
    yield from corpus_cases(data / "squality" / "train.jsonl")


if __name__ == "__main__":
    cases = list(all_cases(data_folder(__doc__)))
    for fitted in (ranking_weights(cases), confidence_weights(cases)):
        print({name: round(float(weight), 2) for name, weight in fitted.items()})
