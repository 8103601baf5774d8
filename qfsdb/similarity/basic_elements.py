"""Overlap of basic elements (paper 1, section 6.1.3).

The score is the elements that two sentences have in common over the document sentence's elements, or 0 if it
has none. It is not symmetric. The elements come from `qfsdb.text.basic_elements`.
"""

import numpy as np
from scipy.sparse import csr_array

from qfsdb.text.parsed import DocumentSet, Floats, memoized
from qfsdb.text.structures import structures_of


def score(documents: DocumentSet, others: DocumentSet) -> Floats:
    elements = np.diff(_elements(documents)[0].indptr)
    lists = [structure.basic_elements for structure in structures_of(others)]
    return count_common(documents, lists) / np.maximum(elements, 1)[:, None]


def count_common(documents: DocumentSet, element_lists: list[list[str]]) -> Floats:
    """How many of its elements each sentence shares with each list. No list may hold an element twice."""
    incidence, columns = _elements(documents)
    known = [[columns[element] for element in elements if element in columns] for elements in element_lists]
    return (incidence @ _incidence(known, len(columns)).T).toarray()


@memoized
def _elements(documents: DocumentSet) -> tuple[csr_array, dict[str, int]]:
    columns: dict[str, int] = {}
    rows = [
        [columns.setdefault(element, len(columns)) for element in structure.basic_elements]
        for structure in structures_of(documents)
    ]
    return _incidence(rows, len(columns)), columns


def _incidence(rows: list[list[int]], width: int) -> csr_array:
    indices = np.array([column for row in rows for column in row], dtype=np.int64)
    bounds = np.cumsum([0, *map(len, rows)])
    return csr_array((np.ones(len(indices)), indices, bounds), shape=(len(rows), width))
