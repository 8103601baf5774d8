"""Has pandoc convert a file to HTML, in a sandbox and within limits, and reads that."""

import re
import subprocess

from qfsdb.documents import limits
from qfsdb.documents.cleaning import one_line
from qfsdb.documents.html.tree import read_tree
from qfsdb.documents.html.visible import HEADINGS, Element, parse, remove_unseen
from qfsdb.documents.limits import Refusal
from qfsdb.documents.outline import Outline
from qfsdb.resources.pandoc import pandoc_program

_OUT_OF_MEMORY = 251
_OPTIONS = ("--sandbox", "--verbose", "--to=html", "--mathml", "--wrap=none", "--syntax-highlighting=none")


def convert(data: bytes, format: str, kind: str) -> tuple[Element, str]:
    """The tree, and pandoc's remarks. `kind` names the format for a message."""
    heap = limits.MEMORY_BYTES * 3 // 4
    command = [str(pandoc_program()), "+RTS", f"-M{heap}", "-RTS", f"--from={format}", *_OPTIONS]
    if format != "rst":  # for the title. In reStructuredText it would hide the fields below the title.
        command.append("--standalone")
    # The caller of this process keeps the time limit. This one ends a pandoc whose caller is gone.
    done = subprocess.run(command, input=data, capture_output=True, timeout=1.5 * limits.SECONDS, check=False)
    remarks = done.stderr.decode(errors="replace")
    if done.returncode == _OUT_OF_MEMORY:
        raise Refusal(limits.too_large())
    if done.returncode:
        cause = one_line(re.sub(r"(?m)^\[(INFO|WARNING)\].*(\n  .*)*", "", remarks))
        raise Refusal(f"damaged, or not {kind}: {cause[:200]}")
    return parse(done.stdout.decode(errors="replace")), remarks


def read_converted(root: Element, outline: Outline, numbers_items: bool = True) -> None:
    """Reads pandoc's tree. `numbers_items` is false where its count of a list's items is not the file's."""
    for listing in () if numbers_items else root.iter("ol"):
        listing.set("style", "list-style: none")
    for sheet in list(root.iter("style")):  # pandoc's own
        sheet.clear()
    remove_unseen(root)
    _move_notes_to_their_marks(root)
    read_tree(root, outline)


def _move_notes_to_their_marks(root: Element) -> None:
    """At the end, where pandoc puts them, they would all count as part of the last section."""
    notes = {f"#{note.get('id')}": note for note in root.iterfind(".//*[@role='doc-endnotes']/ol/li")}
    for mark in reversed(root.findall(".//a[@role='doc-noteref']")):
        blocks = list(mark.iterancestors("p", "table", "ul", "ol", "dl", *HEADINGS))
        note = notes.pop(mark.get("href"), None)
        if blocks and note is not None and note not in mark.iterancestors():
            note.tag = "div"
            note.set("class", "footnote")
            blocks[-1].addnext(note)
