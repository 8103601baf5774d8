import re
from functools import cache

import pytest
from edist.ted import standard_ted
from hypothesis import given, settings
from hypothesis import strategies as st

from qfsdb.similarity import MEASURES
from qfsdb.text.parsed import DocumentSet, ParsedDocument, Sentence
from qfsdb.text.reformulation import ANSWER, statements
from tests.texts import document, document_set, topic

score = MEASURES["tree-distance"]
COSTS = [name for name in score.parameters if name.startswith(("insert", "delete", "change"))]
FREE_CUTS = {"cut_word": 0, "empty_gap": 0, "missing_words": 0}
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


def batch(*trees, pos="NOUN"):
    sentences = []
    for words, heads in map(preorder, trees):
        lemmas, blank = [LEMMAS.get(word, word.lower()) for word in words], [""] * len(words)
        parts = [pos] * len(words)
        sentences.append(Sentence("", 0, words, [0] * len(words), lemmas, blank, parts, blank, heads, blank))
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
    assert distance("built(*, dam(the))", tree, **FREE_CUTS) == with_cuts


@pytest.mark.parametrize(
    ("tree", "expected"),
    [
        ("built(dam(the))", 25),
        ("built(they, dam(the))", 25),
        ("built(dams, dam(the))", 25),
        # A fifth for any new word, and four fifths of 1/3 for each noun that another sentence has too.
        ("built(Peru, dam(the))", 20),
        ("built(China, dam(the))", 13),
        ("built(China(China, China), dam(the))", 13),
        ("built(China(north, east), dam(the))", 0),
        ("built(China(north, east, the), dam(the, river(in, the)))", 3),
        (f"built(China(north, east, {'the, ' * 14}), dam(the))", 2),
    ],
)
def test_words_inside_the_gap_are_free_and_words_outside_it_cost(tree, expected):
    trees = batch(read(tree), read("China(north, east)"))
    assert score(trees, batch(read("built(*, dam(the))")), missing_words=0)[0, 0] == expected


def test_without_the_gap_a_statement_is_as_if_it_had_none():
    for tree in ("built(China(north), dam(the))", "Yes"):
        for cuts in (True, False):
            given = {"cuts": cuts, "missing_words": 0}
            assert distance("built(*, dam(the))", tree, gap=False, **given) == distance(
                "built(dam(the))", tree, **given
            )


def nearest(question, *sentences, **parameters):
    """The one sentence that is nearest to the question's last statement."""
    parsed = topic(question, "\n".join(sentences))
    distances = score(parsed.documents, statements(parsed), **parameters)[:, -1]
    (found,) = [each for each, far in zip(sentences, distances, strict=True) if far == distances.min()]
    return found


def test_a_sentence_that_fills_the_gap_beats_an_empty_one_and_a_fragment():
    answer = "The council banned the sale of fireworks in the old town."
    others = ("The council banned it.", "The council.", "Yes.")
    assert nearest("What did the council ban?", *others, answer) == answer
    assert nearest("What did the council ban?", *others, answer, gap=False) != answer


@pytest.mark.parametrize(
    ("switch", "question", "worse", "better", "gain"),
    [
        ("answer_types", "Who built the dam?", "Cranes built the dam.", "Engineers built the dam.", 10),
        ("answer_types", "When did the dam burst?", "The dam burst in mud.", "The dam burst in 1994.", 10),
        ("answer_types", "Name the fruits.", "The fruits are prizes.", "The fruits are apples.", 10),
        ("instances", "Why did countries buy rice?", "Farms bought rice.", "Thailand bought rice.", 50),
        ("instances", "Who sells specific metals?", "Ann sells paper.", "Ann sells zinc.", 50),
        ("verb_frames", "Why did Ann build the dam?", "Ann saw the dam.", "Ann constructed the dam.", 5),
        ("question_types", "What do critics think?", "Critics met.", "Critics complained.", 30),
        ("question_types", "How big is the dam?", "I love the dam.", "China raised the dam in 1994.", 3),
        ("question_types", "What happened?", "We did.", "Ann ran.", 10),
    ],
)
def test_each_proposal_favours_its_kind_of_sentence(switch, question, worse, better, gain):
    parsed = topic(question, worse, better)
    off, on = (score(parsed.documents, statements(parsed), **{switch: each})[:, 0] for each in (False, True))
    assert (on[0] - on[1]) - (off[0] - off[1]) == gain


def test_a_fact_is_sought_where_a_document_opens():
    parsed = topic("How big is the dam?", "The dam is big.\n" * 3)
    plain, typed = (
        score(parsed.documents, statements(parsed), question_types=each) for each in (False, True)
    )
    assert (typed - plain)[:, 0].tolist() == [3, 16, 21]


