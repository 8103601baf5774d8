"""How long a question takes, by `summarize` and in `serve`, beside a release and sentence-transformers."""

import json
import os
import sys
import time
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple
from urllib.parse import urlencode

from benchmarks.harness import Row, Target, seconds
from benchmarks.setting import RELEASE, Setting
from benchmarks.workbench import Timed, serving, timed, workbench
from qfsdb.asking.splitting import split_documents
from qfsdb.documents.files import read_documents
from qfsdb.documents.values import Document

# Any database's manual answers these.
QUESTIONS = (
    "Why does the write-ahead log keep growing?",
    "How do I make a safe backup?",
    "What happens when another process holds a lock?",
    "How do I get back the space of deleted rows?",
    "When is a partial index useful?",
    "When is a deferred foreign key checked?",
    "Can a reader see changes that are not yet committed?",
    "Is it safe to keep a database on a network file system?",
    "What does a checkpoint do?",
)
QUESTIONS_A_CACHE = 3
PEER = "sentence-transformers"


class Medians(NamedTuple):
    """Seconds for a question with an empty cache, and for one after it."""

    first: float
    further: float
    megabytes: float


def rows(setting: Setting) -> Iterator[Row]:
    small, large = setting.piles
    ours, released, grown = _in_turns(
        [(setting.ours, small), (setting.released, small), (setting.ours, large)]
    )
    documents = read_documents([small])[0]
    size, large_size = _words(documents), _words(read_documents([large])[0])
    first = f"`summarize`, {size} of HTML, a first question"
    yield Row(first, ours.first, RELEASE, released.first, Target(times=0.75), ours.megabytes)
    yield Row("A second question", ours.further, RELEASE, released.further, Target(times=0.5))
    yield Row(f"A first question over {large_size}", grown.first, size, ours.first, None, grown.megabytes)
    target = Target(times=1.5, gigabytes=1)
    yield Row(
        f"A second question over {large_size}", grown.further, size, ours.further, target, grown.megabytes
    )

    with workbench(setting.ours) as bench:
        with serving(bench, small) as fetch:
            while "data-poll" in fetch("ask"):
                time.sleep(0.1)
            served = [seconds(partial(fetch, f"ask?{urlencode({'question': each})}")) for each in QUESTIONS]
        peer_first, peer_second, peer_loaded = _peer(documents, bench.folder)
    yield Row(
        f"A first question over {size}",
        ours.first,
        f"{PEER}, without the reader",
        peer_first,
        Target(faster=3),
    )
    yield Row("A second question", ours.further, f"{PEER}, a new process", peer_second, Target(faster=2))
    yield Row(
        "A further question in `serve`", median(served[1:]), f"{PEER}, loaded", peer_loaded, Target(faster=2)
    )


def _in_turns(sides: Sequence[tuple[list[Any], Path]]) -> Iterator[Medians]:
    """Each command asks its pile every question in a new process, and starts afresh after every few."""
    asked: list[list[Timed]] = [[] for _ in sides]
    for start, end in pairwise(range(0, len(QUESTIONS) + 1, QUESTIONS_A_CACHE)):
        for own, (command, pile) in zip(asked, sides):
            with workbench(command) as bench:
                own += [bench("summarize", pile, "-q", each) for each in QUESTIONS[start:end]]
    for own in asked:
        first = median(each.seconds for each in own[::QUESTIONS_A_CACHE])
        further = median(each.seconds for at, each in enumerate(own) if at % QUESTIONS_A_CACHE)
        yield Medians(first, further, max(each.megabytes for each in own))


def _words(documents: Sequence[Document]) -> str:
    return f"{round(sum(len(each.text.split()) for each in documents), -3):,} words"


def _peer(documents: Sequence[Document], folder: Path) -> tuple[float, float, float]:
    """Seconds for its first question, for another in a new process, and the median for the others in that process.

    It is given our passages, so it reads no HTML, and it asks the hub nothing.
    """
    split = [each.document for each in split_documents(documents)]
    passages = [each.text(passage) for each in split for passage in each.passages]
    for name, texts in (("download", passages[:1]), ("pile", passages)):
        (folder / name).write_text(json.dumps(texts))
    command, offline = [sys.executable, "-m", "benchmarks.peers"], os.environ | {"HF_HUB_OFFLINE": "1"}
    timed([*command, folder / "download"])
    first = timed([*command, folder / "pile", QUESTIONS[0]], offline)
    second = timed([*command, folder / "pile", *QUESTIONS[1:]], offline)
    loaded = list(map(float, second.printed.split()))[1:]
    return first.seconds, second.seconds - sum(loaded), median(loaded)
