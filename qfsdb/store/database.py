"""One database: where it is, and connections to it with this version's schema."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from functools import cached_property
from typing import TYPE_CHECKING

from qfsdb.store.connection import (
    DriverConnection,
    explained_errors,
    open_connection,
    own_url,
    without_driver,
)
from qfsdb.store.schema import REVISION, stored_revision, wrong_revision

if TYPE_CHECKING:
    from qfsdb.store.statements import Connection


class Database:
    """The one at `url`, or else at QFSDB_URL, or else the embedded one."""

    def __init__(self, url: str | None = None) -> None:
        self._given = without_driver(url) if url else own_url()

    @property
    def is_embedded(self) -> bool:
        return self._given is None

    @cached_property
    def url(self) -> str:
        """Starts the embedded server if it is the one in use."""
        from qfsdb.store import embedded

        return self._given or embedded.ensure_running()

    def open(self) -> DriverConnection:
        """A connection for the caller to close. An empty database is given the schema."""
        connection = open_connection(self.url)
        try:
            with explained_errors(connection):
                found = stored_revision(connection)
            if found is None:
                from qfsdb.store.migrate import upgrade

                upgrade(self.url)
            elif found != REVISION:
                raise wrong_revision(found)
        except BaseException:
            connection.close()
            raise
        return connection

    @contextmanager
    def connect(self, *, snapshot: bool = False) -> Iterator["Connection"]:
        """SQLAlchemy's connection. Each statement commits by itself, unless all are to read one `snapshot`."""
        from qfsdb.store.statements import wrapped

        # Errors are explained before the connection is closed, or each would look like its loss.
        with (
            self.open() as opened,
            wrapped(opened) as connection,
            explained_errors(opened),
            _unchanging(opened) if snapshot else nullcontext(),
        ):
            yield connection

    @contextmanager
    def snapshot(self) -> Iterator[DriverConnection]:
        """Like `connect(snapshot=True)`, for plain SQL alone."""
        with self.open() as connection, explained_errors(connection), _unchanging(connection):
            yield connection


@contextmanager
def _unchanging(connection: DriverConnection) -> Iterator[None]:
    """Every query sees the database as the first one did, so a table or a file is whole even while jobs run."""
    with connection.transaction():
        connection.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
        yield
