"""The command line: thin calls into the library.

Commands import what they use when they run, so that `--help` and small commands start at once.
"""

import atexit
import gc
import os
import signal
import sys

import typer

from qfsdb.base.errors import QfsdbError, UsageError
from qfsdb.base.version import __version__
from qfsdb.cli import asking, collections, database, demo, exports, imports, ingest, jobs, pages, results
from qfsdb.cli.common import group
from qfsdb.cli.terminal import say, show_log

app = group("A workbench for query-focused summarization, with every result in Postgres. Try `qfsdb demo`.")

for command in (
    demo.demo,
    ingest.ingest,
    jobs.score,
    results.sql,
    results.results,
    results.compare,
    results.diff,
    results.correlate,
    pages.explain,
    pages.report,
    pages.serve,
    asking.summarize,
):
    app.command()(command)

app.add_typer(jobs.app, name="jobs")
app.add_typer(imports.import_app, name="import")
app.add_typer(exports.export_app, name="export")
app.add_typer(collections.list_app, name="list")
app.add_typer(collections.delete_app, name="delete")
app.add_typer(database.app, name="db")
app.add_typer(database.resources_app, name="resources")


def _print_version(asked: bool) -> None:
    if asked:
        print(f"qfsdb {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: bool = typer.Option(
        False, "--version", callback=_print_version, is_eager=True, help="Print the version."
    ),
) -> None:
    pass


class _Terminated(BaseException):
    """Not a SystemExit, which a job in this process would take for its own failure."""


def _terminate(number: int, frame: object) -> None:
    raise _Terminated


def main() -> None:
    """Exit status: 0 done, 1 failed, 2 wrong call."""
    signal.signal(signal.SIGTERM, _terminate)
    show_log()
    # Imports and plans make many lasting objects, which the collector would walk again and again, and at exit.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    # A matrix product must not depend on whether a worker or this process does it.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        app()
    except _Terminated:
        sys.exit(128 + signal.SIGTERM)
    except QfsdbError as error:
        say(f"error: {error}")
        sys.exit(2 if isinstance(error, UsageError) else 1)
    except OSError as error:
        say(f"error: {error.filename}: {error.strerror}" if error.filename else f"error: {error}")
        sys.exit(1)
