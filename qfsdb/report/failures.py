"""Failed jobs, a line for each cause."""

import re
from collections import defaultdict
from collections.abc import Iterable

_CAUSES_SHOWN = 20


def failure_lines(failures: Iterable[tuple[str, ...]]) -> list[str]:
    """Of each job's stage, label and error. Errors that differ only in their numbers have one cause."""
    by_cause = defaultdict(list)
    for stage, label, error in failures:
        cause = error.splitlines()[0]
        by_cause[stage, re.sub(r"\d+", "", cause)].append(f"{stage} ({label}): {cause}")
    lines = [
        first + (f" (and {len(rest):,} more like it)" if rest else "") for first, *rest in by_cause.values()
    ]
    if len(lines) > _CAUSES_SHOWN:
        lines[_CAUSES_SHOWN:] = [f"and {len(lines) - _CAUSES_SHOWN:,} more causes"]
    return lines
