"""A workload whose jobs store nothing, and behave as their settings say."""

import ctypes
import os
import re
import socket
import subprocess
import time
from pathlib import Path

from sqlalchemy import insert

from qfsdb.base.errors import TransientError
from qfsdb.execution.launch import RunOptions, execute
from qfsdb.store import jobs
from qfsdb.store.database import Database
from qfsdb.store.models.jobs import Job as JobRow
from qfsdb.store.models.jobs import Software
from qfsdb.store.records import Job, Plan

HERE = RunOptions(here=True)
_leaked = []


class Toy:
    stages = ("play",)

    def versions(self):
        return {}

    def fetch(self, jobs):
        pass

    def prepare(self, job, connection, cache):
        time.sleep(job.settings.get("import_seconds", 0))

    def read_ahead(self, jobs, connection, cache):
        pass

    def do(self, job, connection, cache):
        settings = job.settings
        tries = note(settings["log"]) if "log" in settings else 1
        match settings["action"]:
            case "sleep":
                time.sleep(settings["seconds"])
            case "sleep in C":
                ctypes.PyDLL(None).sleep(600)  # keeps the interpreter's lock
            case "backtrack":
                re.match("(a+)+$", "a" * 99 + "b")
            case "wait for a program":
                subprocess.run(["sh", "-c", f"echo $$ > {settings['pid_file']}; exec sleep 600"])
            case "crash":
                os._exit(7)
            case "hoard":
                cache["hoard"] = b"x" * 300_000_000
                time.sleep(0.4)
            case "leak" if get_worker().memory_manager.memory_limit:
                _leaked.append(b"x" * 300_000_000)
                time.sleep(0.4)
            case "be busy" if tries <= settings["times"]:
                raise TransientError("too many requests", settings.get("retry_after"))
            case "time out" if tries <= settings["times"]:
                raise TimeoutError("no reply")
            case "be refused" if tries <= settings["times"]:
                _call_a_closed_port()
            case "divide":
                return 1 / 0
        return {}


def get_worker():
    import distributed

    return distributed.get_worker()


def _call_a_closed_port():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        try:
            socket.create_connection(closed.getsockname())
        except OSError as error:
            raise RuntimeError("as an HTTP library wraps it") from error


def note(log):
    """Adds this process and the time to a file, and returns its number of lines."""
    with Path(log).open("a") as file:
        print(os.getpid(), time.monotonic(), file=file)
    return len(notes(log))


def notes(log):
    return [(int(pid), float(at)) for pid, at in map(str.split, Path(log).read_text().splitlines())]


def job(action="nothing", *, after=(), time_limit=None, **settings):
    settings = {name: str(each) if isinstance(each, Path) else each for name, each in settings.items()}
    settings |= {"action": action, "unique": os.urandom(8).hex()}
    return Job("play", settings, {"after": list(after)}, action, time_limit=time_limit)


def stored(url, *planned):
    with Database(url).connect() as connection:
        software = connection.scalar(
            insert(Software).values(versions={"toy": planned[0].key}).returning(Software.id)
        )
        for each in planned:
            row = {name: getattr(each, name) for name in ("key", "stage", "label", "settings")}
            row |= {"inputs": each.inputs_by_id(), "input_ids": [needed.id for needed in each.dependencies]}
            each.id = connection.scalar(
                insert(JobRow).values(**row, software_id=software).returning(JobRow.id)
            )
    return Plan({each.key: each for each in planned})


def run(url, planned, options=HERE):
    """Each job's state, or the first line of its error."""
    execute(Database(url), stored(url, *planned), Toy(), options)
    with Database(url).connect() as connection:
        errors = jobs.errors(connection, [each.id for each in planned])
    return [errors.get(each.id, each.state).splitlines()[0] for each in planned]
