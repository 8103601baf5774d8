"""`jobs run`: plan an experiment, point its names at the runs, and fill in what is missing."""

import logging
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from qfsdb.base.arguments import as_strings, check_word_limit, checked_name
from qfsdb.base.errors import UsageError
from qfsdb.execution.launch import RunOptions
from qfsdb.experiments.loading import Experiment, load_experiment
from qfsdb.experiments.systems import ImportedSystem
from qfsdb.pipeline import remarks
from qfsdb.pipeline.completion import RunReport, complete, run_options
from qfsdb.pipeline.planner import Planner, outline
from qfsdb.pipeline.versions import run_versions, versions
from qfsdb.store import imports, jobs, judgements, plans, runs
from qfsdb.store.catalog import BUNDLE, all_collections, require_collection, require_text
from qfsdb.store.database import Database
from qfsdb.store.records import IMPORTED, Plan, StoredCollection
from qfsdb.store.statements import Connection, catalog_transaction

_log = logging.getLogger(__name__)


def run(
    database: Database,
    experiment: str | Path = "default",
    *,
    train: str | Sequence[str] = (),
    test: str | None = None,
    words: int | None = None,
    seed: int | None = None,
    name: str | None = None,
    model: str | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    dry_run: bool = False,
    progress: bool = True,
) -> RunReport:
    """Runs a shipped experiment or a TOML file, under `name` if one is given.

    With `train`, models are fitted on those collections; without, each collection is cross-validated.
    Without `test`, every collection is tested that is not trained on. Failed jobs are reported, not raised.
    `model` is the chat model of each `llm` and `judge` that names none.
    """
    check_word_limit(words)
    options = run_options(workers, scheduler, progress)
    training = sorted(set(as_strings(train)))
    is_varied = bool(training or words or name or model) or seed is not None
    loaded = _loaded(experiment, name, seed, model or "", is_varied)
    return _run(database, loaded, options, training, test, words, dry_run=dry_run)


def run_imported(database: Database, collection: str, systems: Sequence[str]) -> RunReport:
    """Cuts and scores these imported systems, and leaves the collection's others as they are."""
    return _run(
        database, Experiment(IMPORTED), RunOptions(progress=False), (), collection, None, only=systems
    )


def _run(
    database: Database,
    loaded: Experiment,
    options: RunOptions,
    training: Sequence[str],
    test: str | None,
    words: int | None,
    *,
    dry_run: bool = False,
    only: Sequence[str] = (),
) -> RunReport:
    started = time.perf_counter()
    tell = _log.info if options.progress else _log.debug
    with database.connect() as connection:
        jobs.register_runner(connection)
        with catalog_transaction(connection):
            tested = _tested(connection, training, test)
            plan = _plan(connection, loaded, training, tested, words, only)
            plans.read_states(connection, plan)
            replaced = runs.displaced(connection, loaded.name, tested, plan.runs)
            replaced = [each for each in replaced if not only or each.system in only]
            plan.notes += remarks.on_replacing(replaced, plan.runs, dry_run)
            if not dry_run:
                plans.save_jobs(connection, plan, versions())
                runs.bind(
                    connection,
                    loaded.name,
                    plan.runs,
                    replaced,
                    run_versions(plans.stored_software(connection)),
                )
        for note in plan.notes:
            tell("%s", note)
        report = complete(
            database, loaded, plan, options, dry_run=dry_run, may_stay_here=loaded.name == IMPORTED
        )
    closing = []
    with database.connect() as connection:
        if not dry_run:
            judgements.attach_waiting(connection)
        if loaded.name != IMPORTED:  # an import has said these already
            closing = remarks.on_summaries(connection, plan.runs) + remarks.on_features(connection, plan.runs)
        closing += remarks.on_replies(connection, plan.costs)
    for note in closing:
        tell("%s", note)
    return replace(report, notes=(*plan.notes, *closing), seconds=time.perf_counter() - started)


def _loaded(
    source: str | Path, name: str | None, seed: int | None, model: str, is_varied: bool
) -> Experiment:
    if source == IMPORTED:
        if is_varied:
            raise UsageError("the imported experiment takes no --train, --words, --seed, --model or --as")
        return Experiment(IMPORTED)
    experiment = load_experiment(source, seed, model)
    if model and _methods(experiment) == _methods(load_experiment(source, seed)):
        raise UsageError(
            f"--model is for an `llm` or `judge` that names none, and {experiment.name} has none such"
        )
    name = checked_name("experiment", experiment.name if name is None else name)
    if name == IMPORTED:
        raise UsageError(
            f"the experiment name {IMPORTED!r} is kept for `qfsdb import`; choose another with --as"
        )
    return replace(experiment, name=name)


def _methods(experiment: Experiment) -> object:
    return experiment.systems, experiment.metrics


def _tested(connection: Connection, train: Sequence[str], test: str | None) -> list[StoredCollection]:
    if test is not None:
        if test in train:
            raise UsageError(f"cannot train and test on {test}; --test alone cross-validates it")
        return [require_text(require_collection(connection, test))]
    tested = [each for each in all_collections(connection) if each.name not in train]
    if not tested:
        raise UsageError(
            "there is no collection left to test on; ingest one, or drop --train to cross-validate"
            if train
            else "no collection is stored yet: run `qfsdb ingest PATH`, or `qfsdb demo`"
        )
    return [each for each in tested if each.format != BUNDLE] or [require_text(tested[0])]


def _plan(
    connection: Connection,
    experiment: Experiment,
    train: Sequence[str],
    tested: Sequence[StoredCollection],
    words: int | None,
    only: Sequence[str],
) -> Plan:
    planner = Planner(experiment)
    training = [outline(connection, require_text(require_collection(connection, name))) for name in train]
    for collection in tested:
        test = outline(connection, collection)
        if experiment.name == IMPORTED:
            for system, summaries in imports.stored_imports(connection, collection, only).items():
                limit = next(iter(summaries.values())).limit
                planner.add_imported_run(test, ImportedSystem(system, summaries, limit))
        else:
            planner.add_runs(test, training, words)
    return planner.plan
