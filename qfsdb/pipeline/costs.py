"""What a job may ask of a chat model, from the sizes of its texts alone."""

from typing import Any

from qfsdb.backends.chat.values import Cost
from qfsdb.base.errors import UsageError
from qfsdb.experiments.systems import ChatSystem, Configured
from qfsdb.store.records import StoredTopic

_CHARACTERS_A_WORD = 6
_CHARACTERS_A_SENTENCE = 120
_USUAL_WORDS = 250


def of_summary(system: ChatSystem, topic: StoredTopic, words: int) -> Cost:
    from qfsdb.summarizers.llm.writing import estimate

    own = _with_model(system.summarizer, "--model NAME")
    characters = sum(text.size for text in topic.documents.texts)
    if system.context:
        characters = min(characters, _CHARACTERS_A_WORD * system.context_words)
    return estimate(
        own["prompt"], own["max_tokens"], words, characters + sum(text.size for text in topic.query)
    )


def of_judging(judge: Configured, topic: StoredTopic, words: int | None, summaries: int) -> Cost:
    from qfsdb.metrics.judge import estimate

    own, reads = _with_model(judge, "`jobs run --model NAME` or `score --set model=NAME`"), judge.method.reads
    documents = sum(text.size for text in topic.documents.texts if "documents" in reads)
    references = sum(text.size for text in topic.references if "references" in reads)
    if "units" in reads and topic.units:
        references = sum(len(unit.text) for unit in topic.units)
    material = (documents or references) if own["against"] == "auto" else documents + references
    units = len(topic.units) or 1 + references // _CHARACTERS_A_SENTENCE
    length = _CHARACTERS_A_WORD * min(words or _USUAL_WORDS, 10 * _USUAL_WORDS)
    return Cost.total([estimate(own["rubric"], own["max_tokens"], length, material, units)] * summaries)


def _with_model(method: Configured, option: str) -> dict[str, Any]:
    if not method.parameters["model"]:
        raise UsageError(
            f"{method.name} has no default model: give it the parameter `model`, or use {option}"
        )
    return method.parameters
