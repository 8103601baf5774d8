"""The default experiment and the small commands, beside an earlier release's."""

from collections.abc import Iterator
from statistics import median

from benchmarks.harness import Row, Target
from benchmarks.setting import RELEASE, Setting

_SMALL = {
    "`--help`": ("--help",),
    "`results`": ("results",),
    "`sql`": ("sql", "select system, recall from results where metric = 'rouge-2'"),
    "`jobs run` with nothing to do": ("jobs", "run"),
}
REPEATS = 5


def rows(setting: Setting) -> Iterator[Row]:
    """A small command's time is a median, with the two versions taking turns."""
    ours, theirs = setting.usual, setting.default_run(setting.released, setting.topics)
    work = f"`ingest` and `jobs run`, {len(setting.topics)} topics, {ours.documents:,} documents"
    yield Row(
        work, ours.taken.seconds, RELEASE, theirs.taken.seconds, Target(times=0.8), ours.taken.megabytes
    )
    for work, arguments in _SMALL.items():
        rounds = [[each.bench(*arguments).seconds for each in (ours, theirs)] for _ in range(REPEATS)]
        new, old = map(median, zip(*rounds))
        yield Row(work, new, RELEASE, old, None if "jobs" in arguments else Target(more=0.25))
