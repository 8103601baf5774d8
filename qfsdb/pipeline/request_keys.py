"""What every stage's request has in common: how it becomes a job, and is read back from one."""

from collections.abc import Callable, Sequence
from dataclasses import MISSING, dataclass, fields
from functools import cache
from typing import Annotated, Any, ClassVar, NamedTuple, Self, TypedDict

from qfsdb.base.imports import module_versions
from qfsdb.base.keys import content_key
from qfsdb.registry import MethodCall
from qfsdb.store.records import Settings, StoredJob

# Another job, which must be done first: a `Job` while planning, and its id in a worker.
Input = Annotated[Any, "input"]
Inputs = Annotated[Sequence[Any], "inputs"]


class TextKeys(TypedDict, total=False):
    """The texts of a topic that a method reads as strings. `documents` is their set's content key."""

    question: str
    title: str
    documents: str
    references: list[str]
    units: list[tuple[str, float]]


@dataclass(frozen=True, kw_only=True)
class Request:
    """Its fields, with the keys of its inputs, make the job's key. One at its default is left out of that, so a
    new field recomputes nothing. The versions of the `modules` that it runs enter the key too.
    """

    stage: ClassVar[str]
    modules: ClassVar[tuple[str, ...]] = ()

    def settings_and_inputs(self) -> tuple[Settings, dict[str, Any]]:
        settings: Settings = {"version": _version(self.modules)} if self.modules else {}
        inputs: dict[str, Any] = {}
        for name, default, is_input, is_call in _fields(type(self)):
            if (value := getattr(self, name)) != default:
                (inputs if is_input else settings)[name] = vars(value) if is_call else value
        return settings, inputs

    @classmethod
    def describes(cls, job: StoredJob) -> bool:
        """A stage may have several kinds of request, which differ in their required fields."""
        return job.stage == cls.stage and all(
            field.name in job.settings or field.name in job.inputs
            for field in _fields(cls)
            if field.default is MISSING
        )

    @classmethod
    def read(cls, job: StoredJob) -> Self:
        stored = job.settings | job.inputs
        values: dict[str, Any] = {}
        for name, _, _, is_call in _fields(cls):
            if name in stored:
                values[name] = MethodCall(**stored[name]) if is_call else stored[name]
        return cls(**values)


class _Field(NamedTuple):
    name: str
    default: object
    is_input: bool
    is_call: bool


def _read_fields(kind: type) -> list[_Field]:
    return [
        _Field(
            each.name,
            each.default,
            each.type in (Input, Inputs),
            each.type in (MethodCall, MethodCall | None),
        )
        for each in fields(kind)
    ]


_fields: Callable[[type], list[_Field]] = cache(_read_fields)


@cache
def _version(modules: tuple[str, ...]) -> int | str:
    versions = module_versions(modules)
    return content_key(versions)[:8] if versions else 1
