"""Fitting a model, and choosing among a grid's candidates."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np

from qfsdb.features.table import FeatureTable
from qfsdb.learners.labelled import LabelledTopic
from qfsdb.pipeline.loader import Loader
from qfsdb.pipeline.requests import Choose, Train, TrainingTopic
from qfsdb.store import learning, scores
from qfsdb.store.jobs import Output
from qfsdb.summarizers.summary import Example

Value = TypeVar("Value")

_TRAINING_SENTENCES = 2_000_000


class _OnDemand(Sequence[Value]):
    """Training topics are read as they are asked for, since all their parses need not fit in memory."""

    def __init__(self, inputs: Sequence[Any], read: Callable[[Any], Value]) -> None:
        self._inputs, self._read = inputs, read

    def __len__(self) -> int:
        return len(self._inputs)

    def __getitem__(self, index: Any) -> Any:
        chosen = self._inputs[index]
        return _OnDemand(chosen, self._read) if isinstance(index, slice) else self._read(chosen)


def run_train(request: Train, job_id: int, loader: Loader) -> Output:
    from qfsdb.learners import storage
    from qfsdb.metrics.evidence import marked_sentences

    topics = [TrainingTopic(**each) for each in request.topics]
    names = loader.features(topics[0].features).names

    def features_of(topic: TrainingTopic) -> FeatureTable:
        table = loader.features(topic.features)
        if table.names != names:
            raise ValueError(f"every topic must have the same features, not {table.names} and {names}")
        return table

    def example(topic: TrainingTopic) -> Example:
        parsed = loader.topic(topic.query, topic.documents, topic.needs)
        marked = marked_sentences(parsed.documents, topic.evidence)
        return Example(parsed, features_of(topic), loader.sentences(topic.references), topic.group, marked)

    def labelled(topic: TrainingTopic) -> LabelledTopic:
        labels = learning.read_labels(loader.connection, topic.labels)
        return LabelledTopic(features_of(topic).values, *labels, loader.bounds(topic.documents))

    constant: list[str] = []
    if request.learner:
        examples = list(map(labelled, _within_memory(loader, topics, request.seed)))
        constant = _constant(names, examples)
        fit = loader.catalog.find("learner", request.learner.name).load().fit
        model = fit(examples, **{"seed": request.seed, **request.learner.parameters})
    else:
        assert request.trainer is not None
        train = loader.catalog.find("summarizer", request.trainer.name).trainer.load()
        model = train(_OnDemand(topics, example), seed=request.seed, **request.trainer.parameters)
    return learning.model_rows(job_id, names, storage.dump(model), constant)


def run_choose(request: Choose, job_id: int, loader: Loader) -> Output:
    metric, _, statistic = request.metric.partition(":")
    means = [
        _selected(scores.means(loader.connection, each, metric), metric, statistic) for each in request.scores
    ]
    best = (max if request.higher_is_better else min)(means)
    return learning.choice_rows(job_id, request.candidates, means, means.index(best))


def _selected(means: dict[str, float], metric: str, statistic: str) -> float:
    for name in [statistic] if statistic else ["f1", "value", *(means if len(means) == 1 else ())]:
        if name in means:
            return means[name]
    if not means:
        raise ValueError(f"{metric} scores none of the training topics, so it cannot select")
    raise ValueError(
        f"`select` must name one of {metric}'s statistics: {', '.join(f'{metric}:{s}' for s in means)}"
    )


def _within_memory(loader: Loader, topics: list[TrainingTopic], seed: int) -> list[TrainingTopic]:
    """All of them, or of a vast training set, a random choice."""
    order = np.random.default_rng(seed).permutation(len(topics))
    sizes = np.array([loader.bounds(topics[index].documents)[-1] for index in order])
    return [topics[index] for index in np.sort(order[np.cumsum(sizes) - sizes < _TRAINING_SENTENCES])]


def _constant(names: Sequence[str], topics: Sequence[LabelledTopic]) -> list[str]:
    """The features that have one value in all the training sentences."""
    ends = [
        end(topic.features, axis=0) for topic in topics if len(topic.features) for end in (np.min, np.max)
    ]
    return [name for name, spread in zip(names, np.ptp(ends, axis=0)) if not spread] if ends else []
