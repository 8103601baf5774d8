"""How NIST names topics and summaries."""

import re
from collections.abc import Iterable

from qfsdb.corpora.cleaning import listed
from qfsdb.corpora.sources import File
from qfsdb.errors import InputError

TOPIC_ID = re.compile(r"(D[0-9]{3,4})[A-Z]?", re.IGNORECASE)
# Letters are people and numbers are systems. The update task's names (D0703-A.M.100...) do not match.
SUMMARY_NAME = re.compile(
    r"(?P<topic>D[0-9]{3,4})\.M\.(?P<words>[0-9]{2,4})\.[A-Z]\.(?P<author>[A-Z]|[0-9]+)", re.IGNORECASE
)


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
