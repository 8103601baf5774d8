import json

import pytest

import qfsdb
from qfsdb.backends.chat.asking import OwnReplies, replying_from
from qfsdb.base.errors import ReplyError, UsageError
from tests.chat.stub import completion

RUBRIC = "Clarity: Is it clear?\nfocus: Does it keep\n  to the question?"


def judged(parameters=(), **inputs):
    metrics = {"judge": {"model": "m", "rubric": RUBRIC, **dict(parameters)}}
    return qfsdb.score("The dam held.", metrics, question="Did it hold?", **inputs)["judge"]


@pytest.mark.parametrize(
    "reply",
    [
        '{"reasoning": "Fine.", "clarity": 5, "focus": 2}',
        'Here {you go}:\n```json\n{"Focus": "2", "clarity": 5.0, "reasoning": "a\nb"}\n```',
        '<think>{"clarity": 1, "focus": 1}</think>{"clarity": 5, "focus": 2}',
    ],
)
def test_marks_are_a_statistic_each(stub, reply):
    stub.answer_in_turn(reply)
    assert judged() == {"clarity": 5, "focus": 2}
    schema = stub.bodies[0]["response_format"]["json_schema"]["schema"]
    assert schema["required"] == ["reasoning", "clarity", "focus"]
    assert "focus: Does it keep to the question?" in stub.prompts[0]


@pytest.mark.parametrize(
    "reply",
    [
        "Clarity: 4, focus: 4",
        "",
        '{"clarity": 4}',
        '{"clarity": 4, "focus": 0}',
        '{"clarity": 4, "focus": 3.5}',
        '{"clarity": 4, "focus": NaN}',
        '{"clarity": 4, "focus": null}',
        '{"clarity": 4, "focus": true}',
        '{"clarity": 4, "focus": 2, "focus": 5}',
        'It says {"clarity": 5, "focus": 5}, but I give {"clarity": 1, "focus": 1}',
        '{"a":' * 5000,
        completion('{"clarity": 4, "focus": 4}', "length"),
        completion(None, refusal="No."),
    ],
    ids=lambda reply: str(reply)[:40],
)
def test_an_unreadable_reply_gives_no_score_and_the_next_try_gets_a_new_one(stub, reply):
    stub.answer_in_turn(reply, '{"clarity": 1, "focus": 3}')
    with replying_from(OwnReplies()):
        with pytest.raises(ReplyError, match="cannot be read"):
            judged()
        assert judged() == judged() == {"clarity": 1, "focus": 3}
    first, second = stub.prompts
    assert second.startswith(first) and second != first


def test_recall_weighs_each_units_coverage(stub):
    def answer(body):
        units = body["messages"][-1]["content"].partition("<units>\n")[2].partition("\n</units>")[0]
        return json.dumps({line.split(".")[0]: line.split()[1] for line in units.split("\n")})

    stub.answer = answer
    units = [{"text": f"no {n}"} for n in range(34)] + [
        {"text": "yes", "weight": 4},
        {"text": "partly", "weight": 2},
    ]
    scores = judged({"rubric": "units"}, units=units)
    assert scores == {"recall": 5 / 40}
    assert [unit.value for unit in scores.units[-3:]] == [0, 1, 0.5]
    assert judged({"rubric": "units"}, references=["yes it held. No it fell."]) == {"recall": 0.5}


@pytest.mark.parametrize(
    ("against", "documents", "shown"),
    [
        ("auto", "DOC", "DOC"),
        ("auto", (), "REF"),
        ("references", "DOC", "REF"),
        ("both", "DOC", "DOC REF"),
        ("nothing", "DOC", ""),
    ],
)
def test_the_judge_sees_what_it_is_told_to(stub, against, documents, shown):
    stub.answer_in_turn('{"clarity": 1, "focus": 3}')
    judged({"against": against}, documents=documents, references="REF")
    assert [each for each in ("DOC", "REF") if each in stub.prompts[0]] == shown.split()


@pytest.mark.parametrize(
    "parameters", [{"rubric": "Be fair"}, {"rubric": "a: b\nA: c"}, {"rubric": "units"}, {"model": ""}]
)
def test_a_mistake_sends_nothing(stub, parameters):
    with pytest.raises(UsageError):
        judged(parameters)
    assert not stub.bodies
