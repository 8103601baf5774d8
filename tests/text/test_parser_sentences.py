"""Where sentences end, and what holds of them for any text."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from qfsdb.text.parsed import MAX_SENTENCE_TOKENS
from qfsdb.text.parser import parse
from qfsdb.text.parser.boundaries import sentence_spans
from qfsdb.text.parser.pieces import LONGEST_PIECE, LONGEST_RUN, pieces
from qfsdb.text.parser.pipeline import annotate
from qfsdb.text.parser.sentences import cut_sentence

# A bar stands at each boundary. These must come out so wherever the parser puts its own.
CLEAR = [
    '"Who?" asked Cob. |Nobody knew.',
    '"Stop the boat!" Cob shouted. |"We are sinking."',
    'She left. |"Come back," he said.',
    "She said, “It is late.” |“It is not.”",
    "It rained. |(It always does.) |We stayed in.",
    "The dose (is it safe? Nobody knows) was doubled.",
    "It helps with self-care.|For other uses, ask a doctor.",
    "Call System.Console to print it.",
    "We met Dr. Okafor and Capt. Reyes at the dock.",
    "The book is by John Q. Adams of Ohio.",
    "I thank the hon. member for her question.",
    "See Fig. 3 and No. 12 for the rest.",
    "1. Wash your hands. |2. Dry them.",
    "There is no cure.[4] |Most people recover.[1][2] |Some do not.",
    "Yeah . |So , we need a smaller case . |Okay ? |Right .",
    "okay . |so we start with the budget . |is that right ?",
    'He said " we are done . " |Then he left .',
    ". . . And then it stopped. . . .",
    "The well-known sea-wall, built in 1902, still stands.",
]


def texts(text):
    return [sentence.text for sentence in parse(text)]


def expected(marked):
    return [part.strip() for part in marked.split("|")]


def check(text):
    sentences = parse(text)
    kept = [""] * len(text.split("\n"))
    for sentence in sentences:
        kept[sentence.paragraph] += "".join(sentence.words)
        check_sentence(sentence)
    assert kept == ["".join(line.split()) for line in text.split("\n")]
    return sentences


def check_sentence(sentence):
    size = len(sentence.words)
    assert 0 < size <= MAX_SENTENCE_TOKENS
    for column in ("starts", "lemmas", "tags", "pos", "deps", "heads", "entities"):
        assert len(getattr(sentence, column)) == size
    assert "".join(sentence.text.split()) == "".join(sentence.words)
    for word, start in zip(sentence.words, sentence.starts):
        assert word.split() == [word] and sentence.text.startswith(word, start)
    (root,) = (token for token, dep in enumerate(sentence.deps) if dep == "ROOT")
    assert all(0 <= head < size for head in sentence.heads)
    ancestors = sentence.heads
    for _ in range(size.bit_length()):
        ancestors = [ancestors[token] for token in ancestors]
    assert set(ancestors) == {root}
    for before, entity in zip(["", *sentence.entities], sentence.entities):
        assert not entity.startswith("I-") or before[2:] == entity[2:]


@pytest.mark.parametrize("marked", CLEAR)
def test_clear_boundaries(marked):
    assert [sentence.text for sentence in check(marked.replace("|", ""))] == expected(marked)


@pytest.mark.parametrize("marked", CLEAR)
def test_a_stray_boundary_from_the_parser_is_mended(marked):
    tokens = annotate([marked.replace("|", "")])
    for stray in range(1, len(tokens)):
        was, tokens.opens[stray] = tokens.opens[stray], True
        spans = sentence_spans(tokens, 0, len(tokens))
        assert [cut_sentence(tokens, *span, 0).text for span in spans] == expected(marked), tokens.words[
            stray
        ]
        tokens.opens[stray] = was


def split_with_parser_at(marked):
    tokens = annotate([marked.replace("|", "")])
    tokens.opens = [False] * len(tokens)
    tokens.opens[len(annotate([marked.split("|")[0]]))] = True
    return [cut_sentence(tokens, *span, 0).text for span in sentence_spans(tokens, 0, len(tokens))]


@pytest.mark.parametrize(
    "marked",
    [
        "Causes of knee pain |The knee wears out with age.",
        '"But the boat—" |"I know about the boat."',
        "so we looked at the budget last week |then we decided to drop the screen",
        "He moved to the U.S. |She stayed behind.",
    ],
)
def test_the_parser_decides_where_punctuation_does_not(marked):
    assert split_with_parser_at(marked) == expected(marked)


def test_any_stretch_of_tokens_makes_one_tree_with_whole_entities():
    tokens = annotate(["The Bank of New York closed. Yes. Mary Ann Evans, who knew, said nothing."])
    assert any(entity.startswith("I-") for entity in tokens.entities)
    for start in range(len(tokens)):
        for end in range(start + 1, len(tokens) + 1):
            check_sentence(cut_sentence(tokens, start, end, 0))


def test_a_long_sentence_is_cut_at_its_pauses():
    sentences = check("They sold " + "red apples, ripe pears, green figs and plums; " * 100 + "and nuts.")
    assert all(sentence.text.endswith((";", ".")) for sentence in sentences)


def test_unpunctuated_speech_is_not_one_giant_sentence():
    speech = "so i think we should go with the rubber case yeah i agree with that what do you think "
    assert max(len(sentence.words) for sentence in check(speech * 10)) < 100


@pytest.mark.parametrize(
    "text",
    ["word " * 5000, "x" * 100_000, "(" * 5000, "a-" * 3000, ". " * 3000, '" ' * 1000, "Mr. " * 1000],
    ids=lambda text: text[:4],
)
def test_endless_sentences_and_runs(text):
    check(text)


def test_a_huge_paragraph_keeps_its_sentences():
    pair = ["The tide came in over the flats.", "Nobody was there to see it."]
    assert texts(" ".join(pair * 400)) == pair * 400


@pytest.mark.parametrize("text", ["It is so. " * 9000, "so " * 30_000, f"a {'b' * 50_000} c"], ids=len)
def test_pieces_are_bounded_and_lose_nothing(text):
    found = list(pieces(text))
    assert "".join(found) == text.strip()
    assert max(map(len, found)) <= LONGEST_PIECE
    assert max(len(run) for piece in found for run in piece.split()) <= LONGEST_RUN


PARTS = [
    *"\"'“”()[].?!,:-—…\n\t\r\u00a0\u2028",
    " ",
    " ",
    ". ",
    "Mr.",
    "The",
    "cat",
    "said",
    "1",
    "New York",
    "n't",
]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(PARTS), max_size=40).map("".join) | st.text(max_size=40))
def test_any_text_gives_sound_sentences_and_loses_nothing(text):
    check(text)
