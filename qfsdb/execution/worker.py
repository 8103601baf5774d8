"""Doing a batch of jobs, in whichever process is asked."""

import time
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from qfsdb.execution.faults import Fault, attempt
from qfsdb.execution.time_limits import TimedProcess
from qfsdb.execution.workload import Cache, Workload
from qfsdb.store import jobs
from qfsdb.store.connection import explained_errors
from qfsdb.store.plain_sql import driver
from qfsdb.store.records import Job, StoredJob
from qfsdb.store.statements import Connection

# Each job's id and time limit, in the order in which to do them.
Batch = Mapping[int, float | None]


def as_batch(planned: Sequence[Job]) -> Batch:
    return {job.id: job.time_limit for job in planned}


class BatchResult(NamedTuple):
    """`states` has every job's state afterwards, and `seconds` the jobs that this worker did.

    `passing` has the faults that may pass. Their jobs are still pending, and the runner decides what follows.
    """

    states: dict[int, str]
    seconds: dict[int, float]
    passing: dict[int, Fault]


class Worker:
    """Claims jobs on one connection, does them, and stores their rows or their errors."""

    def __init__(self, connection: Connection, url: str, cache: Cache) -> None:
        jobs.prepare_worker(connection)
        self.connection, self._cache = connection, cache
        self._timed = TimedProcess(url)

    def do(self, workload: Workload, batch: Batch) -> BatchResult:
        outputs: dict[int, jobs.Output] = {}
        seconds: dict[int, float] = {}
        passing: dict[int, Fault] = {}
        with explained_errors(driver(self.connection)), jobs.claimed(self.connection, list(batch)) as claimed:
            shared = self._read_ahead(workload, [job for job in claimed if batch[job.id] is None])
            for job in claimed:
                start = time.perf_counter() - shared / len(claimed)
                outcome = self._attempt(workload, job, batch[job.id])
                if not isinstance(outcome, Fault):
                    outputs[job.id], seconds[job.id] = outcome, time.perf_counter() - start
                elif outcome.retry_after is None:
                    jobs.fail(self.connection, job.id, outcome.error)
                else:
                    passing[job.id] = outcome
            seconds = {job_id: seconds[job_id] for job_id in self._store(outputs, seconds)}
            others = jobs.states(self.connection, [job_id for job_id in batch if job_id not in seconds])
        return BatchResult(dict.fromkeys(seconds, "done") | others, seconds, passing)

    def close(self) -> None:
        """Leaves the connection open."""
        self._timed.close()

    def _read_ahead(self, workload: Workload, ahead: Sequence[StoredJob]) -> float:
        """Returns the seconds taken. A fault here is left for the job that meets it again."""
        start = time.perf_counter()
        attempt(workload.read_ahead, ahead, self.connection, self._cache)
        return time.perf_counter() - start

    def _attempt(self, workload: Workload, job: StoredJob, limit: float | None) -> jobs.Output | Fault:
        if limit is None:
            return attempt(workload.do, job, self.connection, self._cache)
        return self._timed.do(workload, job, limit)

    def _store(self, outputs: Mapping[int, jobs.Output], seconds: Mapping[int, float]) -> list[int]:
        """Returns the jobs whose rows were accepted. A refusal fails only the job that caused it."""
        if not outputs:
            return []
        try:
            jobs.complete(self.connection, outputs, seconds)
        except jobs.OutputRefused as error:
            if len(outputs) > 1:
                return [job_id for job_id in outputs if self._store({job_id: outputs[job_id]}, seconds)]
            jobs.fail(self.connection, next(iter(outputs)), f"its result cannot be stored: {error}")
            return []
        return list(outputs)
