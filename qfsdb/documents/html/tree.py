"""Reads a tree of HTML into blocks. Markdown, e-books and all that pandoc converts come through here."""

import re

from qfsdb.documents.cleaning import word_set
from qfsdb.documents.html.inline import (
    BLOCKS,
    DEEPEST,
    LISTS,
    NOTE_MARK,
    flattened,
    inline_text,
    names_of,
    special_text,
)
from qfsdb.documents.html.lists import item_numbers
from qfsdb.documents.html.tables import holds_data, table_rows
from qfsdb.documents.html.visible import (
    HEADINGS,
    Element,
    parse,
    remove_furniture,
    remove_unseen,
    text_of,
)
from qfsdb.documents.outline import MINOR, Outline
from qfsdb.documents.plain.reader import read_plain
from qfsdb.text.blocks import BlockKind

_BOXES = word_set(
    "admonition admonitionblock sidebar note tip warning caution important attention danger hint"
)
_LABEL = re.compile(
    r"(note|tip|warning|caution|important|attention|danger|hint|error|see also):?", re.IGNORECASE
)
_NOTES = word_set("footnote footnotes endnote endnotes doc-footnote doc-endnotes")
_BREAK_IN_SENTENCE = re.compile(r"\v *(?=[a-z])|(?<=,) *\v")
_NUMBERED = re.compile(r"\(?\d{1,3}[.)]")
_CAPTION_OR_FIELD = re.compile(r"(Figure|Table|Example)\s\d|[^:]*: \D*\d")
_TITLE_WORDS = 40


def read_html(html: str, outline: Outline, numbered: bool = True) -> None:
    """Reads a web page, without its navigation."""
    root = parse(html)
    outline.title = outline.title or root.findtext("head/title", "")
    remove_unseen(root)
    remove_furniture(root)
    preformatted = [text_of(each) for each in root.iter("pre")]
    if sum(map(len, preformatted)) > 0.95 * len(text_of(root).strip()) > 0:  # a text file dressed as a page
        read_plain(text_of(root), outline, numbered=False)
    else:
        read_tree(root, outline, lines="source" if numbered else "")


def read_tree(root: Element, outline: Outline, lines: str = "") -> None:
    """`lines` is "source" to number blocks by the lines of the HTML, or names an attribute that has them."""
    reader = _Reader(outline, lines)
    reader.children(root, 0)
    reader.flush()


