"""Reading results through the same views that users query."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from psycopg import sql
from psycopg.rows import dict_row

from qfsdb.base.arguments import Names, as_names
from qfsdb.base.errors import UsageError
from qfsdb.base.messages import listed
from qfsdb.store.catalog import require_collection
from qfsdb.store.plain_sql import Reader, Row, driver, rows_of
from qfsdb.store.records import IMPORTED


class RunMeasure(NamedTuple):
    """A metric or criterion as one run has it. `topics` could be scored, and `family` was computed as one.

    Both are None for what was imported.
    """

    statistics: Sequence[str]
    signature: str
    higher_is_better: bool
    topics: int | None
    pending: bool
    family: str | None


@dataclass(frozen=True, eq=False)
class NamedRun:
    """`measures` is by kind (`metric` or `rating`) and name. `settings` holds the run's methods and parameters.

    A system with judgements but no summaries has no run, and so no settings.
    """

    experiment: str
    system: str
    collection: str
    measures: Mapping[tuple[str, str], RunMeasure]
    run_id: int | None = None
    sees_references: bool = False
    word_limit: int | None = None
    scorer: dict[str, Any] | None = None
    split: str | None = None
    pending: bool = False
    settings: dict[str, Any] | None = None

    @property
    def names(self) -> tuple[str, str, str]:
        return self.experiment, self.system, self.collection

    @property
    def summarizer(self) -> str | None:
        return self.settings["summarizer"] if self.settings else None

    @property
    def is_chat(self) -> bool:
        return self.summarizer == "llm"

    def spellings(self, system: str | None = None) -> set[str]:
        """What a user may type for it: SYSTEM or EXPERIMENT/SYSTEM, with `system` in place of its own name if given."""
        name = system or self.system
        return {name, f"{self.experiment}/{name}"}


def named_runs(connection: Reader, collections: Sequence[str] = ()) -> list[NamedRun]:
    """Those on these collections, or on all, by collection, experiment and system."""
    only: Any = {"collection": collections} if collections else {}
    measures: dict[Row, dict[tuple[str, str], RunMeasure]] = defaultdict(dict)
    columns = f"experiment, system, collection, kind, name, {', '.join(RunMeasure._fields)}"
    for row in rows_of(connection, selection("run_measures", columns, **only)):
        held, key = measures[row[:3]], row[3:5]
        if key not in held or row[-1]:  # a computed score hides an imported one
            held[key] = RunMeasure(row[5] or (), *row[6:])
    columns = """experiment, system, collection, run_id, sees_references, word_limit, scorer, split,
        run_id IN (SELECT run_id FROM unfinished_runs),
        jsonb_build_object('summarizer', summarizer, 'measure', measure, 'learner', learner, 'features', features,
                           'parameters', parameters)"""
    runs = [
        NamedRun(row[0], row[1], row[2], measures.pop(row[:3], {}), *row[3:])
        for row in rows_of(connection, selection("experiment_runs", columns, **only))
    ]
    runs += [NamedRun(names[0], names[1], names[2], held) for names, held in measures.items()]
    return sorted(runs, key=lambda run: (run.collection, run.experiment, run.system))


def matching_runs(connection: Reader, collection: Names | None, experiment: Names | None) -> list[NamedRun]:
    """The runs on these collections, in their order, of these experiments. None means all."""
    collections, experiments = as_names(collection), as_names(experiment)
    for name in collections:
        require_collection(connection, name)
    runs = named_runs(connection, collections)
    known = sorted({run.experiment for run in runs})
    if not known:
        raise UsageError(f"{listed(collections) or 'the database'} has no results yet: run `qfsdb jobs run`")
    if unknown := [name for name in experiments if name not in known]:
        raise UsageError(f"there are no results of an experiment {unknown[0]!r} (known: {', '.join(known)})")
    runs = [run for run in runs if not experiments or run.experiment in experiments]
    by_collection = {name: [run for run in runs if run.collection == name] for name in collections}
    if empty := [name for name, found in by_collection.items() if not found]:
        raise UsageError(f"{empty[0]} has no results of {listed(experiments) or 'any experiment'}")
    return [run for found in by_collection.values() for run in found] or runs


def selection(
    view: str, columns: str, runs: Sequence[NamedRun] | None = None, **wanted: Sequence[object]
) -> str:
    """A query that a user could run, for the rows of these runs in which each named column has one of its values."""
    if runs is not None:
        names = ("collection", "experiment", "system")
        wanted = {name: [getattr(run, name) for run in runs] for name in names} | wanted
    conditions = [
        f"{column} in ({_literals(list(dict.fromkeys(values))) or 'null'})"
        for column, values in wanted.items()
    ]
    if runs and len({(run.experiment, run.collection) for run in runs}) > 1:
        triples = ", ".join(f"({_literals(run.names)})" for run in runs)
        conditions.append(f"(experiment, system, collection) in (values {triples})")
    where = "\nwhere " + "\n  and ".join(conditions) if conditions else ""
    return f"select {columns}\nfrom {view}{where}"


def _literals(values: Sequence[object]) -> str:
    return ", ".join(sql.Literal(each).as_string().strip() for each in values)


def view_rows(
    connection: Reader,
    view: str,
    columns: str = "*",
    runs: Sequence[NamedRun] | None = None,
    /,
    **wanted: Sequence[object],
) -> list[dict[str, Any]]:
    """The rows of that `selection`, each a dict."""
    with driver(connection).cursor(row_factory=dict_row) as cursor:
        return cursor.execute(selection(view, columns, runs, **wanted), prepare=False).fetchall()


def uncut_scores(connection: Reader, run: NamedRun) -> list[Row]:
    """Topic, metric, statistics, numbers and words of the imports that the limit cut, as they were before."""
    query = selection("score_rows", "topic, metric, uncut_job_id AS job_id", [run])
    columns = "topic, metric, statistics, numbers, words"
    return rows_of(
        connection, f"SELECT {columns} FROM ({query}) AS cut JOIN score_arrays USING (job_id, metric)"
    )


def text_fingerprints(connection: Reader, run: NamedRun) -> dict[str, str]:
    """By topic, a hash of the summary as people saw it, uncut."""
    query = """SELECT topic, coalesce(md5(translate(body, E' \\t\\n\\r', '')), fingerprint)
               FROM run_topics
               LEFT JOIN summaries ON job_id = summary_job_id
               LEFT JOIN texts ON id = uncut_text_id
               WHERE run_id = %s"""
    return {topic: found for topic, found in rows_of(connection, query, [run.run_id]) if found}


def cited_lines(connection: Reader, run: NamedRun) -> dict[str, list[tuple[str, list[str]]]]:
    """By topic: each line of the summary, with the names of the documents that it cites, or an import's as written."""
    query = """
        SELECT t.topic, topics.document_set_id, l.text, l.citations, l.documents, ARRAY(
            SELECT parse.text_id
            FROM unnest(CASE WHEN cardinality(l.sources) < 2 THEN ARRAY[l.sentence_id] ELSE ARRAY(
                SELECT members.sentence_ids[source + 1]
                FROM unnest(l.sources) AS source,
                     summaries s JOIN sentence_sets members ON members.job_id = s.sentence_set_id
                WHERE s.job_id = l.job_id
            ) END) WITH ORDINALITY AS cited (id, place)
            JOIN sentences USING (id)
            JOIN text_jobs parse USING (job_id)
            ORDER BY place
        )
        FROM run_topics t
        JOIN runs r ON r.id = t.run_id
        JOIN topics ON (topics.collection_id, topics.name) = (r.collection_id, t.topic)
        JOIN summaries written ON written.job_id = t.summary_job_id
        LEFT JOIN summary_lines l ON l.job_id = t.summary_job_id
        WHERE t.run_id = %s ORDER BY t.topic, l.position"""
    rows = rows_of(connection, query, [run.run_id])
    names: dict[int, dict[int, str]] = defaultdict(dict)
    query = "SELECT document_set_id, text_id, name FROM documents WHERE document_set_id = ANY(%s) ORDER BY position"
    for set_id, text_id, name in rows_of(connection, query, [list({row[1] for row in rows})]):
        names[set_id].setdefault(text_id, name)
    lines: dict[str, list[tuple[str, list[str]]]] = {topic: [] for topic, *_ in rows}
    for topic, set_id, text, written, indexes, text_ids in rows:
        if text is None:  # an empty summary
            continue
        own = names[set_id]
        cited = [
            *map(list(own.values()).__getitem__, indexes),
            *(own[each] for each in text_ids if each in own),
        ]
        lines[topic].append((text, written if run.split == IMPORTED else list(dict.fromkeys(cited))))
    return lines


def summary_job_id(connection: Reader, run: NamedRun, topic: str) -> int | None:
    query = """SELECT job_id FROM run_topics JOIN summaries ON job_id = summary_job_id
               WHERE run_id = %s AND topic = %s"""
    return next((job_id for (job_id,) in rows_of(connection, query, [run.run_id, topic])), None)
