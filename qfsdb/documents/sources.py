"""The files that a path stands for: itself, or all that a folder or an archive holds, at any depth."""

import stat
from collections.abc import Iterator
from pathlib import Path
from typing import Self

from qfsdb.base.errors import InputError
from qfsdb.documents.archives import ARCHIVE_ENDING, Archives
from qfsdb.documents.cleaning import one_line
from qfsdb.documents.file import LITTER, File, on_disk, single_file


class Sources:
    """Lists files, which can be read until the `with` block ends."""

    def __init__(self) -> None:
        self._archives = Archives()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._archives.close()

    def files(self, path: Path, *, open_archives_in_folders: bool = True) -> list[File]:
        """The files in order of name, without hidden ones and editors' backups."""
        top = single_file(path)
        try:
            if not stat.S_ISDIR(path.stat().st_mode):
                found = self._opened(path, top)
            else:
                found = list(_walk(path, top, set()))
                if open_archives_in_folders:
                    found = [each for file in found for each in self._opened(file.path, file)]
        except OSError as error:
            raise InputError(f"{one_line(str(error.filename or path))}: {error.strerror}") from error
        except RecursionError:
            raise InputError(f"{top.where}: its folders are nested too deeply") from None
        return sorted(found, key=lambda file: file.parts)

    def _opened(self, path: Path | None, file: File) -> list[File]:
        """An archive's members, or else the file itself."""
        if path is None or not ARCHIVE_ENDING.search(file.name):
            return [file]
        with path.open("rb") as stream:
            return list(self._archives.unpack(file, stream))


def _walk(path: Path, folder: File, above: set[tuple[int, int]]) -> Iterator[File]:
    status = path.stat()
    identity = (status.st_dev, status.st_ino)
    if identity in above:  # a link back to an enclosing folder
        return
    for child in path.iterdir():
        if LITTER.fullmatch(child.name):
            continue
        name = one_line(child.name)
        file = on_disk(child, f"{folder.where}/{name}", (*folder.parts, name))
        if file.path or not child.exists():  # a dead link is reported when it is read
            yield file
        elif child.is_dir():
            yield from _walk(child, file, above | {identity})
