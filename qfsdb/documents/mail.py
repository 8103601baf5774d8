"""Reads an e-mail: its subject, who wrote to whom and when, and the body as a mail program shows it."""

import email
import email.policy
import re
from contextlib import suppress
from email.errors import MessageError
from email.header import decode_header, make_header
from email.message import MIMEPart
from email.utils import parsedate_to_datetime

from qfsdb.base.messages import listed
from qfsdb.documents.cleaning import one_line
from qfsdb.documents.decoding import decode, decode_text
from qfsdb.documents.html.tree import read_html
from qfsdb.documents.limits import Refusal
from qfsdb.documents.outline import Outline
from qfsdb.documents.plain.reader import read_plain


def read_mail(data: bytes, outline: Outline) -> None:
    if data.startswith((b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff")):  # saved again by an editor
        data = decode(data).encode()
    try:
        message = email.message_from_bytes(data.lstrip(), policy=email.policy.default)
        parts = list(_shown_parts(message))
    except (ValueError, IndexError, AttributeError, TypeError) as error:  # how its header parser fails
        raise Refusal("damaged, or not an e-mail") from error
    headers = {name.title(): _header(value) for name, value in message.raw_items()}
    outline.title = headers.get("Subject", "")
    outline.heading(outline.title, 0)
    outline.add(
        "row",
        "; ".join(f"{name}: {headers[name]}" for name in ("From", "To", "Cc", "Date") if name in headers),
    )
    with suppress(ValueError, OverflowError):
        outline.date = parsedate_to_datetime(headers.get("Date", "")).date()
    attachments = []
    for kind, charset, name, content in parts:
        if name:
            attachments.append(one_line(name))
        elif kind == "text/html":
            read_html(decode_text(content, charset), outline, numbered=False)
        else:
            read_plain(decode_text(content, charset), outline, numbered=False)
    if attachments:
        outline.losses.append(f"its attachments are not read; save them as files: {listed(attachments)}")


def _header(raw: str) -> str:
    text = decode(raw.encode(errors="surrogateescape"))
    with suppress(ValueError, LookupError, MessageError):
        text = str(make_header(decode_header(text)))
    return one_line(text)


def _shown_parts(part: MIMEPart) -> list[tuple[str, str, str, bytes]]:
    """The type, charset, name and content of each. Only an attachment has a name."""
    kind = part.get_content_type()
    if kind in ("multipart/alternative", "multipart/related") and (body := part.get_body(("html", "plain"))):
        return _shown_parts(body)
    if kind.startswith("multipart/") and part.is_multipart():
        return [shown for child in part.iter_parts() for shown in _shown_parts(child)]
    if part.is_attachment() or kind not in ("text/html", "text/plain"):
        return [(kind, "", part.get_filename() or kind, b"")]
    content = part.get_payload(decode=True)
    assert isinstance(content, bytes)
    if str(part.get_param("format")).lower() == "flowed":
        content = re.sub(rb"(?<!--) \r?\n>* ?", b"" if part.get_param("delsp") == "yes" else b" ", content)
    return [(kind, part.get_content_charset(""), "", content)]
