"""Whether a premise entails a hypothesis, by any natural language inference model."""

import json
import struct
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from qfsdb.backends.cache import stored
from qfsdb.backends.pretrained import load, load_network, load_tokenizer, pinned
from qfsdb.base.errors import UsageError

_RESULT = struct.Struct("<f")


def entailment_log_odds(model: str, pairs: Sequence[tuple[str, str]]) -> list[float]:
    """For each premise and hypothesis, the log odds of entailment against the model's other labels."""
    model = pinned(model)

    def compute(wanted: list[int]) -> list[bytes]:
        return list(map(_RESULT.pack, _log_odds(model, [pairs[index] for index in wanted])))

    results = stored(f"entailment {model}", list(map(json.dumps, pairs)), compute)
    return [_RESULT.unpack(result)[0] for result in results]


def _log_odds(model: str, pairs: list[tuple[str, str]]) -> list[float]:
    tokenizer, network, label = _model(model)
    import torch

    found = []
    # One at a time: in bfloat16, padding would make a result depend on its batch.
    for premise, hypothesis in pairs:
        inputs = tokenizer(premise, hypothesis, truncation=True, return_tensors="pt")
        with torch.inference_mode():
            logits = network(**inputs.to(network.device)).logits[0].float()
        others = logits[[each for each in range(len(logits)) if each != label]]
        found.append(float(logits[label] - others.logsumexp(dim=0)))
    return found


@lru_cache(1)
def _model(name: str) -> tuple[Any, Any, int]:
    labels = load("AutoConfig", name).id2label
    entailment = [index for index, label in labels.items() if label.lower().startswith("entail")]
    if len(entailment) != 1 or len(labels) < 2:
        raise UsageError(f"{name} is no entailment model: its labels are {', '.join(labels.values())}")
    tokenizer = load_tokenizer(name)
    tokenizer.split_special_tokens = True  # a summary's `[SEP]` is only text
    network = load_network("AutoModelForSequenceClassification", name, dtype=_fastest_type())
    return tokenizer, network, entailment[0]


def _fastest_type() -> str:
    """A processor that has bfloat16 is three times as fast with it, and one that has not is far slower."""
    import torch

    capabilities = torch.cpu.get_capabilities() if hasattr(torch.cpu, "get_capabilities") else {}
    return "bfloat16" if capabilities.get("avx512_bf16") and not torch.cuda.is_available() else "float32"
