"""Jobs: how far the work has got, what failed and why, and putting it back in the queue."""

from collections import Counter, defaultdict
from dataclasses import replace

from starlette.responses import Response

from qfsdb.report import inventory
from qfsdb.store import status
from qfsdb.store.jobs import has_runner
from qfsdb.store.results import named_runs
from qfsdb.web.visit import Visit, link, paged, redirect

_FAILURES_A_PAGE = 25


def page(visit: Visit) -> Response:
    table = inventory.job_status(visit.database)
    stages: dict[str, Counter[str]] = defaultdict(Counter)
    for stage, state, jobs in table.rows:
        stages[stage][state] = jobs
    total = sum(stages.values(), Counter())
    with visit.database.connect() as connection:
        failures = status.failures(connection, None, None) if total["failed"] else []
        is_running = bool(total["running"] or (total["pending"] and has_runner(connection)))
        runs = named_runs(connection) if total["pending"] and not is_running else []
    return visit.render(
        "jobs.html",
        {"jobs": replace(table, sql=("select stage, state, jobs\nfrom job_status",))},
        stages=stages,
        total=total,
        is_running=is_running,
        failures=paged(visit, failures, _FAILURES_A_PAGE),
        waiting=sorted({(run.experiment, run.collection) for run in runs if run.pending}),
        requeued=visit.number("requeued", 0),
    )


def retry(visit: Visit) -> Response:
    return redirect(link("jobs", requeued=inventory.retry(visit.database)))
