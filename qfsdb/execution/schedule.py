"""Which jobs go to a worker next. Pure bookkeeping: it touches neither the database nor Dask."""

import heapq
import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

from qfsdb.base.graphs import reachable
from qfsdb.store.records import Job

# Long enough to hide the cost of a task and a transaction, short enough to keep every worker busy to the end.
_BATCH_SECONDS = 0.5
# Each job holds a lock, and Postgres has room for 64 a connection, of which we use half at most.
_BATCH_JOBS = 100
# A pace learnt from few jobs may be wrong, but each batch costs Dask about 10 ms.
_BATCH_GROWTH = 12
# What a job costs beyond its text, in characters.
_JOB_SIZE = 300
# The kinds' turns. A kind's first job may compile kernels for the rest, so it goes early, and they go after others.
_UNTRIED, _TRIED, _ON_TRIAL = range(3)

Kind = tuple[str, ...]


def _kind(job: Job) -> Kind:
    """Jobs of one kind take about the same time for each character."""
    methods = (
        value["name"] for value in job.settings.values() if isinstance(value, dict) and "name" in value
    )
    return (job.stage, *methods)


class Schedule:
    """Changes each job's `state` as it is settled."""

    def __init__(self, jobs: Iterable[Job], stages: Sequence[str] = ()) -> None:
        self._ranks = defaultdict(int, {stage: rank for rank, stage in enumerate(stages)})
        self._dependants: dict[Job, list[Job]] = defaultdict(list)
        self._waiting_for: dict[Job, int] = {}
        self._ready: dict[Kind, list[tuple[int, int, Job]]] = defaultdict(list)
        self._postponed: list[tuple[float, int, Job]] = []
        self._suspects: set[Job] = set()
        self._supplied: set[Kind] = set()
        self._turns: dict[Kind, int] = {}
        self._pace: dict[Kind, float] = {}
        self._largest_batch: Counter[Kind] = Counter()
        unfinished = [job for job in jobs if job.state != "done"]
        for job in unfinished:
            if job.state != "failed":
                self._enter(job)
        self._block(job for job in unfinished if job.state == "failed")

    @property
    def remaining(self) -> int:
        return len(self._waiting_for)

    @property
    def has_suspects(self) -> bool:
        return bool(self._suspects)

    def next_batch(self, workers: int, without_supplied: bool = False) -> list[Job]:
        """Ready jobs of one kind: the first by turn, then by `order`, then by stage. Empty if none is ready."""
        while self._postponed and self._postponed[0][0] <= time.monotonic():
            self._push(heapq.heappop(self._postponed)[2])
        kinds = self._ready.keys() - self._supplied if without_supplied else self._ready
        heads = [
            (self._turns.get(kind, _UNTRIED), ready[0][0], self._ranks[kind[0]], kind)
            for kind in kinds
            if (ready := self._ready[kind])
        ]
        if not heads:
            return []
        kind = min(heads)[-1]
        self._turns.setdefault(kind, _ON_TRIAL)
        ready = self._ready[kind]
        most = min(_BATCH_JOBS, _BATCH_GROWTH * self._largest_batch[kind], -(-len(ready) // workers))
        batch = [heapq.heappop(ready)[2]]
        size = batch[0].size + _JOB_SIZE
        while ready and len(batch) < most and self._suspects.isdisjoint((batch[0], ready[0][2])):
            size += ready[0][2].size + _JOB_SIZE
            if size * self._pace[kind] > _BATCH_SECONDS:
                break
            batch.append(heapq.heappop(ready)[2])
        return batch

    def learn_pace(self, seconds: Mapping[Job, float]) -> None:
        if seconds:
            kind = _kind(next(iter(seconds)))
            self._pace[kind] = sum(seconds.values()) / sum(job.size + _JOB_SIZE for job in seconds)
            self._largest_batch[kind] = max(self._largest_batch[kind], len(seconds))

    def settle(self, job: Job, state: str) -> list[Job]:
        """Returns the jobs that this one now blocks."""
        job.state = state
        self._turns[_kind(job)] = _TRIED
        self._suspects.discard(job)
        del self._waiting_for[job]
        if state != "done":
            return self._block([job])
        for dependant in self._dependants.pop(job, ()):
            if dependant in self._waiting_for:
                self._waiting_for[dependant] -= 1
                if not self._waiting_for[dependant]:
                    self._push(dependant)
        return []

    def postpone(self, job: Job, seconds: float) -> None:
        self._turns[_kind(job)] = _TRIED
        heapq.heappush(self._postponed, (time.monotonic() + seconds, job.id, job))

    def mark_supplied(self, job: Job) -> None:
        """Jobs of its kind are likely to wait for the supplier too."""
        self._supplied.add(_kind(job))

    def retry_alone(self, job: Job) -> None:
        """For a job whose worker died: alone in a batch, it can be told from the innocent."""
        self._suspects.add(job)
        self._push(job)

    def _enter(self, job: Job) -> None:
        unfinished = [each for each in job.dependencies if each.state != "done"]
        job.state = "pending"
        self._waiting_for[job] = len(unfinished)
        for each in unfinished:
            self._dependants[each].append(job)
        if not unfinished:
            self._push(job)

    def _block(self, failed: Iterable[Job]) -> list[Job]:
        blocked = [job for job in reachable(failed, self._dependants) if job in self._waiting_for]
        for job in blocked:
            job.state = "blocked"
            del self._waiting_for[job]
        return blocked

    def _push(self, job: Job) -> None:
        heapq.heappush(self._ready[_kind(job)], (job.order, job.id, job))
