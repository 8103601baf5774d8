"""Scoring each sentence against other sentences, and the labels that come of that."""

from qfsdb.pipeline.loader import Loader
from qfsdb.pipeline.requests import Labels, Pairs
from qfsdb.pipeline.stages.numbers import checked_numbers
from qfsdb.store import learning
from qfsdb.store.jobs import Output
from qfsdb.text.parsed import DocumentSet, Floats


def run_pairs(request: Pairs, job_id: int, loader: Loader) -> Output:
    documents = loader.sentences(request.documents, request.needs)
    others = loader.sentences(request.others, request.needs)
    if request.against == "question":  # and not the title before it
        others = DocumentSet(others.documents[-1:])
    scores = loader.catalog.find("measure", request.measure.name)(
        documents, others, **request.measure.parameters
    )
    checked = checked_numbers(scores, (len(documents), len(others)), f"the measure {request.measure.name}")
    columns = dict(zip(_other_ids(request, loader), checked.T))
    return learning.pair_score_rows(job_id, request.against, request.documents, request.measure, columns)


def stored_scores(request: Pairs, job_id: int, loader: Loader) -> Floats:
    """A row a sentence, and a column for each of the others."""
    sentences = len(loader.sentence_ids(request.documents))
    return learning.read_pair_scores(loader.connection, job_id, _other_ids(request, loader), sentences)


def _other_ids(request: Pairs, loader: Loader) -> list[int]:
    ids = loader.sentence_ids(request.others)
    return ids[loader.bounds(request.others)[-2] :] if request.against == "question" else ids


def run_labels(request: Labels, job_id: int, loader: Loader) -> Output:
    from qfsdb.similarity.labels import label

    pairs = loader.request(request.pairs, Pairs)
    scores, classes = label(
        stored_scores(pairs, request.pairs, loader), loader.bounds(pairs.others), cuts=request.cuts
    )
    return learning.label_rows(job_id, request.documents, request.measure, request.cuts, scores, classes)
