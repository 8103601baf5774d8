"""ONNX Runtime, which runs the encoder, the reranker and the reader. Nothing here reports home."""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from qfsdb.text.parsed import Floats, Integers

Tokens = tuple[int, ...]

# The files in a model's folder.
NETWORK, TOKENIZER = "network.onnx", "tokenizer.json"
_MAX_TOKEN_CHARACTERS = 20
# Larger batches leave the processor's cache and are slower.
_BATCH_TOKENS = 320
_MAX_PADDING = 12

_threads: ContextVar[int] = ContextVar("threads", default=1)


class Marks(NamedTuple):
    """The special tokens of a family of models. `between` parts the two texts of a pair."""

    first: int
    between: Tokens
    last: int
    unknown: int


BERT, ROBERTA = Marks(101, (102,), 102, 100), Marks(0, (2, 2), 2, 3)


@contextmanager
def using_threads(count: int) -> Iterator[None]:
    """Shares batches between threads, which changes no result. A worker, which has one core, uses one."""
    token = _threads.set(count)
    try:
        yield
    finally:
        _threads.reset(token)


class Bert:
    """A network made by `bert_graph`, with its tokenizer, which neither pads nor truncates."""

    def __init__(self, folder: Path, marks: Marks = BERT) -> None:
        from tokenizers import Tokenizer

        self._marks = marks
        self._session = open_network(folder / NETWORK)
        self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._tokenizer.encode_special_tokens = True  # a document's `[SEP]` is only text

    def tokens(self, text: str, limit: int) -> Tokens:
        """The text's first `limit` token ids."""
        start = text[: limit * _MAX_TOKEN_CHARACTERS]
        return tuple(self._tokenizer.encode(start, add_special_tokens=False).ids[:limit])

    def by_text(self, texts: Sequence[Tokens], before: Tokens | None = None) -> Floats:
        """A row for each of one or more texts, each read as the second of a pair if there is a `before`."""
        return np.stack([row for (row,) in self._run(["by_text"], texts, before)])

    def by_piece(
        self, texts: Sequence[Sequence[str]], limit: int, before: Tokens | None = None
    ) -> list[tuple[Floats, Floats, Integers]]:
        """For each text, given in pieces: its row as in `by_text`, a row a token, and where each piece starts."""
        pieces = [self._fitted(text, limit) for text in texts]
        joined, start = [tuple(chain.from_iterable(each)) for each in pieces], len(self._opening(before))
        return [
            (row, rows[start : start + len(text)], np.cumsum([0, *map(len, each[:-1])]))
            for each, text, (row, rows) in zip(
                pieces, joined, self._run(["by_text", "by_token"], joined, before)
            )
        ]

    def _fitted(self, pieces: Sequence[str], limit: int) -> list[Tokens]:
        """Tokens for each piece of a text, with the longest cut until all fit `limit`. Each keeps at least one."""
        each = [self.tokens(piece, limit) or (self._marks.unknown,) for piece in pieces]
        while sum(map(len, each)) > limit and (longest := max(map(len, each))) > 1:
            each = [tokens[: longest * 9 // 10] for tokens in each]
        return each

    def _opening(self, before: Tokens | None) -> Tokens:
        return (self._marks.first,) if before is None else (self._marks.first, *before, *self._marks.between)

    def _run(
        self, outputs: list[str], texts: Sequence[Tokens], before: Tokens | None
    ) -> list[tuple[Floats, ...]]:
        opening = self._opening(before)

        def run_batch(batch: list[Tokens]) -> dict[Tokens, tuple[Floats, ...]]:
            lengths = np.array([len(opening) + len(text) + 1 for text in batch])
            mask = np.arange(lengths[-1]) < lengths[:, None]
            ids = np.zeros(mask.shape, dtype=np.int32)
            ids[mask] = [token for text in batch for token in (*opening, *text, self._marks.last)]
            types = np.zeros_like(ids)
            types[:, len(opening) :] = before is not None
            inputs = {"ids": ids, "types": types, "mask": mask.astype(np.float32)}
            return dict(zip(batch, zip(*self._session.run(outputs, inputs))))

        batches = list(_batches(texts, len(opening) + 1))
        if _threads.get() > 1 and len(batches) > 1:
            with ThreadPoolExecutor(_threads.get()) as pool:
                done = list(pool.map(run_batch, batches))
        else:
            done = list(map(run_batch, batches))
        results = {text: result for batch in done for text, result in batch.items()}
        return [results[text] for text in texts]


def _batches(texts: Sequence[Tokens], added: int) -> Iterator[list[Tokens]]:
    """Distinct texts of nearly one length, the longest last. Each will get `added` more tokens."""
    batch: list[Tokens] = []
    for text in sorted(dict.fromkeys(texts), key=len):
        padding = sum(len(text) - len(shorter) for shorter in batch)
        if batch and ((len(text) + added) * (len(batch) + 1) > _BATCH_TOKENS or padding > _MAX_PADDING):
            yield batch
            batch = []
        batch.append(text)
    if batch:
        yield batch


def open_network(network: Path | bytes) -> Any:
    # Read when the library loads. Without it, the library writes a device id and reports to Microsoft.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()  # in case the caller's program loaded it first
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    # The graph is fused already, and the library's SkipLayerNormalization is ten times slower than its parts.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    return onnxruntime.InferenceSession(network, options, providers=["CPUExecutionProvider"])
