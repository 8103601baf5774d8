from dataclasses import replace

import numpy as np
import pytest

from qfsdb.similarity import MEASURES
from qfsdb.summarizers import SUMMARIZERS
from qfsdb.summarizers.matching import MATCHES_TIED
from qfsdb.summarizers.selection import ALL_TIED, CUT_TO_FIT, DUPLICATE, NO_ROOM, NO_SENTENCES, TOO_SHORT
from qfsdb.summarizers.summary import Task
from qfsdb.text.reformulation import statements
from tests.texts import topic

TEXT = "Cats sleep all day.\nDogs bark at night.\nFish swim in rivers.\nBirds sing at dawn."


def summarize(columns, words, text=TEXT, question="Why?", **parameters):
    task = Task(topic(question, text), words, matches=np.array(columns, dtype=float).T)
    return SUMMARIZERS["matching"](task, **{"min_words": 1, **parameters})


def indices(summary):
    return [pick.index for pick in summary.lines]


def test_columns_take_turns_and_the_summary_follows_their_order():
    assert indices(summarize([[0, 7, 8, 9], [2, 0, 0, 3]], 12)) == [3, 2, 0]


def test_filling_truncates_the_last_sentence_and_prints_it_last():
    summary = summarize([[0, 7, 8, 9], [2, 0, 0, 3]], 10, fill=True)
    assert summary.text == "Birds sing at dawn.\nCats sleep all day.\nFish swim"


def test_whole_sentences_stop_before_the_one_that_overflows():
    summary = summarize([[3, 2, 1]], 6, "Cats sleep all day.\nDogs bark at night.\nFish swim.", fill=False)
    assert summary.text == "Cats sleep all day."
    assert summary.left_out == {1: NO_ROOM}


def test_a_summary_is_never_silently_empty():
    summary = summarize([[1, 0, 0, 0]], 2, fill=False)
    assert (summary.text, summary.notes) == ("Cats sleep", (CUT_TO_FIT,))
    assert summarize([[]], 10, "").notes == (NO_SENTENCES,)
    assert summarize([[0]], 10, ". . .", min_words=5).lines


def test_cosine_with_the_question_breaks_ties():
    summary = summarize([[1, 1, 1, 0]], 4, question="Where do fish swim?")
    assert (indices(summary), summary.notes) == ([2], ())


@pytest.mark.parametrize(("question", "note"), [("Why?", ALL_TIED), ("Do fish swim?", MATCHES_TIED)])
def test_it_says_when_everything_ties(question, note):
    assert summarize([[-5] * 4, [-9] * 4], 4, question=question).notes == (note,)


def test_duplicates_fragments_and_punctuation_are_skipped():
    text = "* * *\nYes.\nCats sleep all day.\nCats sleep all day!\nDogs bark at night."
    summary = summarize([[5, 4, 3, 2, 1]], 50, text, min_words=2)
    assert indices(summary) == [2, 4]
    assert summary.left_out == {0: TOO_SHORT, 1: TOO_SHORT, 3: DUPLICATE}


def test_words_are_counted_after_smoothing():
    text = "However, cats sleep all day.\nDogs bark."
    assert summarize([[2, 1]], 6, text, fill=False).text == "Cats sleep all day.\nDogs bark."
    assert summarize([[2, 1]], 6, text, fill=False, smoothing=False).text == "However, cats sleep all day."


def test_from_question_to_summary():
    text = "The dam hurt the fish.\nThe river floods every spring.\nChina built the dam in 1994."
    parsed = topic("Who built the dam?", text)
    matches = -MEASURES["tree-distance"](parsed.documents, statements(parsed))
    summary = SUMMARIZERS["matching"](Task(parsed, 6, matches=matches), min_words=1)
    assert summary.text == "China built the dam in 1994."


def test_a_narrative_is_told_in_source_order():
    for question, expected in [("What happened?", [0, 3]), ("What is it?", [3, 0])]:
        assert indices(summarize([[8, 0, 0, 9]], 8, question=question, question_types=True)) == expected


@pytest.mark.parametrize(
    ("granularity", "documents", "first"),
    [
        ("", ["Cats sleep.", "China spent $40 in 1994.", "Fish swim."], 0),
        ("specific", ["Cats sleep.", "China spent $40 in 1994.", "Fish swim."], 1),
        ("specific", ["Cats sleep.", "Fish swim.\nThe dam burst."], 1),
        ("general", ["China spent $40 in 1994.", "Rivers flood.", "Fish swim."], 1),
    ],
)
def test_granularity_lifts_details_and_passages_on_the_subject_or_else_overviews(
    granularity, documents, first
):
    parsed = replace(topic("Why did the dam burst?", *documents), granularity=granularity)
    task = Task(parsed, 2, matches=np.array([[100.0], [99.5], [0]]))
    assert indices(SUMMARIZERS["matching"](task, min_words=1, granularity=True)) == [first]
    assert indices(SUMMARIZERS["matching"](task, min_words=1)) == [0]
