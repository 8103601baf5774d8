"""Linear support vector regression on the label scores (paper 1, section 5.2).

Scores are standardized, so `epsilon`, the error that costs nothing, is in standard deviations.

Departure: LIBLINEAR stands in for WEKA, and the loss is squared. The plain loss fits the median, which is 0
everywhere under a sparse measure.
"""

from collections.abc import Sequence

from qfsdb.learners.labelled import LabelledTopic
from qfsdb.learners.training import Model, sample_sentences, standardize
from qfsdb.text.parsed import Floats, Integers


def fit(topics: Sequence[LabelledTopic], *, seed: int, C: float, epsilon: float, max_sentences: int) -> Model:
    from sklearn.svm import LinearSVR

    sample = sample_sentences(topics, seed, max_sentences)
    machine = LinearSVR(C=C, epsilon=epsilon, loss="squared_epsilon_insensitive", dual=False, random_state=0)
    machine.fit(sample.features, sample.scores)
    return {**sample.scaler, "weights": machine.coef_, "bias": machine.intercept_}


def predict(model: Model, features: Floats, bounds: Integers) -> Floats:
    return standardize(model, features) @ model["weights"] + model["bias"]
