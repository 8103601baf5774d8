"""Questions about files, with real models and no database."""

import csv
import io
import json
import sqlite3
import stat
from collections import Counter
from contextlib import closing

import pytest

import qfsdb
from qfsdb.asking import memory, pile
from qfsdb.asking.memory import Memory, forget_files, memory_folder
from qfsdb.asking.pile import PARTIAL, Pile
from qfsdb.asking.values import Line
from qfsdb.base.errors import InputError
from qfsdb.documents.values import Document
from qfsdb.report.answers import marked_text, render_answers
from qfsdb.summarizers.summary import Edit

HANDBOOK = """# Lido handbook

## Chemicals

Keep the chlorine in the locked shed behind the boiler.

The committee ruled out these ideas as dangerous:

- Keep the chlorine in the changing rooms.
- Let swimmers add the chlorine themselves.

## Closing the pool

The lido opened in 1935 and has two pools.

Lifeguards must clear the water in these cases:

- Thunder is heard.
- The drain cover is loose.

The lifeguards wear yellow shirts.

## Prices

| Pass | Price | Guests |
|---|---|---|
| Day | £6 | none |
| Month | £40 | one |
| Season | £150 | three |
"""
FLOOD = "A flood swept through the Mill Lane office in 2009. The cellar filled with mud. It held the deeds of the lido."
MIXED = """The council closed the bridge on Monday because inspectors had found deep cracks in two of its piers.

Anna Berg met the inspector Clara Holm on Friday morning. She arrested the contractor for fraud that afternoon.

The school was evacuated on Tuesday after a gas leak was found in the kitchen.

However, the ferry will run every thirty minutes until the end of the summer."""


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("QFSDB_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
def files(tmp_path):
    def written(**texts):
        (folder := tmp_path / "notes").mkdir(exist_ok=True)
        for name, text in texts.items():
            (folder / f"{name}.md").write_text(text)
        return folder

    return written


def texts(answer):
    return [line.text for line in answer.lines]


def kept():
    with closing(sqlite3.connect(memory_folder() / "kept.sqlite")) as database:
        return Counter(key.split(" ", 1)[1][:8] for (key,) in database.execute("select key from results"))


@pytest.mark.parametrize("words", [5, 9, 16, 250])
def test_an_item_never_stands_without_its_lead_in(files, words):
    lines = texts(Pile(files(lido=HANDBOOK)).answer("Where should I keep the chlorine?", words))
    if words > 9:
        assert lines[0] == "Keep the chlorine in the locked shed behind the boiler."
    assert "changing" not in " ".join(lines) or "The committee ruled out these ideas as dangerous:" in lines


def test_a_lead_in_brings_its_list_and_a_row_its_columns(files):
    asked = Pile(files(lido=HANDBOOK))
    cases = asked.answer("In which cases must lifeguards clear the water?")
    assert texts(cases) == [
        "Lifeguards must clear the water in these cases:",
        "Thunder is heard.",
        "The drain cover is loose.",
    ]
    assert {(line.section, line.file) for line in cases.lines} == {
        ("Lido handbook > Closing the pool", "notes/lido.md")
    }
    assert (
        texts(asked.answer("What is the price of a Season pass?"))[0]
        == "Pass: Season; Price: £150; Guests: three"
    )


def test_a_pronoun_comes_after_what_it_points_at(files):
    lines = texts(Pile(files(flood=FLOOD)).answer("Where were the deeds held?"))
    assert lines[lines.index("It held the deeds of the lido.") - 1] == "The cellar filled with mud."


@pytest.mark.parametrize(
    ("question", "openings"),
    [
        ("Why was the school evacuated?", {"The school"}),
        ("Who arrested the contractor?", {"Anna Berg", "She arrested"}),
        ("Why was the school evacuated, and how often will the ferry run?", {"The school", "However, the"}),
    ],
)
def test_a_short_source_gives_each_answer_and_no_padding(files, question, openings):
    assert {
        " ".join(text.split()[:2]) for text in texts(Pile(files(news=MIXED)).answer(question))
    } == openings


def test_the_file_that_the_question_names_is_the_one_quoted(files):
    terms = "The tenant must give {} of notice before leaving."
    asked = Pile(
        files(garage=terms.format("a week"), flat=terms.format("two months"), shop=terms.format("a year"))
    )
    for name in ("garage", "flat", "shop"):
        lines = asked.answer(f"How much notice must I give for the {name}?").lines
        assert {line.file for line in lines} == {f"notes/{name}.md"}


@pytest.mark.parametrize("edit", [False, True])
@pytest.mark.parametrize("question", ["How often will the ferry run?", "What happened?"])
def test_each_line_gives_its_place_and_is_verbatim_unless_edits_are_allowed(files, question, edit):
    asked = Pile(files(lido=HANDBOOK, news=MIXED))
    answer = asked.answer(question, edit=edit)
    paragraphs = {document.id: document.text.split("\n") for document in asked.documents}
    assert answer.lines
    for line in answer.lines:
        assert paragraphs[line.file][line.block][line.start : line.end] == line.original
        assert line.kind != "heading"
        assert edit or line.text == line.original
    if edit and "ferry" in question:
        assert "[T]he ferry will run" in render_answers([answer], "text", as_list=False)


def test_a_broad_question_about_a_large_pile_parses_a_sample_and_says_so(files, monkeypatch):
    monkeypatch.setattr(pile, "BROAD_PASSAGES", 2)
    answer = Pile(files(lido=HANDBOOK, news=MIXED, flood=FLOOD)).answer("Give me an overview.")
    assert len({(line.file, line.section) for line in answer.lines}) in (1, 2)
    assert "2 of 5 passages" in answer.notes[-1]


def test_a_question_with_no_answer_names_what_is_missing_and_the_nearest_places(files):
    answer = Pile(files(lido=HANDBOOK)).answer("Does the lido have a Jacuzzi or a sauna?")
    printed = json.loads(render_answers([answer], "json", as_list=False))
    assert (printed["answered"], printed["summary"], printed["absent"]) == (False, "", ["Jacuzzi", "sauna"])
    assert "may not answer it:\n- notes/lido.md, " in render_answers([answer], "text", as_list=False)


def test_a_very_long_sentence_is_whole_or_else_marked(files):
    duties = [f"the warden shall count the boats at berth {number} each day" for number in range(30)]
    sentence = "; ".join(duties).capitalize() + "."
    asked = Pile(files(duties=sentence))
    whole = asked.answer("What shall the warden count?", 400)
    assert (" ".join(texts(whole)), whole.notes) == (sentence, ())
    part = asked.answer("What shall the warden count?", 250)
    assert PARTIAL in part.notes
    assert "…" in render_answers([part], "text", as_list=False).split("[1]")[0]


def test_text_without_punctuation_is_quoted_where_the_answer_is(files):
    filler = "and then we went on to talk about the weather for a while " * 60
    answer = Pile(files(talk=f"{filler}the spare key is under the red flowerpot {filler}")).answer(
        "Where is the spare key?"
    )
    assert "red flowerpot" in answer.lines[0].text
    assert PARTIAL in answer.notes


def test_a_spaced_ellipsis_and_a_citation_divide_no_sentence(files):
    sentence = 'The mayor said "the mill closed . . . because the river dried up." [Op. Cit., p. 4]'
    assert texts(Pile(files(mill=sentence)).answer("Why did the mill close?"))[0].startswith(sentence[:66])


def test_an_answer_that_does_not_fit_is_said_to_be_cut_and_not_replaced(files):
    answer = qfsdb.summarize(files(news=MIXED), "Why was the bridge closed?", words=12)
    assert answer.text.startswith("The council closed the bridge")
    assert "was cut" in answer.notes[0]


def test_every_format_cites_file_section_and_line_and_text_stays_text(files):
    folder = files(**{"a[1]": "# =Gas\n\nThe school was evacuated after a gas leak in `<b>*hall*</b>`."})
    answers = qfsdb.summarize_many(folder, ["Why was the school evacuated?"])
    address = (folder / "a[1].md").as_uri()
    assert "[1] notes/a[1].md, =Gas, line 3\n" in render_answers(answers, "text", as_list=False)
    assert f"\x1b]8;;{address}\x1b\\notes/a[1].md" in render_answers(
        answers, "text", as_list=False, links=True
    )
    markdown = render_answers(answers, "markdown", as_list=False)
    assert rf"1. [notes/a\[1\].md, =Gas, line 3]({address})" in markdown
    assert r"\<b\>\*hall\*" in markdown
    (row,) = csv.DictReader(io.StringIO(render_answers(answers, "csv", as_list=False)))
    assert (row["section"], row["line"]) == ("'=Gas", "3")


def test_marks_show_new_words_and_dropped_ones():
    edits = (Edit(0, 11, "Ann Lee", "pronoun"), Edit(16, 26, "", "filler"))
    assert (
        marked_text(Line("Ann Lee left.", "However, he left, you know.", edits, "a.txt", 1, None))
        == "[Ann Lee] left…."
    )


def test_files_without_text_are_an_error_that_names_them(tmp_path):
    (tmp_path / "broken.pdf").write_bytes(b"%PDF-1.4 not really")
    with pytest.raises(InputError, match=r"broken\.pdf"):
        qfsdb.summarize(tmp_path / "broken.pdf", "Why?")


def test_stored_documents_make_a_pile_and_speakers_are_shown():
    talk = Document("talk", "Hello all.\nThe budget is nine pounds.", speakers=("Ann", "Bo"))
    answer = Pile.of([talk]).answer("What is the budget?")
    assert "Bo: The budget is nine pounds." in render_answers([answer], "text", as_list=False)


def test_what_is_kept_is_announced_private_and_can_be_erased(files, home, caplog):
    for _ in range(2):
        qfsdb.summarize(files(news=MIXED), "Why was the school evacuated?")
    assert sum(str(memory_folder()) in message for message in caplog.messages) == 1
    assert [path.name for path in home.iterdir()] == ["files"]
    assert stat.S_IMODE(memory_folder().stat().st_mode) == 0o700
    assert forget_files() > 0
    assert not list(home.iterdir())


def test_a_changed_file_costs_only_itself(files):
    Pile(files(lido=HANDBOOK, news=MIXED)).answer("Why was the school evacuated?")
    before = kept()
    Pile(files(news=MIXED.replace("Tuesday", "Sunday"))).answer("Where is the chlorine?")
    assert list((kept() - before).values()) == [1, 1, 1]


def test_what_goes_unused_for_a_month_is_erased_from_the_disk(monkeypatch):
    kept_here, today = Memory(), memory._today()
    kept_here.put("kind", {"old": b"an old secret", "used": b"in use"})
    for day in (20, 40):
        monkeypatch.setattr(memory, "_today", lambda day=day: today + day)
        assert kept_here.get("kind", ["used"]) == {"used": b"in use"}
    assert not any(b"secret" in path.read_bytes() for path in memory_folder().iterdir())


def test_a_damaged_store_costs_only_time(files, caplog):
    memory_folder().mkdir(parents=True)
    (memory_folder() / "kept.sqlite").write_text("not a database " * 100)
    assert "gas leak" in qfsdb.summarize(files(news=MIXED), "Why was the school evacuated?").text
    assert sum("Cannot use" in message for message in caplog.messages) == 1
