"""The jobs behind one topic. Each belongs to the widest thing that it can: a text, a document set, a topic."""

import json
from collections.abc import Callable, Iterable, Sequence
from functools import cache, cached_property, wraps
from typing import Any, TypeVar, cast

from qfsdb import resources
from qfsdb.experiments.systems import JUDGE, Configured, NamedMetric
from qfsdb.pipeline import costs
from qfsdb.pipeline.request_keys import Request, TextKeys
from qfsdb.pipeline.requests import (
    Embed,
    Evaluate,
    Features,
    Gather,
    Labels,
    Marks,
    Pairs,
    Parse,
    Senses,
    Smooth,
    Statements,
    Structures,
)
from qfsdb.registry import Need
from qfsdb.store.records import Job, Plan, StoredText, StoredTopic

Function = TypeVar("Function", bound=Callable[..., Any])

# Scores go last, a topic at a time, so that one worker prepares a topic once for all the systems. Those that read
# the documents' parses keep their topic's place, where a worker has these at hand.
_LAST = 1 << 40


def remembered(method: Function) -> Function:
    """Like `functools.cache`, but the results go when the object does."""

    @wraps(method)
    def recall(self: Any, *arguments: Any) -> Any:
        known = self.__dict__.setdefault("_remembered", {})
        if (method, arguments) not in known:
            known[method, arguments] = method(self, *arguments)
        return known[method, arguments]

    return cast(Function, recall)


class JobMaker:
    """Adds jobs to a plan, once each."""

    def __init__(self) -> None:
        self.plan = Plan()
        self.parser_model = cache(resources.spacy_model_identity)
        self.embedding_model = cache(resources.embedding_model_identity)

    def add(
        self, request: Request, label: str, size: int, order: int, method: Configured | None = None
    ) -> Job:
        """`method` is the one that the job runs, which may limit its time."""
        time_limit = method.method.time_limit if method else None
        job = Job(request.stage, *request.settings_and_inputs(), label, size, order, time_limit)
        return self.plan.jobs.setdefault(job.key, job)


class SetJobs:
    """The jobs behind a batch of texts: a topic's documents, its query or its references."""

    def __init__(
        self,
        maker: JobMaker,
        texts: Sequence[StoredText],
        labels: Iterable[str],
        label: str,
        order: int,
        metadata: str | None,
    ) -> None:
        self._maker, self._label, self._order = maker, label, order
        self._texts = list(zip(texts, labels))
        self.size = sum(text.size for text in texts)
        self._parses = [
            self._of_text(Parse(text=text.key, model=maker.parser_model()), text, label)
            for text, label in self._texts
        ]
        self.job = self._add(Gather(parts=self._parses, metadata=metadata))

    @remembered
    def need(self, need: Need) -> Job:
        if need == "senses":
            return self._add(Senses(set=self.job))
        if need == "statements":
            return self._add(Statements(set=self.job))
        parts = [
            self._of_text(self._request(need, job), *each) for job, each in zip(self._parses, self._texts)
        ]
        return self._add(Gather(parts=parts, need=need, set=self.job))

    def _request(self, need: Need, parse: Job) -> Request:
        if need == "embeddings":
            return Embed(parse=parse, model=self._maker.embedding_model())
        return Smooth(parse=parse) if need == "smoothing" else Structures(parse=parse)

    def _add(self, request: Request) -> Job:
        return self._maker.add(request, self._label, self.size, self._order)

    def _of_text(self, request: Request, text: StoredText, label: str) -> Job:
        links = self._maker.plan.text_links
        if (text.id, request.stage) not in links:
            links[text.id, request.stage] = self._maker.add(request, label, text.size, self._order)
        return links[text.id, request.stage]


