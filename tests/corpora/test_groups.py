"""Which topics the split guard keeps together."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from qfsdb.grouping import sketches
from qfsdb.grouping.groups import TopicTexts, groups_by_text

NOTICE = (
    "This page is for information only and is not advice. Ask a qualified person before you act on anything "
    "that you read here, and see our terms of use. All rights are reserved by the publisher."
)


def prose(seed, words=200):
    chance = random.Random(seed)
    return " ".join(f"w{chance.randrange(3000)}" for _ in range(words)) + "."


def groups(*topics):
    """A topic is its documents, or a pair of its documents and its references."""
    ids = {}
    pairs = [topic if isinstance(topic, tuple) else (topic, []) for topic in topics]
    texts = [TopicTexts(*(frozenset(ids.setdefault(t, len(ids)) for t in part) for part in p)) for p in pairs]
    return groups_by_text(texts, dict(enumerate(sketches.sketches(list(ids)))))


def every(step, text, word):
    return " ".join(word if n % step == 0 else each for n, each in enumerate(text.split(), 1))


def cut_up(text, size):
    words = text.split()
    return [" ".join(words[start : start + size]) for start in range(0, len(words), size)]


COPIES = {
    "a word added": lambda texts: [f"{text} (AP)" for text in texts],
    "a dateline": lambda texts: [f"LONDON (AP) — {text}" for text in texts],
    "case and punctuation": lambda texts: [text.upper().replace(" ", "’ ") for text in texts],
    "joined": lambda texts: ["\n".join(texts)],
    "reordered": lambda texts: [f"{text} x" for text in reversed(texts)],
}


@pytest.mark.parametrize("copy", COPIES)
@pytest.mark.parametrize("words", [14, 35, 36, 400])
def test_a_copy_of_a_collection_joins_it_topic_by_topic(copy, words):
    originals = [[prose(f"{topic} {n}", words) for n in range(3)] for topic in range(6)]
    if copy == "joined" and words < 100:
        originals = [[*texts, prose(texts[0])] for texts in originals]
    assert groups(*originals, *map(COPIES[copy], originals)) == [*range(6), *range(6)]


def test_edited_and_recut_and_shortened_copies_join():
    story = prose(1, 2000)
    copies = [every(25, story, "new")], cut_up(story, 70), [story[: len(story) // 5]]
    for copy in copies:
        assert groups([story], [prose(2)], copy) == [0, 1, 0]
    assert groups([story], [prose(3, 1500) + story[:2500]]) == [0, 1]


def test_one_shared_document_joins_and_so_does_a_chain():
    a, b = prose("a"), prose("b")
    assert groups([a, prose(1, 3000)], [prose(2)], [b, prose(3)], [f"{a} (AP)", b, prose(4)]) == [0, 1, 0, 0]


def test_the_same_reference_joins_whatever_the_documents():
    answer = "The mill closed because the river ran dry."
    assert groups(([prose(1)], [answer]), ([prose(2)], ["Other."]), ([], [answer.upper()])) == [0, 1, 0]
    long = prose("answer", 40)
    assert groups(*(([prose(n)], [long, prose(-n - 9, 30)]) for n in range(8))) == [0] * 8


@pytest.mark.parametrize(
    "topic",
    [
        lambda n: [prose(n), NOTICE],
        lambda n: [prose(n, 60), NOTICE],
        lambda n: [f"{prose(n, 25)} {NOTICE}"],
        lambda n: ([prose(n)], ["Yes."]),
        lambda n: ([prose(n)], ["The documents do not answer this question."]),
        lambda n: ([], [prose(n, 30)]),
    ],
)
def test_boilerplate_joins_nothing(topic):
    assert groups(*map(topic, range(8))) == list(range(8))


def test_two_topics_with_a_small_notice_stay_apart_but_many_copies_of_a_text_do_not():
    assert groups([prose(1), NOTICE], [prose(2), NOTICE]) == [0, 1]
    for text in NOTICE, prose(1):
        assert groups(*([f"{text} {n}"] for n in range(20))) == [0] * 20


def test_candidates_stay_few_when_every_text_shares_a_passage(monkeypatch):
    compared = []
    shared = sketches.shared
    monkeypatch.setattr(sketches, "shared", lambda *pair: compared.append(1) or shared(*pair))
    passage = prose("all", 150)
    assert groups(*([f"{passage} {prose(n, 300)}"] for n in range(300))) == list(range(300))
    assert 0 < len(compared) <= 4 * 300


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.integers(0, 300), st.integers(0, 300), st.integers(40, 300), st.integers(0, 300))
def test_a_sketch_measures_a_shared_passage_to_within_its_windows(before, other_before, length, after):
    passage = prose("passage", length)
    one, other = f"{prose(1, before)} {passage} {prose(2, after)}", f"{prose(3, other_before)} {passage}"
    stored = list(sketches.sketches([one, other]))
    assert stored == [*sketches.sketches([one]), *sketches.sketches([other])]
    first, second = (sketches.merged([each]) for each in stored)
    assert sketches.size(first) == before + length + after - 3
    assert abs(sketches.shared(first, second) - (length - 3)) <= 2 * sketches.REACH
