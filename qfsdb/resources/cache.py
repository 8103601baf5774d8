"""The download cache: a folder a resource, which exists only once it is complete."""

import errno
import logging
import os
from collections.abc import Callable
from pathlib import Path

from qfsdb.base.errors import ResourceError

_log = logging.getLogger(__name__)


def cache_folder() -> Path:
    if chosen := os.environ.get("QFSDB_CACHE"):
        return Path(chosen).expanduser().absolute()
    import platformdirs

    return platformdirs.user_cache_path("qfsdb")


def cached(name: str, description: str, download: Callable[[Path], None], doing: str = "Downloading") -> Path:
    """The cache's folder `name`, which `download` fills if it is missing. A hit writes nothing."""
    folder = cache_folder() / name

    def announce_and_download(staged: Path) -> None:
        _log.warning("%s %s into %s", doing, description, folder.parent)
        try:
            download(staged)
        except ResourceError:
            raise
        except Exception as error:  # the clients' exceptions share no base class
            raise ResourceError(_download_failure(description, folder, error)) from error

    try:
        return build_once(folder, announce_and_download)
    except OSError as error:
        raise ResourceError(
            f"{description} is not in {folder.parent}, and cannot be put there: {error.strerror or error}. "
            "Set QFSDB_CACHE to a folder that you can write to, or to one filled by `qfsdb resources fetch`."
        ) from error


def build_once(folder: Path, build: Callable[[Path], None]) -> Path:
    """Unless `folder` exists, have `build` create it under another name, then move it into place."""
    if folder.is_dir():
        return folder
    import shutil

    from filelock import FileLock

    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_name(f".{folder.name}.lock")):
        if folder.is_dir():
            return folder
        for abandoned in folder.parent.glob(f".{folder.name}.partial-*"):
            shutil.rmtree(abandoned, ignore_errors=True)
        # A fresh name, since whatever an interrupted attempt started may still be writing to the old one.
        scratch = folder.with_name(f".{folder.name}.partial-{os.urandom(4).hex()}")
        scratch.mkdir()
        try:
            build(scratch / folder.name)
            move_into_place(scratch / folder.name, folder)
        finally:
            shutil.rmtree(scratch, ignore_errors=True)
    return folder


def move_into_place(staged: Path, folder: Path) -> None:
    """Flush, then rename: otherwise a power cut could leave a complete-looking folder of empty files."""
    from concurrent.futures import ThreadPoolExecutor

    # Together, so that the file system can serve many of them with one commit.
    with ThreadPoolExecutor(32) as pool:
        list(pool.map(_flush, [staged, *(path for path in staged.rglob("*") if not path.is_symlink())]))
    staged.rename(folder)
    _flush(folder.parent)


def _flush(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    except OSError as error:
        if error.errno != errno.EINVAL:  # some network file systems cannot flush a folder
            raise
    finally:
        os.close(descriptor)


def _download_failure(description: str, folder: Path, error: Exception) -> str:
    from qfsdb.resources import disk

    cause = " ".join(str(error).split()) or type(error).__name__
    if disk.is_full(folder.parent, cause):
        return (
            f"cannot download {description}: the disk that holds {folder.parent} is full. "
            "Free some space, or set QFSDB_CACHE to a folder on another disk."
        )
    return (
        f"{description} is not in {folder.parent}, and cannot be downloaded: {cause.rstrip('.')}. "
        "Check the network and try again, or run `qfsdb resources fetch` on a machine that has one, "
        "copy its cache folder here and set QFSDB_CACHE to the copy."
    )
