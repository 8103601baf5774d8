"""spaCy's dependency parser and entity recognizer, from their saved weights."""

import json
from collections import defaultdict, deque
from pathlib import Path

import numpy as np
import srsly

from qfsdb.text.parser.encoder import Weights
from qfsdb.text.parser.encoder_kernels import Array
from qfsdb.text.parser.transition_kernels import BEGIN, UNIT, attach, find_entities

# In `prep||dobj`, a `prep` was lifted in training from a `dobj`, to make the tree projective.
_LIFTED = "||"


class _MoveScorer:
    def __init__(self, component: Path, weights: Weights) -> None:
        counts = json.loads(srsly.read_msgpack(component / "moves")["moves"])
        moves = [
            (int(kind), label)
            for kind in sorted(counts)
            for _, label in sorted(((count, label) for label, count in counts[kind].items()), reverse=True)
        ]
        self.kinds = np.array([kind for kind, _ in moves])
        self.labels = [label for _, label in moves]
        output, self._narrowing = weights.params("linear")
        (lower,) = weights.params("precomputable_affine")
        # Maxout pieces come one after another, as in the encoder.
        self._slots = lower["W"].transpose(3, 0, 2, 1).reshape(lower["W"].shape[-1], -1).copy()
        self._empty = lower["pad"][0].swapaxes(1, 2).reshape(len(lower["W"]), -1)
        # Unused columns round the scores up to whole vector registers.
        spare = (0, -len(moves) % 64)
        output_matrix = np.pad(output["W"].T.copy(), ((0, 0), spare))
        self.layers = lower["b"].T.flatten(), output_matrix, np.pad(output["b"], spare)

    def parts(self, vectors: Array) -> Array:
        parts = np.empty((len(vectors) + 1, *self._empty.shape), np.float32)
        narrowed = vectors @ self._narrowing["W"].T + self._narrowing["b"]
        np.matmul(narrowed, self._slots, out=parts[:-1].reshape(len(vectors), -1))
        parts[-1] = self._empty
        return parts


class DependencyParser(_MoveScorer):
    def __init__(self, component: Path, weights: Weights) -> None:
        super().__init__(component, weights)
        self._deps = np.array([*self.labels, "ROOT"], dtype=object)
        self._is_lifted = np.array([_LIFTED in dep for dep in self._deps])

    def __call__(self, vectors: Array, bounds: Array) -> tuple[Array, list[str], Array]:
        """Heads, their labels, and which tokens open a sentence."""
        heads, moves, opens = attach(self.parts(vectors), bounds, *self.layers, self.kinds)
        deps = self._deps[moves].tolist()
        if lifted := np.flatnonzero(self._is_lifted[moves]).tolist():
            _lower(lifted, heads, deps)
        return heads, deps, opens


class EntityRecognizer(_MoveScorer):
    def __init__(self, component: Path, weights: Weights) -> None:
        super().__init__(component, weights)
        # A unit without a label only ever stands for a token that the caller has blocked.
        self.kinds[[kind == UNIT and not label for kind, label in zip(self.kinds, self.labels)]] = 0
        self._label_numbers = np.array([self.labels.index(label) for label in self.labels])
        prefixes = ["B-" if kind in (BEGIN, UNIT) else "I-" for kind in self.kinds]
        entities = [label and prefix + label for prefix, label in zip(prefixes, self.labels)]
        self._entities = np.array(entities, dtype=object)

    def __call__(self, vectors: Array, opens: Array) -> list[str]:
        moves = find_entities(self.parts(vectors), opens, *self.layers, self.kinds, self._label_numbers)
        return self._entities[moves].tolist()


def _lower(lifted: list[int], heads: Array, deps: list[str]) -> None:
    """Hands each lifted token to the first descendant of its head, breadth first, with the label it names."""
    children = defaultdict(list)
    for token, head in enumerate(heads.tolist()):
        if head != token:
            children[head].append(token)
    for token in lifted:
        deps[token], wanted = deps[token].split(_LIFTED)
        siblings = children[heads[token]]
        queue = deque(sibling for sibling in siblings if sibling != token)
        while queue and deps[queue[0]] != wanted:
            queue.extend(children[queue.popleft()])
        if queue:
            siblings.remove(token)
            heads[token] = queue[0]
