"""Scores of any text, with no database."""

import math
import re
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from numbers import Real
from typing import TYPE_CHECKING, Any

from qfsdb.base.arguments import as_strings, check_word_limit
from qfsdb.base.errors import UsageError
from qfsdb.corpora.values import Unit
from qfsdb.documents.cleaning import clean, lacks_latin, one_line, quoted
from qfsdb.metrics import DEFAULT_METRICS, METRICS, Metric
from qfsdb.metrics.rouge import names as rouge_names
from qfsdb.metrics.values import Candidate, Scores, ScoringTopic
from qfsdb.summarizers.summary import Line
from qfsdb.text.parsed import cut

if TYPE_CHECKING:
    from qfsdb.metrics.rouge.scorer import Score

Texts = str | Sequence[str]
Asked = str | Callable[..., Any]

_MARK = re.compile(r"\[(\d+(?:, ?\d+)*)\]")


class Statistics(dict[str, float]):
    """A metric's numbers by name. `units` are the scores of the units and statements behind them."""

    def __init__(self, scores: Scores) -> None:
        super().__init__(scores.values)
        self.units = scores.units


def score(
    summary: str | Sequence[str | Mapping[str, Any]],
    metrics: Asked | Sequence[Asked] | Mapping[Any, Mapping[str, Any]] | None = None,
    *,
    references: Texts = (),
    units: str | Sequence[str | Mapping[str, Any]] = (),
    documents: Texts | Mapping[str, str] = (),
    evidence: Texts = (),
    question: str = "",
    words: int | None = None,
) -> dict[str, Statistics]:
    """Each metric's statistics. By default, of those of an experiment's metrics that the inputs allow.

    `metrics` are names or plain functions, or a dict from them to their parameters.
    A line may be `{"text", "citations"}`, or cite with marks like `[2]`; documents in a list are numbered from 1.
    A unit may be `{"text", "weight"}`. `evidence` quotes the documents. With `words`, the summary is cut first.
    """
    check_word_limit(words)
    texts = _texts("documents", list(documents.values()) if isinstance(documents, Mapping) else documents)
    ids = list(map(str, documents if isinstance(documents, Mapping) else range(1, len(texts) + 1)))
    topic = _topic(
        _texts("question", question)[0] if question else "",
        tuple(filter(str.strip, _texts("references", references))),
        tuple(_units(units)),
        texts,
        tuple(filter(str.strip, _texts("evidence", evidence))),
    )
    candidate = _candidate(summary, ids, words)
    if metrics is None:
        metrics = [name for name in DEFAULT_METRICS if METRICS[name].can_score(vars(topic))]
        if not metrics:
            raise UsageError("There is nothing to score against: give references, units or documents")
    results = {}
    named: dict[str, Asked] = {}
    for asked in [metrics] if isinstance(metrics, str) or callable(metrics) else metrics:
        name, metric = _declared(asked)
        metric.check_installed(name)
        if not metric.can_score(vars(topic)):
            raise UsageError(f"The metric {name} needs {metric.requirement}")
        if named.setdefault(name, asked) != asked:
            raise UsageError(f"Two metrics are called {name}; give each function a name of its own")
        if metric is METRICS["rouge"]:
            _warn_unless_latin(candidate.text, *topic.references)
        found = metric(candidate, topic, **(metrics[asked] if isinstance(metrics, Mapping) else {}))
        if isinstance(found, Scores):
            results[name] = Statistics(found)
        elif found is not None:
            results |= {each: Statistics(found[each]) for each in ([name] if name in found else found)}
    return results


