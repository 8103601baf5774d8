"""The methods that can be named: qfsdb's own, an experiment file's plugins, and installed packages'.

The database holds only names. A user's code reaches workers through the runner, so whoever can write to a shared
database still cannot run code on its readers.
"""

import logging
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from typing import Any, NamedTuple

from qfsdb.base.arguments import checked_name
from qfsdb.base.errors import UsageError
from qfsdb.experiments import plugins
from qfsdb.features import FEATURE_GROUPS
from qfsdb.learners import LEARNERS
from qfsdb.metrics import METRICS
from qfsdb.registry import Kind, Method
from qfsdb.similarity import MEASURES
from qfsdb.summarizers import SUMMARIZERS

_log = logging.getLogger(__name__)

ENTRY_POINTS = "qfsdb.methods"

_OWN: dict[Kind, Mapping[str, Method]] = {
    "summarizer": SUMMARIZERS,
    "metric": METRICS,
    "measure": MEASURES,
    "features": FEATURE_GROUPS,
    "learner": LEARNERS,
}
_FAMILIES = {member: name for name, metric in METRICS.items() for member in metric.members}
# Names that mean something else where a method of that kind is named.
_RESERVED = {"summarizer": ("human", "imported", "chosen"), "metric": ("words", *_FAMILIES)}


class Listed(NamedTuple):
    kind: Kind
    name: str
    method: Method
    origin: str


@dataclass
class Catalog:
    """`added` holds the methods that are not qfsdb's own. An installed package's join it when first named."""

    added: dict[tuple[Kind, str], Method] = field(default_factory=dict)

    def add(self, kind: Kind, name: str, target: str, folder: Path) -> None:
        """`target` is `module:function`. The module lies in `folder`, or is installed."""
        if _is_taken(kind, checked_name(kind, name)):
            raise UsageError(f"{name!r} is one of qfsdb's own names; give yours another")
        self.added[kind, name] = plugins.declared(target, kind, folder)[1]

    def find(self, kind: Kind, name: str) -> Any:
        if name in _OWN[kind]:
            return _OWN[kind][name]
        if (kind, name) not in self.added and not _is_taken(kind, name):
            for entry in entry_points(group=ENTRY_POINTS, name=name):
                found, method = _installed(entry)
                self.added[found, name] = method
        if (kind, name) not in self.added:
            known = [each.name for each in self.listed() if each.kind == kind and each.name != "ranking"]
            known += ["human"] if kind == "summarizer" else []
            noun = "feature group" if kind == "features" else kind
            raise UsageError(f"unknown {noun} {name!r} (known: {', '.join(known)})")
        return self.added[kind, name]

    def listed(self) -> Iterator[Listed]:
        """Every method. A package's that cannot be loaded is named in the log, and hides no other."""
        for kind, methods in _OWN.items():
            yield from (Listed(kind, name, method, "qfsdb") for name, method in methods.items())
        for (kind, name), method in self.added.items():
            yield Listed(kind, name, method, method.target)
        for entry in entry_points(group=ENTRY_POINTS):
            try:
                kind, method = _installed(entry)
            except UsageError as error:
                _log.warning("%s", error)
                continue
            if _is_taken(kind, entry.name):
                _log.warning("%s is left out: %r is one of qfsdb's own names", entry.value, entry.name)
            elif (kind, entry.name) not in self.added:
                yield Listed(kind, entry.name, method, entry.dist.name if entry.dist else entry.value)


def family_of(metric: str) -> str:
    """The method that computes a metric: `rouge` for `rouge-2`."""
    return _FAMILIES.get(metric, metric)


def checked_metric_name(name: str, metric: str) -> str:
    """A name to keep that metric's scores under, which no table can take for another's."""
    if name != metric and name in (*_RESERVED["metric"], *_FAMILIES.values()):
        raise UsageError(f"{name!r} is one of qfsdb's own names; give {metric}'s scores another")
    return checked_name("metric", name)


def _is_taken(kind: Kind, name: str) -> bool:
    return name in _OWN[kind] or name in _RESERVED.get(kind, ())


def _installed(entry: EntryPoint) -> tuple[Kind, Method]:
    return plugins.declared(f"{entry.module}:{entry.attr}", release=entry.dist.version if entry.dist else "")
