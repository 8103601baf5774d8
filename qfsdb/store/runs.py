"""Runs, which never change, and the bindings that give them names and scores."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from sqlalchemy import delete, insert, select, update

from qfsdb.store.bulk import copy_rows
from qfsdb.store.models import runs as rows
from qfsdb.store.models.corpus import Collection
from qfsdb.store.models.jobs import Job as JobRow
from qfsdb.store.records import Evaluation, Job, Run, Settings, StoredCollection
from qfsdb.store.statements import Connection


class BoundRun(NamedTuple):
    """A run under one of its names."""

    experiment: str
    system: str
    collection: str
    collection_id: int
    run_id: int
    key: str
    split: str
    words: int


def bound_runs(connection: Connection, experiment: str | None = None) -> list[BoundRun]:
    binding, run = rows.Binding, rows.Run
    query = (
        select(binding.experiment, binding.system, Collection.name, binding.collection_id, run.id, run.key)
        .add_columns(run.split, run.words)
        .join(run, run.id == binding.run_id)
        .join(Collection, Collection.id == binding.collection_id)
        .order_by(Collection.name, binding.experiment, binding.system)
    )
    if experiment is not None:
        query = query.where(binding.experiment == experiment)
    return [BoundRun(*row) for row in connection.execute(query)]


def displaced(
    connection: Connection, experiment: str, collections: Sequence[StoredCollection], runs: Sequence[Run]
) -> list[BoundRun]:
    """The experiment's runs on these collections that binding `runs` would replace or drop."""
    staying = {(run.system, run.key) for run in runs}
    ids = {each.id for each in collections}
    bound = bound_runs(connection, experiment)
    return [each for each in bound if each.collection_id in ids and (each.system, each.key) not in staying]


def bind(
    connection: Connection,
    experiment: str,
    runs: Sequence[Run],
    replaced: Sequence[BoundRun],
    versions: Callable[[Run], Settings],
) -> None:
    """Names `runs` in place of those `replaced`. A run that stays keeps the scores that were added to it."""
    binding = rows.Binding
    for each in replaced:
        connection.execute(delete(binding).filter_by(**_name(experiment, each.system, each.collection_id)))
    staying = {(each.system, each.collection_id) for each in bound_runs(connection, experiment)}
    for run in runs:
        name = _name(experiment, run.system, run.collection.id)
        run_id = _save_run(connection, run, versions(run))
        if (run.system, run.collection.id) not in staying:
            connection.execute(insert(binding).values(**name, run_id=run_id))
        save_evaluations(
            connection, experiment, run.system, run.collection.id, run.evaluations, declared=True
        )


def save_evaluations(
    connection: Connection,
    experiment: str,
    system: str,
    collection_id: int,
    evaluations: Sequence[Evaluation],
    *,
    declared: bool,
) -> None:
    """Each takes the place of any of its name. Those `declared` by the experiment replace all that it had declared."""
    row, name = rows.Evaluation, _name(experiment, system, collection_id)
    wanted = {each.name: each for each in evaluations}
    was_declared: set[str] = set()
    for old in connection.execute(select(row.id, row.name, row.key, row.declared).filter_by(**name)).all():
        if old.name in wanted and wanted[old.name].key == old.key:
            del wanted[old.name]
        elif old.name in wanted or (declared and old.declared):
            was_declared |= {old.name} if old.declared else set()
            connection.execute(delete(row).where(row.id == old.id))
    for each in wanted.values():
        values = {
            "signatures": each.signatures,
            "higher_is_better": each.higher_is_better,
            "topics": each.scorable,
        }
        new = insert(row).values(
            **name, name=each.name, key=each.key, declared=declared or each.name in was_declared, **values
        )
        new_id = connection.execute(new.returning(row.id)).scalar_one()
        jobs = ((new_id, topic, job.id, uncut and uncut.id) for topic, job, uncut in each.topics)
        copy_rows(connection, "evaluation_jobs", jobs)


def stored_summaries(connection: Connection, run_id: int) -> list[tuple[str, Job | None, bool]]:
    """Each topic of a run, with its summary's job and whether that is an import that was cut."""
    topic = rows.RunTopic
    query = (
        select(topic.topic, topic.uncut_text_id.is_not(None), JobRow.id, JobRow.key, JobRow.state)
        .outerjoin(JobRow, JobRow.id == topic.summary_job_id)
        .where(topic.run_id == run_id)
        .order_by(topic.topic)
    )
    return [
        (name, Job.stored(job_id, key, state) if job_id else None, uncut)
        for name, uncut, job_id, key, state in connection.execute(query)
    ]


def computed_metrics(connection: Connection, collection_id: int) -> set[tuple[str, str, str]]:
    """Each experiment, system and metric that has scores of qfsdb's own."""
    row = rows.Evaluation
    query = select(row.experiment, row.system, row.signatures).filter_by(collection_id=collection_id)
    return {
        (experiment, system, metric)
        for experiment, system, metrics in connection.execute(query)
        for metric in metrics
    }


def unbind_collection(connection: Connection, collection_id: int) -> list[str]:
    """Drops the bindings of runs tested or trained on a collection, and returns their experiments."""
    binding = rows.Binding
    trained = select(rows.RunTraining.run_id).where(rows.RunTraining.collection_id == collection_id)
    dropped = delete(binding).where((binding.collection_id == collection_id) | binding.run_id.in_(trained))
    return sorted(set(connection.scalars(dropped.returning(binding.experiment))))


def _name(experiment: str, system: str, collection_id: int) -> dict[str, str | int]:
    return {"experiment": experiment, "system": system, "collection_id": collection_id}


def _save_run(connection: Connection, run: Run, versions: Settings) -> int:
    if known := connection.execute(select(rows.Run.id, rows.Run.versions).filter_by(key=run.key)).first():
        if known.versions != versions:  # other software has finished it
            connection.execute(update(rows.Run).filter_by(id=known.id).values(versions=versions))
        return int(known.id)
    new = insert(rows.Run).values(
        **run.columns, key=run.key, collection_id=run.collection.id, versions=versions
    )
    run_id = connection.execute(new.returning(rows.Run.id)).scalar_one()
    copy_rows(connection, "run_training", ((run_id, each.id) for each in run.trained_on))
    folds = (
        (run_id, fold.number, fold.fitted.id, [f"{topic.collection}/{topic.name}" for topic in fold.training])
        for fold in run.folds
    )
    copy_rows(connection, "run_folds", folds)
    topics = (
        (
            run_id,
            each.topic,
            each.fold,
            each.summary and each.summary.id,
            each.uncut_text and each.uncut_text.id,
        )
        for each in run.topics
    )
    copy_rows(connection, "run_topics", topics)
    return run_id
