"""The inputs of a speed run, and the databases that several of its parts use. Each is made once, when first needed."""

from collections.abc import Sequence
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks import corpora, lookups
from benchmarks.workbench import QFSDB, Timed, Workbench, workbench
from qfsdb.corpora.values import Topic

RELEASE = "the release"
TRAINING_TOPICS = 5
_STORED = """
    select (select count(*) from documents) as documents, (select count(*) from sentences) as sentences,
           sum(greatest(reltuples, 0))::bigint as rows, round(sum(pg_total_relation_size(oid)) / 1e6) as megabytes
    from pg_class where relkind = 'r' and relnamespace = 'public'::regnamespace"""


class DefaultRun(NamedTuple):
    """A database after `ingest` and `jobs run`, what those took, and the number of documents."""

    bench: Workbench
    taken: Timed
    documents: int


class Setting(ExitStack):
    """`sizes` describes each database of `default_run`. Leaving the setting stops and deletes them all."""

    def __init__(self, data: Path, release: Path | None, piles: Sequence[Path] | None, shrink: int) -> None:
        super().__init__()
        self.data, self.piles, self.shrink = data, piles, shrink
        self.sizes: list[dict[str, int]] = []
        self._release = release

    @cached_property
    def stories(self) -> list[Topic]:
        return corpora.stories(self.data, "train", "dev")

    @cached_property
    def topics(self) -> list[Topic]:
        return self.stories[:: self.shrink]

    @cached_property
    def ours(self) -> list[Any]:
        return self._warmed(QFSDB)

    @cached_property
    def released(self) -> list[Any]:
        # Not Python's -I, which its workers would not inherit: they would import this checkout.
        return self._warmed(["env", "PYTHONPATH=", "PYTHONSAFEPATH=1", self._release, "-m", "qfsdb"])

    def default_run(self, command: list[Any], topics: Sequence[Topic]) -> DefaultRun:
        bench = self.enter_context(workbench(command))
        tree = corpora.as_duc(topics, bench.folder / lookups.COLLECTION)
        # Named, or else each hundred of the topics' numbers would be a year's collection.
        taken = bench("ingest", tree, "--name", lookups.COLLECTION) + bench("jobs", "run")
        (stored,) = bench.query(_STORED)
        if command is QFSDB:
            self.sizes.append({"topics": len(topics), **stored})
        return DefaultRun(bench, taken, stored["documents"])

    @cached_property
    def usual(self) -> DefaultRun:
        return self.default_run(self.ours, self.topics)

    @cached_property
    def usual_lookups(self) -> lookups.Times:
        return lookups.measure(self.usual.bench)

    @cached_property
    def trained(self) -> Workbench:
        """A database whose models are fitted on the collection `training`, made of the last stories."""
        bench = self.enter_context(workbench(self.ours))
        bench("ingest", corpora.as_duc(self.stories[-TRAINING_TOPICS:], bench.folder / "training"))
        bench("ingest", corpora.as_duc(self.stories[-1:], bench.folder / "trial"))
        bench("jobs", "run", "--train", "training", "--test", "trial")
        return bench

    def _warmed(self, command: list[Any]) -> list[Any]:
        """The command, once its downloads and compiled kernels are in place."""
        with workbench(command) as bench:
            bench("resources", "fetch")
            bench("demo")
            (story := bench.folder / "story.txt").write_text(self.stories[0].documents[0].text)
            bench("summarize", story, "-q", self.stories[0].question)
        return command
