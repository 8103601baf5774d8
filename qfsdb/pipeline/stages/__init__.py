"""Runs a job's request: each stage is a function that reads its inputs and returns the rows to store.

Algorithms are imported when first needed, so a worker loads only the libraries that its jobs use.
"""

from collections.abc import Callable
from typing import Any

from qfsdb.backends.cache import keeping_in
from qfsdb.backends.chat.asking import replying_from
from qfsdb.pipeline import requests
from qfsdb.pipeline.loader import Loader
from qfsdb.pipeline.stages import evaluate, features, pairs, summarize, text, train
from qfsdb.store.jobs import Output
from qfsdb.store.kept import KeptResults
from qfsdb.store.records import StoredJob
from qfsdb.store.replies import JobReplies

_RUN: dict[type, Callable[[Any, int, Loader], Output]] = {
    requests.Parse: text.run_parse,
    requests.Embed: text.run_embed,
    requests.Smooth: text.run_smooth,
    requests.Structures: text.run_structures,
    requests.Gather: text.run_gather,
    requests.Senses: text.run_senses,
    requests.Statements: text.run_statements,
    requests.Pairs: pairs.run_pairs,
    requests.Labels: pairs.run_labels,
    requests.Features: features.run_features,
    requests.Train: train.run_train,
    requests.Choose: train.run_choose,
    requests.Summarize: summarize.run_summarize,
    requests.Chosen: summarize.run_chosen,
    requests.Import: summarize.run_imported,
    requests.Evaluate: evaluate.run_evaluate,
}


def do(job: StoredJob, loader: Loader) -> Output:
    request = requests.request_of(job)
    run = _RUN[type(request)]
    if isinstance(request, requests.OF_TEXT):  # their rows are the stored result
        return run(request, job.id, loader)
    replies = JobReplies(loader.connection)
    with keeping_in(KeptResults(loader.connection)), replying_from(replies):
        return run(request, job.id, loader) | replies.rows(job.id, summarize.built_on(request, loader))
