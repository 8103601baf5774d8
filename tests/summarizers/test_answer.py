from itertools import permutations

import numpy as np
import pytest

from qfsdb.features import FEATURE_GROUPS
from qfsdb.similarity import MEASURES
from qfsdb.summarizers import SUMMARIZERS
from qfsdb.summarizers.answer.choice import choose
from qfsdb.summarizers.answer.context import with_context
from qfsdb.summarizers.answer.verdict import UNANSWERED
from qfsdb.summarizers.summary import Task
from qfsdb.summarizers.trimming import applied
from qfsdb.text.blocks import Block
from qfsdb.text.parsed import DocumentSet, ParsedTopic
from qfsdb.text.passage_index import PassageIndex, Postings
from qfsdb.text.passage_ranking import WEIGHTS, Ranking
from qfsdb.text.passages import SplitDocument
from tests.texts import document, document_set, features, topic

QUESTION = "Why did the Elder Dam fail?"
FAILURE = """The Elder Dam failed because the spillway gates jammed during the storm.
Engineers had warned about rust on the spillway gates in March."""
FAIR = """A brass band played waltzes at the summer fair on Saturday.
Children queued for toffee apples beside the painted carousel."""


def answer(asked, words=250, **parameters):
    system = SUMMARIZERS["answer"]
    return system(Task(asked, words, features(asked, *system.features)), **parameters)


def test_the_answer_comes_first_with_its_reasons_and_other_subjects_stay_out():
    asked = topic(QUESTION, FAIR, FAILURE)
    summary = answer(asked)
    assert summary.lines[0].text == FAILURE.split("\n")[0]
    assert any(reason.startswith("reranker +") for reason in summary.lines[0].evidence)
    assert all(line.text in FAILURE for line in summary.lines)
    assert summary.scores.argmax() == summary.lines[0].index
    assert summary.left_out.keys() >= {0, 1}


@pytest.mark.parametrize("words", [1, 7, 12, 20])
@pytest.mark.parametrize("question", [QUESTION, "What happened?"])
def test_the_limit_holds(question, words):
    assert 0 < len(answer(topic(question, FAIR, FAILURE), words).text.split()) <= words


@pytest.mark.parametrize(
    ("question", "is_answered"),
    [
        ("What caused the reservoir barrier to collapse?", True),
        ("Summarize the meeting.", True),
        ("What are the main points?", True),
        ("How is insulin dosed for diabetes?", False),
        ("Who won the chess championship in March?", False),
    ],
)
def test_it_declines_only_if_allowed_to(question, is_answered):
    asked = topic(question, FAILURE)
    assert answer(asked).lines
    summary = answer(asked, decline=True)
    assert (bool(summary.lines), UNANSWERED not in summary.notes) == (is_answered, is_answered)


def test_the_sentence_that_answers_beats_one_that_restates_the_question():
    restating = "Many people have asked who designed the Elder Dam."
    asked = topic("Who designed the Elder Dam?", f"{restating}\nThe plans were drawn by Ruth Okafor.")
    assert answer(asked).scores.argmax() == 1


def test_likely_sentences_that_all_come_early_stay_whole_and_in_order():
    paragraphs = [["The ferry is old.", "Its hull is thin.", "It leaks."], ["Rust did it.", "Salt helped."]]
    split = SplitDocument([each for paragraph in paragraphs for each in paragraph], [0, 0, 0, 1, 1])
    index = PassageIndex([split], [Postings.of(split)])
    for chances in permutations([0.3, 0.25, 0.2, 0.15, 0.1]):
        signals = dict.fromkeys(WEIGHTS | {"reranker": 0}, np.zeros(5)) | {"chance": np.array(chances)}
        order = [line.index for line in choose(index, Ranking(np.arange(5), signals, 1), 250).lines]
        assert order == [0, 1, 2, 3, 4]


