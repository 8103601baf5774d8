"""How a measure, feature group, learner, summarizer or metric is declared.

A declaration names its code without importing it, so planning never pays for numba or scikit-learn.
"""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pkgutil import resolve_name
from typing import Any, Literal, TypeVar

from qfsdb.base.errors import UsageError
from qfsdb.base.imports import module_versions
from qfsdb.base.keys import content_key

# What a method reads beyond the parse. The pipeline stores each once and hands it to every method that asks.
Need = Literal["senses", "structures", "embeddings", "smoothing", "statements"]
Kind = Literal["summarizer", "metric", "measure", "features", "learner"]

Function = TypeVar("Function", bound=Callable[..., Any])


@dataclass(frozen=True)
class Parameter:
    """A default, whose type is the parameter's type, and the values allowed in its place.

    Pydantic could check these, but its validators for our 80 parameters take 0.1 s to build in every process.
    """

    default: bool | int | float | str
    above: float = -math.inf
    at_least: float = -math.inf
    at_most: float = math.inf
    choices: tuple[str, ...] = ()

    def checked(self, name: str, value: Any) -> Any:
        kind = type(self.default)
        if type(value) is int and abs(value) >= 2**64:
            raise UsageError(f"{name} is too large")
        if isinstance(value, str) and "\0" in value:
            raise UsageError(f"{name} holds a NUL character, which cannot be stored")
        if kind is float and type(value) is int:
            value = float(value)
        if type(value) is not kind:
            raise UsageError(f"{name} must be of type {kind.__name__}, like {self.default!r}, not {value!r}")
        if self.choices and value not in self.choices:
            raise UsageError(f"{name} must be one of {', '.join(self.choices)}, not {value!r}")
        if isinstance(value, int | float) and not (
            math.isfinite(value) and value > self.above and self.at_least <= value <= self.at_most
        ):
            bounds = {"above": self.above, "at least": self.at_least, "at most": self.at_most}
            wanted = " and ".join(
                f"{word} {bound:g}" for word, bound in bounds.items() if math.isfinite(bound)
            )
            raise UsageError(f"{name} must be {wanted or 'finite'}, not {value!r}")
        return value


# Of every method that asks a chat model. With no `max_tokens`, the limit is what the answer needs.
CHAT = {
    "model": Parameter(""),
    "temperature": Parameter(0.0, at_least=0, at_most=2),
    "max_tokens": Parameter(0, at_least=0),
}


@dataclass(frozen=True)
class Method:
    """`target` is `module:function`, or a module. `uses` are the methods that it calls through a registry.

    `reads` names the texts that it gets as strings. A job of it fails after `time_limit` seconds.
    """

    target: str
    parameters: Mapping[str, Parameter] = field(default_factory=dict)
    needs: tuple[Need, ...] = ()
    version: int | str = 1
    description: str = ""
    uses: tuple["Method", ...] = ()
    time_limit: float | None = None
    reads: tuple[str, ...] = ()

    @cached_property
    def derived_version(self) -> int | str:
        """Changes with `version`, with the `VERSION` of any module behind it, and with what it `uses`."""
        behind = [
            *module_versions([self.target.partition(":")[0]]).items(),
            *((each.target, each.derived_version, each.resolve({})) for each in self.uses),
        ]
        return content_key([self.version, behind])[:8] if behind else self.version

    def resolve(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """Every parameter's value: the given ones, checked, over the defaults."""
        for name in given:
            if name not in self.parameters:
                known = ", ".join(self.parameters) or "none"
                raise UsageError(f"unknown parameter {name!r} (known: {known})")
        return {
            name: parameter.checked(name, given.get(name, parameter.default))
            for name, parameter in self.parameters.items()
        }

    def load(self) -> Any:
        return resolve_name(self.target)

    def __call__(self, *inputs: Any, **given: Any) -> Any:
        return self.load()(*inputs, **self.resolve(given))


@dataclass(frozen=True)
class MethodCall:
    """A method as a job names it."""

    name: str
    version: int | str
    parameters: dict[str, Any]


@dataclass(frozen=True)
class Options:
    """What a plain function's signature cannot say."""

    kind: Kind | None = None
    higher_is_better: bool = True
    time_limit: float | None = None


def method(
    *, kind: Kind | None = None, higher_is_better: bool = True, time_limit: float | None = None
) -> Callable[[Function], Function]:
    """Decorates a function of your own with its `time_limit` in seconds, or a metric with its direction.

    An entry point is a metric if it names `summary`, and else a summarizer, unless `kind` says otherwise.
    """
    if time_limit is not None and not time_limit > 0:
        raise UsageError(f"time_limit must be a positive number of seconds, not {time_limit!r}")

    def mark(function: Function) -> Function:
        function.__dict__["qfsdb_options"] = Options(kind, higher_is_better, time_limit)
        return function

    return mark
