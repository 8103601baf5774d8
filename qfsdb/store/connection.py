"""Opening the database: the user's own, or the embedded one."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import unquote

import psycopg

from qfsdb.errors import DatabaseError

Connection = psycopg.Connection[tuple[Any, ...]]
ServerTrouble = psycopg.OperationalError

REVISION = "0001"
VERSION_TABLE = "qfsdb_version"

# Two-number advisory locks. Jobs take one-number locks, which Postgres keeps apart from these.
SCHEMA_LOCK = (0x716673, 1)
CATALOG_LOCK = (0x716673, 2)  # whoever changes collections, plans or bindings
RUNNERS_LOCK = (0x716673, 3)  # shared by runners, and exclusive while rows are reclaimed

# Both ends must notice a peer that vanished, or a lost worker would hold its jobs for hours.
_CLIENT_KEEPALIVE = {"keepalives_idle": 20, "keepalives_interval": 5, "keepalives_count": 4}
_SESSION = """
    SET tcp_keepalives_idle = 20; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 4;
    SET jit = off; SET client_min_messages = warning
"""
_PASSWORD = re.compile(r"(?<=://)[^:/@]*:(.*)@|password\s*=\s*('(?:\\.|[^'])*'|[^&\s]*)", re.DOTALL)


class ConnectionLost(DatabaseError):
    """The server went away. Nothing half-written is kept."""


def own_url() -> str | None:
    """QFSDB_URL, which may name a driver as SQLAlchemy's URLs do."""
    url = os.environ.get("QFSDB_URL", "").strip()
    return re.sub(r"^postgres(ql)?\+\w+://", "postgresql://", url) or None


def database_url() -> str:
    """Starts the embedded server if it is the one in use."""
    from qfsdb.store import embedded

    return own_url() or embedded.ensure_running()


def without_password(url: str) -> str:
    def mask(found: re.Match[str]) -> str:
        start, end = (offset - found.start() for offset in found.span(found.lastindex or 0))
        return f"{found[0][:start]}***{found[0][end:]}"

    return _PASSWORD.sub(mask, url)


def open_connection(url: str) -> Connection:
    """In autocommit mode, and with no look at the schema."""
    try:
        given: dict[str, Any] = psycopg.conninfo.conninfo_to_dict(url)
    except psycopg.Error:
        # libpq's own message would quote the URL, password and all.
        raise DatabaseError(
            "QFSDB_URL is not a Postgres URL such as postgresql://user:password@host/database "
            "(in a password, write @ / % as %40 %2F %25)"
        ) from None
    defaults: dict[str, Any] = {"connect_timeout": 10, "application_name": "qfsdb", **_CLIENT_KEEPALIVE}
    try:
        connection = psycopg.connect(autocommit=True, **defaults | given | {"client_encoding": "utf8"})
        connection.execute(_SESSION)
    except psycopg.Error as error:
        cause = _scrubbed(str(error).strip(), url)
        raise DatabaseError(f"cannot connect to {without_password(url)}: {cause}") from None
    return connection


@contextmanager
def explained_errors(connection: Connection) -> Iterator[None]:
    """Turns trouble with the server, as opposed to a fault in qfsdb, into errors for the user."""
    try:
        yield
    except psycopg.errors.DiskFull as error:
        raise DatabaseError(f"the database's disk is full ({error}); free some space and run again") from None
    except (psycopg.errors.InsufficientPrivilege, psycopg.errors.ReadOnlySqlTransaction) as error:
        raise DatabaseError(f"the database refused: {error}") from None
    except psycopg.Error as error:
        if connection.broken or connection.closed:
            cause = str(error).splitlines()[0]
            raise ConnectionLost(
                f"lost the database ({cause}); finished work is kept, so run again"
            ) from None
        if isinstance(error, psycopg.errors.OutOfMemory | psycopg.errors.IoError):
            raise DatabaseError(f"the database server is in trouble: {error}") from None
        raise


@contextmanager
def connect(url: str | None = None) -> Iterator[Connection]:
    """A connection to a database with this version's schema, which an empty database is given."""
    url = url or database_url()
    with open_connection(url) as connection, explained_errors(connection):
        found = stored_revision(connection)
        if found is None:
            from qfsdb.store.migrate import upgrade

            upgrade(url)
        elif found != REVISION:
            raise wrong_revision(found)
        yield connection


def stored_revision(connection: Connection) -> str | None:
    try:
        revision: str | None = scalar(connection, f"SELECT max(version_num) FROM {VERSION_TABLE}")
    except psycopg.errors.UndefinedTable:
        return None
    return revision


def wrong_revision(found: str) -> DatabaseError:
    if found < REVISION:
        cure = "it is too old: back it up with `qfsdb db dump FILE`, then run `qfsdb db upgrade`"
    else:
        cure = "a newer qfsdb wrote it: upgrade qfsdb"
    return DatabaseError(f"the database has schema {found} and this qfsdb needs {REVISION}; {cure}")


def scalar(connection: Connection, query: str, parameters: Any = None) -> Any:
    """The first value of the first row, or None if there is no row."""
    row = connection.execute(query, parameters).fetchone()
    return row[0] if row else None


@contextmanager
def catalog_transaction(connection: Connection) -> Iterator[None]:
    """One at a time, so that a plan never mixes a collection with its replacement."""
    with connection.transaction():
        connection.execute("SELECT pg_advisory_xact_lock(%s, %s)", CATALOG_LOCK)
        yield


def _scrubbed(message: str, url: str) -> str:
    """libpq reads what follows an unescaped @ or / in a password as a host or database, and quotes it."""
    for found in _PASSWORD.finditer(url):
        password = found[found.lastindex or 0]
        if re.search("[@/]", password) and found[1]:
            return "in the password, write @ as %40 and / as %2F"
        for spelling in filter(None, {password, unquote(password)}):
            message = re.sub(rf"(?<!\w){re.escape(spelling)}(?!\w)", "***", message)
    return message
