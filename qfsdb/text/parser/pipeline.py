"""The one pipeline that a process keeps."""

import gc
import os
from functools import cache
from threading import Lock

from threadpoolctl import ThreadpoolController

from qfsdb import resources
from qfsdb.text.parser.fast import FastPipeline
from qfsdb.text.parser.stock import StockPipeline
from qfsdb.text.parser.tokens import Tokens

# spaCy's vocabulary never forgets a word, so a pipeline that has met this many is loaded afresh.
MOST_WORDS = 100_000

_lock = Lock()
_thread_pools = ThreadpoolController()


def annotate(pieces: list[str]) -> Tokens:
    # One thread is faster on matrices this small, and rounds the same way on every run.
    with _lock, _thread_pools.limit(limits=1, user_api="blas"):
        pipeline = load()
        tokens = pipeline.annotate(pieces)
        if len(pipeline.vocab) > MOST_WORDS:
            del pipeline
            load.cache_clear()
            gc.collect()  # its caches refer back to it
    return tokens


@cache
def load() -> FastPipeline | StockPipeline:
    # Not by the model's name, which a retrained or extended copy would share.
    kind = StockPipeline if os.environ.get("QFSDB_SPACY_MODEL") else FastPipeline
    return kind(resources.spacy_model())
