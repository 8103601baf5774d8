"""Running statements: SQLAlchemy's for ordinary reads and writes, and psycopg's for COPY and locks.

Each statement commits by itself unless it stands in a `transaction`. Errors are psycopg's either way.
"""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from functools import cache
from typing import Any, cast

import sqlalchemy
from sqlalchemy import Connection as Connection
from sqlalchemy.dialects.postgresql import ARRAY

from qfsdb.store.connection import DriverConnection
from qfsdb.store.plain_sql import driver
from qfsdb.store.schema import CATALOG_LOCK

_opened: ContextVar[DriverConnection] = ContextVar("opened")


def wrapped(opened: DriverConnection) -> Connection:
    """Closing the result closes `opened`."""
    _opened.set(opened)
    connection = _engine().connect()
    connection.driver = opened  # type: ignore[attr-defined]
    return connection


def transaction(connection: Connection) -> AbstractContextManager[object]:
    return driver(connection).transaction()


@contextmanager
def catalog_transaction(connection: Connection) -> Iterator[None]:
    """One at a time, so that a plan never mixes a collection with its replacement."""
    with transaction(connection):
        # A large plan is made between two of its statements.
        driver(connection).execute("SET LOCAL idle_in_transaction_session_timeout = 0")
        driver(connection).execute("SELECT pg_advisory_xact_lock(%s, %s)", CATALOG_LOCK)
        yield


def among(column: Any, values: Sequence[object]) -> sqlalchemy.ColumnElement[bool]:
    """Like `in_`, with the values as one array, since a statement may have only 65,535 parameters."""
    if not values:
        return sqlalchemy.false()
    kind = sqlalchemy.BigInteger if isinstance(values[0], int) else sqlalchemy.Text
    return cast(Any, column == sqlalchemy.any_(sqlalchemy.literal(list(values), ARRAY(kind))))


@cache
def _engine() -> sqlalchemy.Engine:
    """One for every database, so that each statement is compiled once. It pools nothing: locks go with a connection."""
    engine = sqlalchemy.create_engine(
        "postgresql+psycopg://",
        creator=_opened.get,
        poolclass=sqlalchemy.NullPool,
        isolation_level="AUTOCOMMIT",
        skip_autocommit_rollback=True,
        use_native_hstore=False,
    )

    @sqlalchemy.event.listens_for(engine, "handle_error", retval=True)
    def unwrapped(context: sqlalchemy.engine.ExceptionContext) -> BaseException:
        context.is_disconnect = False
        return context.original_exception

    return engine
