"""The coefficients, intervals and tests equal SciPy's."""

import numpy as np
import pytest
from scipy import stats

from qfsdb.analysis import coefficients
from qfsdb.analysis.coefficients import COEFFICIENTS, Pairs
from qfsdb.analysis.correlation import LEVELS, correlate_metrics, rater_agreement
from qfsdb.analysis.measures import Measure

GOOD, POOR = Measure("good", "metric", "good"), Measure("poor", "metric", "poor")


def scipys(x, y):
    if len(x) < 4 or not np.ptp(x) or not np.ptp(y):
        return [np.nan] * 3
    return [each(x, y).statistic for each in (stats.pearsonr, stats.spearmanr, stats.kendalltau)]


def slowly(level, pairs):
    if level == "summary":
        return scipys(pairs.scores, pairs.ratings)
    if level == "topic":
        of = [pairs.topics == each for each in set(pairs.topics)]
        return np.nanmean([scipys(pairs.scores[each], pairs.ratings[each]) for each in of], axis=0)
    of = [pairs.systems == each for each in set(pairs.systems)]
    return scipys(*([values[each].mean().round(10) for each in of] for values in pairs[:2]))


def table(seed, systems=6, topics=8):
    """Ratings, a metric that follows them, and one that hardly does, as systems by topics."""
    rng = np.random.default_rng(seed)
    ratings = np.clip(rng.normal(3, 1, (systems, 1)) + rng.normal(0, 1, (systems, topics)), 1, 5).round()
    return ratings, *((ratings + rng.normal(0, noise, ratings.shape)).round(1) for noise in (0.7, 4))


def rated(scores, ratings):
    return {(f"s{s}", f"t{t}"): (score, ratings[s, t]) for (s, t), score in np.ndenumerate(scores)}


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("seed", range(3))
def test_weights_give_what_scipy_gives_for_repeated_rows_with_ties_and_gaps(level, seed):
    ratings, scores, _ = table(seed)
    rng = np.random.default_rng(seed)
    systems, topics = np.nonzero(rng.random(scores.shape) < 0.85)
    pairs = Pairs(scores[systems, topics], ratings[systems, topics], systems, topics, topics // 2)
    weights = np.array([[1, 1, 1, 1], [0, 3, 0, 1], [2, 0, 1, 1]])
    for own, found in zip(weights, LEVELS[level](pairs)[0](weights)):
        drawn = [np.flatnonzero(pairs.groups == group) for group in np.repeat(range(4), own)]
        repeated = Pairs(*(each[np.concatenate(drawn)] for each in pairs))
        copies = np.repeat(range(len(drawn)), list(map(len, drawn)))
        repeated = repeated._replace(topics=repeated.topics + 100 * copies)
        assert found == pytest.approx(slowly(level, repeated), nan_ok=True)


@pytest.mark.parametrize("level", LEVELS)
def test_the_test_of_two_metrics_is_scipys_permutation_test_over_groups(level):
    ratings, good, poor = table(1, topics=5)
    systems, topics = np.indices(ratings.shape).reshape(2, -1)
    columns = np.hstack([stats.zscore(each, axis=None) for each in (good, poor)])

    def lead(first, second):
        a, b = (
            Pairs(columns[:, each].ravel(), ratings.ravel(), systems, topics, topics)
            for each in (first, second)
        )
        return slowly(level, a)[1] - slowly(level, b)[1]

    expected = stats.permutation_test((np.arange(5), np.arange(5, 10)), lead, permutation_type="samples")
    groups = {f"t{topic}": topic for topic in range(5)}
    found = correlate_metrics("c", {POOR: rated(poor, ratings), GOOD: rated(good, ratings)}, groups, 0)
    (row,) = [
        each for each in found if (each.measure, each.level, each.coefficient) == (GOOD, level, "spearman")
    ]
    assert (row.difference, row.p) == pytest.approx((expected.statistic, expected.pvalue))


def test_intervals_are_near_scipys_bootstrap_of_groups():
    ratings, good, _ = table(2, topics=40)
    groups = {f"t{topic}": topic // 2 for topic in range(40)}
    found = correlate_metrics("c", {GOOD: rated(good, ratings)}, groups, 0)[0].estimate
    x, y = good.reshape(6, 20, 2), ratings.reshape(6, 20, 2)
    expected = stats.bootstrap(
        [np.arange(20)],
        lambda drawn: np.corrcoef(x[:, drawn].ravel(), y[:, drawn].ravel())[0, 1],
        method="percentile",
        n_resamples=2000,
        rng=1,
    )
    assert (found.low, found.high) == pytest.approx(tuple(expected.confidence_interval), abs=0.006)


def test_a_metric_where_lower_is_better_agrees_by_its_negative():
    ratings, good, _ = table(3)
    errors = Measure("errors", "metric", "errors", higher_is_better=False)
    groups = {f"t{topic}": topic for topic in range(8)}
    found = correlate_metrics("c", {GOOD: rated(good, ratings), errors: rated(-good, ratings)}, groups, 0)
    for plain, negative in zip(found[:9], found[9:]):
        assert negative.estimate.mean == pytest.approx(-plain.estimate.mean)
        assert (negative.difference, negative.p) == pytest.approx((0, 1))


def test_three_systems_are_correlated_only_over_their_summaries():
    ratings, good, _ = table(0, systems=3)
    found = correlate_metrics("c", {GOOD: rated(good, ratings)}, {f"t{t}": t for t in range(8)}, 0)
    assert [(each.level, each.coefficient) for each in found if each.estimate] == [
        ("summary", name) for name in COEFFICIENTS
    ]


def test_a_handful_of_groups_gives_a_value_and_no_interval():
    ratings, good, _ = table(0)
    found = correlate_metrics("c", {GOOD: rated(good, ratings)}, {f"t{t}": t % 3 for t in range(8)}, 0)
    assert [each.estimate.low for each in found] == [None] * 9
    good[:, 1:] = 1  # so that one topic alone has a correlation
    found = correlate_metrics("c", {GOOD: rated(good, ratings)}, {f"t{t}": t for t in range(8)}, 0)
    assert {(each.count, each.estimate.low) for each in found if each.level == "topic"} == {(1, None)}


def test_agreement_among_raters_follows_the_definitions():
    items = [[1, 1, 1], [2, 2, 3, 2], [3, 3, 3, 3], [1, 2, 3, 4], [4, 5], [5, 5, 5], [3]]
    marks = {("s", str(n), ""): dict(zip("abcd", map(float, own))) for n, own in enumerate(items)}
    found = {e.coefficient: e for e in rater_agreement("c", marks, {str(n): n for n in range(7)}, 0)}
    paired = items[:-1]
    values = [mark for own in paired for mark in own]
    observed = sum((a - b) ** 2 / (len(own) - 1) for own in paired for a in own for b in own)
    expected = sum((a - b) ** 2 for a in values for b in values) / (len(values) - 1)
    assert found["alpha"].estimate.mean == pytest.approx(1 - observed / expected)
    others = [(sum(own) - mark) / (len(own) - 1) for own in paired for mark in own]
    assert [found[name].estimate.mean for name in COEFFICIENTS] == pytest.approx(scipys(values, others))
    assert np.isnan(coefficients.alpha(np.ones(4), np.array([0, 0, 1, 1]), np.zeros(4, int))(np.ones((1, 1))))
