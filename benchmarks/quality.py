"""The quality tables. Models are trained on each train split; MEDIQA, which has none, is cross-validated.

Uses the database of QFSDB_HOME or QFSDB_URL. A second run there computes only what has changed since the first.
"""

import logging
import multiprocessing
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from importlib.metadata import version
from itertools import repeat
from pathlib import Path
from statistics import fmean

import numpy as np

import qfsdb
from benchmarks.harness import data_parser
from benchmarks.peers import lexrank_order
from qfsdb.base.imports import module_versions
from qfsdb.base.keys import content_key
from qfsdb.pipeline.completion import RunReport
from qfsdb.resources.shipped import shipped
from qfsdb.store.catalog import require_collection
from qfsdb.store.collections import whole_topics
from qfsdb.store.database import Database
from qfsdb.summarizers import SUMMARIZERS
from qfsdb.summarizers.selection import select
from qfsdb.text.parsed import DocumentSet, ParsedDocument
from qfsdb.text.parser import parse

STORIES, MEETINGS, HEALTH = "squality-dev", "qmsum-val", "mediqa-validation"
TITLES = {STORIES: "SQuALITY dev", MEETINGS: "QMSum val", HEALTH: "MEDIQA"}
TRAINING = {STORIES: ["squality-train"], MEETINGS: ["qmsum-train"], HEALTH: []}
CELL = {"rouge-2-pooled": "**{:.2f}**", "content": "{:.1f}", "support": "{:.0f}", "evidence": "{:.1f}"}
CLAIMS = ("tree-distance-gapless", "bag-of-words", "tree-distance-extended")
# Named for what its summaries depend on, so that they are made again when that changes.
SUMY = "sumy-" + content_key([version("sumy"), module_versions([select.__module__, parse.__module__])])[:8]

_log = logging.getLogger("benchmarks")


def systems() -> Iterator[str]:
    _run_everywhere("default", "untrained")
    for test in TITLES:
        if not _results(["imported"], test, "rouge-2").get(SUMY):
            _import_sumy(test)
        _run("imported", test=test)
    experiments = ["default", "untrained", "imported"]
    _check(qfsdb.evaluate("evidence", collection=MEETINGS, experiment=experiments))
    scores = _results(experiments, STORIES, "rouge-2-pooled")
    names = sorted(
        (name for name, row in scores.items() if name == SUMY or row["experiment"] != "imported"),
        key=lambda name: (scores[name]["sees_references"], scores[name]["f1"]),
    )
    labels = {
        name: f"`{name}`" + (", which sees references" if scores[name]["sees_references"] else "")
        for name in names
    }
    labels[SUMY] = "sumy's LexRank, which ignores the question"
    with Database().connect() as connection:
        titles = [
            f"{title}, {require_collection(connection, test).words} words" for test, title in TITLES.items()
        ]
    yield _table(["System", *titles], _scored(labels, experiments))


def paper_1() -> Iterator[str]:
    with tempfile.TemporaryDirectory() as folder:
        for name in ("annotation-grid", "ablation"):  # by ROUGE alone, since their other scores are not shown
            path = Path(folder, f"{name}.toml")
            path.write_text('metrics = ["rouge"]\n' + (shipped("jobs") / path.name).read_text())
            _run(path, train=TRAINING[STORIES], test=STORIES)
    recall = {
        name: 100 * row["recall"] for name, row in _results(["annotation-grid"], STORIES, "rouge-2").items()
    }
    learners = ("svm", "logistic", "svr", "bagging", "gp", "crf")
    grid = {
        measure: [recall.pop(f"{measure}+{learner}") for learner in learners]
        for measure in {name.partition("+")[0] for name in recall if "+" in name}
    }
    best_first = sorted(grid, key=lambda measure: -fmean(grid[measure]))
    rows = ([f"`{measure}`", *(f"{each:.2f}" for each in grid[measure])] for measure in best_first)
    yield _table(["Measure", *learners], rows, "---:")
    yield "Beside the grid: " + ", ".join(f"`{name}` {value:.2f}" for name, value in recall.items())
    tests = qfsdb.compare(
        collection=STORIES, experiment="annotation-grid", baseline="random", metric="rouge-2:recall"
    )
    doubtful = [
        row["system"]
        for row in tests
        if row["p"] is not None and (row["p_holm"] >= 0.01 or row["difference"] < 0)
    ]
    yield f"Not above `random` with p < 0.01 after Holm's correction: {', '.join(doubtful) or 'none'}"
    ablated = _results(["ablation"], STORIES, "rouge-2-pooled")
    yield "`ablation`, pooled F1: " + ", ".join(
        f"`{name}` {100 * row['f1']:.2f}" for name, row in ablated.items()
    )


