"""What the two linear classifiers share: weights as plain arrays, and ranking by expected class."""

from typing import Any

import numpy as np

from qfsdb.learners.training import Model, Sample, standardize
from qfsdb.text.parsed import Floats


def fit_classifier(classifier: Any, sample: Sample) -> Model:
    """The model has a row of weights for each class that the sample holds."""
    classes = np.unique(sample.classes)
    weights, biases = np.zeros((1, sample.features.shape[1])), np.zeros(1)
    if len(classes) > 1:
        classifier.fit(sample.features, sample.classes)
        weights, biases = classifier.coef_, classifier.intercept_
    if len(classes) == 2:  # scikit-learn then keeps only the second class's margin over the first
        weights, biases = np.vstack([np.zeros_like(weights), weights]), np.append(0, biases)
    return {**sample.scaler, "classes": classes, "weights": weights, "biases": biases}


def expected_class(model: Model, features: Floats) -> Floats:
    """Under the softmax of the decision values."""
    decisions = standardize(model, features) @ model["weights"].T + model["biases"]
    odds = np.exp(decisions - decisions.max(axis=1, keepdims=True))
    return odds @ model["classes"] / odds.sum(axis=1)
