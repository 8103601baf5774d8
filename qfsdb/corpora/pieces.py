"""A large text file in pieces, so that its size does not decide the memory that reading it takes."""

import re
from collections.abc import Iterator

from qfsdb.base.errors import InputError
from qfsdb.documents import limits
from qfsdb.documents.decoding import decode_surely
from qfsdb.documents.file import File

PIECE_BYTES = 8 * limits.MEGABYTE


def text_pieces(file: File, can_be_cut: re.Pattern[str] | None = None) -> Iterator[str]:
    """The file's text, cut after line ends. With `can_be_cut`, only a file that starts like that is cut."""
    lines_above = 0
    for piece in _pieces(file, can_be_cut):
        with limits.naming(f"{file.where}, below line {lines_above}" if lines_above else file.where):
            text = decode_surely(piece)
        yield text
        lines_above += text.count("\n")


def _pieces(file: File, can_be_cut: re.Pattern[str] | None) -> Iterator[bytes]:
    if file.path is None or file.path.stat().st_size <= PIECE_BYTES:
        yield file.data()
        return
    with file.path.open("rb") as stream:
        first = stream.readline(PIECE_BYTES)
        # In UTF-16 a line does not end at its byte 10.
        if b"\0" in first[:100] or (
            can_be_cut and not can_be_cut.match(first.decode("utf-8-sig", "replace"))
        ):
            yield file.data()
            return
        stream.seek(0)
        while piece := stream.read(PIECE_BYTES):
            rest = stream.readline(limits.FILE_BYTES)
            if len(rest) == limits.FILE_BYTES:
                raise InputError(f"{file.where}: has a line of over {limits.megabytes(limits.FILE_BYTES)}")
            yield piece + rest
