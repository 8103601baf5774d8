"""From bytes and untidy strings to the clean strings that corpus values hold."""

import re
import unicodedata

from bs4.dammit import UnicodeDammit

_LINE_BREAK = re.compile("\r\n?|[\v\f\x85\u2028\u2029]")
# Controls, soft hyphens, zero-width spaces, byte-order marks, and the marks that reorder text on a screen.
_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff\ufffe\uffff]"
)
_SURROGATE = re.compile("[\ud800-\udfff]")
_LATIN_LETTER = re.compile("[A-Za-z]")
_SAMPLE = 2000


def decode(data: bytes) -> str:
    if not data.strip(b"\xef\xbb\xbf\xff\xfe"):  # the library logs a warning for a file with no text
        return ""
    return UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""


def clean(text: str) -> str:
    """NFC, with newline and tab as the only control characters."""
    if text.replace("\n", "").replace("\t", "").isprintable():  # several times quicker than the patterns
        return unicodedata.normalize("NFC", text)
    visible = _INVISIBLE.sub("", _LINE_BREAK.sub("\n", text))
    return unicodedata.normalize("NFC", _SURROGATE.sub("\ufffd", visible))


def one_line(text: str) -> str:
    return " ".join(clean(text).split())


def tidy_lines(text: str) -> str:
    """The lines that are not blank, with single spaces."""
    return "\n".join(" ".join(words) for line in clean(text).split("\n") if (words := line.split()))


def quoted(text: str) -> str:
    """A piece of the user's input, fit for a message."""
    shown = one_line(text[:200])
    return f'"{shown}"' if len(shown) <= 60 else f'"{shown[:57]}..."'


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"


def listed(names: list[str], most: int = 5) -> str:
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest


def lacks_latin(text: str) -> bool:
    """Whether the text is in another script: under a tenth of its letters, if any, are Latin."""
    if text.isascii():
        return False
    sample = text[:: len(text) // _SAMPLE + 1]
    return 10 * len(_LATIN_LETTER.findall(sample)) < sum(map(str.isalpha, sample))


def script_notes(foreign: list[str]) -> list[str]:
    """What to tell the user about the named texts, which `lacks_latin` picked out."""
    if not foreign:
        return []
    return [
        f"few or no Latin letters in {listed(foreign)}: "
        "the pipeline is for English, and ROUGE finds no tokens in other scripts"
    ]
