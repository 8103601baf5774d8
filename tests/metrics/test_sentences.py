import textwrap

import pytest

import qfsdb
from qfsdb.metrics.sentences import sentence_lines, split_sentences, unwrapped
from tests.metrics.perl_cases import FERRY, PERL_SCORES, TEXTS


@pytest.mark.parametrize(
    "sentences",
    [
        ["Dr. Lane met J. R. Okafor in the U.S. Senate on Jan. 5.", "They paid $3.50, i.e. too much."],
        ['"Why?" she asked.', '"It sank."', "(Nobody knows.)", "So did I.", "Was it late?", "Yes!"],
        ["1. Open the valve (see fig. 2).", "Wait... then close it."],
        ["2.1. Open the valve.", "It holds 2.5.", "Close it."],
        ["Roe et al. (2002) agree.", "So do Poe et al.", "Nobody else does."],
        ["it sank in 1998 .", "12 men drowned ?", "nobody knows ."],
        ["The dam held.[1][2]", "It is old. [3]", "**It leaks.**", "See example.org/a.b for more."],
    ],
)
def test_known_sentences(sentences):
    assert split_sentences(" ".join(sentences)) == sentences


@pytest.mark.parametrize("wrap", [str, lambda text: textwrap.fill(text, 44)])
def test_prose_scores_as_the_perl_script_scores_its_sentences(wrap):
    summary, *references = (wrap(text.replace("\n", " ")) for text in (TEXTS["news"][0], *FERRY))
    scores = qfsdb.rouge(summary, references)
    assert [scores[f"rouge-{each}-pooled"] for each in "lw"] == [PERL_SCORES["news"][each] for each in "lw"]
    assert scores == qfsdb.rouge(*TEXTS["news"])


def test_a_sentence_a_line_is_kept_even_with_a_quotation_of_two():
    text = 'The ferry sank.\nHe said, "Go. Now."\nThey left.\nthey went\nand came back'
    assert sentence_lines(text) == text


def test_splitting_can_be_turned_off():
    texts = "Dogs bark. Cats purr.", "Cats purr. Dogs bark."
    assert qfsdb.rouge(*texts)["rouge-lsum-best"].f1 == 1
    assert qfsdb.rouge(*texts, split_prose=False)["rouge-lsum-best"].f1 == 0.5


def test_the_longest_line_of_an_extract_is_no_wrap():
    lines = ["And someone said something in the middle ,", "How many overlaps ?"]
    assert list(unwrapped("\n".join(lines)).values()) == lines
