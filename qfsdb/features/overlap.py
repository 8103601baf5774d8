"""Word overlap with the query (paper 1, section 7.2), over lemmas without stop words.

NGRAM1 to NGRAM4   the share of the query's distinct n-grams that the sentence holds
LCS, WLCS          Lin's (2004) F-measure with beta = 1; for WLCS a run of k matches weighs k^1.2

The query is the title and the question. No n-gram crosses the end of one of its sentences, and LCS and WLCS
take the query sentence that fits best.
"""

from itertools import chain

import numpy as np

from qfsdb.features.overlap_kernel import weighted_lcs
from qfsdb.text.parsed import DocumentSet, Floats, Integers, ParsedTopic, memoized
from qfsdb.text.tfidf import term_space

_RUN_EXPONENT = 1.2


def compute(topic: ParsedTopic) -> dict[str, Floats]:
    terms, bounds = _terms(topic.documents)
    columns = term_space(topic.documents).columns
    # The query's lemmas are numbered from 1, and every other word is 0.
    numbers: dict[str, int] = {}
    queries = [
        [numbers.setdefault(lemma, len(numbers) + 1) for lemma in lemmas]
        for lemmas in topic.query.content_lemmas
        if lemmas
    ]
    number_of_term = np.zeros(len(columns), dtype=np.int64)
    for lemma in numbers.keys() & columns.keys():
        number_of_term[columns[lemma]] = numbers[lemma]
    words = number_of_term[terms]
    return {
        **{f"NGRAM{n}": _recall(words, bounds, queries, n) for n in range(1, 5)},
        "LCS": _f_measure(words, bounds, queries, 1.0),
        "WLCS": _f_measure(words, bounds, queries, _RUN_EXPONENT),
    }


@memoized
def _terms(documents: DocumentSet) -> tuple[Integers, Integers]:
    columns = term_space(documents).columns
    terms = np.fromiter(map(columns.__getitem__, chain.from_iterable(documents.content_lemmas)), np.int64)
    return terms, np.cumsum([0, *map(len, documents.content_lemmas)])


def _recall(words: Integers, bounds: Integers, queries: list[list[int]], n: int) -> Floats:
    wanted = {tuple(query[start : start + n]) for query in queries for start in range(len(query) - n + 1)}
    starts = np.flatnonzero(words)
    sentences = np.searchsorted(bounds, starts, side="right") - 1
    fits = starts + n <= bounds[sentences + 1]
    ngrams = words[starts[fits, None] + np.arange(n)]
    complete = ngrams.all(axis=1)
    found = set(zip(sentences[fits][complete].tolist(), map(tuple, ngrams[complete].tolist())))
    hits = np.array([sentence for sentence, ngram in found if ngram in wanted], dtype=np.int64)
    return np.bincount(hits, minlength=len(bounds) - 1) / max(len(wanted), 1)


def _f_measure(words: Integers, bounds: Integers, queries: list[list[int]], exponent: float) -> Floats:
    best = np.zeros(len(bounds) - 1)
    for query in queries:
        weight = weighted_lcs(words, bounds, np.array(query), np.arange(len(query) + 1) ** exponent)
        # Recall and precision are this length over the query's and the sentence's.
        length = weight ** (1 / exponent)
        best = np.maximum(best, 2 * length / (len(query) + np.diff(bounds)))
    return best
