"""Metrics:

    score(summary: Candidate, topic: ScoringTopic, **parameters) -> Scores

A family, such as ROUGE, returns a dict of Scores by the names in its `members`. None means that the metric does
not apply to this summary, as `citation` does not to one that cites nothing.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal

from qfsdb.backends.pretrained import require_extra
from qfsdb.base.keys import text_key
from qfsdb.metrics.rouge import names as rouge_names
from qfsdb.registry import CHAT, Method, Parameter

# `references` and `documents` are the texts, and the `parsed_` ones their parses.
Input = Literal[
    "question",
    "title",
    "words",
    "references",
    "parsed_references",
    "units",
    "documents",
    "parsed_documents",
    "evidence",
    "citations",
]


@dataclass(frozen=True)
class Metric(Method):
    """Scores the topics that have any of what it `requires`, or with `requires_all` all of it.

    It sees only that, and what else it `reads`. `describe(name, **parameters)` words its settings.
    If it `reads_labels`, a document opens with its title, and a transcript's turn with its speaker.
    """

    reads: tuple[Input, ...] = ()
    requires: tuple[Input, ...] = ()
    requires_all: bool = False
    higher_is_better: bool = True
    reads_labels: bool = True
    members: tuple[str, ...] = ()
    describe: Callable[..., str] | None = None
    needs_models: bool = False

    def __post_init__(self) -> None:
        object.__setattr__(self, "reads", tuple(dict.fromkeys((*self.reads, *self.requires))))

    @property
    def requirement(self) -> str:
        """What it requires, in words."""
        return (" and " if self.requires_all else " or ").join(self._required)

    def can_score(self, held: Mapping[str, object]) -> bool:
        """`held` has a topic's references, units, documents and evidence, each empty if it has none."""
        found = [held.get(name, True) for name in self._required]
        return all(found) if self.requires_all or not found else any(found)

    @property
    def _required(self) -> list[str]:
        return [name.removeprefix("parsed_") for name in self.requires]

    def check_installed(self, name: str) -> None:
        """Raises, with the command to run, if it needs the extra `models` and that is missing."""
        if self.needs_models:
            require_extra(f"The metric {name}")

    def signature(self, name: str, parameters: Mapping[str, Any]) -> str:
        """What another researcher needs to get the same numbers."""
        if self.describe:
            return self.describe(name, **parameters)
        settings = {key: _brief(value) for key, value in parameters.items()} | {
            "version": self.derived_version
        }
        return "|".join([name, *(f"{key}:{value}" for key, value in settings.items())])


def _brief(value: Any) -> Any:
    """A long text, such as a rubric, stands as its hash."""
    return text_key(value)[:8] if isinstance(value, str) and len(value.split()) > 5 else value


METRICS = {
    "rouge": Metric(
        "qfsdb.metrics.rouge.metric:score",
        {"stemming": Parameter(True), "exceptions": Parameter(True), "split_prose": Parameter(True)},
        description="N-gram and subsequence overlap with the references",
        requires=("references",),
        members=rouge_names.METRICS,
        describe=rouge_names.describe,
    ),
    "content": Metric(
        "qfsdb.metrics.content:score",
        description="Whether the summary says what the references or the topic's units say",
        reads=("references", "parsed_references", "units"),
        requires=("references", "units"),
    ),
    "support": Metric(
        "qfsdb.metrics.support:score",
        description="Whether the documents back each statement",
        reads=("question", "documents"),
        requires=("documents",),
    ),
    "citation": Metric(
        "qfsdb.metrics.citation:score",
        description="Whether what a line cites backs it",
        reads=("question", "citations"),
        requires=("parsed_documents",),
    ),
    "evidence": Metric(
        "qfsdb.metrics.evidence:score",
        description="Whether the summary draws on the passages that people marked",
        reads=("parsed_documents", "citations"),
        requires=("evidence",),
    ),
    "judge": Metric(
        "qfsdb.metrics.judge:score",
        {
            **CHAT,
            "rubric": Parameter("default"),
            "scale": Parameter(5, at_least=2, at_most=100),
            "against": Parameter("auto", choices=("auto", "documents", "references", "both", "nothing")),
        },
        description="A chat model's marks under a rubric, or for each unit",
        reads=("question", "documents", "references", "units"),
    ),
    "bertscore": Metric(
        "qfsdb.metrics.bertscore:score",
        {"model": Parameter("FacebookAI/roberta-large"), "layer": Parameter(0, at_least=0)},
        description="Similarity of the summary's tokens to a reference's, as the bert-score package gives it",
        requires=("references",),
        needs_models=True,
    ),
}
METRICS |= {
    f"{name}-nli": replace(
        METRICS[name],
        target=f"qfsdb.metrics.entailed:score_{name}",
        parameters={"model": Parameter("MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli")},
        description=f"{METRICS[name].description}, with an entailment model",
        needs_models=True,
    )
    for name in ("content", "support")
}

# Those of an experiment that names none.
DEFAULT_METRICS: tuple[str, ...] = ("rouge", "content", "support")
