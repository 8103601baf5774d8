"""Gives a stage its inputs as values, and keeps the recent ones, since neighbouring jobs read the same."""

import sys
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

import numpy as np

from qfsdb.corpora.values import Unit
from qfsdb.experiments.catalog import Catalog
from qfsdb.features.table import FeatureTable
from qfsdb.learners import LEARNERS
from qfsdb.pipeline.recent import Recent
from qfsdb.pipeline.request_keys import Request, TextKeys
from qfsdb.pipeline.requests import (
    Embed,
    Evaluate,
    Features,
    Gather,
    Import,
    Pairs,
    Parse,
    Senses,
    Smooth,
    Statements,
    Structures,
    Summarize,
    Train,
    request_of,
)
from qfsdb.registry import Method
from qfsdb.store import annotations, learning, summaries
from qfsdb.store.documents import document_metadata
from qfsdb.store.jobs import read_jobs
from qfsdb.store.statements import Connection
from qfsdb.summarizers.summary import Line, Rewrite, Texts
from qfsdb.text.parsed import DocumentSet, Integers, ParsedDocument, ParsedTopic, Sentence

Stage = TypeVar("Stage", bound=Request)

_USERS_LEARNER = Method("qfsdb.learners.estimator")

_CACHE_BYTES = 380_000_000
# A parse, with room for what methods memoize on it.
_BYTES_A_TOKEN = 700
_BYTES_A_BARE_TOKEN = 120
_BYTES_A_REQUEST = 2_000


