"""What goes under a table of scores, and how systems, measures and numbers are written in it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from qfsdb.analysis.measures import Measure
from qfsdb.analysis.naming import System
from qfsdb.analysis.slices import Slice
from qfsdb.base.messages import listed

SEES_REFERENCES = "* sees the references: a ceiling or a yardstick, and not a real system"

_LETTERS = {"recall": "R", "precision": "P", "f1": "F1"}


def marked(system: System) -> str:
    return f"{system.name} *" if system.sees_references else system.name


def column_name(measure: Measure, statistic: str | None = None) -> str:
    """The F1 of `rouge-su4-pooled` is `R-SU4-pooled F1`."""
    name, statistic = measure.name, statistic or measure.statistic
    if name.startswith("rouge-"):
        _, counted, *convention = name.split("-")
        name = "-".join(["R", counted.upper(), *convention])
    return name if measure.statistics == ("value",) else f"{name} {_LETTERS.get(statistic, statistic)}"


def slice_name(part: Slice, slices: Iterable[Slice]) -> str:
    if part.key is None:
        return part.collection
    name = f"{part.key}={part.value}"
    return name if all(each.collection == part.collection for each in slices) else f"{part.collection} {name}"


def decimals(measure: Measure, values: Iterable[float]) -> int:
    """For a column that holds these values."""
    largest = max(map(abs, values), default=0)
    return 1 if largest >= 100 else 2 if largest >= 10 or measure.kind != "metric" else 4


def settings_notes(systems: Sequence[System], measures: Sequence[Measure]) -> list[str]:
    """Each measure's signature, and what else a reader must know of these systems."""
    notes = signature_notes(systems, measures)
    for collection in dict.fromkeys(each.collection for each in systems):
        limits = defaultdict(list)
        for each in systems:
            if each.collection == collection and each.run.word_limit:
                limits[each.run.word_limit].append(each.name)
        if len(limits) > 1:
            described = "; ".join(f"{limit} for {listed(names)}" for limit, names in limits.items())
            notes.append(f"Word limits differ on {collection}: {described}")
    if pooled := list(dict.fromkeys(f"{each.name} ({each.seeds})" for each in systems if each.seeds > 1)):
        notes.append(f"Averaged over seeds, topic by topic: {listed(pooled, 20)}")
    if any(each.sees_references for each in systems):
        notes.append(SEES_REFERENCES)
    return notes


def signature_notes(systems: Sequence[System], measures: Sequence[Measure]) -> list[str]:
    return list(dict.fromkeys(note for measure in measures for note in _signatures(systems, measure)))


def unfinished_notes(systems: Sequence[System], measures: Sequence[Measure]) -> list[str]:
    names = [
        f"{each.name} on {each.collection}" for each in systems if any(m.is_pending(each) for m in measures)
    ]
    return [f"Not shown until `qfsdb jobs run` (or `score`) finishes them: {listed(names)}"] if names else []


def _signatures(systems: Sequence[System], measure: Measure) -> list[str]:
    direction = "" if measure.higher_is_better else "; lower is better"
    if measure.kind == "amount":
        return [f"{measure.name}: the total for a summary{direction}"]
    if measure.kind == "rating":
        shared = f", and not the metric {measure.key}" if measure.name != measure.key else ""
        return [f"{measure.name}: people's ratings{shared}; a summary has the mean of its marks"]
    names: dict[str, dict[str, None]] = defaultdict(dict)
    for each in systems:
        for run in measure.runs_of(each):
            names[run.measures[measure.kind, measure.key].signature][each.name] = None
    notes = []
    for signature, own in names.items():
        whose = f" of {listed(list(own))}" if len(names) > 1 else ""
        label = "" if signature.startswith(f"{measure.name}|") and not whose else f"{measure.name}{whose}: "
        notes.append(f"{label}{_worded(measure, signature)}{direction}")
    if notes and any(("rating", measure.key) in run.measures for each in systems for run in each.runs):
        notes[-1] += f" (the metric; people's ratings of that name are rating:{measure.key})"
    return notes


def _worded(measure: Measure, signature: str) -> str:
    if measure.key.startswith("pyramid-"):
        from qfsdb.metrics.rouge.names import PYRAMID_METRICS, describe

        if measure.key in PYRAMID_METRICS:
            return describe(measure.key, stemming=True, exceptions=True)
    return signature
