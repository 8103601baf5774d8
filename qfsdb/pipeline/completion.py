"""Has a stored plan's jobs done, and reports how that went."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import NamedTuple

from qfsdb.backends.chat.values import Cost
from qfsdb.base.errors import UsageError
from qfsdb.execution.launch import RunOptions, execute
from qfsdb.experiments.loading import Experiment
from qfsdb.pipeline.replying import remaining_cost, replying
from qfsdb.pipeline.requests import STAGES
from qfsdb.pipeline.workload import PipelineWorkload
from qfsdb.store import jobs
from qfsdb.store.database import Database
from qfsdb.store.records import Plan

# About as much work as takes the time of starting workers.
_JOBS_WORTH_A_CLUSTER = 1_000
_CHARACTERS_WORTH_A_CLUSTER = 400_000


class Failure(NamedTuple):
    stage: str
    label: str
    error: str


@dataclass(frozen=True)
class RunReport:
    """`computed` counts jobs by stage; for a dry run, those that are missing. `reused` were done by other runs.

    A dry run that involves a chat model has the `cost` of what it would ask.
    """

    experiment: str
    computed: dict[str, int]
    reused: int
    failures: tuple[Failure, ...]
    blocked: int
    notes: tuple[str, ...] = ()
    seconds: float = 0
    cost: Cost | None = None


def run_options(workers: int | None, scheduler: str | None = None, progress: bool = True) -> RunOptions:
    if workers is not None and workers < 1:
        raise UsageError("there must be at least one worker")
    if workers and scheduler:
        raise UsageError("--workers sizes a local cluster, so it does not go with --scheduler")
    return RunOptions(workers, scheduler, progress=progress)


def complete(
    database: Database,
    experiment: Experiment,
    plan: Plan,
    options: RunOptions,
    *,
    dry_run: bool = False,
    may_stay_here: bool = False,
) -> RunReport:
    """With `may_stay_here`, a little work is done in this process, unless the user asked for workers."""
    missing = [job for job in plan.jobs.values() if job.state != "done"]
    if may_stay_here and not (options.workers or options.scheduler):
        is_small = (
            len(missing) < _JOBS_WORTH_A_CLUSTER
            and sum(job.size for job in missing) < _CHARACTERS_WORTH_A_CLUSTER
        )
        options = replace(options, here=is_small)
    workload = PipelineWorkload(experiment.catalog)
    computed = [] if dry_run else execute(database, plan, workload, options, lambda: replying(database, plan))
    counts = Counter(job.stage for job in (missing if dry_run else computed))
    return RunReport(
        experiment.name,
        {stage: counts[stage] for stage in STAGES if counts[stage]},
        reused=sum(job.state == "done" for job in plan.jobs.values()) - len(computed),
        failures=_failures(database, plan),
        blocked=sum(job.state == "blocked" for job in missing),
        cost=remaining_cost(database, plan, workload) if dry_run and plan.costs else None,
    )


def _failures(database: Database, plan: Plan) -> tuple[Failure, ...]:
    if not (failed := [job for job in plan.jobs.values() if job.state == "failed"]):
        return ()
    with database.connect() as connection:
        errors = jobs.errors(connection, [job.id for job in failed])
    return tuple(
        Failure(job.stage, job.label, errors.get(job.id, "it has since been requeued")) for job in failed
    )
