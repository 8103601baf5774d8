"""TF-IDF vectors of sentences: lemmas without stop words, with IDF over a document set's sentences."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from scipy.sparse import csr_array

from qfsdb.text.parsed import DocumentSet, Floats, ParsedTopic, memoized


@dataclass(frozen=True)
class TermSpace:
    """`counts` and `vectors` have a row a sentence; the rows of `vectors` have length 1, or 0."""

    columns: dict[str, int]
    counts: csr_array
    idf: Floats
    vectors: csr_array

    def project(self, texts: Sequence[Sequence[str]]) -> csr_array:
        """Vectors of other lemma lists. A lemma that the set lacks has no column but adds to the length."""
        columns = dict(self.columns)
        counts = _count(texts, columns)
        unseen = _idf(np.zeros(len(columns) - len(self.columns)), self.counts.shape[0])
        return _unit_vectors(counts, np.concatenate([self.idf, unseen]))[:, : len(self.columns)]


@memoized
def term_space(documents: DocumentSet) -> TermSpace:
    columns: dict[str, int] = {}
    counts = _count(documents.content_lemmas, columns)
    idf = _idf(np.bincount(counts.indices, minlength=len(columns)), len(documents))
    return TermSpace(columns, counts, idf, _unit_vectors(counts, idf))


@memoized
def query_cosines(topic: ParsedTopic) -> Floats:
    """Each sentence's cosine with the title and question taken as one text."""
    space = term_space(topic.documents)
    query = space.project([list(chain.from_iterable(topic.query.content_lemmas))])
    return np.asarray(space.vectors @ query.toarray()[0])


def _count(texts: Sequence[Sequence[str]], columns: dict[str, int]) -> csr_array:
    indices = [columns.setdefault(lemma, len(columns)) for text in texts for lemma in text]
    bounds = np.cumsum([0, *map(len, texts)])
    counts = csr_array(
        (np.ones(len(indices)), np.array(indices, dtype=np.int64), bounds), shape=(len(texts), len(columns))
    )
    counts.sum_duplicates()
    return counts


def _idf(sentence_frequency: Floats | np.ndarray, sentences: int) -> Floats:
    return np.log((1 + sentences) / (1 + sentence_frequency)) + 1


def _unit_vectors(counts: csr_array, idf: Floats) -> csr_array:
    weights = counts.data * idf[counts.indices]
    rows = np.repeat(np.arange(counts.shape[0]), np.diff(counts.indptr))
    lengths = np.sqrt(np.bincount(rows, weights**2, counts.shape[0]))
    return csr_array((weights / lengths[rows], counts.indices, counts.indptr), shape=counts.shape)
