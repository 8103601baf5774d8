from math import log, sqrt

import numpy as np
import pytest

from qfsdb.similarity import MEASURES
from qfsdb.text.parsed import DocumentSet, ParsedDocument
from qfsdb.text.structures import Structure, structures
from tests.texts import document_set

KERNELS = ["essk", "syntactic", "semantic"]
ALL = ["tfidf", "be", *KERNELS]
TEXTS = (
    "China built the dam in 1994.\nOfficials said that China wants to build another dam on the river.",
    "What a day!\nFLOODS HIT THE VALLEY\nThe sum f(x)|y grew (a lot).\nYes.",
)


@pytest.mark.parametrize("name", KERNELS)
def test_kernels_are_symmetric_bounded_and_1_on_the_same_sentence(name):
    scores = MEASURES[name](document_set(*TEXTS), document_set(*TEXTS))
    np.testing.assert_allclose(scores, scores.T)
    np.testing.assert_allclose(scores.diagonal(), 1)
    assert scores.min() >= 0 and scores.max() <= 1
    assert 0 < scores[0, 1] < 1


@pytest.mark.parametrize("name", ALL)
def test_a_score_does_not_depend_on_the_rest_of_the_others(name):
    documents, others = document_set(*TEXTS), ("Egypt built a wall.", "China built the canal.")
    together = MEASURES[name](documents, document_set(*others))
    apart = [MEASURES[name](documents, document_set(text)) for text in others]
    np.testing.assert_allclose(together, np.hstack(apart))
    assert together.any()


@pytest.mark.parametrize("name", ALL)
def test_nothing_to_compare_scores_0(name):
    batches = [DocumentSet([]), DocumentSet([ParsedDocument([])]), document_set(". . .")]
    for empty in batches:
        for other in [*batches, document_set(*TEXTS)]:
            assert np.array_equal(MEASURES[name](empty, other), np.zeros((len(empty), len(other))))
            assert np.array_equal(MEASURES[name](other, empty), np.zeros((len(other), len(empty))))


def test_tfidf_weighs_lemmas_by_the_topics_sentences():
    scores = MEASURES["tfidf"](document_set("The dams failed.", "The dam held."), document_set("It failed."))
    rare = 1 + log(3 / 2)
    assert scores[:, 0] == pytest.approx([rare / sqrt(1 + rare**2), 0])


def test_basic_elements_are_counted_over_the_document_sentences():
    long, short = document_set("The dam was built by China in 1994."), document_set("China built the dam.")
    assert MEASURES["be"](long, short)[0, 0] == pytest.approx(2 / 3)
    assert MEASURES["be"](short, long)[0, 0] == 1


def test_the_papers_semantic_example():
    franc = document_set("All use the French franc as their currency.")
    lira = document_set("The Vatican uses the Italian lira as their currency.")
    assert MEASURES["semantic"](franc, lira)[0, 0] == pytest.approx(5 / 19)


@pytest.mark.parametrize("name", ["be", "syntactic", "semantic"])
def test_stored_structures_are_used(name):
    batches = document_set("Rain fell."), document_set("Prices rose.")
    for batch in batches:
        structures.provide(batch.documents[0], [Structure("(NP (NN x))", "(ST (TARGET x))", ["x|y|mod"])])
    assert MEASURES[name](*batches)[0, 0] == pytest.approx(1)
