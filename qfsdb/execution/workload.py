"""What the runner needs to know of the work that it hands out."""

from collections.abc import Sequence
from typing import Any, Protocol

from qfsdb.store.jobs import Output
from qfsdb.store.records import Job, StoredJob
from qfsdb.store.statements import Connection

# Lasts as long as a worker's process, across runs, and is emptied when job ids change their meaning.
Cache = dict[str, Any]


class Workload(Protocol):
    """Pickled to the workers with each batch, so it should be small."""

    @property
    def stages(self) -> Sequence[str]:
        """In the order of the flow."""

    def versions(self) -> dict[str, str]:
        """The software in this process. A worker must have the same as the runner."""

    def fetch(self, jobs: Sequence[Job]) -> None:
        """Downloads what the jobs need, once, before this machine's workers start."""

    def prepare(self, job: StoredJob, connection: Connection, cache: Cache) -> None:
        """Imports the code of a job that has a time limit, before its clock starts."""

    def read_ahead(self, jobs: Sequence[StoredJob], connection: Connection, cache: Cache) -> None:
        """May fill the cache for a batch that is about to be done."""

    def do(self, job: StoredJob, connection: Connection, cache: Cache) -> Output:
        """Computes the rows of one job."""


class Supplier(Protocol):
    """Gets and stores what jobs wait for, in the runner's process, while the workers go on with others."""

    @property
    def is_full(self) -> bool:
        """While it is, no more jobs are started of the kinds that have needed it."""

    def submit(self, job: Job, needs: Any) -> None: ...

    def collect(self) -> list[tuple[Job, str | None]]:
        """Returns at once the jobs whose wait is over, each with its error if it must fail."""
