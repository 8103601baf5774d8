"""Why each line is in a summary and what it rests on, or why a sentence of the documents was left out."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from qfsdb.analysis.marks import Marks, marks_of, stored_marks
from qfsdb.analysis.naming import System
from qfsdb.base.errors import UsageError
from qfsdb.experiments.catalog import Catalog
from qfsdb.experiments.systems import HUMAN
from qfsdb.pipeline.loader import Loader
from qfsdb.pipeline.request_keys import Request
from qfsdb.pipeline.requests import Chosen, Summarize, Train
from qfsdb.pipeline.stages.summarize import winner
from qfsdb.store.annotations import read_reference_lemmas, sentence_ids
from qfsdb.store.catalog import require_collection, require_text
from qfsdb.store.documents import document_places
from qfsdb.store.plain_sql import Row
from qfsdb.store.results import summary_job_id
from qfsdb.store.statements import Connection
from qfsdb.store.summaries import read_summary
from qfsdb.summarizers.summary import Line
from qfsdb.text.parsed import DocumentSet, is_content
from qfsdb.text.tfidf import term_space

_STRONGEST = 4
_MOST_MATCHES = 20


class Source(NamedTuple):
    """A sentence, or with no `sentence_id` a whole document. `position` counts from 1, and `paragraph` from 0."""

    document: str
    sentence_id: int | None = None
    position: int | None = None
    page: int | None = None
    paragraph: int | None = None
    text: str = ""

    def __str__(self) -> str:
        page = f", page {self.page}" if self.page else ""
        return f"{self.document}{page}" + (f", sentence {self.position}" if self.position else "")


class ExplainedLine(NamedTuple):
    """`number` counts the summary's lines from 1, and is None for a sentence that is not among them.

    `rank` counts from the best `score`. `evidence` is what the system saw in the sentence. `citations` are as written.
    """

    number: int | None
    text: str
    reason: str
    sources: tuple[Source, ...]
    citations: tuple[str, ...]
    score: float | None
    rank: int | None
    evidence: list[str]
    edits: list[str]
    nearest_reference: str | None
    reference_author: str | None


@dataclass(frozen=True)
class Explanation:
    """`ranked` is how many sentences the system scored."""

    lines: list[ExplainedLine]
    marks: Marks
    notes: tuple[str, ...]
    ranked: int


def explain_summary(
    connection: Connection, system: System, topic: str, metric: str = "content", sentence: str | None = None
) -> Explanation:
    """Explains each line, or else those of the documents' sentences with the id or the words `sentence`."""
    require_text(require_collection(connection, system.collection))
    explainer = _Explainer(connection, system, topic)
    summary = explainer.summary
    lines = list(enumerate(summary.lines, 1)) if sentence is None else explainer.find(sentence)
    return Explanation(
        explainer.explained(lines),
        marks_of(connection, [system], metric, topic=[topic])[system, topic],
        summary.notes,
        0 if summary.scores is None else len(summary.scores),
    )


