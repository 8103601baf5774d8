"""A workbench for query-focused summarization, with every result in Postgres.

Each name is imported on first use, so importing qfsdb costs nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from qfsdb.base.errors import QfsdbError as QfsdbError
from qfsdb.base.errors import TransientError as TransientError
from qfsdb.base.version import __version__ as __version__

if TYPE_CHECKING:
    from qfsdb.api import *  # noqa: F403
    from qfsdb.asking.questions import Answer as Answer
    from qfsdb.asking.questions import summarize as summarize
    from qfsdb.asking.questions import summarize_many as summarize_many
    from qfsdb.registry import method as method
    from qfsdb.report.methods import methods as methods
    from qfsdb.report.table import Table as Table
    from qfsdb.scoring import rouge as rouge
    from qfsdb.scoring import score as score
    from qfsdb.workbench import Workbench as Workbench

_NAMES = {
    "api": """ingest run evaluate import_summaries import_ratings import_pyramids import_scores
              import_bundle export_bundle
              query results compare diff correlate explain write_report""",
    "registry": "method",
    "report.methods": "methods",
    "asking.questions": "Answer summarize summarize_many",
    "scoring": "rouge score",
    "report.table": "Table",
    "workbench": "Workbench",
}
_MODULES = {name: module for module, names in _NAMES.items() for name in names.split()}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'qfsdb' has no attribute {name!r}")
    return getattr(import_module(f"qfsdb.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return [*_MODULES, "QfsdbError", "TransientError", "__version__"]
