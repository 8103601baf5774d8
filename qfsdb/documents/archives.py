"""Unpacks tar, zip and gzip archives, nested or not, within the limits.

The members are copied into one nameless temporary file, so no name in an archive is ever written to.
"""

import gzip
import io
import lzma
import os
import re
import stat
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from typing import IO, Self

from qfsdb.base.errors import InputError
from qfsdb.documents import limits
from qfsdb.documents.cleaning import one_line
from qfsdb.documents.file import LITTER, File
from qfsdb.documents.limits import Refusal

ARCHIVE_ENDING = re.compile(r"\.(tar(\.(gz|bz2|xz))?|tgz|tbz2?|txz|zip|gz)$", re.IGNORECASE)
_ABSOLUTE = re.compile(r"/|[A-Za-z]:/")
# RuntimeError is zipfile's for a password or an unknown compression.
_BROKEN = (
    tarfile.TarError,
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    OSError,
    ValueError,
    RuntimeError,
)
_CHUNK = 1 << 20


class Archives:
    """All that one command unpacks share the limits. Their members can be read until `close`."""

    def __init__(self) -> None:
        self._spool: IO[bytes] | None = None
        self._unpacked = 0
        self._members = 0

    def close(self) -> None:
        if self._spool:
            self._spool.close()

    def unpack(self, archive: File, stream: IO[bytes], depth: int = 1) -> Iterator[File]:
        if depth > limits.ARCHIVE_DEPTH:
            raise InputError(f"{archive.where}: archives are nested over {limits.ARCHIVE_DEPTH} deep")
        try:
            members = list(self._members_of(archive, stream))
        except (*_BROKEN, Refusal) as error:
            raise InputError(f"{archive.where}: cannot be unpacked: {one_line(str(error))}") from error
        for member in members:
            if ARCHIVE_ENDING.search(member.name):
                yield from self.unpack(member, io.BytesIO(member.data()), depth + 1)
            else:
                yield member

    def _members_of(self, archive: File, stream: IO[bytes]) -> Iterator[File]:
        name = archive.name.lower()
        if name.endswith(".zip"):
            with zipfile.ZipFile(stream) as zipped:
                self._check_room(archive, sum(item.file_size for item in zipped.infolist()))
                for item in zipped.infolist():
                    parts = self._admit(archive, item.filename, stat.S_ISLNK(item.external_attr >> 16))
                    if parts and not item.is_dir():
                        with zipped.open(item) as content:
                            yield self._keep(archive, parts, content)
        elif name.endswith(".gz") and not name.endswith(".tar.gz"):
            with gzip.open(stream) as unzipped:
                load = self._keep(archive, (), unzipped).load
            yield File(archive.where[:-3], (*archive.parts[:-1], archive.name[:-3]), load)
        else:
            with tarfile.open(fileobj=stream, tarinfo=_StrictHeader) as tar:
                for entry in tar:
                    parts = self._admit(archive, entry.name, not (entry.isfile() or entry.isdir()))
                    self._check_room(archive, entry.size)
                    if parts and (member := tar.extractfile(entry)):
                        yield self._keep(archive, parts, member)
                    else:
                        self._unpacked += entry.size
                if tar.fileobj:
                    tar.fileobj.read(_CHUNK)  # gzip checks its sum only at the very end

    def _admit(self, archive: File, name: str, is_link: bool) -> tuple[str, ...]:
        """A member's parts, or none for litter."""
        self._members += 1
        if self._members > limits.ARCHIVE_MEMBERS:
            raise InputError(f"{archive.where}: holds more than {limits.ARCHIVE_MEMBERS:,} files")
        name = one_line(name).replace("\\", "/")
        parts = tuple(part for part in name.split("/") if part not in ("", "."))
        if is_link:
            raise InputError(f"{archive.where}: refused, as its member {name} is a link or a device")
        if ".." in parts or _ABSOLUTE.match(name):
            raise InputError(f"{archive.where}: refused, as its member {name} lies outside the archive")
        return () if any(map(LITTER.fullmatch, parts)) else parts

    def _check_room(self, archive: File, size: int) -> None:
        if self._unpacked + size > limits.UNPACKED_BYTES:
            raise InputError(
                f"{archive.where}: unpacks to more than the limit of "
                f"{limits.megabytes(limits.UNPACKED_BYTES)}; if you trust it, unpack it yourself"
            )

    def _keep(self, archive: File, parts: tuple[str, ...], content: IO[bytes] | gzip.GzipFile) -> File:
        spool = self._spool = self._spool or tempfile.TemporaryFile()  # noqa: SIM115
        start, size = spool.seek(0, os.SEEK_END), 0
        while chunk := content.read(_CHUNK):
            self._check_room(archive, len(chunk))
            self._unpacked += len(chunk)
            size += spool.write(chunk)
            limits.check_size(size, limits.FILE_BYTES)

        def load(limit: int) -> bytes:
            limits.check_size(size, limit)
            spool.seek(start)
            return spool.read(size)

        return File("/".join((archive.where, *parts)), (*archive.parts, *parts), load)


class _StrictHeader(tarfile.TarInfo):
    """Left alone, tarfile takes a damaged header for the end, and reads a long name of any size."""

    @classmethod
    def fromtarfile(cls, archive: tarfile.TarFile) -> Self:
        try:
            return super().fromtarfile(archive)
        except tarfile.HeaderError as error:
            if type(error).__name__ == "EOFHeaderError":  # the proper end; its class is not public
                raise
            raise tarfile.ReadError("it is damaged or cut short") from error

    def _proc_member(self, archive: tarfile.TarFile) -> tarfile.TarInfo:  # tarfile's hook for subclasses
        if self.size < 0 or (self.size > _CHUNK and not self.isfile()):
            raise tarfile.TarError("a member's header has an impossible size")
        return super()._proc_member(archive)  # type: ignore[misc]
