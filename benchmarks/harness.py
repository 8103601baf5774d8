"""What every benchmark shares: a row of the table, timing, and the command line."""

import argparse
import resource
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path


@dataclass(frozen=True)
class Row:
    """`ours` and `theirs` are seconds for the same work. `target` is in words, like `3x faster`."""

    work: str
    ours: float
    peer: str = ""
    theirs: float | None = None
    target: str = ""
    megabytes: float | None = None

    def __str__(self) -> str:
        against = f"{self.peer}: {self.theirs:.3g} s" if self.theirs else ""
        ratio = f"{self.theirs / self.ours:.2f}x" if self.theirs else ""
        memory = f"{self.megabytes:.0f} MB" if self.megabytes else ""
        return f"| {self.work} | {self.ours:.3g} s | {against} | {ratio} | {self.target} | {memory} |"


HEADER = "| Work | qfsdb | Against | Speed-up | Target | Peak memory |\n|---|---|---|---|---|---|"


def cpu_seconds(work: Callable[[], object], repeats: int = 3) -> float:
    """The best of several runs, in this process's CPU time. For work on one core."""
    best = float("inf")
    for _ in range(repeats):
        start = time.process_time()
        work()
        best = min(best, time.process_time() - start)
    return best


def data_folder(description: str | None) -> Path:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="the folder that holds squality/, qmsum/ and mediqa/")
    return parser.parse_args().data


def main(rows: Callable[[Path], Iterable[Row]]) -> None:
    """A row that measured no memory gets the peak of this whole process, peer and all."""
    data = data_folder(rows.__doc__)
    print(HEADER)
    for row in rows(data):
        if row.megabytes is None:
            row = replace(row, megabytes=resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000)
        print(row, flush=True)
