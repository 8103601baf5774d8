"""ESSK and the two tree kernels as the papers print them: a table over all pairs of tokens or nodes.

They are compiled with numba, allocate their tables once, and take the arrays that qfsdb's kernels take.
"""

import numpy as np
from numba import njit


@njit
def _essk(left, a, right, b, decay, depth, tables):
    words, senses, bounds = left
    other_words, other_senses, other_bounds = right
    first, other_first = bounds[a], other_bounds[b]
    rows, columns = bounds[a + 1] - first, other_bounds[b + 1] - other_first
    val, k, k_double_prime = tables[0], tables[1], tables[2, 0]
    total = 0.0
    for i in range(rows):
        word, sense = words[first + i], senses[first + i]
        for j in range(columns):
            same_sense = sense >= 0 and sense == other_senses[other_first + j]
            val[i, j] = k[i, j] = (word == other_words[other_first + j]) + same_sense
            total += k[i, j]
    for _ in range(1, depth):
        k_double_prime[:columns] = 0.0
        for i in range(rows):
            k_prime = 0.0
            for j in range(columns):
                longer = k_prime * val[i, j]
                k_prime = decay * k_prime + k_double_prime[j]
                k_double_prime[j] = decay * k_double_prime[j] + k[i, j]
                k[i, j] = longer
                total += longer
    return total


@njit
def _subset_trees(left, a, right, b, decay, depth, tables):
    productions, children, child_bounds, bounds = left
    other_productions, other_children, other_child_bounds, other_bounds = right
    first, other_first, common = bounds[a], other_bounds[b], tables[0]
    total = 0.0
    for n in range(first, bounds[a + 1]):
        for m in range(other_first, other_bounds[b + 1]):
            value = 0.0
            if productions[n] == other_productions[m]:
                value = decay
                for nth in range(child_bounds[n + 1] - child_bounds[n]):
                    child = children[child_bounds[n] + nth]
                    other_child = other_children[other_child_bounds[m] + nth]
                    value *= 1 + common[child - first, other_child - other_first]
                total += value
            common[n - first, m - other_first] = value
    return total


@njit
def _role_subsets(left, a, right, b, decay, depth, tables):
    productions, children, child_bounds, bounds = left
    other_productions, other_children, other_child_bounds, other_bounds = right
    first, other_first, common = bounds[a], other_bounds[b], tables[0]
    total = 0.0
    for n in range(first, bounds[a + 1]):
        for m in range(other_first, other_bounds[b + 1]):
            value = 0.0
            if productions[n] == other_productions[m]:
                value = 1.0
                # Slots of different roles count 0, so all pairs of children may enter the product.
                for i in range(child_bounds[n], child_bounds[n + 1]):
                    for j in range(other_child_bounds[m], other_child_bounds[m + 1]):
                        value *= 1 + common[children[i] - first, other_children[j] - other_first]
                value = decay * (value - 1 if productions[n] < 0 else value)
                total += value
            common[n - first, m - other_first] = value
    return total


def _all_pairs(kernel):
    @njit
    def similarities(left, right, decay, depth):
        rows, columns = len(left[-1]) - 1, len(right[-1]) - 1
        longest = max(np.diff(left[-1]).max(), np.diff(right[-1]).max(), 1)
        tables = np.empty((3, longest, longest))
        left_norms = np.sqrt(np.array([kernel(left, a, left, a, decay, depth, tables) for a in range(rows)]))
        right_norms = np.sqrt(
            np.array([kernel(right, b, right, b, decay, depth, tables) for b in range(columns)])
        )
        result = np.zeros((rows, columns))
        for a in range(rows):
            for b in range(columns):
                norms = left_norms[a] * right_norms[b]
                if norms > 0:
                    result[a, b] = kernel(left, a, right, b, decay, depth, tables) / norms
        return result

    return lambda left, right, decay, depth=0: similarities(tuple(left), tuple(right), decay, depth)


essk = _all_pairs(_essk)
syntactic = _all_pairs(_subset_trees)
semantic = _all_pairs(_role_subsets)
