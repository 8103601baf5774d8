"""Listing, deleting and reclaiming."""

from typing import Any

from sqlalchemy import Delete, delete, exists, func, select, union

from qfsdb.base.errors import DatabaseError, UsageError
from qfsdb.store.bulk import fetch
from qfsdb.store.catalog import require_collection
from qfsdb.store.jobs import with_inputs
from qfsdb.store.models import corpus, imports, jobs, outputs, replies, runs
from qfsdb.store.plain_sql import Row
from qfsdb.store.records import IMPORTED
from qfsdb.store.runs import unbind_collection
from qfsdb.store.schema import RUNNERS_LOCK
from qfsdb.store.statements import Connection, catalog_transaction


def collection_rows(connection: Connection) -> list[Row]:
    """Name, format, word limit, and numbers of topics, groups, documents and references."""
    return fetch(
        connection,
        """SELECT c.name, c.format, c.words, count(*), count(DISTINCT t.group_number),
                  (SELECT count(DISTINCT (name, text_id)) FROM documents
                   WHERE document_set_id IN (SELECT document_set_id FROM topics WHERE collection_id = c.id)),
                  (SELECT count(*) FROM reference_summaries JOIN topics ON id = topic_id WHERE collection_id = c.id)
           FROM collections c JOIN topics t ON t.collection_id = c.id GROUP BY c.id ORDER BY c.name""",
    )


def experiment_rows(connection: Connection) -> list[Row]:
    """Experiment, collection, number of systems, splits and word limits."""
    return fetch(
        connection,
        """SELECT experiment, collection, count(*),
                  coalesce(string_agg(DISTINCT split, '; ') FILTER (WHERE split <> 'untrained'), 'untrained'),
                  string_agg(DISTINCT word_limit::text, ', ')
           FROM experiment_runs GROUP BY 1, 2 ORDER BY 1, 2""",
    )


def delete_collection(connection: Connection, name: str) -> list[str]:
    """Returns the experiments that lost results, which include those trained on it."""
    with catalog_transaction(connection):
        collection = require_collection(connection, name)
        experiments = unbind_collection(connection, collection.id)
        connection.execute(delete(corpus.Collection).filter_by(id=collection.id))
    return experiments


def delete_experiment(connection: Connection, name: str, collection: str | None, system: str | None) -> int:
    """Returns how many names were dropped. Deleting `imported` deletes its summaries and scores, and no rating."""
    binding, judgement = runs.Binding, imports.Judgement
    with catalog_transaction(connection):
        only: dict[str, Any] = {} if system is None else {"system": system}
        if collection is not None:
            only["collection_id"] = require_collection(connection, collection).id
        statements: list[tuple[Any, Delete]] = [(binding, delete(binding).filter_by(experiment=name))]
        if name == IMPORTED:
            named = exists().where(
                binding.system == judgement.system, binding.collection_id == judgement.collection_id
            )
            is_imported = (judgement.experiment == IMPORTED) | ((judgement.experiment == "") & ~named)
            statements += [
                (imports.ImportedSummary, delete(imports.ImportedSummary)),
                (judgement, delete(judgement).where(judgement.kind != "rating", is_imported)),
            ]
        dropped = {
            tuple(row)
            for model, statement in statements
            for row in connection.execute(
                statement.filter_by(**only).returning(model.system, model.collection_id)
            )
        }
    if not dropped:
        raise UsageError(f"the experiment {name!r} has no such results; see `qfsdb list experiments`")
    return len(dropped)


def reclaim(connection: Connection, with_replies: bool = False) -> dict[str, int]:
    """Deletes what no collection or experiment uses, and counts it by kind. Chat replies go only if asked."""
    with catalog_transaction(connection):
        if not connection.scalar(select(func.pg_try_advisory_xact_lock(*RUNNERS_LOCK))):
            raise DatabaseError("jobs are running; reclaim when they have finished")
        # In this order, since each frees rows for the next.
        statements = {
            "runs": _unused(runs.Run),
            "document sets": _unused(corpus.DocumentSet),
            "texts": _unused(corpus.Text),
            "jobs": _unreachable_jobs(),
            "model results": delete(outputs.KeptResult),
        }
        if with_replies:
            statements["chat replies"] = delete(replies.Reply).where(_is_unused_reply())
        counts = {kind: connection.execute(statement).rowcount for kind, statement in statements.items()}
        connection.execute(_unused(jobs.Software))
    return counts


def unused_replies(connection: Connection) -> int:
    return connection.scalar(select(func.count()).select_from(replies.Reply).where(_is_unused_reply())) or 0


def _is_unused_reply() -> Any:
    return ~exists().where(replies.JobReply.reply_key == replies.Reply.key)


def _unused(model: Any) -> Delete:
    """The rows that no link keeps. A run's own rows go with it, and only a binding keeps it."""
    links = [
        key.parent
        for table in model.metadata.tables.values()
        for key in table.foreign_keys
        if key.references(model.__table__) and (key.ondelete is None or table is runs.Binding.__table__)
    ]
    return delete(model).where(*(~exists().where(link == model.id) for link in links))


def _unreachable_jobs() -> Delete:
    job, scored = jobs.Job, runs.EvaluationJob
    ends = (runs.RunTopic.summary_job_id, scored.job_id, scored.uncut_job_id, jobs.TextJob.job_id)
    kept = with_inputs(union(*(select(end.label("id")) for end in ends))).subquery()
    return delete(job).where(~exists().where(kept.c.id == job.id))
