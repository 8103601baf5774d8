"""Rate: a person marks summaries, blind and in random order. The URL holds the task, and the database the marks."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from starlette.responses import Response

from qfsdb.analysis.naming import all_systems, find_systems
from qfsdb.base.arguments import checked_name
from qfsdb.base.errors import UsageError
from qfsdb.base.keys import content_key
from qfsdb.documents.cleaning import one_line
from qfsdb.experiments.systems import HUMAN
from qfsdb.metrics.sentences import split_sentences
from qfsdb.store import rating
from qfsdb.store.catalog import BUNDLE, all_collections, require_collection
from qfsdb.store.documents import document_places
from qfsdb.store.judgements import Judgement, save_judgements
from qfsdb.store.records import StoredCollection
from qfsdb.store.results import matching_runs, named_runs, view_rows
from qfsdb.store.statements import Connection, transaction
from qfsdb.web.visit import Visit, redirect

DUC_CRITERIA = {
    "responsiveness": "How far does it give the information that the question asks for?",
    "grammaticality": "Is it free of fragments, stray formatting and faulty sentences?",
    "non-redundancy": "Is it free of needless repetition?",
    "referential-clarity": "Is it clear who or what each name and pronoun means?",
    "focus": "Does every sentence bear on the rest?",
    "structure": "Does it build, sentence by sentence, into a coherent whole?",
}
UNITS = "units"
# Of a unit's text and of a name, so that a mark's key fits its index.
_UNIT_BYTES, _NAME_BYTES = 600, 200
_UNIT_CHARACTERS = 300
_MOST_CRITERIA = 20
_SENTENCE = re.compile(r"(?![-*+•#|]|\d+[.)] ).*[.?!…][\"'”’)]*")


class Question(NamedTuple):
    """What is marked: a criterion, or one unit."""

    criterion: str
    unit: str
    label: str
    hint: str = ""


@dataclass(frozen=True)
class Task:
    """`questions` gives those of a topic. `choices` are the marks that can be given."""

    rater: str
    collection: StoredCollection
    criteria: list[str]
    choices: range
    questions: Callable[[str], list[Question]]


def setup(visit: Visit) -> Response:
    with visit.database.connect() as connection:
        bundles = {each.name for each in all_collections(connection) if each.format == BUNDLE}
        runs = [run for run in named_runs(connection) if run.run_id and run.collection not in bundles]
    collections = list(dict.fromkeys(run.collection for run in runs))
    collection = visit.text("collection", next(iter(collections), ""))
    return visit.render(
        "rate.html",
        collections=collections,
        collection=collection,
        systems=all_systems([run for run in runs if run.collection == collection and run.system != HUMAN]),
        duc=list(DUC_CRITERIA),
    )


def page(visit: Visit) -> Response:
    """The summary numbered `at`, the closing page after the last, or without `at` the first that lacks a mark."""
    with visit.database.connect(snapshot=True) as connection:
        task = _task(visit, connection)
        items = _items(connection, task, visit.texts("system"))
        marks = rating.rater_marks(connection, task.collection, task.rater, task.criteria)
        unfinished = [
            number
            for number, item in enumerate(items, 1)
            if item not in marks or any(each[:2] not in marks[item] for each in task.questions(item[0]))
        ]
        if not visit.text("at"):
            return redirect(visit.here(at=min(unfinished, default=len(items) + 1)))
        at = visit.number("at", 1, 1)
        standing = {
            "task": task,
            "at": min(at, len(items) + 1),
            "total": len(items),
            "unfinished": unfinished,
        }
        if at > len(items):
            return visit.render("rated.html", **standing)
        topic, fingerprint = items[at - 1]
        only = {"collection": [task.collection.name], "topic": [topic]}
        return visit.render(
            "rating.html",
            **standing,
            topic=view_rows(connection, "topic_texts", "topic, title, question", **only)[0],
            documents=[each.name for each in document_places(connection, task.collection.name, topic)],
            fingerprint=fingerprint,
            paragraphs=_paragraphs(min(_holders(connection, task, topic, fingerprint).values())),
            marks=marks[topic, fingerprint],
        )


def mark(visit: Visit) -> Response:
    """Saves one mark, for every system that has this text."""
    topic, criterion, unit = visit.text("topic"), visit.text("criterion"), visit.text("unit")
    with visit.database.connect() as connection:
        task = _task(visit, connection)
        value = visit.number("value", -1, task.choices[0], task.choices[-1])
        if (criterion, unit) not in [each[:2] for each in task.questions(topic)]:
            raise UsageError("this is no longer among the topic's questions; reload the page")
        marks = [
            Judgement(topic, "", system, text, "rating", criterion, value, rater=task.rater, unit=unit)
            for system, text in _holders(connection, task, topic, visit.text("summary")).items()
        ]
        with transaction(connection):
            save_judgements(connection, task.collection.id, marks)
    return Response(status_code=204)


def _task(visit: Visit, connection: Connection) -> Task:
    rater = _name("rater", visit.text("rater"))
    collection = require_collection(connection, visit.text("collection"))
    kind = visit.text("criteria", "duc")
    if kind == UNITS:
        units = rating.units_by_topic(connection, collection)

        def of_topic(topic: str) -> list[Question]:
            texts = {_key_of(text): text for text in units.get(topic, ())}
            return [Question(UNITS, key, text) for key, text in texts.items()]

        return Task(rater, collection, [UNITS], range(2), of_topic)
    hints, top = DUC_CRITERIA, 5
    if kind != "duc":
        hints = {_name("criterion", each): "" for each in visit.text("own").split(",") if each.strip()}
        top = visit.number("scale", 5, 2, 9)
    if not 0 < len(hints) <= _MOST_CRITERIA or UNITS in hints:
        raise UsageError(f"name 1 to {_MOST_CRITERIA} criteria, with commas between; `{UNITS}` is taken")
    questions = [Question(name, "", name, hint) for name, hint in hints.items()]
    return Task(rater, collection, list(hints), range(1, top + 1), lambda topic: questions)


def _name(kind: str, typed: str) -> str:
    name = checked_name(kind, one_line(typed))
    if len(name.encode()) > _NAME_BYTES:
        raise UsageError(f"the {kind}'s name is over {_NAME_BYTES} bytes long; shorten it")
    return name


def _key_of(unit: str) -> str:
    return unit[:_UNIT_CHARACTERS].encode()[:_UNIT_BYTES].decode(errors="ignore")


def _items(connection: Connection, task: Task, names: list[str]) -> list[tuple[str, str]]:
    """Topics are shuffled alike for all raters, so that their work overlaps, and summaries for each rater anew."""
    if not names:
        raise UsageError("choose at least one system to rate")
    systems = find_systems(matching_runs(connection, task.collection.name, None), names)
    found = rating.distinct_summaries(connection, [each.run.run_id for each in systems if each.run.run_id])
    places = {topic: content_key(topic) for topic in {topic for topic, _ in found} if task.questions(topic)}
    if not (items := [item for item in found if item[0] in places]):
        lacking = (
            "no units: import some, or run `qfsdb score --metric content`" if found else "no summaries yet"
        )
        raise UsageError(f"there is nothing to rate, since these systems' topics have {lacking}")
    return sorted(items, key=lambda item: (places[item[0]], content_key([task.rater, *item])))


def _paragraphs(text: str) -> list[str]:
    """Runs lines of one sentence together, since a sentence a line would give an extractive system away."""
    runs = ((joins, list(lines)) for joins, lines in groupby(text.splitlines(), _is_one_sentence))
    return [each for joins, lines in runs for each in ([" ".join(lines)] if joins else lines)]


def _is_one_sentence(line: str) -> bool:
    return bool(_SENTENCE.fullmatch(line)) and len(split_sentences(line)) == 1


def _holders(connection: Connection, task: Task, topic: str, fingerprint: str) -> dict[str, str]:
    if found := rating.holders(connection, task.collection, topic, fingerprint):
        return found
    raise UsageError("this summary has since been replaced; reload the page")
