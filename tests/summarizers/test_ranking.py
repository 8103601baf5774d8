import numpy as np
import pytest

from qfsdb.learners import LEARNERS
from qfsdb.learners.labelled import FittedLearner, LabelledTopic
from qfsdb.similarity import CUTS, MEASURES
from qfsdb.similarity.labels import label
from qfsdb.summarizers import SUMMARIZERS, transductive
from qfsdb.summarizers.summary import Task
from qfsdb.text.parsed import DocumentSet, ParsedDocument, ParsedTopic
from tests.texts import document_set, features, topic

FILLER = "The weather stayed mild all week.\nA choir sang in the square.\nTrains ran late again."


def test_essk_and_svm_learn_that_answers_echo_the_question():
    training = topic("Why did the dam fail?", f"{FILLER}\nThe dam failed after heavy rain.")
    references = document_set("Heavy rain made the dam fail.")
    labels = label(MEASURES["essk"](training.documents, references), references.bounds, cuts=CUTS)
    example = LabelledTopic(features(training, "overlap").values, *labels, training.documents.bounds)
    svm = LEARNERS["svm"]
    model = FittedLearner(svm, svm.load().fit([example], seed=0, **svm.resolve({})))

    test = topic("Why did the mine close?", FILLER, "The mine closed as prices fell.")
    summary = SUMMARIZERS["ranking"](Task(test, 6, features(test, "overlap"), model), min_words=1)
    assert summary.text == "The mine closed as prices fell."


def test_transductive_scores_fall_along_the_graph():
    documents = document_set(
        "The dam flooded the valley.\nThe valley grows wheat.\nWheat is dear.\nA choir sang."
    )
    near, next_door, far, unconnected = transductive.scores(
        documents, document_set("The dam flooded."), 1.0, 10
    )
    assert 1 > near > next_door > far > unconnected == 0


def test_transductive_solves_the_leaky_equation():
    scores = transductive.scores(
        document_set("Rain fell."), document_set("Rain fell.", "Rain falls."), 0.5, 10
    )
    assert scores == pytest.approx([2 / (2 + 0.5)])


def test_transductive_summary_follows_the_references():
    task = Task(topic("What happened?", FILLER), 6, references=document_set("The choir sang."))
    assert SUMMARIZERS["harmonic-transductive"](task, min_words=1).text == "A choir sang in the square."


@pytest.mark.parametrize("texts", [[], [". . ."], [FILLER]])
def test_transductive_with_empty_references_scores_0(texts):
    empty = DocumentSet([ParsedDocument([])])
    task = Task(ParsedTopic(document_set("Why?"), document_set(*texts)), 20, references=empty)
    assert np.array_equal(
        SUMMARIZERS["harmonic-transductive"](task).scores, np.zeros(len(task.topic.documents))
    )
