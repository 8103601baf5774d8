"""The runner's side of the jobs that ask a chat model: sending their requests, and counting them beforehand.

Such a job runs on any worker, up to the first reply that is not stored. It then hands back its requests, and is done
afresh when they are answered. So no worker waits or has the key, and one limit holds for the whole run.
"""

from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import ExitStack, closing, contextmanager
from functools import cache, cached_property
from typing import TYPE_CHECKING

from qfsdb.backends.chat.values import Cost
from qfsdb.base.errors import ReplyError
from qfsdb.execution.faults import Fault, attempt
from qfsdb.execution.workload import Cache, Workload
from qfsdb.store.database import Database
from qfsdb.store.plain_sql import driver
from qfsdb.store.records import Job, Plan, StoredJob
from qfsdb.store.replies import SentReplies, Wanted

if TYPE_CHECKING:
    from qfsdb.backends.chat.sender import Sender

# Enough waiting requests to keep every slot full, and no more, since each holds its documents.
_WAITING_A_SLOT = 4


class Replying:
    """An `execution.workload.Supplier` of replies. It needs no endpoint until one is missing."""

    def __init__(self, database: Database, stack: ExitStack, is_expected: bool) -> None:
        self._stack = stack
        self._connection = cache(lambda: stack.enter_context(database.connect()))
        self._waiting: dict[Job, list[Future[None]]] = {}
        self._asked: dict[Job, set[str]] = {}
        if is_expected:
            self._connection()  # before the workers take all that are free

    @property
    def is_full(self) -> bool:
        return bool(self._waiting) and len(self._waiting) >= _WAITING_A_SLOT * self._sender.limit

    def submit(self, job: Job, wanted: Wanted) -> None:
        if self._asked.get(job, set()) <= wanted.found:
            self._asked[job] = {request.key for request in wanted.requests}
            self._waiting[job] = list(map(self._sender.submit, wanted.requests))
        else:  # it would ask, and pay, for ever
            self._waiting[job] = [Future()]
            self._waiting[job][0].set_exception(
                ReplyError("its prompt is different each time that it is made")
            )

    def collect(self) -> list[tuple[Job, str | None]]:
        finished = []
        for job, futures in list(self._waiting.items()):
            errors = [error for each in futures if each.done() and (error := each.exception())]
            for error in errors:
                if not isinstance(error, ReplyError):
                    raise error
            if all(each.done() for each in futures):
                del self._waiting[job]
                finished.append((job, str(errors[0]) if errors else None))
        return finished

    @cached_property
    def _sender(self) -> "Sender":
        from qfsdb.backends.chat.sender import Sender

        return self._stack.enter_context(closing(Sender(SentReplies(self._connection()))))


@contextmanager
def replying(database: Database, plan: Plan) -> Iterator[Replying]:
    with ExitStack() as stack:
        yield Replying(database, stack, any(job.state == "pending" for job in plan.costs))


def remaining_cost(database: Database, plan: Plan, workload: Workload) -> Cost:
    """Sends nothing. A job whose inputs are stored is tried, so that stored replies are not counted."""
    costs: dict[object, Cost] = {}
    kept: Cache = {}
    with database.connect() as connection, driver(connection).transaction(force_rollback=True):
        for job, estimate in plan.costs.items():
            if job.state != "pending":
                continue
            # References are judged one after another, so a try would show only the first.
            if job.settings.get("authors") or any(each.state != "done" for each in job.dependencies):
                costs[job] = estimate
                continue
            stored = StoredJob(job.id, job.stage, job.settings, job.inputs_by_id())
            outcome = attempt(workload.do, stored, connection, kept)
            if isinstance(outcome, Fault) and outcome.needs:
                costs |= {request.key: request.cost for request in outcome.needs.requests}
    return Cost.total(list(costs.values()))
