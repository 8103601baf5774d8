"""Reads a file of questions."""

import re
from pathlib import Path

from qfsdb.base.errors import InputError
from qfsdb.documents.cleaning import tidy_lines
from qfsdb.documents.file import File, single_file
from qfsdb.documents.files import plain_text, read_document
from qfsdb.documents.paragraphs import without_bullet

_NUMBERING = re.compile(r"^\(?\d{1,3}[.)] ")
_ITEM_NUMBER = re.compile(r"^(\(?\w{1,5}[.)]|\d[\d.]*\.\d+\.?) ")
_TYPESET = (".docx", ".odt", ".rtf")
_COMMENT = re.compile(r"#+ ")


def read_questions(path: Path) -> list[str]:
    """A question a line, each once. Blank lines, lines that start with `# `, and list marks are dropped."""
    file = single_file(Path(path))
    lines = _typeset_lines(file) if file.ending in _TYPESET else tidy_lines(plain_text(file)).split("\n")
    lines = [_NUMBERING.sub("", without_bullet(line)) for line in lines if not _COMMENT.match(line)]
    questions = list(dict.fromkeys(line for line in lines if any(map(str.isalnum, line))))
    if not questions:
        raise InputError(f"{file.where}: holds no question; write one a line")
    return questions


def _typeset_lines(file: File) -> list[str]:
    """Without the numbers of items, which may be any that a word processor gives."""
    document = read_document(file, file.name, [])
    lines = zip(document.text.split("\n"), document.blocks)
    return [_ITEM_NUMBER.sub("", line) if block.kind == "item" else line for line, block in lines]
