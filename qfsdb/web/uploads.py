"""Files that were dropped into the page. They lie in `summarize`'s private folder, which `db reclaim` erases."""

import os
import shutil
from collections.abc import AsyncIterator
from contextlib import suppress
from pathlib import Path

from starlette.concurrency import run_in_threadpool

from qfsdb.asking.memory import memory_folder
from qfsdb.base.errors import InputError, UsageError
from qfsdb.base.files import replacing
from qfsdb.documents.cleaning import one_line
from qfsdb.documents.limits import MEGABYTE, megabytes
from qfsdb.documents.sources import Sources
from qfsdb.store.embedded.home import make_private_folder

FILE_BYTES = 100 * MEGABYTE
TOTAL_BYTES = 1_000 * MEGABYTE
MOST_FILES = 2_000
_DEPTH = 20


def uploads_folder() -> Path:
    return memory_folder() / "uploads"


def uploaded() -> list[Path]:
    """The files and folders that were dropped, by name."""
    return sorted(uploads_folder().glob("[!.]*"))


def file_states(path: Path) -> dict[str, tuple[int, int]]:
    """The size and the time of change of each file at or below the path."""
    names = [os.path.join(top, name) for top, _, files in os.walk(path) for name in files] or [str(path)]  # noqa: PTH118
    states = {}
    for name in names:
        with suppress(OSError):  # whoever reads it says what is wrong
            status = Path(name).stat()
            states[name] = status.st_size, status.st_mtime_ns
    return states


async def save(name: str, content: AsyncIterator[bytes]) -> None:
    """Stores a file whole or not at all. `name` may have folders, and a file of that name is replaced."""
    destination = _path_of(name)
    others = await run_in_threadpool(file_states, uploads_folder())
    others.pop(str(destination), None)
    if len(others) >= MOST_FILES:
        raise InputError(
            f"{name}: {MOST_FILES:,} files are uploaded already; name more when you start `qfsdb serve`"
        )
    room = TOTAL_BYTES - sum(size for size, _ in others.values())
    try:
        make_private_folder(memory_folder())
        make_private_folder(uploads_folder())
        with replacing(destination, scratch=memory_folder()) as staged:
            with staged.open("wb") as file:
                async for chunk in content:
                    _check_size(name, file.tell() + len(chunk), room)
                    file.write(chunk)
            await run_in_threadpool(_check_archive, staged)
            destination.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{name}: cannot be stored: {error.strerror}") from None


def delete(names: list[str]) -> None:
    for path in uploaded():
        if path.name in names:
            _delete(path)


def forget_readings() -> None:
    """Erases all that was read, parsed and embedded. It is kept by content, so one file's part cannot be picked out."""
    for path in memory_folder().glob("*"):
        if path != uploads_folder():
            _delete(path)


def _delete(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def _path_of(name: str) -> Path:
    parts = one_line(name).split("/")
    if len(parts) > _DEPTH or any(not part or part.startswith(".") for part in parts):
        raise UsageError(f"{name}: a name may have {_DEPTH} parts, and none may be empty or start with a dot")
    return uploads_folder().joinpath(*parts)


def _check_size(name: str, size: int, room: int) -> None:
    if size > min(FILE_BYTES, room):
        limit = f"{megabytes(FILE_BYTES)} a file" if size > FILE_BYTES else f"{megabytes(TOTAL_BYTES)} in all"
        raise InputError(f"{name}: uploads may take {limit}; name it when you start `qfsdb serve`")


def _check_archive(path: Path) -> None:
    """An archive that cannot be unpacked would stop the reading of all the files."""
    try:
        with Sources() as sources:
            sources.files(path)
    except InputError as error:
        raise InputError(str(error).replace(f"{path.parent}/", "")) from None
