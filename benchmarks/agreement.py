"""How far the metrics agree with people, measured through qfsdb's own commands.

`content` was fitted on these units, so `benchmarks.metric_fit` also cross-validates it. `content-nli` is measured on
topics that it was not fitted on. It and `support-nli` need the extra `models`, and take some minutes.
"""

import json
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from scipy.stats import pearsonr, spearmanr

from benchmarks.corpora import judged
from benchmarks.harness import data_parser
from benchmarks.metric_fit import faithfulness
from benchmarks.workbench import Workbench, workbench

# People judged the summaries whole.
WORDS = 100_000
SYSTEMS_A_TOPIC = 2


def load(bench: Workbench, collection: str, summaries: list[dict]) -> list[tuple[str, str]]:
    """Ingests the topics and imports the summaries. Returns each summary's topic and system, as they are stored."""
    topics: dict[str, str] = {}
    names = []
    for summary in summaries:
        topic = {
            "question": summary.get("question", "What happened?"),
            "documents": summary.get("documents", []),
        }
        topic["units"] = [unit["text"] for unit in summary.get("units", [])]
        name = topics.setdefault(json.dumps(topic), f"t{len(topics)}"), summary["system"].replace("/", "-")
        names.append((name[0], f"{name[1]}-again") if name in names else name)
    files = {
        "topics": [{"id": name, **json.loads(topic)} for topic, name in topics.items()],
        "summaries": [
            {"topic": topic, "system": system, "summary": summary["summary"]}
            for (topic, system), summary in zip(names, summaries)
        ],
    }
    for name, rows in files.items():
        (bench.folder / f"{name}.jsonl").write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    bench("ingest", bench.folder / "topics.jsonl", "--name", collection, "--words", WORDS)
    bench("import", "summaries", bench.folder / "summaries.jsonl", "--collection", collection)
    return names


def over_units(bench: Workbench, collection: str, summaries: list[dict], *metrics: str) -> Iterator[str]:
    names = load(bench, collection, summaries)
    people = [unit["people"] for summary in summaries for unit in summary["units"]]
    for metric in metrics:
        bench("score", "--metric", metric, "--collection", collection, "--workers", 1)
        values = defaultdict(list)
        for row in bench.query(
            "select topic, system, value from unit_scores "
            f"where collection = '{collection}' and metric = '{metric}' and kind = 'unit' order by position"
        ):
            values[row["topic"], row["system"]].append(row["value"])
        pearson = pearsonr([value for name in names for value in values[name]], people).statistic
        yield f"| `{metric}` | {collection} | Pearson over {len(people):,} units | {pearson:.3f} |"


def over_answers(bench: Workbench, collection: str, answers: list[dict], *metrics: str) -> Iterator[str]:
    names = load(bench, collection, answers)
    for metric in metrics:
        bench("score", "--metric", metric, "--collection", collection, "--workers", 1)
        rows = bench.query(f"select * from scores where collection = '{collection}' and metric = '{metric}'")
        values = {(row["topic"], row["system"]): row["value"] for row in rows}
        spearman = spearmanr([values[name] for name in names], list(map(faithfulness, answers))).statistic
        yield f"| `{metric}` | {collection} | Spearman over {len(names)} answers | {spearman:.3f} |"


def held_out_sample(summaries: list[dict]) -> list[dict]:
    """Of every other topic, counted from the second by name, the summaries of systems taken in turn."""
    topics = sorted({summary["topic"] for summary in summaries})[1::2]
    systems = sorted({summary["system"] for summary in summaries})
    turns = enumerate(topic for topic in topics for _ in range(SYSTEMS_A_TOPIC))
    wanted = {(topic, systems[turn % len(systems)]) for turn, topic in turns}
    return [summary for summary in summaries if (summary["topic"], summary["system"]) in wanted]


def rows(bench: Workbench, data: Path, models: bool) -> Iterator[str]:
    news = judged(data, "realsumm")
    yield from over_units(bench, "haystack", judged(data, "haystack"), "content")
    yield from over_units(bench, "realsumm", news, "content")
    yield from over_answers(
        bench, "mtrag", judged(data, "mtrag"), "support", *(["support-nli"] if models else [])
    )
    if models:
        yield from over_units(bench, "realsumm-sample", held_out_sample(news), "content", "content-nli")


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--no-models", action="store_true", help="leave out the entailment metrics")
    arguments = parser.parse_args()
    print("| Metric | Set | Figure | Agreement |\n|---|---|---|---|")
    with workbench() as bench:
        for row in rows(bench, arguments.data, not arguments.no_models):
            print(row, flush=True)


if __name__ == "__main__":
    main()
