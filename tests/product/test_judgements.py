"""Imports, and the ratings and scores that belong to a text."""

import pytest

import qfsdb
from qfsdb.base.errors import InputError
from qfsdb.resources.shipped import shipped
from qfsdb.store.catalog import require_collection
from qfsdb.store.database import Database
from qfsdb.store.judgements import Judgement, save_judgements
from tests.product.support import rows, value, write

LEAD = '[[systems]]\nsummarizer = "lead"'
RATED = "select experiment, system, rating from summary_ratings where criterion = 'clarity' and is_own order by 1, 2"


def summaries(**texts):
    return [{"topic": topic, "summary": text} for topic, text in texts.items()]


def bring(*topics, system="mine", **options):
    return qfsdb.import_summaries(list(topics), collection="demo", system=system, **options)


def rate(system, rating, topic="D0701A", **more):
    mark = {"topic": topic, "system": system, "criterion": "clarity", "rating": rating}
    return qfsdb.import_ratings([mark | more], collection="demo")


def test_a_rating_leaves_with_its_text_and_comes_back_with_it(demo, run, tmp_path):
    experiment = write(tmp_path / "default.toml", LEAD)
    rate("lead", 4)
    paired = "select count(*) from rated_means where system = 'lead'"
    before = value(paired)
    run(experiment, words=15)
    assert (rows(RATED), value(paired)) == ([], 0)
    assert not rows("select from topic_ratings where system = 'lead'")
    rate("lead", 1)
    assert rows(RATED) == [("default", "lead", 1)]
    run(experiment)
    assert rows(RATED) == [("default", "lead", 4)]
    assert value(paired) == before > 0
    assert rows("select rating, is_current from rater_marks where system = 'lead' order by 1") == [
        (1, False),
        (4, True),
    ]


def test_imports_neither_delete_a_rating_nor_give_it_to_another_text(demo):
    rate("mine", 5)
    bring(*summaries(D0701A="The dam burst.", D0702A="Trees died."))
    assert rows(RATED) == [("imported", "mine", 5)]
    bring(*summaries(D0702A="Trees died."), replace=True)
    bring(*summaries(D0701A="The dam held.", D0702A="Trees died."))
    assert rows(RATED) == []
    bring(*summaries(D0701A="The dam\nburst."), replace=True)
    assert rows(RATED) == [("imported", "mine", 5)]


def test_a_pyramid_score_belongs_to_the_annotated_text(demo):
    scored = "select topic, score from pyramid_results where system = '2' order by topic, metric"
    before = rows(scored)
    bring(*summaries(**dict.fromkeys({topic for topic, _ in before}, "Nothing.")), system="2", replace=True)
    assert not rows(scored)
    assert not rows("select from results where system = '2' and metric like 'pyramid%%'")
    qfsdb.import_summaries(shipped("demo"), collection="demo", replace=True)
    assert rows(scored) == before != []


def test_an_imported_pyramid_gives_every_system_its_units(demo):
    labels = {label for (label,) in rows("select label from scu_positions where topic = 'D0701A'")}
    units = rows(
        """select array_agg(unit) from unit_scores where (topic, metric, kind) = ('D0701A', 'content', 'unit')
           group by experiment, system"""
    )
    assert [set(each) for (each,) in units] == [labels] * 12


def test_a_rated_name_that_means_two_texts_is_refused_with_the_cure(demo, run, tmp_path):
    run(write(tmp_path / "short.toml", LEAD), words=15)
    with pytest.raises(InputError, match="default/lead"):
        rate("lead", 2)
    rate("short/lead", 2)
    assert rows(RATED) == [("short", "lead", 2)]


def test_each_raters_mark_is_kept_and_a_new_one_replaces_only_their_own(demo):
    for rater, rating in (("a", 1), ("b", 2), ("a", 5)):
        rate("lead", rating, rater=rater)
    assert rows("select rater, rating from rater_marks where system = 'lead' order by 1") == [
        ("a", 5),
        ("b", 2),
    ]
    assert value("select rating from topic_ratings where system = 'lead'") == 3.5


def test_a_rated_summary_is_scored_as_it_was_rated(demo):
    text = value("select text from reference_texts where topic = 'D0701A' limit 1")
    references = [each for (each,) in rows("select text from reference_texts where topic = 'D0701A'")]
    bring(*summaries(D0701A=text), words=10)
    rate("mine", 5)
    where = "where system = 'mine' and metric = 'rouge-1' and statistic = 'recall'"
    assert value(f"select score from rated_scores {where}") == qfsdb.rouge(text, references)["rouge-1"].recall
    assert (
        value(f"select value from scores {where}")
        == qfsdb.rouge(text, references, words=10)["rouge-1"].recall
    )


