"""Plain SQL, on psycopg's connection or on SQLAlchemy's around it.

What only reads the views needs no SQLAlchemy, whose import would nearly double the time of `qfsdb results`.
"""

from typing import TYPE_CHECKING, Any, TypeAlias, cast

from qfsdb.store.connection import DriverConnection

if TYPE_CHECKING:
    from sqlalchemy import Connection

    Reader: TypeAlias = Connection | DriverConnection
else:
    Reader = Any

Row = tuple[Any, ...]


def driver(connection: Reader) -> DriverConnection:
    return cast(DriverConnection, getattr(connection, "driver", connection))


def rows_of(connection: Reader, query: str, parameters: Any = None) -> list[Row]:
    with driver(connection).cursor(binary=True) as cursor:
        return cursor.execute(query, parameters, prepare=False).fetchall()
