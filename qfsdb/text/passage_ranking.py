"""Gives each sentence of the best passages its chance of holding the answer.

A sentence's log chance is a weighted sum of signals. They come in rounds, since the costly ones are had only
for what is likeliest so far. A part of the question that is answered in another place than the rest is ranked
by itself, so that it too is served.
"""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from qfsdb.base.softmax import softmax
from qfsdb.text import model_signals
from qfsdb.text.answerability import grounds
from qfsdb.text.parsed import Floats, Integers
from qfsdb.text.passage_index import PassageIndex
from qfsdb.text.passages import terms_of
from qfsdb.text.question_parts import parts, stands_alone
from qfsdb.text.sentence_cues import cues
from qfsdb.text.shortlist import Shortlist, Signals

VERSION = 5

SHORTLIST = 28
# A part that matches this much better elsewhere has its own best sentence raised to a share of the best chance.
_BETTER_ELSEWHERE, _SHARE_OF_WHOLE_QUESTION, _SHARE_OF_OTHER_PART = 0.13, 0.8, 0.35
_SHARE_IF_CLOSEST = 0.6
# Below this share of the best chance, one neighbour lends as little as another.
_NEGLIGIBLE = 0.02

# Both tables come from `benchmarks.answer_fit`.
WEIGHTS = {
    "passage_match": 6.21,
    "section_match": 4.76,
    "sentence_match": 2.57,
    "follows_match": 2.33,
    "reranker_rank": -0.26,
    "section_reranker": 0.11,
    "attention": 0.35,
    "reader": 0.23,
    "sentence_cosine": 0.6,
    "stray": -0.19,
    "named": 0.03,
    "row_named": 1.28,
    "listing": -1.15,
    "restates": -1.45,
    "length": 0.05,
    "scrap": -0.41,
    "letters": 1.17,
    "code": -1.51,
    "item": 0.11,
    "asks": -2.36,
    "announces": -0.65,
    "amount": 1.66,
    "method": 0.52,
    "cause": 0.49,
    "shared_terms": 0.39,
    "after_likely": 0.09,
    "lead_in": 0.13,
}
CONFIDENCE_WEIGHTS = {
    "base": -7.65,
    "reader": 0.38,
    "absent": -0.54,
    "match": 5.46,
    "cosine": 3.57,
    "worst_match": 2.81,
    "words_together": 1.96,
    "share_absent": 2.2,
    "lacks_name": -1.26,
    "on_subject": -4.46,
    "length": 1.93,
}


@dataclass(frozen=True)
class Ranking:
    """`signals` have a value for each of `sentences`, and among them is `chance`, which sums to 1.

    `confidence` is the log odds that the documents answer the question at all: a weighted sum of `grounds`.
    """

    sentences: Integers
    signals: Signals
    confidence: float
    grounds: Mapping[str, float] = field(default_factory=dict)


def rank(index: PassageIndex, question: str, size: int = SHORTLIST) -> Ranking:
    """Ranks the sentences of about `size` passages. The index must have one."""
    queries = [question, *parts(question)]
    shortlist = Shortlist(index, question, queries[1:], size)
    match, *others = model_signals.matches(shortlist, queries)
    of_parts = {part: each.signals for part, each in zip(queries[1:], others)}
    signals = cues(shortlist, question) | match.signals | model_signals.reranked(shortlist, question)
    signals |= model_signals.read(shortlist, question, _chances(signals, of_parts))
    signals |= _from_neighbours(shortlist, question, _chances(signals, {}))
    signals |= model_signals.read_alone(shortlist, queries, _chances(signals, of_parts))
    signals["chance"] = _carried_on(_chances(signals, of_parts), signals)
    found = grounds(index, question, signals, match)
    confidence = sum(weight * found[name] for name, weight in CONFIDENCE_WEIGHTS.items())
    return Ranking(shortlist.sentences, signals, confidence, found)


def _chances(signals: Signals, of_parts: dict[str, Signals]) -> Floats:
    """Chances by the signals so far, raised for the best sentences of any part that is answered somewhere else."""
    scores = _scores(signals)
    chance = softmax(scores)
    for text, part in of_parts.items():
        # A part may lean on the rest of the question for its subject, so the whole still counts.
        own = softmax(_scores(part) + 0.1 * scores - signals.get("stray", 0))
        served = part["passage_match"][chance >= 0.5 * chance.max()].max()
        if part["passage_match"][own.argmax()] > served + _BETTER_ELSEWHERE:
            share = _SHARE_OF_WHOLE_QUESTION if stands_alone(text) else _SHARE_OF_OTHER_PART
            chance = np.maximum(
                chance, share * chance.max() * np.where(own >= 0.3 * own.max(), own / own.max(), 0)
            )
    return np.asarray(chance / chance.sum())


def _carried_on(chance: Floats, signals: Signals) -> Floats:
    """Gives each sentence at least its share of the chance of the one before, whose point it may finish.

    The reader may find a name in one sentence, and it is the next that says what was asked of that name.
    """
    chance, shares = chance.copy(), signals["goes_on"].copy()
    if shares[closest := signals["sentence_match"].argmax()]:
        shares[closest] = max(shares[closest], _SHARE_IF_CLOSEST)
    for at in np.flatnonzero(shares):
        chance[at] = max(chance[at], shares[at] * chance[at - 1])
    return np.asarray(chance / chance.sum())


def _from_neighbours(shortlist: Shortlist, question: str, chance: Floats) -> Signals:
    """What likely sentences lend to others: they may state a problem that the next solves, or introduce a list."""
    shares = chance / chance.max()
    before = np.zeros(len(chance))
    for row in shortlist.followers:
        before[row] = (before[row - 1] + shares[row - 1]) / 2
    # A paragraph introduces by its last sentence.
    ends: dict[object, float] = {
        (document, document.paragraphs[at]): each for (document, at), each in zip(shortlist.places, shares)
    }
    lead_ins = np.array(
        [ends.get((document, document.block(at).lead_in), 0) for document, at in shortlist.places]
    )
    lent = {
        "after_likely": before,
        "lead_in": lead_ins,
        "shared_terms": _shared_terms(shortlist, question, chance),
    }
    return {name: np.log(_NEGLIGIBLE + values) for name, values in lent.items()}


def _shared_terms(shortlist: Shortlist, question: str, chance: Floats) -> Floats:
    """How far each sentence uses the terms that other likely ones add to the question: these name the answer."""
    asked = set(terms_of(question))
    added = [sorted(terms - asked) for terms in shortlist.terms]
    scales = np.array([len(terms) + 3 for terms in added]) ** -0.5
    holders = defaultdict(list)
    for at, terms in enumerate(added):
        for term in terms:
            holders[term].append(at)
    votes, shared = chance * scales, np.zeros(len(chance))
    for rows, rarity in zip(holders.values(), shortlist.index.rarities(list(holders))):
        shared[rows] += (votes[rows].sum() - votes[rows]) * min(rarity, 5)
    return np.asarray(shared * scales)


def _scores(signals: Signals) -> Floats:
    return np.sum([weight * signals[name] for name, weight in WEIGHTS.items() if name in signals], axis=0)
