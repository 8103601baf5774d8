"""Telling the user how a run is going, on standard error."""

import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from qfsdb.messages import say
from qfsdb.pipeline.stages import STAGES
from qfsdb.store.records import Job


@contextmanager
def progress_bars(jobs: Sequence[Job]) -> Iterator[Callable[[Job], None]]:
    """A bar a stage in a terminal, and a line as each stage ends elsewhere. Call the result with each settled job."""
    counted = Counter(job.stage for job in jobs)
    totals = {stage: counted[stage] for stage in STAGES if counted[stage]}
    if sys.stderr.isatty():
        from rich import progress as bars
        from rich.console import Console

        columns = "{task.description}", bars.BarColumn(), bars.MofNCompleteColumn(), bars.TimeElapsedColumn()
        with bars.Progress(
            *columns, console=Console(stderr=True), refresh_per_second=4, transient=True
        ) as shown:
            tasks = {stage: shown.add_task(stage, total=total) for stage, total in totals.items()}
            yield lambda job: shown.advance(tasks[job.stage])
        return

    def count_down(job: Job) -> None:
        counted[job.stage] -= 1
        if not counted[job.stage]:
            say(f"{job.stage}: {totals[job.stage]} of {totals[job.stage]} jobs settled")

    yield count_down
