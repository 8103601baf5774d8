"""How far metrics agree with people's ratings, and raters with each other.

Intervals are 95% percentile intervals, with groups of topics drawn with replacement; the systems stay as they are.
A handful of groups has too few resamples to give one.
Two metrics are tested on the summaries that both scored: each is standardized, and whole groups swap metrics.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from qfsdb.analysis import coefficients, significance
from qfsdb.analysis.coefficients import COEFFICIENTS, Pairs, Statistic
from qfsdb.analysis.measures import Measure
from qfsdb.analysis.naming import System
from qfsdb.analysis.significance import Estimate
from qfsdb.store.plain_sql import Reader, rows_of
from qfsdb.store.results import selection

# Each costs a pass over all summaries, and not only over their groups.
RESAMPLES = 999
LEVELS = {
    "summary": coefficients.over_summaries,
    "topic": coefficients.within_topics,
    "system": coefficients.over_systems,
}

# A score and a rating, by system and topic.
Rated = Mapping[tuple[str, str], tuple[float, float]]
# Each rater's mark, by system, topic and unit.
Marks = Mapping[tuple[str, str, str], Mapping[str, float]]


@dataclass(frozen=True)
class Correlation:
    """Of a `measure`, or of raters if that is None. `count` is of the level's summaries, topics or systems.

    `estimate` is None where there are too few, or one side is constant. `difference` says how much better this
    measure agrees than the baseline; one where lower is better agrees by a negative correlation.
    """

    criterion: str
    measure: Measure | None
    level: str
    coefficient: str
    estimate: Estimate | None
    count: int
    groups: int
    difference: float | None = None
    p: float | None = None
    holm_p: float | None = None

    @property
    def differs(self) -> bool:
        return self.holm_p is not None and self.holm_p < significance.ALPHA


class Ratings(NamedTuple):
    """One criterion's marks by named raters, and its ratings beside each measure's scores."""

    marks: Marks
    rated: Mapping[Measure, Rated]


def stored_ratings(
    connection: Reader, systems: Sequence[System], criteria: Sequence[str], measures: Sequence[Measure]
) -> dict[str, Ratings]:
    """By criterion. A system whose marks are all another's, as the same texts in a second experiment, counts once."""
    system_of = {run.names: each for each in systems for run in each.runs}
    runs = [run for each in systems for run in each.runs]
    columns = "experiment, system, collection, mark_id, topic, criterion, rater, unit, rating"
    held: dict[System, dict[int, tuple[str, str, str, str, float]]] = defaultdict(dict)
    for row in rows_of(
        connection, selection("summary_marks", columns, runs, criterion=criteria, is_own=[True])
    ):
        held[system_of[row[:3]]][row[3]] = row[4:]
    marks: dict[str, dict[tuple[str, str, str], dict[str, float]]] = {
        name: defaultdict(dict) for name in criteria
    }
    kept: list[System] = []
    seen: set[int] = set()
    for system in sorted(
        held, key=lambda each: (-len(held[each]), each.run.experiment != "imported", each.name)
    ):
        if new := held[system].keys() - seen:
            kept.append(system)
            seen |= new
            for topic, criterion, rater, unit, rating in map(held[system].__getitem__, new):
                if rater:
                    marks[criterion][system.name, topic, unit][rater] = rating
    rated: dict[str, dict[Measure, dict[tuple[str, str], tuple[float, float]]]] = {
        name: {measure: {} for measure in measures} for name in criteria
    }
    for measure in measures:
        for experiment, name, collection, topic, criterion, score, rating in rows_of(
            connection, rated_sql(kept, criteria, measure)
        ):
            if score is not None:
                rated[criterion][measure][system_of[experiment, name, collection].name, topic] = score, rating
    return {name: Ratings(marks[name], rated[name]) for name in criteria}


def rated_sql(systems: Sequence[System], criteria: Sequence[str], measure: Measure) -> str:
    """The query for a metric's scores, or the lengths, of the summaries as they were rated."""
    runs = [run for each in systems for run in measure.runs_of(each)]
    only = {"criterion": criteria}
    names = "experiment, system, collection, topic, criterion"
    if measure.kind == "amount":
        return (
            selection("rated_scores", f"{names}, max(words), rating", runs, **only)
            + f"\ngroup by {names}, rating"
        )
    only |= {"metric": [measure.key], "statistic": [measure.statistic]}
    return selection("rated_scores", f"{names}, score, rating", runs, **only)


