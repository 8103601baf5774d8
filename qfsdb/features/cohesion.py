"""How a sentence's content words tie it to its document and source (paper 1, section 7.1).

Dprob(w) is the largest P(document | w), and NPProb(w) the largest P(newspaper | w), from counts in the set.

CLUE                          words that also occur in another sentence of the document
MaxD, MinD, SumD, MeanD       of Dprob over the sentence's words
MaxNP, MinNP, SumNP, MeanNP   of NPProb
COS1, COS2                    cosine of the three sentences before with the three after, within the document
CENT1, CENT2                  cosine of the sentence with the rest of its document

Vectors hold counts times Dprob (COS1, CENT1) or NPProb (COS2, CENT2).

Departures: the newspaper is the document's source, and the two means are added.
"""

import numpy as np
from scipy.sparse import csr_array

from qfsdb.text.parsed import DocumentSet, Floats, Integers
from qfsdb.text.tfidf import term_space

_WINDOW = 3


def compute(documents: DocumentSet) -> dict[str, Floats]:
    counts = term_space(documents).counts
    sentences, terms = counts.shape
    rows = np.repeat(np.arange(sentences), np.diff(counts.indptr))

    def summed(values: Floats) -> Floats:
        return np.bincount(rows, values, sentences).astype(float)

    def extreme(choose: np.ufunc, values: Floats) -> Floats:
        filled = np.diff(counts.indptr) > 0
        result = np.zeros(sentences)
        result[filled] = choose.reduceat(values, counts.indptr[:-1][filled])
        return result

    sources = np.unique([document.source for document in documents.documents], return_inverse=True)[1]
    owners = documents.document_of[rows]
    in_document = _count_in_group(counts, owners)
    in_source = _count_in_group(counts, sources[owners])
    in_set = np.bincount(counts.indices, counts.data, terms)
    elsewhere = in_document - counts.data
    before, after = (_window(documents, direction) @ counts for direction in (-1, 1))
    products = before * after, before * before, after * after

    features = {"CLUE": summed(counts.data * (elsewhere > 0))}
    for suffix, number, in_group in (("D", 1, in_document), ("NP", 2, in_source)):
        weights = np.zeros(terms)
        np.maximum.at(weights, counts.indices, in_group / in_set[counts.indices])
        weight = weights[counts.indices]
        total = summed(counts.data * weight)
        # Each entry adds its share of the term's squared weight in the whole document.
        whole = np.bincount(owners, counts.data * in_document * weight**2, len(documents.documents))
        rest = whole[documents.document_of] - summed((in_document**2 - elsewhere**2) * weight**2)
        own = summed((counts.data * weight) ** 2)
        features |= {
            f"Max{suffix}": extreme(np.maximum, weight),
            f"Min{suffix}": extreme(np.minimum, weight),
            f"Sum{suffix}": total,
            f"Mean{suffix}": total / np.maximum(summed(counts.data), 1),
            f"COS{number}": _cosine(*(product @ weights**2 for product in products)),
            f"CENT{number}": _cosine(summed(counts.data * elsewhere * weight**2), own, rest),
        }
    return features


def _count_in_group(counts: csr_array, groups: Integers) -> Floats:
    """For each stored entry, its term's count in the whole of its group."""
    cells = np.unique(groups * counts.shape[1] + counts.indices, return_inverse=True)[1]
    return np.bincount(cells, counts.data)[cells].astype(float)


def _window(documents: DocumentSet, direction: int) -> csr_array:
    """Row s marks the sentences of the same document just before s (-1) or just after it (1)."""
    size = len(documents)
    rows = np.repeat(np.arange(size), _WINDOW)
    columns = rows + direction * np.tile(np.arange(1, _WINDOW + 1), size)
    owners = documents.document_of[rows]
    inside = (documents.bounds[owners] <= columns) & (columns < documents.bounds[owners + 1])
    return csr_array((np.ones(inside.sum()), (rows[inside], columns[inside])), shape=(size, size))


def _cosine(dots: Floats, left_squares: Floats, right_squares: Floats) -> Floats:
    lengths = np.sqrt(np.abs(left_squares * right_squares))
    return np.minimum(np.divide(dots, lengths, out=np.zeros(len(dots)), where=dots > 0), 1)
