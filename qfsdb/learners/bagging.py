"""Bagged regression trees on the label scores (paper 1, section 5.2).

Each tree is grown on `bag` sentences drawn with replacement, and a sentence's score is the trees' mean.

Departures: scikit-learn's trees, kept small by `min_leaf`, stand in for WEKA's pruned ones. A bag is smaller
than a large training set, so a fit takes the same time whatever the corpus.
"""

from collections.abc import Sequence

import numpy as np

from qfsdb.learners.labelled import LabelledTopic
from qfsdb.learners.training import Model, sample_sentences, standardize
from qfsdb.text.parsed import Floats, Integers

_MAX_DEPTH = 16


def fit(
    topics: Sequence[LabelledTopic], *, seed: int, trees: int, bag: int, min_leaf: int, max_sentences: int
) -> Model:
    """The model holds all the trees' nodes end to end. Both branches of a leaf lead back to it."""
    from sklearn.tree import DecisionTreeRegressor

    sample = sample_sentences(topics, seed, max_sentences)
    size = min(bag, len(sample.scores))
    # A small training set must still be able to split.
    leaf = min(min_leaf, max(size // 10, 1))
    generator = np.random.default_rng(seed)
    grown = []
    for number in range(trees):
        rows = generator.integers(len(sample.scores), size=size)
        regressor = DecisionTreeRegressor(max_depth=_MAX_DEPTH, min_samples_leaf=leaf, random_state=number)
        grown.append(regressor.fit(sample.features[rows], sample.scores[rows]).tree_)
    roots = np.cumsum([0, *(tree.node_count for tree in grown[:-1])])
    branches = [
        root
        + np.where(tree.feature < 0, np.arange(tree.node_count), [tree.children_left, tree.children_right])
        for root, tree in zip(roots, grown)
    ]
    return {
        **sample.scaler,
        "roots": roots,
        "depth": max(int(tree.max_depth) for tree in grown),
        "branches": np.hstack(branches),
        "columns": np.concatenate([np.maximum(tree.feature, 0) for tree in grown]),
        "thresholds": np.concatenate([tree.threshold for tree in grown]),
        "values": np.concatenate([tree.value.ravel() for tree in grown]),
    }


def predict(model: Model, features: Floats, bounds: Integers) -> Floats:
    standard = standardize(model, features).astype(np.float32)  # as scikit-learn saw them
    rows = np.arange(len(features))[:, None]
    nodes = np.tile(model["roots"], (len(features), 1))
    for _ in range(model["depth"]):
        goes_right = standard[rows, model["columns"][nodes]] > model["thresholds"][nodes]
        nodes = model["branches"][goes_right.view(np.uint8), nodes]
    return model["values"][nodes].mean(axis=1)
