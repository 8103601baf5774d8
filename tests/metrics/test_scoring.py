import sys

import pytest

import qfsdb


def test_a_list_of_sentences_is_cut_and_scored_like_lines():
    scores = qfsdb.rouge(["The children", "went home today"], "A child goes home", words=4, metrics="rouge-2")
    assert scores["rouge-2"].recall == 0.66667


def test_another_script_is_no_quiet_zero():
    with pytest.warns(UserWarning, match="Latin"):
        assert qfsdb.rouge("你好", ["你好"])["rouge-1"].f1 == 0


def test_the_default_metrics_are_those_that_the_inputs_allow():
    assert list(qfsdb.score("Ships sank.", documents="Ships sank.")) == ["support"]
    scores = qfsdb.score("Ships sank. It rained.", references="Ships sank.", words=2)
    assert scores["content"]["f1"] == scores["rouge-2"]["f1"] == 1


def test_a_member_of_a_family_with_parameters():
    scores = qfsdb.score("Ships sank", {"rouge-1": {"stemming": False}}, references="Ship sank")
    assert scores == {"rouge-1": {"recall": 0.5, "precision": 0.5, "f1": 0.5}}


@pytest.mark.parametrize(
    ("inputs", "message"),
    [
        ({}, "nothing to score against"),
        ({"metrics": "contents"}, "known: rouge, content"),
        ({"metrics": "content", "references": [" "]}, "content needs references or units"),
        ({"metrics": "citation"}, "citation needs documents"),
        (
            {"metrics": lambda summary, references, documents: 1, "references": "Ships sank."},
            "needs documents and references",
        ),
        ({"metrics": [lambda summary: 1, lambda summary: 2]}, "Two metrics are called"),
        ({"references": [["nested"]]}, "references must be a string or a list of strings"),
        ({"units": [{"text": "A fact.", "weight": float("nan")}]}, "above 0"),
        ({"units": [{"label": "A fact."}]}, 'dicts with a "text"'),
        ({"documents": "Ships sank.", "evidence": "Planes flew."}, "not in the documents"),
    ],
)
def test_bad_calls_say_why(inputs, message):
    with pytest.raises(qfsdb.QfsdbError, match=message):
        qfsdb.score("Ships sank.", **inputs)


@pytest.mark.parametrize("metric", ["content-nli", "support-nli", "bertscore"])
def test_without_the_extra_the_error_gives_the_command(metric, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(qfsdb.QfsdbError, match=r"qfsdb\[models\].*pip install"):
        qfsdb.score("Ships sank.", metric, references="Ships sank.", documents="Ships sank.")


def test_a_plain_function_is_a_metric():
    def ratio(summary, references, scale=1):
        return scale * len(summary) / len(references[0])

    assert qfsdb.score("ab", {ratio: {"scale": 3}}, references="abcd") == {"ratio": {"value": 1.5}}
