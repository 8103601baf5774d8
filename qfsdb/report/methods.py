"""`list methods`: everything that an experiment can name."""

import json
import textwrap
from pathlib import Path

from qfsdb.experiments.catalog import Catalog
from qfsdb.experiments.loading import load_experiment
from qfsdb.report.table import Table


def methods(experiment: str | Path | None = None) -> Table:
    """A row a method, with its parameters' defaults. An `experiment` file adds its plugins."""
    catalog = Catalog() if experiment is None else load_experiment(experiment).catalog
    rows = []
    shown: list[tuple[str, str, str]] = []
    for kind, name, method, origin in catalog.listed():
        trainer = getattr(method, "trainer", None)
        defaults = method.resolve({}) | (trainer.resolve({}) if trainer else {})
        rows.append((kind, name, method.description, defaults, origin))
        shown.append((kind, name, method.description + ("" if origin == "qfsdb" else f" (from {origin})")))
        written = ", ".join(f"{key}={json.dumps(value)}" for key, value in defaults.items())
        shown += [("", "", f"  {line}") for line in textwrap.wrap(written, 76, break_on_hyphens=False)]
    columns = ("kind", "name", "description", "parameters", "origin")
    return Table(columns, rows, display=Table(("kind", "name", "what it does, and its parameters"), shown))
