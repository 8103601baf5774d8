"""Declares a user's function as a method like the built-in ones, from its signature and docstring."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from operator import attrgetter
from pathlib import Path
from typing import Any

from qfsdb.base.errors import UsageError
from qfsdb.base.keys import text_key
from qfsdb.experiments.user_modules import UserModule, find_module, loaded
from qfsdb.features import FeatureGroup
from qfsdb.metrics import Metric
from qfsdb.registry import Kind, Method, Options, Parameter
from qfsdb.similarity import Measure
from qfsdb.summarizers import Summarizer

_TEXTS = ("question", "title", "documents", "references", "units")
# The arguments that qfsdb fills, by name.
_INPUTS = {"summarizer": (*_TEXTS, "words", "topic"), "metric": ("summary", *_TEXTS, "words", "topic")}


@dataclass(frozen=True)
class UserMethod(Method):
    """`code` is the module that holds the function, or the function itself if it stays in this process."""

    code: UserModule | Callable[..., Any] | None = None
    inputs: tuple[str, ...] = ()

    def load(self) -> Any:
        if isinstance(self.code, UserModule):
            return attrgetter(self.target.partition(":")[2])(loaded(self.code))
        return self.code


@dataclass(frozen=True)
class _UserMeasure(UserMethod, Measure):
    pass


@dataclass(frozen=True)
class _UserFeatureGroup(UserMethod, FeatureGroup):
    pass


@dataclass(frozen=True)
class _UserLearner(UserMethod):
    def load(self) -> Any:
        from qfsdb.learners.estimator import EstimatorLearner

        return EstimatorLearner(super().load())


@dataclass(frozen=True)
class _UserSummarizer(UserMethod, Summarizer):
    def load(self) -> Any:
        from qfsdb.summarizers.plain import PlainSummarizer

        return PlainSummarizer(super().load(), self.inputs)


@dataclass(frozen=True)
class _UserMetric(UserMethod, Metric):
    def load(self) -> Any:
        from qfsdb.metrics.plain import PlainMetric

        return PlainMetric(super().load(), self.inputs)


_CLASSES: dict[Kind, tuple[type[Method], type[UserMethod]]] = {
    "summarizer": (Summarizer, _UserSummarizer),
    "metric": (Metric, _UserMetric),
    "measure": (Measure, _UserMeasure),
    "features": (FeatureGroup, _UserFeatureGroup),
    "learner": (Method, _UserLearner),
}


def declared(
    target: str, kind: Kind | None = None, folder: Path | None = None, release: str = ""
) -> tuple[Kind, Method]:
    """The method at `module:function`. Its module's source and its package's `release` make its version."""
    module_name, _, function_name = target.partition(":")
    try:
        module = find_module(module_name.removesuffix(".py"), folder)
        function = attrgetter(function_name)(loaded(module))
        if isinstance(function, Method):
            return next(kind for kind, (own, _) in _CLASSES.items() if isinstance(function, own)), function
        inspect.signature(function)
    except (Exception, SystemExit) as error:
        raise UsageError(
            f"cannot load {target!r}, which should be module:function: {type(error).__name__}: {error}"
        ) from None
    return _from_function(
        function, kind, target, text_key(function_name + module.all_source + release), module
    )


def metric_of(function: Callable[..., Any]) -> Any:
    """A function as a metric for this process alone."""
    return _from_function(function, "metric", getattr(function, "__name__", "metric"), 1, function)[1]


def _from_function(
    function: Callable[..., Any], kind: Kind | None, target: str, version: int | str, code: Any
) -> tuple[Kind, Method]:
    options: Options = getattr(function, "qfsdb_options", Options())
    arguments = inspect.signature(function).parameters
    kind = kind or options.kind or ("metric" if "summary" in arguments else "summarizer")
    inputs = tuple(name for name in _INPUTS.get(kind, ()) if name in arguments)
    parameters = {
        name: Parameter(each.default)
        for name, each in arguments.items()
        if name not in inputs and isinstance(each.default, bool | int | float | str)
    }
    fields: dict[str, Any] = {}
    if kind in _INPUTS:
        _check_arguments(target, kind, list(arguments.values()), inputs)
        reads = tuple(name for name in _TEXTS if name in inputs)
        if kind == "summarizer":
            fields = {"reads": reads, "sees_references": "references" in inputs or "units" in inputs}
        else:
            # An input with a default is one that it can do without.
            needed = [name for name in reads if arguments[name].default is inspect.Parameter.empty]
            fields = {
                "reads": (*inputs, *(("question", "title", "parsed_documents") if "topic" in inputs else ())),
                "reads_labels": False,
                "requires": tuple(name for name in needed if name not in ("question", "title")),
                "requires_all": True,
                "higher_is_better": options.higher_is_better,
            }
    description = (inspect.getdoc(function) or "").partition("\n")[0]
    return kind, _CLASSES[kind][1](
        target,
        parameters,
        version=version,
        description=description,
        time_limit=options.time_limit,
        code=code,
        inputs=inputs,
        **fields,
    )


def _check_arguments(
    target: str, kind: str, arguments: list[inspect.Parameter], inputs: tuple[str, ...]
) -> None:
    for each in arguments:
        is_variadic = each.kind in (each.VAR_POSITIONAL, each.VAR_KEYWORD)
        if each.name not in inputs and each.default is each.empty and not is_variadic:
            raise UsageError(
                f"{target} has an argument {each.name!r} without a default, "
                f"and a {kind} can be given only {', '.join(_INPUTS[kind])}"
            )
