"""Scoring one summary by one metric."""

import math
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from statistics import fmean
from typing import Any

from qfsdb.base.keys import content_key
from qfsdb.metrics.values import Candidate, Scores, ScoringTopic
from qfsdb.pipeline.loader import Loader
from qfsdb.pipeline.requests import Evaluate
from qfsdb.store import scores
from qfsdb.store.jobs import Output
from qfsdb.summarizers.summary import Line
from qfsdb.text.parsed import DocumentSet, count_words, cut

# A topic's texts, with room for what a metric prepares from them.
_BYTES_A_CHARACTER = 40


def run_evaluate(request: Evaluate, job_id: int, loader: Loader) -> Output:
    metric = loader.catalog.find("metric", request.metric.name)
    key = content_key(
        [
            request.metric.name,
            request.texts,
            request.evidence,
            request.documents,
            request.references,
            request.needs,
        ]
    )
    topic = loader.kept(key, lambda: _topic(request, loader, metric), _weight)
    if request.summary is None:
        return _score_authors(request, job_id, loader, metric, topic)
    lines = loader.summary_lines(request.summary, request.documents)
    summary = Candidate("\n".join(line.text for line in lines), lines, limit=request.limit)
    return scores.score_rows(job_id, _score(request, metric, summary, topic), count_words(summary.text))


def _topic(request: Evaluate, loader: Loader, metric: Any) -> ScoringTopic:
    texts = loader.texts(request.texts, labelled=metric.reads_labels)
    topic = ScoringTopic(texts.question, texts.references, texts.units, texts.documents, title=texts.title)
    if request.references:
        topic.parsed_references = loader.sentences(request.references, request.needs)
    if request.documents:
        topic.parsed_documents = loader.sentences(request.documents, request.needs)
    if request.evidence:
        from qfsdb.metrics.evidence import marked_sentences

        topic.evidence = marked_sentences(topic.parsed_documents, request.evidence)
    return topic


def _score(request: Evaluate, metric: Any, summary: Candidate, topic: ScoringTopic) -> Mapping[str, Scores]:
    result = metric(summary, topic, **request.metric.parameters)
    by_name = {request.name: result} if isinstance(result, Scores) else result or {}
    for name, each in by_name.items():
        if not all(map(math.isfinite, each.values.values())):
            raise ValueError(f"the metric {name} gave NaN or infinity")
    return by_name


def _score_authors(
    request: Evaluate, job_id: int, loader: Loader, metric: Any, topic: ScoringTopic
) -> Output:
    assert request.limit is not None
    texts = [
        cut(text, request.limit) for text in loader.texts({"references": list(request.authors)}).references
    ]
    values: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for author, text in enumerate(texts):
        summary = Candidate(text, tuple(map(Line, text.split("\n"))), is_reference=True, limit=request.limit)
        for name, each in _score(request, metric, summary, _without(request, author, topic)).items():
            for statistic, value in each.values.items():
                values[name][statistic].append(value)
    means = {name: Scores({s: fmean(each) for s, each in found.items()}) for name, found in values.items()}
    return scores.score_rows(job_id, means, fmean(map(count_words, texts)))


def _without(request: Evaluate, author: int, topic: ScoringTopic) -> ScoringTopic:
    if not topic.references and not request.references:
        return topic
    others = replace(topic, references=topic.references[:author] + topic.references[author + 1 :], memo={})
    if request.references:
        parses = topic.parsed_references.documents
        others.parsed_references = DocumentSet(parses[:author] + parses[author + 1 :])
    if request.documents:
        others.parsed_documents = topic.parsed_documents
    return others


def _weight(topic: ScoringTopic) -> int:
    parses = [each for name, each in vars(topic).items() if name.startswith("parsed_")]
    parsed = sum(len(sentence.text) for each in parses for sentence in each.sentences)
    return _BYTES_A_CHARACTER * (sum(map(len, (*topic.references, *topic.documents))) + 4 * parsed)