class _Explainer:
    def __init__(self, connection: Connection, system: System, topic: str) -> None:
        self._connection, self._system, self._topic = connection, system, topic
        self._loader = Loader(connection, Catalog())
        job_id = summary_job_id(connection, system.run, topic)
        if job_id is None:
            cause = (
                "it stands for the references" if system.run.system == HUMAN else "see `qfsdb jobs status`"
            )
            raise UsageError(f"{system.name} has no summary of {topic}: {cause}")
        request = self._loader.request(job_id, Request)
        if isinstance(request, Chosen):
            request = self._loader.request(winner(request, self._loader), Request)
        self._job = request if isinstance(request, Summarize) else None
        self._places = document_places(connection, system.collection, topic)
        self.summary = read_summary(connection, job_id)

    @cached_property
    def _sentences(self) -> tuple[DocumentSet, list[int]]:
        """Those that the system read, with their ids. For an import, the topic's as they are parsed now."""
        if self._job:
            return self._loader.sentences(self._job.documents), self._loader.sentence_ids(self._job.documents)
        parses = [each.parse_job_id for each in self._places if each.parse_job_id]
        if len(parses) < len(self._places):
            raise UsageError(f"{self._topic} is not cut into sentences yet: run `qfsdb jobs run`")
        documents = [self._loader.document(each) for each in parses]
        ids = (sentence_ids(job, len(each.sentences)).tolist() for job, each in zip(parses, documents))
        return DocumentSet(documents), [each for part in ids for each in part]

    def find(self, wanted: str) -> list[tuple[int | None, Line]]:
        """Each matching sentence: as the numbered line that quotes or cites it, or else as a line of its own."""
        documents, ids = self._sentences
        words = " ".join(wanted.casefold().split())
        found = [index for index, each in enumerate(ids) if str(each) == words] or [
            index for index, each in enumerate(documents.sentences) if words in each.text.casefold()
        ]
        if not found:
            raise UsageError(f"no sentences of this topic have the id or the words {wanted!r}")
        if len(found) > _MOST_MATCHES:
            some = "".join(f"\n  {ids[index]}  {documents.sentences[index].text:.96}" for index in found[:5])
            raise UsageError(
                f"{len(found)} sentences have the words {wanted!r}; give more words, or an id:{some}"
            )
        return list(map(self._line_with, found))

    def _line_with(self, index: int) -> tuple[int | None, Line]:
        text = self._sentences[0].sentences[index].text
        for number, line in enumerate(self.summary.lines, 1):
            if index in line.sources:
                return number, replace(line, sources=tuple(dict.fromkeys((index, *line.sources))))
            if not line.sources and f" {text} " in f" {line.text} ":
                return number, replace(line, sources=(index,))
        return None, Line(text, (index,))

    def explained(self, lines: Sequence[tuple[int | None, Line]]) -> list[ExplainedLine]:
        scores = self.summary.scores
        indexes = [line.index for _, line in lines if line.sources]
        features, nearest = self._strongest_features(indexes), self._nearest_references(indexes)
        explained = []
        for number, line in lines:
            index = line.index if line.sources else None
            sources = list(map(self._source, line.sources))
            named = {each.document for each in sources}
            sources += [Source(name) for at in line.documents if (name := self._places[at].name) not in named]
            score = None if scores is None or index is None else float(scores[index])
            is_quoted = len(line.sources) == 1 and not line.citations and index in nearest
            explained.append(
                ExplainedLine(
                    number,
                    line.text,
                    self._reason(number, line),
                    tuple(sources),
                    line.citations,
                    score,
                    None if scores is None or score is None else int((scores > score).sum()) + 1,
                    [*line.evidence, *features.get(index, ())],
                    [
                        f"{e.kind}: {sources[0].text[e.start : e.end]!r} to {e.replacement!r}"
                        for e in line.edits
                    ],
                    *(nearest[index] if is_quoted else self._backing_references.get(number, (None, None))),
                )
            )
        return explained

    def _source(self, index: int) -> Source:
        documents, ids = self._sentences
        sentence, (name, pages) = documents.sentences[index], self._places[documents.document_of[index]][:2]
        position = int(documents.position_in_document[index]) + 1
        page = pages[sentence.paragraph] if pages else None
        return Source(name, ids[index], position, page, sentence.paragraph, sentence.text)

    def _reason(self, number: int | None, line: Line) -> str:
        if number is not None:
            return "chosen"
        scores = self.summary.scores
        if line.index in self.summary.left_out:
            return self.summary.left_out[line.index]
        if scores is None:
            return f"no line quotes or cites it, and {self._system.name} gives no scores that say why"
        lowest = min((scores[each.index] for each in self.summary.lines if each.sources), default=0)
        if scores[line.index] <= lowest:
            return f"outranked: every chosen sentence scored {lowest:.4g} or more"
        return "the chosen sentences made better use of the word limit together"

    def _strongest_features(self, indexes: Sequence[int]) -> dict[int | None, list[str]]:
        """What each feature adds to a sentence's score, where a learner gave it."""
        job, loader = self._job, self._loader
        if not (indexes and job and job.model and loader.request(job.model, Train).learner):
            return {}
        table = loader.features(job.features)
        gains = loader.model(job.model).contributions(table.values, self._sentences[0].bounds, indexes)
        return {
            index: [
                f"{table.names[at]} {row[at]:+.3g}" for at in np.argsort(-np.abs(row))[:_STRONGEST] if row[at]
            ]
            for index, row in zip(indexes, gains)
        }

    @cached_property
    def _references(self) -> list[Row]:
        return read_reference_lemmas(self._connection, self._system.collection, self._topic)

    def _nearest_references(self, indexes: Sequence[int]) -> dict[int | None, tuple[str, str]]:
        """For each sentence, the reference sentence with the greatest TF-IDF cosine, and its author."""
        if not (indexes and self._references):
            return {}
        space = term_space(self._sentences[0])
        others = space.project([list(filter(is_content, lemmas)) for _, _, lemmas in self._references])
        cosines = (space.vectors[list(indexes)] @ others.T).toarray()
        return {
            index: self._references[row.argmax()][:2] for index, row in zip(indexes, cosines) if row.any()
        }

    @cached_property
    def _backing_references(self) -> dict[int | None, tuple[str, str]]:
        """A written line has no parse, so it gets the reference sentence that `content` found for it."""
        found = stored_marks(self._connection, [self._system], "statement", ["content"], topic=[self._topic])
        _, marks = found.get((self._system, self._topic), ("", ()))
        return {
            mark.line: (text, author)
            for mark in sorted(marks, key=lambda each: each.value)
            for text, author, _ in self._references
            if mark.decided_by and (mark.decided_by in text or text in mark.decided_by)
        }
