"""Which content units a summary missed, and which of its statements the documents do not back."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from qfsdb.analysis.naming import System
from qfsdb.store.plain_sql import Reader, rows_of
from qfsdb.store.results import selection

# A unit with less than this counts as missed, and a statement as unsupported.
COVERED = 0.5


class Mark(NamedTuple):
    """A unit or a statement, as in the view `unit_scores`. `line` counts the summary's lines from 1."""

    text: str
    value: float
    weight: float
    line: int | None
    decided_by: str | None

    @property
    def is_met(self) -> bool:
        return self.value >= COVERED


class Marks(NamedTuple):
    """One summary's `units`, heaviest first, and `statements`. A metric is None if none has scored them."""

    unit_metric: str | None = None
    units: tuple[Mark, ...] = ()
    support_metric: str | None = None
    statements: tuple[Mark, ...] = ()

    @property
    def missed(self) -> list[Mark]:
        return [each for each in self.units if not each.is_met]

    def covered_by(self, line: int) -> list[Mark]:
        return [each for each in self.units if each.line == line and each.is_met]

    def support(self, line: int) -> float | None:
        """That of the line's least backed statement."""
        return min((each.value for each in self.statements if each.line == line), default=None)

    def unsupported(self, line: int) -> tuple[Mark, ...]:
        return tuple(each for each in self.statements if each.line == line and not each.is_met)


def marks_of(
    connection: Reader, systems: Sequence[System], metric: str, **wanted: Sequence[str]
) -> dict[tuple[System, str], Marks]:
    """By system and topic. Units are `metric`'s if it has any, and an entailment metric goes with its like."""
    endings = ("-nli", "") if metric.endswith("-nli") else ("", "-nli")
    unit_metrics = [metric, *(f"content{each}" for each in endings)]
    units = stored_marks(connection, systems, "unit", unit_metrics, **wanted)
    statements = stored_marks(connection, systems, "statement", [f"support{e}" for e in endings], **wanted)
    marks: dict[tuple[System, str], Marks] = defaultdict(Marks)
    for key in units | statements:
        name, found = units.get(key, (None, ()))
        marks[key] = Marks(name, heaviest_first(found), *statements.get(key, (None, ())))
    return marks


def heaviest_first(marks: Sequence[Mark]) -> tuple[Mark, ...]:
    return tuple(sorted(marks, key=lambda each: -each.weight))


def stored_marks(
    connection: Reader, systems: Sequence[System], kind: str, metrics: list[str], **wanted: Sequence[str]
) -> dict[tuple[System, str], tuple[str, tuple[Mark, ...]]]:
    """For each system and topic, the first of the metrics that has marks of this kind, and those marks."""
    by_position: dict[tuple[str, ...], dict[int, Mark]] = defaultdict(dict)
    for row in rows_of(connection, marks_sql(systems, kind, metrics, **wanted)):
        by_position[row[:5]][row[5]] = Mark(*row[6:])
    system_of = {run.names: each for each in systems for run in each.runs}
    found: dict[tuple[System, str], tuple[str, tuple[Mark, ...]]] = {}
    for key in sorted(by_position, key=lambda key: (metrics.index(key[4]), key)):
        marks = tuple(mark for _, mark in sorted(by_position[key].items()))
        found.setdefault((system_of[key[0], key[1], key[2]], key[3]), (key[4], marks))
    return found


def marks_sql(systems: Sequence[System], kind: str, metrics: Sequence[str], **wanted: Sequence[str]) -> str:
    columns = "experiment, system, collection, topic, metric, position, unit, value, weight, line, decided_by"
    runs = [run for each in systems for run in each.runs]
    return selection("unit_scores", columns, runs, kind=[kind], metric=metrics, **wanted)
