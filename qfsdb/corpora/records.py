"""A row of a table or an object of JSON, with errors that name the file, the line and the key."""

import ast
import json
import math
import re
import warnings
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from qfsdb.base.errors import InputError
from qfsdb.documents import limits
from qfsdb.documents.cleaning import clean, one_line, quoted

# Postgres indexes at most 2,704 bytes, and a key holds up to five names.
NAME_BYTES = 500

_NOT_NAME = re.compile(r"\(.*|[\W_]")
_NUMBER = re.compile(r"[-+]?([0-9]{1,15}([.,][0-9]*)?|[.,][0-9]+)([eE][-+]?[0-9]{1,3})?")
_THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2},[0-9]{3}")
_PLAIN_DIGITS = str.maketrans("−．０１２３４５６７８９", "-.0123456789")
_WRITTEN_LIST = re.compile(r"""\s*(\[\s*(["'{].*["'}],?\s*)?\]|\{\s*["'].*\})\s*""", re.DOTALL)
# A string, or the end of an object, with nothing but space before the next: NumPy prints no commas.
_ITEM = re.compile(r"""("(?:[^"\\]++|\\.)*+"?|'(?:[^'\\]++|\\.)*+'?|\})(\s+(?=["'{]))?""", re.DOTALL)


@dataclass(frozen=True)
class Record:
    """`number` counts the records of its table or list from 1."""

    fields: dict[str, Any]
    where: str
    number: int = 1

    def error(self, cause: str) -> InputError:
        return InputError(f"{self.where}: {cause}")

    def get(self, key: str) -> Any:
        """The value or None. `a.b` reaches into an object."""
        if key in self.fields or "." not in key:
            return self.fields.get(key) if key else None
        value: Any = self.fields
        for part in key.split("."):
            value = value.get(part) if isinstance(value, dict) else None
        return value

    def _value(self, key: str, default: Any) -> Any:
        value = self.get(key)
        if value is None and default is None:
            if key in self.fields:
                raise self.error(f"{quoted(key)} is null")
            keys = ", ".join(map(quoted, list(self.fields)[:8])) or "none"
            raise self.error(f"the key {quoted(key)} is missing (keys here: {keys})")
        return default if value is None else value

    def text(self, key: str, default: str | None = None) -> str:
        """The string as it stands, not yet cleaned. A whole number counts as its digits."""
        value = self._value(key, default)
        if type(value) is int or (type(value) is float and value.is_integer()):
            return str(int(value))
        if not isinstance(value, str):
            raise self.error(f"{quoted(key)} must be a string")
        return value

    def line(self, key: str, default: str | None = None) -> str:
        """A clean single line, never blank unless it has a default."""
        line = one_line(self.text(key, default))
        if not line and default is None:
            raise self.error(f"{quoted(key)} is blank; fill it in or remove the row")
        return line or default or ""

    def name(self, key: str, kind: str, default: str | None = None) -> str:
        return short_name(self.line(key, default), kind, self.where)

    def real(self, key: str, kind: str, default: float | None = None) -> float:
        """A finite number, which may be written out as a spreadsheet does."""
        return parse_number(str(self._value(key, default)), kind, self.where)

    def whole(self, key: str, lowest: int, highest: int) -> int | None:
        if self.get(key) is None:
            return None
        value = self.real(key, quoted(key))
        if not (value.is_integer() and lowest <= value <= highest):
            raise self.error(f"{quoted(key)} must be a whole number from {lowest} to {highest:,}")
        return int(value)

    def nested(self, key: str, default: Any = None) -> Any:
        """The value, or the list or object that a cell holds as JSON or as Python prints it."""
        value = self._value(key, default)
        if not isinstance(value, str) or not _WRITTEN_LIST.fullmatch(value):
            return value
        with suppress(ValueError, RecursionError):
            return check_depth(json.loads(value, strict=False))
        with (
            suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError),
            warnings.catch_warnings(),
        ):
            warnings.simplefilter("ignore")  # about a backslash that escapes nothing
            with_commas = _ITEM.sub(lambda item: f"{item[1]}," if item[2] else item[1], value.strip())
            return check_depth(ast.literal_eval(with_commas))
        raise self.error(f"{quoted(key)} starts like a list or an object, but is not one; write it as JSON")

    def items(self, key: str, default: list[Any] | None = None) -> list[Any]:
        value = self._value(key, default)
        if not isinstance(value, list):
            raise self.error(f"{quoted(key)} must be a list")
        return value

    def child(self, key: str) -> "Record":
        return as_record(self.nested(key), f"{self.where}, {quoted(key)}")

    def children(self, key: str, default: list[Any] | None = None, *, bare: str = "") -> list["Record"]:
        """The objects of a list. With `bare`, a string or number stands for an object with that one key.

        One value stands for a list of it, and an object of lists, as Hugging Face stores them, for its rows.
        """
        value = self.nested(key, default)
        if isinstance(value, dict) and value and all(isinstance(each, list) for each in value.values()):
            if len(set(map(len, value.values()))) > 1:
                raise self.error(f"the lists in {quoted(key)} differ in length")
            value = [dict(zip(value, row)) for row in zip(*value.values())]
        elif not isinstance(value, list):
            value = [] if value == "" else [value]
        where = f'{self.where}, "{one_line(key)}" item'
        return [as_record(_keyed(item, bare), f"{where} {n}", n) for n, item in enumerate(value, 1)]


