"""What a font says of its text: whether it is bold or of fixed width, and what its odd codes stand for."""

import ctypes
import re
from collections import defaultdict
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium

from qfsdb.documents.scripts import SYMBOL_FONT_LETTERS

_BOLD = re.compile(rb"bold|black|demi|CMBX|CMB10|SFBX|-Medi(?!um)", re.IGNORECASE)
_FIXED = re.compile(rb"courier|mono(?!type)|MonL|consol|menlo|typewriter|CM(SL|I)?TT|SFTT", re.IGNORECASE)
_MATH = re.compile(rb"CM(B?SY|MI|EX)|MS[AB]M|EU[FSE]|[pt]x(ex|sy|mi)|math|symbol|dingbat", re.IGNORECASE)
# PDFium writes a hyphen that ends a line as U+0002.
_PLAIN = str.maketrans(
    {"\x02": "-", "\ufffe": "-", "\u2010": "-", **dict(zip("ﬀﬁﬂﬃﬄ", ["ff", "fi", "fl", "ffi", "ffl"]))}
)
# TeX's bitmap fonts do not say what their glyphs are, and these have the codes of controls in its T1 encoding.
_TEX_TEXT = str.maketrans(
    dict(zip("\x10\x11\x15\x16\x1b\x1c\x1d\x1e\x1f", [*"“”–—", "ff", "fi", "fl", "ffi", "ffl"]))
)
# Word gives the letters of the Symbol font codes of private use.
_SYMBOLS = {0xF000 + code: chr(code).translate(SYMBOL_FONT_LETTERS) for code in range(0x20, 0x100)}
_BRACKET_PIECES = dict.fromkeys(range(0xF8E5, 0xF8FF))  # of which tall brackets are built
_ENOUGH_LETTERS = 8


class Style(NamedTuple):
    is_bold: bool
    is_fixed: bool
    is_symbol: bool
    is_math: bool

    def readable(self, text: str) -> str:
        """The text with the characters that its glyphs show."""
        text = text.translate(_PLAIN)
        if self.is_symbol:
            text = text.translate(_SYMBOLS)
        return text.translate(_BRACKET_PIECES if self.is_math else _TEX_TEXT)


def styles_of(layer: Any, text: str, objects: list[tuple[Any, int, int]]) -> list[Style]:
    """The style of each of a page's text objects, given with its start and end in the page's text."""
    fonts = [pdfium.FPDFTextObj_GetFont(holder) for holder, _, _ in objects]
    spans: dict[bytes, list[range]] = defaultdict(list)
    for font, (_, start, end) in zip(fonts, objects):
        spans[bytes(font)].append(range(start, end))
    styles = {}
    for key, font in {bytes(font): font for font in fonts}.items():
        pdfium.FPDFFont_GetBaseFontName(font, buffer := ctypes.create_string_buffer(256), len(buffer))
        name = buffer.value  # it tells more surely than the font's flags, but a bitmap font has none
        is_fixed = bool(_FIXED.search(name)) if name else _has_one_width(layer, text, spans[key])
        styles[key] = Style(bool(_BOLD.search(name)), is_fixed, b"Symbol" in name, bool(_MATH.search(name)))
    return [styles[bytes(font)] for font in fonts]


def _has_one_width(layer: Any, text: str, spans: list[range]) -> bool:
    places = {text[at]: at for span in spans for at in span if "a" <= text[at] <= "z"}
    widths = []
    for at in places.values():
        pdfium.FPDFText_GetLooseCharBox(layer, at, box := pdfium.FS_RECTF())
        widths.append(box.right - box.left)
    return len(widths) >= _ENOUGH_LETTERS and max(widths) < 1.15 * min(widths)
