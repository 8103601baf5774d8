"""A linear-chain conditional random field over each document (paper 1, section 5.3).

    P(classes | document) is proportional to exp(sum over t of w[c_t] . x_t + b[c_t] + T[c_{t-1}, c_t])

L-BFGS minimizes the negative log likelihood plus |parameters|^2 / (2 C). Sentences rank by expected class
under their marginals.

Departure: this module stands in for MALLET. The features are dense, so a pass over the data is two matrix
products, where CRF libraries walk through named sparse features one by one.
"""

from collections.abc import Sequence

import numpy as np

from qfsdb.learners.crf_kernel import forward_backward
from qfsdb.learners.labelled import LabelledTopic
from qfsdb.learners.training import Model, gather, standardize
from qfsdb.text.parsed import Floats, Integers

# Keeps every potential above 0 during a line search; no fitted model comes near it.
_LOWEST_LOG_POTENTIAL = -200.0


def fit(
    topics: Sequence[LabelledTopic], *, seed: int, C: float, iterations: int, max_sentences: int
) -> Model:
    from scipy.optimize import minimize

    chosen, bounds = _sample_documents(topics, seed, max_sentences)
    sample = gather(topics, chosen)
    classes, labels = np.unique(sample.classes, return_inverse=True)
    features = _with_bias(sample.features)
    count, width = len(classes), features.shape[1]

    follows = np.setdiff1d(np.arange(len(labels)), bounds)
    steps = np.bincount(labels[follows - 1] * count + labels[follows], minlength=count**2)
    observed = np.append(features.T @ np.eye(count)[labels], steps)
    # Many features nearly repeat one another. Searching along whitened directions takes far fewer passes.
    variances, directions = np.linalg.eigh(features.T @ features + np.eye(width) * count / C)
    whitening = directions * np.sqrt(len(labels) / variances)

    def unpack(point: Floats) -> tuple[Floats, Floats]:
        rows = point.reshape(width + count, count)
        return whitening @ rows[:width], rows[width:]

    def loss(point: Floats) -> tuple[float, Floats]:
        weights, transitions = unpack(point)
        parameters = np.append(weights, transitions)
        log_partition, marginals, step_counts = _infer(features @ weights, transitions, bounds)
        value = log_partition - parameters @ observed + parameters @ parameters / (2 * C)
        slope = np.append(features.T @ marginals, step_counts) - observed + parameters / C
        rows = slope.reshape(width + count, count)
        return float(value) / len(labels), np.append(whitening.T @ rows[:width], rows[width:]) / len(labels)

    start = np.zeros((width + count) * count)
    options = {"maxiter": iterations, "gtol": 1e-4}
    weights, transitions = unpack(minimize(loss, start, jac=True, method="L-BFGS-B", options=options).x)
    return {**sample.scaler, "classes": classes, "weights": weights, "transitions": transitions}


def predict(model: Model, features: Floats, bounds: Integers) -> Floats:
    states = _with_bias(standardize(model, features)) @ model["weights"]
    return _infer(states, model["transitions"], bounds)[1] @ model["classes"]


def _infer(states: Floats, transitions: Floats, bounds: Integers) -> tuple[float, Floats, Floats]:
    """Takes log potentials, and shifts them so that none overflows."""
    peaks, peak = np.asfortranarray(states).max(axis=1), transitions.max()
    log_partition, marginals, step_counts = forward_backward(
        np.exp(np.maximum(states - peaks[:, None], _LOWEST_LOG_POTENTIAL)),
        np.exp(np.maximum(transitions - peak, _LOWEST_LOG_POTENTIAL)),
        np.array(bounds, dtype=np.int64),
    )
    steps = len(states) - np.count_nonzero(np.diff(bounds))
    return log_partition + peaks.sum() + peak * steps, marginals, step_counts


def _with_bias(features: Floats) -> Floats:
    return np.column_stack([features, np.ones(len(features))])


def _sample_documents(topics: Sequence[LabelledTopic], seed: int, limit: int) -> tuple[np.ndarray, Integers]:
    """Marks the sentences of random documents, cutting the last at the limit; gives the chains' bounds."""
    lengths = np.array([length for topic in topics for length in np.diff(topic.bounds)], dtype=np.int64)
    order = np.random.default_rng(seed).permutation(len(lengths))
    taken = np.empty_like(lengths)
    taken[order] = np.diff(np.minimum(np.cumsum(lengths[order]), limit), prepend=0)
    ends = np.cumsum(lengths) - lengths + taken
    return np.arange(lengths.sum()) < np.repeat(ends, lengths), np.append(0, np.cumsum(taken))
