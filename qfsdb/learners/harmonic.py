"""The semi-supervised method (paper 1, section 4), repaired so that it needs no references of its own topic.

As printed, every label is 1, so the solution is 1 everywhere. Here the labelled nodes are sentences of the
training topics, labelled with their class over 4, and the topic's sentences are the unlabelled nodes. The
model is the labelled nodes. Distances are over d standardized features, and sigma is `width` times d.
"""

from collections.abc import Sequence

import numpy as np

from qfsdb.learners.labelled import CLASSES, LabelledTopic
from qfsdb.learners.propagation import nearest, propagate, runs
from qfsdb.learners.training import Model, sample_sentences, squared_distances, standardize
from qfsdb.text.parsed import Floats, Integers


def fit(
    topics: Sequence[LabelledTopic],
    *,
    seed: int,
    labelled_neighbours: int,
    neighbours: int,
    width: float,
    max_sentences: int,
) -> Model:
    sample = sample_sentences(topics, seed, max_sentences)
    return {
        **sample.scaler,
        "nodes": sample.features.astype(np.float32),
        "labels": sample.classes / (CLASSES - 1),
        "labelled_neighbours": labelled_neighbours,
        "neighbours": neighbours,
        "sigma": width * sample.features.shape[1],
    }


def predict(model: Model, features: Floats, bounds: Integers) -> Floats:
    points = standardize(model, features).astype(np.float32)

    def solve(run: range) -> Floats:
        own, nodes = points[run.start : run.stop], model["nodes"]
        unlabelled = nearest(
            run, lambda rows: squared_distances(points[rows], own), model["neighbours"], own=True
        )
        labelled = nearest(
            run, lambda rows: squared_distances(points[rows], nodes), model["labelled_neighbours"], own=False
        )
        return propagate(unlabelled, labelled, model["labels"], model["sigma"], leak=0)

    # The solver's last digits must not rank sentences that tie.
    return np.concatenate([solve(run) for run in runs(len(points))]).round(7)
