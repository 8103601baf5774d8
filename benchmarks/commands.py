"""Whole commands on a DUC-sized corpus, in wall-clock time on every core. Needs an idle machine."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks import corpora
from benchmarks.harness import Row, main
from benchmarks.workbench import Timed, Workbench, timed, workbench

PEER = [sys.executable, "-m", "benchmarks.peers"]


def rows(data: Path) -> Iterator[Row]:
    """Whole commands on a DUC-sized corpus."""
    train, dev = corpora.stories(data, "train"), corpora.stories(data, "dev")
    with workbench() as bench:  # fills the caches of downloads and of compiled kernels
        bench("demo")
        bench("jobs", "run", "annotation-grid")
    with workbench() as bench, workbench() as alone:
        tree = corpora.as_duc(train + dev, bench.folder / "duc2007")
        paragraphs = bench.folder / "paragraphs.json"
        paragraphs.write_text(
            json.dumps([each for topic in train + dev for each in topic.documents[0].text.split("\n")])
        )
        stock = timed([*PEER, "stock-parse", paragraphs]).seconds

        ingest, run = bench("ingest", tree), bench("jobs", "run", "--workers", 2)
        yield row(
            "`ingest` and `jobs run`, empty database",
            ingest + run,
            "at most 1.5x its time",
            "stock parse",
            stock,
        )
        alone("ingest", tree)
        yield row(
            "`jobs run`, 2 workers", run, "1.7x", "1 worker", alone("jobs", "run", "--workers", 1).seconds
        )
        yield row("`--help`", bench.best_of_three("--help"), "0.3 s")
        yield row("`jobs run` with nothing to do", bench.best_of_three("jobs", "run"), "1 s")
        yield row("`results`", bench.best_of_three("results"), "1 s")
        yield row(
            "`sql`",
            bench.best_of_three("sql", "select system, recall from results where metric = 'rouge-2'"),
            "1 s",
        )

        bench(
            "ingest", corpora.as_duc(train, bench.folder / "train"), corpora.as_duc(dev, bench.folder / "dev")
        )
        grid = bench("jobs", "run", "annotation-grid", "--train", "train", "--test", "dev")
        yield row("`annotation-grid` after that", grid, "at most 2x its time", "stock parse", stock)
        yield row(
            "`annotation-grid`, all 75 topics in 5 folds",
            bench("jobs", "run", "annotation-grid", "--test", "duc2007"),
        )
        yield from _reports(bench)
    yield from _summarize(data)


def row(work: str, ours: Timed, target: str = "", peer: str = "", theirs: float | None = None) -> Row:
    return Row(work, ours.seconds, peer, theirs, target, ours.megabytes)


def _reports(bench: Workbench) -> Iterator[Row]:
    grid = ["--collection", "duc2007", "--experiment", "annotation-grid"]
    yield row("`compare` on that grid", bench("compare", *grid), "5 s")
    slowest = max(
        (bench("explain", f"essk+{each}", "D0701A", *grid) for each in ("svm", "bagging", "crf")),
        key=lambda each: each.seconds,
    )
    yield row("`explain` on that grid", slowest, "5 s")
    yield row("`report` on that grid", bench("report", "-o", bench.folder / "report.html", *grid), "5 s")
    yield row("`export bundle` of that grid", bench("export", "bundle", *grid))


def _summarize(data: Path) -> Iterator[Row]:
    topics = corpora.stories(data, "dev")
    with workbench() as bench:
        files = corpora.as_text_files(topics, 5000, bench.folder / "files")
        first = bench("summarize", files, "--question", topics[0].question)
        yield row(
            "`summarize`, 5,000 sentences",
            first,
            "3x",
            "sumy's LexRank",
            timed([*PEER, "lexrank", files]).seconds,
        )
        yield row(
            "`summarize`, a second question", bench("summarize", files, "--question", topics[1].question)
        )


if __name__ == "__main__":
    main(rows)
