"""Summarizers:

    summarize(task: Task, **parameters) -> Summary
    train(examples: Sequence[Example], *, seed, **training) -> model    if it has a trainer

A system named `MEASURE+LEARNER` is `ranking`, whose model comes from a learner.
"""

from dataclasses import dataclass

from qfsdb.registry import CHAT, Method, Parameter
from qfsdb.resources import embedding_model_identity


@dataclass(frozen=True)
class Summarizer(Method):
    """`features` names the groups that it reads. A true `smoothing` parameter implies that need."""

    features: tuple[str, ...] = ()
    trainer: Method | None = None
    sees_references: bool = False


SELECTION = {
    "min_words": Parameter(8, at_least=1),
    "max_similarity": Parameter(0.7, above=0, at_most=1),
    "smoothing": Parameter(False),
}

COVERAGE = {
    "min_words": Parameter(5, at_least=1),
    "max_similarity": Parameter(0.6, above=0, at_most=1),
    "smoothing": Parameter(True),
    "candidates": Parameter(160, at_least=1, at_most=2000),
    "compression": Parameter(0.15, above=0),
    "fill": Parameter(False),
}
COVERAGE_FEATURES = ("style", "relevance", "embedding")

SUMMARIZERS = {
    "lead": Summarizer(
        "qfsdb.summarizers.baselines:lead",
        SELECTION,
        description="The opening sentences of the newest documents",
    ),
    "random": Summarizer(
        "qfsdb.summarizers.baselines:random",
        {**SELECTION, "seed": Parameter(0, at_least=0)},
        description="Sentences in a seeded random order",
    ),
    "query-cosine": Summarizer(
        "qfsdb.summarizers.baselines:query_cosine",
        SELECTION,
        description="The sentences nearest to the question by TF-IDF cosine",
    ),
    "ranking": Summarizer(
        "qfsdb.summarizers.ranking:summarize",
        SELECTION,
        description="Paper 1: a learner ranks sentences, trained on a measure's labels",
    ),
    "harmonic-transductive": Summarizer(
        "qfsdb.summarizers.transductive:summarize",
        {**SELECTION, "leak": Parameter(1.0, above=0), "neighbours": Parameter(10, at_least=1)},
        sees_references=True,
        description="Paper 1's label propagation from the topic's own references",
    ),
    "matching": Summarizer(
        "qfsdb.summarizers.matching:summarize",
        {
            **SELECTION,
            "smoothing": Parameter(True),
            "fill": Parameter(True),
            "question_types": Parameter(False),
            "granularity": Parameter(False),
        },
        description="Paper 2: the sentences closest to each of the question's statements",
    ),
    "biased-lexrank": Summarizer(
        "qfsdb.summarizers.lexrank:summarize",
        {**SELECTION, "bias": Parameter(0.7, at_least=0.01, at_most=1)},
        description="A random walk over similar sentences that restarts near the question",
    ),
    "coverage": Summarizer(
        "qfsdb.summarizers.coverage.trained:summarize",
        {**COVERAGE, "compression": Parameter(1.0, above=0)},
        version=embedding_model_identity(),
        features=COVERAGE_FEATURES,
        trainer=Method(
            "qfsdb.summarizers.coverage.training:train",
            {"max_topics": Parameter(600, at_least=1)},
            needs=("smoothing",),
            version=embedding_model_identity(),
        ),
        description="Covers the bigrams that trained models expect in the references",
    ),
    "coverage-untrained": Summarizer(
        "qfsdb.summarizers.coverage.untrained:summarize",
        COVERAGE,
        version=embedding_model_identity(),
        features=COVERAGE_FEATURES,
        description="Covers the bigrams of relevant, central sentences, with no training",
    ),
    "llm": Summarizer(
        "qfsdb.summarizers.llm.writing:summarize",
        {
            **CHAT,
            "prompt": Parameter("default"),
            "context": Parameter("all"),
            "context_words": Parameter(1000, at_least=1, at_most=1_000_000),
            "samples": Parameter(1, at_least=1, at_most=100),
            "sample": Parameter(1, at_least=1),
        },
        reads=("question", "title"),
        description="A chat model writes, with citations, from all the documents or another system's passages",
    ),
    "oracle": Summarizer(
        "qfsdb.summarizers.oracle:summarize",
        {
            "min_words": Parameter(6, at_least=1),
            "max_similarity": Parameter(1.0, above=0, at_most=1),
            "smoothing": Parameter(True),
            "candidates": Parameter(120, at_least=1, at_most=2000),
        },
        sees_references=True,
        description="The ceiling: covers the references' true bigrams",
    ),
}
SUMMARIZERS["answer"] = Summarizer(
    "qfsdb.summarizers.answer.system:summarize",
    {"smoothing": Parameter(False), "decline": Parameter(False)},
    features=(*COVERAGE_FEATURES, "reranker"),
    uses=(SUMMARIZERS["coverage-untrained"],),
    description="Quotes the passages that answer the question, or summarizes if the question is broad",
)
