"""Reads a file of questions."""

import re
from pathlib import Path

from qfsdb.base.errors import InputError
from qfsdb.documents.cleaning import tidy_lines
from qfsdb.documents.file import single_file
from qfsdb.documents.files import plain_text, read_document
from qfsdb.documents.paragraphs import without_bullet

_NUMBERING = re.compile(r"^\(?\d{1,3}[.)] ")
_COMMENT = re.compile(r"#+ ")


def read_questions(path: Path) -> list[str]:
    """A question a line, each once. Blank lines, lines that start with `# `, and list marks are dropped."""
    file = single_file(Path(path))
    is_typeset = file.ending in (".docx", ".odt", ".rtf")
    text = read_document(file, file.name, []).text if is_typeset else tidy_lines(plain_text(file))
    lines = [
        _NUMBERING.sub("", without_bullet(line)) for line in text.split("\n") if not _COMMENT.match(line)
    ]
    questions = list(dict.fromkeys(line for line in lines if any(map(str.isalnum, line))))
    if not questions:
        raise InputError(f"{file.where}: holds no question; write one a line")
    return questions
