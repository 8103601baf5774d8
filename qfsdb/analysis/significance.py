"""Intervals for systems' means, and paired tests of their differences.

Topics in a group share documents, so their scores are not independent: groups are what is resampled.

- Intervals are 95% percentile intervals of the mean over topics, with groups drawn with replacement.
- The test is a two-sided paired randomization test that flips the sign of each group's difference. It is
  exact when there are no more sign patterns than resamples; otherwise p = (as extreme + 1) / (resamples + 1).
- Holm's correction runs over the pairs asked for.

Every system meets the same draws, which depend only on the seed and the groups. This is SciPy's
`permutation_test` and `bootstrap`, done once for all pairs; importing SciPy's alone would take longer.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from qfsdb.base.errors import UsageError

ALPHA = 0.05
# The smallest p is then 0.00005, which survives Holm's correction at 5% over a thousand pairs.
RESAMPLES = 19_999

_DRAWS_AT_ONCE = 1 << 16
# Values this close, relative to their size, differ only by rounding.
_ROUNDING = 1e-12


@dataclass(frozen=True)
class Estimate:
    """A mean over topics. One group says nothing of how groups vary, so its `low` and `high` are None."""

    mean: float
    low: float | None
    high: float | None


@dataclass(frozen=True)
class PairTest:
    """`difference` is the first system's score less the second's; a win is a topic where it is above 0."""

    first: int
    second: int
    difference: Estimate
    p: float
    holm_p: float
    wins: int
    ties: int
    losses: int


@dataclass(frozen=True)
class Comparison:
    """`smallest_p` is the least that any pair could have had before correction, with these groups."""

    means: tuple[Estimate, ...]
    pairs: tuple[PairTest, ...]
    groups: int
    smallest_p: float


def compare(
    scores: ArrayLike,
    groups: ArrayLike,
    *,
    pairs: Sequence[tuple[int, int]],
    seed: int,
    unreported: Sequence[tuple[int, int]] = (),
    resamples: int = RESAMPLES,
) -> Comparison:
    """`scores` is systems by topics, `groups` has each topic's group, and `pairs` holds row numbers.

    The `unreported` pairs only enter Holm's correction.
    """
    table, labels = np.ascontiguousarray(scores, dtype=float), np.asarray(groups)
    _check(table, labels)
    _, group_of_topic, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    sums = np.array([np.bincount(group_of_topic, row) for row in table])
    count = len(sizes)
    draw_rng, sign_rng = generator(seed).spawn(2)

    drawn = _weighted_sums(np.vstack([sums, sizes]), draws(count, resamples, draw_rng))
    resampled = drawn[:-1] / drawn[-1]

    def estimate(values: np.ndarray, resampled_means: np.ndarray) -> Estimate:
        if count == 1:
            return Estimate(float(values.mean()), None, None)
        low, high = np.quantile(np.sort(resampled_means), [0.025, 0.975]).tolist()
        return Estimate(float(values.mean()), low, high)

    exact = _is_exact(count, resamples)
    flipped = _weighted_sums(sums, signs(count, resamples, sign_rng))
    magnitudes = np.abs(table).sum(axis=1)
    p_values = [
        p_value(flipped[i] - flipped[j], magnitudes[i] + magnitudes[j]) for i, j in (*pairs, *unreported)
    ]

    tests = []
    for (i, j), p, holm_p in zip(pairs, p_values, holm(p_values)):
        gaps = table[i] - table[j]
        noise = _ROUNDING * np.abs(table[i] + table[j])
        wins, losses = int((gaps > noise).sum()), int((gaps < -noise).sum())
        difference = estimate(gaps, resampled[i] - resampled[j])
        tests.append(PairTest(i, j, difference, p, holm_p, wins, len(gaps) - wins - losses, losses))
    means = tuple(map(estimate, table, resampled))
    return Comparison(means, tuple(tests), count, (2 if exact else 1) / flipped.shape[1])


def holm(p_values: Sequence[float]) -> list[float]:
    order = np.argsort(p_values, kind="stable")
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(np.sort(p_values) * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1).tolist()


def _check(table: np.ndarray, labels: np.ndarray) -> None:
    if table.ndim != 2 or not table.size:
        raise UsageError("A comparison needs a table of scores with at least one system and one topic")
    if labels.shape != table.shape[1:]:
        raise UsageError(f"There are {table.shape[1]} topics, but groups for {labels.size}")
    if not np.isfinite(table).all():
        raise UsageError("A comparison needs a score for every system on every topic")


def generator(seed: int) -> np.random.Generator:
    if seed < 0:
        raise UsageError("the seed must be 0 or more")
    return np.random.default_rng(seed)


def p_value(sums: np.ndarray, magnitude: float) -> float:
    """The first of `sums` is the observed one."""
    extremes = np.abs(sums)
    return int(np.count_nonzero(extremes >= extremes[0] - _ROUNDING * magnitude)) / len(sums)


def _weighted_sums(sums: np.ndarray, batches: Iterator[np.ndarray]) -> np.ndarray:
    # Not BLAS, whose last digits change with the number of rows and of threads.
    return np.hstack([np.einsum("sg,rg->sr", sums, weights.astype(float)) for weights in batches])


def _batch_sizes(groups: int, resamples: int) -> Iterator[int]:
    most = max(_DRAWS_AT_ONCE // groups, 1)
    return (min(most, resamples - done) for done in range(0, resamples, most))


def draws(groups: int, resamples: int, rng: np.random.Generator) -> Iterator[np.ndarray]:
    """How often each group is drawn, a row for each resample."""
    for rows in _batch_sizes(groups, resamples):
        cells = rng.integers(groups, size=(rows, groups)) + groups * np.arange(rows)[:, None]
        yield np.bincount(cells.ravel(), minlength=rows * groups).reshape(rows, groups)


def signs(groups: int, resamples: int, rng: np.random.Generator) -> Iterator[np.ndarray]:
    """1 or -1 for each group, a row for each pattern. The first row is the observed one, all ones."""
    if _is_exact(groups, resamples):
        yield 1 - 2 * (np.arange(2**groups)[:, None] >> np.arange(groups) & 1)
        return
    yield np.ones((1, groups))
    for rows in _batch_sizes(groups, resamples):
        yield 1 - 2 * rng.integers(2, size=(rows, groups), dtype=np.int8)


def _is_exact(groups: int, resamples: int) -> bool:
    return bool(2**groups <= resamples + 1)
