"""What the database holds: collections, experiments and jobs."""

from qfsdb.pipeline.requests import STAGES
from qfsdb.report.failures import failure_lines
from qfsdb.report.table import Table
from qfsdb.store import housekeeping, status
from qfsdb.store.database import Database
from qfsdb.store.results import matching_runs
from qfsdb.store.statements import Connection


def collections(database: Database) -> Table:
    with database.connect() as connection:
        columns = ("collection", "format", "words", "topics", "groups", "documents", "references")
        return Table(columns, housekeeping.collection_rows(connection))


def experiments(database: Database) -> Table:
    with database.connect() as connection:
        columns = ("experiment", "collection", "systems", "split", "words")
        return Table(columns, housekeeping.experiment_rows(connection))


def job_status(database: Database, *, experiment: str | None = None, collection: str | None = None) -> Table:
    with database.connect() as connection:
        _check_names(connection, experiment, collection)
        counts = status.counts(connection, experiment, collection)
        failed = any(state == "failed" for _, state, _ in counts)
        failures = status.failures(connection, experiment, collection) if failed else []
    notes = failure_lines(failures)
    if failures:
        notes.append(
            "Every error in full: qfsdb sql \"select label, error from job_states where state = 'failed'\""
        )
    counts.sort(key=lambda row: (list(STAGES).index(row[0]), row[1]))
    return Table(("stage", "state", "jobs"), counts, tuple(notes))


def retry(database: Database, *, experiment: str | None = None, collection: str | None = None) -> int:
    """Requeues failed jobs, and returns how many."""
    with database.connect() as connection:
        _check_names(connection, experiment, collection)
        return status.requeue(connection, experiment, collection)


def _check_names(connection: Connection, experiment: str | None, collection: str | None) -> None:
    if experiment is not None or collection is not None:
        matching_runs(connection, collection, experiment)
