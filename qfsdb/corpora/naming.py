"""The name that a corpus gets from its file or folder."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from qfsdb.documents.archives import ARCHIVE_ENDING
from qfsdb.documents.file import own_name

_SPLITS = {"train", "training", "dev", "val", "valid", "validation", "test", "eval", "all"}
_VAGUE_NAMES = {"data", "dataset", "corpus", "topics", "jsonl", "json"}


def bare_name(path: Path) -> str:
    return ARCHIVE_ENDING.sub("", own_name(path))


def name_for_folder(path: Path) -> str:
    return default_name(bare_name(path), "folder", str(path))


def name_for_files(paths: Sequence[Path], questions: Path) -> str:
    if len(paths) == 1 and paths[0].is_dir():
        return name_for_folder(paths[0])
    return Path(bare_name(paths[0] if len(paths) == 1 else questions)).stem


def default_name(own: str, format: str, where: str) -> str:
    """A name like `train` says too little, so the format or an enclosing folder goes before it."""
    if own and own.lower() not in _SPLITS | _VAGUE_NAMES:
        return own
    owner = format if format in ("squality", "qmsum") else next(_telling_folders(where), "")
    return "-".join(filter(None, [owner, own if own.lower() in _SPLITS else ""])) or own or format


def _telling_folders(where: str) -> Iterator[str]:
    for folder in Path(os.path.normpath(Path(where).absolute())).parents:
        if (name := bare_name(folder)).lower() not in _SPLITS | _VAGUE_NAMES:
            yield name