class _Reader:
    """Gathers inline text until a block starts or ends, and then adds it to the outline."""

    def __init__(self, outline: Outline, lines: str) -> None:
        self.outline, self.lines = outline, lines
        self.line: int | None = None
        self.pieces: list[str] = []
        self.has_plain_type = False
        self.bold = 0
        self.lists = 0
        self.in_bare_list = False
        self.starts_item = False
        self.in_note = False
        self.in_box = False
        self.label = ""
        self.numbers: dict[Element, str] = {}
        self.number = ""  # of the item that starts

    def children(self, element: Element, depth: int) -> None:
        self.write(element.text)
        for child in element:
            self.visit(child, depth + 1)
            self.write(child.tail)

    def write(self, text: str | None) -> None:
        if text:
            self.pieces.append(text.replace("\n", " "))
            self.has_plain_type |= not self.bold and not text.isspace()

    def visit(self, element: Element, depth: int) -> None:
        tag = element.tag
        if tag in BLOCKS:
            self.flush()
            self.locate(element)
            self.block(element, depth)
            self.flush()
        elif (text := special_text(element, depth)) is not None:
            self.pieces.append(text)
            self.has_plain_type |= not self.bold and bool(text.strip())
        else:
            is_bold = tag in ("b", "strong")
            self.bold += is_bold
            self.children(element, depth)
            self.bold -= is_bold

    def locate(self, element: Element) -> None:
        if self.lines == "source":
            self.line = element.sourceline
        elif self.lines and re.fullmatch("[1-9][0-9]{0,8}", line := element.get(self.lines, "")):
            self.line = int(line)

    def block(self, element: Element, depth: int) -> None:
        tag, names = element.tag, names_of(element)
        is_title = (
            self.in_box
            and tag in ("p", "div", *HEADINGS)
            and not names.isdisjoint(("title", "admonition-title"))
        )
        if depth > DEEPEST:
            self.pieces.append(flattened(element))
        elif tag in HEADINGS or is_title or tag == "summary":
            self.heading(inline_text(element, depth), int(tag[1]) if tag in HEADINGS else MINOR)
        elif tag == "pre":
            code = inline_text(element, depth).replace("\v", "\n")
            self.outline.code(code, self.lists, self.line)
        elif tag == "table" and holds_data(element):
            for kind, text, row in table_rows(element, depth):
                self.locate(row)
                self.add(kind, text)
        elif not self.in_note and not _NOTES.isdisjoint(names):
            self.apart(element, depth, is_note=True)
        elif tag in ("aside", "details", "figure") or (tag != "p" and not _BOXES.isdisjoint(names)):
            self.apart(element, depth, is_note=False)
        elif tag == "dt" and (term := inline_text(element, depth)).rstrip().endswith("?"):
            self.heading(term, MINOR)
        else:
            self.starts_item |= tag in ("li", "dt")
            if tag == "ol":
                self.numbers.update(item_numbers(element))
            elif tag in ("li", "dt"):
                self.number = self.numbers.pop(element, "")
            if tag in LISTS and not self.lists:
                self.in_bare_list = not self.outline.has_lead_in()
            self.lists += tag in LISTS
            self.children(element, depth)
            if tag in ("li", "dt", *LISTS):
                self.flush()
                self.starts_item = False
            self.lists -= tag in LISTS

    def apart(self, element: Element, depth: int, is_note: bool) -> None:
        """Reads a note or a box, after which the text around it goes on."""
        in_note, in_box = self.in_note, self.in_box
        self.in_note, self.in_box = in_note or is_note, in_box or not is_note
        with self.outline.aside():
            self.children(element, depth)
            self.flush()
        self.in_note, self.in_box = in_note, in_box
        if self.label and (is_note or not in_box):  # it stood alone
            self.add("paragraph", self.label.removesuffix(": "))
            self.label = ""

    def heading(self, text: str, level: int) -> None:
        if self.in_box and _LABEL.fullmatch(text.strip()):
            self.label = text.strip().rstrip(":") + ": "
        else:
            self.outline.heading(self.numbered(text), level + MINOR * self.in_box, line=self.line)
            self.starts_item = False

    def flush(self) -> None:
        text, is_bold = "".join(self.pieces), not self.has_plain_type
        self.pieces, self.has_plain_type = [], False
        if not text or text.isspace():
            return
        is_label = self.in_box and _LABEL.fullmatch(text.strip())
        if is_label or (is_bold and not self.in_note and _reads_as_title(text) and self.may_start_section()):
            self.heading(text, MINOR)
            return
        for line in _BREAK_IN_SENTENCE.sub(" ", text).split("\v"):
            if self.in_note and not NOTE_MARK.fullmatch(line.strip()):
                self.outline.add("note", line, line=self.line)
            elif not self.in_note and line.strip():
                self.add("item" if self.starts_item else "paragraph", self.numbered(self.label + line))
                self.starts_item, self.label = False, ""

    def numbered(self, text: str) -> str:
        return f"{self.number} {text}" if self.starts_item and text.strip() else text

    def may_start_section(self) -> bool:
        """A heading would part a list's items from their lead-in."""
        return not self.lists or (self.starts_item and self.lists == 1 and self.in_bare_list)

    def add(self, kind: BlockKind, text: str) -> None:
        self.outline.add(kind, text, self.lists, line=self.line)


def _reads_as_title(text: str) -> bool:
    text = text.strip()
    if _CAPTION_OR_FIELD.match(text):
        return False
    is_statement = text.endswith((".", "!", ":", ",", ";")) and not _NUMBERED.match(text)
    return (
        not is_statement
        and "\v" not in text
        and len(text.split()) <= _TITLE_WORDS
        and any(map(str.isalpha, text))
    )
