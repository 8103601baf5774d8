"""Edit distance between ordered dependency trees (Schilder et al., section 3.3, after Zhang and Shasha).

The distance is the least cost of turning a statement's tree into a sentence's by deleting, inserting and
changing nodes, at the costs of the paper's Table 1. `*ANSWER*` is a leaf that takes any one subtree, whose words
then cost nothing.

Departures: the trees are spaCy's, not MiniPar's, and hold no punctuation at all. The printed costs favour
fragments, so `cuts` brings three more: subtrees outside the gap may be dropped at `cut_word` a word, as are the gap's
words beyond `gap_words`; the gap costs `empty_gap` as far as it stays empty; and a sentence pays `missing_words` for
the share of the statement's words that it has nowhere, which credits those that the trees' order keeps apart. The
paper only proposes `wordnet_discount` and the four switches after it.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from qfsdb.similarity import related_words
from qfsdb.similarity.dependency_trees import trees
from qfsdb.similarity.gap import fullness
from qfsdb.similarity.tree_distance_kernel import distances
from qfsdb.text.answer_types import answer_type, tokens_of_type
from qfsdb.text.parsed import DocumentSet, Floats, Integers, Sentence
from qfsdb.text.question_types import question_type, said_by_others, type_fits
from qfsdb.text.reformulation import ANSWER
from qfsdb.text.stopwords import STOP_WORDS
from qfsdb.text.tfidf import term_space

VERSION = 3

# Chosen on the training splits of SQuALITY and QMSum, and on MTRAG. The discounts are shares of `change_word`.
_WRONG_SENTENCE_TYPE = 30
_WRONG_ANSWER_TYPE = 10
_INSTANCE_DISCOUNT = 0.25
_VERB_DISCOUNT = 0.05
# In `specific countries`, they only announce the instances.
_PLACEHOLDERS = frozenset({"specific", "particular", "individual", "various", "certain"})


@dataclass(frozen=True)
class Costs:
    """The measure's parameters, which docs/paper-2.md explains."""

    insert_word: int
    insert_stop_word: int
    delete_word: int
    delete_stop_word: int
    change_same_lemma: int
    change_word: int
    cuts: bool
    cut_word: int
    empty_gap: int
    gap_words: int
    missing_words: int
    gap: bool
    wordnet_discount: float
    verb_frames: bool
    instances: bool
    answer_types: bool
    question_types: bool


def score(documents: DocumentSet, others: DocumentSet, **parameters: Any) -> Floats:
    """The distance from each of `others` (a column) to each sentence (a row)."""
    costs = Costs(**parameters)
    result = np.zeros((len(documents), len(others)))
    if not result.size:
        return result
    patterns, first_token = trees(others), 0
    for column, statement in enumerate(others.sentences):
        nodes = slice(patterns.bounds[column], patterns.bounds[column + 1])
        tokens = (patterns.tokens[nodes] - first_token).tolist()
        first_token += len(statement.words)
        result[:, column] = _edit_distances(documents, statement, tokens, patterns.leftmost[nodes], costs)
        if costs.question_types:
            result[:, column] += np.rint(
                _WRONG_SENTENCE_TYPE * (1 - type_fits(documents)[question_type(statement)])
            )
            result[:, column] += costs.delete_word * said_by_others(statement, documents)
    if costs.cuts and costs.missing_words:
        result += np.rint(costs.missing_words * _missing_share(documents, others))
    return result


def _missing_share(documents: DocumentSet, others: DocumentSet) -> Floats:
    """Of each statement's squared TF-IDF weight, the share on lemmas that each sentence lacks."""
    space = term_space(documents)
    asked = [[lemma for lemma in lemmas if lemma != ANSWER.lower()] for lemmas in others.content_lemmas]
    present = (space.counts.sign() @ (space.project(asked) ** 2).T).toarray()
    return np.asarray(np.array([bool(lemmas) for lemmas in asked]) - present)


