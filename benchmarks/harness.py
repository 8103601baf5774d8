"""What every benchmark shares: a row of the speed table, its target, timing, and the command line."""

import argparse
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

HEADER = "| Work | qfsdb | Against | Ratio | Target | Met |\n|---|---:|---|---:|---|---|"


@dataclass(frozen=True)
class Target:
    """At least `faster` times as fast, at most `times` the peer's time or `more` seconds more; under `gigabytes`."""

    faster: float | None = None
    times: float | None = None
    more: float | None = None
    gigabytes: float | None = None


@dataclass(frozen=True)
class Row:
    """`ours` and `theirs` are seconds. `megabytes` is the peak of our largest process."""

    work: str
    ours: float
    peer: str
    theirs: float
    target: Target | None = None
    megabytes: float | None = None

    def checks(self) -> dict[str, bool]:
        """Each part of the target in words, and whether it is met."""
        target, checks = self.target or Target(), {}
        if target.faster:
            checks[f"{target.faster:g}x as fast"] = self.theirs / self.ours >= target.faster
        if target.times:
            checks[f"at most {target.times:g}x the time"] = self.ours / self.theirs <= target.times
        if target.more:
            checks[f"at most {target.more:g} s more"] = self.ours - self.theirs <= target.more
        if target.gigabytes:
            checks[f"under {target.gigabytes:g} GB"] = 0 < self.megabytes < 1000 * target.gigabytes
        return checks

    def __str__(self) -> str:
        checks = self.checks()
        ours = duration(self.ours) + (f", {self.megabytes:,.0f} MB" if self.megabytes else "")
        if self.target and self.target.faster:
            ratio = f"{self.theirs / self.ours:.1f}x as fast"
        else:
            ratio = f"{self.ours / self.theirs:.2f}x the time"
        met = "" if not checks else "yes" if all(checks.values()) else "**no**"
        against = f"{self.peer}: {duration(self.theirs)}"
        return f"| {self.work} | {ours} | {against} | {ratio} | {'; '.join(checks)} | {met} |"


def duration(seconds: float) -> str:
    if seconds < 0.1:
        return f"{seconds * 1000:.1f} ms"
    return f"{seconds:.{2 if seconds < 10 else 1 if seconds < 100 else 0}f} s"


def seconds(work: Callable[[], object], clock: Callable[[], float] = time.perf_counter) -> float:
    started = clock()
    work()
    return clock() - started


def cpu_seconds(work: Callable[[], object], repeats: int = 3) -> float:
    """The best of several runs, in this process's CPU time. For work on one core."""
    return min(seconds(work, time.process_time) for _ in range(repeats))


def data_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument(
        "data", type=Path, help="the folder that holds squality/, qmsum/, mediqa/ and judged/"
    )
    return parser


def data_folder(description: str | None) -> Path:
    return data_parser(description).parse_args().data
