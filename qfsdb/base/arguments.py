"""Checks of what callers pass, for the command line and Python alike."""

import os
from collections.abc import Sequence
from pathlib import Path

from qfsdb.base.errors import UsageError

MAX_NAME_LENGTH = 200
MAX_WORDS = 1_000_000

Names = str | Sequence[str]
AnyPath = str | os.PathLike[str]
Paths = AnyPath | Sequence[AnyPath]


def as_strings(strings: str | Sequence[str]) -> list[str]:
    return [strings] if isinstance(strings, str) else list(strings)


def as_names(names: Names | None) -> list[str]:
    """Each once, in order."""
    return [] if names is None else list(dict.fromkeys(as_strings(names)))


def as_paths(paths: Paths) -> list[Path]:
    return [Path(each) for each in ([paths] if isinstance(paths, str | os.PathLike) else paths)]


def checked_name(kind: str, name: str) -> str:
    if not name.strip() or len(name) > MAX_NAME_LENGTH or not name.isprintable():
        raise UsageError(
            f"{name[:MAX_NAME_LENGTH]!r} cannot be the {kind}'s name: "
            f"use 1 to {MAX_NAME_LENGTH} printable characters"
        )
    return name


def check_word_limit(words: int | None) -> None:
    if words is not None and not 1 <= words <= MAX_WORDS:
        raise UsageError(f"the word limit must lie between 1 and {MAX_WORDS:,}")
