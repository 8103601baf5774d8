"""Reads RTF. pandoc takes all its bytes for Western letters and drops the one after `\\u322?`, so they are
spelled out for it first."""

import re
from collections.abc import Iterator

from qfsdb.documents.converted import convert, read_converted
from qfsdb.documents.limits import Refusal
from qfsdb.documents.outline import Outline
from qfsdb.documents.scripts import SYMBOL_FONT_LETTERS

_TOKEN = re.compile(
    r"(?P<bytes>(?:\\'[0-9a-fA-F]{2})+)|\\(?P<word>[a-zA-Z]+)(?P<number>-?[0-9]{1,10})? ?|\\.?|[{}]|[\r\n]+"
    r"|(?P<text>[^\\{}\r\n]+)",
    re.DOTALL,
)
# An item's mark, and the settings of its paragraph.
_LIST_TEXT = re.compile(r"\{\\listtext\b([^{}]{0,500})\}((?:\s*\\(?!u-?[0-9])[a-z]+-?[0-9]*)*) ?")
_FONT = re.compile(r"\\f([0-9]{1,5})[^;{}]{0,60}?\\fcharset([0-9]{1,3})")
_CODE_PAGES = {
    128: 932,
    134: 936,
    161: 1253,
    162: 1254,
    177: 1255,
    178: 1256,
    186: 1257,
    204: 1251,
    238: 1250,
}
_SYMBOL_FONT = 2


def read_rtf(data: bytes, outline: Outline) -> None:
    if not data.lstrip().startswith(b"{\\rtf"):
        raise Refusal("damaged, or not an RTF file")
    try:
        spelled = "".join(_in_unicode(_LIST_TEXT.sub(_with_number, data.decode("latin-1"))))
    except LookupError:
        raise Refusal("its code page is unknown; save it as DOCX") from None
    root, _ = convert(spelled.encode(), "rtf", "an RTF file")
    read_converted(root, outline, numbers_items=False)


def _with_number(mark: re.Match[str]) -> str:
    """Adds the number that an item showed when the file was saved, as pandoc counts from 1 after each gap.

    The mark goes after the settings. Where Word puts it, pandoc takes the item for more of the one above.
    """
    shown = re.sub(r"\\'..|\\[a-z]+-?[0-9]* ?|\s", "", mark[1])
    number = f"{{{shown} }}" if re.fullmatch(r"\(?\w+[.)]|[0-9][0-9.]*", shown) else ""
    return f"{mark[2]}{{\\listtext{mark[1]}}}{number}"


def _in_unicode(rtf: str) -> Iterator[str]:
    declared = re.search(r"\\ansicpg([1-9][0-9]{2,4})", rtf)
    default_page = int(declared[1]) if declared else 1252
    charsets = {int(font): int(charset) for font, charset in _FONT.findall(rtf)}
    charset, stand_ins, to_skip = 0, 1, 0  # older programs show the stand-ins that follow each \u
    outer: list[tuple[int, int]] = []
    for token in _TOKEN.finditer(rtf):
        word, number = token["word"], int(token["number"] or 0)
        if token["bytes"] or token["text"]:
            raw = bytes.fromhex(token[0].replace("\\'", "")) if token["bytes"] else token[0].encode("latin-1")
            text = raw[to_skip:].decode(f"cp{_CODE_PAGES.get(charset, default_page)}", "replace")
            to_skip = max(to_skip - len(raw), 0)
            if charset == _SYMBOL_FONT and not text.endswith(";"):  # the font's name ends so
                text = text.translate(SYMBOL_FONT_LETTERS)
            yield re.sub(r"[^ -\[\]-z|~\t]", lambda letter: _escaped(ord(letter[0])), text)
        elif word == "u":
            to_skip = stand_ins
            yield _escaped(number)
        elif word == "uc":
            stand_ins = max(number, 0)
        else:
            if token[0] == "{":
                outer.append((charset, stand_ins))
            elif token[0] == "}" and outer:
                (charset, stand_ins), to_skip = outer.pop(), 0
            elif word in ("f", "plain"):
                charset = charsets.get(number, 0) if word == "f" else 0
            yield token[0] + " " * (bool(word) and not token[0].endswith(" "))


def _escaped(code: int) -> str:
    return f"\\uc0\\u{code} "
