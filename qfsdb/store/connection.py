"""Opening a connection, and explaining why that or the server failed."""

import os
import re
import selectors
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from typing import Any
from urllib.parse import quote, urlencode

import psycopg
from psycopg.conninfo import conninfo_to_dict, timeout_from_conninfo

from qfsdb.base.errors import DatabaseError, UsageError

DriverConnection = psycopg.Connection[tuple[Any, ...]]
ServerTrouble = psycopg.OperationalError

# Both ends must notice a peer that vanished, or a lost worker would hold its jobs for hours. Keepalives cover a
# silent line, and the time-out one with data on its way. Each has libpq's name, the server's, and a default.
_LIVENESS = (
    ("keepalives_idle", "tcp_keepalives_idle", 20),
    ("keepalives_interval", "tcp_keepalives_interval", 5),
    ("keepalives_count", "tcp_keepalives_count", 4),
    ("tcp_user_timeout", "tcp_user_timeout", 40_000),
)
_DEFAULTS = {"connect_timeout": 10, "application_name": "qfsdb"} | {
    name: usual for name, _, usual in _LIVENESS
}
# A refusal at the door has no code, only these words.
_FULL = re.compile("too many (connections|clients)|connection slots are reserved|no more connections allowed")
# A connection that was just closed takes a moment to leave the server's count.
_WAITS_FOR_ROOM = (0.05, 0.25, 1.0)
_POOL_PROBE_SECONDS = 1
_MALFORMED = (
    "QFSDB_URL is not a Postgres URL such as postgresql://user:password@host/database "
    "(in a password, write @ / % as %40 %2F %25)"
)


class ConnectionLost(DatabaseError):
    """The server went away. Nothing half-written is kept."""


class NoFreeConnection(DatabaseError):
    """The server, the role or a pooler has as many connections as it allows."""


class UnusablePooler(DatabaseError):
    """A pooler shares the server's sessions between its clients."""


_poolers_in_session_mode: set[str] = set()


def own_url() -> str | None:
    return without_driver(os.environ.get("QFSDB_URL", "")) or None


def without_driver(url: str) -> str:
    """SQLAlchemy's URLs may name a driver, and libpq's may not."""
    return re.sub(r"^postgres(ql)?\+\w+://", "postgresql://", url.strip())


def parse_url(url: str) -> dict[str, Any]:
    """libpq's own complaints quote the URL, and a stray @ or / moves part of a password into other fields."""
    try:
        fields: dict[str, Any] = conninfo_to_dict(url)
    except (psycopg.Error, UnicodeError):
        raise DatabaseError(_MALFORMED) from None
    host, port, name = (str(fields.get(each, "")) for each in ("host", "port", "dbname"))
    stray_at = ("@" in host and not host.startswith("/")) or (
        "://" in url and "@" in name and "@" in url.split("/", 3)[-1]
    )
    if stray_at or port.strip("0123456789,"):
        raise DatabaseError(_MALFORMED)
    for option, _, _ in _LIVENESS:
        if not re.fullmatch("[0-9]{1,9}", fields.get(option, "0")):
            raise DatabaseError(f"{option} in QFSDB_URL must be a whole number")
    return fields


def without_password(url: str) -> str:
    """The same place, written afresh from its fields without the secret ones."""
    fields = {
        name: str(value)
        for name, value in parse_url(url).items()
        if not re.search("password|secret|_key", name)
    }
    user, name, host = (fields.pop(each, "") for each in ("user", "dbname", "host"))
    if re.fullmatch(r"[\w.-]+", host):
        host += f":{fields.pop('port')}" if "port" in fields else ""
    elif host:
        fields, host = {"host": host, **fields}, ""
    options = f"?{urlencode(fields, safe='/', quote_via=quote)}" if fields else ""
    return f"postgresql://{quote(user, safe='')}{'@' if user else ''}{host}/{quote(name, safe='')}{options}"


