"""Ingest, run, query."""

import json
import subprocess
import sys
from itertools import product

import pytest

import qfsdb
from qfsdb.base.errors import InputError, UsageError
from qfsdb.metrics.rouge.names import METRICS
from qfsdb.resources.shipped import shipped
from tests.product.support import cli, demo_topics, done_jobs, rows, value, write, write_lines

DEFAULT = {
    "lead",
    "random",
    "query-cosine",
    "biased-lexrank",
    "essk+svm",
    "tree-distance",
    "coverage",
    "oracle",
    "human",
}
SUMMARIES = "select system, collection, topic, text from summary_texts where experiment = %s order by 1, 2, 3"


def svm(path, extra=""):
    return write(
        path / "mine.toml", f'[[systems]]\nmeasure = "essk"\nlearner = "svm"\nfeatures = ["surface"]\n{extra}'
    )


def test_the_demo_prints_every_system_of_default(demo, demo_output):
    assert {line.split()[0] for line in demo_output.splitlines() if "  0." in line} == DEFAULT
    assert "seepage had eroded its clay core" in demo_output
    f1 = dict(rows("select system, f1 from results where metric = 'rouge-2' and experiment = 'default'"))
    assert f1["oracle"] > f1["coverage"] > max(f1["lead"], f1["random"])
    assert value("select max(words) from summary_texts") <= 250
    scored = rows("select system, metric from results where experiment = 'default'")
    assert set(scored) == set(product(DEFAULT, (*METRICS, "content", "support")))


def test_stored_scores_are_those_of_the_stored_text(demo):
    text = value("select text from summary_texts where system = 'essk+svm' and topic = 'D0703B'")
    references = [body for (body,) in rows("select text from reference_texts where topic = 'D0703B'")]
    stored = rows(
        "select metric, recall, precision, f1 from topic_results where system = 'essk+svm' and topic = 'D0703B'"
    )
    scores = {metric: score for metric, *score in stored}
    for metric, score in qfsdb.rouge(text, references).items():
        assert scores[metric] == pytest.approx(score)
    content = qfsdb.score(text, metrics=["content"], references=references)["content"]
    assert scores["content"] == pytest.approx(list(content.values()), abs=1e-6)


def test_labels_in_sql_follow_from_pair_scores_in_sql(demo):
    worst, compared = rows(
        """with best as (
               select p.topic, p.sentence_id, r.author, max(p.score) as score
               from pair_scores p join reference_sentences r on r.sentence_id = p.other_id and r.topic = p.topic
               where measure = 'essk' group by 1, 2, 3
           ), means as (select topic, sentence_id, avg(score) as score from best group by 1, 2)
           select max(abs(m.score - l.score)), count(*) from means m
           join sentence_labels l using (topic, sentence_id)"""
    )[0]
    assert worst < 1e-6
    assert compared == value("select count(*) from sentence_texts")


def test_features_and_tokens_line_up_with_their_sentences(demo):
    assert not rows(
        """select sentence_id from sentence_features f where feature = 'NE' and (value > 0) <> exists (
               select from sentence_tokens t where t.sentence_id = f.sentence_id and entity is not null)"""
    )
    assert value("select count(*) from sentence_features where feature = 'NE' and value > 0") > 100
    assert not rows(
        """select sentence_id from sentence_tokens
           join sentence_texts s using (sentence_id, collection, topic, document)
           group by sentence_id, s.text
           having string_agg(word, '' order by sentence_tokens.position) <> replace(s.text, ' ', '')"""
    )


def test_every_view_is_described_and_the_demo_fills_most(demo):
    views = rows(
        """select relname, obj_description(oid) from pg_class
           where relkind = 'v' and relnamespace = 'public'::regnamespace"""
    )
    assert all(comment for _, comment in views)
    empty = {name for name, _ in views if not rows(f"select 1 from {name} limit 1")}
    assert empty <= {
        *("reference_structures", "grid_choices", "unit_texts", "evidence_texts", "llm_calls", "llm_usage"),
        *("unfinished_runs", "unfinished_evaluations"),
    }


