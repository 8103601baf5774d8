"""Gaussian process regression on the label scores (paper 1, section 5.2), ranking by the posterior mean.

    k(x, y) = exp(-|x - y|^2 / (2 length_scale^2 d))    over d standardized features

`noise` is the variance of a standardized score about the process, whose own variance is 1.

Departure: an exact process needs memory for every pair of sentences. This one is the subset-of-regressors
form over `inducing_points` random sentences Z, with mean k(x, Z) (K_ZX K_XZ + noise K_ZZ)^-1 K_ZX y. It is
exact when Z holds every sentence.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from qfsdb.learners.labelled import LabelledTopic
from qfsdb.learners.training import Model, sample_sentences, squared_distances, standardize
from qfsdb.text.parsed import Floats, Integers

_CHUNK = 2048


def fit(
    topics: Sequence[LabelledTopic],
    *,
    seed: int,
    inducing_points: int,
    length_scale: float,
    noise: float,
    max_sentences: int,
) -> Model:
    sample = sample_sentences(topics, seed, max_sentences)
    points = sample.features[np.random.default_rng(seed).permutation(len(sample.scores))[:inducing_points]]
    model = {**sample.scaler, "points": points, "width": 2 * length_scale**2 * points.shape[1]}
    # In the eigenvectors' basis the system is well conditioned, even when sentences repeat.
    variances, vectors = np.linalg.eigh(np.vstack([block for _, block in _covariances(model, points)]))
    kept = variances > 1e-8 * variances[-1]
    basis = vectors[:, kept] / np.sqrt(variances[kept])
    gram, moments = np.zeros((len(points), len(points))), np.zeros(len(points))
    for rows, block in _covariances(model, sample.features):
        gram += block.T @ block
        moments += sample.scores[rows] @ block
    weights = np.linalg.solve(basis.T @ gram @ basis + noise * np.eye(basis.shape[1]), basis.T @ moments)
    return {**model, "weights": basis @ weights}


def predict(model: Model, features: Floats, bounds: Integers) -> Floats:
    blocks = _covariances(model, standardize(model, features))
    return np.concatenate([block @ model["weights"] for _, block in blocks])


def _covariances(model: Model, features: Floats) -> Iterator[tuple[slice, Floats]]:
    for start in range(0, len(features), _CHUNK):
        rows = slice(start, start + _CHUNK)
        yield rows, np.exp(squared_distances(features[rows], model["points"]) / -model["width"])
