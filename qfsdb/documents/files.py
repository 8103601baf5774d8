"""Users' own files as documents."""

from collections import Counter
from collections.abc import Iterator, Sequence
from hashlib import sha256
from pathlib import Path

from qfsdb.backends.cache import stored
from qfsdb.base.errors import InputError
from qfsdb.base.progress import progress
from qfsdb.documents import kinds, limits
from qfsdb.documents.decoding import decode_text
from qfsdb.documents.file import File, single_file
from qfsdb.documents.limits import Refusal
from qfsdb.documents.readings import deserves_another_try, unpack
from qfsdb.documents.sources import Sources
from qfsdb.documents.values import Document

# The parts of a topic's folder.
QUESTION, DOCUMENTS, REFERENCES = "question.txt", "documents", "references"
_BATCH_BYTES = 200 * limits.MEGABYTE


def read_documents(
    paths: Sequence[Path], *, but: Path | None = None, workers: int | None = None
) -> tuple[list[Document], list[str]]:
    """The documents, and each file or part that was skipped with the reason. `but` is the file of questions.

    An id is the file's path from the name of the file or folder that was given: `reports/2024/may.pdf`.
    """
    with Sources() as sources:
        files: dict[Path, File] = {}
        for path in map(Path, paths):
            for file in sources.files(path, open_archives_in_folders=False):
                files.setdefault(Path(file.where).resolve(), file)
        withheld = _parts_of_topics(files)
        questions = but and Path(single_file(but).where).resolve()
        kept = [file for path, file in files.items() if path not in withheld and path != questions]
        uses = Counter(file.parts for file in kept)
        by_id = {"/".join(file.parts) if uses[file.parts] == 1 else file.where: file for file in kept}
        documents, skipped = read_named(by_id, workers)
    reasons = dict.fromkeys(why for path, why in withheld.items() if path != questions)
    return documents, [*reasons, *skipped]


def _parts_of_topics(files: dict[Path, File]) -> dict[Path, str]:
    """The question and the references of each topic folder, which no system may read, with a note on each."""
    named = {path: Path(file.where).absolute() for path, file in files.items()}
    topics = {each.parent for each in named.values() if each.name.lower() == QUESTION}
    found = {}
    for path, file in files.items():
        if file.name.lower() == QUESTION:
            found[path] = f"{file.where}: is a topic's question, not a document"
        for spelling in {named[path], path}:
            for folder in spelling.parents if REFERENCES in str(spelling).lower() else ():
                is_topic = folder.parent in topics or (folder.parent / QUESTION).is_file()
                if folder.name.lower() == REFERENCES and is_topic:
                    found[path] = f"{folder}: holds a topic's references, not its documents"
    return found


def read_named(files: dict[str, File], workers: int | None = None) -> tuple[list[Document], list[str]]:
    """The documents, with the keys as their ids, and what was skipped."""
    documents: list[Document] = []
    remarks: dict[str, list[str]] = {}
    for batch in _batches(files, remarks):
        readings = _read_or_recall([(files[id].name, data) for id, data in batch.items()], workers)
        for id, reading in zip(batch, readings, strict=True):
            document, remarks[id] = unpack(reading, id, files[id].name)
            if document:
                documents.append(document)
    return documents, [f"{file.where}: {remark}" for id, file in files.items() for remark in remarks[id]]


def read_document(file: File, name: str, skipped: list[str]) -> Document:
    """The one document, or an error. Adds to `skipped` what it lacks."""
    documents, remarks = read_named({name: file})
    if not documents:
        raise InputError(remarks[0])
    skipped += remarks
    return documents[0]


def _batches(files: dict[str, File], remarks: dict[str, list[str]]) -> Iterator[dict[str, bytes]]:
    """The files' contents, as many at a time as memory should hold. Adds to `remarks` why one has none."""
    batch: dict[str, bytes] = {}
    size = 0
    for id, file in files.items():
        try:
            batch[id] = file.load(kinds.kind_by_name(file.name).most_bytes)
            size += len(batch[id])
        except Refusal as refusal:
            remarks[id] = [str(refusal)]
        if size > _BATCH_BYTES:
            yield batch
            batch, size = {}, 0
    yield batch


def _read_or_recall(files: list[tuple[str, bytes]], workers: int | None) -> list[bytes]:
    fresh: set[str] = set()

    def read(indexes: list[int]) -> list[bytes]:
        from qfsdb.documents.processes import read_all

        fresh.update(requests[index] for index in indexes)
        with progress("Reading files", len(indexes)) as advance:
            return read_all([files[index] for index in indexes], workers, advance)

    requests = [f"{sha256(data).hexdigest()} {name}" for name, data in files]
    results = stored(f"documents-{kinds.VERSION}", requests, read)
    if again := [
        i for i, each in enumerate(results) if deserves_another_try(each) and requests[i] not in fresh
    ]:
        for index, result in zip(again, read(again)):
            results[index] = result
    return results


def plain_text(file: File) -> str:
    with limits.naming(file.where):
        return decode_text(file.data(limits.TEXT_BYTES))
