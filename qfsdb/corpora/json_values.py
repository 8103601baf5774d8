"""The objects of a JSON or JSON Lines file."""

import json
import re
from collections.abc import Iterator
from typing import Any

from qfsdb.base.errors import InputError
from qfsdb.corpora.pieces import text_pieces
from qfsdb.corpora.records import Record, as_record, check_depth
from qfsdb.documents import limits
from qfsdb.documents.cleaning import quoted
from qfsdb.documents.file import File

# Comments, the fence that a chat model puts round its output, and the byte-order marks of joined files.
_BETWEEN_VALUES = re.compile(r"(?:[\s\x00\x1a\ufeff]+|(?:#|//|```).*)*+")
_LONE_RETURN = re.compile(r"\r(?!\n)")
_OBJECT_ON_ONE_LINE = re.compile(r"\s*\{.*\}\s*\n")


def starts_like_json(text: str) -> bool:
    gap = _BETWEEN_VALUES.match(text := _LONE_RETURN.sub("\n", text))
    return gap is not None and re.match(r"\{|\[\s*[{\]]", text[gap.end() :]) is not None


def json_records(file: File) -> Iterator[Record]:
    """An object a line; objects spread over lines, or gathered in one list, are read too."""
    line = 1
    for piece in text_pieces(file, can_be_cut=_OBJECT_ON_ONE_LINE):
        text = _LONE_RETURN.sub("\n", piece)
        for value, where in _values(text, file, line):
            for position, item in enumerate(value if isinstance(value, list) else [value], 1):
                yield as_record(item, where if item is value else f"{where}, item {position}")
        line += text.count("\n")


def _values(text: str, file: File, first_line: int) -> Iterator[tuple[Any, str]]:
    decoder = json.JSONDecoder(strict=False, object_pairs_hook=_without_repeats)
    start, end, line = 0, 0, first_line
    while (gap := _BETWEEN_VALUES.match(text, end)) and gap.end() < len(text):
        line += text.count("\n", start, gap.end())
        start, where = gap.end(), f"{file.where}, line {line}"
        try:
            value, end = decoder.raw_decode(text, start)
            check_depth(value)
        except json.JSONDecodeError as error:
            at_line = first_line + error.lineno - 1
            place = f"column {error.colno}" if at_line == line else f"line {at_line}"
            place = place if text[error.pos :].strip() else "the end of the file"
            raise InputError(f"{where}: not valid JSON: {error.msg.removesuffix(' at')} at {place}") from None
        except RecursionError:
            raise InputError(f"{where}: nested over {limits.JSON_DEPTH} deep") from None
        except MemoryError:
            raise InputError(f"{where}: too large for the memory that is free") from None
        except ValueError as error:
            raise InputError(f"{where}: {error}") from None
        yield value, where


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        for key, value in pairs:
            if fields[key] != value:
                raise ValueError(f"the key {quoted(key)} has two values")
    return fields
