"""One DUC document: loose SGML from the New York Times, AP, Xinhua, the Financial Times or the LA Times.

Neither an XML nor an HTML parser reads it: the entities are private, and BODY and HEADER mean other things.
"""

import datetime
import html
import re
from contextlib import suppress

from qfsdb.documents.cleaning import clean
from qfsdb.documents.limits import Refusal
from qfsdb.documents.paragraphs import ends_sentence, unwrap
from qfsdb.documents.values import Document

_TAG = re.compile(r"</?[A-Z][A-Z_0-9]*(?: [^<>\n]{0,200})?>")
_ENTITY = re.compile(r"&(?:[A-Za-z][A-Za-z0-9]{1,7}|#[0-9]{1,6}|#x[0-9A-Fa-f]{1,5});")
_MARKED_BREAK = re.compile(r"</?P>|&HT;|&Q[LCR];(?!\s*[a-z])")
_INDENTED_BREAK = re.compile(r"\n(?: *\t| {3}| *(?=\n))")
_DASH = r"(?:_|--?|—)"
_AGENCY_DATELINE = re.compile(
    r'(?:[A-Z][^()"]{0,80})?'
    rf"\((?:AP|Xinhua|Reuters|AFP|Bloomberg)[^()]{{0,20}}\) ?{_DASH} ?"
)
_CITY_DATELINE = re.compile(
    rf"(?:Ma?c|De|La)?[A-Z][A-Z.'-]{{1,25}}(?: [A-Z.'-]{{1,25}}){{0,5}}"
    rf"(?:, [A-Z][\w.' -]{{1,30}}){{0,2}} {_DASH} "
    r"(?=[A-Z0-9\"'])"
)
_DESK_NOTE = re.compile(
    r"\((?:[^()]{0,60}\b)?(?:OPTIONAL (?:TRIM|ADD|MATERIAL)|STORY CAN END HERE)[^()]{0,100}\)", re.IGNORECASE
)
_DESK_LINE = re.compile(
    r"[-_=* ]+|(?:ENDIT|Endit|NNNN|nnnn|nn|MORE|\(MORE\))\W*|ENDIT\b.{0,40}|NYT-\d\d-\d\d-\d\d.{0,20}"
    r"|(?i:\W*(?:story can end here|(?:begin|end) optional trim|optional material follows).{0,80})"
)
_SIGN_OFF = re.compile(r" (?:ENDIT|NNNN)$")
_BYLINE = re.compile(
    r"(?:By|BY) [A-Z][A-Z.' -]{4,50}|c\. ?\d{4} .{0,60}|\((?:Eds|EDS|ATTN|For use by)\b.{0,300}\)"
)
_LINKS = re.compile(r"[-_ ]{0,80}On the (?:Net|Web)(?::|$)", re.IGNORECASE)
_CONTACT = re.compile(
    r"\w(?:@|\(at\))[\w-]+\.\w|\b(?:can|may) be (?:reached|contacted) (?:at|by)\b|^\W*Story filed by\b"
    r"|^\W*For use by clients\b|^\W*Distributed by .{0,40}(?:News|Syndicate)"
    r"|\bwrites for the [\w -]{3,40}\.\W*(?:e-?mail|$)",
    re.IGNORECASE,
)
_FT_PREFIX = re.compile(r"^FT \d\d? [A-Z]{3} \d\d / ?")
_SOURCE = re.compile(r"[A-Z]*")
_DATES = {
    "DATE_TIME": (r"(?P<y>\d{4})-(?P<m>\d\d)-(?P<d>\d\d)", r"(?P<m>\d\d)/(?P<d>\d\d)/(?P<y>\d{4})"),
    "DATE": (r"(?P<y>\d\d)(?P<m>\d\d)(?P<d>\d\d)$",),
    "DOCNO": (r"LA(?P<m>\d\d)(?P<d>\d\d)(?P<y>\d\d)-", r"[A-Z]{3}(?P<y>\d{4})(?P<m>\d\d)(?P<d>\d\d)\."),
}


def parse_article(sgml: str, file_name: str = "") -> Document | None:
    """The article, or None for a file that is not newswire. One with only a headline has no text."""
    if "<DOC>" not in sgml and "<DOCNO>" not in sgml:
        return None
    if sgml.count("<DOCNO>") > 1:
        raise Refusal("holds several articles; DUC has one a file")
    if sgml.count("<TEXT>") > sgml.count("</TEXT>"):
        raise Refusal("<TEXT> is never closed; the file seems to be cut short")
    name = plain(_element(sgml, "DOCNO")) or file_name
    source = _SOURCE.match(name)
    return Document(
        id=name,
        text="\n".join(_story(_paragraphs(sgml))),
        title=_FT_PREFIX.sub("", plain(_element(sgml, "HEADLINE"))),
        source=source[0] if source else "",
        date=_date(sgml),
    )


