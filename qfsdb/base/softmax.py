"""Scores as shares that sum to 1. SciPy's version would add its import to the start of every question."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def softmax(values: NDArray[np.floating[Any]]) -> NDArray[np.floating[Any]]:
    weights = np.exp(values - values.max(initial=-np.inf))
    return weights / weights.sum()
