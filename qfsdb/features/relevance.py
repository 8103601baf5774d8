"""How near a sentence and its surroundings are to the question, by the words that they share.

A stretch of text matches by the sum over the question's terms of idf x count / (count + 1), as in BM25,
over the sum of idf. The idf is over passages, so a word that is everywhere, as a collection's subject
is, counts for little beside the word that picks out an aspect of it. Not in either paper.
"""

import numpy as np

from qfsdb.base.softmax import softmax
from qfsdb.features.signals import share_of_best, standardized, windows
from qfsdb.text.parsed import Floats, ParsedTopic, memoized
from qfsdb.text.question_terms import question_terms
from qfsdb.text.tfidf import query_cosines, term_space


def compute(topic: ParsedTopic) -> dict[str, Floats]:
    documents = topic.documents
    terms = question_terms(topic)
    match = term_matches(topic)
    vectors = term_space(documents).vectors
    around = windows(documents)

    # Feedback: the words of the best passages find sentences that answer in other words than the question's.
    attention = softmax(6 * share_of_best(match["sentence"] + match["near"] + match["passage"]))
    contrast = vectors.T @ (attention - attention.sum() / max(len(documents), 1))
    feedback = standardized(vectors @ contrast)
    everywhere = np.ones(len(documents))
    return {
        "question_cosine": query_cosines(topic),
        **{f"match_{name}": values for name, values in match.items()},
        **{f"match_{name}_of_best": share_of_best(values) for name, values in match.items()},
        "match_passage_z": standardized(match["passage"]),
        "match_density": standardized(around["section"].mean(match["near"] ** 2)),
        "feedback": feedback,
        "feedback_passage": standardized(around["passage"].mean(feedback)),
        "named_speaker": terms.named_speaker,
        "other_speaker": terms.named_speaker.max(initial=0) - terms.named_speaker,
        "question_terms": everywhere * np.log1p(terms.found.sum()),
        "question_generic": everywhere * (not terms.found.any()),
    }


@memoized
def term_matches(topic: ParsedTopic) -> dict[str, Floats]:
    """From 0 to 1, for the `sentence` itself and for each of its windows."""
    documents = topic.documents
    terms = question_terms(topic)
    around = windows(documents)
    match = {name: np.zeros(len(documents)) for name in ("sentence", *around)}
    total = 0.0
    for term in np.flatnonzero(terms.found):
        counts = terms.counts[:, [term]].toarray()[:, 0]
        totals = {"sentence": counts, **{name: window.total(counts) for name, window in around.items()}}
        idf = 0.2 - np.log(np.mean(totals["near"] > 0))
        for name, count in totals.items():
            match[name] += idf * count / (count + 1)
        total += idf
    return {name: values / (total or 1) for name, values in match.items()}
