"""Runs, which never change, and the bindings that give them names."""

from collections.abc import Callable, Sequence

from psycopg.types.json import Jsonb

from qfsdb.store.bulk import copy_rows
from qfsdb.store.connection import Connection, scalar
from qfsdb.store.records import Run, Settings, StoredCollection

_INSERT_RUN = """
    INSERT INTO runs (key, collection_id, versions, summarizer, measure, learner, features, split, words,
                      parameters, scorer, sees_references)
    VALUES (%(key)s, %(collection_id)s, %(versions)s, %(summarizer)s, %(measure)s, %(learner)s, %(features)s,
            %(split)s, %(words)s, %(parameters)s, %(scorer)s, %(sees_references)s)
    RETURNING id
"""


def bind(
    connection: Connection,
    experiment: str,
    collections: Sequence[StoredCollection],
    runs: Sequence[Run],
    versions: Callable[[], Settings],
) -> list[tuple[str, str, str, int]]:
    """Makes `runs` all that the experiment names on these collections.

    Returns the system, collection, split and word limit of each binding that was moved or dropped.
    """
    wanted = {(run.system, run.collection.id): _save_run(connection, run, versions) for run in runs}
    bound = connection.execute(
        """SELECT system, collection_id, run_id, collection, split, word_limit FROM experiment_runs
           WHERE experiment = %s AND collection_id = ANY(%s) ORDER BY collection, system""",
        (experiment, [each.id for each in collections]),
    ).fetchall()
    replaced = []
    for system, collection_id, run_id, *described in bound:
        if wanted.get((system, collection_id)) == run_id:
            del wanted[system, collection_id]
        else:
            replaced.append((system, *described))
            connection.execute(
                "DELETE FROM bindings WHERE (experiment, system, collection_id) = (%s, %s, %s)",
                (experiment, system, collection_id),
            )
    copy_rows(connection, "bindings", ((experiment, *name, run_id) for name, run_id in wanted.items()))
    return replaced


def unbind_collection(connection: Connection, collection_id: int) -> list[str]:
    """Drops the bindings of runs tested or trained on a collection, and returns their experiments."""
    rows = connection.execute(
        """DELETE FROM bindings WHERE collection_id = %(id)s
               OR run_id IN (SELECT run_id FROM run_training WHERE collection_id = %(id)s)
           RETURNING experiment""",
        {"id": collection_id},
    )
    return sorted({experiment for (experiment,) in rows})


def _save_run(connection: Connection, run: Run, versions: Callable[[], Settings]) -> int:
    key = run.key
    run_id: int | None = scalar(connection, "SELECT id FROM runs WHERE key = %s", [key])
    if run_id is not None:
        return run_id
    values = {**run.columns, "key": key, "collection_id": run.collection.id, "versions": versions()}
    values = {name: Jsonb(value) if isinstance(value, dict) else value for name, value in values.items()}
    new_id: int = scalar(connection, _INSERT_RUN, values)
    copy_rows(connection, "run_training", ((new_id, each.id) for each in run.trained_on))
    copy_rows(
        connection,
        "run_topics",
        (
            (
                new_id,
                each.topic,
                each.fold,
                *(job and job.id for job in (each.model, each.summary, each.score)),
            )
            for each in run.topics
        ),
    )
    return new_id