def open_connection(url: str) -> DriverConnection:
    """In autocommit mode, with a session of its own, and with no look at the schema."""
    options: dict[str, Any] = {**_DEFAULTS, **parse_url(url), "client_encoding": "utf8"}
    try:
        connection = _connect(options)
        try:
            if is_pooled(connection, timeout_from_conninfo(options)) and url not in _poolers_in_session_mode:
                _require_session_mode(connection, options)
                _poolers_in_session_mode.add(url)
            connection.execute(_session_settings(connection, options))
        except BaseException:
            connection.close()
            raise
    except (psycopg.Error, DatabaseError) as error:
        kind = type(error) if isinstance(error, DatabaseError) else DatabaseError
        raise kind(f"cannot connect to {without_password(url)}: {str(error).strip()}") from None
    return connection


def is_pooled(connection: DriverConnection, seconds: float = 10) -> bool:
    """A pooler greets its client with a process id of its own invention."""
    return _server_process(connection, seconds) != connection.info.backend_pid


def _connect(options: dict[str, Any]) -> DriverConnection:
    waits = iter(_WAITS_FOR_ROOM)
    while True:
        try:
            return psycopg.connect(autocommit=True, **options)
        except psycopg.OperationalError as error:
            if not _FULL.search(str(error)):
                raise
            if (wait := next(waits, None)) is None:
                cause = str(error).strip().splitlines()[-1].rpartition(":  ")[2]
                raise NoFreeConnection(f"{cause}; close some, or have the limit raised") from None
            time.sleep(wait)


def _server_process(connection: DriverConnection, seconds: float) -> int:
    """The id of the process that answers a query. A full pool lets a client in, and then keeps it waiting."""
    wire = connection.pgconn
    wire.send_query(b"SELECT pg_backend_pid()")
    results = []
    with selectors.DefaultSelector() as selector:
        selector.register(wire.socket, selectors.EVENT_READ)
        while True:
            while wire.is_busy():
                if not selector.select(seconds):
                    raise NoFreeConnection(f"no answer in {seconds:g} s; is a pooler's pool full?")
                wire.consume_input()
            if (result := wire.get_result()) is None:
                break
            results.append(result)
    if results[0].status != psycopg.pq.ExecStatus.TUPLES_OK:
        raise psycopg.errors.error_from_result(results[0])
    return int(results[0].get_value(0, 0) or 0)


def _require_session_mode(connection: DriverConnection, options: dict[str, Any]) -> None:
    """In session mode, each of two clients has one server process, and not the other's."""
    ours: list[int] = []
    theirs: list[int] = []
    # If the second client is kept waiting, the first has kept its process.
    with suppress(NoFreeConnection), closing(_connect(options)) as other:
        for each, seen in [(connection, ours)] * 2 + [(other, theirs)] * 2 + [(connection, ours)]:
            seen.append(_server_process(each, _POOL_PROBE_SECONDS if each is other else 10))
    if len(set(ours)) > 1 or len(set(theirs)) > 1 or set(ours) & set(theirs):
        raise UnusablePooler(
            "it is a pooler in transaction or statement mode, and qfsdb's locks need a session of their own; "
            "connect to Postgres itself, or to a pool in session mode"
        )


def _session_settings(connection: DriverConnection, options: dict[str, Any]) -> str:
    settings: dict[str, object] = {theirs: int(options[ours]) for ours, theirs, _ in _LIVENESS}
    settings |= {"jit": "off", "client_min_messages": "warning"}
    if connection.info.server_version >= 140_000:
        settings["idle_session_timeout"] = 0  # a session holds its locks in silence while a job is computed
    return "; ".join(f"SET {name} = {value}" for name, value in settings.items())


@contextmanager
def explained_errors(connection: DriverConnection) -> Iterator[None]:
    """Turns trouble with the server, as opposed to a fault in qfsdb, into errors for the user."""
    try:
        yield
    except UnicodeEncodeError as error:  # a command line may hold any bytes
        raise UsageError(f"{error.object[:80]!r} is not valid text") from None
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
        if isinstance(error, ServerTrouble):
            raise DatabaseError(f"the database server gave up: {error}") from None
        raise
