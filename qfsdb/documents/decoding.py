"""From a file's bytes to its text: by its byte-order mark or declaration, as UTF-8, or as Windows-1252."""

import codecs
import json
import re
from contextlib import suppress

from qfsdb.documents.cleaning import clean, quoted
from qfsdb.documents.limits import Refusal

_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)
_DECLARATION = re.compile(
    rb"<(?:meta\s[^<>]*?charset|\?xml\s[^<>]*?encoding)\s*=\s*[\"']?([\w-]+)", re.IGNORECASE
)
_WESTERN = ("ascii", "iso8859-1", "cp1252")
_COMMON_UTF8 = re.compile(rb"\xc3[\xa0-\xbf]|\xc2[\xa0-\xbf]|\xe2\x80[\x80-\xbf]|^\xef\xbb\xbf")
# What the bytes of other code pages look like in Windows-1252, and Western text does not.
_GARBLED = re.compile(
    r"[À-ÿ]{4}|[A-Za-zÀ-ÿ][¡-¬¯±³¶¸¹¼-¿ƒ†‡ˆ‰˜\x80-\x9f][a-zà-ÿ]|[a-z][À-ÖØ-ÞŒŠŽŸ]|[\x80-\x9f]"
)
_NOT_TEXT = (b"%PDF-", b"PK\x03\x04", b"{\\rtf", b"\x89PNG")
_CONTROL = re.compile("[\x00-\x08\x0e-\x1a\x1c-\x1f]")
# Saved manual pages make bold and underlined letters by typing over a backspace.
_OVERSTRUCK = re.compile(r"[^\x00-\x1f]\x08(?=[^\x00-\x1f])")
_WINDOWS = {byte: bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in range(0x80, 0x100)}
_STRAY = {0xDC00 + byte: character for byte, character in _WINDOWS.items()}


def decode(data: bytes) -> str:
    """The text, which never fails. In UTF-8, a stray byte is read as Windows-1252."""
    return _decode(data)[0]


def decode_surely(data: bytes, declared: str = "") -> str:
    """As `decode`, but refuses bytes that are not text, or whose encoding would be a guess."""
    text, is_guess = _decode(data, declared)
    if "\b" in text:
        text = _OVERSTRUCK.sub("", text)
    start = text[:4000].rstrip("\0")
    if data.startswith(_NOT_TEXT) or len(_CONTROL.findall(start)) > 2 + len(start) / 50:
        raise Refusal("not plain text; if it is, save it as UTF-8")
    if is_guess and (garbled := _GARBLED.search(text)):
        line = text.count("\n", 0, garbled.start()) + 1
        sample = quoted(text[max(0, garbled.start() - 10) : garbled.end() + 10])
        raise Refusal(
            f"its encoding is neither UTF-8 nor Windows-1252 (line {line} reads {sample}); save it as UTF-8"
        )
    return text


def decode_text(data: bytes, declared: str = "") -> str:
    """A document's clean text."""
    return clean(decode_surely(data, declared))


def decode_markup(data: bytes) -> str:
    declaration = _DECLARATION.search(data[:4096])
    return decode_text(data, declaration[1].decode() if declaration else "")


def decode_latex(data: bytes) -> str:
    declaration = re.search(rb"\\usepackage\[([\w-]+)\]\{inputenc\}", data)
    return decode_text(data, declaration[1].decode() if declaration else "")


def _decode(data: bytes, declared: str = "") -> tuple[str, bool]:
    """The text, and whether bytes were read as Windows-1252 for want of a declaration."""
    if data.startswith(_MARKS):
        return data.decode(json.detect_encoding(data), "replace"), False
    # An editor that saves a page as UTF-8 leaves its old declaration, and other bytes are seldom valid UTF-8.
    if not (declared and data.isascii()):
        with suppress(UnicodeDecodeError):
            return data.decode("utf-8-sig"), False
    with suppress(LookupError, ValueError):
        encoding = codecs.lookup(declared).name
        if not encoding.startswith("utf"):
            return data.decode("cp1252" if encoding in _WESTERN else encoding), False
    if _COMMON_UTF8.search(data):
        return data.decode("utf-8-sig", "surrogateescape").translate(_STRAY), True
    return data.decode("latin-1").translate(_WINDOWS), True
