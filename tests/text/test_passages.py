import math
import random

import numpy as np
import pytest

from qfsdb.text import passage_index
from qfsdb.text.answerability import absent_words
from qfsdb.text.blocks import Block
from qfsdb.text.passage_index import PassageIndex, Postings
from qfsdb.text.passages import SplitDocument, terms_of
from qfsdb.text.question_parts import parts, subject, wants_amount


def index_of(*texts):
    documents = [SplitDocument([text], [0]) for text in texts]
    return PassageIndex(documents, list(map(Postings.of, documents)))


@pytest.mark.parametrize("seed", range(5))
def test_passages_hold_every_sentence_but_headings_once_and_stay_in_a_section(seed):
    chance, blocks, section = random.Random(seed), [], ()
    for number in range(80):
        is_heading = chance.random() < 0.1
        section = (str(number),) if is_heading else section
        blocks.append(Block("heading" if is_heading else "paragraph", section))
    paragraphs = [at for at in range(80) for _ in range(chance.randint(1, 4))]
    split = SplitDocument(["word " * chance.randint(1, 40) for _ in paragraphs], paragraphs, blocks)
    prose = [at for at in range(len(paragraphs)) if split.block(at).kind != "heading"]
    assert [at for passage in split.passages for at in passage] == prose
    for passage in split.passages:
        assert len({split.block(at).section for at in passage}) == 1
        assert sum(len(split.sentences[at].split()) for at in passage) < 190


def test_a_label_names_the_file_and_the_headings_without_their_numbers():
    block = Block(section=("1. Terms", "1.2 Rent", "1.2.3. Late payment"))
    split = SplitDocument(["Pay."], [0], [block], title="Tenancy", source="flat_lease.pdf")
    assert split.text(range(1)) == "flat lease - Tenancy - Rent - Late payment: Pay."


def test_terms_meet_across_forms_accents_and_raised_digits():
    assert terms_of("The café’s ﬁles weren't written in CO₂") == terms_of("cafe file writing co2")


def test_bm25_has_the_textbook_value():
    scores = index_of("cat cat dog", "dog", "eel fox").bm25("the cats")
    np.testing.assert_allclose(scores, [math.log(1 + 2.5 / 1.5) * 2 / (2 + 1.2 * (0.4 + 0.6 * 1.5)), 0, 0])


def test_of_a_large_pile_only_a_shortlist_is_embedded(monkeypatch):
    monkeypatch.setattr(passage_index, "MOST_EMBEDDED", 200)
    index = index_of(*(f"Stall {number} sold jam." for number in range(400)), "The dam failed in a storm.")
    assert index.search("Why did the dam fail?", [], 5)[0] == 400
    assert index.usual_vector() @ index.vectors([7])[0] > 0.8
    assert len(index._vectors) < 60


def test_absent_words_are_named_as_typed():
    index = index_of("Version 1 of the café menu was written by hand.")
    question = "Why was there no Debian 1.0 at the Cafe, and who writes O'Neill's Debian menus?"
    assert absent_words(index, question) == ["Debian", "1.0", "O'Neill's"]


def test_a_word_is_not_absent_if_the_text_spells_it_with_a_hyphen():
    assert absent_words(index_of("A step-wise search by e-mail."), "Is the stepwise email a step?") == []


def test_a_bibliography_is_a_mere_listing_unless_the_question_asks_for_one():
    blocks = [Block(section=("Tides",)), Block(section=("References",))]
    document = SplitDocument(["The moon makes tides.", "Roe, Why tides rise, 1990."], [0, 1], blocks)
    index = PassageIndex([document], [Postings.of(document)])
    assert [index.is_listing(number, "Why do tides rise?") for number in (0, 1)] == [False, True]
    assert not index.is_listing(1, "Which book is about tides?")


def test_an_amount_is_wanted_only_if_every_clause_asks_for_one():
    assert wants_amount("The hall is full. How many seats has it?")
    assert not wants_amount("Why was the hall shut, and for how long?")
    assert not wants_amount("Who shut the hall?")


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Who paid the rent, and when is the lease over?", ["Who paid the rent", "when is the lease over?"]),
        ("How do cats and dogs differ?", ["How do cats", "dogs differ?"]),
        ("Does tea differ from coffee?", ["Does tea", "coffee?"]),
        ("Where are salt and pepper kept?", []),
        ("My tap drips. Why, and what do I do?", []),
    ],
)
def test_the_parts_of_a_question(question, expected):
    assert parts(question) == expected


def test_words_that_only_ask_are_no_subject():
    assert not subject("What happened in the meetings?")
    assert list(subject("What did they say about the Budgets?").values()) == ["budgets"]
