"""People's ratings of summaries, from NIST's tables or from any table."""

import re
import statistics
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from qfsdb.base.errors import InputError
from qfsdb.base.messages import listed
from qfsdb.corpora import judged, tables
from qfsdb.corpora.columns import Columns, Field, expected_names
from qfsdb.corpora.delimited import find_header
from qfsdb.corpora.nist import TOPIC_ID
from qfsdb.corpora.records import parse_number, short_name
from qfsdb.corpora.values import Rating
from qfsdb.documents.cleaning import clean, quoted
from qfsdb.documents.file import File
from qfsdb.documents.sources import Sources

LINGUISTIC_QUESTIONS = ("grammaticality", "non-redundancy", "referential-clarity", "focus", "structure")
_CRITERION = Field("criterion", "criteria aspect dimension")
FIELDS = (
    judged.TOPIC,
    judged.SYSTEM,
    _CRITERION,
    Field("rating", "score value mark", many=True),
    Field("rater", "rater_id annotator annotator_id assessor judge worker worker_id"),
)

_NIST_TABLE = re.compile(
    r"(?:\d{4}_)?(content|overall|responsiveness|linguistic_quality)\.table", re.IGNORECASE
)


def read_ratings(
    source: tables.Source, *, columns: Columns | None = None, questions: judged.Questions | None = None
) -> tuple[list[Rating], list[str]]:
    """Each rater's mark for each topic, system and criterion, and notes. One rater's repeats are averaged."""
    notes: list[str] = []
    paths = tables.paths_in(source)
    if paths is None:
        found = [_from_table(tables.table_in_memory(source), columns, questions, notes)]
    else:
        found = [each for path in paths for each in _from_path(path, columns, questions, notes)]
    given: dict[Rating, list[float]] = defaultdict(list)
    spellings: dict[str, str] = {}
    for ratings in dict.fromkeys(found):  # a download may hold a table twice
        for each in ratings:
            typed = unicodedata.normalize("NFKC", each.criterion).casefold().rstrip(".")
            criterion = spellings.setdefault(typed, each.criterion)  # Focus and focus are one criterion
            given[replace(each, criterion=criterion, rating=0)].append(each.rating)
    if not given:
        raise InputError(f"{tables.describe(source)}: holds no ratings")
    if repeated := [f"{r.topic}/{r.system}/{r.criterion}" for r, values in given.items() if len(values) > 1]:
        notes.append(f"rated twice by one rater, or with no rater named, so averaged: {listed(repeated)}")
    return [replace(each, rating=statistics.fmean(values)) for each, values in given.items()], notes


def _from_path(
    path: Path, columns: Columns | None, questions: judged.Questions | None, notes: list[str]
) -> Iterator[tuple[Rating, ...]]:
    """The ratings of each table there."""
    expected = expected_names([*FIELDS, judged.QUESTION], columns)
    with Sources() as sources:
        files = sources.files(path)
        if len(files) == 1 and len(files[0].parts) == 1:
            found = [tables.in_memory(files[0])]
        else:
            found = [file for file in files if _holds_ratings(file)]
        if not found and not tables.table_files(files):
            raise InputError(
                f"{tables.describe(path)}: found no content.table, linguistic_quality.table or table of ratings"
            )
        if not found:
            yield _from_table(judged.table_at(path, files, FIELDS, columns), columns, questions, notes)
        for file in found:
            nist = () if columns else _nist_ratings(file)
            yield nist or _from_table(tables.table_in_files([file], expected), columns, questions, notes)


def _holds_ratings(file: File) -> bool:
    if _NIST_TABLE.fullmatch(file.name):
        return not any(part.lower().startswith("updateeval") for part in file.parts)
    return file.ending in tables.DELIMITED_ENDINGS and _has_header(file.text())


def _has_header(text: str) -> bool:
    """NIST's tables may name their columns too, but never a criterion."""
    return find_header(text, expected_names([_CRITERION], None)).known > 0


def _nist_ratings(file: File) -> tuple[Rating, ...]:
    """Empty, unless the file is laid out as NIST's are, whatever its name."""
    if file.ending in tables.WORKBOOK_ENDINGS or tables.ending_of(file) not in tables.DELIMITED_ENDINGS:
        return ()
    text = clean(file.text())
    return () if _has_header(text) else tuple(_from_nist(text, file))


def _from_table(
    table: tables.Table, columns: Columns | None, questions: judged.Questions | None, notes: list[str]
) -> tuple[Rating, ...]:
    layout = judged.layout_of(table, FIELDS, columns)
    return tuple(
        Rating(mark.topic, mark.system, mark.name, mark.value, mark.record.name(layout["rater"], "rater", ""))
        for mark in judged.marks(layout, "criterion", "rating", questions, notes)
    )


def _criterion(file: File) -> str:
    known = _NIST_TABLE.fullmatch(file.name)
    return known[1].lower() if known else file.stem


def _from_nist(text: str, file: File) -> Iterator[Rating]:
    """After topic, selector, assessor and summarizer: a score, a question and its score, or five scores."""
    width = 0
    for number, line in enumerate(text.split("\n"), 1):
        cells, where = line.split(), f"{file.where}, line {number}"
        is_row = len(cells) > 1 and TOPIC_ID.fullmatch(cells[0]) and len(cells[1]) == 1
        if not is_row and not (width and cells and TOPIC_ID.match(cells[0])):
            continue  # the header is free text
        width = width or len(cells)
        if len(cells) != width or width not in (5, 6, 9):
            raise InputError(
                f"{where}: expected topic, selector, assessor, summarizer, any question, and score"
            )
        topic, _, assessor, system, *scores = cells
        criteria = LINGUISTIC_QUESTIONS if width == 9 else (_criterion(file),)
        if width == 6:
            question = scores.pop(0).upper().removeprefix("Q")
            if question not in ("1", "2", "3", "4", "5"):
                raise InputError(f"{where}: the question must be 1 to 5, not {quoted(question)}")
            criteria = (LINGUISTIC_QUESTIONS[int(question) - 1],)
        for criterion, score in zip(criteria, scores):
            if not 1 <= (value := parse_number(score, "rating", where)) <= 5:
                raise InputError(f"{where}: the score {score} is not from 1 to 5")
            names = [short_name(name, "name", where) for name in (system, criterion, assessor)]
            yield Rating(topic, names[0], names[1], value, rater=names[2])
