"""From the names that a user gives to the runs that they mean, and back."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from qfsdb.base.errors import UsageError
from qfsdb.base.messages import listed
from qfsdb.store.results import NamedRun

_SEED_TAG = re.compile(r"\[seed=\d+]$|,seed=\d+(?=[,\]])|(?<=\[)seed=\d+,")


@dataclass(frozen=True, eq=False)
class System:
    """A row of a table: one run under each experiment that shares it, or several runs that differ in their seed."""

    name: str
    runs: tuple[NamedRun, ...]

    @property
    def run(self) -> NamedRun:
        return self.runs[0]

    @property
    def collection(self) -> str:
        return self.run.collection

    @property
    def sees_references(self) -> bool:
        return self.run.sees_references

    @property
    def pending(self) -> bool:
        return any(run.pending for run in self.runs)

    @property
    def seeds(self) -> int:
        return len({run.run_id for run in self.runs})


def all_systems(runs: Sequence[NamedRun], *, pool_seeds: bool = False) -> list[System]:
    """Each run once. A name that means different runs on any collection gets its experiment in front."""
    groups = _grouped(runs, pool_seeds)
    names = [
        _unseeded(group[0]) if len({run.system for run in group}) > 1 else group[0].system for group in groups
    ]
    uses = Counter((group[0].collection, name) for name, group in zip(names, groups))
    ambiguous = {name for (_, name), count in uses.items() if count > 1}
    return [
        System(f"{group[0].experiment}/{name}" if name in ambiguous else name, group)
        for name, group in zip(names, groups)
    ]


def find_systems(runs: Sequence[NamedRun], names: Sequence[str], *, pool_seeds: bool = False) -> list[System]:
    """What each name, SYSTEM or EXPERIMENT/SYSTEM, means on each collection that has it."""
    found = []
    for name in names:
        groups = _grouped([run for run in runs if name in _spellings(run, pool_seeds)], pool_seeds)
        if not groups:
            known = listed(sorted({each.name for each in all_systems(runs, pool_seeds=pool_seeds)}), 40)
            raise UsageError(f"there are no results of a system {name!r} (known: {known})")
        for collection, count in Counter(group[0].collection for group in groups).items():
            if count > 1:
                meanings = [group[0] for group in groups if group[0].collection == collection]
                raise UsageError(_ambiguity(name, meanings))
        found += [System(name, group) for group in groups]
    return found


def on_shared_collections(systems: Sequence[System]) -> list[System]:
    """Those on the collections that have every name."""
    names = {each.name for each in systems}
    held: dict[str, set[str]] = defaultdict(set)
    for each in systems:
        held[each.collection].add(each.name)
    if shared := [each for each in systems if held[each.collection] == names]:
        return shared
    raise UsageError("no collection has results of all of these systems")


def only_collection(found: Sequence[NamedRun] | Sequence[System]) -> str:
    collections = sorted({each.collection for each in found})
    if len(collections) > 1:
        raise UsageError(f"choose a collection with --collection: {', '.join(collections)}")
    return collections[0]


def require_finished(systems: Sequence[System]) -> None:
    if unfinished := [each.name for each in systems if each.pending]:
        raise UsageError(f"{listed(unfinished)}: not finished; `qfsdb jobs run` completes the work")


def _grouped(runs: Sequence[NamedRun], pool_seeds: bool) -> list[tuple[NamedRun, ...]]:
    groups = defaultdict(list)
    for run in runs:
        if pool_seeds and _seeds(run):
            groups[run.collection, _unseeded(run), _other_settings(run)].append(run)
        else:
            groups[run.collection, run.system, str(run.run_id or run.experiment)].append(run)
    for group in groups.values():
        if len({run.run_id for run in group}) > len({_seeds(run) for run in group}):
            names = listed([f"{run.experiment}/{run.system}" for run in group])
            raise UsageError(
                f"cannot pool {names}: two have one seed and still differ; choose with --experiment"
            )
    return [tuple(group) for group in groups.values()]


def _is_seed(parameter: str) -> bool:
    return parameter.rpartition(".")[2] == "seed"


def _seeds(run: NamedRun) -> tuple[str, ...]:
    parameters = run.settings["parameters"] if run.settings else {}
    return tuple(str(value) for name, value in parameters.items() if _is_seed(name))


def _other_settings(run: NamedRun) -> str:
    assert run.settings
    parameters = {name: value for name, value in run.settings["parameters"].items() if not _is_seed(name)}
    return json.dumps([run.settings | {"parameters": parameters}, run.split, run.word_limit, run.scorer])


def _unseeded(run: NamedRun) -> str:
    return _SEED_TAG.sub("", run.system)


def _spellings(run: NamedRun, pool_seeds: bool) -> set[str]:
    return run.spellings() | run.spellings(_unseeded(run) if pool_seeds else None)


def _ambiguity(name: str, meanings: Sequence[NamedRun]) -> str:
    first = meanings[0]
    message = (
        f"{name} on {first.collection} means different runs in the experiments "
        f"{', '.join(run.experiment for run in meanings)}; name it like {first.experiment}/{first.system}, "
        "or choose with --experiment"
    )
    if all(map(_seeds, meanings)) and len(set(map(_other_settings, meanings))) == 1:
        return f"{message}; `results` and `compare` average them with --pool-seeds"
    return message
