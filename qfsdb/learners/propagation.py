"""Harmonic functions on a graph of nearest neighbours (paper 1, section 4, after Zhu et al. 2003).

    (D_uu - W_uu + leak I) y_u = W_ul y_l    with    w_ij = exp(-|x_i - x_j|^2 / sigma)

An unlabelled sentence is joined to its nearest labelled nodes and to its nearest unlabelled ones. So none is
cut off from the labels, and the system always has one solution.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, diags_array
from scipy.sparse.linalg import cg

from qfsdb.text.parsed import Floats, Integers

# A larger topic is cut into runs of at most this many sentences, solved apart: time stays linear in its size.
_MAX_RUN = 2000
_CHUNK = 256
# An outlier's weights would otherwise underflow and cut it off.
_MIN_WEIGHT = 1e-6


class Neighbours(NamedTuple):
    """A row a sentence: its nearest nodes, and their squared distances."""

    nodes: Integers
    distances: Floats


def runs(sentences: int) -> Iterator[range]:
    count = -(-sentences // _MAX_RUN)
    return (range(sentences * number // count, sentences * (number + 1) // count) for number in range(count))


def nearest(run: range, distances_from: Callable[[slice], Floats], count: int, *, own: bool) -> Neighbours:
    """`distances_from` measures some sentences against all candidates; `own` says that these are the run."""
    nodes, kept = [], []
    for start in run[::_CHUNK]:
        distances = distances_from(slice(start, min(start + _CHUNK, run.stop)))
        if own:
            np.fill_diagonal(distances[:, start - run.start :], np.inf)
        wanted = min(count, distances.shape[1] - own)
        nodes.append(np.argpartition(distances, max(wanted - 1, 0), axis=1)[:, :wanted].copy())
        kept.append(np.take_along_axis(distances, nodes[-1], axis=1))
    return Neighbours(np.vstack(nodes), np.vstack(kept).astype(np.float64))


def propagate(
    unlabelled: Neighbours, labelled: Neighbours, labels: Floats, sigma: float, leak: float
) -> Floats:
    size, count = unlabelled.nodes.shape
    among, anchors = _weights(unlabelled, sigma), _weights(labelled, sigma)
    graph = csr_array(
        (among.ravel(), unlabelled.nodes.ravel(), np.arange(size + 1) * count), shape=(size, size)
    )
    graph = graph.maximum(graph.T)
    degrees = graph.sum(axis=1) + anchors.sum(axis=1) + leak
    pull = (anchors * labels[labelled.nodes]).sum(axis=1)
    # Scaled to a unit diagonal, on which conjugate gradients take a few steps.
    scale = diags_array(degrees**-0.5)
    solution, _ = cg(scale @ (diags_array(degrees) - graph) @ scale, scale @ pull, rtol=1e-10)
    return scale @ solution


def _weights(neighbours: Neighbours, sigma: float) -> Floats:
    """An infinite distance is no edge."""
    return np.maximum(np.exp(-neighbours.distances / sigma), _MIN_WEIGHT) * np.isfinite(neighbours.distances)