def rouge(
    summary: str | Sequence[str],
    references: str | Sequence[str],
    *,
    metrics: str | Sequence[str] = rouge_names.METRICS,
    words: int | None = None,
    stemming: bool = True,
    exceptions: bool = True,
    split_prose: bool = True,
) -> dict[str, "Score"]:
    """Recall, precision and F1 by metric. Texts are prose, or have a sentence a line or an item of a list.

    With `words`, the summary is cut first.
    """
    from qfsdb.metrics.rouge.scorer import Scorer  # numba is slow to import

    check_word_limit(words)
    summary = "\n".join(as_strings(summary))
    references = as_strings(references)
    if not all(isinstance(each, str) for each in references):
        raise UsageError("each reference must be a string")
    _warn_unless_latin(summary, *references)
    scorer = Scorer(references, stemming=stemming, exceptions=exceptions, split_prose=split_prose)
    return scorer.score(cut(summary, words) if words else summary, as_strings(metrics))


def _warn_unless_latin(*texts: str) -> None:
    if any(map(lacks_latin, texts)):
        warnings.warn("ROUGE finds no tokens in text without Latin letters, which scores 0", stacklevel=3)


def _declared(metric: Asked) -> tuple[str, Metric]:
    """The name and declaration of a function, or of a metric of qfsdb's or an installed package's."""
    from qfsdb.experiments.catalog import Catalog, family_of
    from qfsdb.experiments.plugins import metric_of

    if callable(metric):
        return getattr(metric, "__name__", "metric"), metric_of(metric)
    return metric, Catalog().find("metric", family_of(metric))


# A caller scores one system after another against the same references.
@lru_cache(4)
def _topic(
    question: str,
    references: tuple[str, ...],
    units: tuple[Unit, ...],
    documents: tuple[str, ...],
    quotes: tuple[str, ...],
) -> ScoringTopic:
    from qfsdb.metrics.evidence import marked_sentences

    topic = ScoringTopic(question, references, units, documents)
    for quote in quotes:
        holders = [at for at, text in enumerate(documents) if one_line(quote) in one_line(text)]
        if not holders:
            raise UsageError(f"The evidence {quoted(quote)} is not in the documents, word for word")
        passages = [(at, 0, documents[at].count("\n"), quote) for at in holders]
        topic.evidence |= marked_sentences(topic.parsed_documents, passages)
    return topic


def _texts(name: str, given: Texts | None) -> tuple[str, ...]:
    texts = _items(name, given)
    if not all(isinstance(each, str) for each in texts):
        raise UsageError(f"{name} must be a string or a list of strings")
    return tuple(map(clean, texts))


def _items(name: str, given: Any) -> list[Any]:
    if isinstance(given, str | Mapping):
        return [given]
    if given is not None and not isinstance(given, Iterable):
        raise UsageError(f"{name} must be a string or a list, not {given!r}")
    return [] if given is None else list(given)


def _objects(name: str, given: Any) -> Iterator[tuple[str, Mapping[str, Any]]]:
    """The text of each item, and its other keys."""
    for item in _items(name, given):
        fields = item if isinstance(item, Mapping) else {"text": item}
        if not isinstance(fields.get("text"), str):
            raise UsageError(f'{name} must be strings, or dicts with a "text"')
        yield clean(fields["text"]), fields


def _units(given: Any) -> Iterator[Unit]:
    for text, fields in _objects("units", given):
        weight = fields.get("weight", 1)
        if not (isinstance(weight, Real) and 0 < float(weight) < math.inf):
            raise UsageError(
                f"The weight of the unit {quoted(text)} must be a number above 0, not {weight!r}"
            )
        if text.strip():
            yield Unit(text, float(weight))


def _candidate(summary: Any, ids: list[str], words: int | None) -> Candidate:
    lines = []
    for text, fields in _objects("the summary's lines", summary):
        given = fields.get("citations")
        for line in text.split("\n"):
            marks = (
                re.findall(r"\d+", " ".join(_MARK.findall(line)))
                if given is None or not line.strip()
                else given
            )
            cited = tuple(dict.fromkeys(map(str, [marks] if isinstance(marks, int | str) else marks)))
            lines.append(
                Line(line, documents=tuple(ids.index(each) for each in cited if each in ids), citations=cited)
            )
    text = "\n".join(line.text for line in lines)
    text = cut(text, words) if words else text
    return Candidate(
        text, tuple(replace(line, text=kept) for line, kept in zip(lines, text.split("\n"))), limit=words
    )
