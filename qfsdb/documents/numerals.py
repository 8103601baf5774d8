"""The numbers that programs give to list items and headings."""

import re

_ROMAN = dict(
    zip(
        (1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1),
        ["m", "cm", "d", "cd", "c", "xc", "l", "xl", "x", "ix", "v", "iv", "i"],
    )
)


def numeral(number: int, style: str) -> str:
    """The number in one of HTML's styles: `1`, `a`, `A`, `i` or `I`."""
    if style not in ("a", "A", "i", "I") or not 0 < number < 4000:
        return str(number)
    written = ""
    if style in "aA":
        while number:
            number, letter = divmod(number - 1, 26)
            written = chr(ord("a") + letter) + written
    else:
        for value, letters in _ROMAN.items():
            times, number = divmod(number, value)
            written += times * letters
    return written.upper() if style.isupper() else written


def whole(written: str | None, default: int) -> int:
    """The number in an attribute, or the default if it holds none."""
    return int(written) if written and re.fullmatch(r"\s*[0-9]{1,9}\s*", written) else default
