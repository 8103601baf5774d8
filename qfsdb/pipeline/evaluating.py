"""`score`: adds metrics to the summaries that are stored, computed or imported."""

import logging
import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from qfsdb.base.arguments import Names, as_strings
from qfsdb.base.errors import UsageError
from qfsdb.base.messages import listed
from qfsdb.experiments.catalog import Catalog, family_of
from qfsdb.experiments.file import MetricEntry, metric_entry
from qfsdb.experiments.grids import metrics_of
from qfsdb.experiments.loading import Experiment
from qfsdb.experiments.systems import HUMAN, NamedMetric
from qfsdb.pipeline import remarks
from qfsdb.pipeline.completion import RunReport, complete, run_options
from qfsdb.pipeline.planner import Outline, outline
from qfsdb.pipeline.system_jobs import SystemJobs
from qfsdb.pipeline.versions import versions
from qfsdb.store import imports, jobs, plans, runs
from qfsdb.store.catalog import BUNDLE, all_collections, require_collection, require_text
from qfsdb.store.database import Database
from qfsdb.store.records import RunTopic, StoredImport
from qfsdb.store.results import NamedRun, matching_runs
from qfsdb.store.statements import Connection, catalog_transaction

_log = logging.getLogger(__name__)


def evaluate(
    database: Database,
    metric: str | Sequence[str],
    *,
    collection: str | None = None,
    experiment: str | Sequence[str] = (),
    system: str | Sequence[str] = (),
    parameters: Mapping[str, Any] | None = None,
    name: str | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    dry_run: bool = False,
    progress: bool = True,
) -> RunReport:
    """Scores stored summaries by each `metric`: a name, or `module:function`. No summary is computed again.

    `parameters` go to the metrics that have them. `name` keeps one metric's scores under another name.
    """
    started = time.perf_counter()
    options = run_options(workers, scheduler, progress)
    tell = _log.info if progress else _log.debug
    maker = SystemJobs(Experiment("score"))
    plan, catalog = maker.plan, maker.experiment.catalog
    entries = _entries(catalog, as_strings(metric), parameters or {}, name)
    with database.connect() as connection:
        jobs.register_runner(connection)
        with catalog_transaction(connection):
            outline_of = cache(lambda name: outline(connection, require_collection(connection, name)))
            imports_of = cache(lambda name: imports.stored_imports(connection, outline_of(name).collection))
            added = []
            for run in _chosen(connection, collection, experiment, as_strings(system)):
                test = outline_of(run.collection)
                made = _summaries(
                    connection, maker, run, test, imports_of(run.collection).get(run.system, {})
                )
                metrics = metrics_of(entries, catalog, run.scorer or {})
                scored = [
                    maker.evaluation(
                        each, run.system, test.topics, made, run.word_limit or test.collection.words
                    )
                    for each in metrics
                ]
                added.append((run, [each for each in scored if each.topics]))
                plan.notes += [
                    _lacking(each, test) for each, done in zip(metrics, scored) if not done.scorable
                ]
            plan.notes = list(dict.fromkeys(plan.notes))
            if not any(evaluations for _, evaluations in added):
                raise UsageError("; ".join(["there is nothing to score", *plan.notes]))
            plans.read_states(connection, plan)
            if not dry_run:
                plans.save_jobs(connection, plan, versions())
                for run, evaluations in added:
                    runs.save_evaluations(
                        connection,
                        run.experiment,
                        run.system,
                        outline_of(run.collection).collection.id,
                        evaluations,
                        declared=False,
                    )
        for note in plan.notes:
            tell("%s", note)
        report = complete(database, maker.experiment, plan, options, dry_run=dry_run, may_stay_here=True)
        closing = remarks.on_replies(connection, plan.costs)
    for note in closing:
        tell("%s", note)
    return replace(report, notes=(*plan.notes, *closing), seconds=time.perf_counter() - started)


def _entries(
    catalog: Catalog, given: list[str], parameters: Mapping[str, Any], name: str | None
) -> list[MetricEntry]:
    if not given or (name is not None and len(given) > 1):
        raise UsageError(
            "--as names one metric" if given else "name a metric; `qfsdb list methods` shows them"
        )
    entries = []
    for metric in given:
        if ":" in metric:
            target, metric = metric, name or metric.partition(":")[2]
            catalog.add("metric", metric, target, Path.cwd())
        known = catalog.find("metric", family_of(metric)).parameters
        own = {key: value for key, value in parameters.items() if key in known}
        entries.append(metric_entry(metric, name, own))
    if unknown := [key for key in parameters if not any(key in each.parameters for each in entries)]:
        raise UsageError(f"none of these metrics has a parameter {unknown[0]!r}; see `qfsdb list methods`")
    return entries


def _chosen(
    connection: Connection, collection: str | None, experiment: Names, systems: list[str]
) -> list[NamedRun]:
    found = [run for run in matching_runs(connection, collection, experiment) if run.run_id]
    if unknown := [name for name in systems if not any(name in run.spellings() for run in found)]:
        known = listed(sorted({run.system for run in found}), 40)
        raise UsageError(f"there are no summaries of the system {unknown[0]!r} (known: {known})")
    found = [run for run in found if not systems or run.spellings().intersection(systems)]
    stored = {each.name: each for each in all_collections(connection)}
    with_text = [run for run in found if stored[run.collection].format != BUNDLE]
    if found and not with_text:
        require_text(stored[found[0].collection])
    return with_text


def _summaries(
    connection: Connection,
    maker: SystemJobs,
    run: NamedRun,
    test: Outline,
    imported: Mapping[str, StoredImport],
) -> list[RunTopic]:
    assert run.run_id is not None
    stored = runs.stored_summaries(connection, run.run_id)
    if any(job and job.state == "pending" for _, job, _ in stored):
        maker.plan.notes.append(
            f"{run.collection}: {run.system} is left out until `qfsdb jobs run` finishes it"
        )
        return []
    topics = {topic.name: topic for topic in test.topics}
    made = []
    for name, job, is_cut in stored:
        if name in topics and (job.state == "done" if job else run.summarizer == HUMAN):
            uncut = maker.imported_summary(run.system, topics[name], imported[name], None) if is_cut else None
            made.append(RunTopic(name, None, job, uncut))
    return made


def _lacking(metric: NamedMetric, test: Outline) -> str:
    return f"{test.collection.name}: no topic has the {metric.metric.method.requirement} that {metric.name} needs"