def test_a_second_run_computes_nothing_and_loads_no_large_library(demo):
    before = rows("select * from job_states order by 1")
    script = """import qfsdb, sys
print(qfsdb.run().computed, {'numba', 'scipy', 'sklearn', 'spacy', 'distributed', 'onnxruntime'} & set(sys.modules))"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "{} set()\n"
    assert rows("select * from job_states order by 1") == before


@pytest.mark.parametrize(
    ("change", "stages"),
    [
        ("min_words = 12", {"summarize", "evaluate"}),
        ("C = 1", {"train", "summarize", "evaluate"}),
        ("decay = 0.3", {"pairs", "labels", "train", "summarize", "evaluate"}),
    ],
)
def test_a_changed_parameter_recomputes_only_what_depends_on_it(demo, run, tmp_path, change, stages):
    assert set(run(svm(tmp_path)).computed) == {"train", "summarize", "evaluate"}
    report = run(svm(tmp_path, f"[systems.parameters]\n{change}"))
    assert set(report.computed) == stages
    assert any("replaced the earlier results of essk+svm" in note for note in report.notes)
    (parameters,) = rows("select parameters from results where experiment = 'mine' and metric = 'rouge-2'")
    name, _, given = change.split()
    assert parameters[0][name] == float(given)
    assert run(svm(tmp_path)).computed == {}


def test_another_name_keeps_both_runs_and_an_ambiguous_system_is_refused(demo, run, tmp_path):
    experiment = write(tmp_path / "leads.toml", '[[systems]]\nsummarizer = "lead"')
    assert run(experiment).computed == {}
    run(experiment, words=50, name="short")
    limits = rows(
        "select experiment, word_limit from results where system = 'lead' and metric = 'rouge-1' order by 1"
    )
    assert limits == [("default", 250), ("leads", 250), ("short", 50)]
    with pytest.raises(UsageError, match="short"):
        qfsdb.compare(["lead", "random"])
    assert qfsdb.compare(["short/lead", "default/lead"], statistic="recall")[1]["wins"] == 6


def test_a_dry_run_changes_nothing(database, run, tmp_path):
    qfsdb.ingest(shipped("demo"), name="demo")
    assert run(svm(tmp_path), dry_run=True).computed["train"] == 5
    assert value("select count(*) from jobs") == value("select count(*) from bindings") == 0


def test_summaries_are_the_same_with_one_worker_or_two(demo, server, run):
    with_two_workers = rows(SUMMARIES, "default")
    server.reset("with_schema")
    qfsdb.ingest(shipped("demo"), name="demo")
    run()
    assert rows(SUMMARIES, "default") == with_two_workers != []


@pytest.mark.parametrize("experiment", ["default", "annotation-grid"])
def test_a_topics_references_do_not_reach_its_summary(demo, run, tmp_path, experiment):
    topics = demo_topics()
    qfsdb.ingest(write_lines(tmp_path / "a.jsonl", topics[:3]), name="three", words=60)
    run(experiment, test="three")
    query = """select system, sees_references, text from summary_texts
               where experiment = %s and collection = 'three' and topic = %s"""
    before = rows(query, experiment, topics[0]["id"])
    topics[0]["references"] = [document["text"] for document in topics[0]["documents"][-2:]]
    qfsdb.ingest(write_lines(tmp_path / "a.jsonl", topics[:3]), name="three", replace=True)
    assert not run(experiment, test="three").failures
    changed = set(rows(query, experiment, topics[0]["id"])) - set(before)
    assert {system for system, _, _ in changed} == {
        "oracle" if experiment == "default" else "harmonic-transductive"
    }
    assert len(before) == (8 if experiment == "default" else 34)


def test_training_topics_that_share_documents_with_the_test_are_left_out(demo, run, tmp_path):
    first, second = demo_topics()[:2]
    first["documents"].append(second["documents"][0] | {"id": "copy"})
    qfsdb.ingest(write_lines(tmp_path / "later.jsonl", [first | {"references": []}]))
    report = run(svm(tmp_path), train="demo", test="later")
    assert any("left out 2 training topics" in note for note in report.notes)
    assert value("select training_topics from fitted_models where collection = 'later'") == [
        f"demo/{topic['id']}" for topic in demo_topics()[2:]
    ]
    assert value("select count(*) from summary_texts where collection = 'later'") == 1


def test_a_stored_model_serves_a_collection_ingested_later(demo, run, tmp_path):
    for name in ("one", "two"):
        text = f"The {name} ferry to the island was cancelled for a week after the storm broke the pier."
        qfsdb.ingest(
            write_lines(tmp_path / f"{name}.jsonl", [{"id": "t", "question": "Why?", "documents": [text]}])
        )
    assert run(svm(tmp_path), train="demo", test="one").computed["train"] == 1
    assert "train" not in run(svm(tmp_path), train="demo", test="two").computed
    with pytest.raises(UsageError, match="no references"):
        run(svm(tmp_path), train="one", test="two")


def test_topics_that_share_documents_share_a_fold_and_a_parse(demo, run, tmp_path):
    topics = demo_topics()[:3]
    twins = [topic | {"id": f"{topic['id']}-twin", "question": "Who paid?"} for topic in topics]
    qfsdb.ingest(write_lines(tmp_path / "twins.jsonl", topics + twins))
    report = run(svm(tmp_path), test="twins")
    assert report.computed["parse"] == 1
    assert "twins: 3 folds, as it has only 3 groups of topics" in report.notes
    folds = dict(rows("select topic, fold from summary_texts where collection = 'twins'"))
    assert all(folds[topic["id"]] == folds[f"{topic['id']}-twin"] for topic in topics)


def test_one_group_gets_only_the_untrained_systems(demo, run, tmp_path):
    (topic,) = demo_topics()[:1]
    qfsdb.ingest(write_lines(tmp_path / "one.jsonl", [topic | {"references": topic["references"][:1]}]))
    notes = " ".join(run(test="one").notes)
    assert "skipped essk+svm, coverage: too few groups" in notes
    assert "skipped human" in notes
    scores = dict(rows("select metric, f1 from results where collection = 'one' and system = 'lead'"))
    assert scores["rouge-2"] == scores["rouge-2-pooled"] > 0


def test_the_same_ingest_changes_nothing_and_an_edit_needs_replace(demo, run, tmp_path):
    topics = demo_topics()
    path = write_lines(tmp_path / "news.jsonl", topics)
    assert qfsdb.ingest(path)[0].outcome == "stored"
    experiment = write(tmp_path / "leads.toml", '[[systems]]\nsummarizer = "lead"')
    assert run(experiment, test="news").computed == {}
    qfsdb.import_summaries(shipped("demo"), collection="news", system="1")
    assert qfsdb.ingest(path)[0].outcome == "unchanged"

    topics[0]["documents"][0]["text"] += "\nThe council will meet again in the spring to review the plan."
    write_lines(path, topics)
    with pytest.raises(InputError, match="--replace"):
        qfsdb.ingest(path)
    assert value("select count(*) from document_texts where text like '%%review the plan.'") == 0
    assert "jobs run imported" in qfsdb.ingest(path, replace=True)[0].notes[-1]
    assert not rows("select from results where collection = 'news'")
    assert run(experiment, test="news").computed == {"parse": 1, "gather": 1, "summarize": 1, "evaluate": 3}
    qfsdb.run("imported", test="news")
    assert rows("select system from results where collection = 'news' and metric = 'rouge-2' order by 1") == [
        ("1",),
        ("lead",),
    ]


def test_replacing_a_training_collection_drops_the_results_that_it_trained(demo, run, tmp_path):
    topics = demo_topics()
    qfsdb.ingest(
        [write_lines(tmp_path / "old.jsonl", topics[:2]), write_lines(tmp_path / "new.jsonl", topics[2:3])]
    )
    run(svm(tmp_path), train="old", test="new")
    assert rows("select from results where collection = 'new'")
    qfsdb.ingest(write_lines(tmp_path / "old.jsonl", topics[:1]), replace=True)
    assert not rows("select from results where collection = 'new'")


def test_a_refused_collection_takes_the_others_of_its_call_with_it(database, tmp_path):
    topics = demo_topics()
    second = write_lines(tmp_path / "second.jsonl", topics[1:2])
    qfsdb.ingest(second)
    texts = value("select count(*) from texts")
    failed = cli(
        "ingest",
        write_lines(tmp_path / "first.jsonl", topics[:1]),
        write_lines(second, topics[2:3]),
        status=1,
    )
    assert "second" in failed.stderr
    assert rows("select name from collections") == [("second",)]
    assert value("select count(*) from texts") == texts


@pytest.mark.parametrize("experiment", ["default", "annotation-grid", "tree-distance", "untrained"])
def test_odd_text_gives_summaries_and_scores_without_a_failure(demo, run, tmp_path, experiment):
    story = "The harbour board closed the northern pier on Monday after engineers found cracks in it."
    cases = {
        "dots": ("What of the?", [". . .", "?"]),
        "capitals": ("Who?", ["THE BRIDGE IS CLOSED UNTIL FURTHER NOTICE SAYS THE TOWN COUNCIL TODAY."]),
        "verbless": (
            "Describe the garden.",
            ["Red roses, white lilies, tall hedges and a small green pond."],
        ),
        "long": ("What was counted?", [" ".join(f"item{n} and" for n in range(2500))]),
        "twice": (
            "Why was the pier closed?",
            [story, story, "", "Repairs will take until June, the board said in a note."],
        ),
        "script": ("Что случилось?", ["Мост закрыт на ремонт до конца года, сообщили власти города."]),
    }
    topics = [
        {"id": name, "question": question, "documents": documents, "references": ["The pier closed.", "..."]}
        for name, (question, documents) in cases.items()
    ]
    qfsdb.ingest(write_lines(tmp_path / "odd.jsonl", topics), words=30)
    report = run(experiment, train="demo", test="odd")
    assert report.failures == ()
    summaries = rows("select topic, text, words, notes from summary_texts where collection = 'odd'")
    assert {topic for topic, *_ in summaries} == set(cases)
    for _, text, words, notes in summaries:
        assert words <= 30
        assert text or notes
        assert text.count("northern pier") <= 1


def test_text_without_words_fails_only_the_system_that_cannot_learn_from_it(demo, run, tmp_path):
    texts = ["!", ". . .", "Yes.", "Мост закрыт."]
    topics = [
        {"id": str(n), "question": "Of?", "documents": [text], "references": ["?"]}
        for n, text in enumerate(texts)
    ]
    qfsdb.ingest(write_lines(tmp_path / "odd.jsonl", topics))
    failures = run(test="odd").failures
    assert {(each.stage, "coverage cannot be trained" in each.error) for each in failures} == {
        ("train", True)
    }
    scored = dict(rows("select system, f1 from results where collection = 'odd' and metric = 'rouge-1'"))
    assert scored == dict.fromkeys(DEFAULT - {"coverage", "human"}, 0)


def test_another_parser_leaves_no_stale_rows_in_the_views(demo, tmp_path, monkeypatch):
    from qfsdb import resources

    copy = tmp_path / "other"
    subprocess.run(["cp", "-r", resources.spacy_model(), copy], check=True)
    meta = json.loads((copy / "meta.json").read_text()) | {"name": "other"}
    (copy / "meta.json").write_text(json.dumps(meta))
    before, sentences = done_jobs(), value("select count(*) from sentence_texts")
    monkeypatch.setenv("QFSDB_SPACY_MODEL", str(copy))
    cli("jobs", "run", write(tmp_path / "leads.toml", '[[systems]]\nsummarizer = "lead"'), "--workers", 1)
    assert done_jobs()["parse"] == 2 * before["parse"]
    assert value("select count(*) from sentence_texts") == sentences
    assert (
        value("select count(*) from sentence_features")
        == value("select count(*) from sentence_rewrites")
        == 0
    )


def test_a_reused_model_is_credited_to_the_collection_that_it_was_asked_of(demo, run, tmp_path):
    topics = demo_topics()
    qfsdb.ingest(write_lines(tmp_path / "t.jsonl", topics[2:3]), name="test")
    for name in ("first", "second", "second"):
        qfsdb.ingest(write_lines(tmp_path / f"{name}.jsonl", topics[:2]))
        run(svm(tmp_path), train=name, test="test")
        assert (
            value("select training_topics[1] from fitted_models where collection = 'test'")
            == f"{name}/D0701A"
        )
        bundle = json.loads(cli("export", "bundle", "--collection", "test").stdout)
        assert {each["name"] for each in bundle["collections"]} == {name, "test"}
        cli("delete", "collection", name, "--yes")
        assert not rows("select from results where collection = 'test'")


def test_a_run_says_what_it_replaces_and_drops_and_a_dry_run_what_it_would(demo, run, tmp_path):
    smaller = write(tmp_path / "default.toml", 'words = 50\n[[systems]]\nsummarizer = "lead"')
    would = " ".join(run(smaller, dry_run=True).notes)
    assert "would replace the earlier results of lead (untrained, 250 words)" in would
    assert "would drop the earlier results of biased-lexrank" in would
    assert value("select count(*) from experiment_runs where experiment = 'default'") == len(DEFAULT)
    assert "dropped the earlier results of biased-lexrank" in " ".join(run(smaller).notes)
