"""Import, compare and export."""

import csv
import io
import json
import shutil
import subprocess

import pytest
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt
from scipy import stats

import qfsdb
from qfsdb.base.errors import InputError
from tests.product.support import cli, demo_topics, rows, value, write, write_lines

NASTY = r"=cmd() <script>document.title='owned'</script> 100% \input{x} $a_b$ & | *x* [y](z) {{ 7*7 }}"
# Only the demo has pyramids, which give `content` other units.
SCORES = """select topic, metric, recall, precision, f1 from topic_results
            where system = %s and collection = %s and metric <> 'content' order by 1, 2"""


def summaries_of(system):
    query = "select topic, text from summary_texts where system = %s order by 1"
    return [{"topic": topic, "summary": text} for topic, text in rows(query, system)]


def import_as(name, summaries, tmp_path, collection="demo"):
    return qfsdb.import_summaries(
        write_lines(tmp_path / "outside.jsonl", summaries), collection=collection, system=name
    )


@pytest.fixture
def nasty(demo, run, tmp_path):
    """A collection and a system whose names and text are markup in every format."""
    topics = [
        topic
        | {
            "id": f"{number}{NASTY}",
            "question": NASTY,
            "references": [f"{NASTY} {topic['references'][0]['text']}"],
        }
        for number, topic in enumerate(demo_topics()[:2])
    ]
    qfsdb.ingest(write_lines(tmp_path / "nasty.jsonl", topics), name=NASTY)
    run(write(tmp_path / "leads.toml", '[[systems]]\nsummarizer = "lead"'), test=NASTY)
    import_as(
        NASTY,
        [{"topic": topic["id"], "summary": f"{NASTY} <img src=x>"} for topic in topics],
        tmp_path,
        NASTY,
    )


def test_exported_summaries_import_with_the_same_scores(demo, tmp_path):
    cli("export", "collection", "demo", "-o", tmp_path / "again.jsonl")
    qfsdb.ingest(tmp_path / "again.jsonl")
    assert value("select count(distinct key) from collections") == 1
    for format, system in {"jsonl": "essk+svm", "peers": "lead"}.items():
        cli(
            "export", "summaries", system, "--collection", "demo", "--format", format, "-o", tmp_path / format
        )
        qfsdb.import_summaries(tmp_path / format, collection="again")
        assert rows(SCORES, system, "again") == rows(SCORES, system, "demo") != []


def test_an_imported_summary_is_cut_to_the_limit_and_missing_topics_are_said(demo, tmp_path):
    report = import_as("wordy", [{"topic": "D0701", "summary": "word " * 400}], tmp_path)
    assert any("has 1 of 6 topics" in note for note in report.notes)
    assert any("cut to the limit of 250 words" in note for note in report.notes)
    assert rows("select topics, missing_topics, mean_words from results where system = 'wordy' limit 1") == [
        (1, 5, 250)
    ]


def test_a_summary_of_an_unknown_topic_refuses_the_whole_file(demo, tmp_path):
    with pytest.raises(InputError, match=r"outside\.jsonl.*2.*no topic D0999"):
        import_as(
            "lost", [{"topic": "D0701A", "summary": "Yes."}, {"topic": "D0999", "summary": "No."}], tmp_path
        )
    assert not rows("select from imported_summaries where system = 'lost'")


def test_a_system_does_not_differ_from_its_copy_and_the_output_repeats(demo, tmp_path):
    import_as("copy", summaries_of("lead"), tmp_path)
    copy = qfsdb.compare(["lead", "copy"])[1]
    assert (copy["p"], copy["difference"], copy["wins"], copy["ties"], copy["losses"]) == (1, 0, 0, 6, 0)
    assert cli("compare").stdout == cli("compare").stdout


def test_comparison_is_on_common_topics_unless_missing_ones_count_as_zero(demo, tmp_path):
    import_as("partial", summaries_of("oracle")[:4], tmp_path)
    total = value("select sum(f1) from topic_results where system = 'partial' and metric = 'rouge-2'")
    common, zero = (qfsdb.compare(["lead", "partial"], missing=missing) for missing in ("drop", "zero"))
    assert (common[1]["topics"], common[1]["lacking"], common[1]["mean"]) == (4, 2, pytest.approx(total / 4))
    assert (zero[1]["topics"], zero[1]["mean"]) == (6, pytest.approx(total / 6))
    assert (common[1]["wins"], zero[1]["losses"]) == (4, 2)
    assert common[1]["p"] == 2 / 2**4
    assert "partial lacks 2" in str(common)


def test_topics_that_share_documents_are_tested_as_one(demo, tmp_path):
    topic = demo_topics()[0]
    qfsdb.ingest(write_lines(tmp_path / "same.jsonl", [topic | {"id": str(number)} for number in range(12)]))
    for name, text in {"good": topic["references"][0]["text"], "bad": "Nothing."}.items():
        import_as(name, [{"topic": str(number), "summary": text} for number in range(12)], tmp_path, "same")
    good = qfsdb.compare(["bad", "good"])[1]
    assert (good["wins"], good["p"]) == (12, 1)


