"""Chat models in experiments: what is stored, and what is never paid for twice."""

import json
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import qfsdb
from qfsdb.base.errors import EndpointError, UsageError
from qfsdb.report.inventory import retry
from qfsdb.store import housekeeping
from tests.chat.conftest import stub  # noqa: F401
from tests.chat.stub import KEY, completion, error
from tests.product.support import QFSDB, background, rows, value, wait_until, write, write_lines

# ruff: noqa: F811

RIVERS = ("Arno", "Brent", "Calder", "Derwent")


@pytest.fixture
def rivers(database, tmp_path):
    topics = [
        {
            "id": name,
            "question": f"Why did the {name} flood?",
            "documents": [
                f"Heavy rain fell on the hills above the {name} for six days in March.",
                f"The old dam on the {name} gave way on the seventh day of the storm.",
            ],
            "references": [f"Six days of rain broke the dam on the {name}."],
        }
        for name in RIVERS
    ]
    qfsdb.ingest(path := write_lines(tmp_path / "rivers.jsonl", topics))
    return path


def experiment(folder, parameters="", metrics="[]", more=""):
    system = f'[[systems]]\nsummarizer = "llm"\nparameters = {{ model = "m"{parameters} }}'
    return write(folder / "own.toml", f"metrics = {metrics}\n{system}\n{more}")


def test_a_grid_is_paid_for_once_through_deletion_and_reclaiming(rivers, stub, run, tmp_path, monkeypatch):
    prompt = write(tmp_path / "own.txt", "Be brief.")
    grid = ', prompt = ["default", "own.txt"], context = ["all", "lead"], context_words = 15'
    path = experiment(tmp_path, grid, '["citation"]')
    stub.answer = lambda body: "The dam gave way [2]."
    guess = run(path, dry_run=True).cost
    assert (guess.calls, stub.bodies) == (16, [])
    assert not run(path).failures
    assert 0.7 < guess.prompt_tokens / (sum(len(json.dumps(b["messages"])) for b in stub.bodies) / 4) < 1.3

    cited = """select l.text, s.text, l.citations
               from summary_sentences l left join sentence_texts s using (sentence_id)
               where system = %s and l.topic = 'Arno'"""
    source = "The old dam on the Arno gave way on the seventh day of the storm."
    assert rows(cited, "llm[prompt=default,context=all]") == [("The dam gave way.", source, ["2"])]
    assert rows(cited, "llm[prompt=default,context=lead]") == [("The dam gave way.", None, ["2"])]
    assert rows("select count(*), sum(completion_tokens) from llm_usage") == [(16, 16 * 7)]
    assert sorted(rows("select prompt from llm_calls")) == sorted((each,) for each in stub.prompts)

    def erase(with_replies):
        with qfsdb.Workbench().connect() as connection:
            housekeeping.delete_collection(connection, "rivers")
            housekeeping.reclaim(connection, with_replies)

    erase(False)
    assert value("select count(*) from jobs") == 0
    qfsdb.ingest(rivers)
    with monkeypatch.context() as offline:
        offline.delenv("OPENAI_BASE_URL")
        again = run(path)
    assert again.computed["summarize"] == 20
    assert "the replies for the model m are those of stub-1" in again.notes
    prompt.write_text("Be very brief.")
    assert run(path, dry_run=True).cost.calls == 8
    run(path)
    assert len(stub.bodies) == 24
    erase(True)
    assert value("select count(*) from llm_calls") == 0


def test_a_killed_run_asks_only_for_what_is_not_stored_and_no_worker_has_the_key(
    rivers, stub, run, tmp_path, monkeypatch
):
    monkeypatch.setenv("QFSDB_CHAT_REQUESTS", "3")
    path, answered = experiment(tmp_path, ", samples = 3"), threading.Semaphore(5)
    stub.answer = lambda body: (
        f"It rained {KEY} [1]." if answered.acquire(blocking=False) else stub.hang(body)
    )
    with background([*QFSDB, "jobs", "run", path, "--workers", 1], stderr=subprocess.DEVNULL) as runner:
        wait_until(lambda: len(stub.bodies) == 8)
        environments = [each.environ() for each in runner.children()]
    assert environments and not any(KEY in str(each) for each in environments)
    assert stub.most_in_flight <= 3
    assert value("select count(*) from llm_calls") == 5
    assert run(path, dry_run=True).cost.calls == 7
    stub.answer = lambda body: "It rained [1]."
    assert not run(path).failures
    assert len(stub.bodies) == 8 + 7
    assert value("select count(*) from summary_texts") == 12
    assert value("select count(*) from llm_calls c where c::text like %s", f"%{KEY}%") == 0


def test_waiting_jobs_share_one_worker_and_two_runs_share_their_replies(rivers, stub, run, tmp_path):
    path = experiment(tmp_path, ", samples = 4", more='[[systems]]\nsummarizer = "lead"')
    released = threading.Event()
    stub.answer = lambda body: released.wait(60) and "It rained [1]."
    with ThreadPoolExecutor() as threads:
        both = [threads.submit(run, path) for _ in range(2)]
        wait_until(lambda: stub.in_flight >= 16 and value("select count(*) from summary_texts") == 4)
        released.set()
    assert [each.result().failures for each in both] == [(), ()]
    assert len(stub.bodies) == 16


