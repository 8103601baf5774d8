"""What a learner is fitted on, and what comes of it."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from qfsdb.methods import Method
from qfsdb.text.parsed import Floats, Integers

CLASSES = 5


@dataclass(frozen=True)
class LabelledTopic:
    """A row a sentence. `classes` run from 0 (very weak) to 4 (very strong); `bounds` are the documents'."""

    features: Floats
    scores: Floats
    classes: Integers
    bounds: Integers


@dataclass(frozen=True)
class FittedLearner:
    """A learner's declaration with the model that its `fit` returned."""

    learner: Method
    model: Any

    def predict(self, features: Floats, bounds: Integers) -> Floats:
        if not len(features):
            return np.zeros(0)
        return np.asarray(self.learner.load().predict(self.model, features, bounds), dtype=np.float64)

    def contributions(self, features: Floats, bounds: Integers, index: int) -> Floats:
        """For each feature, what sentence `index` would lose if its value were the topic's mean."""
        score = self.predict(features, bounds)[index]
        means = features.mean(axis=0, dtype=np.float64).astype(features.dtype)
        altered = features.copy()
        losses = np.zeros(len(means))
        for column in np.flatnonzero(features[index] != means):
            altered[index, column] = means[column]
            losses[column] = score - self.predict(altered, bounds)[index]
            altered[index, column] = features[index, column]
        return losses
