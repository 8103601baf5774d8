"""Rate limits, hangs and broken replies, against a stub."""

import logging
import threading
import time
import traceback
from email.utils import formatdate

import pytest

from qfsdb.backends.chat.asking import OwnReplies, ask, doubts, replying_from
from qfsdb.backends.chat.values import Request
from qfsdb.base.errors import EndpointError, ReplyError
from tests.chat.stub import KEY, Response, completion, error, serving


def replies(*prompts, **settings):
    return ask([Request("m", prompt, **settings) for prompt in prompts], lambda request, reply: reply)


def test_one_limit_holds_and_is_reached(stub, monkeypatch):
    monkeypatch.setenv("QFSDB_CHAT_REQUESTS", "5")
    together = threading.Barrier(5, timeout=20)
    stub.answer = lambda body: (together.wait(), body["messages"][0]["content"])[1]
    prompts = [f"prompt {number}" for number in range(20)]
    assert [each.text for each in replies(*prompts)] == prompts
    assert stub.most_in_flight == 5
    assert stub.keys == {f"Bearer {KEY}"}


def test_a_request_is_sent_once_and_each_sample_apart(stub):
    with replying_from(OwnReplies()):
        replies("same", "same")
        replies("same")
        assert len(stub.bodies) == 1
        replies("same", sample=2)
    assert len(stub.bodies) == 2


@pytest.mark.parametrize("header", ["seconds", "milliseconds", "date"])
def test_retry_after_holds_back_every_request(stub, monkeypatch, header):
    monkeypatch.setenv("QFSDB_CHAT_REQUESTS", "2")
    both, allowed = threading.Barrier(2, timeout=20), []

    def answer(body):
        if len(stub.bodies) > 2:
            return "in time" if time.time() >= allowed[0] else "too soon"
        if both.wait():
            time.sleep(0.2)  # its slot comes free while the other waits
            return "in time"
        allowed.append(int(time.time() + 1.5) if header == "date" else time.time() + 0.5)
        asked = {
            "seconds": ("Retry-After", "0.5"),
            "milliseconds": ("Retry-After-Ms", "500"),
            "date": ("Retry-After", formatdate(allowed[0], usegmt=True)),
        }
        return error(429, "slow down", [asked[header]])

    stub.answer = answer
    assert [each.text for each in replies("a", "b", "c")] == ["in time"] * 3


@pytest.mark.parametrize(
    "fault",
    [
        error(429, "slow down"),
        error(503, "loading the model"),
        None,
        Response(200, b"<html>a gateway</html>"),
        Response(200, {"choices": []}),
        Response(200, {"error": {"message": "upstream failed"}}),
        completion(12),
    ],
)
def test_a_passing_fault_is_tried_again(stub, fault):
    stub.answer_in_turn(fault, fault, "fine")
    assert replies("a")[0].text == "fine"


def test_a_lasting_fault_fails_its_request_alone(stub):
    stub.answer = lambda body: error(500, "crashed") if body["messages"][0]["content"] == "bad" else "fine"
    with replying_from(OwnReplies()):
        with pytest.raises(ReplyError, match=r"HTTP 500: crashed.*tried 5 times"):
            replies("bad", "good")
        assert replies("good")[0].text == "fine"
    assert stub.prompts.count("good") == 1


def test_a_hang_ends_but_a_queue_does_not(stub, monkeypatch):
    monkeypatch.setenv("QFSDB_CHAT_TIMEOUT", "0.7")
    turn = threading.Lock()

    def one_by_one(body):
        with turn:
            time.sleep(0.1)
        return "fine"

    stub.answer = one_by_one
    assert len(replies(*"abcdefghij")) == len(stub.bodies) == 10
    monkeypatch.setenv("QFSDB_CHAT_TIMEOUT", "0.1")
    stub.answer = stub.hang
    with pytest.raises(ReplyError, match=r"silent for 0\.1 s"):
        replies("k")


@pytest.mark.parametrize(
    ("fault", "said"),
    [
        (
            error(401, f"Incorrect API key provided: {KEY}, or sk-test-***7e."),
            "refused the key.*OPENAI_API_KEY",
        ),
        (error(404, "The model `m` does not exist."), "does not serve the model 'm'"),
        (error(400, "m is not a valid model ID"), "does not serve the model 'm'"),
        (error(429, "You exceeded your quota.", code="insufficient_quota"), "no credit"),
        (error(429, "Daily limit.", [("Retry-After", "86400")]), "86,400 s"),
        (error(400, "Only the default (1) is supported.", param="temperature"), "this temperature"),
    ],
)
def test_what_no_request_can_survive_stops_them_all(stub, monkeypatch, caplog, fault, said):
    monkeypatch.setenv("QFSDB_CHAT_REQUESTS", "1")
    caplog.set_level(logging.DEBUG)
    stub.answer_in_turn(fault)
    with pytest.raises(EndpointError, match=said) as raised:
        replies("a", "b", "c")
    assert len(stub.bodies) == 1
    assert "sk-test" not in "".join(traceback.format_exception(raised.value)) + caplog.text


