"""The stages that describe text, whatever the experiment."""

from qfsdb.pipeline.loader import Loader
from qfsdb.store import annotations
from qfsdb.store.jobs import Output
from qfsdb.store.records import StoredJob
from qfsdb.text.parsed import DocumentSet, ParsedTopic


def parse(job: StoredJob, loader: Loader) -> Output:
    from qfsdb.text.parser import parse

    (body,) = annotations.text_bodies(loader.connection, [job.settings["text"]])
    return annotations.sentence_rows(job.id, parse(body))


def embeddings(job: StoredJob, loader: Loader) -> Output:
    from qfsdb.text.embeddings import embeddings

    return annotations.embedding_rows(job.id, embeddings(loader.document(job.inputs["parse"])))


def smoothing(job: StoredJob, loader: Loader) -> Output:
    from qfsdb.summarizers.smoothing import smooth

    return annotations.rewrite_rows(job.id, smooth(loader.document(job.inputs["parse"])))


def structures(job: StoredJob, loader: Loader) -> Output:
    from qfsdb.text.structures import structures

    return annotations.structure_rows(job.id, structures(loader.document(job.inputs["parse"])))


def gather(job: StoredJob, loader: Loader) -> Output:
    """Stands for the same stage of many texts, so that later jobs have one input in place of hundreds."""
    if "need" in job.settings:
        return {}
    parts = job.inputs["parts"]
    return annotations.sentence_set_rows(job.id, parts, annotations.sentence_counts(loader.connection, parts))


def senses(job: StoredJob, loader: Loader) -> Output:
    from qfsdb.text.senses import word_senses

    return annotations.sense_rows(job.id, word_senses(loader.sentences(job.inputs["set"])))


def statements(job: StoredJob, loader: Loader) -> Output:
    from qfsdb.text.reformulation import statements

    question_alone = ParsedTopic(loader.sentences(job.inputs["set"]), DocumentSet([]))
    return annotations.sentence_rows(job.id, statements(question_alone).sentences)
