"""How far jobs have got, and putting failed ones back in the queue."""

from collections import defaultdict
from typing import Any

from sqlalchemy import ColumnElement, column, func, select, table, true

from qfsdb.base.graphs import reachable
from qfsdb.store.jobs import change_state, with_inputs
from qfsdb.store.models.jobs import Job
from qfsdb.store.plain_sql import Row
from qfsdb.store.statements import Connection, transaction

_STATES = table("job_states", *map(column, ("job_id", "stage", "label", "state", "error"))).c
_RUN_JOBS = table("run_jobs", *map(column, ("experiment", "collection", "job_id"))).c


def counts(connection: Connection, experiment: str | None, collection: str | None) -> list[Row]:
    """Stage, state and number of jobs."""
    query = select(_STATES.stage, _STATES.state, func.count()).group_by(_STATES.stage, _STATES.state)
    return list(map(tuple, connection.execute(query.where(_behind(_STATES.job_id, experiment, collection)))))


def failures(connection: Connection, experiment: str | None, collection: str | None) -> list[Row]:
    """Stage, label and error."""
    query = select(_STATES.stage, _STATES.label, _STATES.error).order_by(_STATES.job_id)
    query = query.where(_STATES.state == "failed", _behind(_STATES.job_id, experiment, collection))
    return list(map(tuple, connection.execute(query)))


def requeue(connection: Connection, experiment: str | None, collection: str | None) -> int:
    """Returns how many had failed. What they alone blocked is pending again too."""
    with transaction(connection):
        requeued = len(failures(connection, experiment, collection))
        failed = select(Job.id).where(Job.state == "failed")
        chosen = connection.scalars(failed.where(_behind(Job.id, experiment, collection))).all()
        change_state(connection, chosen, "failed", "pending")
        blocked = connection.execute(select(Job.id, Job.input_ids).where(Job.state == "blocked")).all()
        dependants = defaultdict(list)
        for job_id, input_ids in blocked:
            for input_id in input_ids:
                dependants[input_id].append(job_id)
        stuck = reachable(connection.scalars(failed), dependants)
        change_state(
            connection, [job_id for job_id, _ in blocked if job_id not in stuck], "blocked", "pending"
        )
    return requeued


def _behind(job_id: Any, experiment: str | None, collection: str | None) -> ColumnElement[bool]:
    """Whether the runs that an experiment and a collection name need the job. Either may be None, for any."""
    names = {"experiment": experiment, "collection": collection}
    conditions = [_RUN_JOBS[kind] == name for kind, name in names.items() if name]
    if not conditions:
        return true()
    needed: ColumnElement[bool] = job_id.in_(with_inputs(select(_RUN_JOBS.job_id).where(*conditions)))
    return needed
