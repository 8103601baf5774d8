"""The kinds of system: each a way to summarize, with every method and parameter behind it settled."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Self

from qfsdb.base.errors import UsageError
from qfsdb.registry import Method, MethodCall, Need
from qfsdb.store.records import IMPORTED, StoredImport

if TYPE_CHECKING:
    from qfsdb.summarizers.summary import Summary
    from qfsdb.text.parsed import ParsedTopic

HUMAN = "human"
LLM = "llm"
JUDGE = "judge"


@dataclass(frozen=True)
class Configured:
    """A method with a value for each of its parameters. `role` is its part in a system, such as `learner`."""

    role: str
    name: str
    values: tuple[tuple[str, Any], ...]
    method: Any = field(compare=False)

    @classmethod
    def of(cls, role: str, name: str, method: Method, given: Mapping[str, Any]) -> Self:
        """Takes from `given` the parameters that this method has, where `essk.decay` outranks `decay`."""
        own = {
            parameter: given[spelling]
            for parameter in method.parameters
            for spelling in (parameter, f"{role}.{parameter}", f"{name}.{parameter}")
            if spelling in given
        }
        return cls(role, name, tuple(method.resolve(own).items()), method)

    @property
    def parameters(self) -> dict[str, Any]:
        return dict(self.values)

    @property
    def spellings(self) -> list[str]:
        """Each name that sets one of its parameters."""
        return [
            f"{prefix}{name}" for prefix in ("", f"{self.role}.", f"{self.name}.") for name, _ in self.values
        ]

    @property
    def needs(self) -> tuple[Need, ...]:
        """What it reads beyond the parse. A `smoothing` parameter decides whether smoothing is needed."""
        needs: tuple[Need, ...] = self.method.needs
        if "smoothing" not in self.parameters:
            return needs
        others = tuple(need for need in needs if need != "smoothing")
        return (*others, "smoothing") if self.parameters["smoothing"] else others

    @property
    def call(self) -> MethodCall:
        return MethodCall(self.name, self.method.derived_version, self.parameters)

    def __call__(self, *inputs: Any) -> Any:
        return self.method(*inputs, **self.parameters)


@dataclass(frozen=True)
class System:
    name: str

    @property
    def needs_training(self) -> bool:
        return False

    @property
    def sees_references(self) -> bool:
        return False

    @property
    def methods(self) -> tuple[Configured, ...]:
        return ()

    @property
    def parameters(self) -> dict[str, Any]:
        """What a run records. Where methods give one name two values, each is written as `learner.C`."""
        holders = defaultdict(list)
        for method in self.methods:
            for name, value in method.values:
                holders[name].append((method.name if method.role == "features" else method.role, value))
        return {
            f"{holder}.{name}" if len({repr(value) for _, value in held}) > 1 else name: value
            for name, held in holders.items()
            for holder, value in held
        }

    @property
    def summarizer_name(self) -> str:
        raise NotImplementedError

    def with_parameters(self, given: Mapping[str, Any]) -> Self:
        """The same system, with other values for those of `given` that its summarizer has."""
        return self


@dataclass(frozen=True)
class MethodSystem(System):
    """A summarizer, and the feature groups that it reads."""

    summarizer: Configured
    features: tuple[Configured, ...]

    @property
    def sees_references(self) -> bool:
        return bool(self.summarizer.method.sees_references)

    @property
    def methods(self) -> tuple[Configured, ...]:
        return (*self.features, self.summarizer)

    @property
    def summarizer_name(self) -> str:
        return self.summarizer.name

    @property
    def call(self) -> MethodCall:
        return self.summarizer.call

    def with_parameters(self, given: Mapping[str, Any]) -> Self:
        old = self.summarizer
        return replace(
            self, summarizer=Configured.of(old.role, old.name, old.method, {**old.parameters, **given})
        )

    def apply(self, topic: "ParsedTopic", words: int, model: Any = None) -> "Summary":
        """Summarizes in this process, computing what a run would have stored."""
        from qfsdb.features.table import FeatureTable
        from qfsdb.summarizers.summary import Task, Texts

        groups = [each(topic.documents if each.method.question_free else topic) for each in self.features]
        features = FeatureTable.of(groups) if groups else None
        texts = Texts.of(topic) if self.summarizer.method.reads else Texts()
        summary: Summary = self.summarizer(
            Task(topic, words, features, model, self._matches(topic), texts=texts)
        )
        return summary

    def _matches(self, topic: "ParsedTopic") -> Any:
        return None


@dataclass(frozen=True)
class TrainedSystem(MethodSystem):
    """A summarizer that fits a model of its own."""

    trainer: Configured

    @property
    def needs_training(self) -> bool:
        return True

    @property
    def methods(self) -> tuple[Configured, ...]:
        return (self.trainer, *super().methods)


@dataclass(frozen=True)
class RankingSystem(MethodSystem):
    """Paper 1: `measure` labels the training sentences, in the classes that `cuts` part, and `learner` fits them."""

    measure: Configured
    cuts: tuple[float, ...]
    learner: Configured

    @property
    def needs_training(self) -> bool:
        return True

    @property
    def methods(self) -> tuple[Configured, ...]:
        return (self.measure, self.learner, *super().methods)

    @property
    def parameters(self) -> dict[str, Any]:
        return super().parameters | {"cuts": self.cuts}


@dataclass(frozen=True)
class MatchingSystem(MethodSystem):
    """Paper 2: `measure` scores the sentences `against` the question or its statements."""

    measure: Configured
    against: str

    @property
    def methods(self) -> tuple[Configured, ...]:
        return (self.measure, *super().methods)

    @property
    def parameters(self) -> dict[str, Any]:
        return super().parameters | {"against": self.against}

    def _matches(self, topic: "ParsedTopic") -> Any:
        import numpy as np

        from qfsdb.text.parsed import DocumentSet
        from qfsdb.text.reformulation import statements

        others = statements(topic) if self.against == "statement" else DocumentSet([topic.question])
        scores = np.asarray(self.measure(topic.documents, others), dtype=np.float32)
        return -scores if self.measure.method.is_distance else scores


@dataclass(frozen=True)
class ChatSystem(MethodSystem):
    """A chat model writes from the passages that `context` picks, or else from all the documents."""

    context: System | None = None

    @property
    def needs_training(self) -> bool:
        return self.context is not None and self.context.needs_training

    @property
    def sees_references(self) -> bool:
        return self.context is not None and self.context.sees_references

    @property
    def parameters(self) -> dict[str, Any]:
        return super().parameters | ({"context_parameters": self.context.parameters} if self.context else {})

    @property
    def context_words(self) -> int:
        return int(self.summarizer.parameters["context_words"])

    @property
    def call(self) -> MethodCall:
        """Without what only the planner reads, so that more samples, or a context's new name, redo nothing."""
        planned = ("context", "context_words", "samples")
        own = {name: value for name, value in self.summarizer.values if name not in planned}
        return replace(self.summarizer.call, parameters=own)

    def apply(self, topic: "ParsedTopic", words: int, model: Any = None) -> "Summary":
        raise UsageError(f"{self.name} runs only in an experiment; for your own files, use --model NAME")