def _keyed(item: Any, bare: str) -> Any:
    return {bare: "" if item is None else item} if bare and not isinstance(item, dict) else item


def as_record(value: Any, where: str, number: int = 1) -> Record:
    if not isinstance(value, dict):
        raise InputError(f"{where}: must be a JSON object, in braces")
    return Record(value, where, number)


def name_key(column: str) -> str:
    """`Topic ID`, `topic_id` and `topicId (DUC)` are one name."""
    return _NOT_NAME.sub("", one_line(column[:200]).casefold())


def short_name(name: str, kind: str, where: str) -> str:
    """The name, if the database can index it."""
    if len(name.encode()) > NAME_BYTES:
        raise InputError(f"{where}: the {kind} {quoted(name)} is over {NAME_BYTES} bytes long; shorten it")
    return name


def parse_number(written: str, kind: str, where: str) -> float:
    digits = one_line(written).translate(_PLAIN_DIGITS)
    if _THOUSANDS.fullmatch(digits):
        readings = f"{digits.replace(',', '.')} or {digits.replace(',', '')}"
        raise InputError(f"{where}: the {kind} {digits} could be {readings}; write it as one of those")
    if not _NUMBER.fullmatch(digits) or not math.isfinite(value := float(digits.replace(",", "."))):
        raise InputError(f"{where}: the {kind} {quoted(written)} is not a plain number like 4 or 3.5")
    return value


def as_metadata(value: Any) -> Any:
    """The value as clean JSON that Postgres takes. Dates and the like become their text."""
    if isinstance(value, Mapping):
        return {one_line(str(key)): as_metadata(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return list(map(as_metadata, value))
    if isinstance(value, float):
        return (int(value) if value.is_integer() else value) if math.isfinite(value) else None
    if isinstance(value, bytes):
        return f"({len(value):,} bytes)"
    return value if value is None or isinstance(value, int) else clean(str(value))


def check_depth(value: Any) -> Any:
    """Returns the value, or raises RecursionError if it is nested too deeply."""
    level = [value]
    for _ in range(limits.JSON_DEPTH):
        level = [
            inner
            for outer in level
            if type(outer) in (dict, list)
            for inner in (outer.values() if type(outer) is dict else outer)
            if type(inner) in (dict, list)
        ]
        if not level:
            return value
    raise RecursionError
