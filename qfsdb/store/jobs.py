"""Claiming and settling jobs.

A worker holds a job's advisory lock from claim to completion. The lock dies with its connection, so a killed
worker needs no time-out, and no two workers ever do one job.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import chain
from typing import NamedTuple

import psycopg
from sqlalchemy import BigInteger, CompoundSelect, Select, any_, bindparam, case, exists, func, select, update
from sqlalchemy.dialects.postgresql import ARRAY
from sqlalchemy.orm import aliased

from qfsdb.store.bulk import copy_rows
from qfsdb.store.models.jobs import Job as JobRow
from qfsdb.store.plain_sql import Row, driver, rows_of
from qfsdb.store.records import Job, StoredJob
from qfsdb.store.schema import RUNNERS_LOCK
from qfsdb.store.statements import Connection, among

# Rows by table, with tables that others refer to first.
Output = dict[str, list[Row]]

# Built once, since workers ask for jobs one at a time.
_READ_JOBS = select(JobRow.id, JobRow.stage, JobRow.settings, JobRow.inputs).where(
    JobRow.id == any_(bindparam("ids", type_=ARRAY(BigInteger)))
)


class OutputRefused(Exception):
    """A job's rows break a rule of their table."""


def register_runner(connection: Connection) -> None:
    """Keeps rows from being reclaimed for as long as this connection lives."""
    driver(connection).execute("SELECT pg_advisory_lock_shared(%s, %s)", RUNNERS_LOCK)


def has_runner(connection: Connection) -> bool:
    """Whether any process is working through jobs. It only looks at the lock, since trying it would hold one up."""
    query = """
        SELECT FROM pg_locks JOIN pg_database d ON d.oid = database
        WHERE locktype = 'advisory' AND (classid::int8, objid::int8, objsubid) = (%s, %s, 2) AND mode = 'ShareLock'
          AND datname = current_database()"""
    return bool(rows_of(connection, query, RUNNERS_LOCK))


def prepare_worker(connection: Connection) -> None:
    # A crash can lose only the last few commits, each whole and in order, and those jobs are pending again.
    driver(connection).execute("SET synchronous_commit = off")
    # Workers only look rows up by key. A plan made while a table was empty would scan it as it grows.
    driver(connection).execute("SET enable_seqscan = off")


@contextmanager
def claimed(connection: Connection, ids: Sequence[int]) -> Iterator[list[StoredJob]]:
    """Those of the jobs that are pending, have their inputs, and are held by nobody else."""
    query = "SELECT id FROM unnest(%s::bigint[]) AS id WHERE pg_try_advisory_lock(id)"
    locked = [job_id for (job_id,) in driver(connection).execute(query, [list(ids)])]
    try:
        # A statement of its own, so that it sees what the lock's last holder committed.
        rows = driver(connection).execute(
            """UPDATE jobs j SET attempts = attempts + 1
               WHERE id = ANY(%s) AND state = 'pending'
                 AND NOT EXISTS (SELECT FROM jobs WHERE id = ANY(j.input_ids) AND state <> 'done')
               RETURNING id, stage, settings, inputs""",
            [locked],
            prepare=False,
        )
        yield sorted((StoredJob(*row) for row in rows), key=lambda job: ids.index(job.id))
    finally:
        if not driver(connection).broken:
            driver(connection).execute(
                "SELECT pg_advisory_unlock(id) FROM unnest(%s::bigint[]) AS id", [locked]
            )


def complete(connection: Connection, outputs: Mapping[int, Output], seconds: Mapping[int, float]) -> None:
    """A job's rows and its completion are one transaction, which small jobs share."""
    tables = dict.fromkeys(chain.from_iterable(outputs.values()))
    try:
        with driver(connection).transaction():
            for table in tables:
                copy_rows(
                    connection, table, (row for rows in outputs.values() for row in rows.get(table, ()))
                )
            driver(connection).execute(
                """UPDATE jobs SET state = 'done', seconds = taken.seconds, error = NULL
                   FROM unnest(%s::bigint[], %s::real[]) AS taken (id, seconds) WHERE jobs.id = taken.id""",
                (list(outputs), [seconds[job_id] for job_id in outputs]),
            )
    except (psycopg.IntegrityError, psycopg.DataError, psycopg.errors.ProgramLimitExceeded) as error:
        raise OutputRefused(error.diag.message_primary or str(error)) from None
    except (TypeError, ValueError) as error:
        raise OutputRefused(str(error)) from None


def fail(connection: Connection, job_id: int, error: str) -> None:
    storable = error.encode(errors="replace").decode().replace("\0", "")
    change_state(connection, [job_id], "pending", "failed", storable)


