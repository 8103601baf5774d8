"""Which of a table's columns holds which field: as the user says, or by the names that people commonly use."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from qfsdb.base.arguments import as_strings
from qfsdb.base.errors import InputError, UsageError
from qfsdb.base.messages import listed
from qfsdb.corpora.records import Record, as_metadata, name_key
from qfsdb.corpora.tables import Table
from qfsdb.documents.cleaning import one_line, quoted

Columns = Mapping[str, str | Sequence[str]]
"""A field's column or columns. An empty string says that the table does not have the field."""

_COLUMNS_SHOWN = 30


@dataclass(frozen=True)
class Field:
    """`also` holds its other common names. With `many`, several columns may hold it, like `ref1` and `ref2`."""

    name: str
    also: str = ""
    required: bool = False
    many: bool = False


def parse_map(pairs: Iterable[str]) -> dict[str, list[str]]:
    """From the values of `--map`."""
    columns: dict[str, list[str]] = {}
    for pair in pairs:
        field, equals, column = pair.partition("=")
        if not equals:
            raise UsageError(f"--map takes FIELD=COLUMN, such as question=query, not {quoted(pair)}")
        columns.setdefault(field.strip(), []).append(column.strip())
    return columns


def expected_names(fields: Sequence[Field], columns: Columns | None) -> set[str]:
    """The keys of the names that a header may have."""
    names = [name for field in fields for name in (field.name, *field.also.split())]
    names += [name for each in (columns or {}).values() for name in as_strings(each)]
    return set(map(name_key, names)) - {""}


def candidates(field: Field, columns: Iterable[str]) -> list[str]:
    """The columns with the field's own name, or else those with one of its other names."""
    keys = {column: name_key(column) for column in columns}
    if field.name in keys:
        return [field.name]
    if own := [column for column, key in keys.items() if key == field.name]:
        return own
    names = expected_names([field], None)
    return [column for column, key in keys.items() if (_stem(key) if field.many else key) in names]


def _stem(key: str) -> str:
    return key.rstrip("0123456789")


class Layout:
    """The columns of one table, by field. Raises an error that gives the `--map` to type if it is in doubt."""

    def __init__(
        self, table: Table, fields: Sequence[Field], columns: Columns | None, ignored: Iterable[str] = ()
    ) -> None:
        self.table = table
        self.given = self._checked(fields, columns or {})
        self.found = dict(self.given)
        free = [name for name in table.columns if name not in {*ignored, *self._used()}]
        for field in fields:
            if field.name not in self.found and (names := self._guess(field, free)):
                self.found[field.name] = names
                free = [name for name in free if name not in names]
        for field in fields:
            if field.required and not self.found.get(field.name):
                raise self.lacks(field.name)
        # A key of JSON may first appear far down the file.
        self._columns = {f.name: (f.name,) for f in fields if f.name not in table.columns} | self.found
        self._taken = {name for names in self._columns.values() for name in names}

    def _used(self) -> set[str]:
        return {name for names in self.found.values() for name in names}

    def _checked(self, fields: Sequence[Field], columns: Columns) -> dict[str, tuple[str, ...]]:
        by_name = {field.name: field for field in fields}
        given = {}
        for name, wanted in columns.items():
            if name not in by_name:
                raise UsageError(
                    f"there is no field {quoted(str(name))}: the field comes first, as in "
                    f"{self.option(fields[0].name, 'COLUMN')}, and is one of {', '.join(by_name)}"
                )
            given[name] = tuple(
                dict.fromkeys(self._existing(each) for each in as_strings(wanted or ()) if each)
            )
            if len(given[name]) > 1 and not by_name[name].many:
                raise UsageError(f"the field {name} takes one column, not {listed(given[name])}")
        return given

    def _existing(self, wanted: str) -> str:
        if wanted in self.table.columns or any(row.get(wanted) is not None for row in self.table.head):
            return wanted
        alike = [name for name in self.table.columns if name_key(name) == name_key(wanted)]
        if len(alike) != 1:
            raise self.error(f"there is no column {quoted(wanted)}")
        return alike[0]

    def _guess(self, field: Field, free: list[str]) -> tuple[str, ...]:
        names = candidates(field, free)
        keys = set(map(name_key, names))
        are_numbered = field.many and len(keys) == len(names) and len(set(map(_stem, keys))) == 1
        if len(names) > 1 and not are_numbered:
            options = " or ".join(self.option(field.name, name) for name in names)
            raise self.error(f"more than one column could hold the {field.name}; pass {options}")
        return tuple(names)

    def option(self, field: str, column: str) -> str:
        """What the user would type."""
        column = one_line(column)
        if self.table.file is None:
            return f'columns={{"{field}": "{column}"}}'
        return f"--map {field}={column}" if re.fullmatch(r"[\w.-]*", column) else f"--map '{field}={column}'"

    def error(self, cause: str) -> InputError:
        columns = listed(list(map(quoted, self.table.columns)), _COLUMNS_SHOWN) or "none"
        return InputError(f"{self.table.where}: {cause} (columns: {columns})")

    def lacks(self, field: str, or_else: str = "") -> InputError:
        return self.error(f"found no column for the {field}; pass {self.option(field, 'COLUMN')}{or_else}")

    def all(self, field: str) -> tuple[str, ...]:
        return self._columns.get(field, ())

    def __getitem__(self, field: str) -> str:
        """The field's one column, or an empty string."""
        return next(iter(self.all(field)), "")

    def is_guessed(self, field: str) -> bool:
        return field not in self.given and any(name_key(name) != field for name in self.all(field))

    def others(self, record: Record) -> list[str]:
        """The columns that are no field's. pandas saves its row numbers under these names."""
        return [
            name
            for name in record.fields
            if name and name not in self._taken and not name.startswith(("__index_level_", "Unnamed: "))
        ]

    def metadata(self, record: Record) -> dict[str, Any]:
        """The other columns that have a value, and the keys of the column `metadata`."""
        own = record.nested(self["metadata"], {})
        values = {name: record.fields[name] for name in self.others(record)}
        values |= own if isinstance(own, dict) else {"metadata": own}
        return {name: value for name, value in as_metadata(values).items() if value not in (None, "")}

    def notes(self) -> list[str]:
        taken = [
            f"{listed(list(map(quoted, names)))} as {field}"
            for field, names in self.found.items()
            if self.is_guessed(field)
        ]
        return [f"{self.table.where}: took {', '.join(taken)}"] if taken else []
