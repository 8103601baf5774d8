"""Storing a plan: its new jobs, and the links that tell the views which jobs are current."""

from collections.abc import Mapping
from typing import Any

from sqlalchemy import BigInteger, Text, delete, exists, func, literal, select, text, update
from sqlalchemy.dialects.postgresql import ARRAY, insert

from qfsdb.store.bulk import copy_rows, fetch, reserve_ids
from qfsdb.store.models import jobs as rows
from qfsdb.store.models.corpus import Document, Topic
from qfsdb.store.plain_sql import Row
from qfsdb.store.records import Job, Plan
from qfsdb.store.statements import Connection, among

_NEW_JOB = ("id", "key", "stage", "label", "settings", "inputs", "input_ids", "software_id")


def read_states(connection: Connection, plan: Plan) -> None:
    """Gives each job that is already stored its id, state and software."""
    query = (
        "SELECT key, id, state, software_id FROM jobs JOIN unnest(%b::text[]) AS planned (key) USING (key)"
    )
    for key, *stored in fetch(connection, query, [list(plan.jobs)]):
        job = plan.jobs[key]
        job.id, job.state, job.software_id = stored


def save_jobs(connection: Connection, plan: Plan, versions: Mapping[str, str]) -> None:
    """Call within a catalog transaction, after `read_states`. `versions` is the software that will do the rest."""
    software_id = save_software(connection, versions)
    resumed = [
        job.id
        for job in plan.jobs.values()
        if job.id and job.state != "done" and job.software_id != software_id
    ]
    unfinished = update(rows.Job).where(among(rows.Job.id, resumed), rows.Job.state != "done")
    connection.execute(unfinished.values(software_id=software_id))
    for job in plan.jobs.values():
        if job.state != "done":
            job.software_id = software_id
    new = [job for job in plan.jobs.values() if not job.id]
    for job, job_id in zip(new, reserve_ids(connection, "jobs", len(new))):
        job.id = job_id
    copy_rows(connection, "jobs", (_row(job) for job in new), _NEW_JOB)
    _forget_links_to_old_parses(connection, plan)
    _link(connection, rows.TextJob, plan.text_links)
    _link(connection, rows.TopicJob, plan.topic_links)
    if len(new) > 1000:
        connection.execute(text("ANALYZE jobs, text_jobs, topic_jobs"))


def _row(job: Job) -> Row:
    input_ids = [each.id for each in job.dependencies]
    return job.id, job.key, job.stage, job.label, job.settings, job.inputs_by_id(), input_ids, job.software_id


def stored_software(connection: Connection) -> dict[int, dict[str, str]]:
    return {
        key: versions
        for key, versions in connection.execute(select(rows.Software.id, rows.Software.versions))
    }


def save_software(connection: Connection, versions: Mapping[str, str]) -> int:
    known = connection.scalar(select(rows.Software.id).where(rows.Software.versions == versions))
    return (
        known
        or connection.execute(
            insert(rows.Software).values(versions=versions).returning(rows.Software.id)
        ).scalar_one()
    )


def _link(connection: Connection, model: Any, links: Mapping[tuple[int, str], Job]) -> None:
    """Writes only the links that change."""
    columns = model.__table__.c
    new = (
        func.unnest(
            literal([owner for owner, _ in links], ARRAY(BigInteger)),
            literal([slot for _, slot in links], ARRAY(Text)),
            literal([job.id for job in links.values()], ARRAY(BigInteger)),
        )
        .table_valued(*columns.keys())
        .render_derived()
    )
    changed = select(new).where(~exists().where(*(column == new.c[column.key] for column in columns)))
    statement = insert(model).from_select(columns.keys(), changed)
    connection.execute(
        statement.on_conflict_do_update(
            index_elements=columns.keys()[:2], set_={"job_id": statement.excluded.job_id}
        )
    )


def _forget_links_to_old_parses(connection: Connection, plan: Plan) -> None:
    """Another parser gives other sentences, so what was derived from the old ones leaves the views."""
    link = rows.TextJob
    parses = {text_id: job.id for (text_id, stage), job in plan.text_links.items() if stage == "parse"}
    linked = select(link.text_id, link.job_id).where(link.stage == "parse", among(link.text_id, list(parses)))
    if moved := [text_id for text_id, job_id in connection.execute(linked) if job_id != parses[text_id]]:
        connection.execute(delete(link).where(among(link.text_id, moved)))
        topics = select(Topic.id).join(Document, Document.document_set_id == Topic.document_set_id)
        connection.execute(
            delete(rows.TopicJob).where(
                rows.TopicJob.topic_id.in_(topics.where(among(Document.text_id, moved)))
            )
        )
