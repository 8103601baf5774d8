"""Ingesting a large Parquet file."""

import random
from collections.abc import Iterator

import pyarrow as pa
from pyarrow import parquet

from benchmarks.harness import Row
from benchmarks.scale import grown
from benchmarks.setting import Setting
from benchmarks.workbench import Timed, workbench

TOPICS = 2_000
_SCHEMA = pa.schema(
    {"query": pa.string(), "context": pa.list_(pa.string()), "answer": pa.string(), "domain": pa.string()}
)


def rows(setting: Setting) -> Iterator[Row]:
    """Topics of three 250-word documents and a 50-word reference, with no two alike: 4.4 kB of text each."""
    words = [word for topic in setting.stories for word in topic.documents[0].text.split()]
    count = TOPICS // setting.shrink
    small, large = _ingested(words, count), _ingested(words, 10 * count)
    yield grown(f"`ingest`, {10 * count:,} topics from Parquet", large, f"{count:,} topics", small)


def _ingested(words: list[str], topics: int) -> Timed:
    chance = random.Random(0)

    def text(length: int) -> str:
        return " ".join(chance.choices(words, k=length))

    def topic(number: int) -> dict[str, object]:
        context = [text(250) for _ in range(3)]
        return {"query": text(10), "context": context, "answer": text(50), "domain": f"d{number % 7}"}

    with workbench() as bench:
        path = bench.folder / "topics.parquet"
        # One row group, as pandas would write, is the hardest to read in batches.
        parquet.write_table(pa.Table.from_pylist(list(map(topic, range(topics))), _SCHEMA), path)
        bench("sql", "select 1")
        return bench("ingest", path)
