"""Turns the weights of a small BERT or RoBERTa into an 8-bit ONNX network. This runs once, when a model is downloaded.

Each matrix product takes whole numbers on a fixed scale, so a text's result does not depend on its batch, as
it would with ONNX Runtime's dynamic quantization. The scales come from a float network run on seeded random
tokens, with each channel's outliers shared between input and weights (SmoothQuant, Xiao et al., 2023).

Inputs are `ids` and `types` (int32, texts x tokens) and `mask` (float32, 1 for a token and 0 for padding).
The outputs are `by_text` and `by_token`. An encoder gives the sum of the token vectors, and those vectors.
A classifier gives its logits, and the attention that each token gets from the first token in the last layer
and from the first text of the pair in the layer before. A reader gives the logits that the answer starts and ends
at the first token, which stands for no answer, and at each token.
"""

import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from onnx import ModelProto, TensorProto, helper, numpy_helper, save_model
from safetensors.numpy import load_file

from qfsdb.backends.runtime import BERT, ROBERTA, Marks, open_network
from qfsdb.text.parsed import Floats

LAYERS, HEADS = 6, 12
_WEIGHTS = "weights"
# Weights use 7 bits, since a processor without VNNI adds two products in 16 bits and would saturate.
_WEIGHT_LEVELS = 63


class _Kind(NamedTuple):
    """`smoothing` is how much of an outlier moves to the weights, and `headroom` the room above the peaks seen.

    Both were chosen for the least error against the float network. Words are numbered from the most frequent.
    """

    smoothing: float
    headroom: float
    marks: Marks = BERT
    punctuation: tuple[int, int] = (999, 1040)
    first_word: int = 1995
    first_position: int = 0
    epsilon: float = 1e-12


_ENCODER, _CLASSIFIER = _Kind(0.75, 1.0), _Kind(0.5, 1.3)
_READER = _Kind(0.5, 1.3, ROBERTA, (4, 40), 4, 2, 1e-5)


def convert(safetensors: Path, network: Path) -> None:
    weights = {
        name.removeprefix("bert.").removeprefix("roberta."): values
        for name, values in load_file(safetensors).items()
    }
    kind = (
        _READER if "qa_outputs.bias" in weights else _CLASSIFIER if "classifier.bias" in weights else _ENCODER
    )
    exact = _Graph(weights, kind, None)
    peaks = open_network(exact.model().SerializeToString()).run(
        list(exact.peaks.values()), _calibration_batch(kind)
    )
    # Weights in a file of their own are mapped into memory, which takes a quarter of the time to parse them.
    quantized = _Graph(weights, kind, dict(zip(exact.peaks, peaks))).model()
    save_model(quantized, network, save_as_external_data=True, location=_WEIGHTS, size_threshold=1 << 16)
    shutil.copymode(
        network, network.with_name(_WEIGHTS)
    )  # the library leaves it private, but a cache may be shared


def _calibration_batch(kind: _Kind) -> dict[str, Any]:
    """Pairs of texts of random tokens, among which punctuation and frequent words are favoured."""
    random = np.random.RandomState(0)  # whose stream is frozen, unlike default_rng's
    texts, tokens, question = 48, 64, 10
    ids = np.where(
        random.rand(texts, tokens) < 0.15,
        random.randint(*kind.punctuation, (texts, tokens)),
        kind.first_word + np.exp(random.uniform(0, 10.2, (texts, tokens))),
    ).astype(np.int32)
    types = np.zeros_like(ids)
    pairs, second = slice(0, texts, 2), question + len(kind.marks.between)
    ids[::4, 30 : 30 + question] = ids[::4, :question]
    ids[pairs, question:second], types[pairs, second:] = kind.marks.between, 1
    ids[:, 0], ids[:, -1] = kind.marks.first, kind.marks.last
    return {"ids": ids, "types": types, "mask": np.ones(ids.shape, dtype=np.float32)}


