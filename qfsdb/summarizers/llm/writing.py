"""Has a model write from sources, and makes a summary of its reply."""

from collections.abc import Sequence
from dataclasses import replace

from qfsdb.backends.chat.asking import ask, doubts
from qfsdb.backends.chat.values import Cost, Reply, Request
from qfsdb.summarizers.llm.marks import cited_sentences
from qfsdb.summarizers.llm.prompts import SYSTEM, render
from qfsdb.summarizers.llm.sources import Source, all_passages, picked_passages
from qfsdb.summarizers.summary import Line, Summary, Task

VERSION = 1

# What numbers and labels add to the sources' text.
_LABELS = 1.15
_OUTCOMES = {
    "cut off": "the reply was cut off at its limit of tokens",
    "empty": "the reply was empty",
    "refused": "the model refused",
}


def summarize(
    task: Task,
    *,
    model: str,
    prompt: str,
    temperature: float,
    max_tokens: int,
    sample: int,
    **planned: object,
) -> Summary:
    """The planner has acted on the other parameters."""
    documents = task.topic.documents
    sources = all_passages(documents) if task.context is None else picked_passages(documents, task.context)
    if not sources:
        return Summary((), notes=("there was no passage to write from, so the model was not asked",))
    request = request_for(model, prompt, task.texts.question, task.texts.title, task.words, sources)
    request = replace(request, temperature=temperature, max_tokens=max_tokens, sample=sample)
    return ask([request], lambda request, reply: summary_of(request, reply, sources, task.words))[0]


def request_for(
    model: str, prompt: str, question: str, title: str, words: int, sources: Sequence[Source]
) -> Request:
    return Request(model, render(prompt, question, title, words, sources), SYSTEM, room=_room(words))


def estimate(prompt: str, max_tokens: int, words: int, characters: int) -> Cost:
    """For sources of so many characters, before they are known."""
    fixed = len(SYSTEM) + len(render(prompt, "", "", words, []))
    return Cost.of_call(fixed + int(_LABELS * characters), max_tokens or _room(words))


def summary_of(request: Request, reply: Reply, sources: Sequence[Source], words: int) -> Summary:
    """A number that names no source stays among a line's `citations`, and gives it no source."""
    lines, invented = [], 0
    for text, numbers in cited_sentences(reply.answer, "\n".join(each.text for each in sources)):
        cited = [sources[number - 1] for number in numbers if 1 <= number <= len(sources)]
        invented += len(numbers) - len(cited)
        lines.append(
            Line(
                text,
                sources=tuple(dict.fromkeys(index for each in cited for index in each.sentences)),
                documents=tuple(dict.fromkeys(index for each in cited for index in each.documents)),
                citations=tuple(map(str, numbers)),
            )
        )
    notes = list(doubts(request, reply))
    if reply.outcome in _OUTCOMES:
        notes.append(_OUTCOMES[reply.outcome])
    if invented:
        notes.append("the model cited sources that it was not given")
    metadata = {
        "outcome": reply.outcome,
        "sources": len(sources),
        "citations": sum(len(line.citations) for line in lines),
        "invented_citations": invented,
    }
    summary = Summary(tuple(lines), notes=tuple(notes), metadata=metadata)
    return summary.cut_to(words) if lines or reply.outcome == "complete" else summary


def _room(words: int) -> int:
    """A word takes about 1.4 tokens, and marks take some more."""
    return 2 * words + 50