def test_question_types_look_to_the_speaker_who_is_named():
    asked = statements(topic("What did Ann think of the dam?"))
    meeting = DocumentSet([document("The dam is too high.\nThe dam is too high.", speakers=("Anna", "Ann"))])
    plain, typed = (score(meeting, asked, question_types=each)[:, 0] for each in (False, True))
    assert (typed - plain).tolist() == [200, 0]


def test_a_word_in_the_wrong_place_is_better_than_none():
    trees = batch(read("river(built, dam)"), read("river(built, town)"))
    with_it, without = (score(trees, batch(read("built(dam)")), missing_words=each)[:, 0] for each in (60, 0))
    # `dam` has an IDF of 1 + ln(3/2), and `built` of 1.
    assert (with_it - without).tolist() == [0, 40]


def test_the_answer_token_is_an_ordinary_word_in_a_document():
    assert distance("dam", "*", **FREE_CUTS) == 200


@pytest.mark.parametrize(
    ("word", "expected"), [("automobile", 50), ("ambulance", 50), ("river", 200), ("car", 0)]
)
def test_wordnet_discounts_synonyms_and_neighbours(word, expected):
    assert distance("car", word, wordnet_discount=0.75, **FREE_CUTS) == expected


def test_a_synonym_never_costs_less_than_an_inflection():
    assert distance("car", "automobile", wordnet_discount=1.0, **FREE_CUTS) == 1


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


def words_in(forest):
    return [each for word, children in forest for each in (word, *words_in(children))]


def brute_force(pattern, tree, cuts, costs):
    asked = {"the", *(LEMMAS.get(word, word) for word in words_in([pattern]))}

    def cost(action, word):
        if word == ANSWER:
            return costs["empty_gap"] if cuts else 0
        return costs[f"{action}_stop_word" if word == "the" else f"{action}_word"]

    def cut(forest):
        return sum(min(costs["cut_word"], cost("insert", word)) for word in words_in(forest))

    def in_gap(subtree):
        """No word is a noun here, so any content word that the pattern lacks fills a fifth."""
        words = words_in([subtree])
        is_new = {LEMMAS.get(word, word) for word in words} - asked
        excess = max(len(words) - GAP_WORDS, 0) if cuts else 0
        cheapest = min(costs[name] for name in ("cut_word", "insert_word", "insert_stop_word"))
        return round(cost("delete", ANSWER) * (0.8 if is_new else 1) + cheapest * excess)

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
            last = in_gap(right[-1]) if word == ANSWER else change + between(children, others)
            options.append(last + between(left[:-1], right[:-1]))
        return min(options, default=0)

    pattern, tree = without_punctuation((pattern,)), without_punctuation((tree,))
    return min(
        between(pattern, each) + cut(tree) - cut(each) for each in (after_cuts(tree) if cuts else [tree])
    )


def random_trees(words, leaves=(), size=5):
    return st.recursive(
        st.tuples(st.sampled_from([*words, *leaves]), st.just(())),
        lambda below: st.tuples(st.sampled_from(words), st.lists(below, min_size=1, max_size=3).map(tuple)),
        max_leaves=size,
    )


WORDS = ["dam", "dams", "river", "the", "."]
GAP_WORDS = 2


@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    st.lists(random_trees(WORDS, [ANSWER]), min_size=1, max_size=2),
    st.lists(random_trees(WORDS), min_size=1, max_size=3),
    st.booleans(),
    st.fixed_dictionaries(
        {name: st.sampled_from([0, 1, 5, 30, 200]) for name in (*COSTS, "cut_word", "empty_gap")}
    ),
)
def test_agrees_with_brute_force(patterns, trees, cuts, costs):
    expected = [[brute_force(pattern, tree, cuts, costs) for pattern in patterns] for tree in trees]
    found = score(
        batch(*trees, pos="VERB"), batch(*patterns), cuts=cuts, missing_words=0, gap_words=GAP_WORDS, **costs
    )
    assert found.tolist() == expected


@settings(derandomize=True, deadline=None, max_examples=60)
@given(random_trees(WORDS[:-1], size=25), random_trees(WORDS[:-1], size=25))
def test_agrees_with_edist_at_unit_costs(pattern, tree):
    def adjacency(tree):
        words, heads = preorder(tree)
        nodes = range(len(words))
        return words, [[child for child in nodes[1:] if heads[child] == node] for node in nodes]

    ours = score(batch(tree), batch(pattern), cuts=False, **dict.fromkeys(COSTS, 1))
    assert ours.item() == standard_ted(*adjacency(pattern), *adjacency(tree))