def test_a_wrong_key_stops_the_run_and_fails_no_job(rivers, stub, run, tmp_path):
    with pytest.raises(UsageError, match="--model"):
        run("llm")
    with pytest.raises(UsageError, match="has none such"):
        run(experiment(tmp_path), model="other")
    stub.answer_in_turn(error(401, f"Wrong key {KEY}"))
    with pytest.raises(EndpointError, match="refused the key"):
        run(experiment(tmp_path))
    assert value("select count(*) from job_states where state = 'failed'") == 0


def test_each_topic_records_what_became_of_its_request(rivers, stub, run, tmp_path):
    fates = [
        completion("It rained for", "length"),
        completion(""),
        completion(None, refusal="No."),
        error(400, "This model's maximum context length is 10 tokens."),
    ]
    stub.answer = lambda body: next(fate for name, fate in zip(RIVERS, fates) if name in str(body))
    report = run(experiment(tmp_path))
    (failure,) = report.failures
    assert "Derwent" in failure.label and 'context = "answer"' in failure.error
    stored = rows("select text, metadata ->> 'outcome' from summary_texts order by topic")
    assert stored == [("It rained for", "cut off"), ("", "empty"), ("", "refused")]
    assert "rivers: the model refused (llm; on Calder)" in report.notes


def test_an_unreadable_verdict_is_a_failed_job_that_a_retry_asks_again(rivers, stub, run, tmp_path):
    run(write(tmp_path / "own.toml", 'metrics = []\n[[systems]]\nsummarizer = "lead"'))
    rubric = write(tmp_path / "rubric.txt", "clarity: Is it clear?\n")
    stub.answer = lambda body: "Quite good." if "Arno" in str(body) else '{"clarity": 4}'

    def score(**options):
        return qfsdb.evaluate("judge", parameters={"model": "m", "rubric": str(rubric)}, **options)

    assert score(dry_run=True).cost.calls == 4
    (failure,) = score().failures
    assert "Quite good." in failure.error
    marks = "select topic, value from scores where (metric, statistic) = ('judge', 'clarity') order by 1"
    assert rows(marks) == [(name, 4) for name in RIVERS[1:]]
    stub.answer = lambda body: '{"clarity": 2}'
    retry(qfsdb.Workbench())
    assert not score().failures
    assert rows(marks)[0] == ("Arno", 2)
    assert rows("select count(*), count(rejected) from llm_calls") == [(5, 1)] and len(stub.bodies) == 5


def test_a_model_that_picks_the_passages_counts_in_the_usage(rivers, stub, run, tmp_path):
    notes = (
        '[[systems]]\nname = "notes"\nsummarizer = "llm"\nparameters = { model = "small", prompt = "facts" }'
    )
    stub.answer = lambda body: "The dam broke [2]." if body["model"] == "small" else "It broke [1]."
    run(experiment(tmp_path, ', context = "notes"', more=notes))
    assert rows("select distinct system, calls from llm_usage order by 1") == [("llm", 2), ("notes", 1)]
    cited = "select s.text from summary_sentences l join sentence_texts s using (sentence_id) where system = 'llm'"
    assert [text[:11] for (text,) in rows(cited)] == ["The old dam"] * 4


def test_a_prompt_that_never_repeats_is_not_paid_for_without_end(rivers, stub, run, tmp_path):
    plugin = """
import uuid
from qfsdb.backends.chat.asking import ask
from qfsdb.backends.chat.values import Request

def restless(question):
    return ask([Request("m", str(uuid.uuid4()))], lambda request, reply: reply.answer)
"""
    write(tmp_path / "restless.py", plugin)
    own = '[plugins]\nsummarizers = { r = "restless:restless" }\n[[systems]]\nsummarizer = "r"'
    report = run(write(tmp_path / "own.toml", f"metrics = []\n{own}"))
    assert ["different each time" in each.error for each in report.failures] == [True] * 4
    assert len(stub.bodies) == 4


def test_a_chosen_prompt_has_the_usage_of_its_winner(database, stub, run, tmp_path):
    texts = ("Rain broke the dam.", "Frost broke the vines.", "Ice broke a pier.")
    topics = [
        {"id": text[:4], "question": "What broke?", "documents": [text], "references": [text]}
        for text in texts
    ]
    qfsdb.ingest(write_lines(tmp_path / "three.jsonl", topics))
    stub.answer = lambda body: "It broke." if "List the" in str(body) else "Nobody knows."
    assert not run(
        experiment(tmp_path, ', prompt = ["default", "facts"]', more='select = "rouge-1"')
    ).failures
    used = "select reply from llm_usage join llm_calls on call_id = any(call_ids)"
    assert rows(used) == [("It broke.",)] * 3
