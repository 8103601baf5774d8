"""What reading one file gave, as the bytes that pass between processes and are kept for the next call."""

import datetime
import json

from qfsdb.documents import limits
from qfsdb.documents.cleaning import one_line
from qfsdb.documents.kinds import read_bytes
from qfsdb.documents.limits import Refusal
from qfsdb.documents.values import Document
from qfsdb.text.blocks import Block


def read_packed(name: str, data: bytes) -> bytes:
    """Reads a file, and packs the document or the refusal. Never raises: one file must not cost the others."""
    try:
        outline = read_bytes(name, data)
    except Refusal as refusal:
        return packed_refusal(str(refusal))
    except RecursionError:
        return packed_refusal("its parts are nested too deeply")
    except MemoryError:
        return packed_refusal(limits.too_large())
    except Exception as error:
        return packed_refusal(f"damaged in a way that its reader did not expect ({error!r:.200})")
    document = outline.document("")
    sections: dict[tuple[str, ...], int] = {}
    blocks = [
        (
            each.kind,
            sections.setdefault(each.section, len(sections)),
            each.lead_in,
            each.line,
            each.slide,
            each.time,
        )
        for each in document.blocks
    ]
    date = document.date and document.date.isoformat()
    fields = document.text, document.title, date, document.speakers, document.pages, list(sections), blocks
    return json.dumps([list(map(one_line, outline.losses)), fields], ensure_ascii=False).encode()


def packed_refusal(cause: str, is_final: bool = True) -> bytes:
    """A refusal is not final if a busy machine may have been its cause."""
    return json.dumps([[one_line(cause)], None if is_final else "again"]).encode()


def deserves_another_try(packed: bytes) -> bool:
    return packed.endswith(b', "again"]')


def unpack(packed: bytes, id: str, source: str) -> tuple[Document | None, list[str]]:
    """The document, and what it lacks or why there is none."""
    remarks, fields = json.loads(packed)
    if not isinstance(fields, list):
        return None, remarks
    text, title, date, speakers, pages, headings, rows = fields
    sections = list(map(tuple, headings))
    blocks = tuple(Block(kind, sections[section], *place) for kind, section, *place in rows)
    day = datetime.date.fromisoformat(date) if date else None
    return Document(id, text, title, source, day, tuple(speakers), tuple(pages), blocks), remarks
