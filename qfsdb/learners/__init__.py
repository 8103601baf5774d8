"""Learners. Each is a module of two functions:

    fit(topics: Sequence[LabelledTopic], *, seed, **parameters) -> model
    predict(model, features: sentences x features, bounds: DocumentSet.bounds) -> a score a sentence

A higher score is a better sentence. `storage` must be able to save the model.
"""

from qfsdb.methods import Method, Parameter

# A larger training set is sampled down to this, which bounds a fit's time and memory.
_SAMPLE = {"max_sentences": Parameter(200_000, at_least=1)}

LEARNERS = {
    "svm": Method("qfsdb.learners.svm", {"C": Parameter(0.01, above=0), **_SAMPLE}),
    "logistic": Method("qfsdb.learners.logistic", {"C": Parameter(0.01, above=0), **_SAMPLE}),
    "svr": Method(
        "qfsdb.learners.svr",
        {"C": Parameter(0.01, above=0), "epsilon": Parameter(0.1, at_least=0), **_SAMPLE},
    ),
}
