"""Learners. Each is a module of two functions:

    fit(topics: Sequence[LabelledTopic], *, seed, **parameters) -> model
    predict(model, features: sentences x features, bounds: DocumentSet.bounds) -> a score a sentence

A higher score is a better sentence. `storage` must be able to save the model.
"""

from qfsdb.methods import Method, Parameter

LEARNERS = {
    "svm": Method("qfsdb.learners.svm", {"C": Parameter(0.01, above=0)}),
}
