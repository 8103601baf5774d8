"""Systems' means with intervals, and paired tests against a baseline, on the topics that they share."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from statistics import fmean, stdev
from typing import NamedTuple

from qfsdb.analysis import significance
from qfsdb.analysis.measures import Measure, TopicValue, mean_words
from qfsdb.analysis.naming import System
from qfsdb.analysis.significance import ALPHA, Estimate, PairTest
from qfsdb.analysis.slices import Slice
from qfsdb.base.errors import UsageError

Values = Mapping[System, Mapping[str, TopicValue]]


class Compared(NamedTuple):
    """`test` is against the baseline, and a win is a topic where this system is better.

    `lacking` counts its missing topics. `seed_sd` is the standard deviation of its seeds' means.
    """

    system: System
    mean: Estimate
    words: float | None
    lacking: int
    seed_sd: float | None
    test: PairTest | None

    @property
    def differs(self) -> bool:
        return self.test is not None and self.test.holm_p < ALPHA


@dataclass(frozen=True)
class Comparison:
    """`pairs` entered Holm's correction. With too few groups for that many, nothing `can_differ`."""

    part: Slice
    measure: Measure
    systems: Sequence[Compared]
    baseline: System
    topics: int
    groups: int
    pairs: int
    can_differ: bool


def compare_systems(
    values: Values,
    measure: Measure,
    part: Slice,
    *,
    baseline: System | None = None,
    missing: str = "drop",
    seed: int = 0,
) -> Comparison | None:
    """Compares the systems of `values` that have any on the slice's collection. None if they share no topic of it.

    Without a `baseline` the best serves, they come best first, and every pair enters Holm's correction.
    `missing` is `drop`, to use only the topics that all have, or `zero`.
    """
    if missing not in ("drop", "zero"):
        raise UsageError("`missing` must be drop or zero")
    if missing == "zero" and not measure.higher_is_better:
        raise UsageError(f"less is better for {measure.name}, so --missing zero would reward a missing topic")
    values = {each: own for each, own in values.items() if own and each.collection == part.collection}
    scorable = part.scorable(measure, values)
    topics = [
        topic for topic in scorable if missing == "zero" or all(topic in own for own in values.values())
    ]
    if not topics or not values:
        return None
    systems = list(values)
    scores = [[own[topic].value if topic in own else 0.0 for topic in topics] for own in values.values()]
    order = list(range(len(systems)))
    if baseline is None:
        order.sort(key=lambda index: sum(scores[index]), reverse=measure.higher_is_better)
    base = order[0] if baseline is None else systems.index(baseline)
    pairs = [(index, base) for index in range(len(systems)) if index != base]
    # Picking the best has looked at every pair.
    others = list(combinations(order[1:], 2)) if baseline is None else []
    result = significance.compare(
        scores, [part.topics[topic].group for topic in topics], pairs=pairs, unreported=others, seed=seed
    )
    tested = len(pairs) + len(others)
    tests = {
        test.first: test if measure.higher_is_better else replace(test, wins=test.losses, losses=test.wins)
        for test in result.pairs
    }

    def compared(index: int) -> Compared:
        system, own = systems[index], values[systems[index]]
        used = [own[topic] for topic in topics if topic in own]
        spread = None
        if system.seeds > 1 and used:
            spread = stdev(map(fmean, zip(*(each.by_seed for each in used))))
        lacking = sum(topic not in own for topic in scorable)
        words = mean_words([each.words for each in used])
        return Compared(system, result.means[index], words, lacking, spread, tests.get(index))

    rows = list(map(compared, order))
    can_differ = result.smallest_p * tested < ALPHA
    return Comparison(part, measure, rows, systems[base], len(topics), result.groups, tested, can_differ)
