"""Kills a random process at a random moment, again and again, and checks that no result changes.

python -m benchmarks.chaos CORPUS [--experiment NAME] [--kills 50] [--seed 0]
"""

import argparse
import random
import signal
import subprocess
import sys
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import psutil

from benchmarks.workbench import QFSDB, Workbench, workbench

KILLS_A_RUN = 17

# Ids come from sequences, which skip numbers after a crash.
_VOLATILE = r"(^|_)ids?$|^(attempts|seconds|created_at|inputs)$"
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


def disturb(corpus: Path, experiment: str, *, kills: int, seed: int) -> Outcome:
    chance, outcome = random.Random(seed), Outcome()
    run = ["jobs", "run", experiment, "--workers", "2"]
    with workbench() as bench:
        bench("ingest", corpus)
        seconds = bench(*run).seconds
        expected = _contents(bench)
    # Long enough for a restarted run to get further each time, so that kills reach every stage.
    longest_wait = max(seconds / 4, min(seconds, 6))
    while (left := kills - outcome.kills.total()) > 0:
        outcome.runs += 1
        with workbench() as bench:
            bench("ingest", corpus)
            outcome.kills += _kill_during(bench, run, min(left, KILLS_A_RUN), longest_wait, chance)
            bench(*run)
            found = _contents(bench)
        outcome.differences += [name for name in expected if found[name] != expected[name]]
    return outcome


def _contents(bench: Workbench) -> dict[str, str]:
    """For each table, its number of rows and a hash of them in any order."""
    tables = {row["name"]: row["columns"] or "0" for row in bench.query(_TABLES)} | _NAMED
    hashes = " union all ".join(
        f"select '{name}' as name, concat(count(*), ' ', sum(hashtextextended(row({columns})::text, 0))) as hash"
        f" from {name}"
        for name, columns in tables.items()
    )
    return {row["name"]: row["hash"] for row in bench.query(hashes)}


def _postgres(bench: Workbench) -> list[psutil.Process]:
    """The postmaster, then its children."""
    with suppress(OSError, ValueError, IndexError, psutil.Error):
        (pid_file,) = bench.folder.glob("home/postgres/*/data/postmaster.pid")
        postmaster = psutil.Process(int(pid_file.read_text().split()[0]))
        if str(bench.folder) in postmaster.cwd():  # after a kill, the number may be another process's
            return [postmaster, *postmaster.children()]
    return []


def _kill_during(
    bench: Workbench, run: list[str], most: int, longest_wait: float, chance: random.Random
) -> Counter[str]:
    def start() -> psutil.Popen:
        return psutil.Popen(
            [*QFSDB, *run], env=bench.environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )

    kills: Counter[str] = Counter()
    runner = start()
    while kills.total() < most:
        with suppress(psutil.TimeoutExpired):
            if runner.wait(chance.uniform(0.05, longest_wait)) == 0:
                break
            runner = start()
            continue
        with suppress(psutil.NoSuchProcess):
            postgres = _postgres(bench)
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
    outcome = disturb(given.corpus, given.experiment, kills=given.kills, seed=given.seed)
    print(f"{outcome.kills.total()} kills over {outcome.runs} runs: {dict(outcome.kills)}")
    print(f"tables that differ from an undisturbed run's: {', '.join(outcome.differences) or 'none'}")
    sys.exit(bool(outcome.differences))


if __name__ == "__main__":
    main()
