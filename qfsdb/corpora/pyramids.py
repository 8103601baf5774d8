"""Pyramids (.pyr) and annotated summaries (.pan), in the XML that DUCView writes.

Offsets in these files often miss, so a part is placed where its label is found nearest to its offset.
"""

import math
import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError

import regex
from defusedxml import DefusedXmlException, ElementTree

from qfsdb.base.errors import InputError
from qfsdb.base.messages import counted
from qfsdb.corpora.nist import topic_key
from qfsdb.corpora.records import short_name
from qfsdb.corpora.values import Contributor, Match, PeerAnnotation, Pyramid, Scu
from qfsdb.documents import limits
from qfsdb.documents.cleaning import clean, one_line, quoted, tidy_lines
from qfsdb.documents.file import File
from qfsdb.documents.sources import Sources

_NIST_PYRAMID = re.compile(r"(D[0-9]{3,4}[A-Z]?(?:-[A-C](?![A-Z]))?)(?:[-._].*)?", re.IGNORECASE)
_NIST_PEER = re.compile(
    r"(?:[^.]+\.)?(?P<topic>[^.]+)\.M\.[0-9]+\.[A-Z]\.(?P<system>[^.]+)(?:\..*)?", re.IGNORECASE
)
_UPDATE_TOPIC = re.compile(r"D[0-9]{4}[A-Z]?-[A-C]", re.IGNORECASE)
_USUAL_HEADERS = (r"(?m)^(-+\s*)?\S+\.M\.\d+\.[A-Z]\.[A-Z]\b(\s*-+)?", r"(?m)^ *-{3,} *\n.{1,60}\n *-{3,} *$")
_PATTERN_SECONDS = 2
_REPEAT_COUNT = re.compile(r"\{\s*([0-9]+)")
_WHOLE_NUMBER = re.compile(r"\s*[0-9]{1,9}\s*")


def read_pyramids(paths: Sequence[Path]) -> tuple[list[Pyramid], list[PeerAnnotation], list[str]]:
    """A pyramid a topic, an annotation a topic and system, and a note for each thing that was dropped.

    A topic with no .pyr file takes the pyramid that its first .pan file holds.
    """
    pyramids: dict[str, Pyramid] = {}
    annotations: dict[tuple[str, str], PeerAnnotation] = {}
    notes: list[str] = []
    with Sources() as sources:
        files = [file for path in map(Path, paths) for file in _pyramid_files(path, sources)]
        for file in sorted(files, key=lambda file: file.ending != ".pyr"):
            topic, system = _names(file)
            key = topic_key(topic)
            short_name(system or "", "system", file.where)
            if _UPDATE_TOPIC.fullmatch(topic):
                notes.append(f"{file.where}: skipped, as it belongs to the update task")
                continue
            root = _parse(file)
            if system is None or key not in pyramids:
                pyramid = _pyramid(topic, _child(root, "pyramid", file), file, notes)
                if pyramids.setdefault(key, pyramid).scus != pyramid.scus:
                    raise InputError(
                        f"{file.where}: a second, different pyramid for {topic}; import only one"
                    )
            if system is not None:
                annotation = _annotation(pyramids[key], system, _child(root, "annotation", file), file, notes)
                if annotations.setdefault((key, system), annotation) != annotation:
                    notes.append(f"{file.where}: dropped, as {topic} by {system} is already annotated")
    if not pyramids:
        raise InputError(notes[0] if notes else "no file of pyramids was named")
    return list(pyramids.values()), list(annotations.values()), notes


def _pyramid_files(path: Path, sources: Sources) -> list[File]:
    if files := [file for file in sources.files(path) if file.ending in (".pyr", ".pan")]:
        return files
    raise InputError(f"{one_line(str(path))}: is not a .pyr or .pan file, and holds none")


def _names(file: File) -> tuple[str, str | None]:
    """The topic and, for an annotation, the system. The XML itself names neither."""
    if file.ending == ".pyr":
        nist = _NIST_PYRAMID.fullmatch(file.stem)
        return nist[1] if nist else file.stem, None
    if nist := _NIST_PEER.fullmatch(file.stem):
        return nist["topic"], nist["system"]
    topic, _, system = file.stem.rpartition(".")
    if not topic or not system:
        raise InputError(f"{file.where}: must be named like D0701.M.250.A.9.pan or TOPIC.SYSTEM.pan")
    return topic, system


def _parse(file: File) -> Element:
    xml = clean(file.text(limits.TEXT_BYTES)).lstrip()
    if xml.count("<") > limits.MARKUP_TAGS:
        raise InputError(f"{file.where}: has more than {limits.MARKUP_TAGS:,} tags")
    try:
        return ElementTree.fromstring(xml)
    except ParseError as error:
        raise InputError(f"{file.where}: not valid XML: {error}") from error
    except DefusedXmlException as error:
        raise InputError(f"{file.where}: refused, as it declares XML entities") from error


def _child(root: Element, tag: str, file: File) -> Element:
    child = root if root.tag == tag else root.find(tag)
    if child is None:
        raise InputError(f"{file.where}: has no <{tag}>")
    return child


