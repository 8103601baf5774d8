"""The speed table: qfsdb beside a release, its peers and itself on larger inputs. Needs an idle machine.

Rows go to standard error as they are measured, with the detail behind them, and the finished table to standard output.
"""

import logging
import multiprocessing
import os
import platform
import re
import signal
import sys
import time
from collections.abc import Iterable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from pkgutil import resolve_name

import psutil

from benchmarks.harness import HEADER, Row, data_parser
from benchmarks.setting import Setting

# These take the `Setting`, and time whole commands on the clock.
COMMANDS = {
    "release": "release:rows",
    "answers": "answer_speed:rows",
    "chat": "chat:rows",
    "tables": "tables:rows",
    "sentences": "scale:sentence_rows",
    "files": "scale:file_rows",
    "systems": "scale:system_rows",
    "topics": "scale:topic_rows",
}
# These take the data's folder, and time functions on one core.
FUNCTIONS = ("metrics", "parsing", "kernels", "tree_distance", "rouge")
_ORDER = list(COMMANDS)
PARTS = [*_ORDER[:3], *FUNCTIONS, *_ORDER[3:]]

_log = logging.getLogger("benchmarks")


class OutOfTime(Exception):
    pass


def function_rows(part: str, data: Path) -> list[Row]:
    return list(resolve_name(f"benchmarks.{part}:rows")(data))


def rows_of(part: str, setting: Setting) -> Iterable[Row]:
    if part in COMMANDS:
        return resolve_name(f"benchmarks.{COMMANDS[part]}")(setting)
    # A process of its own, so that no part warms a cache for the next.
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function_rows, part, setting.data).result()


def measure(parts: list[str], setting: Setting, minutes: float | None) -> tuple[list[Row], dict[str, str]]:
    """The rows, and why each part that failed did. The rows that it had by then are kept."""

    def stop(*_: object) -> None:
        raise OutOfTime(f"stopped after {minutes:g} minutes")

    signal.signal(signal.SIGALRM, stop)
    signal.alarm(round(60 * (minutes or 0)))
    rows, failures = [], {}
    for at, part in enumerate(parts):
        started = time.perf_counter()
        try:
            for row in rows_of(part, setting):
                _log.info("%s", row)
                rows.append(row)
        except OutOfTime as error:
            return rows, failures | dict.fromkeys(parts[at:], str(error))
        except Exception as error:
            _log.exception("%s failed", part)
            failures[part] = f"{type(error).__name__}: {error}".strip().splitlines()[-1]
        _log.info("%s took %.0f s", part, time.perf_counter() - started)
    signal.alarm(0)
    return rows, failures


def machine() -> str:
    described = Path("/proc/cpuinfo")
    named = described.exists() and re.search(r"^model name\s*: (.+)", described.read_text(), re.MULTILINE)
    return (
        f"{named[1] if named else platform.processor()}, {os.cpu_count()} cores, "
        f"{psutil.virtual_memory().total / 2**30:.0f} GB, {platform.system()}, Python {platform.python_version()}"
    )


def print_page(
    rows: list[Row], sizes: list[dict[str, int]], failures: dict[str, str], seconds: float
) -> None:
    print(f"{machine()}. One run, of {seconds / 60:.0f} minutes.\n")
    print(HEADER, *rows, sep="\n")
    if sizes:
        print(
            "\n| Topics | Documents | Sentences | Rows, as Postgres estimates | Database |\n"
            + "|---:" * 5
            + "|"
        )
    for size in sizes:
        print("| {topics:,} | {documents:,} | {sentences:,} | {rows:,} | {megabytes:,} MB |".format_map(size))
    for part, cause in failures.items():
        print(f"\nNot measured in full: `{part}` ({cause}).")
    sys.stdout.flush()


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS, help="run only these")
    parser.add_argument("--release", type=Path, help="the Python of an environment with an earlier qfsdb")
    parser.add_argument(
        "--piles",
        nargs=2,
        type=Path,
        metavar=("SMALL", "LARGE"),
        help="folders of about 64,000 and 1,000,000 words of HTML on databases, "
        "such as some pages and all pages of PostgreSQL's manual",
    )
    parser.add_argument(
        "--shrink", type=int, default=1, help="divide the corpora's sizes by this, for a trial"
    )
    parser.add_argument("--minutes", type=float, help="stop then, and print the rows that there are")
    given = parser.parse_args()
    if not given.release and {"release", "answers"} & set(given.parts):
        parser.error("the parts release and answers need --release")
    if not given.piles and "answers" in given.parts:
        parser.error("the part answers needs --piles")
    _log.addHandler(logging.StreamHandler())
    _log.setLevel(logging.INFO)

    started = time.perf_counter()
    with Setting(given.data, given.release, given.piles, given.shrink) as setting:
        rows, failures = measure(sorted(given.parts, key=PARTS.index), setting, given.minutes)
        print_page(rows, setting.sizes, failures, time.perf_counter() - started)
    sys.exit(bool(failures))


if __name__ == "__main__":
    main()
