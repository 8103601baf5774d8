"""The default pipeline, en_core_web_sm: spaCy's tokenizer and lemmatizer and our own run of its networks.

Whatever is remembered between calls is computed from one word alone, so it cannot change a result.
"""

import struct
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import srsly
from spacy import attrs
from spacy.lang.en import English
from spacy.tokenizer import Tokenizer
from spacy.vocab import Vocab, create_vocab

from qfsdb.text.parser.encoder import Encoder, Weights
from qfsdb.text.parser.encoder_kernels import Array
from qfsdb.text.parser.morphology import Morphology
from qfsdb.text.parser.tokens import Tokens
from qfsdb.text.parser.transitions import DependencyParser, EntityRecognizer

# Small enough for a batch's arrays to stay in the processor's cache.
_BATCH_CHARACTERS = 2500
_REMEMBERED_RUNS = 2**17
_REMEMBERED_VECTORS = 2**16
# NORM, PREFIX, SUFFIX, SHAPE, SPACY and IS_SPACE: all that the networks know of a token.
_pack_attributes = struct.Struct("6Q").pack


class FastPipeline:
    def __init__(self, model: str) -> None:
        folder = Path(model)
        self.vocab = _load_vocab(folder)
        self._tokenizer = Tokenizer(self.vocab, max_cache_size=0).from_disk(folder / "tokenizer")
        self._tokenize_run = lru_cache(_REMEMBERED_RUNS)(self._tokenize)
        self._vectors: dict[bytes, bytes] = {}
        entity_weights = Weights(folder / "ner")
        self._encoders = Encoder(Weights(folder / "tok2vec")), Encoder(entity_weights)
        (self._tagger,) = Weights(folder / "tagger").params("softmax")
        self._tags = np.array(srsly.read_json(folder / "tagger" / "cfg")["labels"], dtype=object)
        self._parser = DependencyParser(folder / "parser", Weights(folder / "parser"))
        self._recognizer = EntityRecognizer(folder / "ner", entity_weights)
        self._morphology = Morphology(self.vocab, folder)

    def annotate(self, pieces: list[str]) -> Tokens:
        tokens = Tokens()
        for batch in _batches(pieces):
            self._annotate_batch(batch, tokens)
        return tokens

    def _annotate_batch(self, pieces: list[str], tokens: Tokens) -> None:
        found: list[tuple[str, bool, bytes]] = []
        edges = [0]
        for piece in pieces:
            *spaced, last = piece.split(" ")
            found += chain.from_iterable(map(self._tokenize_run, spaced))
            found += self._tokenize_run(last, False)
            edges.append(len(found))
        words, spaces, attributes = map(list, zip(*found))
        bounds = np.array(edges)
        lengths = np.diff(bounds)
        embedded = self._embed(attributes)
        syntax, names = (encoder.encode(embedded[:, n], lengths) for n, encoder in enumerate(self._encoders))
        tags = self._tags[(syntax @ self._tagger["W"].T + self._tagger["b"]).argmax(axis=1)].tolist()
        heads, deps, opens = self._parser(syntax, bounds)
        pos, lemmas = self._morphology(words, tags, deps, set(edges))

        tokens.piece_ends += (bounds[1:] + len(tokens)).tolist()
        tokens.heads += (heads + len(tokens)).tolist()
        tokens.words += words
        tokens.spaces += spaces
        tokens.opens += opens.tolist()
        tokens.lemmas += lemmas
        tokens.tags += tags
        tokens.pos += pos
        tokens.deps += deps
        tokens.entities += self._recognizer(names, opens)

    def _tokenize(self, run: str, spaced: bool = True) -> tuple[tuple[str, bool, bytes], ...]:
        """The tokens of a run of non-blank characters: text, whether a space follows, and attributes."""
        doc = self._tokenizer(run)
        spaces = [False] * (len(doc) - 1) + [spaced]
        return tuple(
            (
                token.text,
                space,
                _pack_attributes(token.norm, token.prefix, token.suffix, token.shape, space, 0),
            )
            for token, space in zip(doc, spaces)
        )

    def _embed(self, attributes: list[bytes]) -> Array:
        """First vectors, by token and encoder."""
        if len(self._vectors) > _REMEMBERED_VECTORS:
            self._vectors.clear()
        if new := [packed for packed in dict.fromkeys(attributes) if packed not in self._vectors]:
            values = np.frombuffer(b"".join(new), np.uint64).reshape(len(new), -1)
            vectors = np.hstack([encoder.embed(values) for encoder in self._encoders])
            self._vectors.update(zip(new, map(np.ndarray.tobytes, vectors)))
        joined = b"".join(map(self._vectors.__getitem__, attributes))
        return np.frombuffer(joined, np.float32).reshape(len(attributes), len(self._encoders), -1)


def _load_vocab(folder: Path) -> Vocab:
    vocab: Any = create_vocab("en", English.Defaults)
    vocab.from_disk(folder / "vocab", exclude=["strings", "vectors"])
    # Each attribute costs a Python call for every new word, and the networks read only four.
    used = (attrs.NORM, attrs.PREFIX, attrs.SUFFIX, attrs.SHAPE)
    vocab.lex_attr_getters = {attribute: vocab.lex_attr_getters[attribute] for attribute in used}
    return vocab


def _batches(pieces: list[str]) -> Iterator[list[str]]:
    batch, size = [], 0
    for piece in pieces:
        batch.append(piece)
        size += len(piece)
        if size >= _BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
