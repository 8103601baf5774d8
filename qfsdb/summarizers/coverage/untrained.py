"""Coverage by a fixed formula, which needs no references.

A bigram's log value is a weighted sum of how often it and its two words occur in the promising sentences,
of how far it is spread, and of what kind of words they are.
"""

from typing import Any

import numpy as np

from qfsdb.summarizers.coverage.answer import answer
from qfsdb.summarizers.coverage.concepts import MAX_USES
from qfsdb.summarizers.coverage.pool import Pool
from qfsdb.summarizers.summary import Summary, Task
from qfsdb.text.parsed import Floats

_FUNCTION_PAIRS = 0.5
_SHARPNESS = 2
_BASE = -2.1
_OF_BIGRAM = {
    "focus": 0.4,
    "rarer_focus": 0.22,
    "count": 0.35,
    "documents": 0.25,
    "asked": 0.55,
    "broken": -0.9,
}
_OF_EACH_WORD = {"asked": 0.4, "PROPN": 0.3, "PRON": -0.8, "ADV": -0.9, "VERB": -0.5, "AUX": -0.55}


def summarize(task: Task, **parameters: Any) -> Summary:
    return answer(task, values, without_padding=True, **parameters)


def values(pool: Pool) -> Floats:
    """Pairs of function words count for less than their chance: they are no reason to read a sentence."""
    stop = pool.word_facts["stop"]
    return (
        np.exp(log_values(pool)) * np.where(stop[pool.first] * stop[pool.second], _FUNCTION_PAIRS, 1)[:, None]
    )


def log_values(pool: Pool) -> Floats:
    """A row for each of the pool's bigrams and a column a use."""
    word_focus, bigram_focus = pool.rates(_SHARPNESS * pool.promise)
    rarer_focus = np.minimum(word_focus[pool.first], word_focus[pool.second])
    words = _weighted(_OF_EACH_WORD, pool.word_facts)
    bigrams = _weighted(_OF_BIGRAM, {**pool.bigram_facts, "focus": bigram_focus, "rarer_focus": rarer_focus})
    once = -np.logaddexp(0, -(_BASE + bigrams + words[pool.first] + words[pool.second]))
    # An answer that holds a bigram holds it again with a little less than the chance of the first time.
    uses = np.arange(MAX_USES, dtype=np.float32)
    return once[:, None] * (1 + 0.7 * uses) - 0.7 * uses


def _weighted(weights: dict[str, float], facts: dict[str, Floats]) -> Floats:
    return np.sum([weight * facts[name] for name, weight in weights.items()], axis=0)
