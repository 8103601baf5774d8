"""`import`: other systems' summaries and scores, ratings and pyramids. Each is stored whole or not at all."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from qfsdb.base.arguments import Paths, as_paths, check_word_limit, checked_name
from qfsdb.base.errors import InputError, UsageError
from qfsdb.base.keys import text_key
from qfsdb.base.messages import counted, listed
from qfsdb.corpora.columns import Columns
from qfsdb.corpora.nist import match_topics
from qfsdb.corpora.pyramids import read_pyramids
from qfsdb.corpora.ratings import read_ratings
from qfsdb.corpora.scores import read_scores
from qfsdb.corpora.summaries import read_summaries
from qfsdb.corpora.tables import Source, describe
from qfsdb.corpora.values import ImportedSummary
from qfsdb.metrics import METRICS
from qfsdb.metrics.pyramid import pyramid_scores
from qfsdb.pipeline.completion import RunReport
from qfsdb.pipeline.evaluating import evaluate
from qfsdb.pipeline.running import run_imported
from qfsdb.store import imports, runs
from qfsdb.store.catalog import require_collection, require_text
from qfsdb.store.collections import topic_outlines, topic_questions
from qfsdb.store.database import Database
from qfsdb.store.judgements import Judgement, NamedSummaries, save_directions, save_judgements
from qfsdb.store.records import StoredCollection, StoredImport, StoredTopic
from qfsdb.store.statements import Connection, catalog_transaction
from qfsdb.text.parsed import count_words


def import_summaries(
    database: Database,
    path: Source,
    *,
    collection: str,
    system: str | None = None,
    words: int | None = None,
    replace: bool = False,
    columns: Columns | None = None,
) -> RunReport:
    """Cuts each summary to the word limit, and scores it. `path` may also be a data frame or a list of dicts.

    `system` names the file's one system, or picks one of its several. The file must hold all of a system's
    summaries, and changing or dropping a stored one needs `replace`.
    """
    check_word_limit(words)
    with database.connect() as connection, catalog_transaction(connection):
        stored = require_text(require_collection(connection, collection))
        questions = topic_questions(connection, stored)
        summaries, notes = read_summaries(path, columns=columns, questions=questions)
        summaries = _of_system(summaries, system, describe(path))
        ids = _known_topics(stored, questions, {each.topic: each.where for each in reversed(summaries)})
        by_system: dict[str, dict[str, ImportedSummary]] = defaultdict(dict)
        for each in summaries:
            by_topic = by_system[checked_name("system", each.system or "" if system is None else system)]
            if by_topic.setdefault(ids[each.topic], each) is not each:
                raise InputError(f"{each.where}: a second summary for the topic {ids[each.topic]}")
        earlier = imports.stored_imports(connection, stored, list(by_system))
        topics = topic_outlines(connection, stored)
        for name, by_topic in by_system.items():
            if not replace:
                _refuse_loss(describe(path), name, earlier.get(name, {}), by_topic)
            imports.save_summaries(connection, stored, name, by_topic, words or stored.words)
            notes += _remarks(name, by_topic, topics, words or stored.words)
    report = run_imported(database, collection, list(by_system))
    closing = f"{collection}: stored {len(summaries):,} summaries of {listed(list(by_system))}"
    return _with_notes(report, *notes, *report.notes, closing)


def import_ratings(
    database: Database, paths: Source, *, collection: str, columns: Columns | None = None
) -> list[str]:
    """Stores each rater's marks with the texts that the systems' names mean now. Returns what there is to say."""
    with database.connect() as connection, catalog_transaction(connection):
        stored = require_collection(connection, collection)
        questions = topic_questions(connection, stored)
        ratings, notes = read_ratings(paths, columns=columns, questions=questions)
        marks = [
            Judgement(r.topic, "", r.system, None, "rating", r.criterion, r.rating, rater=r.rater)
            for r in ratings
        ]
        notes += _save(connection, stored, _with_texts(connection, stored, questions, marks, describe(paths)))
    return [*notes, _stored(collection, "rating", marks)]


def import_scores(
    database: Database,
    paths: Source,
    *,
    collection: str,
    columns: Columns | None = None,
    higher_is_better: Mapping[str, bool] | None = None,
) -> list[str]:
    """Stores scores that were computed elsewhere, as ratings are stored. Returns what there is to say.

    `higher_is_better` is by metric, and is remembered. For a metric that it has never named, it is true.
    """
    directions = higher_is_better or {}
    with database.connect() as connection, catalog_transaction(connection):
        stored = require_collection(connection, collection)
        questions = topic_questions(connection, stored)
        scores, notes = read_scores(paths, columns=columns, questions=questions)
        marks = [
            Judgement(s.topic, "", s.system, None, "score", s.metric, s.value, s.statistic) for s in scores
        ]
        marks = _with_texts(connection, stored, questions, marks, describe(paths))
        computed = {names[1:] for names in runs.computed_metrics(connection, stored.id)}
        for each in marks:
            if each.name == "words" or (each.system, each.name) in computed:
                raise InputError(
                    f"{describe(paths)}: qfsdb computes {each.name} for {each.system} itself; "
                    "give your metric another name"
                )
        if unknown := directions.keys() - {each.name for each in marks}:
            raise UsageError(f"{describe(paths)} has no scores of {min(unknown)!r}; nothing was imported")
        save_directions(connection, stored.id, directions)
        notes += _save(connection, stored, marks)
    return [*notes, _stored(collection, "score", marks)]


def import_pyramids(database: Database, paths: Paths, *, collection: str) -> list[str]:
    """Stores pyramids, and scores the annotated summaries. Returns what there is to say."""
    pyramids, annotations, notes = read_pyramids(as_paths(paths))
    with database.connect() as connection, catalog_transaction(connection):
        stored = require_text(require_collection(connection, collection))
        spellings = [each.topic for each in pyramids] + [each.topic for each in annotations]
        ids = _known_topics(
            stored, topic_questions(connection, stored), dict.fromkeys(spellings, describe(paths))
        )
        by_topic = {ids[each.topic]: each for each in pyramids}
        for topic, pyramid in by_topic.items():
            contributors = [
                (scu.uid, number, scu.label, each.reference, each.position, each.text)
                for scu in pyramid.scus
                for number, each in enumerate(scu.contributors)
            ]
            if imports.save_pyramid(connection, stored, topic, pyramid.references, contributors):
                notes.append(f"{topic}: its pyramid changed, so the scores from the earlier one are gone")
        summaries = NamedSummaries(connection, stored.id, (each.system for each in annotations))
        marks, others = [], []
        for each in annotations:
            topic = ids[each.topic]
            texts = summaries.texts(each.system, topic)
            # An annotation tool may have changed its punctuation or letter case.
            text = next((text for text in texts if _letters(text) == _letters(each.text)), each.text)
            if texts and text not in texts:
                others.append(f"{each.system} on {topic}")
            marks += [
                Judgement(
                    topic, "", each.system, text, "pyramid", metric, score, words=count_words(each.text)
                )
                for metric, score in pyramid_scores(by_topic[topic], each).items()
            ]
        save_judgements(connection, stored.id, marks)
        computed = runs.computed_metrics(connection, stored.id)
    notes += _score_by_new_units(database, collection, computed)
    if others:
        notes.append(
            f"annotations of other texts than the stored summaries do not count for those: {listed(others)}"
        )
    held = f"{counted(len(pyramids), 'pyramid')} and the scores of {counted(len(annotations), 'annotation')}"
    return [*notes, f"{collection}: stored {held}"]


def _score_by_new_units(
    database: Database, collection: str, computed: set[tuple[str, str, str]]
) -> list[str]:
    """A pyramid's units are now its topic's, and systems must not be compared on different units."""
    notes = []
    if systems := [
        f"{experiment}/{system}" for experiment, system, metric in computed if metric == "content"
    ]:
        with suppress(UsageError):  # none of them is finished
            if evaluate(database, "content", collection=collection, system=systems, progress=False).computed:
                notes.append("`content` is now scored against the pyramids' units")
    by_units = {name for name, metric in METRICS.items() if "units" in metric.reads} - {"content"}
    if costly := sorted(by_units & {metric for *_, metric in computed}):
        notes.append(f"run `qfsdb score` again for {listed(costly)} to use the pyramids' units")
    return notes


def _with_notes(report: RunReport, *notes: str) -> RunReport:
    return replace(report, notes=notes)


def _of_system(summaries: list[ImportedSummary], system: str | None, where: str) -> list[ImportedSummary]:
    named = {each.system for each in summaries}
    if system is None and None in named:
        raise UsageError(f"{where} does not say whose summaries it holds: pass --system NAME")
    if system is None or len(named) == 1:
        return summaries
    if system not in named:
        raise UsageError(
            f"{where} holds several systems, and none is {system!r}; drop --system to import them all"
        )
    return [each for each in summaries if each.system == system]


def _refuse_loss(
    where: str, system: str, earlier: Mapping[str, StoredImport], summaries: Mapping[str, ImportedSummary]
) -> None:
    def keeps(old: StoredImport, new: ImportedSummary) -> bool:
        extras = old.citations in ((), new.citations) and old.metadata.items() <= new.metadata.items()
        return old.text.key == text_key(new.text) and extras

    losses = {
        "drop": [topic for topic in earlier if topic not in summaries],
        "change": [
            topic for topic, old in earlier.items() if topic in summaries and not keeps(old, summaries[topic])
        ],
    }
    if lost := [
        f"{verb} its stored summaries of {listed(topics, 3)}" for verb, topics in losses.items() if topics
    ]:
        raise InputError(
            f"{where}: importing {system} would {' and '.join(lost)}; "
            "pass --replace to do so, or --system to give these another name"
        )


def _remarks(
    system: str, summaries: Mapping[str, ImportedSummary], topics: Sequence[StoredTopic], limit: int
) -> list[str]:
    notes = []
    if long := [topic for topic, each in summaries.items() if count_words(each.text) > limit]:
        notes.append(f"{system}: cut to the limit of {limit} words on {listed(long)}")
    if lacking := [topic.name for topic in topics if topic.name not in summaries]:
        notes.append(f"{system} has {len(summaries)} of {len(topics)} topics, and lacks {listed(lacking)}")
    unknown = [
        f"{name} in {topic.name}"
        for topic in topics
        if topic.name in summaries
        for line in summaries[topic.name].citations
        for name in line
        if name not in topic.documents.indexes
    ]
    if unknown:
        notes.append(
            f"{system}: citations that name no document of their topic, and so back nothing: {listed(unknown, 3)}"
        )
    return notes


def _with_texts(
    connection: Connection,
    collection: StoredCollection,
    topics: Iterable[str],
    marks: list[Judgement],
    where: str,
) -> list[Judgement]:
    """The marks, with the stored ids of their topics and the texts that their systems' names mean."""
    ids = _known_topics(collection, topics, {each.topic: where for each in marks})
    summaries = NamedSummaries(connection, collection.id, (each.system for each in marks))
    try:
        return [summaries.attached(each._replace(topic=ids[each.topic])) for each in marks]
    except UsageError as error:
        raise InputError(f"{where}: {error}; nothing was imported") from None


def _save(connection: Connection, collection: StoredCollection, marks: list[Judgement]) -> list[str]:
    save_judgements(connection, collection.id, marks)
    waiting = sorted({each.system for each in marks if each.text is None})
    note = f"no summaries are stored for some marks of {listed(waiting)}, which will go to the first under that name"
    return [note] if waiting else []


def _stored(collection: str, noun: str, marks: list[Judgement]) -> str:
    systems, names = {each.system for each in marks}, list(dict.fromkeys(each.name for each in marks))
    return f"{collection}: stored {counted(len(marks), noun)} of {counted(len(systems), 'system')}: {listed(names, 10)}"


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))


def _known_topics(
    collection: StoredCollection, known: Iterable[str], places: Mapping[str, str]
) -> dict[str, str]:
    """The stored id for each spelling. `places` says where each spelling stands."""
    topics = match_topics(places, known)
    if unknown := [spelling for spelling in places if spelling not in topics]:
        raise InputError(
            f"{places[unknown[0]]}: {collection.name} has no topic {listed(unknown)} "
            f"(its topics are {listed(list(known), 3)}); nothing was imported"
        )
    return topics