class TopicJobs:
    def __init__(
        self, maker: JobMaker, topic: StoredTopic, number: int, order: int, documents: Callable[[], SetJobs]
    ) -> None:
        self._maker, self._number, self._order, self._documents = maker, number, order, documents
        self.topic = topic
        self.label = f"{topic.collection} {topic.name}"

    @cached_property
    def documents(self) -> SetJobs:
        return self._documents()

    @cached_property
    def query(self) -> SetJobs:
        return self._set(self.topic.query, "question")

    @cached_property
    def references(self) -> SetJobs:
        return self._set(self.topic.references, "references")

    @cached_property
    def marks(self) -> Marks:
        indexes = self.topic.documents.indexes
        return tuple(
            (indexes[each.document], each.first, each.last, each.quote) for each in self.topic.evidence
        )

    def add(self, request: Request, what: str, method: Configured | None = None) -> Job:
        size = self.documents.size if getattr(request, "documents", None) else 0
        return self._maker.add(request, f"{what} of {self.label}", size, self._order, method)

    def needs(self, needs: Sequence[Need], others: SetJobs | None) -> list[Job]:
        """The jobs that describe the documents, and the `others` that they are compared with."""
        jobs = []
        for need in needs:
            if need == "statements":
                jobs.append(self._statements)
            elif need == "senses":
                jobs.append(self._linked(self.documents.need(need)))
            else:
                jobs.append(self.documents.need(need))
                if others and need != "smoothing":
                    jobs.append(others.need(need))
        return jobs

    @remembered
    def texts(self, reads: tuple[str, ...]) -> TextKeys:
        topic = self.topic
        held = {
            "question": topic.query[-1].key if topic.query else None,
            "title": topic.query[0].key if len(topic.query) > 1 else None,
            "documents": topic.documents.content_key if topic.documents.texts else None,
            "references": [text.key for text in topic.references],
            "units": [(unit.text, unit.weight) for unit in topic.units],
        }
        return cast(TextKeys, {name: value for name, value in held.items() if name in reads and value})

    @remembered
    def features(self, group: Configured) -> Job:
        query = None if group.method.question_free else self.query
        request = Features(
            group=group.call,
            documents=self.documents.job,
            needs=self.needs(group.needs, query),
            query=query and query.job,
        )
        job = self.add(request, f"{group.name} features", group)
        return self._linked(job, group.name, *sorted(group.values))

    @remembered
    def pairs(self, measure: Configured, against: str) -> Job:
        others = self.references if against == "reference" else self.query
        request = Pairs(
            measure=measure.call,
            against=against,
            documents=self.documents.job,
            others=self._statements if against == "statement" else others.job,
            needs=self.needs(measure.needs, None if against == "statement" else others),
        )
        job = self.add(request, f"{measure.name} scores", measure)
        return self._linked(job, measure.name, measure.values, against)

    @remembered
    def labels(self, measure: Configured, cuts: tuple[float, ...]) -> Job:
        pairs = self.pairs(measure, "reference")
        request = Labels(measure=measure.call, cuts=cuts, documents=self.documents.job, pairs=pairs)
        return self._linked(self.add(request, f"{measure.name} labels"), measure.name, measure.values, cuts)

    def can_score(self, metric: Configured) -> bool:
        topic = self.topic
        held = {
            "references": topic.references,
            "documents": topic.documents.texts,
            "units": topic.units,
            "evidence": topic.evidence,
        }
        return bool(metric.method.can_score(held))

    def score(self, named: NamedMetric, system: str, summary: Job | None, words: int | None) -> Job:
        """Without a summary, the references are scored against each other."""
        request = Evaluate(
            name=named.name,
            summary=summary,
            # A metric's key holds the limit only if that can change its scores.
            limit=words if summary is None or "words" in named.metric.method.reads else None,
            authors=() if summary else [text.key for text in self.topic.references],
            **self._scoring_inputs(named.metric),
        )
        job = self.add(request, f"{system} {named.name} scores", named.metric)
        if not request.documents:
            job.order = _LAST + self._number
        if named.metric.name == JUDGE:
            self._maker.plan.costs[job] = costs.of_judging(
                named.metric, self.topic, words, len(request.authors) or 1
            )
        return job

    @remembered
    def _scoring_inputs(self, metric: Configured) -> dict[str, Any]:
        topic, reads = self.topic, metric.method.reads
        documents = self.documents if "parsed_documents" in reads and topic.documents.texts else None
        references = self.references if "parsed_references" in reads and topic.references else None
        return {
            "metric": metric.call,
            "texts": self.texts(reads),
            "evidence": self.marks if "evidence" in reads else (),
            "documents": documents and documents.job,
            "references": references and references.job,
            "needs": tuple(
                each.need(need) for each in (documents, references) if each for need in metric.needs
            ),
        }

    @cached_property
    def _statements(self) -> Job:
        return self._linked(self.query.need("statements"))

    def _set(self, texts: Sequence[StoredText], what: str) -> SetJobs:
        label = f"{what} of {self.label}"
        return SetJobs(self._maker, texts, [label] * len(texts), label, self._order, None)

    def _linked(self, job: Job, *name: object) -> Job:
        """A slot names a result but not its version, so a new version takes the old one's place in the views."""
        if self.topic.id is not None:
            self._maker.plan.topic_links[self.topic.id, json.dumps([job.stage, *name])] = job
        return job
