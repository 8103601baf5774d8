"""Writing a file whole or not at all."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def replacing(path: Path, scratch: Path | None = None) -> Iterator[Path]:
    """A path to write to, whose file takes the place of `path` unless the block raises.

    Until then it lies in a private folder, beside `path` or else in `scratch` on the same disk.
    """
    destination = Path(os.path.realpath(path))
    with tempfile.TemporaryDirectory(prefix=".qfsdb-", dir=scratch or destination.parent) as folder:
        staged = Path(folder) / destination.name
        yield staged
        staged.replace(destination)
