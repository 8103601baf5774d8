"""How a summary comes to be: a summarizer writes it, a grid's choice points at it, or it is imported."""

from itertools import zip_longest
from typing import Any

from qfsdb.pipeline.loader import Loader
from qfsdb.pipeline.request_keys import Request
from qfsdb.pipeline.requests import Chosen, Import, Pairs, Summarize
from qfsdb.pipeline.stages.pairs import stored_scores
from qfsdb.store import learning, summaries
from qfsdb.store.jobs import Output
from qfsdb.summarizers.summary import Line, Summary, Task
from qfsdb.text.parsed import Floats


def run_summarize(request: Summarize, job_id: int, loader: Loader) -> Output:
    task = Task(
        loader.topic(request.query, request.documents, request.needs, request.granularity),
        request.words,
        features=loader.features(request.features) if request.features else None,
        model=request.model and loader.model(request.model),
        matches=_matches(request, loader) if request.matches else None,
        references=request.references and loader.sentences(request.references),
        texts=loader.texts(request.texts or {}),
        context=request.context and loader.summary_lines(request.context, request.documents),
    )
    summary = loader.catalog.find("summarizer", request.summarizer.name)(
        task, **request.summarizer.parameters
    )
    return summaries.summary_rows(job_id, summary, request.documents, loader.sentence_ids(request.documents))


def _matches(request: Summarize, loader: Loader) -> Floats:
    pairs = loader.request(request.matches, Pairs)
    scores = stored_scores(pairs, request.matches, loader)
    return -scores if loader.catalog.find("measure", pairs.measure.name).is_distance else scores


def run_chosen(request: Chosen, job_id: int, loader: Loader) -> Output:
    summary = summaries.read_summary(loader.connection, winner(request, loader))
    return summaries.summary_rows(job_id, summary, request.documents, loader.sentence_ids(request.documents))


def winner(request: Chosen, loader: Loader) -> int:
    job_id: int = request.candidates[learning.read_choice(loader.connection, request.choice)]
    return job_id


def run_imported(request: Import, job_id: int, loader: Loader) -> Output:
    (text,) = loader.bodies([request.text])
    rows: Any = zip_longest(text.split("\n") if text else (), request.citations, request.cited, fillvalue=())
    lines = tuple(
        Line(line, documents=tuple(cited), citations=tuple(written)) for line, written, cited in rows
    )
    summary = Summary(lines, metadata=request.metadata or {})
    return summaries.summary_rows(job_id, summary.cut_to(request.words) if request.words else summary)


def built_on(request: Request, loader: Loader) -> int | None:
    """The job whose chat replies count as this one's too."""
    if isinstance(request, Chosen):
        return winner(request, loader)
    return request.context or None if isinstance(request, Summarize) else None
