"""Runs psql, pg_dump and pg_restore from the downloaded Postgres, against any server from 15 on.

A password reaches them through their environment, since every local user can read a command line.
"""

import os
import shutil
import subprocess
import tempfile
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from psycopg.conninfo import make_conninfo

from qfsdb import resources
from qfsdb.base.errors import DatabaseError, InputError, UsageError
from qfsdb.base.files import replacing
from qfsdb.store.connection import explained_errors, is_pooled, open_connection, parse_url

_DUMP_SIGNATURE = b"PGDMP"
# pg_restore opens every script with this line, which servers before 17 reject.
_NEWER_SETTING = b"SET transaction_timeout = 0;\n"
# A pooler refuses settings that come with the connection. Unlike those, this does not outlast a reconnection.
_READ_ONLY_PSQLRC = (
    b"\nSELECT set_config('default_transaction_read_only', 'on', false) AS read_only \\gset qfsdb_\n"
)
_SECRETS_WITHOUT_A_VARIABLE = ("sslpassword", "oauth_client_secret", "scram_client_key", "scram_server_key")


@dataclass(frozen=True, repr=False)
class _Target:
    conninfo: str  # holds no password
    environment: dict[str, str]
    server_version: int
    pooled: bool


def psql(url: str, *, read_only: bool) -> int:
    """Run an interactive psql and return its exit status. `read_only` guards against slips, not intent."""
    target = _target(url, read_only=read_only)
    scripted = [] if os.isatty(0) else ["--set=ON_ERROR_STOP=1"]
    with ExitStack() as stack:
        environment = target.environment
        if read_only and target.pooled:
            start_up = stack.enter_context(tempfile.NamedTemporaryFile(prefix="qfsdb-psqlrc-"))
            Path(start_up.name).write_bytes(_users_psqlrc() + _READ_ONLY_PSQLRC)
            environment = {**environment, "PSQLRC": start_up.name}
        process = subprocess.Popen(
            [_program("psql"), *scripted, "--dbname", target.conninfo], env=environment
        )
        while True:
            with suppress(KeyboardInterrupt):  # Ctrl-C is meant for psql, where it cancels a query
                status = process.wait()
                return status if status >= 0 else 128 - status


def _users_psqlrc() -> bytes:
    file = Path(os.environ.get("PSQLRC") or "~/.psqlrc").expanduser()
    return file.read_bytes() if file.is_file() else b""


def dump(url: str, file: Path) -> None:
    """Write the database to `file`, readable by its owner alone. A failure leaves an earlier file be."""
    if file.exists() and not file.is_file():
        raise UsageError(f"{file} is a folder or a device: name a file for the dump")
    target = _target(url)
    # gzip rather than zstd for its checksum, by which a damaged dump fails to restore.
    command = [_program("pg_dump"), "--format=custom", "--compress=gzip:1", "--no-owner", "--no-privileges"]
    command += ["--no-password", "--dbname", target.conninfo]
    try:
        with replacing(file) as staged:
            finished = subprocess.run(
                [*command, "--file", str(staged)], env=target.environment, capture_output=True, umask=0o077
            )
            if finished.returncode != 0:
                raise DatabaseError(f"cannot dump the database to {file}: {_text(finished.stderr)}")
    except OSError as error:
        raise UsageError(f"cannot write {file}: {error.strerror}") from error


def restore(url: str, file: Path) -> None:
    """Load a dump into an empty database, wholly or not at all."""
    _check_is_dump(file)
    target = _target(url)
    # The script carries its own BEGIN and COMMIT, so one that breaks off is rolled back.
    unpack = [_program("pg_restore"), "--single-transaction", "--no-owner", "--no-privileges"]
    unpack += ["--no-tablespaces", "--file=-", str(file.absolute())]
    load = [_program("psql"), "--no-psqlrc", "--quiet", "--no-password", "--set=ON_ERROR_STOP=1"]
    load += ["--dbname", target.conninfo, "--file=-", "--command=ANALYZE"]
    pipe, environment = subprocess.PIPE, target.environment
    with tempfile.TemporaryFile() as unpack_errors, tempfile.TemporaryFile() as load_errors:
        with (
            suppress(BrokenPipeError),  # psql gave up, and has said why
            subprocess.Popen(unpack, env=environment, stdout=pipe, stderr=unpack_errors) as unpacker,
            subprocess.Popen(
                load, env=environment, stdin=pipe, stdout=subprocess.DEVNULL, stderr=load_errors
            ) as loader,
        ):
            assert unpacker.stdout and loader.stdin
            _copy_script(unpacker.stdout, loader.stdin, target.server_version)
        if unpacker.returncode > 0:
            raise InputError(f"{file} is damaged, and nothing was restored: {_written(unpack_errors)}")
        if loader.returncode != 0 or unpacker.returncode != 0:
            raise DatabaseError(f"cannot restore {file}: {_written(load_errors)}")


def _check_is_dump(file: Path) -> None:
    try:
        with file.open("rb") as opened:
            signature = opened.read(len(_DUMP_SIGNATURE))
    except OSError as error:
        raise InputError(f"cannot read {file}: {error.strerror}") from error
    if signature != _DUMP_SIGNATURE:
        raise InputError(f"{file} is not a dump: `qfsdb db dump` writes one, in pg_dump's custom format")


def _copy_script(source: IO[bytes], sink: IO[bytes], server_version: int) -> None:
    if server_version < 170000:
        for line in source:
            if line == _NEWER_SETTING:
                break  # the same words further on would be someone's data
            sink.write(line)
    shutil.copyfileobj(source, sink)


def _target(url: str, *, read_only: bool = False) -> _Target:
    parameters = _parse(url)
    password = parameters.pop("password", None)
    with open_connection(url) as connection, explained_errors(connection):
        server_version, pooled = connection.info.server_version, is_pooled(connection)
        # Builds of libpq differ in their default socket folder: go where the rest of qfsdb goes.
        parameters.setdefault("host", connection.info.host)
        if read_only and not pooled:
            parameters["options"] = f"{connection.info.options} -c default_transaction_read_only=on"

    programs = resources.postgres_folder()
    environment = {
        # The paths built into the programs do not lead to the cache, which can move.
        "PGSYSCONFDIR": str(programs / "etc"),
        "SSL_CERT_FILE": str(programs / "ssl" / "cacert.pem"),
        "TERMINFO_DIRS": str(programs / "share" / "terminfo"),
        **os.environ,
    }
    if password is not None:
        environment["PGPASSWORD"] = password
    return _Target(make_conninfo("", **parameters), environment, server_version, pooled)


def _parse(url: str) -> dict[str, str]:
    parameters = {name: str(value) for name, value in parse_url(url).items()}
    for name in _SECRETS_WITHOUT_A_VARIABLE:
        if name in parameters:
            raise UsageError(
                f"{name} in the database URL would show in the list of processes. "
                "Move it to a service file (~/.pg_service.conf) and name the service in the URL."
            )
    return parameters


def _program(name: str) -> str:
    return str(resources.postgres_folder() / "bin" / name)


def _written(messages: IO[bytes]) -> str:
    messages.seek(0)
    return _text(messages.read(4000))


def _text(messages: bytes) -> str:
    return messages.decode(errors="replace").strip() or "the program was interrupted"
