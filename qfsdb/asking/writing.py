"""`summarize --model`: a chat model writes from `answer`'s passages, and `support` checks each sentence."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from qfsdb.asking.memory import Memory
from qfsdb.asking.values import Answer, Line
from qfsdb.asking.written import BACKED, WrittenAnswer, WrittenLine
from qfsdb.backends.chat.asking import OwnReplies, ask, replying_from
from qfsdb.backends.chat.values import Reply, Request
from qfsdb.base.arguments import MAX_WORDS, checked_name
from qfsdb.base.errors import ReplyError, UsageError
from qfsdb.documents.cleaning import quoted
from qfsdb.metrics.sentence_index import SentenceIndex
from qfsdb.metrics.statements import statement, statements
from qfsdb.metrics.support import check
from qfsdb.summarizers.llm.sources import Source, source_text
from qfsdb.summarizers.llm.writing import request_for, summary_of

Passage = tuple[Line, ...]

_LEAST_WORDS_READ = 1000
_WORDS_READ_A_WORD = 4


def check_request(model: str, verbatim: bool | None) -> None:
    checked_name("model", model)
    if verbatim:
        raise UsageError("a model writes in its own words, so --model does not go with --verbatim")


def words_to_read(words: int) -> int:
    """How much of the files the model is shown, for an answer of so many words."""
    return min(max(_LEAST_WORDS_READ, _WORDS_READ_A_WORD * words), MAX_WORDS)


def written(quotations: Sequence[Answer], model: str, words: int) -> list[Answer]:
    """Each answer in the model's words. Nothing is sent for a question that the files do not answer."""
    asked = {each.question: each for each in quotations if each.lines}
    requests = {
        request_for(model, "default", question, "", words, list(map(_source, _passages(each)))): each
        for question, each in asked.items()
    }

    def read(request: Request, reply: Reply) -> WrittenAnswer:
        quotation = requests[replace(request, attempt=0)]
        if not reply.answer:  # of no use to a reader, who may ask again
            said = f": {quoted(reply.text)}" if reply.text.strip() else ""
            raise ReplyError(f"{model}'s reply to {quoted(quotation.question)} was {reply.outcome}{said}")
        return _checked(quotation, request, reply, words)

    with replying_from(OwnReplies(Memory())):
        answers = dict(zip(asked, ask(list(requests), read)))
    return [answers.get(each.question, each) for each in quotations]


def _passages(answer: Answer) -> list[Passage]:
    return [
        tuple(run) for _, run in groupby(answer.lines, lambda at: (at.file, at.section, at.page, at.slide))
    ]


def _source(passage: Passage) -> Source:
    text = source_text((line.text, line.kind, line.speaker) for line in passage)
    return Source(text, ", ".join(filter(None, (passage[0].file, passage[0].section))))


def _checked(quotation: Answer, request: Request, reply: Reply, words: int) -> WrittenAnswer:
    passages = _passages(quotation)
    summary = summary_of(request, reply, list(map(_source, passages)), words)
    index, origins = _index(passages)
    known = statement(" ".join([quotation.question, *(_source(each).label for each in passages)])).terms
    numbers: dict[int, int] = {}
    lines = []
    for line in summary.lines:
        cited = [int(each) - 1 for each in line.citations if 1 <= int(each) <= len(passages)]
        # One unbacked clause is enough to mislead.
        weakest = min(check(statements(line.text), index, known), key=lambda each: each.value, default=None)
        support = weakest.value if weakest else 0.0
        origin = origins.get(weakest.decided_by) if weakest and support >= BACKED else None
        lines.append(
            WrittenLine(
                **vars(
                    replace(origin or Line("", "", (), "", 0, None), text=line.text, edits=(), evidence=())
                ),
                citations=tuple(numbers.setdefault(each, len(numbers) + 1) for each in cited),
                invented=len(line.citations) - len(cited),
                support=round(support, 3),
                backed=support >= BACKED,
            )
        )
    return WrittenAnswer(
        quotation.question,
        notes=(*quotation.notes, *summary.notes),
        skipped=quotation.skipped,
        lines=tuple(lines),
        model=request.model,
        sources=tuple(passages[each] for each in numbers),
    )


def _index(passages: Sequence[Passage]) -> tuple[SentenceIndex, dict[str, Line]]:
    """What the model was shown, and the line behind each statement's text."""
    read = [
        [
            (each, line)
            for line in passage
            for each in statements(source_text([(line.text, line.kind, line.speaker)]))
        ]
        for passage in passages
    ]
    origins = {each.text: line for passage in read for each, line in passage}
    return SentenceIndex([[each for each, _ in passage] for passage in read]), origins
