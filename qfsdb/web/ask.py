"""Ask: a question about files or a collection, the answer, and each line in its source."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from qfsdb.asking.values import Answer
from qfsdb.base.arguments import MAX_WORDS
from qfsdb.base.errors import UsageError
from qfsdb.documents.values import Document
from qfsdb.report import answers
from qfsdb.store.catalog import BUNDLE, all_collections, require_collection
from qfsdb.store.documents import topic_documents
from qfsdb.text.blocks import Block
from qfsdb.web import uploads
from qfsdb.web.library import Reading
from qfsdb.web.visit import Visit, redirect

# A reading that ends this soon shows no progress.
_PATIENT_SECONDS = 0.3
_PARAGRAPHS_AROUND = 12
_PARAGRAPHS_A_PAGE = 1_000


class Paragraph(NamedTuple):
    """Its text is `before`, `marked` and `after`. `page` is given where a page begins."""

    kind: str
    speaker: str
    page: int | None
    before: str
    marked: str
    after: str


def page(visit: Visit) -> Response:
    with visit.database.connect() as connection:
        collections = [each.name for each in all_collections(connection) if each.format != BUNDLE]
    question, words = visit.text("question").strip(), visit.number("words", 250, 1, MAX_WORDS)
    reading = _reading(visit)
    is_reading = bool(reading and not reading.ended.wait(_PATIENT_SECONDS))
    pile = reading.pile if reading and not is_reading else None
    error = reading.error if reading and not is_reading else None
    if reading and error:
        visit.library.discard(reading)
    answer = reading.answer(question, words) if reading and pile and question else None
    return visit.render(
        "ask.html",
        collections=collections,
        collection=visit.text("collection"),
        topic=visit.text("topic"),
        named=visit.library.named,
        uploaded=[path.name for path in uploads.uploaded()],
        limit=uploads.FILE_BYTES,
        question=question,
        words=words,
        is_reading=is_reading,
        progress=reading.progress if reading else None,
        error=error and _without_folder(error),
        documents=len(pile.documents) if pile else 0,
        skipped=list(map(_without_folder, pile.skipped)) if pile else [],
        answer=answer,
        answers=answers,
        source=_source(visit, answer, pile.documents) if answer and pile else None,
    )


def document(visit: Visit) -> Response:
    """A whole document: of the pile that `ask` would read, or with `stored`, of a topic."""
    name, block = visit.text("name"), visit.number("block", 0)
    if visit.text("stored"):
        with visit.database.connect() as connection:
            topic = visit.text("topic")
            held = topic_documents(connection, visit.text("collection"), topic, name).get(topic, [])
    else:
        if reading := _reading(visit):
            reading.ended.wait()
        held = reading.pile.documents if reading and reading.pile else []
    if not (found := next((each for each in held if each.id == name), None)):
        raise UsageError(f"there is no document {name!r} here; it may have been removed")
    lines = found.text.split("\n")
    block, quote = min(block, len(lines) - 1), visit.text("quote")
    start = max(lines[block].find(quote), 0) if quote else visit.number("start", 0)
    end = start + len(quote) if quote else visit.number("end", 0)
    first = block - block % _PARAGRAPHS_A_PAGE
    shown = range(first, min(first + _PARAGRAPHS_A_PAGE, len(lines)))
    return visit.render(
        "document.html",
        document=found,
        paragraphs=list(_paragraphs(found, shown, block, start, end)),
        earlier=first - 1 if first else None,
        later=shown.stop if shown.stop < len(lines) else None,
    )


async def upload(request: Request) -> Response:
    try:
        await uploads.save(Visit(request).text("name"), request.stream())
    except ClientDisconnect:
        return Response(status_code=400)
    return Response(status_code=204)


def remove(visit: Visit) -> Response:
    visit.library.remove(
        [path.name for path in uploads.uploaded()] if visit.text("all") else visit.texts("name")
    )
    return redirect("ask")


def _reading(visit: Visit) -> Reading | None:
    if not (name := visit.text("collection")):
        return visit.library.files()
    with visit.database.connect() as connection:
        return visit.library.collection(require_collection(connection, name), visit.text("topic"))


def _without_folder(message: str) -> str:
    return message.replace(f"{uploads.uploads_folder()}/", "")


def _source(visit: Visit, answer: Answer, documents: list[Document]) -> dict[str, Any] | None:
    """The chosen line among the paragraphs of its section."""
    if not (lines := answer.lines or answer.nearest):
        return None
    line = lines[min(visit.number("line", 1, 1), len(lines)) - 1]
    found = next(each for each in documents if each.id == line.file)
    count, blocks = found.text.count("\n") + 1, found.blocks

    def reach(step: int) -> int:
        at = line.block
        while abs(at - line.block) < _PARAGRAPHS_AROUND and 0 <= at + step < count:
            if blocks and blocks[at + step].section != blocks[at].section:
                break
            at += step
        return at

    shown = range(reach(-1), reach(1) + 1)
    return {"line": line, "paragraphs": list(_paragraphs(found, shown, line.block, line.start, line.end))}


def _paragraphs(document: Document, shown: range, block: int, start: int, end: int) -> Iterator[Paragraph]:
    lines, pages = document.text.split("\n"), document.pages
    for at in shown:
        text, kind = lines[at], (document.blocks[at] if document.blocks else Block()).kind
        pieces = (text[:start], text[start:end], text[max(start, end) :]) if at == block else (text, "", "")
        page = pages[at] if pages and (at == shown.start or pages[at] != pages[at - 1]) else None
        yield Paragraph(kind, document.speakers[at] if document.speakers else "", page, *pieces)
