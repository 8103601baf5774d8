import random

import pytest

import qfsdb
from qfsdb.metrics.units import clauses
from qfsdb.text.parser import parse
from tests.metrics.perl_cases import FERRY
from tests.metrics.stories import REPORT, WEATHER


def content(summary, **inputs):
    return qfsdb.score(summary, "content", **inputs)["content"]


def test_one_units_recall_is_how_far_it_is_covered():
    recalls = [
        content(summary, units="Captain Okafor blamed a faulty chart.")["recall"]
        for summary in (REPORT, "Okafor blames the chart.", "Okafor spoke.", WEATHER)
    ]
    assert recalls == sorted(set(recalls), reverse=True)
    assert (recalls[0], recalls[-1]) == (1, 0)


@pytest.mark.parametrize("unit", ["The hull was damaged.", "It carried 312 passengers."])
def test_a_contradicted_unit_is_not_covered(unit):
    assert content(REPORT, units=unit)["recall"] < 0.5


def test_recall_is_the_weight_covered_and_precision_what_is_backed():
    units = [{"text": "Nobody was hurt.", "weight": 3}, "Penguins nest on ice."]
    scores = content("Fog covered everything.\nNobody was hurt.", units=units)
    assert scores == pytest.approx({"recall": 3 / 4, "precision": 1 / 3, "f1": 6 / 13})
    assert [(each.kind, each.value, each.line) for each in scores.units] == [
        ("unit", 1, 1),
        ("unit", 0, None),
        ("statement", 0, 0),
        ("statement", 1, 1),
    ]


def test_a_unit_weighs_as_many_references_as_hold_it():
    references = [
        "The ferry ran aground. Repairs cost millions.",
        "A ferry ran aground on Tuesday.",
        "Fog covered the strait. The ferry was run aground.",
    ]
    scores = content("The ferry ran aground.", references=references)
    assert sorted((each.weight, each.value) for each in scores.units if each.kind == "unit") == [
        (1, 0),
        (1, 0),
        (3, 1),
    ]
    assert scores["recall"] == pytest.approx(3 / 5)


def test_a_clause_is_not_joined_to_one_that_only_lies_near_its_words():
    references = [
        "The mayor was jailed for six years.",
        "Six roads are shut. Old bridges need painting every year. Voters blamed the mayor.",
    ]
    scores = content("Old bridges need painting every year.", references=references)
    assert [each.text for each in scores.units if each.kind == "unit" and each.value > 0.5] == [
        "Old bridges need painting every year."
    ]


def test_the_topics_units_come_before_its_references():
    assert content(WEATHER, references=REPORT, units="Fishermen stayed in the harbour.")["recall"] == 1


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("The ferry ran aground and sank.", ["The ferry ran aground and sank."]),
        (
            "The old captain blamed a faulty chart and sued the harbour board for damages.",
            ["The old captain blamed a faulty chart", "The old captain sued the harbour board for damages"],
        ),
        (
            "Police questioned the pilot, who had ignored two radio warnings.",
            ["Police questioned the pilot", "the pilot had ignored two radio warnings"],
        ),
    ],
)
def test_clauses_stand_alone(sentence, expected):
    assert clauses(*parse(sentence)) == expected


def test_a_reference_has_all_its_own_content():
    for reference in (REPORT, *FERRY):
        scores = content(reference, references=reference)
        assert scores["precision"] == 1
        assert scores["recall"] > 0.97


def test_any_text_scores_between_0_and_1():
    rng = random.Random(0)
    oddities = "\n . , : ( - * [1] not 1e9 ٣ ² million twenty one -5 A.B. 's ß 你好 ' %"
    pieces = [*REPORT.split(), *oddities.split(" ")]

    def text():
        return " ".join(rng.choices(pieces, k=rng.randint(0, 30)))

    for _ in range(100):
        inputs = {"references": [text(), text(), "."], "documents": [text(), text(), "."]}
        scores = qfsdb.score(f"{text()} [2]", ["content", "support", "citation"], **inputs)
        assert all(0 <= value <= 1 for each in scores.values() for value in each.values())
