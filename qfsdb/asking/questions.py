"""`summarize`: questions about the user's own files. It runs in this process, and needs a database only to train."""

from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path

from qfsdb.asking.pile import OtherSystem, Pile
from qfsdb.asking.values import Answer
from qfsdb.base.arguments import Paths, as_strings, check_word_limit
from qfsdb.base.errors import UsageError
from qfsdb.base.progress import progress
from qfsdb.documents.cleaning import one_line
from qfsdb.documents.questions import read_questions

__all__ = ["Answer", "summarize", "summarize_many"]

_DEFAULT_SYSTEM = (None, "answer", "untrained/answer")


def summarize(
    paths: Paths,
    question: str,
    *,
    words: int = 250,
    verbatim: bool | None = None,
    train: str | Sequence[str] = (),
    system: str | None = None,
    model: str | None = None,
    workers: int | None = None,
) -> Answer:
    """Answers from files or folders. `train` applies the model of those collections, fitting it if need be.

    `system` is a name in the default experiment, or `experiment/name`. `verbatim=True` rewrites no word, and
    False allows marked edits. Left unsaid, the default system is verbatim, and any other is as it was defined.
    With `model`, that chat model writes from the passages that the system picks.
    """
    if not isinstance(question, str):
        raise UsageError("`summarize` takes one question; `summarize_many` takes several")
    return summarize_many(
        paths,
        [question],
        words=words,
        verbatim=verbatim,
        train=train,
        system=system,
        model=model,
        workers=workers,
    )[0]


def summarize_many(
    paths: Paths,
    questions: Sequence[str] | Path,
    *,
    words: int = 250,
    verbatim: bool | None = None,
    train: str | Sequence[str] = (),
    system: str | None = None,
    model: str | None = None,
    workers: int | None = None,
) -> list[Answer]:
    """Like `summarize`, with the files read once. `questions` may be the Path of a file with one a line."""
    check_word_limit(words)
    questions_file = questions if isinstance(questions, Path) else None
    if isinstance(questions, Path):
        questions = read_questions(questions)
    questions = list(map(one_line, as_strings(questions)))
    if not questions or not all(questions):
        raise UsageError("the question is empty")
    limit = words
    if model is not None:
        from qfsdb.asking import writing

        writing.check_request(model, verbatim)
        words = writing.words_to_read(limit)
    pile = Pile(paths, but=questions_file, workers=workers)
    other: OtherSystem | None = None
    if train or system not in _DEFAULT_SYSTEM:
        from qfsdb.asking.systems import other_system

        other = other_system(system, sorted(set(as_strings(train))), words, bool(verbatim), workers)
    answers = []
    with (
        progress("Answering", len(questions))
        if len(questions) > 1
        else nullcontext(lambda _: None) as advance
    ):
        for question in questions:
            answers.append(pile.answer(question, words, edit=verbatim is False, system=other))
            advance(1)
    return answers if model is None else writing.written(answers, model, limit)