@pytest.mark.parametrize(
    ("name", "value", "said"),
    [
        ("OPENAI_BASE_URL", "", "set OPENAI_BASE_URL"),
        ("OPENAI_BASE_URL", "127.0.0.1:80/v1", "not a URL"),
        ("OPENAI_API_KEY", "sk-test\nmore", "OPENAI_API_KEY holds"),
        ("QFSDB_CHAT_REQUESTS", "0", "above 0"),
    ],
)
def test_a_bad_setting_sends_nothing(stub, monkeypatch, name, value, said):
    monkeypatch.setenv(name, value)
    with pytest.raises(EndpointError, match=said):
        replies("a")
    assert not stub.bodies


def test_a_server_that_is_down_is_named_without_its_password(stub, monkeypatch):
    with serving() as gone:
        place = gone.url.removeprefix("http://")
    monkeypatch.setenv("OPENAI_BASE_URL", f"http://me:secret@{place}")
    with pytest.raises(EndpointError, match=f"cannot reach http://{place}"):
        replies("a")


def test_neither_a_redirect_nor_a_proxy_takes_the_text_elsewhere(stub, monkeypatch):
    with serving() as other:
        monkeypatch.setenv("http_proxy", other.url.removesuffix("/v1"))
        monkeypatch.setenv("no_proxy", "")
        stub.answer_in_turn(error(307, "moved", [("Location", f"{other.url}/chat/completions")]))
        with pytest.raises(EndpointError, match="HTTP 307"):
            replies("a")
        assert not other.bodies


@pytest.mark.parametrize(
    ("response", "outcome", "answer"),
    [
        (completion("Half a sen", "length"), "cut off", "Half a sen"),
        (completion(" \n"), "empty", ""),
        (completion(None, refusal="I cannot."), "refused", ""),
        (completion("Some", "content_filter"), "refused", ""),
        (error(400, "Filtered.", code="content_filter"), "refused", ""),
        (completion("<think>Hm.</think> Yes."), "complete", "Yes."),
        (completion(f"a\0b\ud800 {KEY}"), "complete", "ab\ufffd [key]"),
    ],
)
def test_each_outcome_is_recorded(stub, response, outcome, answer):
    stub.answer_in_turn(response)
    (reply,) = replies("a")
    assert (reply.outcome, reply.answer, len(stub.bodies)) == (outcome, answer, 1)


@pytest.mark.parametrize(
    "response",
    [
        error(400, "This model's maximum context length is 4096 tokens."),
        error(500, "the request exceeds the available context size"),
        error(429, "Request too large for m on tokens per min"),
        completion("It read only the end.", prompt_tokens=2050),
        completion("It read most.", prompt_tokens=4096),
    ],
)
def test_a_prompt_that_does_not_fit_fails_with_the_cure_and_can_be_retried(stub, response):
    stub.answer_in_turn(response, "It read it all.")
    with replying_from(OwnReplies()):
        with pytest.raises(ReplyError, match="larger context"):
            replies("word " * 4500)
        assert replies("word " * 4500)[0].text == "It read it all."


def test_a_count_that_hints_at_a_cut_is_told(stub):
    for tokens, is_doubted in ((4096, True), (4095, True), (100, True), (4200, False), (None, False)):
        stub.answer_in_turn(completion("Yes.", prompt_tokens=tokens))
        assert bool(ask([Request("m", "word " * 4000)], doubts)[0]) == is_doubted


def test_a_reasoning_model_is_given_room_unless_the_user_set_the_limit(stub):
    stub.answer = lambda body: (
        completion("", "length", reasoning_content="Hm") if "max_tokens" in body else "Yes."
    )
    assert replies("a", room=50)[0].text == "Yes."
    assert replies("a", max_tokens=60)[0].outcome == "cut off"
    assert [body.get("max_tokens") for body in stub.bodies] == [50, None, 60]


def test_options_that_a_server_refuses_are_replaced(stub):
    stub.answer_in_turn(
        error(
            400,
            "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.",
            param="max_tokens",
        ),
        error(400, "response_format json_schema is not supported"),
        "{}",
    )
    replies("a", max_tokens=60, schema={"type": "object"})
    assert stub.bodies[-1].keys() == {"model", "messages", "max_completion_tokens"}
