"""From the value of each bigram to a summary that keeps the reading rules."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from qfsdb.summarizers.coverage.concepts import Concepts, concepts_of
from qfsdb.summarizers.coverage.search import best_cover
from qfsdb.summarizers.selection import ALL_TIED, CUT_TO_FIT, DUPLICATE, NO_ROOM, NO_SENTENCES
from qfsdb.summarizers.summary import Pick, Rewrite, Summary, Task
from qfsdb.summarizers.trimming import shorter_forms, tidied
from qfsdb.text.parsed import DocumentSet, Floats, Integers, count_words
from qfsdb.text.tfidf import term_space

COVERED = "the chosen sentences already hold most of what it would add"
_EVIDENCE = 8


@dataclass(frozen=True)
class Option:
    """A way to print sentence `index`."""

    index: int
    rewrite: Rewrite


def choose(
    task: Task,
    values: Floats,
    barred: Mapping[int, str],
    expected: float,
    *,
    candidates: int,
    min_words: int,
    max_similarity: float,
    smoothing: bool,
) -> Summary:
    """`values` has a row a bigram and a column a use. `barred` says why some sentences cannot be chosen.

    A sentence's score is its value a word, taken alone.
    """
    documents = task.topic.documents
    if not len(documents):
        return Summary((), np.zeros(0), notes=(NO_SENTENCES,))
    concepts = concepts_of(documents, smoothing)
    rewrites = tidied(documents, smoothing)
    lengths = np.array([max(count_words(rewrite.text), 1) for rewrite in rewrites])
    scores = _alone(concepts.bigram_counts, values) / lengths
    ranking = [index for index in np.argsort(-scores, kind="stable").tolist() if index not in barred]
    tied = (
        (ALL_TIED,)
        if len(ranking) > 1 and np.isclose(scores[ranking[0]], scores[ranking[-1]], atol=0)
        else ()
    )

    left_out = dict(barred)
    options: list[Option] = []
    texts: set[str] = set()
    for index in ranking:
        if len(texts) == max(candidates, task.words // 4):
            break
        forms = [rewrites[index]]
        if smoothing:
            forms += [form for form in shorter_forms(documents, index) if count_words(form.text) >= min_words]
        forms = [form for form in forms if count_words(form.text) <= task.words]
        if not forms:
            left_out[index] = NO_ROOM
        elif rewrites[index].text in texts:
            left_out[index] = "repeats an earlier sentence word for word"
        else:
            texts.add(rewrites[index].text)
            options += [Option(index, form) for form in forms]
    if not options:
        best = rewrites[ranking[0]]
        cut = Pick(ranking[0], " ".join(best.text.split()[: task.words]), best.edits)
        del left_out[cut.index]
        return Summary((cut,), scores, left_out, (*tied, CUT_TO_FIT))

    indices = np.array([option.index for option in options])
    _, holds = concepts.count([option.rewrite.text for option in options])
    clashes = _clashes(documents, indices, max_similarity)
    sizes = np.array([max(count_words(option.rewrite.text), 1) for option in options])
    used = np.unique(holds.indices)
    chosen = best_cover(holds[:, used], values[used], sizes, clashes, task.words, expected)
    if not len(chosen):
        chosen = np.array([0])

    passed_over = ~np.isin(indices, indices[chosen])
    outranking = scores[indices] > scores[indices[chosen]].min()
    spent = np.minimum(holds[chosen].sum(axis=0).astype(np.int64), values.shape[1])
    rest = np.append(values, np.zeros((len(values), 1)), axis=1)[np.arange(len(values)), spent]
    for option in np.flatnonzero(passed_over)[::-1]:
        if clashes[option, chosen].any():
            left_out[int(indices[option])] = DUPLICATE
        elif outranking[option]:
            bigrams = holds.indices[holds.indptr[option] : holds.indptr[option + 1]]
            redundant = rest[bigrams].sum() < 0.9 * values[bigrams, 0].sum()
            left_out[int(indices[option])] = COVERED if redundant else NO_ROOM

    picks = [_pick(options[option], holds[[option]], concepts, values) for option in chosen]
    return Summary(tuple(_in_reading_order(documents, picks, scores)), scores, left_out, tied)


def _alone(counts: csr_array, values: Floats) -> Floats:
    uses = np.minimum(counts.data.astype(np.int64), values.shape[1])
    worth = np.cumsum(values, axis=1)[counts.indices, uses - 1]
    return csr_array((worth, counts.indices, counts.indptr), shape=counts.shape).sum(axis=1)


def _clashes(documents: DocumentSet, indices: Integers, max_similarity: float) -> np.ndarray:
    """Two forms of one sentence, or of two that nearly repeat each other."""
    vectors = term_space(documents).vectors[indices]
    similar = np.minimum((vectors @ vectors.T).toarray(), 1) > max_similarity
    return similar | similar.T | (indices[:, None] == indices)


def _pick(option: Option, holds: csr_array, concepts: Concepts, values: Floats) -> Pick:
    bigrams = holds.indices[values[holds.indices, 0] > 0]
    strongest = bigrams[np.argsort(-values[bigrams, 0], kind="stable")[:_EVIDENCE]]
    return Pick(option.index, option.rewrite.text, option.rewrite.edits, tuple(map(concepts.name, strongest)))


def _in_reading_order(documents: DocumentSet, picks: list[Pick], scores: Floats) -> list[Pick]:
    """A document's sentences stay together and in order. Documents go by date, or else best first."""
    best: dict[int, float] = {}
    for pick in picks:
        document = int(documents.document_of[pick.index])
        best[document] = max(best.get(document, 0), scores[pick.index])
    dated = all(documents.documents[document].date for document in best)

    def place(pick: Pick) -> tuple[object, ...]:
        document = int(documents.document_of[pick.index])
        return (documents.documents[document].date if dated else 0, -best[document], document, pick.index)

    return sorted(picks, key=place)
