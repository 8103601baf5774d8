"""A Poisson regression with one hidden layer, fitted by Adam, as a correction to a given log rate.

    log rate = offset + relu(x W1 + b1) W2 + b2

It starts at the offset and weight decay pulls it back there, so little training data does little harm.
scikit-learn's networks take no offset. A network is a dict of plain arrays.
"""

from typing import NamedTuple

import numpy as np

from qfsdb.text.parsed import Floats

Network = dict[str, Floats]
# Networks fitted from different starts, whose mean is a little better than any one.
Committee = list[Network]

_MEMBERS = 3
_BATCH = 256
_SAMPLE = 20_000
_RATE = 0.006
_MAX_STEPS = 6000
# Text unlike the training text must not drive the network far outside what it saw.
_MAX_DEVIATIONS = 5
_MAX_LOG_RATE = 5


class Rows(NamedTuple):
    """`offsets` and `targets` have a column an output."""

    features: Floats
    offsets: Floats
    targets: Floats
    weights: Floats


def fit(rows: Rows, generator: np.random.Generator, *, hidden: int, epochs: int, decay: float) -> Committee:
    """`decay` is the precision of a prior on the weights."""
    return [_fit_one(rows, generator, hidden, epochs, decay) for _ in range(_MEMBERS)]


def _fit_one(rows: Rows, generator: np.random.Generator, hidden: int, epochs: int, decay: float) -> Network:
    features, offsets, targets, weights = rows
    count, width = features.shape
    sample = features[:: count // _SAMPLE + 1].astype(np.float32)
    deviation = sample.std(axis=0, dtype=np.float64)
    network: Network = {
        "mean": sample.mean(axis=0, dtype=np.float64).astype(np.float32),
        # A feature that never varied here is ignored, whatever it does later.
        "scale": np.where(deviation > 1e-3, 1 / (deviation + 0.02), 0).astype(np.float32),
        "w1": generator.normal(0, width**-0.5, (width, hidden)).astype(np.float32),
        "b1": np.zeros(hidden, dtype=np.float32),
        "w2": np.zeros((hidden, targets.shape[1]), dtype=np.float32),
        "b2": np.zeros(targets.shape[1], dtype=np.float32),
    }
    shares = (weights / weights.mean() / _BATCH).astype(np.float32)[:, None]
    shrink = decay / float(weights.sum())
    moments = {name: np.zeros((2, *network[name].shape), np.float32) for name in ("w1", "b1", "w2", "b2")}
    steps = int(np.clip(epochs * count // _BATCH, 200, _MAX_STEPS))
    for step in range(1, steps + 1):
        batch = generator.integers(count, size=_BATCH)
        inputs = _scaled(network, features[batch])
        units, rates = _forward(network, inputs, offsets[batch])
        error = (rates - targets[batch]) * shares[batch]
        back = (error @ network["w2"].T) * (units > 0)
        gradients = {
            "w1": inputs.T @ back + shrink * network["w1"],
            "b1": back.sum(axis=0),
            "w2": units.T @ error + shrink * network["w2"],
            "b2": error.sum(axis=0),
        }
        size = _RATE * (1 - step / steps) * (1 - 0.99**step) ** 0.5 / (1 - 0.9**step)
        for name, gradient in gradients.items():
            first, second = moments[name]
            first += 0.1 * (gradient - first)
            second += 0.01 * (gradient * gradient + 1e-20 - second)
            network[name] -= size * first / (np.sqrt(second) + 1e-6)
    return network


def predict(committee: Committee, features: Floats, offsets: Floats) -> Floats:
    inputs = _scaled(committee[0], features)  # members share their scaling
    return np.asarray(np.mean([_forward(network, inputs, offsets)[1] for network in committee], axis=0))


def novelty(committee: Committee, features: Floats) -> float:
    """How far these rows' mean lies from that of training, in deviations for each feature."""
    return float(np.sqrt(np.mean(_scaled(committee[0], features).mean(axis=0) ** 2)))


def _scaled(network: Network, features: Floats) -> Floats:
    scaled = features - network["mean"]
    scaled *= network["scale"]
    return np.clip(scaled, -_MAX_DEVIATIONS, _MAX_DEVIATIONS, out=scaled)


def _forward(network: Network, inputs: Floats, offsets: Floats) -> tuple[Floats, Floats]:
    units = np.maximum(inputs @ network["w1"] + network["b1"], 0)
    return units, np.exp(np.minimum(offsets + units @ network["w2"] + network["b2"], _MAX_LOG_RATE))
