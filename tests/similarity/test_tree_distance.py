import re
from functools import cache

import pytest
from edist.ted import standard_ted
from hypothesis import given, settings
from hypothesis import strategies as st

from qfsdb.similarity import MEASURES
from qfsdb.text.parsed import DocumentSet, ParsedDocument, Sentence
from qfsdb.text.reformulation import ANSWER
from tests.texts import document_set

score = MEASURES["tree-distance"]
COSTS = [name for name in score.parameters if name.startswith(("insert", "delete", "change"))]
LEMMAS = {"dams": "dam"}


def read(text):
    """`built(*, dam(the))` as nested (word, children)."""
    stack = [[]]
    for token in re.findall(r"[^\s(),]+|[()]", text):
        if token == "(":
            stack.append([])
        elif token == ")":
            children = tuple(stack.pop())
            stack[-1][-1] = (stack[-1][-1][0], children)
        else:
            stack[-1].append((ANSWER if token == "*" else token, ()))
    return stack[0][0]


def preorder(tree):
    words, heads = [], []

    def visit(node, head):
        words.append(node[0])
        heads.append(head)
        own = len(words) - 1
        for child in node[1]:
            visit(child, own)

    visit(tree, 0)
    return words, heads


def batch(*trees):
    sentences = []
    for words, heads in map(preorder, trees):
        lemmas, blank = [LEMMAS.get(word, word.lower()) for word in words], [""] * len(words)
        pos = ["NOUN"] * len(words)
        sentences.append(Sentence("", 0, words, [0] * len(words), lemmas, blank, pos, blank, heads, blank))
    return DocumentSet([ParsedDocument(sentences)])


def distance(pattern, tree, **parameters):
    return score(batch(read(tree)), batch(read(pattern)), **parameters).item()


@pytest.mark.parametrize(
    ("tree", "printed", "with_cuts"),
    [
        ("built(China, dam(the, river(in, the)), 1994(in))", 215, 0),
        ("Yes", 405, 405),
        ("built(dam(the))", 0, 0),
        ("Built(China(the, north), dams(The))", 1, 1),
        ("said(built(China, dam(the)))", 5, 5),
        ("built(China, ;(dam(the)), .)", 0, 0),
        (".", 405, 405),
    ],
)
def test_known_distances(tree, printed, with_cuts):
    assert distance("built(*, dam(the))", tree, cuts=False) == printed
    assert distance("built(*, dam(the))", tree, cuts=True) == with_cuts


def test_the_answer_token_is_an_ordinary_word_in_a_document():
    assert distance("dam", "*") == 200


@pytest.mark.parametrize(
    ("word", "expected"), [("automobile", 50), ("ambulance", 50), ("river", 200), ("car", 0)]
)
def test_wordnet_discounts_synonyms_and_neighbours(word, expected):
    assert distance("car", word, wordnet_discount=0.75) == expected


def test_a_synonym_never_costs_less_than_an_inflection():
    assert distance("car", "automobile", wordnet_discount=1.0) == 1


def test_parsed_sentences_and_empty_batches():
    documents = document_set("China built the dam. Cats sleep.", "")
    distances = score(documents, documents)
    assert distances[0, 0] == distances[1, 1] == 0 < distances[0, 1]
    assert score(document_set(""), documents).shape == (0, 2)
    assert score(documents, document_set("")).shape == (2, 0)


def without_punctuation(forest):
    kept = []
    for word, children in forest:
        children = without_punctuation(children)
        kept += children if word == "." else [(word, children)]
    return tuple(kept)


def after_cuts(forest):
    """Every forest that is left when some subtrees are dropped."""
    if not forest:
        return {()}
    (word, children), rests = forest[0], after_cuts(forest[1:])
    return rests | {((word, kept), *rest) for kept in after_cuts(children) for rest in rests}


def brute_force(pattern, tree, cuts, costs):
    def cost(action, word):
        return 0 if word == ANSWER else costs[f"{action}_stop_word" if word == "the" else f"{action}_word"]

    @cache
    def between(left, right):
        options = []
        if left:
            options.append(cost("delete", left[-1][0]) + between(left[:-1] + left[-1][1], right))
        if right:
            options.append(cost("insert", right[-1][0]) + between(left, right[:-1] + right[-1][1]))
        if left and right:
            (word, children), (other, others) = left[-1], right[-1]
            same_lemma = LEMMAS.get(word, word) == LEMMAS.get(other, other)
            change = 0 if word == other else costs["change_same_lemma" if same_lemma else "change_word"]
            last = 0 if word == ANSWER else change + between(children, others)
            options.append(last + between(left[:-1], right[:-1]))
        return min(options, default=0)

    pattern, tree = without_punctuation((pattern,)), without_punctuation((tree,))
    return min(between(pattern, each) for each in (after_cuts(tree) if cuts else [tree]))


def random_trees(words, leaves=(), size=5):
    return st.recursive(
        st.tuples(st.sampled_from([*words, *leaves]), st.just(())),
        lambda below: st.tuples(st.sampled_from(words), st.lists(below, min_size=1, max_size=3).map(tuple)),
        max_leaves=size,
    )


WORDS = ["dam", "dams", "river", "the", "."]


@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    st.lists(random_trees(WORDS, [ANSWER]), min_size=1, max_size=2),
    st.lists(random_trees(WORDS), min_size=1, max_size=3),
    st.booleans(),
    st.fixed_dictionaries({name: st.sampled_from([0, 1, 5, 30, 200]) for name in COSTS}),
)
def test_agrees_with_brute_force(patterns, trees, cuts, costs):
    expected = [[brute_force(pattern, tree, cuts, costs) for pattern in patterns] for tree in trees]
    assert score(batch(*trees), batch(*patterns), cuts=cuts, **costs).tolist() == expected


@settings(derandomize=True, deadline=None, max_examples=60)
@given(random_trees(WORDS[:-1], size=25), random_trees(WORDS[:-1], size=25))
def test_agrees_with_edist_at_unit_costs(pattern, tree):
    def adjacency(tree):
        words, heads = preorder(tree)
        nodes = range(len(words))
        return words, [[child for child in nodes[1:] if heads[child] == node] for node in nodes]

    ours = score(batch(tree), batch(pattern), cuts=False, **dict.fromkeys(COSTS, 1))
    assert ours.item() == standard_ted(*adjacency(pattern), *adjacency(tree))
