"""How well each subtree of a sentence would fill `*ANSWER*`, from 0 (as if left empty) to 1.

An answer adds something to the statement, and other sentences bear it out. So the statement's own words fill
nothing, any other content word fills a fifth of the gap, and the rest goes to nouns that recur. Such a noun weighs
the square root of the number of other sentences that hold it, over the commonest one's, shared among its mentions
in the sentence. The gap is full at a weight of 3. Not in the paper, whose gap is free even when empty.
"""

from itertools import chain

import numpy as np

from qfsdb.similarity.dependency_trees import trees
from qfsdb.text.parsed import DocumentSet, Floats, Sentence, memoized

_ANY_WORD = 0.2
_FULL_WEIGHT = 3


def fullness(documents: DocumentSet, statement: Sentence) -> Floats:
    """A value a node of `trees(documents)`."""
    nodes = trees(documents)
    is_new = ~nodes.is_stop_word
    is_new[nodes.labels_of(statement.lemmas)] = False
    is_new = is_new[nodes.labels]
    weights = is_new * _noun_weights(documents)
    borne_out = nodes.subtree_sums(weights / weights.max(initial=1)) / _FULL_WEIGHT
    return np.where(nodes.subtree_sums(is_new) > 0, _ANY_WORD + (1 - _ANY_WORD) * np.minimum(borne_out, 1), 0)


@memoized
def _noun_weights(documents: DocumentSet) -> Floats:
    nodes = trees(documents)
    lemmas, lemma_of = np.unique([lemma for _, lemma in nodes.spellings], return_inverse=True)
    lemma_of = lemma_of[nodes.labels]
    sentence_of = np.repeat(np.arange(len(documents)), np.diff(nodes.bounds))
    pairs, pair_of, mentions = np.unique(
        sentence_of * len(lemmas) + lemma_of, return_inverse=True, return_counts=True
    )
    other_sentences = np.bincount(pairs % len(lemmas))[lemma_of] - 1
    tags = chain.from_iterable(sentence.pos for sentence in documents.sentences)
    is_noun = np.fromiter(map({"NOUN", "PROPN"}.__contains__, tags), bool)[nodes.tokens]
    return np.asarray(is_noun * np.sqrt(other_sentences) / mentions[pair_of])