def correlate_metrics(
    criterion: str, rated: Mapping[Measure, Rated], groups: Mapping[str, int], seed: int
) -> list[Correlation]:
    """Each measure that has rated summaries, at each level. The others are tested against the first."""
    found = []
    baseline, *_ = rated
    for measure, own in rated.items():
        if not own:
            continue
        pairs = _pairs(own, sorted(own), groups)
        for level, prepare in LEVELS.items():
            rows = _estimated(criterion, measure, level, *prepare(pairs), pairs.groups, seed)
            if measure != baseline and (both := _stacked((measure, baseline), rated, groups)):
                tests = _tested(prepare(both)[0], int(both.groups.max() + 1) // 2, seed)
                rows = [replace(row, difference=gap, p=p) for row, (gap, p) in zip(rows, tests)]
            found += rows
    families: dict[tuple[str, str], dict[int, float]] = defaultdict(dict)
    for index, each in enumerate(found):
        if each.p is not None:
            families[each.level, each.coefficient][index] = each.p
    for family in families.values():
        for index, p in zip(family, significance.holm(list(family.values()))):
            found[index] = replace(found[index], holm_p=p)
    return found


def rater_agreement(criterion: str, marks: Marks, groups: Mapping[str, int], seed: int) -> list[Correlation]:
    """Each mark against the mean of the other raters' marks, and Krippendorff's alpha, where several rated."""
    items = sorted(key for key, own in marks.items() if len(own) > 1)
    if len(items) < coefficients.FEWEST:
        return []
    item_of = np.repeat(np.arange(len(items)), [len(marks[key]) for key in items])
    values = np.array([marks[key][rater] for key in items for rater in sorted(marks[key])])
    others = ((np.bincount(item_of, values)[item_of] - values) / (np.bincount(item_of)[item_of] - 1)).round(
        12
    )
    group_of = _numbered(groups[topic] for _, topic, _ in items)[item_of]
    statistic, _ = coefficients.over_summaries(Pairs(values, others, item_of, item_of, group_of))
    alpha = coefficients.alpha(values, item_of, group_of)
    return [
        *_estimated(criterion, None, "summary", statistic, len(items), group_of, seed),
        *_estimated(criterion, None, "summary", alpha, len(items), group_of, seed, names=("alpha",)),
    ]


def _numbered(labels: Iterable[Hashable]) -> np.ndarray:
    return np.unique(np.array(list(labels)), return_inverse=True)[1]


def _pairs(rated: Rated, keys: Sequence[tuple[str, str]], groups: Mapping[str, int]) -> Pairs:
    scores, ratings = np.array([rated[key] for key in keys]).T
    systems, topics = zip(*keys)
    return Pairs(
        scores, ratings, _numbered(systems), _numbered(topics), _numbered(groups[each] for each in topics)
    )


def _estimated(
    criterion: str,
    measure: Measure | None,
    level: str,
    statistic: Statistic,
    count: int,
    group_of: np.ndarray,
    seed: int,
    names: Sequence[str] = COEFFICIENTS,
) -> list[Correlation]:
    groups = int(group_of.max()) + 1
    observed = statistic(np.ones((1, groups)))[0]
    resampled = np.empty((0, len(names)))
    drawn_from = min(groups, count) if level == "topic" else groups
    if drawn_from >= coefficients.FEWEST and not np.isnan(observed).all():
        resampled = np.vstack(
            list(map(statistic, significance.draws(groups, RESAMPLES, significance.generator(seed))))
        )

    def estimate(value: float, values: np.ndarray) -> Estimate | None:
        if np.isnan(value):
            return None
        values = values[~np.isnan(values)]
        low, high = np.quantile(values, [0.025, 0.975]).tolist() if len(values) else (None, None)
        return Estimate(float(value), low, high)

    return [
        Correlation(criterion, measure, level, name, estimate(value, values), count, groups)
        for name, value, values in zip(names, observed, resampled.T)
    ]


def _stacked(
    measures: tuple[Measure, Measure], rated: Mapping[Measure, Rated], groups: Mapping[str, int]
) -> Pairs | None:
    """The summaries that both scored, twice: the second measure's with topics and groups of their own."""
    if not (keys := sorted(rated[measures[0]].keys() & rated[measures[1]].keys())):
        return None
    halves = []
    for copy, measure in enumerate(measures):
        scores, ratings, systems, topics, group_of = _pairs(rated[measure], keys, groups)
        if not np.ptp(scores):
            return None
        scores = (scores - scores.mean()) / scores.std() * (1 if measure.higher_is_better else -1)
        halves.append(
            (scores, ratings, systems, *(each + copy * (each.max() + 1) for each in (topics, group_of)))
        )
    return Pairs(*map(np.concatenate, zip(*halves)))


def _tested(statistic: Statistic, groups: int, seed: int) -> list[tuple[float | None, float | None]]:
    """For each coefficient, the first half's lead over the second, and its p."""

    def leads(signs: np.ndarray) -> np.ndarray:
        stays = np.hstack([signs > 0, signs < 0])
        return np.asarray(statistic(stays) - statistic(~stays))

    if np.isnan(leads(np.ones((1, groups)))).all():
        return [(None, None)] * len(COEFFICIENTS)
    found = np.vstack(list(map(leads, significance.signs(groups, RESAMPLES, significance.generator(seed)))))
    return [(float(each[0]), significance.p_value(each[~np.isnan(each)], magnitude=1)) for each in found.T]
