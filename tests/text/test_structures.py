import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from qfsdb.text.brackets import read_forest
from qfsdb.text.parsed import Sentence
from qfsdb.text.structures import Structure, structure
from tests.texts import sentence

# Role trees in short: `build[ARG0=china ARG1=dam]`.
ROLES = {
    "passives": {
        "China built the dam in 1994.": "build[ARG0=china ARG1=dam TIME=1994]",
        "The dam was built by China in 1994.": "build[ARG0=china ARG1=dam TIME=1994]",
        "The teacher gave Mary a book.": "give[ARG0=teacher ARG1=book ARG2=mary]",
        "The teacher gave a book to Mary.": "give[ARG0=teacher ARG1=book ARG2=mary]",
        "Mary was given a book by the teacher.": "give[ARG0=teacher ARG1=book ARG2=mary]",
    },
    "relative clauses": {
        "The engineer who designed the bridge died.": "design[ARG0=engineer ARG1=bridge] die[ARG0=engineer]",
        "We saw the bridge that she designed.": "see[ARG0=we ARG1=bridge] design[ARG0=she ARG1=bridge]",
        "We saw the bridge she designed.": "see[ARG0=we ARG1=bridge] design[ARG0=she ARG1=bridge]",
        "We saw a bridge designed by Mary.": "see[ARG0=we ARG1=bridge] design[ARG0=mary ARG1=bridge]",
        "We saw the town where she lived.": "see[ARG0=we ARG1=town] live[ARG0=she PLACE=town]",
        "We saw the house in which she lived.": "see[ARG0=we ARG1=house] live[ARG0=she PLACE=house]",
        "We saw the house she lived in.": "see[ARG0=we ARG1=house] live[ARG0=she PLACE=house]",
        "We remember the day the dam failed.": "remember[ARG0=we ARG1=day] fail[ARG0=dam TIME=day]",
        "We praised the man who said that.": "praise[ARG0=we ARG1=man] say[ARG0=man ARG1=that]",
        "We saw the car she wanted to buy.": "see[ARG0=we ARG1=car] want[ARG0=she ARG1=buy[ARG0=she ARG1=car]]",
        "The Vatican, located wholly within Italy, uses the Italian lira as their currency.": (
            "locate[ARG1=vatican PLACE=italy] use[ARG0=vatican ARG1=lira ARG2=currency]"
        ),
    },
    "control": {
        "Mary wants to buy the farm.": "want[ARG0=mary ARG1=buy[ARG0=mary ARG1=farm]]",
        "John persuaded Mary to sell the farm.": "persuade[ARG0=john ARG1=mary ARG2=sell[ARG0=mary ARG1=farm]]",
        "The company promised the board to sell the mine.": (
            "promise[ARG0=company ARG1=board ARG2=sell[ARG0=company ARG1=mine]]"
        ),
        "Mary was forced to sell the farm.": "force[ARG1=mary ARG2=sell[ARG0=mary ARG1=farm]]",
        "Mary is eager to sell the farm.": "be[ARG1=mary ARG2=eager] sell[ARG0=mary ARG1=farm]",
        "The firm wants to be bought by a rival.": "want[ARG0=firm ARG1=buy[ARG0=rival ARG1=firm]]",
        "She escaped without paying the bill.": "escape[ARG0=she MANNER=pay[ARG0=she ARG1=bill]]",
        "The firm announced a plan to build a dam.": "announce[ARG0=firm ARG1=plan] build[ARG1=dam]",
    },
    "coordination": {
        "The storm flooded roads and destroyed houses.": "flood[ARG0=storm ARG1=road] destroy[ARG0=storm ARG1=house]",
        "The firm bought and sold shares.": "buy[ARG0=firm ARG1=share] sell[ARG0=firm ARG1=share]",
        "The dam was designed and built by China.": "design[ARG0=china ARG1=dam] build[ARG0=china ARG1=dam]",
        "The thief was arrested and has confessed.": "arrest[ARG1=thief] confess[ARG0=thief]",
        "Prices rose and wages fell.": "rise[ARG0=price] fall[ARG0=wage]",
    },
    "nested clauses": {
        "Officials said that China wants to build a dam.": (
            "say[ARG0=official ARG1=want[ARG0=china ARG1=build[ARG0=china ARG1=dam]]]"
        ),
        "The town flooded when the dam failed.": "flood[ARG0=town TIME=fail[ARG0=dam]]",
        "Selling the farm will help her.": "help[ARG0=sell[ARG1=farm] ARG1=she]",
    },
    "modifiers": {
        "Workers quickly shut down the plant in Ohio on Monday.": (
            "shut_down[ARG0=worker ARG1=plant TIME=monday PLACE=ohio MANNER=quickly]"
        ),
        "The cat jumped out of the box.": "jump[ARG0=cat ARG2=box]",
    },
    "no verb": {"What a day!": "day[]"},
}

