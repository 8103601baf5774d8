"""How time, memory and storage grow. Takes about twenty minutes on two cores."""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks import corpora
from benchmarks.commands import row
from benchmarks.harness import Row, main
from benchmarks.workbench import Timed, Workbench, workbench
from qfsdb.corpora.values import Topic

_ONE_TOPIC = (
    "sentence_texts",
    "sentence_tokens",
    "pair_scores",
    "sentence_labels",
    "sentence_features",
    "topic_results",
    "summary_texts",
)
_STORED = """
    select (select count(*) from documents) as documents, (select count(*) from sentences) as sentences,
           sum(greatest(reltuples, 0))::bigint as rows, round(sum(pg_total_relation_size(oid)) / 1e6) as megabytes
    from pg_class where relkind = 'r' and relnamespace = 'public'::regnamespace"""
_TARGET = "at most 12x its time; 2 GB"


def rows(data: Path) -> Iterator[Row]:
    """Ten times the topics, and ten times the sentences in a topic."""
    topics = corpora.stories(data, "train", "dev")
    yield from _many_sentences(topics)
    yield from _many_topics(topics)


def _many_sentences(topics: Sequence[Topic]) -> Iterator[Row]:
    def default_on(sentences: int, questions: int) -> Timed:
        with workbench() as bench:
            bench("ingest", corpora.as_duc(topics[-10:], bench.folder / "training"))
            files = corpora.as_text_files(corpora.retold(topics[:-10], 5), sentences, bench.folder / "files")
            asked = bench.folder / "questions.txt"
            asked.write_text("\n".join(list(dict.fromkeys(each.question for each in topics))[:questions]))
            return bench("ingest", files, "--questions", asked) + bench("jobs", "run", "--train", "training")

    yield row(
        "one topic of 20,000 sentences", default_on(20_000, 1), _TARGET, "2,000", default_on(2_000, 1).seconds
    )
    yield row("30 questions over 100,000 sentences", default_on(100_000, 30), "2 GB")


def _many_topics(topics: Sequence[Topic]) -> Iterator[Row]:
    with workbench() as usual, workbench() as large:
        before, after = _default(usual, topics), _default(large, corpora.retold(topics, 10))
        yield row("750 topics", after, _TARGET, "75 topics", before.seconds)
        yield row("`jobs run` with nothing to do, 750 topics", large("jobs", "run"))
        yield row("`results`, 750 topics", large.best_of_three("results"))
        yield row("`compare`, 750 topics", large("compare"))
        yield row(
            "the slowest view for one of 750 topics",
            _one_topic(large),
            "no slower",
            "one of 75",
            _one_topic(usual).seconds,
        )


def _default(bench: Workbench, topics: Sequence[Topic]) -> Timed:
    taken = bench("ingest", corpora.as_duc(topics, bench.folder / "tree"), "--name", "duc2007") + bench(
        "jobs", "run"
    )
    print(f"stored after {len(topics)} topics: {bench.query(_STORED)[0]}", file=sys.stderr)
    return taken


def _one_topic(bench: Workbench) -> Timed:
    queries = (
        f"select count(*) from {view} where collection = 'duc2007' and topic = 'D0742A'"
        for view in _ONE_TOPIC
    )
    return max((bench.best_of_three("sql", query) for query in queries), key=lambda each: each.seconds)


if __name__ == "__main__":
    main(rows)
