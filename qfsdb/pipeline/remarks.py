"""What a run has to tell its user, with the systems that share a remark named together."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from qfsdb.base.messages import listed
from qfsdb.store.learning import constant_features
from qfsdb.store.records import Job, Run
from qfsdb.store.replies import served_models
from qfsdb.store.runs import BoundRun
from qfsdb.store.statements import Connection
from qfsdb.store.summaries import summary_notes


def on_replacing(replaced: Sequence[BoundRun], runs: Sequence[Run], dry_run: bool) -> list[str]:
    verbs = ("would drop", "would replace") if dry_run else ("dropped", "replaced")
    names = {(run.system, run.collection.name) for run in runs}
    systems = defaultdict(list)
    for each in replaced:
        verb = verbs[(each.system, each.collection) in names]
        systems[each.collection, verb, each.split, each.words].append(each.system)
    return [
        f"{collection}: {verb} the earlier results of {listed(names)} ({split}, {words} words)"
        for (collection, verb, split, words), names in systems.items()
    ]


def on_summaries(connection: Connection, runs: Sequence[Run]) -> list[str]:
    """What summarizers had to say, such as that every sentence tied."""
    summaries = [(run, each.topic, each.summary.id) for run in runs for each in run.topics if each.summary]
    notes = summary_notes(connection, [job_id for _, _, job_id in summaries])
    topics = defaultdict(list)
    for run, topic, job_id in summaries:
        for note in notes.get(job_id, ()):
            topics[run.collection.name, note, run.system].append(topic)
    systems = defaultdict(list)
    for (collection, note, system), names in topics.items():
        systems[collection, note, listed(names, 3)].append(system)
    return [
        f"{collection}: {note} ({listed(names, 3)}; on {where})"
        for (collection, note, where), names in systems.items()
    ]


def on_features(connection: Connection, runs: Sequence[Run]) -> list[str]:
    """The features that a system could learn nothing from, in any fold."""
    constant = constant_features(connection, [fold.fitted.id for run in runs for fold in run.folds])
    systems = defaultdict(list)
    for run in runs:
        folds = [constant[fold.fitted.id] for fold in run.folds if fold.fitted.id in constant]
        if folds and (names := [name for name in folds[0] if all(name in fold for fold in folds)]):
            systems[run.collection.name, listed(names, 20)].append(run.system)
    return [
        f"{collection}: constant in training, and so of no use: {features} ({listed(names, 3)})"
        for (collection, features), names in systems.items()
    ]


def on_replies(connection: Connection, asking: Iterable[Job]) -> list[str]:
    """A stored reply serves any endpoint, and some servers ignore the name that they are asked for."""
    return [
        f"the replies for the model {model} are those of {served}"
        for model, served in served_models(connection, [job.id for job in asking])
    ]
