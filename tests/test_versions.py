"""A method or stage whose output changes must get a new version, or stored results would pass for current.

After raising a `VERSION`, record the new outputs with `python -m tests.test_versions`.
"""

import json
import sys
import zlib
from dataclasses import asdict, is_dataclass
from functools import cache, partial
from pathlib import Path

import numpy as np
import pytest

from qfsdb.base import imports
from qfsdb.corpora.reading import read_corpora
from qfsdb.features import FEATURE_GROUPS
from qfsdb.features.table import FeatureTable
from qfsdb.learners import LEARNERS
from qfsdb.learners.labelled import FittedLearner, LabelledTopic
from qfsdb.metrics import METRICS
from qfsdb.metrics.values import Candidate, ScoringTopic
from qfsdb.pipeline import requests
from qfsdb.registry import Method
from qfsdb.resources.shipped import shipped
from qfsdb.similarity import CUTS, MEASURES
from qfsdb.similarity.labels import label
from qfsdb.summarizers import SUMMARIZERS
from qfsdb.summarizers.smoothing import smooth
from qfsdb.summarizers.summary import Example, Line, Task
from qfsdb.text.embeddings import sentence_vectors
from qfsdb.text.parsed import DocumentSet, ParsedDocument, ParsedTopic
from qfsdb.text.parser import parse
from qfsdb.text.reformulation import statements
from qfsdb.text.senses import word_senses
from qfsdb.text.structures import structures_of

RECORDED = Path(__file__).with_name("versions.json")
# These need a chat model or the `models` extra.
UNRECORDED = {"llm", "judge", *(name for name, metric in METRICS.items() if metric.needs_models)}
WORDS = 80


def parsed(*texts):
    return DocumentSet([ParsedDocument(parse(each)) for each in texts])


@cache
def demo(number=0):
    """A topic of the demo as it was read, then parsed, and its parsed references."""
    topic = list(read_corpora([shipped("demo")])[0].topics)[number]
    documents = [ParsedDocument(parse(d.text), d.title, d.source, d.date) for d in topic.documents]
    references = parsed(*(each.text for each in topic.references))
    return topic, ParsedTopic(parsed(topic.title, topic.question), DocumentSet(documents)), references


def features(topic, groups):
    return FeatureTable.of(
        FEATURE_GROUPS[name](topic.documents if FEATURE_GROUPS[name].question_free else topic)
        for name in groups
    )


@cache
def fixed():
    """Inputs that no method decides, so that each method answers for itself alone."""
    values = np.random.default_rng(0).random((len(demo()[1].documents), 4), dtype=np.float32)
    labelled = LabelledTopic(
        values, values[:, 0] * values[:, 1], (5 * values[:, 0]).astype(int), demo()[1].documents.bounds
    )
    return FeatureTable(tuple("abcd"), values), labelled


def learned(learner):
    _, labelled = fixed()
    model = learner.load().fit([labelled], seed=0, **learner.resolve({}))
    return FittedLearner(learner, model).predict(labelled.features, labelled.bounds)


def summarized(summarizer):
    _, topic, references = demo()
    table, model = features(topic, summarizer.features) if summarizer.features else fixed()[0], _First()
    if summarizer.trainer:
        examples = [
            Example(t, features(t, summarizer.features), r, n)
            for n, (_, t, r) in enumerate(map(demo, (1, 2)))
        ]
        model = summarizer.trainer.load()(examples, seed=0, **summarizer.trainer.resolve({}))
    matches = fixed()[0].values[:, : len(statements(topic))]
    summary = summarizer(Task(topic, WORDS, table, model, matches, references))
    # Integer kernels round differently on other processors, which can turn a near tie between sentences.
    return summary.scores if uses_a_network(summarizer) else (summary.scores, summary.text)


class _First:
    def predict(self, values, bounds):
        return values[:, 0]


def scored(metric):
    raw, topic, _ = demo()
    texts = tuple(each.text for each in raw.references)
    lines = [
        Line(topic.documents.sentences[3].text, (3,)),
        *(Line(line, (0,)) for line in texts[0].splitlines()),
    ]
    scoring = ScoringTopic(
        raw.question, texts[1:], (), tuple(d.text for d in raw.documents), frozenset(range(6))
    )
    return metric(Candidate("\n".join(line.text for line in lines), tuple(lines)), scoring)


def with_inputs(summarizer):
    """A summarizer's key also holds those of its features, its trainer and the embeddings."""
    trainer = (summarizer.trainer,) if summarizer.trainer else ()
    return Method(
        summarizer.target, uses=(summarizer, *trainer, *(FEATURE_GROUPS[g] for g in summarizer.features))
    )


def uses_a_network(method):
    return bool(
        {"qfsdb.text.embeddings", "qfsdb.backends.reranker"} & modules_of(method)
        or getattr(method, "features", ())
    )


