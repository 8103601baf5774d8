"""What runs on a Dask worker."""

import gc
import os
import socket
import threading
from contextlib import suppress
from dataclasses import dataclass

from threadpoolctl import threadpool_limits

from qfsdb.base.errors import DatabaseError, QfsdbError, UsageError
from qfsdb.execution.children import ONE_THREAD
from qfsdb.execution.faults import sendable_errors
from qfsdb.execution.runner import HandedBack
from qfsdb.execution.worker import Batch, BatchResult, Worker
from qfsdb.execution.workload import Cache, Workload
from qfsdb.store import jobs
from qfsdb.store.connection import (
    ConnectionLost,
    NoFreeConnection,
    UnusablePooler,
    explained_errors,
    open_connection,
    own_url,
)
from qfsdb.store.database import Database
from qfsdb.store.plain_sql import driver
from qfsdb.store.schema import stored_revision
from qfsdb.store.statements import Connection, wrapped

# Connections may be few, and a runner that was killed cannot say that it has finished with this one.
_IDLE_SECONDS = 30


@dataclass(frozen=True)
class RunContext:
    """What a worker must share with the runner. `embedded` says where the embedded database is, if in use."""

    run: str
    workload: Workload
    versions: dict[str, str]
    embedded: str | None
    sample_job: tuple[int, str]


def embedded_place() -> str:
    return f"{socket.gethostname()} {os.environ.get('QFSDB_HOME', os.getuid())}"


def check_worker(context: RunContext) -> None:
    """Raises, with the cause, if this worker could not give the runner's own results."""
    with sendable_errors(), suppress(NoFreeConnection):  # it is checked again before its first batch
        _connect(context).close()


def do_batch(context: RunContext, batch: Batch) -> BatchResult | tuple[str, HandedBack]:
    """The batch's result, or this worker's address and why it cannot work."""
    from distributed import get_worker

    # Caches and most libraries are not made for threads, so a worker process does one batch at a time.
    with _state.lock, sendable_errors():
        try:
            return _state.worker_for(context).do(context.workload, batch)
        except NoFreeConnection as error:
            _state.disconnect()
            return get_worker().address, HandedBack(str(error))
        except BaseException:
            _state.disconnect()
            raise
        finally:
            _state.disconnect_when_idle()


def release(memory: bool = False) -> None:
    """Gives back the connection, and with `memory` the cache too, unless a batch is using them."""
    if _state.lock.acquire(blocking=False):
        try:
            _state.disconnect()
            if memory:
                _state.cache.clear()
                gc.collect()
        finally:
            _state.lock.release()


class _WorkerState:
    """What a worker process keeps between batches. Runs against one database share it."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.cache: Cache = {}
        self._runs: set[str] = set()
        self._database: object = None
        self._worker: Worker | None = None
        self._timer = threading.Timer(_IDLE_SECONDS, release)

    def worker_for(self, context: RunContext) -> Worker:
        if self._worker is None or context.run not in self._runs:
            self.disconnect()
            connection = _connect(context)
            with explained_errors(driver(connection)):
                if (database := jobs.identity(connection)) != self._database:
                    self._runs, self._database, self.cache = set(), database, {}
                self._worker = Worker(connection, Database().url, self.cache)
            self._runs.add(context.run)
            if any(os.environ.get(name) != "1" for name in ONE_THREAD):
                os.environ.update(ONE_THREAD)
                threadpool_limits(1)
        return self._worker

    def disconnect(self) -> None:
        if worker := self._worker:
            self._worker = None
            worker.close()
            worker.connection.close()

    def disconnect_when_idle(self) -> None:
        self._timer.cancel()
        self._timer = threading.Timer(_IDLE_SECONDS, release)
        self._timer.daemon = True
        self._timer.start()


_state = _WorkerState()


def _connect(context: RunContext) -> Connection:
    try:
        _check_software(context)
        connection = wrapped(open_connection(Database().url))
        with explained_errors(driver(connection)):
            job_id, key = context.sample_job
            if stored_revision(driver(connection)) is None or jobs.job_key(connection, job_id) != key:
                connection.close()
                raise UsageError("its QFSDB_URL names another database than this run's")
    except NoFreeConnection:
        raise
    except QfsdbError as error:
        # The runner reached the database a moment ago, so it may only be restarting.
        passing = isinstance(error, DatabaseError) and not isinstance(error, UnusablePooler)
        kind = ConnectionLost if passing else QfsdbError
        raise kind(f"the worker on {socket.gethostname()} cannot be used: {error}") from None
    return connection


def _check_software(context: RunContext) -> None:
    for name, own in context.workload.versions().items():
        if own != context.versions.get(name):
            raise UsageError(f"it has {name} {own}, and this run needs {context.versions.get(name)}")
    if not own_url() and embedded_place() != context.embedded:
        raise UsageError(
            "it cannot reach the embedded database, which only this machine's user can open; "
            "set QFSDB_URL to one Postgres, here and on every worker"
            if context.embedded
            else "QFSDB_URL is not set there"
        )
