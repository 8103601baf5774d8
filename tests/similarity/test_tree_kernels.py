"""Both kernels are inner products of fragment counts, so the reference versions list every fragment."""

from collections import Counter
from itertools import product
from math import sqrt

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from qfsdb.similarity import forests, semantic, syntactic
from qfsdb.similarity.tree_kernels import add_role_subsets, add_subset_trees
from qfsdb.text.brackets import read_forest
from qfsdb.text.parsed import Sentence
from qfsdb.text.structures import structure

# A tree is (label, word) or (label, tuple of trees).
words = st.sampled_from("ab")
phrases = st.recursive(
    st.tuples(st.sampled_from("NV"), words),
    lambda below: st.tuples(st.sampled_from("SP"), st.lists(below, min_size=1, max_size=2).map(tuple)),
    max_leaves=5,
)


def predicates(fillers):
    slots = st.fixed_dictionaries({"TARGET": words}, optional={"ARG0": words, "ARG1": fillers})
    return slots.map(lambda filled: ("ST", tuple(sorted(filled.items()))))


def nested(fillers):
    return words | predicates(fillers).map(lambda tree: (tree,))


def batches(trees):
    return st.lists(st.lists(trees, max_size=2), max_size=3)


roles = predicates(nested(nested(words)))
decays = st.sampled_from([0.4, 1.0])


def bracketed(trees):
    return " ".join(
        f"({label} {below if isinstance(below, str) else bracketed(below)})" for label, below in trees
    )


def fragments_at(tree):
    """Each fragment rooted here, with the number of nodes that it expands."""
    label, below = tree
    if isinstance(below, str):
        return [(tree, 1)]
    # A predicate's fragment leaves slots out; any other keeps all its children, as labels at least.
    options = [[(None if label == "ST" else child[0], 0), *fragments_at(child)] for child in below]
    found = [
        ((label, tuple(part for part, _ in parts if part)), 1 + sum(size for _, size in parts))
        for parts in product(*options)
    ]
    return [(fragment, size) for fragment, size in found if fragment[1]]


def fragments(trees):
    counts = Counter()
    for tree in trees:
        counts.update(fragments_at(tree))
        if not isinstance(tree[1], str):
            counts.update(fragments(tree[1]))
    return counts


def check(measure, read, left, right, decay):
    def dot(a, b):
        return sum(count * b[fragment] * decay ** fragment[1] for fragment, count in a.items())

    scores = measure.similarities(
        *forests.align(read(map(bracketed, left)), read(map(bracketed, right))), decay
    )
    assert scores.shape == (len(left), len(right))
    for (row, column), score in np.ndenumerate(scores):
        a, b = fragments(left[row]), fragments(right[column])
        assert score == pytest.approx(dot(a, b) / sqrt(dot(a, a) * dot(b, b)) if a and b else 0)


@settings(derandomize=True, deadline=None, max_examples=80)
@given(batches(phrases), batches(phrases), decays)
def test_subset_trees_agree_with_enumeration(left, right, decay):
    check(syntactic, read_forest, left, right, decay)


@settings(derandomize=True, deadline=None, max_examples=80)
@given(batches(roles), batches(roles), decays)
def test_role_subsets_agree_with_enumeration(left, right, decay):
    check(semantic, semantic.read_role_trees, left, right, decay)


def test_subset_trees_are_counted():
    forest, _ = read_forest(["(NP (DT the) (NN dam))", "(NP (DT the) (NN river))"])
    assert forests.kernel(add_subset_trees, forest, forest, 1).tolist() == [[6, 3], [3, 6]]


def test_the_franc_and_the_lira():
    forest, _ = semantic.read_role_trees(
        [
            "(ST (TARGET use) (ARG0 all) (ARG1 franc) (ARG2 currency))",
            "(ST (TARGET use) (ARG0 vatican) (ARG1 lira) (ARG2 currency))",
        ]
    )
    assert forests.kernel(add_role_subsets, forest, forest, 1).tolist() == [[19, 5], [5, 19]]


@pytest.mark.parametrize("dep", ["xcomp", "ccomp", "conj", "relcl", "advcl", "csubj"])
@pytest.mark.parametrize("shape", ["chain", "fan"])
def test_the_longest_sentence_does_not_overflow(dep, shape):
    words = [f"w{token}" for token in range(200)]
    heads = [1, 1, *(range(1, 199) if shape == "chain" else [1] * 198)]
    pos, deps = ["NOUN", *["VERB"] * 199], ["nsubj", "ROOT", *[dep] * 198]
    derived = structure(Sentence("", 0, words, [0] * 200, words, ["VBN"] * 200, pos, deps, heads, [""] * 200))
    phrases, _ = read_forest([derived.phrase_tree])
    roles, _ = semantic.read_role_trees([derived.role_trees])
    assert syntactic.similarities(phrases, phrases, 1)[0, 0] == pytest.approx(1)
    assert semantic.similarities(roles, roles, 1)[0, 0] == pytest.approx(1)
