"""Writing a result to a file whole or not at all."""

import shutil
import sys
from collections.abc import Iterable
from pathlib import Path

from qfsdb.base.errors import QfsdbError, UsageError
from qfsdb.base.files import replacing


def write_text(path: Path | None, pieces: Iterable[str]) -> None:
    """Without a path, to standard output."""
    if path is None:
        sys.stdout.writelines(pieces)
    else:
        write_bytes(path, (piece.encode() for piece in pieces))


def write_bytes(path: Path | None, pieces: Iterable[bytes]) -> None:
    """Without a path, to standard output, unless that is a terminal."""
    if path is None:
        if sys.stdout.isatty():
            raise UsageError("this format is not text: send it to a file, with > FILE")
        sys.stdout.buffer.writelines(pieces)
        return
    is_stream = path.exists() and not (path.is_file() or path.is_dir())
    if is_stream or path.parent in (Path("/dev"), Path("/dev/fd")):  # /dev/stdout may lead to the user's log
        with path.open("ab") as file:
            file.writelines(pieces)
        return
    try:
        with replacing(path) as staged, staged.open("wb") as file:
            if path.is_file():  # a private file stays private
                shutil.copymode(path, staged)
            file.writelines(pieces)
    except OSError as error:
        raise QfsdbError(f"cannot write {path}: {error.strerror}") from None
