"""The pipeline's stages, as work for the runner."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING

from qfsdb import resources
from qfsdb.execution.workload import Cache
from qfsdb.experiments.catalog import Catalog
from qfsdb.pipeline.requests import STAGES, request_of
from qfsdb.pipeline.versions import versions
from qfsdb.registry import Kind
from qfsdb.store.jobs import Output
from qfsdb.store.records import Job, Settings, StoredJob
from qfsdb.store.statements import Connection

if TYPE_CHECKING:
    from qfsdb.pipeline.loader import Loader

# By stage or method. Fetched once before the workers start, so that a missing network is one clear error.
_DOWNLOADS: dict[str, list[Callable[[], object]]] = {
    "parse": [resources.spacy_model],
    "statements": [resources.spacy_model],
    "embeddings": [resources.embedding_model],
    "embedding": [resources.token_table],
    "coverage": [resources.token_table],
    "coverage-untrained": [resources.embedding_model],
    "reranker": [resources.embedding_model, resources.reranker_model, resources.reader_model],
    "answer": [resources.embedding_model, resources.reranker_model, resources.reader_model],
}
# Where a job's settings name a method, and of which kind.
_ROLES: dict[str, Kind] = {
    "measure": "measure",
    "group": "features",
    "learner": "learner",
    "summarizer": "summarizer",
    "trainer": "summarizer",
    "metric": "metric",
}


@dataclass(frozen=True)
class PipelineWorkload:
    catalog: Catalog

    @property
    def stages(self) -> Sequence[str]:
        return STAGES

    def versions(self) -> dict[str, str]:
        return versions()

    def fetch(self, jobs: Sequence[Job]) -> None:
        names = {job.stage for job in jobs}
        names |= {name for job in jobs for _, name in _methods(job.settings)}
        for download in dict.fromkeys(each for name in names for each in _DOWNLOADS.get(name, ())):
            download()

    def prepare(self, job: StoredJob, connection: Connection, cache: Cache) -> None:
        import_module("qfsdb.pipeline.stages")
        for kind, name in _methods(job.settings):
            self.catalog.find(kind, name).load()

    def read_ahead(self, jobs: Sequence[StoredJob], connection: Connection, cache: Cache) -> None:
        self._loader(connection, cache).read_ahead(list(map(request_of, jobs)))

    def do(self, job: StoredJob, connection: Connection, cache: Cache) -> Output:
        from qfsdb.pipeline.stages import do  # the runner may never need the stages

        return do(job, self._loader(connection, cache))

    def _loader(self, connection: Connection, cache: Cache) -> "Loader":
        from qfsdb.pipeline.loader import Loader

        if "loader" not in cache:
            cache["loader"] = Loader(connection, self.catalog)
        loader: Loader = cache["loader"]
        loader.connection, loader.catalog = connection, self.catalog
        return loader


def _methods(settings: Settings) -> list[tuple[Kind, str]]:
    """A choice's `metric` is only a name to look scores up by, and no method."""
    calls = ((kind, settings.get(role)) for role, kind in _ROLES.items())
    return [(kind, call["name"]) for kind, call in calls if isinstance(call, dict)]
