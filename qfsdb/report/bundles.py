"""`export bundle`: results to publish or to hand to a co-author. `corpora.bundle` describes the file."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from qfsdb.analysis import naming
from qfsdb.analysis.measures import USAGE
from qfsdb.analysis.slices import slices_of
from qfsdb.base.arguments import AnyPath, Names, as_names
from qfsdb.base.keys import text_key
from qfsdb.base.version import __version__
from qfsdb.corpora.bundle import LAYOUT
from qfsdb.report.output import write_text
from qfsdb.store.catalog import BUNDLE_KEY, all_collections, collection_secrets, topic_entries
from qfsdb.store.database import Database
from qfsdb.store.plain_sql import Reader, rows_of
from qfsdb.store.records import StoredCollection
from qfsdb.store.results import NamedRun, matching_runs, selection, text_fingerprints, uncut_scores, view_rows

_ALIAS = re.compile("rater-[0-9a-f]{12}")
_SETTINGS = """experiment, system, collection, summarizer, measure, learner, features, split, trained_on, word_limit,
               parameters, scorer, sees_references, versions, (SELECT key FROM runs WHERE id = run_id)"""


def export_bundle(
    database: Database,
    path: AnyPath | None = None,
    *,
    collection: Names | None = None,
    experiment: Names | None = None,
    by: Names | None = None,
) -> None:
    """Writes names, settings and numbers, and no rater's name or word of any text.

    Topics' metadata may be such text, so only the keys in `by` are written. Without `path`, to standard output.
    """
    with database.snapshot() as connection:
        runs = matching_runs(connection, collection, experiment)
        naming.require_finished(naming.all_systems(runs))
        tested, keys = {run.collection for run in runs}, as_names(by)
        for key in keys:
            slices_of(connection, tested, key)  # refuses one that `--by` could not use
        rows = view_rows(connection, "experiment_runs", _SETTINGS, runs)
        settings = {(row["experiment"], row["system"], row["collection"]): row for row in rows}
        trained_on = {name for row in rows for name in row["trained_on"]}
        secrets = collection_secrets(connection)
        collections = [
            _collection(connection, each, keys if each.name in tested else None)
            for each in all_collections(connection)
            if each.name in tested | trained_on
        ]

        def pieces() -> Iterator[str]:
            """A run at a time, to bound the memory."""
            yield json.dumps(
                {"qfsdb": __version__, "layout": LAYOUT, "collections": collections}
            ).removesuffix("}")
            for number, run in enumerate(runs):
                yield ", " if number else ', "runs": ['
                yield json.dumps(
                    _run(connection, run, settings.get(run.names, {}), secrets[run.collection]), default=str
                )
            yield "]}\n"

        write_text(None if path is None else Path(path), pieces())


def _collection(connection: Reader, stored: StoredCollection, keys: Sequence[str] | None) -> dict[str, Any]:
    """Without `keys`, it has no topics."""
    found: dict[str, Any] = {
        "name": stored.name,
        "hash": stored.key.removeprefix(BUNDLE_KEY),
        "format": stored.format,
        "words": stored.words,
    }
    if keys is not None:
        found["topics"] = {
            name: topic._asdict()
            | {"metadata": {k: v for k, v in (topic.metadata or {}).items() if k in keys}}
            for name, topic in topic_entries(connection, stored, metadata=bool(keys)).items()
        }
    return found


def _run(connection: Reader, run: NamedRun, settings: Mapping[str, Any], secret: str) -> dict[str, Any]:
    metrics = {name: each for (kind, name), each in sorted(run.measures.items()) if kind == "metric"}
    signatures = {name: each.signature for name, each in metrics.items()}
    families: dict[str, dict[str, Any]] = {}
    for name, each in metrics.items():
        if each.family:
            new = {"metrics": [], "higher_is_better": each.higher_is_better, "topics": each.topics}
            families.setdefault(each.family, new)["metrics"].append(name)
    topics = _topics(connection, run, secret)
    if used := _add_usage(connection, run, topics, [name for name in USAGE if name not in metrics]):
        signatures |= dict.fromkeys(used, "the total for a summary")
        families["(usage)"] = {"metrics": used, "higher_is_better": False, "topics": len(topics)}
    return {
        **dict(zip(("experiment", "system", "collection"), run.names)),
        **settings,
        "metrics": signatures,
        "families": families,
        "lower_is_better": [
            name for name, each in metrics.items() if not (each.family or each.higher_is_better)
        ],
        "models": _records(
            connection, run, "fitted_models", "fold, settings, feature_names, training_topics"
        ),
        "choices": _records(connection, run, "grid_choices", "fold, candidate, score, chosen"),
        "topics": topics,
    }


def _records(connection: Reader, run: NamedRun, view: str, columns: str) -> list[dict[str, Any]]:
    rows = rows_of(connection, f"{selection(view, columns, [run])} order by 1, 2")
    return [dict(zip(columns.split(", "), row)) for row in rows]


def _topics(connection: Reader, run: NamedRun, secret: str) -> dict[str, dict[str, Any]]:
    def rows(view: str, columns: str, order: str = "1, 2") -> list[tuple[Any, ...]]:
        return rows_of(connection, f"{selection(view, columns, [run])} order by {order}")

    topics: dict[str, dict[str, Any]] = defaultdict(lambda: {"words": None, "scores": {}, "in_run": False})
    for topic, words, fold in rows("summary_words", "topic, words, fold"):
        topics[topic] = {"fold": fold, "words": words, "scores": {}}
    for topic, fingerprint in text_fingerprints(connection, run).items():
        topics[topic]["hash"] = fingerprint
    for topic, metric, statistics, numbers, words in rows(
        "score_rows", "topic, metric, statistics, numbers, words"
    ):
        own = topics[topic]
        own["scores"][metric] = dict(zip(statistics, numbers))
        if words is not None and words != own["words"]:
            own.setdefault("lengths", {})[metric] = words
    marks = rows("summary_marks", "topic, criterion, rater, unit, rating, is_own, is_uncut", "1, 2, 3, 4")
    for topic, criterion, rater, unit, rating, is_own, _ in marks:
        # A content unit is corpus text.
        mark = {
            "criterion": criterion,
            "rater": _alias(rater, secret),
            "unit": unit and text_key(unit),
            "rating": rating,
            "own": is_own,
        }
        topics[topic].setdefault("ratings", []).append(mark)
    if rated_uncut := {topic for topic, *_, is_uncut in marks if is_uncut}:
        for topic, metric, statistics, numbers, words in uncut_scores(connection, run):
            if topic in rated_uncut:
                topics[topic].setdefault("uncut", {})[metric] = dict(zip(statistics, numbers))
                topics[topic]["uncut_words"] = words
    return dict(sorted(topics.items()))


def _alias(rater: str, secret: str) -> str:
    """The same in each bundle from one database, so that a later one adds no second rater. No guess can confirm it."""
    return rater if not rater or _ALIAS.fullmatch(rater) else f"rater-{text_key(secret + rater)[:12]}"


def _add_usage(
    connection: Reader, run: NamedRun, topics: Mapping[str, Any], names: Sequence[str]
) -> list[str]:
    """Adds what a chat model cost to the topics' scores, and returns the names that have any value."""
    used = {}
    if not run.is_chat:
        return []
    for topic, *values in rows_of(connection, selection("llm_usage", ", ".join(["topic", *names]), [run])):
        for name, value in zip(names, values):
            if value is not None:
                topics[topic]["scores"][name] = used[name] = {"value": float(value)}
    return list(used)
