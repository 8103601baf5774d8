"""Which reader takes a file, by its first bytes and its ending. Any other file is tried as plain text."""

import gzip
import io
import re
import zlib
from collections.abc import Callable
from importlib import import_module
from typing import NamedTuple

from qfsdb.documents import limits
from qfsdb.documents.cleaning import word_set
from qfsdb.documents.decoding import decode_latex, decode_markup, decode_text
from qfsdb.documents.limits import Refusal
from qfsdb.documents.outline import Outline

# Raise it with any change to what a reader returns, so that files are read again.
VERSION = 7


class Kind(NamedTuple):
    """`reader` is imported when first needed, since its libraries load more slowly than most files read."""

    reader: str
    decode: Callable[[bytes], str] | None = None
    most_bytes: int = limits.TEXT_BYTES
    needs_pandoc: bool = False


_TEXT = Kind("plain.reader.read_text", decode_text)
_KINDS = {
    ending: kind
    for endings, kind in {
        "txt text": _TEXT,
        "html htm xhtml": Kind("html.tree.read_html", decode_markup),
        "md markdown": Kind("html.markdown.read_markdown", decode_text, limits.MARKDOWN_BYTES),
        "rst rest": Kind("markup.read_rst", decode_text, needs_pandoc=True),
        "adoc asciidoc": Kind("markup.read_asciidoc", decode_text, needs_pandoc=True),
        "tex latex": Kind("markup.read_latex", decode_latex, needs_pandoc=True),
        "csv tsv": Kind("sheets.read_csv", decode_text),
        "vtt srt": Kind("transcripts.read_transcript", decode_text),
        "eml": Kind("mail.read_mail"),
        "pdf": Kind("pdf.reader.read_pdf", None, limits.FILE_BYTES),
        "epub": Kind("html.epub.read_epub", None, limits.FILE_BYTES),
        "docx docm": Kind("office.word.read_docx", None, limits.FILE_BYTES, needs_pandoc=True),
        "odt": Kind("office.odt.read_odt", None, limits.FILE_BYTES, needs_pandoc=True),
        "rtf": Kind("office.rtf.read_rtf", needs_pandoc=True),
        "pptx": Kind("office.slides.read_pptx", None, limits.FILE_BYTES),
        "xlsx xlsm": Kind("office.xlsx.read_xlsx", None, limits.FILE_BYTES),
    }.items()
    for ending in endings.split()
}
_NOT_READ = {
    "a picture, sound or video": word_set(
        "png jpg jpeg gif webp svg tif tiff bmp ico heic mp3 wav m4a mp4 mov mkv webm"
    ),
    "data or a web page's code; to read it as text, end its name with .txt": word_set(
        "json jsonl ipynb xml js css"
    ),
    "an archive; to read what it holds, name it in the command": word_set("zip tar tgz tbz2 txz bz2 xz"),
    "in a format that is not read; save it as DOCX, XLSX, PPTX or PDF": word_set(
        "xls ppt ods odp pages msg ps"
    ),
}
_PAGE_START = re.compile(rb"\W{0,20}?(<\?xml[^>]{0,200}>\s*)?<(!doctype html|html[ >])", re.IGNORECASE)


def kind_by_name(name: str) -> Kind:
    """Refuses a file that need not be opened to know that it holds no document."""
    ending = _ending(name.lower().removesuffix(".gz"))
    for what, endings in _NOT_READ.items():
        if ending in endings:
            raise Refusal(f"is {what}")
    return _KINDS.get(ending, _TEXT)


def kind_of(name: str, data: bytes) -> Kind:
    kind = kind_by_name(name)
    if data.startswith(b"%PDF-"):
        return _KINDS["pdf"]
    if data.startswith(b"{\\rtf"):
        return _KINDS["rtf"]
    if kind is _TEXT and _ending(name.lower()) not in _KINDS and _PAGE_START.match(data):
        return _KINDS["html"]
    return kind


def read_bytes(name: str, data: bytes) -> Outline:
    """The blocks of a file with this name and content."""
    if data.startswith(b"\x1f\x8b"):
        data = _gunzip(data, kind_by_name(name).most_bytes)
    kind, outline = kind_of(name, data), Outline()
    if kind is _TEXT and data.startswith(b"\xd0\xcf\x11\xe0"):
        raise Refusal("in an old Office format; save it as DOCX, XLSX or PPTX")
    module, function = kind.reader.rsplit(".", 1)
    read = getattr(import_module(f"qfsdb.documents.{module}"), function)
    read(kind.decode(data) if kind.decode else data, outline)
    if not outline.texts:
        raise Refusal("; ".join(["has no text", *outline.losses]))
    return outline


def _ending(name: str) -> str:
    stem, _, ending = name.rpartition(".")
    return ending if stem else ""


def _gunzip(data: bytes, limit: int) -> bytes:
    try:
        unpacked = gzip.GzipFile(fileobj=io.BytesIO(data)).read(limit + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise Refusal("damaged, or not a gzip file") from error
    if len(unpacked) > limit:
        raise Refusal(f"unpacks to more than the limit of {limits.megabytes(limit)}")
    return unpacked