class Loader:
    def __init__(self, connection: Connection, catalog: Catalog) -> None:
        self.connection = connection
        self.catalog = catalog
        self._values = Recent(_CACHE_BYTES)
        self._parses = Recent(_CACHE_BYTES / 5)
        self._small = Recent(_CACHE_BYTES / 10)
        self._topics = Recent(0, keep=2)
        self.kept = self._values.get

    def read_ahead(self, requests: Sequence[Request]) -> None:
        """Reads in a few queries what a batch of small jobs would each ask for."""
        self.bodies([each.text for each in requests if isinstance(each, Parse | Import)])
        self._sentences([each.parse for each in requests if isinstance(each, Embed | Smooth | Structures)])
        self._lines([each.summary for each in requests if isinstance(each, Evaluate) and each.summary])
        self._requests(
            [
                job_id
                for each in requests
                if isinstance(each, Pairs | Features | Summarize)
                for job_id in (each.documents, *each.needs)
            ]
        )

    def request(self, job_id: int, stage: type[Stage]) -> Stage:
        """What a stored job asked for. `stage` is its class, or one that that derives from."""
        (request,) = self._requests([job_id])
        assert isinstance(request, stage)
        return request

    def document(self, parse_job_id: int) -> ParsedDocument:
        return ParsedDocument(self._sentences([parse_job_id])[0])

    def bodies(self, text_keys: Sequence[str]) -> list[str]:
        return self._small.many(text_keys, partial(annotations.text_bodies, self.connection), sys.getsizeof)

    def sentences(self, set_id: int, needs: Sequence[int] = ()) -> DocumentSet:
        """A set's parses. Those of the `needs` that describe this set are provided to it."""
        documents = self._values.get(
            set_id, lambda: self._read_set(set_id), lambda read: _BYTES_A_TOKEN * _tokens(read.sentences)
        )
        for need_id in needs:
            need = self.request(need_id, Request)
            if isinstance(need, Gather | Senses) and need.set == set_id and need_id not in documents.memo:
                self._provide(need_id, need, documents)
                documents.memo[need_id] = True
        return documents

    def sentence_ids(self, set_id: int) -> list[int]:
        def read() -> list[int]:
            if isinstance(self.request(set_id, Request), Statements):
                return annotations.sentence_ids(set_id, len(self.sentences(set_id))).tolist()
            return annotations.read_sentence_set(self.connection, set_id)

        return self._small.get(("ids", set_id), read, lambda ids: 40 * len(ids))

    def bounds(self, set_id: int) -> Integers:
        """A set's `bounds`, without reading its parses."""
        parts = self.request(set_id, Gather).parts
        return self._small.get(
            ("bounds", set_id), lambda: np.cumsum([0, *annotations.sentence_counts(self.connection, parts)])
        )

    def topic(self, query: int, documents: int, needs: Sequence[int], granularity: str = "") -> ParsedTopic:
        parts = self.sentences(query, needs), self.sentences(documents, needs), granularity
        topic = self._topics.get(parts, lambda: ParsedTopic(*parts))
        for need_id in needs:
            if isinstance(self.request(need_id, Request), Statements):
                from qfsdb.text.reformulation import statements

                statements.provide(topic, self.sentences(need_id))
        return topic

    def texts(self, keys: TextKeys, *, labelled: bool = False) -> Texts:
        """A `labelled` document opens with its title and date, and each turn of a transcript with its speaker."""
        documents = (
            annotations.document_bodies(self.connection, keys["documents"]) if "documents" in keys else []
        )
        if documents and labelled:
            documents = list(map(_labelled, documents, document_metadata(self.connection, keys["documents"])))
        return Texts(
            self.bodies([keys["question"]])[0] if "question" in keys else "",
            self.bodies([keys["title"]])[0] if "title" in keys else "",
            tuple(documents),
            tuple(self.bodies(keys.get("references", ()))),
            tuple(Unit(*each) for each in keys.get("units", ())),
        )

    def summary_lines(self, job_id: int, set_id: int | None) -> tuple[Line, ...]:
        """A summary's lines, to be read beside the sentences of `set_id`."""
        ((own_set, lines),) = self._lines([job_id])
        if (
            own_set
            and set_id
            and own_set != set_id
            and self.sentence_ids(own_set) != self.sentence_ids(set_id)
        ):
            return tuple(replace(line, sources=()) for line in lines)  # they are another parser's sentences
        return lines

    def features(self, job_ids: Sequence[int]) -> FeatureTable:
        return self._values.get(
            ("features", *job_ids),
            lambda: learning.read_features(self.connection, job_ids),
            lambda table: table.values.nbytes,
        )

    def model(self, job_id: int) -> Any:
        def read() -> tuple[Any, int]:
            from qfsdb.learners import storage
            from qfsdb.learners.labelled import FittedLearner

            saved = learning.read_model(self.connection, job_id)
            model = storage.load(saved)
            if learner := self.request(job_id, Train).learner:
                model = FittedLearner(LEARNERS.get(learner.name, _USERS_LEARNER), model)
            return model, 4 * len(saved)

        return self._values.get(job_id, read, lambda loaded: loaded[1])[0]

    def _requests(self, job_ids: Sequence[int]) -> list[Request]:
        def read(missing: list[int]) -> list[Request]:
            jobs = read_jobs(self.connection, missing)
            return [request_of(jobs[job_id]) for job_id in missing]

        return self._small.many(job_ids, read, lambda _: _BYTES_A_REQUEST)

    def _sentences(self, parse_job_ids: Sequence[int]) -> list[list[Sentence]]:
        read = partial(annotations.read_sentences, self.connection)
        return self._parses.many(parse_job_ids, read, lambda each: _BYTES_A_BARE_TOKEN * _tokens(each))

    def _lines(self, job_ids: Sequence[int]) -> list[tuple[int | None, tuple[Line, ...]]]:
        return self._small.many(
            [("lines", job_id) for job_id in job_ids],
            lambda missing: summaries.read_lines(self.connection, [job_id for _, job_id in missing]),
            lambda read: 600 * len(read[1]),
        )

    def _read_set(self, set_id: int) -> DocumentSet:
        gather = self.request(set_id, Request)
        if not isinstance(gather, Gather):
            return DocumentSet([self.document(set_id)])
        parses = self._sentences(gather.parts)
        if not gather.metadata:
            return DocumentSet(list(map(ParsedDocument, parses)))
        metadata = document_metadata(self.connection, gather.metadata)
        return DocumentSet([ParsedDocument(s, **fields) for s, fields in zip(parses, metadata, strict=True)])

    def _provide(self, need_id: int, need: Gather | Senses, documents: DocumentSet) -> None:
        # Each import waits for its need, since some load large libraries.
        if isinstance(need, Senses):
            from qfsdb.text.senses import word_senses

            word_senses.provide(documents, annotations.read_senses(self.connection, need_id))
        elif need.need == "embeddings":
            from qfsdb.text.embeddings import embeddings

            for document, vectors in zip(
                documents.documents, annotations.read_embeddings(self.connection, need.parts)
            ):
                if vectors is not None:
                    embeddings.provide(document, vectors)
        elif need.need == "structures":
            from qfsdb.text.structures import Structure, structures

            for document, rows in zip(
                documents.documents, annotations.read_structures(self.connection, need.parts)
            ):
                structures.provide(document, [Structure(*row) for row in rows])
        elif need.need == "smoothing":
            from qfsdb.summarizers.smoothing import smooth

            for document, stored in zip(
                documents.documents, annotations.read_rewrites(self.connection, need.parts)
            ):
                rewrites = [stored.get(i) or Rewrite(each.text) for i, each in enumerate(document.sentences)]
                smooth.provide(document, rewrites)


def _labelled(text: str, metadata: dict[str, Any]) -> str:
    lines = text.split("\n")
    if metadata["speakers"]:
        lines = [
            f"{speaker}: {line}" if speaker else line for speaker, line in zip(metadata["speakers"], lines)
        ]
    date = metadata["date"]
    heading = metadata["title"], date and f"{date:%A} {date.day} {date:%B %Y}"
    return "\n".join([*filter(None, heading), *lines])


def _tokens(sentences: Sequence[Sentence]) -> int:
    return sum(len(sentence.words) for sentence in sentences)
