"""How long it takes to look at a stored experiment: by each command, view and page."""

import logging
import sys
from functools import partial
from statistics import median
from typing import NamedTuple

from benchmarks.harness import duration, seconds
from benchmarks.workbench import Workbench, serving, timed

COLLECTION = "duc2007"
_TOPIC = "D0703A"
_COMMANDS = {
    "jobs run": (),
    "jobs status": (),
    "results": (),
    "compare": (),
    "diff": ("coverage", "lead"),
    "explain": ("essk+svm", _TOPIC),
    "report": ("-o", "{folder}/report.html"),
    "export bundle": ("-o", "{folder}/bundle"),
}
_RATING = f"rating?collection={COLLECTION}&rater=Ann&system=lead&system=coverage&at=5"
_PAGES = {
    "results": "results",
    "results?metric=content": "results?metric=content:recall&page=2",
    "topic": f"topic?collection={COLLECTION}&topic={_TOPIC}",
    "rate": "rate",
    "rating": _RATING,
    "rating?criteria=units": f"{_RATING}&criteria=units",
    "jobs": "jobs",
    "ask": "ask",
}
# Prints each view that has topics, and the seconds to read one topic's rows of it.
_VIEWS = """
import sys, qfsdb
from statistics import median
from benchmarks.harness import seconds
views = qfsdb.query('''
    select table_name from information_schema.columns join information_schema.views using (table_schema, table_name)
    where table_schema = 'public' and column_name in ('collection', 'topic') group by 1 having count(*) = 2''')
for (view,) in views.rows:
    query = f"select count(v) from {view} v where collection = %s and topic = %s"
    print(view, median(seconds(lambda: qfsdb.query(query, sys.argv[1:])) for _ in range(3)))
"""

_log = logging.getLogger(__name__)


class Times(NamedTuple):
    """Seconds by name. `megabytes` is the commands' peak, and `results` that command's time between the visits."""

    commands: dict[str, float]
    views: dict[str, float]
    pages: dict[str, float]
    megabytes: float
    results: float


def measure(bench: Workbench) -> Times:
    """A view's or page's time is the median of three, the first included."""
    ran = {
        name: bench(*name.split(), *(each.format(folder=bench.folder) for each in arguments))
        for name, arguments in _COMMANDS.items()
    }
    commands = {name: each.seconds for name, each in ran.items()}
    printed = timed([sys.executable, "-c", _VIEWS, COLLECTION, _TOPIC], bench.environment).printed
    views = {view: float(taken) for view, taken in map(str.split, printed.splitlines())}
    with serving(bench) as fetch:
        rounds = [
            [bench("results").seconds, *(seconds(partial(fetch, page)) for page in _PAGES.values())]
            for _ in range(3)
        ]
    results, *visits = map(median, zip(*rounds))
    pages = dict(zip(_PAGES, visits))
    for kind in (commands, views, pages):
        _log.info("%s", ", ".join(f"{name} {duration(taken)}" for name, taken in kind.items()))
    return Times(commands, views, pages, max(each.megabytes for each in ran.values()), results)
