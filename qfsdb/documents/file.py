"""A file to read, whether it is on the disk, in an archive or a pipe."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

from qfsdb.documents import limits
from qfsdb.documents.cleaning import one_line
from qfsdb.documents.decoding import decode
from qfsdb.documents.limits import Refusal

LITTER = re.compile(r"\..*|.*~|~\$.*|#.*#|.*\.(bak|swp)|__MACOSX|Thumbs\.db|desktop\.ini", re.IGNORECASE)
"""The names of hidden files and editors' backups."""


@dataclass(frozen=True)
class File:
    """`where` is for messages. `parts` starts at the given path's name; an archive counts as a folder.

    `load` gives the content, or raises a Refusal if it cannot be read or has more bytes than its argument.
    """

    where: str
    parts: tuple[str, ...]
    load: Callable[[int], bytes]
    path: Path | None = None  # of a regular file on disk

    @property
    def name(self) -> str:
        return self.parts[-1]

    @cached_property
    def ending(self) -> str:
        stem, dot, ending = self.name.rpartition(".")
        return dot + ending.lower() if stem else ""

    @property
    def stem(self) -> str:
        return self.name[: len(self.name) - len(self.ending)]

    def folder(self, levels_up: int = 1) -> str:
        return self.parts[-1 - levels_up] if levels_up < len(self.parts) else ""

    def data(self, limit: int | None = None) -> bytes:
        with limits.naming(self.where):
            return self.load(limit or limits.FILE_BYTES)

    def text(self, limit: int | None = None) -> str:
        return decode(self.data(limit))


def single_file(path: Path) -> File:
    """The file itself, which may be a pipe."""
    return on_disk(path, one_line(str(path)), (own_name(path),))


def on_disk(path: Path, where: str, parts: tuple[str, ...]) -> File:
    # Unlike Path.is_file, this leaves every error to be reported when the file is read.
    return File(where, parts, partial(_load, path), path if os.path.isfile(path) else None)  # noqa: PTH113


def own_name(path: Path) -> str:
    """The last part of the path, for `.` and `..` too."""
    return one_line(Path(os.path.normpath(path.absolute())).name)


def _load(path: Path, limit: int) -> bytes:
    try:
        limits.check_size(path.stat().st_size, limit)
        with path.open("rb") as stream:
            data = stream.read() if path.is_file() else stream.read(limit + 1)  # a pipe states no size
    except OSError as error:
        raise Refusal(error.strerror) from error
    limits.check_size(len(data), limit)
    return data
