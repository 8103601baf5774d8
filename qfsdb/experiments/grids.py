"""Expands one entry of an experiment file into its systems or metrics: a cell for each combination of values."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence, Sized
from dataclasses import replace
from itertools import pairwise, product
from typing import Any

from qfsdb.backends.pretrained import pinned
from qfsdb.base.arguments import MAX_NAME_LENGTH, checked_name
from qfsdb.base.errors import UsageError
from qfsdb.base.keys import content_key
from qfsdb.experiments.catalog import Catalog, checked_metric_name, family_of
from qfsdb.experiments.chat import ChatSettings, is_written_out, samples_of
from qfsdb.experiments.file import MetricEntry, SystemEntry
from qfsdb.experiments.systems import (
    HUMAN,
    JUDGE,
    LLM,
    ChatSystem,
    Configured,
    HumanSystem,
    MatchingSystem,
    MethodSystem,
    NamedMetric,
    RankingSystem,
    SelectingSystem,
    System,
    TrainedSystem,
)
from qfsdb.registry import Kind
from qfsdb.similarity import CUTS

MAX_CELLS = 10_000
PAPER_FEATURES = ("surface", "cohesion", "overlap", "wordnet", "syntax")

_AXES = ("summarizer", "measure", "learner", "features", "without", "cuts", "against")
_AXES_OF = {
    "ranking": ("measure", "learner", "features", "without", "cuts"),
    "matching": ("measure", "against"),
}

Cell = dict[str, Any]


def metrics_of(
    entries: Iterable[MetricEntry],
    catalog: Catalog,
    scorer: Mapping[str, bool],
    chat: ChatSettings | None = None,
) -> tuple[NamedMetric, ...]:
    """Each once. `scorer` holds the settings of ROUGE."""
    found = (each for entry in entries for each in _metrics(entry, catalog, scorer, chat or ChatSettings()))
    return tuple(dict.fromkeys(found))


def _metrics(
    entry: MetricEntry, catalog: Catalog, scorer: Mapping[str, bool], chat: ChatSettings
) -> list[NamedMetric]:
    name = family_of(entry.metric)
    method = catalog.find("metric", name)
    varied = [key for key, values in entry.parameters.items() if len(values) > 1]
    if method.members and (entry.name or varied):
        raise UsageError(f"{name} takes one value for each parameter, and no other name")
    _require_known(entry.parameters, method.parameters)
    metrics = []
    for given in _cells(entry.parameters):
        metric = Configured.of("metric", name, method, {**scorer, **given} if name == "rouge" else given)
        if name == JUDGE:
            metric = chat.settled(metric)
        if (
            method.needs_models
            and (model := pinned(metric.parameters["model"])) != metric.parameters["model"]
        ):
            metric = replace(metric, method=replace(method, version=content_key([method.version, model])))
        shown = _for_names(given, entry.parameters)
        metrics.append(
            NamedMetric(_tagged(checked_metric_name(entry.name or name, name), shown, varied), metric)
        )
    return metrics


def systems_of(
    entry: SystemEntry,
    catalog: Catalog,
    seed: int,
    metrics: Sequence[NamedMetric],
    scorer: Mapping[str, bool],
    chat: ChatSettings,
) -> list[System]:
    axes = {name: values for name in _AXES if (values := getattr(entry, name))}
    _check_size([*axes.values(), *entry.parameters.values()])
    varied = [name for name, values in (axes | entry.parameters).items() if len(values) > 1]
    cells: dict[str, System] = {}
    known: dict[str, None] = {}
    for choices, given in product(_cells(axes), _cells(entry.parameters)):
        system = _system(choices, {"seed": seed} | given, catalog, chat)
        own = dict.fromkeys(spelling for method in system.methods for spelling in method.spellings)
        known |= own
        # A parameter of one learner does not multiply the others.
        shown = choices | {
            name: value for name, value in _for_names(given, entry.parameters).items() if name in own
        }
        in_name = ("measure", "learner") if isinstance(system, RankingSystem) else ("summarizer",)
        tags = [name for name in varied if name in shown and (entry.name or name not in in_name)]
        stem = checked_name("system", entry.name or system.name)
        for sample, each in samples_of(system).items():
            name = (
                _tagged(stem, shown | {"sample": sample}, [*tags, "sample"])
                if sample
                else _tagged(stem, shown, tags)
            )
            cells[name] = replace(each, name=name)
        _check_size([cells])
    _require_known(entry.parameters, known)
    if not entry.select:
        return list(cells.values())
    selected = entry.select.partition(":")[0]
    named = [each for each in metrics if selected in each.signatures]
    named = named or _metrics(MetricEntry(metric=selected), catalog, scorer, chat)
    if selected not in named[0].signatures:
        raise UsageError(
            f"`select` needs one of {selected}'s metrics, like {named[0].metric.method.members[1]}"
        )
    return [_selecting(entry.name, entry.select, named[0].metric, list(cells.values()))]


def plain_system(summarizer: str, catalog: Catalog, seed: int, chat: ChatSettings) -> System:
    """With every parameter at its default."""
    return _system({"summarizer": summarizer}, {"seed": seed}, catalog, chat)


def _check_size(axes: Iterable[Sized]) -> None:
    if math.prod(map(len, axes)) > MAX_CELLS:
        raise UsageError(f"a grid may have {MAX_CELLS:,} cells at most")


def _cells(axes: Mapping[str, list[Any]]) -> Iterator[Cell]:
    _check_size(axes.values())
    return (dict(zip(axes, values)) for values in product(*axes.values()))


def _require_known(given: Iterable[str], known: Mapping[str, object]) -> None:
    if unknown := [name for name in given if name not in known]:
        plain = ", ".join(name for name in known if "." not in name)
        raise UsageError(f"unknown parameter {unknown[0]!r} (known: {plain or 'none'})")


def _for_names(cell: Cell, axes: Mapping[str, Sequence[Any]]) -> Cell:
    """A text that would not do in a name goes by its place in its list."""

    def is_unfit(key: str, value: Any) -> bool:
        return is_written_out(key, value) or not str(value).isprintable() or len(str(value)) > MAX_NAME_LENGTH

    return {key: axes[key].index(value) + 1 if is_unfit(key, value) else value for key, value in cell.items()}


def _tagged(name: str, cell: Cell, varied: Sequence[str]) -> str:
    return f"{name}[{','.join(f'{key}={_shown(cell[key])}' for key in varied)}]" if varied else name


def _shown(value: Any) -> str:
    if isinstance(value, list):
        return "+".join(map(str, value))
    return str(value).lower() if isinstance(value, bool) else str(value)


def _selecting(name: str | None, select: str, metric: Configured, cells: list[System]) -> System:
    candidates = tuple(each for each in cells if isinstance(each, MethodSystem))
    if len(cells) < 2 or len(candidates) < len(cells):
        raise UsageError("`select` needs a list of values to choose among, and cannot choose `human`")
    stems = {each.name.partition("[")[0] for each in candidates}
    if len(stems) > 1 and not name:
        raise UsageError("a system that selects among several methods needs a `name`")
    return SelectingSystem(name or stems.pop(), candidates, select, metric)


def _system(choices: Cell, given: Cell, catalog: Catalog, chat: ChatSettings) -> System:
    def configured(role: Kind, name: str) -> Configured:
        return Configured.of(role, name, catalog.find(role, name), given)

    name = choices.get("summarizer", "ranking")
    declared = None if name == HUMAN else catalog.find("summarizer", name)
    allowed = _AXES_OF.get(name, ("features", "without") if declared and declared.trainer else ())
    if extra := [key for key in choices if key not in ("summarizer", *allowed)]:
        raise UsageError(f"the summarizer {name} takes no `{extra[0]}`")
    if declared is None:
        return HumanSystem(HUMAN)

    summarizer = configured("summarizer", name)
    groups = choices.get("features", PAPER_FEATURES if name == "ranking" else declared.features)
    features = tuple(configured("features", group) for group in _kept(groups, choices))
    if name == LLM:
        return ChatSystem(name, chat.settled(summarizer), features)
    if name == "matching":
        measure = configured("measure", choices.get("measure", "tree-distance"))
        return MatchingSystem(name, summarizer, features, measure, choices.get("against", "statement"))
    if name == "ranking":
        if "measure" not in choices or "learner" not in choices:
            raise UsageError("give a `summarizer`, or both a `measure` and a `learner`")
        measure, learner = (
            configured("measure", choices["measure"]),
            configured("learner", choices["learner"]),
        )
        if measure.method.is_distance:
            raise UsageError(f"{measure.name} is a distance, and labels need a similarity")
        name = f"{measure.name}+{learner.name}"
        return RankingSystem(name, summarizer, features, measure, _cuts(choices), learner)
    if declared.trainer:
        return TrainedSystem(
            name, summarizer, features, Configured.of("trainer", name, declared.trainer, given)
        )
    return MethodSystem(name, summarizer, features)


def _kept(groups: list[str], choices: Cell) -> list[str]:
    kept = [name for name in dict.fromkeys(groups) if name != choices.get("without")]
    if "without" in choices and (not kept or choices["without"] not in groups):
        raise UsageError(f"`without` must name one of two or more feature groups ({', '.join(groups)})")
    return kept


def _cuts(choices: Cell) -> tuple[float, ...]:
    cuts = tuple(choices.get("cuts", CUTS))
    if len(cuts) != 4 or not all(low < high for low, high in pairwise((0, *cuts, 1))):
        raise UsageError(f"`cuts` must be four rising numbers between 0 and 1, like {list(CUTS)}")
    return cuts
