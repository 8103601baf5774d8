"""`db` and `resources`."""

from pathlib import Path
from typing import Annotated

import typer

from qfsdb.base.errors import UsageError
from qfsdb.cli.common import Yes, confirm, group, tell

app = group("Manage the database: the embedded one, or the one that QFSDB_URL names.")
resources_app = group("Manage the models and programs that qfsdb downloads.")


@app.command()
def url() -> None:
    """Print the database's URL, for psql and other clients. A password is left out."""
    from qfsdb.store.connection import own_url, without_password
    from qfsdb.store.database import Database

    if not own_url():
        Database().open().close()  # so that the URL's user finds the views
    tell(without_password(Database().url))


@app.command()
def stop() -> None:
    """Stop the embedded server. The next command that needs it starts it again."""
    from qfsdb.store import embedded
    from qfsdb.store.connection import own_url

    if own_url():
        raise UsageError("QFSDB_URL names a server of your own, which qfsdb does not stop")
    tell("stopped" if embedded.stop() else "not running")


@app.command()
def upgrade() -> None:
    """Create the schema, or bring it up to this version's."""
    from qfsdb.store import migrate
    from qfsdb.store.database import Database
    from qfsdb.store.schema import REVISION

    found = migrate.upgrade(Database().url)
    tell(f"the schema is {'already' if found == REVISION else 'now'} at revision {REVISION}")


@app.command()
def dump(file: Annotated[Path, typer.Argument(help="Where to write it.")]) -> None:
    """Write the whole database to a file, corpus text included."""
    from qfsdb.store import programs
    from qfsdb.store.database import Database

    programs.dump(Database().url, file)
    tell(f"wrote {file}")


@app.command()
def restore(file: Annotated[Path, typer.Argument(help="What `qfsdb db dump` wrote.")]) -> None:
    """Load a dump into a database that holds no collection. A dump runs SQL: restore only one that you trust."""
    from qfsdb.store import backup
    from qfsdb.store.database import Database
    from qfsdb.store.schema import REVISION

    revision = backup.restore(Database().url, file)
    tell(f"restored {file}" + ("; now run `qfsdb db upgrade`" if revision < REVISION else ""))


@app.command()
def reclaim(
    replies: Annotated[
        bool, typer.Option("--replies", help="Erase chat models' unused replies too, and their prompts.")
    ] = False,
    yes: Yes = False,
) -> None:
    """Erase earlier runs, what `summarize` keeps of your files, and all that no collection or experiment uses."""
    from qfsdb.asking.memory import forget_files
    from qfsdb.store import embedded, housekeeping, scrubbing
    from qfsdb.store.database import Database

    confirm("Erase every run, text and intermediate result that no collection or experiment uses?", yes)
    if freed := forget_files():
        tell(f"erased what `summarize` kept of your files ({freed / 1e6:,.1f} MB)")
    database = Database()
    if database.is_embedded and not embedded.exists():
        tell("there is no database yet")
        return
    with database.connect() as connection:
        counts = housekeeping.reclaim(connection, replies)
        kept = housekeeping.unused_replies(connection)
    scrubbing.scrub(database)
    tell("reclaimed " + ", ".join(f"{count:,} {kind}" for kind, count in counts.items()))
    if kept:
        tell(f"kept {kept:,} unused chat replies, whose prompts quote documents; --replies erases them")


@resources_app.command()
def fetch() -> None:
    """Download everything into QFSDB_CACHE now, for machines that will have no network."""
    from qfsdb.resources import fetch_all

    for name, path in fetch_all().items():
        tell(f"{name}: {path}")
