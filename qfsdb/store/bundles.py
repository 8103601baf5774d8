"""Storing a bundle, as runs that have scores and judgements but no summaries. Call in a catalog transaction.

Its keys start with `bundle:`, so no plan can take its jobs for its own, nor `ingest` its collection for the corpus.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import psycopg
from sqlalchemy import delete, literal, select, text
from sqlalchemy.dialects.postgresql import insert

from qfsdb.base.errors import InputError
from qfsdb.corpora.bundle import BundledCollection, BundledRun, BundledSummary, BundledTopic, Family
from qfsdb.store.bulk import copy_rows, reserve_ids
from qfsdb.store.catalog import BUNDLE, BUNDLE_KEY, find_collection, require_collection
from qfsdb.store.ingest import save_document_sets, save_texts
from qfsdb.store.judgements import Judgement, save_directions, save_judgements
from qfsdb.store.models import corpus, runs
from qfsdb.store.plain_sql import Row
from qfsdb.store.plans import save_software
from qfsdb.store.records import StoredCollection
from qfsdb.store.statements import Connection, among

_NO_TEXT = "(a bundle holds no text)"
_JOB = ("id", "key", "stage", "label", "settings", "inputs", "input_ids", "state", "software_id")


def save_collection(
    connection: Connection, name: str, bundled: BundledCollection, topics: Mapping[str, BundledTopic]
) -> StoredCollection:
    """Adds the collection, or the topics and metadata that an earlier bundle of it lacked."""
    if not find_collection(connection, name):
        fields = {"name": name, "key": BUNDLE_KEY + bundled.hash, "format": BUNDLE, "words": bundled.words}
        connection.execute(insert(corpus.Collection).values(**fields))
    stored = require_collection(connection, name)
    text_id = save_texts(connection, [_NO_TEXT])[_NO_TEXT].id
    ((no_documents, _),) = save_document_sets(connection, [()])
    table: Any = corpus.Topic.__table__
    new = insert(table).values(
        collection_id=stored.id, question_text_id=text_id, document_set_id=no_documents
    )
    if bundled.topics is None:
        new = new.on_conflict_do_nothing()
    else:
        changes = {name: new.excluded[name] for name in ("group_number", "granularity")}
        changes["metadata"] = table.c.metadata + new.excluded.metadata
        new = new.on_conflict_do_update(index_elements=["collection_id", "name"], set_=changes)
    if topics:
        rows = [
            {
                "name": topic,
                "group_number": each.group,
                "granularity": each.granularity,
                "metadata": each.metadata,
            }
            for topic, each in topics.items()
        ]
        connection.execute(new, rows)
    # A stand-in, since which topics have references decides what counts as missing.
    referenced = select(table.c.id, literal(0), literal(""), literal(text_id)).where(
        table.c.collection_id == stored.id,
        among(table.c.name, [topic for topic, each in topics.items() if each.has_references]),
    )
    columns = ["topic_id", "position", "author", "text_id"]
    connection.execute(insert(corpus.Reference).from_select(columns, referenced).on_conflict_do_nothing())
    return stored


def run_key(collection: StoredCollection, identity: str) -> str:
    return f"{BUNDLE_KEY}{collection.id}:{identity}"


def save_run(
    connection: Connection,
    collection: StoredCollection,
    experiment: str,
    run: BundledRun,
    key: str,
    families: Mapping[str, Family],
) -> None:
    """Names the run, in place of any that had the name."""
    name = {"experiment": experiment, "system": run.system, "collection_id": collection.id}
    stand_ins = _stand_ins(run, key)
    if run.summarizer is not None:
        connection.execute(delete(runs.Binding).filter_by(**name))
        run_id = connection.scalar(select(runs.Run.id).filter_by(key=key))
        run_id = run_id or _new_run(connection, collection, run, key, stand_ins)
        connection.execute(insert(runs.Binding).values(**name, run_id=run_id))
    for family_name, family in families.items():
        _save_scores(connection, name | {"name": family_name}, run, key, family)
    computed = {metric for family in families.values() for metric in family.metrics}
    judgements = []
    for topic, summary in run.topics.items():
        for each in _judgements(experiment, run.system, summary, computed, is_released=run.families is None):
            if each.kind == "rating" and topic in stand_ins:  # it counts once, in however many experiments
                each = each._replace(experiment="")
            judgements.append(each._replace(topic=topic, text=stand_ins.get(topic)))
    save_judgements(connection, collection.id, judgements)
    save_directions(connection, collection.id, dict.fromkeys(run.lower_is_better, False))


def analyze(connection: Connection) -> None:
    tables = "collections, topics, bindings, run_topics, jobs, evaluations, evaluation_jobs, score_arrays, judgements"
    connection.execute(text(f"ANALYZE {tables}"))


@contextmanager
def refusing_bad_values(where: str) -> Iterator[None]:
    try:
        yield
    except psycopg.DataError as error:
        cause = str(error).splitlines()[0]
        raise InputError(
            f"{where}: holds a value that cannot be stored ({cause}); nothing was imported"
        ) from None


def _stand_ins(run: BundledRun, key: str) -> dict[str, str]:
    """By topic, a text in place of each summary, so that its judgements never go to another that takes its name."""
    if run.summarizer in (None, "human"):
        return {}
    return {
        topic: f"(the summary {each.hash or key} of a bundle)"
        for topic, each in run.topics.items()
        if each.in_run
    }


def _new_run(
    connection: Connection,
    collection: StoredCollection,
    run: BundledRun,
    key: str,
    stand_ins: Mapping[str, str],
) -> int:
    settings = run.model_dump(include=set(runs.Run.__table__.columns.keys()) - {"key"})
    new = insert(runs.Run).values(
        **settings, key=key, collection_id=collection.id, words=run.word_limit or collection.words
    )
    run_id = connection.execute(new.returning(runs.Run.id)).scalar_one()
    texts = save_texts(connection, stand_ins.values())
    topics = (
        (run_id, topic, each.fold, None, texts[stand_ins[topic]].id if topic in stand_ins else None)
        for topic, each in run.topics.items()
        if each.in_run
    )
    copy_rows(connection, "run_topics", topics)
    return run_id


def _save_scores(
    connection: Connection, name: Mapping[str, Any], run: BundledRun, key: str, family: Family
) -> None:
    new = insert(runs.Evaluation).values(
        **name,
        key=key,
        declared=False,
        signatures={metric: run.metrics[metric] for metric in family.metrics},
        higher_is_better=family.higher_is_better,
        topics=family.topics,
    )
    evaluation_id = connection.execute(new.returning(runs.Evaluation.id)).scalar_one()
    # For each job: its topic, whether it scored the uncut text, and its rows.
    found: dict[tuple[str, bool], list[Row]] = defaultdict(list)
    for topic, summary in run.topics.items():
        for is_uncut, scores in ((False, summary.scores), (True, summary.uncut)):
            words = (summary.uncut_words if is_uncut else summary.words) or 0.0
            lengths = {} if is_uncut else summary.lengths
            for metric in family.metrics:
                if own := scores.get(metric):
                    found[topic, is_uncut].append(
                        (metric, list(own), list(own.values()), lengths.get(metric, words))
                    )
    ids = dict(zip(found, reserve_ids(connection, "jobs", len(found))))
    software_id = save_software(connection, run.versions)
    label = f"{name['name']} of {run.system}, from a bundle"
    jobs: Iterator[Row] = (
        (each, f"{BUNDLE_KEY}{each}", "evaluate", label, {}, {}, [], "done", software_id)
        for each in ids.values()
    )
    copy_rows(connection, "jobs", jobs, _JOB)
    copy_rows(connection, "score_arrays", ((ids[job], *row) for job, rows in found.items() for row in rows))
    links = (
        (evaluation_id, topic, job, ids.get((topic, True)))
        for (topic, uncut), job in ids.items()
        if not uncut
    )
    copy_rows(connection, "evaluation_jobs", links)


def _judgements(
    experiment: str, system: str, summary: BundledSummary, computed: set[str], *, is_released: bool
) -> Iterator[Judgement]:
    """Its ratings and imported scores, yet without their topic and text."""
    for mark in summary.ratings:
        owner = system if mark.own else "(another system)"
        yield Judgement(
            "", experiment, owner, None, "rating", mark.criterion, mark.rating, "value", mark.rater, mark.unit
        )
    for metric in summary.scores.keys() - computed:
        values, words = summary.scores[metric], summary.lengths.get(metric, summary.words)
        is_pyramid = metric.startswith("pyramid-")
        if is_pyramid and is_released:  # one number, written as three
            values = {"value": next(iter(values.values()))}
        for statistic, value in values.items():
            kind: Any = "pyramid" if is_pyramid else "score"
            length = None if words is None else round(words)
            yield Judgement("", experiment, system, None, kind, metric, value, statistic, words=length)
