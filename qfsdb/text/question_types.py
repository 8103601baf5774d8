"""Types a question as fact, opinion or narrative (Schilder et al., section 4.1), and finds sentences of each type.

The paper only names the types. Here a question's words decide, so its statement has the same type.
"""

import re
from typing import Literal

import numpy as np

from qfsdb.text.granularity import detail, earliness, typicality
from qfsdb.text.parsed import DocumentSet, Floats, Sentence, memoized
from qfsdb.text.question_terms import speakers
from qfsdb.text.reformulation.words import word_set

QuestionType = Literal["fact", "opinion", "narrative"]


_ASKS_OPINION = word_set(
    """agree argue argument attitude belief believe controversy criticism criticize debate disagree feel feeling
    objection opinion oppose prefer preference propose react reaction recommend should stance suggest suggestion
    think view viewpoint"""
)
_ASKS_NARRATIVE = word_set(
    """biography career chronology event evolution evolve happen history journey plot storyline timeline
    unfold"""
)
_ATTRIBUTES = _ASKS_OPINION | word_set(
    "accord blame claim complain condemn doubt fear hope insist praise say tell urge warn welcome worry"
)


def question_type(question: Sentence) -> QuestionType:
    if not _ASKS_OPINION.isdisjoint(question.lemmas):
        return "opinion"
    return "fact" if _ASKS_NARRATIVE.isdisjoint(question.lemmas) else "narrative"


@memoized
def type_fits(documents: DocumentSet) -> dict[QuestionType, Floats]:
    """How far each sentence is of each type, from 0 to 1.

    Writers state their main facts first (section 4.2), often with names or numbers. An opinion belongs to someone:
    it is spoken or attributed. Narrative is about the people and things that the documents follow, which the gap
    rewards already, so it counts for a third.
    """
    is_attributed = np.array([not _ATTRIBUTES.isdisjoint(each.lemmas) for each in documents.sentences], float)
    return {
        "fact": 0.9 * earliness(documents) + 0.1 * detail(documents),
        "opinion": np.maximum(is_attributed, np.array(speakers(documents)) != ""),
        "narrative": typicality(documents) / 3,
    }


def said_by_others(question: Sentence, documents: DocumentSet) -> np.ndarray:
    """If the question names some of a transcript's speakers, marks the sentences of all the rest."""
    speaker_of = speakers(documents)
    named = {
        each
        for each in set(speaker_of)
        if each and re.search(rf"\b{re.escape(each)}\b", question.text, re.IGNORECASE if len(each) > 1 else 0)
    }
    return np.array([bool(named) and each not in named for each in speaker_of])