def modules_of(method):
    own = imports.imported_by([method.target.partition(":")[0]])
    return own.union(*map(modules_of, method.uses))


CASES = {
    "parse": (Method(requests.Parse.modules[0]), lambda: demo()[1].documents.sentences),
    "embeddings": (Method(requests.Embed.modules[0]), lambda: sentence_vectors(demo()[1].documents)),
    "smoothing": (
        Method(requests.Smooth.modules[0]),
        lambda: [smooth(d) for n in range(3) for d in demo(n)[1].documents.documents],
    ),
    "structures": (Method(requests.Structures.modules[0]), lambda: list(structures_of(demo()[1].documents))),
    "senses": (Method(requests.Senses.modules[0]), lambda: word_senses(demo()[1].documents)),
    "statements": (
        Method(requests.Statements.modules[0]),
        lambda: [statements(demo(n)[1]).sentences for n in range(3)],
    ),
    "labels": (
        Method(requests.Labels.modules[0]),
        lambda: label(fixed()[0].values, np.array([0, 1, 4]), cuts=CUTS),
    ),
    **{f"measure {n}": (m, lambda m=m: m(demo()[1].documents, demo()[1].query)) for n, m in MEASURES.items()},
    **{f"features {n}": (m, lambda n=n: features(demo()[1], [n])) for n, m in FEATURE_GROUPS.items()},
    **{f"learner {n}": (m, partial(learned, m)) for n, m in LEARNERS.items()},
    **{
        f"summarizer {n}": (with_inputs(m), partial(summarized, m))
        for n, m in SUMMARIZERS.items()
        if n not in UNRECORDED
    },
    **{f"metric {n}": (m, partial(scored, m)) for n, m in METRICS.items() if n not in UNRECORDED},
}


def flattened(value):
    if is_dataclass(value):
        value = asdict(value)
    if isinstance(value, np.ndarray):
        value = value.ravel().tolist()
    if isinstance(value, dict):
        value = sorted(value.items())
    return (
        [leaf for item in value for leaf in flattened(item)] if isinstance(value, list | tuple) else [value]
    )


def digest(output):
    """A checksum of all that is exact, and three weighted means of the sizes of the floats."""
    leaves = flattened(output)
    floats = np.abs([0.0, *(each for each in leaves if isinstance(each, float))])
    weights = np.random.default_rng(0).random((3, len(floats))) ** 8
    exact = repr([each for each in leaves if not isinstance(each, float)])
    return [
        zlib.crc32(exact.encode()),
        *(float(f"{each:.6g}") for each in weights @ floats / weights.sum(axis=1)),
    ]


def version_of(method):
    return f"{method.derived_version} {json.dumps(method.resolve({}))}"


def is_same(method, new, old):
    return new[0] == old[0] and new[1:] == pytest.approx(
        old[1:], rel=0.03 if uses_a_network(method) else 2e-3
    )


@pytest.mark.parametrize("name", CASES)
def test_an_output_changes_only_with_its_version(name):
    method, compute = CASES[name]
    version, recorded = json.loads(RECORDED.read_text())[name]
    assert version == version_of(method), "record its new version: python -m tests.test_versions"
    assert is_same(method, digest(compute()), recorded), "raise the VERSION of the module that you changed"


def test_a_version_follows_the_modules_and_methods_behind_it(monkeypatch):
    def versions():
        return {
            name: Method(m.target, uses=tuple(Method(u.target) for u in m.uses)).derived_version
            for name, m in watched.items()
        }

    watched = {"lead": SUMMARIZERS["lead"], "syntax": FEATURE_GROUPS["syntax"], "tfidf": MEASURES["tfidf"]}
    scan, before = imports._scan, versions()
    for module, changed in {"summarizers.selection": ["lead"], "similarity.tree_kernels": ["syntax"]}.items():
        raised = f"qfsdb.{module}"
        monkeypatch.setattr(
            imports,
            "_scan",
            lambda name, raised=raised: (99, scan(name)[1]) if name == raised else scan(name),
        )
        assert [name for name, version in versions().items() if version != before[name]] == changed


if __name__ == "__main__":
    old = json.loads(RECORDED.read_text()) if RECORDED.exists() else {}
    new = {name: [version_of(method), digest(compute())] for name, (method, compute) in CASES.items()}
    for name in new.keys() & old.keys():
        if new[name][0] == old[name][0] and not is_same(CASES[name][0], new[name][1], old[name][1]):
            sys.exit(
                f"{name} has changed and its version has not: raise the VERSION of the module that you changed"
            )
    lines = (f" {json.dumps(name)}: {json.dumps(held)}" for name, held in new.items())
    RECORDED.write_text("{\n" + ",\n".join(lines) + "\n}\n")
