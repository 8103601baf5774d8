"""The grounds for believing that the documents answer a question at all."""

import re

import numpy as np

from qfsdb.backends import encoder
from qfsdb.text.model_signals import SENTENCE_TOKENS, Match
from qfsdb.text.passage_index import PassageIndex
from qfsdb.text.question_parts import is_plain, subject, typed_words
from qfsdb.text.shortlist import Signals

# Few passages are no sample of a subject, so `on_subject` has half its weight at this many.
_FEW_PASSAGES, _USUAL_COSINE = 50, 0.15
_DOUBTFUL_ODDS = -5.0
_MOST_ABSENT = 3
_NAME = re.compile(r"(?<=[\w,] )\w*[A-Z]\w+")


def grounds(index: PassageIndex, question: str, signals: Signals, match: Match) -> dict[str, float]:
    absent = absent_words(index, question)
    usual = index.usual_vector() @ encoder.encode([question], SENTENCE_TOKENS)[0]
    names = [] if question.isupper() or question.istitle() else _NAME.findall(question)
    lacks_name = any(word.startswith(name) for name in names for word in absent)
    odds = float(signals["chance"] @ signals["reader"])
    if lacks_name:  # the reader passes over a name that it does not find, and answers the rest
        odds = min(odds, _DOUBTFUL_ODDS)
    elif not is_plain(question):  # it learned from plain ones, so for others its silence says little
        odds = max(odds, _DOUBTFUL_ODDS)
    return {
        "base": 1.0,
        "reader": odds,
        "match": float(signals["passage_match"].max()),
        "cosine": float(signals["sentence_cosine"].max()),
        "worst_match": match.weakest,
        "words_together": index.most_together(list(subject(question))),
        "lacks_name": lacks_name,
        # A question that is near every passage may be only on the subject.
        "on_subject": (float(usual) - _USUAL_COSINE) * len(index) / (len(index) + _FEW_PASSAGES),
        # One word that occurs nowhere may be a paraphrase, but several seldom are.
        "share_absent": len(absent) / max(len(subject(question)), 1),
        "absent": min(len(absent), _MOST_ABSENT),
        # A long question matches less closely.
        "length": float(np.log(np.clip(match.tokens, 7, 30))),
    }


def absent_words(index: PassageIndex, question: str) -> list[str]:
    """The words of the question's subject that occur nowhere, in any form, as they were typed."""
    return [word for word in typed_words(question) if not all(map(index.frequency, subject(word)))]
