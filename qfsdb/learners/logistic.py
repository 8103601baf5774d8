"""Multinomial logistic regression with an L2 penalty (paper 1, section 5.1), ranking by expected class.

Departure: one softmax over the five classes, where the paper's LIBLINEAR fits each against the rest.
"""

from collections.abc import Sequence

from qfsdb.learners.labelled import LabelledTopic
from qfsdb.learners.linear_classifier import expected_class, fit_classifier
from qfsdb.learners.training import Model, sample_sentences
from qfsdb.text.parsed import Floats, Integers


def fit(topics: Sequence[LabelledTopic], *, seed: int, C: float, max_sentences: int) -> Model:
    from sklearn.linear_model import LogisticRegression

    regression = LogisticRegression(C=C, max_iter=1000)
    return fit_classifier(regression, sample_sentences(topics, seed, max_sentences))


def predict(model: Model, features: Floats, bounds: Integers) -> Floats:
    return expected_class(model, features)
