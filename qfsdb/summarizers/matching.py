"""The summary of paper 2 (Schilder et al., sections 3 and 3.4): the sentences closest to each statement.

The statements take turns, each adding its closest unused sentence, and the summary is printed statement by
statement, closest first. It stops before the sentence that overflows the limit (the submitted run), or with
`fill` truncates that sentence (the rerun).

The paper leaves open how statements share the summary. Also added: cosine with the question breaks ties, and
near-duplicates, short sentences and bare punctuation are skipped.

Two switches build on what the paper proposes. With `question_types`, the answer to a narrative question is
printed in source order. With `granularity`, sentences at the topic's level of detail move up each ranking.
"""

from collections import deque
from collections.abc import Iterator, Sequence

import numpy as np

from qfsdb.summarizers.selection import (
    ALL_TIED,
    CUT_TO_FIT,
    DUPLICATE,
    NO_ROOM,
    NO_SENTENCES,
    TOO_SHORT,
    Redundancy,
    long_enough,
    wording,
)
from qfsdb.summarizers.summary import Line, Summary, Task
from qfsdb.text.granularity import granularity_lift
from qfsdb.text.parsed import Integers
from qfsdb.text.question_types import question_type
from qfsdb.text.tfidf import query_cosines

VERSION = 3

MATCHES_TIED = "every sentence matches equally well, so cosine with the question alone ranked them"


def summarize(
    task: Task,
    *,
    min_words: int,
    max_similarity: float,
    smoothing: bool,
    fill: bool,
    question_types: bool,
    granularity: bool,
) -> Summary:
    """A sentence's score is its best match."""
    documents, matches = task.topic.documents, task.matches
    assert matches is not None
    if not len(documents):
        return Summary((), np.zeros(0), notes=(NO_SENTENCES,))
    if not matches.shape[1]:
        matches = np.zeros((len(documents), 1))
    printed = wording(documents, smoothing)
    has_words = np.array([any(map(str.isalnum, sentence.text)) for sentence in documents.sentences])
    eligible = long_enough(printed.lengths * has_words, min_words)
    if has_words.any():
        eligible &= has_words
    left_out = dict.fromkeys(np.flatnonzero(~eligible).tolist(), TOO_SHORT)
    candidates = np.flatnonzero(eligible)
    cosines = query_cosines(task.topic)[candidates]
    lifted = matches[candidates]
    if granularity:  # in shares of the range, which mean the same under every measure
        lifted = lifted + np.outer(granularity_lift(task.topic)[candidates], np.ptp(lifted, axis=0))
    rankings = [candidates[np.lexsort((-cosines, -column))] for column in lifted.T]
    is_narrative = question_types and {"narrative"} == set(map(question_type, task.topic.question.sentences))
    notes = []
    if len(candidates) > 1 and not np.ptp(matches[candidates], axis=0).any():
        notes.append(MATCHES_TIED if np.ptp(cosines) else ALL_TIED)

    chosen: list[tuple[bool, int, Line]] = []
    room = task.words
    for column, index in _take_turns(rankings, Redundancy(documents, max_similarity), left_out):
        evidence = (f"match {matches[index, column] + 0:g} with part {column + 1} of the question",)
        overflows = printed.lengths[index] > room
        if overflows and not fill:
            if chosen:
                left_out[index] = NO_ROOM
                break
            notes.append(CUT_TO_FIT)
        chosen.append(
            (overflows, index if is_narrative else column, printed.pick(index, limit=room, evidence=evidence))
        )
        room -= int(printed.lengths[index])
        if room <= 0:
            break
    # A truncated sentence goes last, where it reads as cut off by the limit.
    picks = tuple(pick for *_, pick in sorted(chosen, key=lambda each: each[:2]))
    return Summary(picks, matches.max(axis=1), left_out, tuple(notes))


def _take_turns(
    rankings: Sequence[Integers], redundancy: Redundancy, left_out: dict[int, str]
) -> Iterator[tuple[int, int]]:
    """Each ranking's number and its next new sentence, in rotation. Near-duplicates go into `left_out`."""
    turns = deque((column, iter(ranking.tolist())) for column, ranking in enumerate(rankings))
    taken = set()
    while turns:
        column, ranking = turns.popleft()
        for index in ranking:
            if index in taken:
                continue
            if redundancy.repeats(index):
                left_out[index] = DUPLICATE
                continue
            yield column, index
            taken.add(index)
            redundancy.add(index)
            turns.append((column, ranking))
            break
