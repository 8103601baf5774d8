"""Which parts of a sentence stand inside double quotation marks, which may have opened before it."""

import re
from dataclasses import dataclass

from qfsdb.text.parsed import DocumentSet, memoized

_MARK = re.compile(r"[\"“”]")


@dataclass(frozen=True, slots=True)
class Quoting:
    """Whether the sentence starts and ends inside a quotation, and the share of its characters in one."""

    starts_inside: bool = False
    ends_inside: bool = False
    share: float = 0.0

    @property
    def is_half_open(self) -> bool:
        """The sentence has a mark whose partner is in another sentence."""
        return self.starts_inside != self.ends_inside or (self.starts_inside and self.share < 1)


@memoized
def quoting(documents: DocumentSet) -> list[Quoting]:
    """A quotation ends with its paragraph, so one stray mark spoils no more than that."""
    found = []
    plain = Quoting()
    for document in documents.documents:
        inside, paragraph = False, -1
        for sentence in document.sentences:
            inside = inside and sentence.paragraph == paragraph
            each = _follow(sentence.text, inside) if inside or _MARK.search(sentence.text) else plain
            found.append(each)
            inside, paragraph = each.ends_inside, sentence.paragraph
    return found


def _follow(text: str, inside: bool) -> Quoting:
    starts_inside = inside
    quoted = last = 0
    for number, mark in enumerate(_MARK.finditer(text)):
        at = mark.start()
        before, after = text[at - 1 : at].strip("([—"), text[at + 1 : at + 2]
        if mark[0] == '"' and not inside and before.isdigit():
            continue  # inches
        if mark[0] != '"':
            opens = mark[0] == "“"
        elif bool(before.strip()) != bool(after.strip()) and text[at - 1 : at] != "—":
            opens = not before.strip()
        else:
            opens = not inside
        if number == 0 and not opens:
            starts_inside = inside = True
        quoted += (at - last) * inside
        inside, last = opens, at
    return Quoting(starts_inside, inside, (quoted + (len(text) - last) * inside) / max(len(text), 1))
