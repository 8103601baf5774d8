"""The most that a reader takes. All of DUC 2005 to 2007 unpacks to a fraction of these."""

from collections.abc import Iterator
from contextlib import contextmanager

from qfsdb.base.errors import InputError

MEGABYTE = 1_000_000

FILE_BYTES = 500 * MEGABYTE
"""Any one file. A JSON Lines corpus is the largest kind."""

TEXT_BYTES = 50 * MEGABYTE
"""One document as text or HTML, the XML within an office file, a summary, a pyramid or a table of ratings."""

MARKDOWN_BYTES = 5 * MEGABYTE
"""Its parser takes a hundred times the file's size in memory."""

MARKUP_TAGS = 1_000_000
"""Tags in an HTML or XML file, each a Python object once it is parsed."""

TABLE_CELLS = 2_000_000
"""In one table, with a merged cell counted in each of its places."""

SECONDS = 120
"""To read one document."""

MEMORY_BYTES = 2_000 * MEGABYTE
"""To read one document."""

PDF_PAGES = 10_000

UNPACKED_BYTES = 2_000 * MEGABYTE
"""All archives of one call together, nested ones included."""

ARCHIVE_MEMBERS = 500_000
"""Files and folders in all archives of one call."""

ARCHIVE_DEPTH = 4
"""Archives within archives. NIST's downloads have two levels."""

JSON_DEPTH = 100
"""Lists and objects within each other. The formats have five levels."""


class Refusal(Exception):
    """Why a file is not read. Whoever knows the file's name adds it with `naming`."""


@contextmanager
def naming(where: str) -> Iterator[None]:
    """Turns a Refusal into an InputError that names the file."""
    try:
        yield
    except Refusal as refusal:
        raise InputError(f"{where}: {refusal}") from refusal


def check_size(size: int, limit: int) -> None:
    if size > limit:
        raise Refusal(f"larger than the limit of {megabytes(limit)}; split it")


def megabytes(size: int) -> str:
    return f"{size / MEGABYTE:,.0f} MB"


def too_slow() -> str:
    return f"takes more than {SECONDS} seconds to read; split it"


def too_large() -> str:
    return f"takes more than {megabytes(MEMORY_BYTES)} of memory to read; split it"


def crashed() -> str:
    return f"stopped its reader: it is damaged, or takes more than {megabytes(MEMORY_BYTES)} of memory"


def too_many_cells() -> str:
    return f"has a table of more than {TABLE_CELLS:,} cells; split it"


def check_text(characters: int) -> None:
    """Rows repeat their column names, so a small file can stand for much text."""
    if characters > TEXT_BYTES:
        raise Refusal(f"its text is longer than the limit of {megabytes(TEXT_BYTES)}; split it")
