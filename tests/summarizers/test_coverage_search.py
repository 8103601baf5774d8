from itertools import combinations, product

import numpy as np
from scipy.sparse import csr_array

from qfsdb.summarizers.coverage import network, priors
from qfsdb.summarizers.coverage.search import best_cover


def objective(chosen, holds, values, lengths, expected):
    uses = holds[list(chosen)].sum(axis=0)
    return sum(values[concept, :use].sum() for concept, use in enumerate(uses)) / (
        lengths[list(chosen)].sum() + expected
    )


def test_the_search_keeps_the_constraints_and_nearly_always_finds_the_optimum():
    shares = []
    for seed, expected in product(range(30), (10, 1e5)):
        generator = np.random.default_rng(seed)
        holds = generator.poisson(0.25, (9, 20))
        values = -np.sort(-(generator.random((20, 2)) ** 3), axis=1)
        lengths = generator.integers(3, 15, 9)
        clashes = np.triu(generator.random((9, 9)) < 0.15, 1)
        clashes |= clashes.T
        feasible = [
            chosen
            for size in range(1, 10)
            for chosen in combinations(range(9), size)
            if lengths[list(chosen)].sum() <= 30 and not clashes[np.ix_(chosen, chosen)].any()
        ]
        found = tuple(best_cover(csr_array(holds), values, lengths, clashes, 30, expected))
        assert found in feasible
        scores = {chosen: objective(chosen, holds, values, lengths, expected) for chosen in feasible}
        shares.append(scores[found] / max(scores.values()))
    assert min(shares) > 0.93
    assert np.mean(shares) > 0.995


def test_the_search_escapes_the_greedy_choice():
    # The densest option leaves no room for the two that together cover more.
    values = np.array([[7.0], [5.0], [5.0]])
    chosen = best_cover(csr_array(np.eye(3)), values, np.array([6, 5, 5]), np.zeros((3, 3), bool), 10, 1e5)
    assert chosen.tolist() == [1, 2]


def test_the_network_learns_a_correction_and_ignores_what_never_varied():
    generator = np.random.default_rng(0)
    features = np.c_[generator.normal(size=(8000, 2)), np.ones(8000)].astype(np.float32)
    offsets = generator.normal(0, 0.5, (8000, 1))
    rates = np.exp(offsets + 0.5 * np.abs(features[:, :1]) - 0.3 * features[:, 1:2])
    rows = network.Rows(features, offsets, generator.poisson(rates), np.ones(8000))
    fitted = network.fit(rows, generator, hidden=16, epochs=20, decay=1)
    predicted = network.predict(fitted, features, offsets)
    assert np.abs(np.log(predicted / rates)).mean() < 0.06
    features[:, 2] = 99
    assert (network.predict(fitted, features, offsets) == predicted).all()


def test_a_topics_priors_never_come_from_its_own_group():
    keys = [np.array([7, 8]), np.array([7]), np.array([7, 9])]
    seen = [np.array([1.0, 1.0]), np.array([1.0]), np.array([0.0, 2.0])]
    prior, elsewhere = priors.fit(keys, seen, [np.ones(len(each)) for each in keys], [4, 4, 5])
    np.testing.assert_allclose(elsewhere[0], [[np.log(1 / 2), np.log(2)], [0, 0]], atol=1e-6)
    np.testing.assert_allclose(elsewhere[2], [[0, np.log(3)], [0, 0]], atol=1e-6)
    np.testing.assert_allclose(
        priors.look_up(prior, np.array([7, 99])), [[np.log(3 / 4), np.log(4)], [0, 0]], atol=1e-6
    )
