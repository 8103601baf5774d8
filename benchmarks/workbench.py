"""Running whole commands against a database of their own, with wall-clock time and peak memory."""

import json
import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.request import ProxyHandler, build_opener

import psutil

QFSDB = [sys.executable, "-m", "qfsdb"]


@dataclass(frozen=True)
class Timed:
    """`megabytes` is the peak of the largest one process, such as a worker."""

    seconds: float
    megabytes: float
    printed: str

    def __add__(self, other: "Timed") -> "Timed":
        return Timed(self.seconds + other.seconds, max(self.megabytes, other.megabytes), other.printed)


def timed(command: list[Any], environment: dict[str, str] | None = None) -> Timed:
    peak, finished = 0, threading.Event()

    def watch() -> None:
        nonlocal peak
        while not finished.wait(0.25):
            with suppress(psutil.Error):
                peak = max(peak, *(each.memory_info().rss for each in (process, *process.children())))

    started = time.perf_counter()
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    process = psutil.Popen(list(map(str, command)), env=environment, text=True, **pipes)
    threading.Thread(target=watch).start()
    try:
        printed, messages = process.communicate()
    except BaseException:  # out of time, or interrupted
        process.terminate()
        process.communicate()
        raise
    finally:
        finished.set()
    seconds = time.perf_counter() - started
    if process.returncode:
        raise RuntimeError(f"{' '.join(map(str, command))}: {messages}")
    return Timed(seconds, peak / 1e6, printed)


class Workbench:
    def __init__(self, folder: Path, command: list[Any]) -> None:
        self.folder, self.command = folder, command
        self.environment = {
            name: value for name, value in os.environ.items() if name not in ("QFSDB_URL", "QFSDB_SCHEDULER")
        }
        self.environment["QFSDB_HOME"] = str(folder / "home")

    def __call__(self, *arguments: Any) -> Timed:
        return timed([*self.command, *arguments], self.environment)

    def query(self, query: str) -> list[dict[str, Any]]:
        return json.loads(self("sql", query, "--format", "json").printed)


@contextmanager
def workbench(command: list[Any] = QFSDB) -> Iterator[Workbench]:
    """Its first command creates and starts the server."""
    with tempfile.TemporaryDirectory() as folder:
        bench = Workbench(Path(folder), command)
        try:
            yield bench
        finally:
            bench("db", "stop")


@contextmanager
def serving(bench: Workbench, *paths: Path) -> Iterator[Callable[[str], str]]:
    """Runs `serve`, and gives a function that fetches a page."""
    command = [*bench.command, "serve", *paths]
    with subprocess.Popen(command, env=bench.environment, stdout=subprocess.PIPE, text=True) as process:
        try:
            url, opener = process.stdout.readline().strip(), build_opener(ProxyHandler({}))
            yield lambda page: opener.open(url + page).read().decode()
        finally:
            process.terminate()
