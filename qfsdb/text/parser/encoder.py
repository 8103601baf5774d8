"""spaCy's Tok2Vec network (MultiHashEmbed and MaxoutWindowEncoder), for prediction only.

A token's first vector is LayerNorm(Maxout(W [e1; ...; ek] + b)), where each e is the sum of four hashed rows
of an attribute's table. W is multiplied into the tables once, which leaves a sum of rows. Later layers add
LayerNorm(Maxout(W [left; own; right] + b)), a convolution, computed by Winograd's minimal filtering.
"""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import srsly
from thinc.api import NumpyOps

from qfsdb.text.parser.encoder_kernels import (
    FILTER_TRANSFORM,
    TILE,
    Array,
    add_layer,
    embed,
    transform_tiles,
)

_hash = NumpyOps().hash


class Weights:
    """The layers of a saved Thinc model, by kind, in the order in which they are applied."""

    def __init__(self, component: Path) -> None:
        self._saved = srsly.read_msgpack(component / "model")

    def params(self, kind: str) -> list[dict[str, Array]]:
        return self._of_kind(kind, "params")

    def attribute(self, kind: str, name: str) -> list[Any]:
        return [srsly.msgpack_loads(attributes[name]) for attributes in self._of_kind(kind, "attrs")]

    def _of_kind(self, kind: str, part: str) -> list[Any]:
        return [value for node, value in zip(self._saved["nodes"], self._saved[part]) if node["name"] == kind]


class _Layer(NamedTuple):
    matrix: Array
    bias: Array
    gain: Array
    shift: Array


class Encoder:
    def __init__(self, weights: Weights) -> None:
        first, *later = (
            # Piece by piece rather than unit by unit, so that the maximum runs over whole vectors.
            _Layer(
                np.concatenate(maxout["W"].swapaxes(0, 1)).T, maxout["b"].T.flatten(), norm["G"], norm["b"]
            )
            for maxout, norm in zip(weights.params("maxout"), weights.params("layernorm"))
        )
        tables = [layer["E"] for layer in weights.params("hashembed")]
        self._seeds = weights.attribute("hashembed", "seed")
        self._sizes = [len(table) for table in tables]
        self._offsets = np.cumsum([0, *self._sizes[:-1]]).tolist()
        parts = np.split(first.matrix, len(tables))
        self._embedding = first._replace(
            matrix=np.vstack([table @ part for table, part in zip(tables, parts)])
        )
        self._layers = [layer._replace(matrix=_transform_filter(layer.matrix)) for layer in later]

    def embed(self, attributes: Array) -> Array:
        """The first vectors of tokens, from a row of attributes each. Columns without a table are unused."""
        rows = [
            _hash(np.ascontiguousarray(values), seed) % size + offset
            for values, seed, size, offset in zip(attributes.T, self._seeds, self._sizes, self._offsets)
        ]
        return embed(np.hstack(rows), *self._embedding)

    def encode(self, embedded: Array, lengths: Array) -> Array:
        """Vectors in context for texts of these lengths. As in spaCy, rows of zeros keep the texts apart."""
        gap = len(self._layers)
        rows = np.arange(len(embedded)) + gap * np.repeat(np.arange(1, len(lengths) + 1), lengths)
        tiles = (rows[-1] + gap) // TILE + 1
        vectors = np.zeros((tiles * TILE + 2, embedded.shape[1]), np.float32)
        vectors[rows] = embedded
        for matrix, bias, gain, shift in self._layers:
            add_layer(transform_tiles(vectors) @ matrix, bias, gain, shift, vectors)
        return vectors[rows]


def _transform_filter(matrix: Array) -> Array:
    left_own_right = np.stack(np.split(matrix, 3))
    return np.tensordot(FILTER_TRANSFORM, left_own_right, 1).astype(np.float32)
