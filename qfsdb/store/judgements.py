"""Ratings, pyramid scores and scores made elsewhere. Each belongs to the text that was judged.

No rerun or import deletes one. The views pair it with a summary for as long as that has the same text.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Literal, NamedTuple

from sqlalchemy import delete, func, select
from sqlalchemy.dialects.postgresql import insert

from qfsdb.base.errors import UsageError
from qfsdb.store.models import imports as rows
from qfsdb.store.models.corpus import Text
from qfsdb.store.models.outputs import Summary
from qfsdb.store.models.runs import Binding, RunTopic
from qfsdb.store.records import IMPORTED
from qfsdb.store.statements import Connection, among, catalog_transaction


class Judgement(NamedTuple):
    """One number about one summary. `name` is the criterion or metric, and `unit` the content unit, if any.

    `experiment` is empty unless the user gave it. With no `text`, it waits for the first summary of that name.
    `words` is the summary's length, if that is known.
    """

    topic: str
    experiment: str
    system: str
    text: str | None
    kind: Literal["rating", "score", "pyramid"]
    name: str
    value: float
    statistic: str = "value"
    rater: str = ""
    unit: str = ""
    words: int | None = None


class NamedSummaries:
    """The texts, uncut, that the names of a collection's systems mean at present."""

    def __init__(self, connection: Connection, collection_id: int, systems: Iterable[str]) -> None:
        names = {part for name in systems for part in (name, name.partition("/")[2])}
        query = (
            select(Binding.experiment, Binding.system, RunTopic.topic, func.coalesce(Text.body, Summary.text))
            .join(RunTopic, RunTopic.run_id == Binding.run_id)
            .outerjoin(Summary, Summary.job_id == RunTopic.summary_job_id)
            .outerjoin(Text, Text.id == RunTopic.uncut_text_id)
            .where(Binding.collection_id == collection_id, among(Binding.system, list(names)))
        )
        self._texts: dict[str, dict[str, dict[str, str | None]]] = defaultdict(lambda: defaultdict(dict))
        for experiment, system, topic, text in connection.execute(query):
            self._texts[system][experiment][topic] = text

    def texts(self, system: str, topic: str) -> list[str]:
        """In every experiment that has the name."""
        return [text for run in self._texts.get(system, {}).values() if (text := run.get(topic)) is not None]

    def attached(self, judgement: Judgement) -> Judgement:
        """The judgement with its text, if there is one yet. Its system may be written as EXPERIMENT/SYSTEM.

        A bare name means the imported system, or else the one text that goes by it.
        """
        topic, experiment, system = judgement[:3]
        first, _, rest = system.partition("/")
        if not experiment and system not in self._texts and first in self._texts.get(rest, ()):
            experiment, system = first, rest
        runs = self._texts.get(system, {})
        if experiment or IMPORTED in runs:
            text = runs.get(experiment or IMPORTED, {}).get(topic)
        elif len(texts := set(self.texts(system, topic))) > 1:
            raise UsageError(
                f"{system} has different summaries of {topic} in the experiments {', '.join(sorted(runs))}: "
                f"say which was judged, as in {min(runs)}/{system}"
            )
        else:
            text = min(texts, default=None)
        return judgement._replace(experiment=experiment, system=system, text=text)


def save_judgements(connection: Connection, collection_id: int, judgements: Iterable[Judgement]) -> None:
    """A rater's new mark of the same text takes the place of their old one."""
    statement = insert(rows.Judgement)
    changes = {"value": statement.excluded.value, "words": statement.excluded.words, "created_at": func.now()}
    if values := [{"collection_id": collection_id, **each._asdict()} for each in judgements]:
        connection.execute(statement.on_conflict_do_update(constraint="one_mark", set_=changes), values)


def save_directions(connection: Connection, collection_id: int, higher_is_better: Mapping[str, bool]) -> None:
    """By imported metric. Each holds for all its scores on the collection, until it is given again."""
    for metric, is_higher in higher_is_better.items():
        new = insert(rows.ScoreDirection).values(
            collection_id=collection_id, metric=metric, higher_is_better=is_higher
        )
        connection.execute(
            new.on_conflict_do_update(
                index_elements=["collection_id", "metric"], set_={"higher_is_better": is_higher}
            )
        )


def attach_waiting(connection: Connection) -> None:
    """Gives each judgement that came before its summary the text that its name now means."""
    row = rows.Judgement
    query = select(row.id, row.collection_id, *(getattr(row, name) for name in Judgement._fields))
    query = query.where(row.text.is_(None)).order_by(row.id)
    if not connection.execute(query.limit(1)).first():
        return
    with catalog_transaction(connection):
        waiting: dict[int, dict[int, Judgement]] = defaultdict(dict)
        for key, collection_id, *fields in connection.execute(query):
            waiting[collection_id][key] = Judgement(*fields)
        for collection_id, judgements in waiting.items():
            summaries = NamedSummaries(
                connection, collection_id, {each.system for each in judgements.values()}
            )
            attached = {}
            for key, each in judgements.items():
                with suppress(UsageError):  # an ambiguous name goes on waiting
                    if (found := summaries.attached(each)).text is not None:
                        attached[key] = found
            connection.execute(delete(row).where(among(row.id, list(attached))))
            save_judgements(connection, collection_id, attached.values())