@dataclass(frozen=True)
class SelectingSystem(System):
    """Whichever candidate does best on the training topics by `select`, which `metric` computes."""

    candidates: tuple[MethodSystem, ...]
    select: str
    metric: Configured

    @property
    def needs_training(self) -> bool:
        return True

    @property
    def sees_references(self) -> bool:
        return any(each.sees_references for each in self.candidates)

    @property
    def parameters(self) -> dict[str, Any]:
        return {"select": self.select, "candidates": {each.name: each.parameters for each in self.candidates}}

    @property
    def summarizer_name(self) -> str:
        return "chosen"

    def with_parameters(self, given: Mapping[str, Any]) -> Self:
        return replace(self, candidates=tuple(each.with_parameters(given) for each in self.candidates))


@dataclass(frozen=True)
class HumanSystem(System):
    """Each reference, scored against the others."""

    @property
    def sees_references(self) -> bool:
        return True

    @property
    def summarizer_name(self) -> str:
        return HUMAN


@dataclass(frozen=True)
class ImportedSystem(System):
    """Summaries made elsewhere, by topic, and the limit that they are cut to."""

    summaries: Mapping[str, StoredImport] = field(compare=False)
    words: int

    @property
    def summarizer_name(self) -> str:
        return IMPORTED


@dataclass(frozen=True)
class NamedMetric:
    """A metric with its settings, and the `name` that its scores go by. A family's members keep their own."""

    name: str
    metric: Configured

    @property
    def signatures(self) -> dict[str, str]:
        method, parameters = self.metric.method, self.metric.parameters
        if method.members:
            return {member: method.signature(member, parameters) for member in method.members}
        return {self.name: method.signature(self.metric.name, parameters)}