def paper_2() -> Iterator[str]:
    _run_everywhere("tree-distance")
    _check(qfsdb.evaluate("evidence", collection=MEETINGS, experiment="tree-distance"))
    names = [name for name in _results(["tree-distance"], STORIES, "rouge-2") if name != "lead"]
    labels = {name: f"`{name}`" for name in sorted(names, key=lambda name: not name.startswith("tree"))}
    yield _table(["Variant of `tree-distance`", *TITLES.values()], _scored(labels, ["tree-distance"]))

    def against_paper(name: str, test: str) -> str:
        rows = qfsdb.compare(["tree-distance", name], collection=test, experiment="tree-distance")
        return next(
            f"{100 * row['difference']:+.2f}, p = {row['p']:.4f}" for row in rows if row["system"] == name
        )

    rows = ([f"`{name}`", *(against_paper(name, test) for test in TITLES)] for name in CLAIMS)
    yield _table(["ROUGE-2 F1 against `tree-distance`", *TITLES.values()], rows)


PARTS = {"systems": systems, "paper-1": paper_1, "paper-2": paper_2}


def _results(experiments: list[str], collection: str, metric: str) -> dict[str, dict]:
    query = (
        "select * from results where experiment = any(%s) and collection = %s and metric = %s order by system"
    )
    return {row["system"]: row for row in qfsdb.query(query, [experiments, collection, metric])}


def _scored(labels: dict[str, str], experiments: list[str]) -> Iterator[list[str]]:
    scores = {(test, metric): _results(experiments, test, metric) for test in TITLES for metric in CELL}

    def cell(name: str, test: str) -> str:
        found = ((form, scores[test, metric].get(name, {}).get("f1")) for metric, form in CELL.items())
        return " / ".join(form.format(100 * value) for form, value in found if value is not None)

    return ([label, *(cell(name, test) for test in TITLES)] for name, label in labels.items())


def _table(header: Sequence[str], rows: Iterable[Sequence[str]], alignment: str = "---") -> str:
    first, *others = (f"| {' | '.join(row)} |" for row in (header, *rows))
    return "\n".join([first, "|---|" + f"{alignment}|" * (len(header) - 1), *others])


def _run_everywhere(*experiments: str) -> None:
    for test, train in TRAINING.items():
        for experiment in experiments:
            _run(experiment, train=train, test=test)


def _run(experiment: str | Path, **split: object) -> None:
    report = qfsdb.run(experiment, progress=False, **split)
    _log.info("%s on %s took %.0f s", Path(experiment).stem, split["test"], report.seconds)
    _check(report)


def _check(report: RunReport) -> None:
    assert not report.failures, report.failures[0].error


def _sumy_summary(texts: Sequence[str], words: int) -> str:
    """sumy ranks the same sentences, and its ranking goes through the same selection as our baselines'."""
    documents = DocumentSet([ParsedDocument(parse(text)) for text in texts])
    ranks = np.argsort(lexrank_order([each.text for each in documents.sentences]))
    return select(documents, -ranks.astype(float), words, **SUMMARIZERS["lead"].resolve({})).text


def _import_sumy(name: str) -> None:
    with Database().connect() as connection:
        collection = require_collection(connection, name)
        topics = whole_topics(connection, collection)
    texts = {topic.id: tuple(dict.fromkeys(each.text for each in topic.documents)) for topic in topics}
    distinct = list(set(texts.values()))
    with ProcessPoolExecutor(mp_context=multiprocessing.get_context("spawn")) as pool:
        summaries = dict(zip(distinct, pool.map(_sumy_summary, distinct, repeat(collection.words))))
    rows = [{"topic": topic, "summary": summaries[own]} for topic, own in texts.items()]
    qfsdb.import_summaries(rows, collection=name, system=SUMY, replace=True)


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS, help="print only these tables")
    given = parser.parse_args()
    _log.addHandler(logging.StreamHandler())
    _log.setLevel(logging.INFO)
    for each in qfsdb.ingest([given.data / name for name in ("squality", "qmsum", "mediqa")], replace=True):
        if each.outcome == "replaced" and each.name in TITLES:
            _import_sumy(each.name)
    for part in given.parts:
        for text in PARTS[part]():
            print(text, end="\n\n", flush=True)


if __name__ == "__main__":
    main()