def _edit_distances(
    documents: DocumentSet, statement: Sentence, tokens: list[int], leftmost: Integers, costs: Costs
) -> Integers:
    """From one statement, whose tree has `tokens` in postorder, to every sentence."""
    targets = trees(documents)
    insert = np.where(targets.is_stop_word, costs.insert_stop_word, costs.insert_word).astype(np.int32)
    cut = np.minimum(insert, costs.cut_word) if costs.cuts else insert
    delete = np.zeros(len(tokens), np.int32)
    change = np.zeros((len(insert), len(tokens)), np.int32)
    gaps = []
    filled: Integers = np.zeros(0, np.int32)
    for node, token in enumerate(tokens):
        lemma = statement.lemmas[token]
        if statement.words[token] != ANSWER or leftmost[node] != node:
            is_slight = lemma in STOP_WORDS or (costs.instances and lemma in _PLACEHOLDERS)
            delete[node] = costs.delete_stop_word if is_slight else costs.delete_word
            change[:, node] = _change_costs(documents, statement, token, costs)
        elif costs.gap:
            gaps.append(node)
            delete[node], filled = _gap_costs(documents, statement, token, costs)
        else:
            change[:, node] = insert  # pairing it saves nothing, so it might as well not be there
    gap_nodes = np.array(gaps, np.int64)
    return distances(
        leftmost,
        gap_nodes,
        delete,
        change,
        insert,
        cut,
        filled,
        targets.labels,
        targets.leftmost,
        targets.bounds,
    )


def _gap_costs(documents: DocumentSet, statement: Sentence, gap: int, costs: Costs) -> tuple[int, Integers]:
    """What the gap costs when it takes nothing, and when it takes each node's subtree."""
    nodes = trees(documents)
    empty, filled = 0, np.zeros(len(nodes.labels))
    if costs.cuts:
        # A gap without a limit would swallow whole sentences, and so favour long ones on any subject.
        excess = np.maximum(nodes.subtree_sums(np.ones(len(filled))) - costs.gap_words, 0)
        cheapest_cut = min(costs.cut_word, costs.insert_word, costs.insert_stop_word)
        empty = costs.empty_gap
        filled = empty * (1 - fullness(documents, statement)) + cheapest_cut * excess
    if costs.answer_types and (nouns := answer_type(statement, gap)):
        lacks_type = nodes.subtree_sums(tokens_of_type(nouns, documents)[nodes.tokens]) == 0
        empty, filled = empty + _WRONG_ANSWER_TYPE, filled + _WRONG_ANSWER_TYPE * lacks_type
    return empty, np.rint(filled).astype(np.int32)


def _change_costs(documents: DocumentSet, statement: Sentence, token: int, costs: Costs) -> Integers:
    """The cost of changing the token into each label. Of several discounts, the largest applies."""
    targets = trees(documents)
    lemma, pos = statement.lemmas[token], statement.pos[token]
    related: list[tuple[list[int], float]] = []
    if lemma not in STOP_WORDS:
        if costs.verb_frames and pos == "VERB":
            related += [
                (labels, _VERB_DISCOUNT * share)
                for labels, share in related_words.similar_verbs(lemma, documents)
            ]
        if costs.instances:
            related.append(
                (related_words.instances(lemma, statement.tags[token], documents), _INSTANCE_DISCOUNT)
            )
        if costs.wordnet_discount:
            related.append((related_words.neighbours(lemma, pos, documents), costs.wordnet_discount))
    change = np.full(len(targets.spellings), costs.change_word, np.int32)
    for labels, discount in sorted(related, key=lambda each: each[1]):
        change[labels] = max(
            round(costs.change_word * (1 - discount)), min(costs.change_same_lemma, costs.change_word)
        )
    change[targets.labels_of([lemma])] = costs.change_same_lemma
    change[targets.with_word.get(statement.words[token].lower(), [])] = 0
    return change
