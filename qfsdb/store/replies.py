"""Chat models' replies, kept in the database by their request."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, fields
from typing import NamedTuple

from sqlalchemy import bindparam, func, select, update
from sqlalchemy.dialects.postgresql import insert

from qfsdb.backends.chat.values import Reply, Request
from qfsdb.base.errors import Waiting
from qfsdb.store.connection import explained_errors
from qfsdb.store.jobs import Output
from qfsdb.store.models import replies as rows
from qfsdb.store.plain_sql import driver
from qfsdb.store.schema import REQUEST_LOCKS
from qfsdb.store.statements import Connection, among

_FIND = select(*(getattr(rows.Reply, each.name) for each in fields(Reply))).where(
    rows.Reply.key == bindparam("key")
)


class Wanted(NamedTuple):
    """What a job waits for, and the keys of the replies that it `found` on its way there."""

    requests: Sequence[Request]
    found: set[str]


class JobReplies:
    """A job's `Replies`. A worker has no key and waits for nothing: it hands its requests to the runner."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._found: dict[str, Reply] = {}

    def find(self, request: Request) -> Reply | None:
        if reply := _find(self._connection, request):
            self._found[request.key] = reply
        return reply

    def fetch(self, requests: Sequence[Request]) -> None:
        raise Waiting(Wanted(requests, set(self._found)))

    def reject(self, request: Request, reply: Reply, cause: str) -> None:
        self._connection.execute(update(rows.Reply).filter_by(key=request.key).values(rejected=cause))

    def rows(self, job_id: int, built_on: int | None) -> Output:
        """Links the job to the replies that it read, and to those of the job that it is `built_on`."""
        used = {key for key, reply in self._found.items() if not reply.rejected}
        if built_on:
            used.update(self._connection.scalars(select(rows.JobReply.reply_key).filter_by(job_id=built_on)))
        return {"job_replies": [(job_id, key) for key in used]} if used else {}


class SentReplies:
    """A sender's `Store`, on a connection of its own, so that no job's transaction can take a reply with it."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def find(self, request: Request) -> Reply | None:
        return _find(self._connection, request)

    def put(self, request: Request, reply: Reply) -> None:
        settings = {
            name: value
            for name, value in asdict(request).items()
            if name not in ("model", "system", "prompt")
        }
        asked = {"model": request.model, "system": request.system, "prompt": request.messages[-1]["content"]}
        row = {"key": request.key, "settings": settings, **asked, **asdict(reply)}
        self._connection.execute(insert(rows.Reply).on_conflict_do_nothing(), row)

    @contextmanager
    def claimed(self, request: Request) -> Iterator[bool]:
        lock = REQUEST_LOCKS, int(request.key[:7], 16)
        with explained_errors(driver(self._connection)):
            is_ours = bool(self._connection.scalar(select(func.pg_try_advisory_lock(*lock))))
            try:
                yield is_ours
            finally:
                if is_ours and not driver(self._connection).broken:
                    self._connection.scalar(select(func.pg_advisory_unlock(*lock)))


def served_models(connection: Connection, job_ids: Sequence[int]) -> list[tuple[str, str]]:
    """Each model that these jobs asked for, with the name that its server gave, where that is another."""
    reply = rows.Reply
    query = (
        select(reply.model, reply.served_model)
        .join(rows.JobReply)
        .where(among(rows.JobReply.job_id, job_ids))
    )
    found = connection.execute(query.distinct())
    return sorted((model, served) for model, served in found if served not in ("", model))


def _find(connection: Connection, request: Request) -> Reply | None:
    row = connection.execute(_FIND, {"key": request.key}).first()
    return Reply(*row) if row else None
