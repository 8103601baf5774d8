"""Turns an experiment and its collections into runs, and the jobs that they need. Nothing is computed here."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from qfsdb.base.errors import UsageError
from qfsdb.base.messages import listed
from qfsdb.experiments.splits import Fold, cross_validation, held_out
from qfsdb.experiments.systems import ChatSystem, HumanSystem, ImportedSystem, System
from qfsdb.pipeline.system_jobs import SystemJobs
from qfsdb.store.collections import topic_outlines
from qfsdb.store.imports import pyramid_units
from qfsdb.store.records import IMPORTED, Run, RunFold, RunTopic, StoredCollection, StoredTopic
from qfsdb.store.statements import Connection

UNTRAINED = "untrained"


class Outline(NamedTuple):
    collection: StoredCollection
    topics: Sequence[StoredTopic]


class _Split(NamedTuple):
    name: str
    folds: Sequence[Fold]
    trained_on: tuple[StoredCollection, ...] = ()


def outline(connection: Connection, collection: StoredCollection) -> Outline:
    """A topic without units of its own has those of its imported pyramid."""
    units = pyramid_units(connection, collection)
    topics = [
        replace(topic, units=units[topic.name]) if topic.name in units and not topic.units else topic
        for topic in topic_outlines(connection, collection)
    ]
    return Outline(collection, topics)


class Planner(SystemJobs):
    def add_runs(self, test: Outline, train: Sequence[Outline], words: int | None) -> None:
        """A run of each system on `test`: fitted on `train`, or cross-validated if that is empty."""
        words = words or self.experiment.words or test.collection.words
        topics = _with_documents(test)
        if len(topics) < len(test.topics):
            lacking = f"{len(test.topics) - len(topics)} of {len(test.topics)} topics have no documents"
            self._note(test, f"{lacking}, and take only imported summaries")
        if not topics:
            return
        for topic in topics:
            # Whatever the systems read, users can query every sentence.
            jobs = self.of(topic)
            _ = jobs.documents, jobs.query, topic.references and jobs.references
        systems = self.experiment.systems
        untrained = _Split(UNTRAINED, [Fold(None, (), tuple(topics))])
        trained = self._split(test, train) if any(each.needs_training for each in systems) else untrained
        skipped: dict[str, list[str]] = {}
        for system in systems:
            split = untrained
            if system.needs_training:
                split = trained._replace(
                    folds=[f for f in trained.folds if self.can_train(system, f.training)]
                )
            if made := tuple(
                topic for fold in split.folds for topic in self._run_topics(system, fold, words)
            ):
                self._add_run(system, test, split, words, made)
            else:
                skipped.setdefault(_why_not(system, test, split), []).append(system.name)
        for reason, names in skipped.items():
            self._note(test, f"skipped {listed(names)}: {reason}")
        if unreferenced := sum(not topic.references for topic in topics):
            self._note(
                test, f"{unreferenced} of {len(topics)} topics have no references to be scored against"
            )

    def add_imported_run(self, test: Outline, system: ImportedSystem) -> None:
        made = []
        for topic in test.topics:
            if summary := system.summaries.get(topic.name):
                job = self.imported_summary(system.name, topic, summary, system.words)
                if summary.words > system.words:
                    uncut = self.imported_summary(system.name, topic, summary, None)
                    made.append(RunTopic(topic.name, None, job, uncut, summary.text))
                else:
                    made.append(RunTopic(topic.name, None, job))
        self._add_run(system, test, _Split(IMPORTED, ()), system.words, tuple(made))

    def _split(self, test: Outline, train: Sequence[Outline]) -> _Split:
        if not train:
            folds = cross_validation(_with_documents(test), self.experiment.folds, self.experiment.seed)
            if 1 < len(folds) < self.experiment.folds and any(fold.training for fold in folds):
                self._note(test, f"{len(folds)} folds, as it has only {len(folds)} groups of topics")
            return _Split(f"{len(folds)}-fold cross-validation", folds)
        names = ", ".join(each.collection.name for each in train)
        training = [topic for each in train for topic in _with_documents(each)]
        fold, left_out = held_out(training, _with_documents(test))
        if not fold.training:
            shared = "all its topics share documents or references with those tested"
            cause = shared if left_out else "it has no references"
            raise UsageError(f"cannot train on {names} for {test.collection.name}: {cause}")
        if left_out:
            shown = listed([topic.name for topic in left_out])
            self._note(
                test,
                f"left out {len(left_out)} training topics that share documents or references with it: {shown}",
            )
        return _Split(f"trained on {names}", [fold], tuple(each.collection for each in train))

    def _run_topics(self, system: System, fold: Fold, words: int) -> Iterator[RunTopic]:
        if isinstance(system, HumanSystem):
            yield from (RunTopic(topic.name, None, None) for topic in fold.tests if len(topic.references) > 1)
            return
        topics = [topic for topic in fold.tests if _can_summarize(system, topic)]
        for topic, summary in zip(topics, self.summaries(system, fold.training, topics, words)):
            yield RunTopic(topic.name, fold.number, summary)

    def _add_run(
        self, system: System, test: Outline, split: _Split, words: int, made: tuple[RunTopic, ...]
    ) -> None:
        seed = {"seed": self.experiment.seed} if system.needs_training else {}
        names = {method.role: method.name for method in system.methods}
        columns = {
            "summarizer": system.summarizer_name,
            "measure": names.get("measure"),
            "learner": names.get("learner"),
            "features": [method.name for method in system.methods if method.role == "features"],
            "split": split.name,
            "words": words,
            "parameters": seed | system.parameters,
            "scorer": self.experiment.scorer,
            "sees_references": system.sees_references,
        }
        folds = tuple(
            RunFold(fold.number, fitted, fold.training)
            for fold in split.folds
            if (fitted := self.fitted(system, fold.training, words))
        )
        scored = (
            self.evaluation(metric, system.name, test.topics, made, words)
            for metric in self.experiment.metrics
        )
        evaluations = tuple(each for each in scored if each.topics)
        self.plan.runs.append(
            Run(system.name, test.collection, split.trained_on, columns, folds, made, evaluations)
        )

    def _note(self, test: Outline, note: str) -> None:
        self.plan.notes.append(f"{test.collection.name}: {note}")


def _with_documents(collection: Outline) -> list[StoredTopic]:
    return [topic for topic in collection.topics if topic.documents.texts]


def _can_summarize(system: System, topic: StoredTopic) -> bool:
    """One that sees the references needs them, or the units if it reads those."""
    if isinstance(system, ChatSystem) and system.context:
        return _can_summarize(system.context, topic)
    reads_units = any("units" in method.method.reads for method in system.methods)
    return not system.sees_references or bool(topic.references or (reads_units and topic.units))


def _why_not(system: System, test: Outline, split: _Split) -> str:
    if not any(topic.references for topic in test.topics) and not split.trained_on:
        return "it has no references (to train on another collection, pass --train)"
    if isinstance(system, HumanSystem):
        return "no topic has two references"
    if system.needs_training:
        return "too few groups of topics with references to train on some and test on others"
    return "it has no references"
