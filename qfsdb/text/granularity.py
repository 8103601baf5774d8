"""How far each sentence is at the level of detail that a topic asks for (Schilder et al., section 2).

A specific answer goes into the passages that dwell on the question's subject, and gives names, dates and numbers.
A general one has few of those, is about what the documents as a whole are about, and comes early, where writers
put their overview.
"""

from itertools import pairwise

import numpy as np

from qfsdb.text.parsed import DocumentSet, Floats, ParsedTopic
from qfsdb.text.tfidf import query_cosines, term_space

# Chosen on QMSum's training split. A sentence's pull on another falls by e over `_REACH` sentences.
_REACH = 20
_PASSAGE, _DETAIL, _OVERVIEW = 0.7, 0.07, 0.05


def granularity_lift(topic: ParsedTopic) -> Floats:
    """The share of the range of the matches that each sentence gains; 0 unless `general` or `specific` is asked."""
    documents = topic.documents
    if topic.granularity.lower() == "specific":
        return _PASSAGE * _spread(query_cosines(topic) ** 2, documents) + _DETAIL * detail(documents)
    if topic.granularity.lower() == "general":
        return _OVERVIEW * (1 - detail(documents) + typicality(documents) + earliness(documents)) / 3
    return np.zeros(len(documents))


def _spread(values: Floats, documents: DocumentSet) -> Floats:
    """Sums the values around each sentence within its document, over the highest such sum."""
    side = 3 * _REACH
    pull = np.exp(-np.abs(np.arange(-side, side + 1)) / _REACH)
    sums = np.zeros(len(values))
    for start, end in pairwise(np.unique(documents.bounds)):
        sums[start:end] = np.convolve(values[start:end], pull)[side:-side]
    return sums / (sums.max() or 1)


def earliness(documents: DocumentSet) -> Floats:
    """1 for a document's first sentence, a half for its second, and so on."""
    return 1 / (1 + documents.position_in_document)


def detail(documents: DocumentSet) -> Floats:
    """0 for a sentence with no name, date or number, and 1 for one with two or more."""
    entities = np.array(["".join(sentence.entities).count("B-") for sentence in documents.sentences])
    return np.minimum(entities / 2, 1)


def typicality(documents: DocumentSet) -> Floats:
    """Each sentence's TF-IDF cosine with the whole set, over the highest."""
    vectors = term_space(documents).vectors
    cosines = vectors @ vectors.sum(axis=0)
    return np.asarray(cosines / cosines.max(initial=1))
