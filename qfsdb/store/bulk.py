"""Binary COPY, and arrays of numbers moved without a Python object for each number."""

import struct
from collections.abc import Iterable, Sequence
from typing import Any, ClassVar

import numpy as np
from psycopg import postgres, sql
from psycopg.abc import Buffer
from psycopg.adapt import Dumper, Loader
from psycopg.pq import Format

from qfsdb.store.plain_sql import Row, driver
from qfsdb.store.statements import Connection

# Postgres sends a one-dimensional array as five integers, then each element behind its length.
_HEADER = struct.Struct("!5i")


def _element(code: str) -> np.dtype[Any]:
    return np.dtype([("length", ">i4"), ("value", code)])


class _ArrayDumper(Dumper):
    format = Format.BINARY
    element_oid: ClassVar[int]
    element: ClassVar[np.dtype[Any]]

    def dump(self, numbers: Any) -> bytes:
        elements = np.empty(len(numbers), self.element)
        elements["length"] = self.element.itemsize - 4
        elements["value"] = numbers
        return _HEADER.pack(1, 0, self.element_oid, len(numbers), 1) + elements.tobytes()


class _RealArrayLoader(Loader):
    format = Format.BINARY

    def load(self, data: Buffer) -> Any:
        return np.frombuffer(data[_HEADER.size :], _element(">f4"))["value"].astype(np.float32)


def _array_dumper(name: str, code: str) -> type[Dumper]:
    kind = postgres.types[name]
    fields = {"oid": kind.array_oid, "element_oid": kind.oid, "element": _element(code)}
    return type(f"_{name}_array_dumper", (_ArrayDumper,), fields)


_DUMPERS = [
    _array_dumper(name, code)
    for name, code in {"float4": ">f4", "int2": ">i2", "int4": ">i4", "int8": ">i8"}.items()
]


def fetch(connection: Connection, query: str, parameters: Any = None) -> list[Row]:
    """Rows in which each `real[]` is a NumPy array."""
    with driver(connection).cursor(binary=True) as cursor:
        cursor.adapters.register_loader(postgres.types["float4"].array_oid, _RealArrayLoader)
        return cursor.execute(query, parameters).fetchall()


def copy_rows(connection: Connection, table: str, rows: Iterable[Row], columns: Sequence[str] = ()) -> None:
    """Without `columns`, a row holds all of the table's, in order, but a generated one at the end."""
    names = sql.SQL(", ").join(map(sql.Identifier, columns))
    with driver(connection).cursor() as cursor:
        for dumper in _DUMPERS:
            cursor.adapters.register_dumper(None, dumper)
        selection = names if columns else sql.SQL("*")
        cursor.execute(sql.SQL("SELECT {} FROM {} LIMIT 0").format(selection, sql.Identifier(table)))
        types = [column.type_code for column in cursor.description or ()]
        listed = sql.SQL("({})").format(names) if columns else sql.SQL("")
        statement = sql.SQL("COPY {} {} FROM STDIN (FORMAT binary)").format(sql.Identifier(table), listed)
        with cursor.copy(statement) as copy:
            for number, row in enumerate(rows):
                if not number:
                    copy.set_types(types[: len(row)])
                copy.write_row(row)


def reserve_ids(connection: Connection, table: str, count: int) -> list[int]:
    query = "SELECT nextval(pg_get_serial_sequence(%s, 'id')) FROM generate_series(1, %s)"
    return [new_id for (new_id,) in driver(connection).execute(query, (table, count))]
