"""The stages that describe text, whatever the experiment."""

from qfsdb.pipeline.loader import Loader
from qfsdb.pipeline.requests import Embed, Gather, Parse, Senses, Smooth, Statements, Structures
from qfsdb.store import annotations
from qfsdb.store.jobs import Output
from qfsdb.text.parsed import DocumentSet, ParsedTopic


def run_parse(request: Parse, job_id: int, loader: Loader) -> Output:
    from qfsdb.text.parser import parse

    (body,) = loader.bodies([request.text])
    return annotations.sentence_rows(job_id, parse(body))


def run_embed(request: Embed, job_id: int, loader: Loader) -> Output:
    from qfsdb.text.embeddings import embeddings

    return annotations.embedding_rows(job_id, embeddings(loader.document(request.parse)))


def run_smooth(request: Smooth, job_id: int, loader: Loader) -> Output:
    from qfsdb.summarizers.smoothing import smooth

    return annotations.rewrite_rows(job_id, smooth(loader.document(request.parse)))


def run_structures(request: Structures, job_id: int, loader: Loader) -> Output:
    from qfsdb.text.structures import structures

    return annotations.structure_rows(job_id, structures(loader.document(request.parse)))


def run_gather(request: Gather, job_id: int, loader: Loader) -> Output:
    if request.need:
        return {}
    counts = annotations.sentence_counts(loader.connection, request.parts)
    return annotations.sentence_set_rows(job_id, request.parts, counts)


def run_senses(request: Senses, job_id: int, loader: Loader) -> Output:
    from qfsdb.text.senses import word_senses

    return annotations.sense_rows(job_id, word_senses(loader.sentences(request.set)))


def run_statements(request: Statements, job_id: int, loader: Loader) -> Output:
    from qfsdb.text.reformulation import statements

    question_alone = ParsedTopic(loader.sentences(request.set), DocumentSet([]))
    return annotations.sentence_rows(job_id, statements(question_alone).sentences)
