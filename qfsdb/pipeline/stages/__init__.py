"""The stages, in the order of the flow. Each is a typed request that reads its inputs and returns rows to store.

Algorithms are imported when first needed, so a worker loads only the libraries that its jobs use.
"""

from typing import TYPE_CHECKING

from qfsdb.pipeline.stages.evaluate import Evaluate
from qfsdb.pipeline.stages.features import Features
from qfsdb.pipeline.stages.pairs import Labels, Pairs
from qfsdb.pipeline.stages.request import Request
from qfsdb.pipeline.stages.summarize import Chosen, Import, Summarize
from qfsdb.pipeline.stages.text import Embed, Gather, Parse, Senses, Smooth, Statements, Structures
from qfsdb.pipeline.stages.train import Choose, Train
from qfsdb.store.records import StoredJob

if TYPE_CHECKING:
    from qfsdb.pipeline.loader import Loader
    from qfsdb.store.jobs import Output

_TEXT = (Parse, Embed, Smooth, Structures, Gather, Senses, Statements)
_SYSTEM = (Pairs, Labels, Features, Train, Choose, Summarize, Chosen, Import, Evaluate)
STAGES = tuple(dict.fromkeys(each.stage for each in (*_TEXT, *_SYSTEM)))


def request_of(job: StoredJob) -> Request:
    return next(each for each in (*_TEXT, *_SYSTEM) if each.describes(job)).read(job)


def do(job: StoredJob, loader: "Loader") -> "Output":
    from qfsdb.backends.cache import keeping_in
    from qfsdb.backends.chat.asking import replying_from
    from qfsdb.store.kept import KeptResults
    from qfsdb.store.replies import JobReplies

    request = request_of(job)
    if isinstance(request, _TEXT):  # their rows are the stored result
        return request.run(job.id, loader)
    replies = JobReplies(loader.connection)
    with keeping_in(KeptResults(loader.connection)), replying_from(replies):
        return request.run(job.id, loader) | replies.rows(job.id, request.built_on(loader))