def plain(sgml: str) -> str:
    """One line, without tags and entities, and with ordinary quotation marks."""
    text = _TAG.sub(" ", sgml) if "<" in sgml else sgml
    if "&" in text:
        text = clean(_ENTITY.sub(_character, text))
    return " ".join(
        text.replace("``", '"').replace("`", "'").replace("'''", "'\"").replace("''", '"').split()
    )


def _character(entity: re.Match[str]) -> str:
    if entity[0] in ("&QL;", "&QC;", "&QR;", "&HT;"):
        return " "
    if entity[0] == "&MD;":
        return " -- "
    character = html.unescape(entity[0])
    return "" if character.endswith(";") else character  # unknown to HTML: a typeface or a control code


def _element(sgml: str, tag: str) -> str:
    content, closed, _ = sgml.partition(f"<{tag}>")[2].partition(f"</{tag}>")
    return content if closed else content.partition("<")[0]


def _without(sgml: str, tag: str) -> str:
    first, *rest = sgml.split(f"<{tag}>")
    return first + "".join("\n\n" + piece.split(f"</{tag}>", 1)[-1] for piece in rest)


def _paragraphs(sgml: str) -> list[str]:
    head, *texts = _without(_without(sgml, "ANNOTATION"), "TABLE").split("<TEXT>")
    body = "\n\n".join(text.partition("</TEXT>")[0] for text in texts)
    paragraphs = _split(body)
    # Some NYT articles stand before <TEXT>, where the others have only a byline and notes to editors.
    untagged = max(_TAG.split(head), key=lambda piece: piece.count("&HT;")) if "&HT;" in head else ""
    early = [line for piece in _MARKED_BREAK.split(untagged.partition("&HT;")[2]) if (line := plain(piece))]
    if sum(map(len, early)) > sum(map(len, paragraphs)) or sum(map(ends_sentence, early)) >= 3:
        return early + paragraphs
    return paragraphs


def _split(body: str) -> list[str]:
    pieces = _MARKED_BREAK.split(body)
    if "<P>" not in body:
        pieces = [part for piece in pieces for part in _INDENTED_BREAK.split(piece)]
    paragraphs = [line for piece in pieces if (line := plain(piece))]
    # In the Financial Times, only a short last line shows a paragraph's end.
    if len(paragraphs) == 1 and "<P>" not in body:
        return _at_short_lines(body)
    return paragraphs


def _at_short_lines(body: str) -> list[str]:
    paragraphs: list[list[str]] = []
    for piece in filter(None, map(plain, unwrap(body))):
        if paragraphs and not ends_sentence(paragraphs[-1][-1]):
            paragraphs[-1].append(piece)
        else:
            paragraphs.append([piece])
    return [" ".join(pieces) for pieces in paragraphs]


def _story(paragraphs: list[str]) -> list[str]:
    """Drops what was meant for editors, and the dateline."""
    story: list[str] = []
    for paragraph in paragraphs:
        if story and _LINKS.match(paragraph):
            break
        if "(" in paragraph:
            paragraph = " ".join(_DESK_NOTE.sub(" ", paragraph).split())
        if _DESK_LINE.fullmatch(paragraph) or (not story and _BYLINE.fullmatch(paragraph)):
            continue
        if len(story) < 3 and (dateline := _dateline(paragraph, is_first=not story)):
            paragraph = paragraph[dateline.end() :]
        if paragraph:
            story.append(paragraph.replace(" _ ", " -- ").removeprefix("_ "))
    while len(story) > 1 and len(story[-1]) < 250 and _CONTACT.search(story[-1]):
        story.pop()
    if story:
        story[-1] = _SIGN_OFF.sub("", story[-1])
    return story


def _dateline(paragraph: str, is_first: bool) -> re.Match[str] | None:
    return _AGENCY_DATELINE.match(paragraph) or (_CITY_DATELINE.match(paragraph) if is_first else None)


def _date(sgml: str) -> datetime.date | None:
    for tag, patterns in _DATES.items():
        written = _element(sgml, tag).strip()
        for match in filter(None, (re.match(pattern, written) for pattern in patterns)):
            year = int(match["y"])
            with suppress(ValueError):
                return datetime.date(year if year > 99 else 1900 + year, int(match["m"]), int(match["d"]))
    return None
