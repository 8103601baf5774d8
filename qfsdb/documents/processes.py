"""Reads files on all cores, in processes of their own, so that a file that takes too much costs only itself.

`multiprocessing` would run the caller's script again in each process, or fork one that has threads.
"""

import os
import pickle
import resource
import select
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from qfsdb.base.cores import cores
from qfsdb.documents import limits
from qfsdb.documents.kinds import kind_of
from qfsdb.documents.readings import packed_refusal, read_packed
from qfsdb.resources.pandoc import pandoc_program

# This much text is read sooner than a process starts, and cannot reach a limit of time or memory.
_BYTES_READ_HERE = 300_000


def read_all(
    files: Sequence[tuple[str, bytes]], workers: int | None, advance: Callable[[int], None]
) -> list[bytes]:
    """The packed reading of each name and content."""
    kinds = [kind_of(name, data) for name, data in files]
    if any(kind.needs_pandoc for kind in kinds):
        pandoc_program()  # here, where the user sees the download or its failure
    is_text = all(kind.decode and not kind.needs_pandoc for kind in kinds)
    is_packed = any(data.startswith(b"\x1f\x8b") for _, data in files)
    if is_text and not is_packed and sum(len(data) for _, data in files) < _BYTES_READ_HERE:
        advance(len(files))
        return [read_packed(name, data) for name, data in files]

    waiting = sorted(range(len(files)), key=lambda index: len(files[index][1]))  # the largest is taken first
    results = [b""] * len(files)
    processes = [_Process() for _ in range(min(len(files), workers or cores()))]
    busy: dict[_Process, int] = {}
    try:
        while waiting or busy:
            for process in processes:
                if waiting and process not in busy:
                    busy[process] = waiting.pop()
                    process.send(*files[busy[process]])
            for process in _finished(list(busy)):
                results[busy.pop(process)] = process.receive()
                advance(1)
    finally:
        for process in processes:
            process.stop()
    return results


class _Process:
    """Starts again after a file has ended it."""

    def __init__(self) -> None:
        self.deadline = 0.0
        self._start()

    def _start(self) -> None:
        path = os.pathsep.join([str(Path(__file__).parents[2]), *filter(None, sys.path)])
        self._child = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": path, "OPENBLAS_NUM_THREADS": "1"},
            process_group=0,  # so that its pandoc can be stopped with it
        )
        assert self._child.stdin and self._child.stdout
        self._requests, self.replies = self._child.stdin, self._child.stdout

    def send(self, name: str, data: bytes) -> None:
        if self._child.returncode is not None:
            self._start()
        with suppress(BrokenPipeError):  # `receive` finds that it has ended
            pickle.dump((name, data), self._requests)
            self._requests.flush()
        self.deadline = time.monotonic() + limits.SECONDS

    def receive(self) -> bytes:
        is_late = not _readable([self], 0)
        if not is_late and (reply := self.replies.readline()).endswith(b"\n"):
            return reply[:-1]
        self.stop()
        return packed_refusal(limits.too_slow() if is_late else limits.crashed(), is_final=False)

    def stop(self) -> None:
        if self._child.returncode is None:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._child.pid, signal.SIGKILL)
            self._child.wait()
            self.replies.close()
            with suppress(BrokenPipeError):
                self._requests.close()


def _finished(processes: list[_Process]) -> list[_Process]:
    """Waits until some have replied, ended or run out of time."""
    first = min(processes, key=lambda process: process.deadline)
    replied = _readable(processes, max(first.deadline - time.monotonic(), 0))
    return replied if replied and time.monotonic() < first.deadline else [first]


def _readable(processes: list[_Process], seconds: float) -> list[_Process]:
    poll = select.poll()
    for process in processes:
        poll.register(process.replies, select.POLLIN)
    ready = dict(poll.poll(1000 * seconds))
    return [process for process in processes if process.replies.fileno() in ready]


def _serve() -> None:
    # A core dump would leave the user's text on the disk.
    for limit, most in (resource.RLIMIT_DATA, limits.MEMORY_BYTES), (resource.RLIMIT_CORE, 0):
        with suppress(ValueError, OSError):  # it is lower already, or the system has no such limit
            resource.setrlimit(limit, (most, most))
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints is no reply
    with suppress(EOFError, BrokenPipeError):
        while True:
            name, data = pickle.load(sys.stdin.buffer)
            signal.alarm(2 * limits.SECONDS)  # should the caller be gone
            replies.write(read_packed(name, data) + b"\n")
            signal.alarm(0)
            replies.flush()


if __name__ == "__main__":
    _serve()
