"""The jobs that train a system, apply it and score it."""

from collections.abc import Iterable, Sequence
from importlib.metadata import version
from itertools import count, zip_longest

from qfsdb.experiments.loading import Experiment
from qfsdb.experiments.splits import cross_validation, topic_groups
from qfsdb.experiments.systems import (
    ChatSystem,
    MatchingSystem,
    MethodSystem,
    NamedMetric,
    RankingSystem,
    SelectingSystem,
    System,
    TrainedSystem,
)
from qfsdb.learners import LEARNERS
from qfsdb.pipeline import costs
from qfsdb.pipeline.requests import Choose, Chosen, Import, Summarize, Train, TrainingTopic
from qfsdb.pipeline.topic_jobs import JobMaker, SetJobs, TopicJobs, remembered
from qfsdb.store.records import Evaluation, Job, RunTopic, ScoredTopic, StoredImport, StoredTopic

Training = tuple[StoredTopic, ...]

# Many summaries wait for each model, so models go to the head of the queue.
_FIRST = -1
# Other jobs go a window of documents at a time: enough for full batches, and few enough to stay in a worker's cache.
_WINDOW_CHARACTERS = 2_000_000


class SystemJobs(JobMaker):
    def __init__(self, experiment: Experiment) -> None:
        super().__init__()
        self.experiment = experiment
        self._orders: dict[int, int] = {}
        self._characters = 0
        self._topic_numbers = count()
        self._document_sets: dict[int, SetJobs] = {}

    @remembered
    def of(self, topic: StoredTopic) -> TopicJobs:
        if topic.documents.id not in self._orders:
            self._orders[topic.documents.id] = self._characters // _WINDOW_CHARACTERS
            self._characters += sum(text.size for text in topic.documents.texts)
        order = self._orders[topic.documents.id]
        return TopicJobs(self, topic, next(self._topic_numbers), order, lambda: self._documents(topic, order))

    def can_train(self, system: System, training: Training) -> bool:
        if isinstance(system, ChatSystem) and system.context:
            return self.can_train(system.context, training)
        return len(set(self._groups(training))) >= (2 if isinstance(system, SelectingSystem) else 1)

    def fitted(self, system: System, training: Training, words: int) -> Job | None:
        """The job that makes the system's model or its choice of candidate, if it needs one."""
        if isinstance(system, ChatSystem) and system.context:
            return self.fitted(system.context, training, system.context_words)
        if isinstance(system, SelectingSystem):
            return self._choice(system, training, words)
        return self._model_of(system, training) if isinstance(system, RankingSystem | TrainedSystem) else None

    def summaries(
        self, system: System, training: Training, topics: Sequence[StoredTopic], words: int
    ) -> list[Job]:
        if isinstance(system, ChatSystem):
            return self._written(system, training, topics, words)
        fitted = self.fitted(system, training, words)
        if isinstance(system, MethodSystem):
            return [self._summary(system, self.of(topic), fitted, words) for topic in topics]
        assert isinstance(system, SelectingSystem)
        candidates = [self.summaries(each, training, topics, words) for each in system.candidates]
        return [
            jobs.add(
                Chosen(documents=jobs.documents.job, choice=fitted, candidates=own), f"{system.name} summary"
            )
            for jobs, *own in zip(map(self.of, topics), *candidates)
        ]

    def imported_summary(
        self, system: str, topic: StoredTopic, summary: StoredImport, words: int | None
    ) -> Job:
        indexes = topic.documents.indexes
        request = Import(
            text=summary.text.key,
            words=words,
            citations=summary.citations,
            cited=tuple([indexes[name] for name in line if name in indexes] for line in summary.citations),
            metadata=summary.metadata or None,
        )
        return self.of(topic).add(request, f"{system} summary")

    def evaluation(
        self,
        metric: NamedMetric,
        system: str,
        topics: Sequence[StoredTopic],
        made: Iterable[RunTopic],
        words: int,
    ) -> Evaluation:
        """Scores what a run `made` of the collection's `topics`, where the metric has what it requires."""
        metric.metric.method.check_installed(metric.metric.name)
        scorable = {jobs.topic.name: jobs for jobs in map(self.of, topics) if jobs.can_score(metric.metric)}
        scored = tuple(
            ScoredTopic(
                each.topic,
                jobs.score(metric, system, each.summary, words),
                each.uncut and jobs.score(metric, system, each.uncut, None),
            )
            for each in made
            if (jobs := scorable.get(each.topic))
        )
        method = metric.metric.method
        return Evaluation(metric.name, metric.signatures, method.higher_is_better, len(scorable), scored)

    def _written(
        self, system: ChatSystem, training: Training, topics: Sequence[StoredTopic], words: int
    ) -> list[Job]:
        contexts = (
            self.summaries(system.context, training, topics, system.context_words) if system.context else []
        )
        written = []
        for topic, context in zip_longest(topics, contexts):
            written.append(job := self._summary(system, self.of(topic), None, words, context))
            self.plan.costs[job] = costs.of_summary(system, topic, words)
        return written

    def _summary(
        self, system: MethodSystem, jobs: TopicJobs, model: Job | None, words: int, context: Job | None = None
    ) -> Job:
        summarizer = system.summarizer
        request = Summarize(
            summarizer=system.call,
            words=words,
            documents=jobs.documents.job,
            query=jobs.query.job,
            needs=jobs.needs(summarizer.needs, jobs.query),
            features=[jobs.features(group) for group in system.features],
            model=model,
            matches=jobs.pairs(system.measure, system.against)
            if isinstance(system, MatchingSystem)
            else None,
            references=jobs.references.job
            if summarizer.method.sees_references and jobs.topic.references
            else None,
            granularity=jobs.topic.granularity,
            texts=jobs.texts(summarizer.method.reads) or None,
            context=context,
        )
        return jobs.add(request, f"{system.name} summary", summarizer)

    @remembered
    def _groups(self, training: Training) -> list[int]:
        return topic_groups(training)

    @remembered
    def _model_of(self, system: RankingSystem | TrainedSystem, training: Training) -> Job:
        topics = [
            vars(self._training_topic(system, self.of(topic), group))
            for topic, group in zip(training, self._groups(training))
        ]
        if isinstance(system, TrainedSystem):
            method = system.trainer
            request = Train(topics=topics, seed=self.experiment.seed, trainer=method.call)
        else:
            method = system.learner
            library = "" if method.name in LEARNERS else ".".join(version("scikit-learn").split(".")[:2])
            request = Train(topics=topics, seed=self.experiment.seed, learner=method.call, library=library)
        size = sum(self.of(topic).documents.size for topic in training)
        label = f"{system.name} on {len(training)} topics of {training[0].collection}"
        return self.add(request, label, size, _FIRST, method)

    def _training_topic(
        self, system: RankingSystem | TrainedSystem, jobs: TopicJobs, group: int
    ) -> TrainingTopic:
        documents, features = jobs.documents.job, [jobs.features(each) for each in system.features]
        if isinstance(system, RankingSystem):
            return TrainingTopic(
                documents=documents, features=features, labels=jobs.labels(system.measure, system.cuts)
            )
        return TrainingTopic(
            documents=documents,
            features=features,
            query=jobs.query.job,
            needs=jobs.needs(system.trainer.needs or system.summarizer.method.needs, jobs.query),
            references=jobs.references.job,
            group=group,
            evidence=jobs.marks,
        )

    @remembered
    def _choice(self, system: SelectingSystem, training: Training, words: int) -> Job:
        name = system.metric.name if system.metric.method.members else system.select.partition(":")[0]
        metric = NamedMetric(name, system.metric)
        folds = cross_validation(training, self.experiment.folds, self.experiment.seed)
        scores = [
            [
                self.of(topic).score(metric, candidate.name, summary, words)
                for fold in folds
                for topic, summary in zip(
                    fold.tests, self.summaries(candidate, fold.training, fold.tests, words)
                )
                if self.of(topic).can_score(system.metric)
            ]
            for candidate in system.candidates
        ]
        request = Choose(
            metric=system.select,
            candidates=[each.name for each in system.candidates],
            scores=scores,
            higher_is_better=system.metric.method.higher_is_better,
        )
        return self.add(request, system.name, 0, _FIRST)

    def _documents(self, topic: StoredTopic, order: int) -> SetJobs:
        documents = topic.documents
        if documents.id not in self._document_sets:
            labels = (f"{name} in {topic.collection}" for name in documents.names)
            label = f"documents of {topic.collection} {topic.name}"
            self._document_sets[documents.id] = SetJobs(
                self, documents.texts, labels, label, order, documents.content_key
            )
        return self._document_sets[documents.id]