def test_marks_of_an_import_count_whether_it_was_shown_cut_or_whole(demo):
    bring(*summaries(D0701A="The dam burst before dawn."), words=3)
    rate("mine", 5, rater="a")
    with Database().connect() as connection:
        cut = Judgement("D0701A", "", "mine", "The dam burst", "rating", "clarity", 2, rater="b")
        save_judgements(connection, require_collection(connection, "demo").id, [cut])
    assert rows(RATED) == [("imported", "mine", 3.5)]


def test_too_few_systems_give_no_correlation(demo):
    assert value("select count(pearson) from correlations") > 0
    qfsdb.query("delete from judgements where system in ('3', '4')", write=True)
    assert rows("select distinct systems, pearson, spearman from correlations") == [(2, None, None)]


@pytest.mark.parametrize(
    ("topics", "loss"),
    [({"D0702A": "Trees died."}, "drop its stored summaries of D0701A"), ({"D0701A": "It held."}, "change")],
)
def test_changing_or_dropping_an_imported_summary_needs_replace(demo, topics, loss):
    stored = "select topic, text from summary_texts where system = 'mine'"
    bring(*summaries(D0701A="The dam burst."))
    with pytest.raises(InputError, match=f"{loss}.*--replace"):
        bring(*summaries(**topics))
    assert rows(stored) == [("D0701A", "The dam burst.")]
    bring(*summaries(**topics), replace=True)
    assert dict(rows(stored)) == topics


def test_an_import_keeps_its_citations_and_other_keys(demo):
    document = value("select document from document_texts where topic = 'D0701A' and position = 1")
    lines = [{"text": "The Tessary Dam burst before dawn.", "citations": [document, "nowhere"]}, "It rained."]
    report = bring({"topic": "D0701A", "summary": lines, "cost": 3})
    assert any("nowhere in D0701A" in note for note in report.notes)
    assert value("select metadata from summary_texts where system = 'mine'") == {"cost": 3}
    assert rows("select text, citations from summary_sentences where system = 'mine' order by position") == [
        ("The Tessary Dam burst before dawn.", [document, "nowhere"]),
        ("It rained.", []),
    ]


def test_imported_scores_stand_beside_computed_ones_and_never_in_their_place(demo):
    def score(system, metric, number, topic="D0701A"):
        return {"topic": topic, "system": system, "metric": metric, "value": number}

    given = [score("lead", "latency", -3), score("lead", "latency", 40, "D0702A"), score("far", "latency", 7)]
    qfsdb.import_scores(given, collection="demo")
    assert rows(
        "select experiment, system, value, topics, missing_topics from mean_scores where metric = 'latency' order by 1"
    ) == [("default", "lead", 18.5, 2, 4), ("imported", "far", 7, 1, 5)]
    with pytest.raises(InputError, match="computes rouge-2"):
        qfsdb.import_scores([score("lead", "rouge-2", 1)], collection="demo")


def test_an_imported_error_rate_ranks_lowest_first_on_the_topics_that_have_it(demo, server, tmp_path):
    def bring_errors(system, value, **options):
        score = {"topic": "D0701A", "system": system, "metric": "errors", "value": value}
        qfsdb.import_scores([score], collection="demo", **options)

    def ranking():
        table = qfsdb.results(metric="errors")
        assert "Incomplete" not in str(table)
        return [row["system"] for row in table]

    bring_errors("lead", 9, higher_is_better={"errors": False})
    bring_errors("random", 2)
    assert ranking() == ["random", "lead"]
    assert rows("select distinct higher_is_better from mean_scores where metric = 'errors'") == [(False,)]
    with pytest.raises(qfsdb.QfsdbError, match="no scores of 'eror'"):
        bring_errors("random", 2, higher_is_better={"eror": True})
    qfsdb.export_bundle(tmp_path / "b.json", experiment="default")
    bring_errors("random", 2, higher_is_better={"errors": True})
    assert ranking() == ["lead", "random"]
    server.reset("with_schema")
    qfsdb.import_bundle(tmp_path / "b.json")
    assert ranking() == ["random", "lead"]
