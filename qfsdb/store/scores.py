"""A metric's scores of a summary: as rows to write, and as means read back."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from statistics import fmean

from sqlalchemy import select

from qfsdb.metrics.values import Scores, UnitScore
from qfsdb.store.jobs import Output
from qfsdb.store.models.outputs import Score
from qfsdb.store.plain_sql import Row
from qfsdb.store.statements import Connection, among


def score_rows(job_id: int, scores: Mapping[str, Scores], words: float) -> Output:
    return {
        "score_arrays": [
            (job_id, metric, list(each.values), list(map(float, each.values.values())), float(words))
            for metric, each in scores.items()
        ],
        "unit_score_arrays": [
            (job_id, metric, *map(list, zip(*map(_unit_columns, each.units))))
            for metric, each in scores.items()
            if each.units
        ],
    }


def _unit_columns(unit: UnitScore) -> Row:
    return (
        unit.kind,
        unit.text,
        unit.value,
        unit.weight,
        unit.decided_by,
        -1 if unit.line is None else unit.line,
    )


def means(connection: Connection, job_ids: Sequence[int], metric: str) -> dict[str, float]:
    """By statistic. A job that is listed twice counts twice."""
    query = select(Score.job_id, Score.statistics, Score.numbers).where(Score.metric == metric)
    stored = {
        job_id: (names, numbers)
        for job_id, names, numbers in connection.execute(query.where(among(Score.job_id, job_ids)))
    }
    values = defaultdict(list)
    for job_id in job_ids:
        for statistic, number in zip(*stored.get(job_id, ((), ()))):
            values[statistic].append(number)
    return {statistic: fmean(each) for statistic, each in values.items()}
