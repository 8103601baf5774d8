"""Edit distance between ordered dependency trees (Schilder et al., section 3.3, after Zhang and Shasha).

The distance is the least cost of turning a statement's tree into a sentence's by deleting, inserting and
changing nodes, at the costs of the paper's Table 1. `*ANSWER*` is a leaf that takes any one subtree, or
nothing, for free.

Departures: the trees are spaCy's, not MiniPar's, and hold no punctuation at all. With `cuts`, any subtrees of
the sentence may first be dropped for free; without them the printed costs favour fragments. The paper only
proposes WordNet: `wordnet_discount` is the share of `change_word` waived for a synonym, a direct hypernym or
a direct hyponym.
"""

from dataclasses import dataclass
from itertools import chain

import numpy as np

from qfsdb.similarity.tree_distance_kernel import distances, postorder
from qfsdb.text.parsed import DocumentSet, Floats, Integers, memoized
from qfsdb.text.reformulation import ANSWER
from qfsdb.text.stopwords import STOP_WORDS


@dataclass(frozen=True)
class Trees:
    """Tree t holds nodes `bounds[t]` up to `bounds[t + 1]`, in postorder.

    A node has a label, its place among all the set's `tokens`, and its `leftmost` leaf within its tree.
    A label has a word, a lemma and a stop-word flag; `with_word` and `with_lemma` look labels up.
    """

    labels: Integers
    tokens: Integers
    leftmost: Integers
    bounds: Integers
    spellings: list[tuple[str, str]]
    is_stop_word: np.ndarray
    with_word: dict[str, list[int]]
    with_lemma: dict[str, list[int]]


@memoized
def trees(documents: DocumentSet) -> Trees:
    sentences = documents.sentences
    words = chain.from_iterable(sentence.words for sentence in sentences)
    lemmas = chain.from_iterable(sentence.lemmas for sentence in sentences)
    numbers: dict[tuple[str, str], int] = {}
    labels = np.array([numbers.setdefault(pair, len(numbers)) for pair in zip(words, lemmas)], np.uint32)
    with_word: dict[str, list[int]] = {}
    with_lemma: dict[str, list[int]] = {}
    for label, (word, lemma) in enumerate(numbers):
        with_word.setdefault(word.lower(), []).append(label)
        with_lemma.setdefault(lemma, []).append(label)
    is_word = np.array([word.isalnum() or any(map(str.isalnum, word)) for word, _ in numbers], bool)
    is_stop_word = np.array([lemma in STOP_WORDS for _, lemma in numbers], bool)

    heads = np.fromiter(chain.from_iterable(sentence.heads for sentence in sentences), np.int64)
    token_bounds = np.cumsum([0, *(len(sentence.words) for sentence in sentences)])
    tokens, leftmost, bounds = postorder(heads, is_word[labels], token_bounds)
    return Trees(labels[tokens], tokens, leftmost, bounds, list(numbers), is_stop_word, with_word, with_lemma)


def score(
    documents: DocumentSet,
    others: DocumentSet,
    *,
    cuts: bool,
    insert_word: int,
    insert_stop_word: int,
    delete_word: int,
    delete_stop_word: int,
    change_same_lemma: int,
    change_word: int,
    wordnet_discount: float,
) -> Floats:
    """The distance from each of `others` (a column) to each sentence (a row)."""
    result = np.zeros((len(documents), len(others)))
    if not result.size:
        return result
    targets, patterns = trees(documents), trees(others)
    pos = [each for sentence in others.sentences for each in sentence.pos]
    insert = np.where(targets.is_stop_word, insert_stop_word, insert_word).astype(np.int32)
    change_related = max(round(change_word * (1 - wordnet_discount)), min(change_same_lemma, change_word))

    for column in range(len(others)):
        nodes = slice(patterns.bounds[column], patterns.bounds[column + 1])
        labels, leftmost = patterns.labels[nodes], patterns.leftmost[nodes]
        delete = np.where(patterns.is_stop_word[labels], delete_stop_word, delete_word).astype(np.int32)
        change = np.full((len(insert), len(labels)), change_word, np.int32)
        is_dont_care = np.zeros(len(labels), bool)
        for node, (label, token) in enumerate(zip(labels.tolist(), patterns.tokens[nodes].tolist())):
            word, lemma = patterns.spellings[label]
            is_dont_care[node] = word == ANSWER and leftmost[node] == node
            costs = {}
            if wordnet_discount and lemma not in STOP_WORDS:
                for related in _related(lemma, pos[token]):
                    costs.update(dict.fromkeys(targets.with_lemma.get(related, ()), change_related))
            costs.update(dict.fromkeys(targets.with_lemma.get(lemma, ()), change_same_lemma))
            costs.update(dict.fromkeys(targets.with_word.get(word.lower(), ()), 0))
            for target, cost in costs.items():
                change[target, node] = cost
        delete[is_dont_care] = 0
        result[:, column] = distances(
            leftmost,
            np.flatnonzero(is_dont_care),
            delete,
            change,
            insert,
            cuts,
            targets.labels,
            targets.leftmost,
            targets.bounds,
        )
    return result


def _related(lemma: str, pos: str) -> set[str]:
    from qfsdb.text import wordnet

    return {*wordnet.synonyms(lemma, pos), *wordnet.hypernyms_and_hyponyms(lemma, pos)} - STOP_WORDS
