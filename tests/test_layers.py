"""Imports run one way."""

import ast
from pathlib import Path

import qfsdb

PACKAGE = Path(qfsdb.__file__).parent
ALGORITHMS = (
    "summarizers metrics learners features similarity text backends corpora documents resources registry"
)
# From the top. A layer may import its own folders and those below.
LAYERS = [
    *("__init__ __main__ cli", "web", "api workbench scoring", "report", "analysis", "asking"),
    *("pipeline", "execution", "experiments", "store", "grouping", ALGORITHMS, "base"),
]
DEPTH = {name: depth for depth, layer in enumerate(LAYERS) for name in layer.split()}
ONLY_FOR = {
    **dict.fromkeys(("psycopg", "sqlalchemy", "alembic"), ("store", "execution", "workbench")),
    **dict.fromkeys(("dask", "distributed"), ("execution",)),
}
# The runner knows nothing of summarization.
UNKNOWN_TO_EXECUTION = {"experiments", *ALGORITHMS.split()} - {"resources", "registry"}


def imports(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def is_allowed(layer, name):
    package, *parts = name.split(".")
    if package != "qfsdb" or not parts:
        return layer in ONLY_FOR.get(package, [layer])
    return DEPTH.get(parts[0], 0) >= DEPTH[layer] and not (
        layer == "execution" and parts[0] in UNKNOWN_TO_EXECUTION
    )


def test_a_layer_imports_none_above_it():
    found = [(path.relative_to(PACKAGE), name) for path in PACKAGE.rglob("*.py") for name in imports(path)]
    assert len(found) > 1000
    assert [
        (path, name) for path, name in found if not is_allowed(path.parts[0].removesuffix(".py"), name)
    ] == []
