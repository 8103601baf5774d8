"""How NIST names topics and summaries."""

import re
from collections.abc import Iterable
from urllib.parse import quote, unquote

from qfsdb.base.errors import InputError
from qfsdb.base.messages import listed
from qfsdb.documents.cleaning import one_line
from qfsdb.documents.file import File

TOPIC_ID = re.compile(r"(D[0-9]{3,4})[A-Z]?", re.IGNORECASE)
# An author that is one letter is a person. The update task's topics (D0703-A) are left out.
SUMMARY_NAME = re.compile(
    r"(?!D[0-9]{4}[A-Z]?-[A-C]\.|.*\.pan$)(?P<topic>.+?)\.M\.(?P<words>[0-9]{1,6})\.[A-Z]\.(?P<author>.+)",
    re.IGNORECASE,
)


# What would make a name a hidden file, a backup, an archive or a person's.
_MISLEADING = re.compile(r"^\.|\.(?=[A-Za-z])|~|^[A-Za-z]$")


def summary_file_name(topic: str, words: int, system: str) -> str:
    """A name for a peers folder. Characters that a file's name cannot carry are written as in a URL."""
    selector = topic[len(topic_key(topic)) :].upper() or "A"
    return f"{_escaped(topic_key(topic))}.M.{words}.{selector}.{_escaped(system)}"


def topic_and_system(file_name: str) -> tuple[str, str | None]:
    """From a name that `SUMMARY_NAME` matches. A person's summary has no system."""
    ((topic, _, author),) = SUMMARY_NAME.findall(file_name)
    return one_line(unquote(topic)), None if is_person(author) else one_line(unquote(author))


def _escaped(name: str) -> str:
    return _MISLEADING.sub(lambda match: f"%{ord(match[0]):02X}", quote(name, safe="+=[],@ "))


def is_person(author: str) -> bool:
    return len(author) == 1 and author.isalpha()


def topic_key(topic: str) -> str:
    """`d301i` and `D301` are both `D301`. Any other id is its own key."""
    match = TOPIC_ID.fullmatch(topic)
    return match[1].upper() if match else topic


def match_topics(spelled: Iterable[str], known_ids: Iterable[str]) -> dict[str, str]:
    """The known id for each spelling that has one: itself, or the DUC topic with the same number."""
    known = set(known_ids)
    by_key: dict[str, list[str]] = {}
    for topic in sorted(known):
        by_key.setdefault(topic_key(topic), []).append(topic)
    matches = {}
    for spelling in spelled:
        candidates = [spelling] if spelling in known else by_key.get(topic_key(spelling), [])
        # Two full ids that differ in their last letter are two topics.
        candidates = [c for c in candidates if len(c) != len(spelling) or c.upper() == spelling.upper()]
        if len(candidates) > 1:
            raise InputError(f"the topic {spelling} could be any of {listed(candidates)}; spell it in full")
        if candidates:
            matches[spelling] = candidates[0]
    return matches


def in_rouge_folder(files: list[File], folder: str) -> list[File]:
    """The summaries in ROUGE/models or ROUGE/peers. Other folders of a download repeat their names."""
    named = [f for f in files if f.folder().lower() == folder and SUMMARY_NAME.fullmatch(f.name)]
    found = [file for file in named if file.folder(2).upper() == "ROUGE"]
    found = found or [file for file in named if file.folder(2).upper() != "BE"]
    corrected = {file.name for file in found if _in_rerun(file)}
    return [file for file in found if _in_rerun(file) or file.name not in corrected]


def _in_rerun(file: File) -> bool:
    """NIST corrected DUC 2006's evaluation and published it again."""
    return any(part.lower().startswith("nisteval2") for part in file.parts)
