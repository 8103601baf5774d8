"""The most that a reader takes. All of DUC 2005 to 2007 unpacks to a fraction of these."""

MEGABYTE = 1_000_000

FILE_BYTES = 500 * MEGABYTE
"""Any one file. A JSON Lines corpus is the largest kind."""

MARKUP_BYTES = 20 * MEGABYTE
"""An HTML, Markdown or XML file, or the XML within a DOCX: its tree takes many times its size."""

UNPACKED_BYTES = 2_000 * MEGABYTE
"""All archives of one call together, nested ones included."""

ARCHIVE_MEMBERS = 500_000
"""Files and folders in all archives of one call."""

ARCHIVE_DEPTH = 4
"""Archives within archives. NIST's downloads have two levels."""

JSON_DEPTH = 100
"""Lists and objects within each other. The formats have five levels."""


def megabytes(size: int) -> str:
    return f"{size / MEGABYTE:,.0f} MB"
