"""A Poisson regression with one hidden layer, fitted by Adam, as a correction to a given log rate.

    log rate = offset + relu(x W1 + b1) W2 + b2

It starts at the offset and weight decay pulls it back there, so little training data does little harm.
scikit-learn's networks take no offset. A network is a dict of plain arrays.
"""

from collections.abc import Mapping
from math import prod
from typing import NamedTuple

import numpy as np

from qfsdb.text.parsed import Floats

VERSION = 2

Network = dict[str, Floats]

_BATCH = 512
_SAMPLE = 20_000
_RATE = 0.008
_MIN_STEPS, _MAX_STEPS = 200, 6000
# Text unlike the training text must not drive the network far outside what it saw.
_MAX_DEVIATIONS = 5
_MAX_LOG_RATE = 5


class Rows(NamedTuple):
    """`offsets` and `targets` have a column an output."""

    features: Floats
    offsets: Floats
    targets: Floats
    weights: Floats


def fit(rows: Rows, generator: np.random.Generator, *, hidden: int, epochs: int, decay: float) -> Network:
    """`decay` is the precision of a prior on the weights."""
    features, offsets, targets, weights = rows
    count, width = features.shape
    sample = features[:: count // _SAMPLE + 1].astype(np.float32)
    deviation = sample.std(axis=0, dtype=np.float64)
    outputs = targets.shape[1]
    shapes = {"w1": (width, hidden), "w2": (hidden, outputs), "b1": (hidden,), "b2": (outputs,)}
    # All parameters lie in one array, so that a step of Adam is a few calls.
    parameters, gradient, shrink, first, second = np.zeros((5, sum(map(prod, shapes.values()))), np.float32)
    network, slopes = _parts(parameters, shapes), _parts(gradient, shapes)
    network["w1"][:] = generator.normal(0, width**-0.5, (width, hidden))
    network["mean"] = sample.mean(axis=0, dtype=np.float64).astype(np.float32)
    # A feature that never varied here is ignored, whatever it does later.
    network["scale"] = np.where(deviation > 1e-3, 1 / (deviation + 0.02), 0).astype(np.float32)
    shrink[: -hidden - outputs] = decay / weights.sum()

    scaled = _scaled(network, features)
    offsets, targets = offsets.astype(np.float32), targets.astype(np.float32)
    shares = (weights / weights.mean() / _BATCH).astype(np.float32)[:, None]
    steps = int(np.clip(epochs * count // _BATCH, _MIN_STEPS, _MAX_STEPS))
    order = np.concatenate([generator.permutation(count) for _ in range(steps * _BATCH // count + 1)])
    for step, batch in enumerate(order[: steps * _BATCH].reshape(steps, _BATCH), 1):
        inputs = scaled.take(batch, axis=0)
        units, rates = _forward(network, inputs, offsets.take(batch, axis=0))
        error = (rates - targets.take(batch, axis=0)) * shares.take(batch, axis=0)
        back = error @ network["w2"].T
        back *= units > 0
        slopes["w1"][:], slopes["b1"][:] = inputs.T @ back, back.sum(axis=0)
        slopes["w2"][:], slopes["b2"][:] = units.T @ error, error.sum(axis=0)
        gradient += shrink * parameters
        first += 0.1 * (gradient - first)
        second += 0.01 * (gradient * gradient + 1e-20 - second)
        size = _RATE * (1 - step / steps) * (1 - 0.99**step) ** 0.5 / (1 - 0.9**step)
        parameters -= size * first / (np.sqrt(second) + 1e-6)
    return network


def predict(network: Network, features: Floats, offsets: Floats) -> Floats:
    return _forward(network, _scaled(network, features), offsets)[1]


def novelty(network: Network, features: Floats) -> float:
    """How far these rows' mean lies from that of training, in deviations for each feature."""
    return float(np.sqrt(np.mean(_scaled(network, features).mean(axis=0) ** 2)))


def _parts(flat: Floats, shapes: Mapping[str, tuple[int, ...]]) -> Network:
    """Views of `flat`, one after another."""
    pieces = np.split(flat, np.cumsum(list(map(prod, shapes.values())))[:-1])
    return {name: piece.reshape(shape) for (name, shape), piece in zip(shapes.items(), pieces)}


def _scaled(network: Network, features: Floats) -> Floats:
    scaled = features - network["mean"]
    scaled *= network["scale"]
    return np.clip(scaled, -_MAX_DEVIATIONS, _MAX_DEVIATIONS, out=scaled)


def _forward(network: Network, inputs: Floats, offsets: Floats) -> tuple[Floats, Floats]:
    units = inputs @ network["w1"]
    units += network["b1"]
    np.maximum(units, 0, out=units)
    return units, np.exp(np.minimum(offsets + units @ network["w2"] + network["b2"], _MAX_LOG_RATE))
