"""The stages from pair scores to fitted models."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np

from qfsdb.learners.labelled import LabelledTopic
from qfsdb.pipeline.loader import Loader
from qfsdb.store import learning
from qfsdb.store.jobs import Output
from qfsdb.store.records import StoredJob
from qfsdb.store.summaries import mean_f1
from qfsdb.summarizers import SUMMARIZERS
from qfsdb.summarizers.summary import Example
from qfsdb.text.parsed import Floats, Integers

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


def pairs(job: StoredJob, loader: Loader) -> Output:
    measure = job.settings["measure"]
    documents = loader.sentences(job.inputs["documents"], job.inputs["needs"])
    others, other_ids = loader.others(job)
    scores = loader.catalog.measures[measure["name"]](documents, others, **measure["parameters"])
    checked = _numbers(scores, (len(documents), len(others)), f"the measure {measure['name']}")
    return learning.pair_score_rows(job, other_ids, checked)


def labels(job: StoredJob, loader: Loader) -> Output:
    from qfsdb.similarity.labels import label

    authors = _bounds(loader, loader.job(job.inputs["pairs"]).inputs["others"])
    scores, classes = label(loader.pair_scores(job.inputs["pairs"]), authors, cuts=job.settings["cuts"])
    return learning.label_rows(job, scores, classes)


def features(job: StoredJob, loader: Loader) -> Output:
    settings = job.settings["group"]
    group = loader.catalog.features[settings["name"]]
    documents = loader.sentences(job.inputs["documents"], job.inputs["needs"])
    columns = group(documents if group.question_free else loader.topic(job.inputs), **settings["parameters"])
    if not isinstance(columns, dict) or not columns:
        raise TypeError(
            f"the feature group {settings['name']} must return a dict of a name to a value a sentence"
        )
    checked = {
        name: _numbers(values, (len(documents),), f"the feature {name}") for name, values in columns.items()
    }
    return learning.feature_rows(job, checked)


def train(job: StoredJob, loader: Loader) -> Output:
    from qfsdb.learners import storage

    topics, seed = job.inputs["topics"], job.settings["seed"]
    names = loader.features(topics[0]["features"]).names

    def features_of(topic: dict[str, Any]) -> Any:
        table = loader.features(topic["features"])
        if table.names != names:
            raise ValueError(f"every topic must have the same features, not {table.names} and {names}")
        return table

    def example(topic: dict[str, Any]) -> Example:
        return Example(
            loader.topic(topic), features_of(topic), loader.sentences(topic["references"]), topic["group"]
        )

    def labelled(topic: dict[str, Any]) -> LabelledTopic:
        scores, classes = learning.read_labels(loader.connection, topic["labels"])
        return LabelledTopic(features_of(topic).values, scores, classes, _bounds(loader, topic["documents"]))

    if learner := job.settings.get("learner"):
        fit = loader.catalog.learners[learner["name"]].load().fit
        model = fit(
            list(map(labelled, _within_memory(loader, topics, seed))),
            **{"seed": seed, **learner["parameters"]},
        )
    else:
        settings = job.settings["trainer"]
        trainer = SUMMARIZERS[settings["name"]].trainer
        assert trainer is not None
        model = trainer.load()(_OnDemand(topics, example), seed=seed, **settings["parameters"])
    return learning.model_rows(job.id, names, storage.dump(model))


def choose(job: StoredJob, loader: Loader) -> Output:
    """A tie goes to the candidate listed first."""
    means = [mean_f1(loader.connection, scores, job.settings["metric"]) for scores in job.inputs["scores"]]
    return learning.choice_rows(job.id, job.settings["candidates"], means, means.index(max(means)))


def _within_memory(loader: Loader, topics: list[Any], seed: int) -> list[Any]:
    """All of them, or of a vast training set, a random choice."""
    order = np.random.default_rng(seed).permutation(len(topics))
    sizes = np.array([sum(loader.sentence_counts(topics[index]["documents"])) for index in order])
    return [topics[index] for index in np.sort(order[np.cumsum(sizes) - sizes < _TRAINING_SENTENCES])]


def _bounds(loader: Loader, set_id: int) -> Integers:
    return np.cumsum([0, *loader.sentence_counts(set_id)])


def _numbers(values: Any, shape: tuple[int, ...], source: str) -> Floats:
    """Users' own methods come through here, and deserve to be told what is wrong."""
    numbers = np.asarray(values, dtype=np.float32)
    if numbers.shape != shape and (numbers.size or 0 not in shape):
        raise ValueError(f"{source} gave an array of shape {numbers.shape}, and must give {shape}")
    if not np.isfinite(numbers).all():
        raise ValueError(f"{source} gave NaN or infinity")
    return numbers.reshape(shape)
