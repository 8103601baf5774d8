"""`import bundle`: a co-author's results, stored whole or not at all."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from qfsdb.base.arguments import AnyPath, checked_name
from qfsdb.base.errors import InputError
from qfsdb.base.keys import text_key
from qfsdb.base.messages import counted, listed
from qfsdb.base.progress import progress
from qfsdb.corpora.bundle import BundledCollection, BundledRun, BundledTopic, Family, read_bundle
from qfsdb.store import bundles, runs
from qfsdb.store.catalog import BUNDLE, BUNDLE_KEY, find_collection, topic_entries
from qfsdb.store.database import Database
from qfsdb.store.records import IMPORTED, StoredCollection
from qfsdb.store.statements import Connection, catalog_transaction


def import_bundle(
    database: Database, path: AnyPath, *, name: str | None = None, replace: bool = False
) -> list[str]:
    """Stores a bundle's runs under the names that they had. Returns what there is to say.

    With `name`, its experiments become NAME-EXPERIMENT, and so does a collection whose name means other content
    here. With `replace`, its runs take the names that stored ones have.
    """
    bundle = read_bundle(Path(path))
    prefix = "" if name is None else f"{checked_name('bundle', name)}-"
    notes: list[str] = []
    stored = []
    with (
        database.connect() as connection,
        bundles.refusing_bad_values(str(path)),
        catalog_transaction(connection),
    ):
        for bundled in bundle.collections:
            if not (own := [run for run in bundle.runs if run.collection == bundled.name]):
                continue  # it was only trained on
            collection = _collection(connection, str(path), bundled, own, prefix, notes)
            keys = _keys(collection, own)
            taken = {
                (each.experiment, each.system): each.key
                for each in runs.bound_runs(connection)
                if each.collection_id == collection.id
            }
            names = [(prefix + run.experiment, run.system) for run in own]
            if not replace and (
                lost := ["/".join(each) for each, key in zip(names, keys) if taken.get(each, key) != key]
            ):
                raise InputError(
                    f"{path}: {collection.name} already has other results of {listed(lost, 3)}; "
                    "pass --as NAME to keep both, or --replace"
                )
            if collection.format != BUNDLE and any(experiment == IMPORTED for experiment, _ in names):
                raise InputError(
                    f"{path}: the experiment {IMPORTED} of {collection.name} is for summaries with their text; "
                    "pass --as NAME to give the bundle's another name"
                )
            scored = len(_scored_topics(own))
            with progress("storing runs", len(own)) as advance:
                for run, (experiment, _), key in zip(own, names, keys):
                    bundles.save_run(connection, collection, experiment, run, key, _families(run, scored))
                    advance(1)
            stored.append(f"{counted(len(own), 'run')} on {collection.name}")
        bundles.analyze(connection)
    return [*notes, f"stored the results of {', '.join(stored)}"]


def _collection(
    connection: Connection,
    where: str,
    bundled: BundledCollection,
    own: Sequence[BundledRun],
    prefix: str,
    notes: list[str],
) -> StoredCollection:
    """The stored collection with this content, or a new one that has only its topics' names and groups."""
    for name in (bundled.name, prefix + bundled.name):
        found = find_collection(connection, name)
        if found is None or found.key.removeprefix(BUNDLE_KEY) == bundled.hash:
            break
    else:
        raise InputError(
            f"{where}: the stored collection {name} has other content than the bundle's; pass --as NAME to keep both"
        )
    topics = bundled.topics
    if topics is None:
        topics = {topic: BundledTopic(group=number) for number, topic in enumerate(_scored_topics(own))}
        if found is None:
            notes.append(
                f"{name}: the release that wrote this bundle left out which topics share documents, so each counts "
                "as independent; if some do, intervals and p will be too small: ask for a new bundle"
            )
    if found is None or found.format == BUNDLE:
        return bundles.save_collection(connection, name, bundled, topics)
    if unknown := sorted(topics.keys() - topic_entries(connection, found).keys()):
        raise InputError(f"{where}: {name} has no topic {listed(unknown)}; nothing was imported")
    return found


def _keys(collection: StoredCollection, own: Sequence[BundledRun]) -> list[str]:
    """Experiments that shared a run share it again."""
    return [
        bundles.run_key(collection, text_key(run.key or run.model_dump_json(exclude={"experiment"})))
        for run in own
    ]


def _scored_topics(own: Sequence[BundledRun]) -> list[str]:
    return sorted({topic for run in own for topic in run.topics})


def _families(run: BundledRun, topics: int) -> Mapping[str, Family]:
    """The first release computed only ROUGE, and did not say on how many topics it could."""
    if run.families is not None:
        return run.families
    if not run.metrics or run.summarizer is None:
        return {}
    return {"rouge": Family(metrics=list(run.metrics), higher_is_better=True, topics=topics)}
