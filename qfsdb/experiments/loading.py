"""From an experiment file to its systems and metrics, with every name and value checked."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from qfsdb.base.errors import InputError, UsageError
from qfsdb.experiments.catalog import Catalog
from qfsdb.experiments.chat import ChatSettings, with_contexts
from qfsdb.experiments.file import RougeEntry, default_metrics, read_experiment_file
from qfsdb.experiments.grids import metrics_of, plain_system, systems_of
from qfsdb.experiments.systems import NamedMetric, System
from qfsdb.registry import Kind
from qfsdb.resources.shipped import shipped

_PLUGIN_KINDS: dict[str, Kind] = {
    "summarizers": "summarizer",
    "metrics": "metric",
    "measures": "measure",
    "features": "features",
    "learners": "learner",
}


@dataclass(frozen=True)
class Experiment:
    """`scorer` holds ROUGE's settings."""

    name: str
    systems: tuple[System, ...] = ()
    metrics: tuple[NamedMetric, ...] = field(
        default_factory=lambda: metrics_of(default_metrics(), Catalog(), {})
    )
    words: int | None = None
    folds: int = 5
    seed: int = 0
    scorer: dict[str, bool] = field(default_factory=lambda: RougeEntry().model_dump())
    catalog: Catalog = field(default_factory=Catalog)


def load_experiment(source: str | Path, seed: int | None = None, model: str = "") -> Experiment:
    """`source` is a shipped experiment's name, or a TOML file. A `seed` takes the place of the file's.

    `model` is for the chat methods that name none.
    """
    own = {path.stem: path for path in sorted(shipped("jobs").glob("*.toml"))}
    path = own.get(source, Path(source)) if isinstance(source, str) else source
    if not path.exists() or path.is_dir():
        raise UsageError(f"{source} is neither a file nor a shipped experiment ({', '.join(own)})")
    file = read_experiment_file(path)
    if seed is not None:
        if not 0 <= seed < 2**31:
            raise UsageError("the seed must lie between 0 and 2^31 - 1")
        file = file.model_copy(update={"seed": seed})
    catalog, scorer = Catalog(), file.rouge.model_dump()
    chat = ChatSettings(path.parent, model)
    systems: list[System] = []
    try:
        place = "plugins"
        for table, kind in _PLUGIN_KINDS.items():
            for name, target in getattr(file.plugins, table).items():
                catalog.add(kind, name, target, path.resolve().parent)
        place = "metrics"
        metrics = metrics_of(file.metrics, catalog, scorer, chat)
        for number, entry in enumerate(file.systems, 1):
            place = f"system {number}"
            systems += systems_of(entry, catalog, file.seed, metrics, scorer, chat)
        place = "systems"
        systems = with_contexts(systems, lambda name: plain_system(name, catalog, file.seed, chat))
    except UsageError as error:
        raise InputError(f"{path}: {place}: {error}") from None
    _require_distinct(path, "systems", (each.name for each in systems))
    _require_distinct(path, "metrics", (each.name for each in metrics))
    return Experiment(path.stem, tuple(systems), metrics, file.words, file.folds, file.seed, scorer, catalog)


def _require_distinct(path: Path, kind: str, names: Iterable[str]) -> None:
    for name, count in Counter(names).items():
        if count > 1:
            raise InputError(f"{path}: {count} {kind} are called {name!r}; give each a `name` of its own")