def _text(element: Element) -> str:
    return "\n".join(line.text or "" for line in element.iterfind("text/line"))


def _uid(element: Element, file: File) -> int:
    uid = element.get("uid", "")
    if not _WHOLE_NUMBER.fullmatch(uid):
        raise InputError(f"{file.where}: the uid {quoted(uid)} of an <{element.tag}> is not a whole number")
    return int(uid)


def _pyramid(topic: str, element: Element, file: File, notes: list[str]) -> Pyramid:
    text = _text(element)
    spans = _reference_spans(text, element.findtext("startDocumentRegEx"), file)
    ends = [end for _, end in spans]
    scus: dict[int, Scu] = {}
    for scu in element.iterfind("scu"):
        if (uid := _uid(scu, file)) in scus:
            raise InputError(f"{file.where}: two SCUs have the uid {uid}")
        contributors = []
        for offset, said in _contributions(scu, text, file, notes):
            reference = min(bisect_right(ends, offset), len(spans) - 1)
            contributors.append(Contributor(reference, _position(offset, *spans[reference]), said))
        scus[uid] = Scu(uid, one_line(scu.get("label", "")), tuple(contributors))
        if not contributors or uid == 0:
            notes.append(
                f"{file.where}: dropped SCU {uid}, as {'0 means no SCU' if contributors else 'it is empty'}"
            )
    kept = tuple(scu for scu in scus.values() if scu.contributors and scu.uid)
    if not kept:
        raise InputError(f"{file.where}: the pyramid has no SCU with a contributor in its text")
    return Pyramid(topic, len(spans), kept)


def _reference_spans(text: str, stated: str | None, file: File) -> list[tuple[int, int]]:
    """Where each reference starts and ends. The file's own pattern runs under a time limit."""
    own = [stated] if stated and stated.strip() and _compiles_quickly(stated) else []
    for pattern in (*own, *_USUAL_HEADERS):
        try:
            headers = [
                m.span() for m in regex.finditer(pattern, text, timeout=_PATTERN_SECONDS) if m[0].strip()
            ]
        except (regex.error, TimeoutError, RecursionError, ValueError):  # it was written for Java
            continue
        spans = []
        for (_, start), (end, _) in zip(headers, [*headers[1:], (len(text), 0)]):
            if any(map(str.isalnum, body := text[start:end])):
                spans.append((end - len(body.lstrip()), start + len(body.rstrip())))
        if spans:
            return spans
    raise InputError(
        f"{file.where}: cannot tell where each reference starts; "
        "the pyramid needs a <startDocumentRegEx> that matches the header above each one"
    )


def _compiles_quickly(pattern: str) -> bool:
    """The time limit does not cover compiling, which unrolls counted repeats."""
    return len(pattern) < 500 and math.prod(int(n) or 1 for n in _REPEAT_COUNT.findall(pattern)) < 100_000


def _annotation(
    pyramid: Pyramid, system: str, element: Element, file: File, notes: list[str]
) -> PeerAnnotation:
    text = _text(element)
    start, end = len(text) - len(text.lstrip()), len(text.rstrip())
    known = {0, *(scu.uid for scu in pyramid.scus)}
    matches = []
    for scu in element.iterfind("peerscu"):
        uid = _uid(scu, file)
        found = [
            Match(uid, _position(at, start, end), said) for at, said in _contributions(scu, text, file, notes)
        ]
        if uid in known:
            matches += found
        elif found:
            notes.append(
                f"{file.where}: dropped {counted(len(found), 'contributor')} to SCU {uid}, which is unknown"
            )
    return PeerAnnotation(pyramid.topic, system, tidy_lines(text), tuple(matches))


def _position(offset: int, start: int, end: int) -> float:
    return min(max(100 * (offset - start) / max(end - start, 1), 0.0), 100.0)


def _contributions(scu: Element, text: str, file: File, notes: list[str]) -> Iterator[tuple[int, str]]:
    """Where each contributor's first part starts, and its words."""
    for contributor in scu.iterfind("contributor"):
        parts = contributor.findall("part") or [contributor]
        said = one_line(contributor.get("label") or " ... ".join(part.get("label", "") for part in parts))
        if offsets := [offset for part in parts if (offset := _locate(part, text)) is not None]:
            yield min(offsets), said
        else:
            notes.append(
                f"{file.where}: dropped {quoted(said)} from SCU {_uid(scu, file)}: it is not in the text"
            )


def _locate(part: Element, text: str) -> int | None:
    label, start = part.get("label", "").strip(), part.get("start", "")
    stated = int(start) if _WHOLE_NUMBER.fullmatch(start) else 0
    if label and text.startswith(label, stated):
        return stated
    # Labels differ from the text in spacing, case and quotation marks.
    words = r"\W+".join(re.findall(r"\w+", label))
    for pattern in (rf"\b{words}\b", words) if words else ():  # a selection can start within a word
        if offsets := [place.start() for place in re.finditer(pattern, text, re.IGNORECASE)]:
            return min(offsets, key=lambda offset: abs(offset - stated))
    return None
