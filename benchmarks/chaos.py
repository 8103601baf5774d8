"""Kills a random process at a random moment, again and again, and checks that no result changes.

python -m benchmarks.chaos CORPUS [--experiment NAME] [--kills 50] [--seed 0]
"""

import argparse
import json
import os
import random
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import psutil

QFSDB = [sys.executable, "-m", "qfsdb"]
KILLS_A_RUN = 17

# Ids come from sequences, which skip numbers after a crash, and a saved model holds the time of saving.
_VOLATILE = r"(^|_)ids?$|^(attempts|seconds|created_at|skops|inputs)$"
_TABLES = f"""
    select table_name as name, string_agg(quote_ident(column_name), ', ' order by ordinal_position)
                               filter (where column_name !~ '{_VOLATILE}') as columns
    from information_schema.columns join information_schema.tables using (table_schema, table_name)
    where table_schema = 'public' and table_type = 'BASE TABLE' group by 1"""
_NAMED = {
    "summary_texts": "system, topic, text",
    "topic_results": "system, topic, metric, recall, f1",
    "pair_scores join sentence_texts using (collection, topic, sentence_id)": "topic, document, position, score",
}


@dataclass
class Outcome:
    """`differences` names each table whose rows were not those of the undisturbed run."""

    kills: Counter[str] = field(default_factory=Counter)
    runs: int = 0
    differences: list[str] = field(default_factory=list)


class Bench:
    """An embedded database of its own, with the corpus in it."""

    def __init__(self, home: Path, corpus: Path, experiment: str) -> None:
        self._home = home
        self._environment = {name: value for name, value in os.environ.items() if name != "QFSDB_URL"}
        self._environment["QFSDB_HOME"] = str(home)
        self.run = ["jobs", "run", experiment, "--workers", "2"]
        self.call("ingest", str(corpus))

    def call(self, *arguments: str) -> str:
        done = subprocess.run([*QFSDB, *arguments], env=self._environment, capture_output=True, text=True)
        if done.returncode:
            raise RuntimeError(f"qfsdb {' '.join(arguments)}: {done.stderr}")
        return done.stdout

    def start(self) -> psutil.Popen:
        quiet = subprocess.DEVNULL
        return psutil.Popen([*QFSDB, *self.run], env=self._environment, stdout=quiet, stderr=quiet)

    def postgres(self) -> list[psutil.Process]:
        """The postmaster, then its children."""
        with suppress(OSError, IndexError, psutil.Error):
            pid_file = self._home / "postgres" / "cluster" / "data" / "postmaster.pid"
            postmaster = psutil.Process(int(pid_file.read_text().split()[0]))
            return [postmaster, *postmaster.children()]
        return []

    def contents(self) -> dict[str, str]:
        """For each table, its number of rows and a hash of them in any order."""
        tables = {row["name"]: row["columns"] or "0" for row in self._query(_TABLES)} | _NAMED
        hashes = " union all ".join(
            f"select '{name}' as name, count(*) || ' ' || coalesce(sum(hashtextextended(row({columns})::text, 0)), 0)"
            f" as hash from {name}"
            for name, columns in tables.items()
        )
        return {row["name"]: row["hash"] for row in self._query(hashes)}

    def _query(self, query: str) -> list[dict[str, str]]:
        return json.loads(self.call("sql", query, "--format", "json"))


def disturb(corpus: Path, experiment: str, *, kills: int, seed: int, folder: Path) -> Outcome:
    chance, outcome = random.Random(seed), Outcome()
    clean = Bench(folder / "clean", corpus, experiment)
    try:
        started = time.monotonic()
        clean.call(*clean.run)
        seconds = time.monotonic() - started
        expected = clean.contents()
    finally:
        clean.call("db", "stop")
    while (left := kills - outcome.kills.total()) > 0:
        outcome.runs += 1
        bench = Bench(folder / f"run-{outcome.runs}", corpus, experiment)
        try:
            # Long enough for a restarted run to get further each time, so that kills reach every stage.
            outcome.kills += _kill_during_run(
                bench, min(left, KILLS_A_RUN), max(seconds / 3, min(seconds, 6)), chance
            )
            bench.call(*bench.run)
            found = bench.contents()
        finally:
            bench.call("db", "stop")
        outcome.differences += [name for name in expected if found[name] != expected[name]]
    return outcome


def _kill_during_run(bench: Bench, most: int, longest_wait: float, chance: random.Random) -> Counter[str]:
    kills: Counter[str] = Counter()
    runner = bench.start()
    while kills.total() < most:
        with suppress(psutil.TimeoutExpired):
            if runner.wait(chance.uniform(0.05, longest_wait)) == 0:
                break
            runner = bench.start()
            continue
        with suppress(psutil.NoSuchProcess):
            postgres = bench.postgres()
            victims = {
                "runner, SIGKILL": ([runner], signal.SIGKILL),
                "runner, SIGTERM": ([runner], signal.SIGTERM),
                "runner, SIGINT": ([runner], signal.SIGINT),
                "worker": (
                    [each for each in runner.children() if "local_worker" in str(each.cmdline())],
                    signal.SIGKILL,
                ),
                "postmaster": (postgres[:1], signal.SIGKILL),
                "Postgres backend": (postgres[1:], signal.SIGKILL),
            }
            name = chance.choice([name for name, (processes, _) in victims.items() if processes])
            processes, how = victims[name]
            chance.choice(processes).send_signal(how)
            kills[name] += 1
    runner.wait()
    return kills


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--experiment", default="default")
    parser.add_argument("--kills", type=int, default=50)
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        outcome = disturb(
            given.corpus, given.experiment, kills=given.kills, seed=given.seed, folder=Path(folder)
        )
    print(f"{outcome.kills.total()} kills over {outcome.runs} runs: {dict(outcome.kills)}")
    print(f"tables that differ from an undisturbed run's: {', '.join(outcome.differences) or 'none'}")
    sys.exit(bool(outcome.differences))


if __name__ == "__main__":
    main()