def test_items_between_a_lead_in_and_the_answer_do_not_put_it_off():
    items = [f"Rule {number} is {'very ' * 20}long." for number in range(5)]
    blocks = [Block(), *[Block("item", lead_in=0)] * 5]
    split = SplitDocument(["The rules are:", *items], range(6), blocks)
    signals = dict.fromkeys(WEIGHTS | {"reranker": 0}, np.zeros(6))
    ranking = Ranking(np.arange(6), signals | {"chance": np.array([0, 0.14, 0.14, 0.14, 0.14, 0.44])}, 1)
    summary = choose(PassageIndex([split], [Postings.of(split)]), ranking, 250)
    assert [line.index for line in summary.lines] == [0, 5]


def test_a_broad_question_gets_the_summary_of_coverage():
    asked = topic("What is the plot?", FAIR, FAILURE)
    task = Task(asked, 30, features(asked, *SUMMARIZERS["coverage-untrained"].features))
    assert answer(asked, 30).text == SUMMARIZERS["coverage-untrained"](task, smoothing=False).text


def test_a_broad_summary_quotes_no_heading_and_no_item_without_its_lead_in():
    text = """The harbour board closed the harbour pier for harbour repairs.
The board voted these down:
The harbour board will sell the harbour pier to a harbour firm."""
    blocks = Block("heading"), Block(), Block("item", lead_in=1)
    asked = ParsedTopic(document_set("Summarize this."), DocumentSet([document(text, blocks=blocks)]))
    assert [line.index for line in answer(asked).lines] == [1, 2]


def test_edits_are_made_only_when_asked_for_and_are_recorded():
    asked = topic(
        "What will the repairs cost?", "It rained.\nHowever, the repairs will cost a million pounds."
    )
    assert answer(asked).text == "However, the repairs will cost a million pounds."
    (line,) = answer(asked, smoothing=True).lines
    assert line.text == "The repairs will cost a million pounds."
    assert line.text == applied(asked.documents.sentences[line.index].text, line.edits)


@pytest.mark.parametrize("text", ["", ". . .", "Yes", "洪水が来た。"])
def test_odd_text_gives_finite_features(text):
    asked = topic("Who won?", "", text)
    assert all(np.isfinite(each).all() for each in FEATURE_GROUPS["reranker"](asked).values())
    assert answer(asked).text == text


def test_the_measure_prefers_the_answer_to_a_sentence_that_only_shares_words():
    documents = document_set("The Elder Dam has a car park.\n" + FAILURE)
    scores = MEASURES["reranker"](documents, document_set(QUESTION, "Where can I park?"))
    assert scores.argmax(axis=0).tolist() == [1, 0]
    assert ((scores > 0) & (scores < 1)).all()


@pytest.mark.parametrize(
    ("sentence", "leans"),
    [
        ("It held the deeds.", True),
        ("To avoid this, open a window.", True),
        ("Otherwise the roof leaks.", True),
        ("In that case, call the warden.", True),
        ("The latter is cheaper.", True),
        ("The best known of the barns is the one that he called Noah.", True),
        ("The best barn is the one that Ezra built for his cows.", False),
        ("It is wise to open a window.", False),
        ("This manual covers roofs.", False),
        ("Those who stay must pay.", False),
        ("Items are sold at noon.", False),
    ],
)
def test_a_sentence_that_points_back_needs_the_one_before(sentence, leans):
    assert with_context(SplitDocument(["The barn is old.", sentence], [0, 0]), 1)[-1] == (
        {0, 1} if leans else {1}
    )


def test_a_nested_item_needs_each_lead_in_and_a_lead_in_brings_its_short_code():
    sentences = ["Intro.", "Never do these:", "Run.", "In the yard:", "Climb.", "Then type:", "stop --all"]
    kinds = [Block(), Block("item", lead_in=0), Block("item", lead_in=0), Block("item", lead_in=2)]
    split = SplitDocument(
        sentences, [0, 0, 1, 2, 3, 4, 5], [*kinds, Block(section=("B",)), Block("code", ("B",), 4)]
    )
    assert with_context(split, 4)[-1] == {1, 3, 4}
    assert with_context(split, 5) == [{5, 6}, {5}]