class _Graph:
    """With no `calibration` the network is in floats, and also gives `peaks`: each product's largest inputs."""

    def __init__(
        self, weights: Mapping[str, Floats], kind: _Kind, calibration: Mapping[str, Floats] | None
    ) -> None:
        self._weights, self._kind, self._calibration = weights, kind, calibration
        self._width = len(weights["embeddings.LayerNorm.bias"])
        self._nodes: list[Any] = []
        self._constants: list[Any] = []
        self._attentions: list[str] = []
        self.peaks: dict[str, str] = {}

    def model(self) -> ModelProto:
        op = self._op
        padding = op(
            "Unsqueeze", op("Mul", op("Sub", "mask", np.float32(1)), np.float32(1e4)), np.array([1, 2])
        )
        hidden = self._embedded()
        for number in range(LAYERS):
            # A classifier reads only the first token, so the last layer need not compute the others.
            first_only = self._kind is _CLASSIFIER and number == LAYERS - 1 and self._calibration is not None
            hidden = self._layer(f"encoder.layer.{number}", hidden, padding, first_only)
        if self._kind is _CLASSIFIER:
            pooled = op("Tanh", self._exact(op("Gather", hidden, np.int64(0), axis=1), "pooler.dense"))
            by_text, by_token = self._exact(pooled, "classifier"), self._attention_received()
        elif self._kind is _READER:
            by_token = self._exact(hidden, "qa_outputs")
            by_text = op("Gather", by_token, np.int64(0), axis=1)
        else:
            by_text, by_token = op("MatMul", op("Unsqueeze", "mask", np.array([1])), hidden), hidden
        self._nodes.append(helper.make_node("Flatten", [by_text], ["by_text"]))
        self._nodes.append(helper.make_node("Identity", [by_token], ["by_token"]))

        kinds = {"ids": TensorProto.INT32, "types": TensorProto.INT32, "mask": TensorProto.FLOAT}
        inputs = [
            helper.make_tensor_value_info(each, kind, ["texts", "tokens"]) for each, kind in kinds.items()
        ]
        outputs = [
            helper.make_tensor_value_info(each, TensorProto.FLOAT, None)
            for each in ("by_text", "by_token", *self.peaks.values())
        ]
        graph = helper.make_graph(self._nodes, "bert", inputs, outputs, self._constants)
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=9)

    def _attention_received(self) -> str:
        op = self._op
        in_first_text = op("Sub", "mask", op("Cast", "types", to=TensorProto.FLOAT))
        from_text = op(
            "MatMul", op("Unsqueeze", op("Relu", in_first_text), np.array([1, 2])), self._attentions[-2]
        )
        from_token = op("Slice", self._attentions[-1], np.array([0]), np.array([1]), np.array([2]))
        both = op("ReduceMean", op("Concat", from_token, from_text, axis=2), axes=[1], keepdims=0)
        return op("Transpose", both, perm=[0, 2, 1])

    def _embedded(self) -> str:
        op = self._op
        words, types, positions = (
            self._weights[f"embeddings.{name}_embeddings.weight"]
            for name in ("word", "token_type", "position")
        )
        # RoBERTa has one type for both texts.
        types, positions = types[[0, -1]], positions[self._kind.first_position :]
        # Half the network's size is this table, so it is kept in half precision.
        hidden = op("Cast", op("Gather", words.astype(np.float16), "ids"), to=TensorProto.FLOAT)
        hidden = op("Add", hidden, op("Slice", positions, np.array([0]), op("Shape", "ids", start=1)))
        return self._normalized(hidden, op("Gather", types, "types"), "embeddings")

    def _layer(self, name: str, hidden: str, padding: str, first_only: bool) -> str:
        op = self._op
        queries, keys, values = (
            op(
                "Transpose",
                op("Reshape", each, np.array([0, 0, HEADS, self._width // HEADS])),
                perm=[0, 2, 1, 3],
            )
            for each in self._products(
                hidden, *(f"{name}.attention.self.{n}" for n in ("query", "key", "value"))
            )
        )
        if first_only:
            queries = op("Slice", queries, np.array([0]), np.array([1]), np.array([2]))
            hidden = op("Slice", hidden, np.array([0]), np.array([1]), np.array([1]))
        scores = op(
            "FusedMatMul",
            queries,
            keys,
            domain="com.microsoft",
            transB=1,
            alpha=(self._width / HEADS) ** -0.5,
        )
        self._attentions.append(op("Softmax", op("Add", scores, padding)))
        mixed = op("MatMul", self._attentions[-1], values)
        mixed = op("Reshape", op("Transpose", mixed, perm=[0, 2, 1, 3]), np.array([0, 0, self._width]))
        (attended,) = self._products(mixed, f"{name}.attention.output.dense")
        hidden = self._normalized(attended, hidden, f"{name}.attention.output")
        (wide,) = self._products(hidden, f"{name}.intermediate.dense")
        (narrow,) = self._products(op("Gelu", wide, domain="com.microsoft"), f"{name}.output.dense")
        return self._normalized(narrow, hidden, f"{name}.output")

    def _products(self, source: str, *layers: str) -> list[str]:
        """The outputs of the linear layers that read `source`."""
        op = self._op
        if self._calibration is None:
            self.peaks[layers[0]] = op("ReduceMax", op("Abs", source), axes=[0, 1], keepdims=0)
            return [self._exact(source, layer) for layer in layers]
        matrices = [self._weights[f"{layer}.weight"] for layer in layers]
        peaks = np.maximum(self._calibration[layers[0]], 0.25 * np.median(self._calibration[layers[0]]))
        smoothing, headroom = self._kind.smoothing, self._kind.headroom
        shares = peaks**smoothing / np.abs(np.vstack(matrices)).max(axis=0) ** (1 - smoothing)
        # What follows a GELU is hardly ever negative, and so can use nearly all the levels.
        zero = np.uint8(32 if len(peaks) > self._width else 128)
        steps = shares * (peaks / shares).max() * headroom / (255 - int(zero))
        one = np.float32(1)
        whole = op("QuantizeLinear", op("Mul", source, (1 / steps).astype(np.float32)), one, zero)
        outputs = []
        for layer, matrix in zip(layers, matrices):
            scaled = (matrix * steps).T
            scale = (np.abs(scaled).max(axis=0) / _WEIGHT_LEVELS).astype(np.float32)
            levels, bias = np.round(scaled / scale).astype(np.int8), self._weights[f"{layer}.bias"]
            outputs.append(
                op("MatMulIntegerToFloat", whole, levels, one, scale, zero, "", bias, domain="com.microsoft")
            )
        return outputs

    def _exact(self, source: str, layer: str) -> str:
        product = self._op("MatMul", source, self._weights[f"{layer}.weight"].T)
        return self._op("Add", product, self._weights[f"{layer}.bias"])

    def _normalized(self, first: str, second: str, layer: str) -> str:
        gain, bias = (self._weights[f"{layer}.LayerNorm.{name}"] for name in ("weight", "bias"))
        return self._op(
            "LayerNormalization", self._op("Add", first, second), gain, bias, epsilon=self._kind.epsilon
        )

    def _op(self, kind: str, *inputs: Any, **attributes: Any) -> str:
        """Adds a node and names its output. An input is another node's output, or else a constant."""
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        self._nodes.append(helper.make_node(kind, names, [output := f"n{len(self._nodes)}"], **attributes))
        return output

    def _constant(self, values: Any) -> str:
        self._constants.append(
            numpy_helper.from_array(np.asarray(values), name := f"c{len(self._constants)}")
        )
        return name
