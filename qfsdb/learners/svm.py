"""A linear multi-class support vector machine (paper 1, section 5.1).

Sentences rank by expected class under the softmax of the decision values.

Departure: LIBLINEAR's one-against-the-rest machines with squared hinge loss stand in for SVM-multiclass.
"""

from collections.abc import Sequence

from qfsdb.learners.labelled import LabelledTopic
from qfsdb.learners.linear_classifier import expected_class, fit_classifier
from qfsdb.learners.training import Model, sample_sentences
from qfsdb.text.parsed import Floats, Integers


def fit(topics: Sequence[LabelledTopic], *, seed: int, C: float, max_sentences: int) -> Model:
    from sklearn.svm import LinearSVC

    machine = LinearSVC(C=C, dual=False, tol=1e-3, random_state=0)
    return fit_classifier(machine, sample_sentences(topics, seed, max_sentences))


def predict(model: Model, features: Floats, bounds: Integers) -> Floats:
    return expected_class(model, features)