def set_blocked(connection: Connection, jobs: Sequence[Job]) -> None:
    """Stores which of the jobs are blocked and which are pending."""
    for old, new in (("pending", "blocked"), ("blocked", "pending")):
        change_state(connection, [job.id for job in jobs if job.state == new], old, new)


def change_state(
    connection: Connection, ids: Sequence[int], old: str, new: str, error: str | None = None
) -> int:
    """Returns how many of the jobs had the old state. The others are left as they are."""
    if not ids:
        return 0
    chosen = update(JobRow).where(among(JobRow.id, ids), JobRow.state == old)
    return connection.execute(chosen.values(state=new, error=error)).rowcount


def with_inputs(ends: Select[int] | CompoundSelect[int]) -> Select[int]:
    """A query for the ids of those jobs, and of every job that they need, however indirectly."""
    found = select(ends.subquery().c[0].label("id")).cte(recursive=True)
    found = found.union(select(func.unnest(JobRow.input_ids)).join(found, found.c.id == JobRow.id))
    return select(found.c.id)


class FreeConnections(NamedTuple):
    """`for_us` is what the limits of this role and this database leave."""

    on_server: int
    for_us: int


def free_connections(connection: Connection) -> FreeConnections:
    query = """
        WITH clients AS (SELECT usename, datname FROM pg_stat_activity WHERE datid > 0 AND usesysid > 0),
        server AS (
            SELECT current_setting('max_connections')::int - (SELECT count(*) FROM clients)
                   - current_setting('superuser_reserved_connections')::int AS free
        )
        SELECT greatest(free, 0), greatest(0, least(
            free,
            (SELECT rolconnlimit - (SELECT count(*) FROM clients WHERE usename = rolname)
             WHERE rolconnlimit >= 0 AND NOT rolsuper),
            (SELECT datconnlimit - (SELECT count(*) FROM clients WHERE datname = d.datname)
             WHERE datconnlimit >= 0 AND NOT rolsuper)))
        FROM server, pg_roles, pg_database d WHERE rolname = session_user AND datname = current_database()"""
    return FreeConnections(*rows_of(connection, query)[0])


def states(connection: Connection, ids: Sequence[int]) -> dict[int, str]:
    """A pending job whose input is unfinished shows as `unready`. A job that is not stored is left out."""
    if not ids:
        return {}
    needed = aliased(JobRow)
    waits = exists().where(needed.id == any_(JobRow.input_ids), needed.state != "done")
    state = case(((JobRow.state == "pending") & waits, "unready"), else_=JobRow.state)
    rows = connection.execute(select(JobRow.id, state).where(among(JobRow.id, ids)))
    return {row.id: row[1] for row in rows}


def read_jobs(connection: Connection, ids: Sequence[int]) -> dict[int, StoredJob]:
    return {row.id: StoredJob(*row) for row in connection.execute(_READ_JOBS, {"ids": list(ids)})}


def job_key(connection: Connection, job_id: int) -> str | None:
    return connection.scalar(select(JobRow.key).where(JobRow.id == job_id))


def errors(connection: Connection, ids: Sequence[int]) -> dict[int, str]:
    query = select(JobRow.id, JobRow.error).where(among(JobRow.id, ids), JobRow.state == "failed")
    return {job_id: error or "" for job_id, error in connection.execute(query)}


def identity(connection: Connection) -> Row:
    """Stays the same for as long as a job's id keeps its meaning."""
    query = """SELECT pg_postmaster_start_time(), oid, 'jobs'::regclass::oid
               FROM pg_database WHERE datname = current_database()"""
    return rows_of(connection, query)[0]


def refresh_statistics(connection: Connection) -> None:
    """So that queries get good plans at once. Its commit also waits for the workers' to reach the disk."""
    query = """SELECT relid::regclass::text FROM pg_stat_user_tables JOIN pg_class c ON c.oid = relid
               WHERE schemaname = current_schema() AND pg_relation_size(relid) > 1.2 * 8192 * c.relpages"""
    stale = {"bindings", *(table for (table,) in rows_of(connection, query))}
    session = driver(connection)
    with session.transaction():
        session.execute("SET LOCAL default_statistics_target = 10; SET LOCAL synchronous_commit = on")
        session.execute(f"ANALYZE {', '.join(stale)}")


def requeue(connection: Connection, jobs: Sequence[Job]) -> None:
    """Gives those of the jobs that failed another try."""
    change_state(connection, [job.id for job in jobs if job.state == "failed"], "failed", "pending")