ELEMENTS = {
    "China built the dam in 1994.": "build|china|subj build|dam|obj build|1994|in",
    "The dam was built by China in 1994.": "build|china|subj build|dam|obj build|1994|in",
    "The engineer who designed the bridge died.": "design|engineer|subj design|bridge|obj die|engineer|subj",
    "We met a farmer whose barn was destroyed.": "meet|farmer|obj barn|farmer|poss destroy|barn|obj",
    "Mary wants to buy the farm.": "want|mary|subj want|buy|comp buy|mary|subj buy|farm|obj",
    "Farmers sold wheat and corn.": "sell|farmer|subj sell|wheat|obj sell|corn|obj wheat|corn|conj",
    "Officials said that prices rose.": "say|official|subj say|rise|comp rise|price|subj",
    "The cat jumped out of the box.": "jump|cat|subj jump|box|out_of",
    "The dam is large.": "dam|large|mod",
    "It is a large dam.": "dam|large|mod",
    "The dam is in China.": "dam|china|in",
    "She did it.": "",
}

PHRASES = {
    "China built the dam in 1994.": (
        "(S (NP (NNP china)) (VP (VBD built) (NP (DT the) (NN dam)) (PP (IN in) (NP (CD 1994)))))"
    ),
    "She wants to leave.": "(S (NP (PRP she)) (VP (VBZ wants) (VP (TO to) (VB leave))))",
    "What a day!": "(NP (WP what) (DT a) (NN day))",
}


def in_short(trees):
    trees = re.sub(r"\(ST \(TARGET (\S+?)\) ?", r"\1[", trees)
    closers, pieces = [], []
    for piece in re.split(r"(\(\w+ |\[|\))", trees):
        if piece == "[" or piece.startswith("("):
            closers.append("]" if piece == "[" else "")
            piece = piece if piece == "[" else f"{piece[1:-1]}="
        pieces.append(closers.pop() if piece == ")" else piece)
    return "".join(pieces)


@pytest.mark.parametrize(
    "text, expected",
    [pytest.param(*case, id=f"{kind}: {case[0]}") for kind, cases in ROLES.items() for case in cases.items()],
)
def test_roles(text, expected):
    assert in_short(structure(sentence(text)).role_trees) == expected


def test_role_trees_in_full():
    assert structure(sentence("Mary wants to leave.")).role_trees == (
        "(ST (TARGET want) (ARG0 mary) (ARG1 (ST (TARGET leave) (ARG0 mary))))"
    )


@pytest.mark.parametrize("text, expected", ELEMENTS.items())
def test_basic_elements(text, expected):
    assert sorted(structure(sentence(text)).basic_elements) == sorted(expected.split())


@pytest.mark.parametrize("text, expected", PHRASES.items())
def test_phrase_trees(text, expected):
    assert structure(sentence(text)).phrase_tree == expected


def test_punctuation_alone_has_no_structure():
    assert structure(sentence(". . .")) == Structure("", "", [])


DEPS = """nsubj nsubjpass csubj dobj dative attr acomp xcomp ccomp advcl acl relcl conj prep agent pobj pcomp
    aux auxpass advmod poss prt punct expl mark"""
tokens = st.tuples(
    st.sampled_from(["dam", "be", "which", "where", "day", "f(x)", "a|b", "a b", ")", "ST", "in"]),
    st.sampled_from([("VERB", "VBN"), ("VERB", "VB"), ("NOUN", "NN"), ("ADP", "IN"), ("PART", "TO")]),
    st.sampled_from(DEPS.split()),
)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(tokens, min_size=1, max_size=10), st.randoms(use_true_random=True))
def test_any_parse_gives_well_formed_structures(drawn, generator):
    order = generator.sample(range(len(drawn)), len(drawn))
    heads = [generator.choice(order[: order.index(token)] or [token]) for token in range(len(drawn))]
    words = [word for word, _, _ in drawn]
    pos, tags = zip(*(classes for _, classes, _ in drawn))
    deps = ["ROOT" if heads[token] == token else dep for token, (_, _, dep) in enumerate(drawn)]
    blank = [""] * len(words)
    derived = structure(Sentence("", 0, words, [0] * len(words), words, tags, pos, deps, heads, blank))

    for trees in derived.phrase_tree, derived.role_trees:
        assert len(read_forest([trees])[0].productions) == trees.count("(") == trees.count(")")
    assert len(re.findall(r"\(\S+ [^()]+\)", derived.phrase_tree)) == len(words) - words.count(")")
    assert all(element.count("|") == 2 for element in derived.basic_elements)
