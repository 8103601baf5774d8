"""What runs on a Dask worker."""

import os
import socket
import threading
from dataclasses import dataclass

from threadpoolctl import threadpool_limits

from qfsdb.errors import QfsdbError, UsageError
from qfsdb.pipeline.catalog import Catalog
from qfsdb.pipeline.loader import Loader
from qfsdb.pipeline.versions import versions
from qfsdb.pipeline.worker import BatchResult, do_jobs
from qfsdb.store import jobs
from qfsdb.store.connection import database_url, explained_errors, open_connection, own_url, stored_revision

ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS", "RAYON_NUM_THREADS"),
    "1",
)


@dataclass(frozen=True)
class Terms:
    """What a worker must share with the runner. `embedded` says where the embedded database is, if in use."""

    run: str
    versions: dict[str, str]
    embedded: str | None
    sample_job: tuple[int, str]
    catalog: Catalog


# spaCy and the caches are not made for threads, so a worker process does one batch at a time.
_lock = threading.Lock()
_loaders: dict[str, Loader] = {}


def embedded_place() -> str | None:
    return None if own_url() else f"{socket.gethostname()} {os.environ.get('QFSDB_HOME', os.getuid())}"


def join(terms: Terms) -> None:
    """Raises, with the cause, if this worker could not give the runner's own results."""
    with _lock:
        _loader(terms)


def do_batch(terms: Terms, ids: list[int]) -> BatchResult:
    with _lock:
        return do_jobs(_loader(terms), ids)


def _loader(terms: Terms) -> Loader:
    if terms.run not in _loaders:
        # Another run may be against another database, where the same ids mean other things.
        while _loaders:
            _loaders.popitem()[1].connection.close()
        try:
            _loaders[terms.run] = _new_loader(terms)
        except QfsdbError as error:
            raise QfsdbError(f"the worker on {socket.gethostname()} cannot be used: {error}") from None
    return _loaders[terms.run]


def _new_loader(terms: Terms) -> Loader:
    for name, own in versions().items():
        if own != terms.versions.get(name):
            raise UsageError(f"it has {name} {own}, and this run needs {terms.versions.get(name)}")
    if not own_url() and embedded_place() != terms.embedded:
        raise UsageError(
            "it cannot reach the embedded database, which only this machine's user can open; "
            "set QFSDB_URL to one Postgres, here and on every worker"
            if terms.embedded
            else "QFSDB_URL is not set there"
        )
    if any(os.environ.get(name) != "1" for name in ONE_THREAD):
        os.environ.update(ONE_THREAD)
        threadpool_limits(1)
    connection = open_connection(database_url())
    with explained_errors(connection):
        job_id, key = terms.sample_job
        if stored_revision(connection) is None or jobs.job_key(connection, job_id) != key:
            connection.close()
            raise UsageError("its QFSDB_URL names another database than this run's")
        jobs.prepare_worker(connection)
    return Loader(connection, terms.catalog)
