from itertools import combinations

import numpy as np
import pytest
from scipy import stats

from qfsdb.analysis.significance import compare, holm
from qfsdb.base.errors import UsageError


def two_systems(topics, gap=0.05):
    scores = np.random.default_rng(topics).random((2, topics))
    scores[0] += gap
    return scores


def pair_test(scores, groups, seed=0, **options):
    return compare(scores, groups, pairs=[(0, 1)], seed=seed, **options).pairs[0]


@pytest.mark.parametrize("topics", [5, 60])
def test_a_copy_has_p_1(topics):
    row = two_systems(topics)[0]
    for copy in (row, row * 3 / 3):
        test = pair_test([row, copy], np.arange(topics))
        assert (test.p, test.holm_p, test.wins, test.ties, test.losses) == (1, 1, 0, topics, 0)


@pytest.mark.parametrize(("groups", "tolerance"), [(9, 1e-12), (40, 0.015)])
def test_p_is_scipys_on_group_sums(groups, tolerance):
    scores, labels = two_systems(100), np.arange(100) % groups
    sums = np.bincount(labels, scores[0] - scores[1])
    theirs = stats.permutation_test([sums], np.sum, permutation_type="samples", n_resamples=20_000, rng=0)
    assert pair_test(scores, labels).p == pytest.approx(theirs.pvalue, abs=tolerance)


def test_intervals_are_scipys_with_groups_of_unequal_size():
    scores, labels = two_systems(90), np.sqrt(np.arange(90) * 8).astype(int)
    labels = np.unique(labels, return_inverse=True)[1]
    result = compare(scores, labels, pairs=[(0, 1)], seed=0)
    for ours, values in ((result.means[0], scores[0]), (result.pairs[0].difference, scores[0] - scores[1])):
        theirs = stats.bootstrap(
            (np.bincount(labels, values), np.bincount(labels)),
            lambda sums, sizes, axis: sums.sum(axis) / sizes.sum(axis),
            paired=True,
            method="percentile",
            rng=0,
        ).confidence_interval
        assert ours.mean == values.mean()
        assert (ours.low, ours.high) == pytest.approx(theirs, abs=0.004)


def rejections(group_spread, labels):
    rng = np.random.default_rng(0)
    scores = rng.normal(size=(3000, 60)) + group_spread * rng.normal(size=(3000, 20)).repeat(3, axis=1)
    pairs = [(at, at + 1) for at in range(0, 3000, 2)]
    return np.mean(
        [test.p <= 0.05 for test in compare(scores, labels, pairs=pairs, seed=0, resamples=999).pairs]
    )


def test_one_in_twenty_equal_pairs_is_rejected():
    assert 0.03 < rejections(0, np.arange(60)) < 0.07
    assert 0.03 < rejections(2, np.arange(60) // 3) < 0.07


def test_ignoring_groups_would_reject_too_many():
    assert rejections(2, np.arange(60)) > 0.15


def test_results_depend_on_the_seed_but_not_on_other_systems():
    scores, labels = np.random.default_rng(0).random((7, 53)), np.arange(53) // 2
    among_all = compare(scores, labels, pairs=[(0, 1), (2, 5)], seed=3)
    alone = compare(scores[[2, 5]], labels, pairs=[(0, 1)], seed=3)
    assert alone.means == (among_all.means[2], among_all.means[5])
    assert (alone.pairs[0].p, alone.pairs[0].difference) == (
        among_all.pairs[1].p,
        among_all.pairs[1].difference,
    )
    assert alone == compare(scores[[2, 5]], labels, pairs=[(0, 1)], seed=3)
    assert alone != compare(scores[[2, 5]], labels, pairs=[(0, 1)], seed=4)


def test_holm():
    assert holm([0.01, 0.04, 0.03, 0.005, 0.6]) == pytest.approx([0.04, 0.09, 0.09, 0.025, 0.6])
    assert holm([0.7, 0.8]) == [1, 1]
    assert holm([]) == []


def test_clear_differences_survive_holm_over_every_pair_of_35_systems():
    scores = np.random.default_rng(0).random((35, 40)) + np.arange(35)[:, None]
    result = compare(scores, np.arange(40), pairs=list(combinations(range(35), 2)), seed=0)
    assert max(test.holm_p for test in result.pairs) < 0.05


def test_one_group_gives_no_interval_and_no_evidence():
    result = compare([[0.9, 0.8, 0.5, 0.1], [0.1, 0.2, 0.5, 0.3]], [7] * 4, pairs=[(0, 1)], seed=0)
    test = result.pairs[0]
    assert (result.means[0].low, test.difference.high, test.p, result.smallest_p) == (None, None, 1, 1)
    assert (test.wins, test.ties, test.losses) == (2, 1, 1)


def test_few_groups_bound_p():
    result = compare([[1] * 5, [0] * 5], range(5), pairs=[(0, 1)], seed=0)
    assert result.pairs[0].p == result.smallest_p == 1 / 16


@pytest.mark.parametrize(
    ("scores", "groups", "cause"),
    [([[], []], [], "at least one"), ([[1, 2]], [0], "2 topics"), ([[1, np.nan]], [0, 1], "every topic")],
)
def test_bad_tables_are_refused(scores, groups, cause):
    with pytest.raises(UsageError, match=cause):
        compare(scores, groups, pairs=[], seed=0)