def test_systems_that_see_references_are_marked_and_never_ranked(demo):
    assert [row["system"] for row in qfsdb.results(metric="rouge-2")][-2:] in (
        ["oracle", "human"],
        ["human", "oracle"],
    )
    assert "oracle *" in str(qfsdb.results())
    assert not {"oracle", "human"} & {row["system"] for row in qfsdb.compare()}
    assert "oracle *" in str(qfsdb.compare(["lead", "oracle"]))


def test_correlations_are_scipys_between_system_means(demo, tmp_path):
    systems = ["lead", "random", "coverage", "essk+svm", "query-cosine"]
    ratings = [1, 2, 5, 2, 3]
    lines = [f"D0701A,{system},mine,{rating}" for system, rating in zip(systems, ratings)]
    qfsdb.import_ratings(
        write(tmp_path / "r.csv", "\n".join(["topic,system,criterion,rating", *lines])), collection="demo"
    )
    by_system = dict(
        rows("select system, recall from topic_results where metric = 'rouge-2' and topic = 'D0701A'")
    )
    scores = [by_system[system] for system in systems]
    (found,) = rows(
        "select pearson, spearman from correlations where (criterion, metric, statistic)=('mine', 'rouge-2', 'recall')"
    )
    assert found == pytest.approx((stats.pearsonr(scores, ratings)[0], stats.spearmanr(scores, ratings)[0]))
    assert rows("select from correlations where metric = 'pyramid-modified' and systems = 4")


def test_the_bundle_has_settings_and_scores_but_no_corpus_text(demo):
    mark = {"topic": "D0701A", "system": "lead", "criterion": "focus", "rating": 1, "rater": "Ada Byron"}
    qfsdb.import_ratings([mark], collection="demo")
    printed = cli("export", "bundle").stdout
    assert "Byron" not in printed and '"rater": "rater-' in printed
    bundle = json.loads(printed)
    (run,) = [each for each in bundle["runs"] if each["system"] == "essk+svm"]
    assert (run["parameters"]["C"], run["parameters"]["seed"], len(run["models"])) == (0.01, 0, 5)
    assert run["versions"]["qfsdb"] == qfsdb.__version__
    stored = value(
        "select f1 from topic_results where (system, topic, metric) = ('essk+svm', 'D0701A', 'rouge-2')"
    )
    assert run["topics"]["D0701A"]["scores"]["rouge-2"]["f1"] == stored
    assert bundle["collections"][0]["hash"] == value("select key from collections")
    assert not any(body[:30] in printed for (body,) in rows("select body from texts"))


def test_markup_stays_text_in_csv_markdown_and_the_terminal(nasty):
    table = qfsdb.results(collection=NASTY, metric="rouge-2")
    assert f"'{NASTY}" in [row["system"] for row in csv.DictReader(io.StringIO(table.render("csv")))]
    assert NASTY in [row["system"] for row in json.loads(table.render("json"))]
    for html in (
        MarkdownIt("commonmark").enable("table").render(table.render("markdown")),
        table._repr_html_(),
    ):
        assert NASTY in [cell.text for cell in BeautifulSoup(html, "html.parser").select("td")]
    for format in ("table", "csv", "json", "markdown", "latex"):
        printed = qfsdb.query(r"select E'\x1b[2J\u009b\r' as x, -1.5 as number").render(format)
        assert not set(printed) & set("\x1b\x9b\r")
        assert "'-1.5" not in printed


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="LaTeX is not installed")
def test_latex_tables_compile_with_significance_marks_and_any_name(nasty, tmp_path):
    tables = [
        qfsdb.compare(["random", "oracle"], collection="demo", metric=["rouge-1", "rouge-2"]).render("latex"),
        qfsdb.compare(collection=NASTY).render("latex"),
        qfsdb.results(collection=["demo", NASTY], metric=["rouge-2", "pyramid-modified"]).render("latex"),
        qfsdb.diff(NASTY, "lead", collection=NASTY).render("latex"),
        qfsdb.query("select * from (values ('[a]'), ('*b'), ('Łódź 東京 \"x\"')) as t (x_1)").render("latex"),
    ]
    assert r"$^\dagger$ &" in tables[0]
    write(
        tmp_path / "paper.tex",
        "\n".join([r"\documentclass{article}\begin{document}", *tables, r"\end{document}"]),
    )
    done = subprocess.run(
        ["pdflatex", "-halt-on-error", "paper.tex"],
        cwd=tmp_path,
        stdin=subprocess.DEVNULL,
        capture_output=True,
    )
    assert done.returncode == 0, done.stdout.decode(errors="replace")
