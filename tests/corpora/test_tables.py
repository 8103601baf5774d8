"""Topics from tables of every kind, in files and in memory."""

import csv
import datetime
import io
import json
import random
from contextlib import suppress
from dataclasses import replace

import pandas as pd
import pyarrow as pa
import pytest
from pyarrow import feather, ipc, parquet

from qfsdb.base.errors import InputError, UsageError
from qfsdb.corpora import pieces, spool
from qfsdb.corpora.columns import parse_map
from qfsdb.corpora.reading import read_corpora
from qfsdb.corpora.topic_records import topic_object
from qfsdb.corpora.values import Evidence, Reference, Topic, Unit
from qfsdb.documents.values import Document
from qfsdb.text.blocks import Block
from tests.corpora.samples import SAVED_AS, json_lines, topic_record, write, write_tree, zipped
from tests.corpora.test_json_corpora import MEETING, STORY

ROWS = [
    {
        "query": "Why?",
        "context": ["It’s dry; very.", 'A "café",\nshut.'],
        "answer": "Drought.",
        "domain": "mills",
    },
    {"query": "Who?", "context": ["Ann's."], "answer": None, "domain": None},
]
TOPICS = (
    Topic(
        "1",
        "Why?",
        (Document("d1", "It’s dry; very."), Document("d2", 'A "café",\nshut.')),
        (Reference("1", "Drought."),),
        metadata={"domain": "mills"},
    ),
    Topic("2", "Who?", (Document("d1", "Ann's."),)),
)


def read(source, **options):
    (corpus,) = read_corpora(source, **options)
    return corpus


def of_rows(*rows, **options):
    return read(list(rows), name="mine", **options)


def as_csv(separator=",", header=tuple(ROWS[0])):
    text = io.StringIO()
    rows = [(row["query"], json.dumps(row["context"]), row["answer"], row["domain"]) for row in ROWS]
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows([header, *rows])
    return text.getvalue()


def write_stream(table, path):
    with ipc.new_stream(str(path), table.schema) as stream:
        stream.write_table(table)


WRITERS = {
    "t.parquet": parquet.write_table,
    "t.feather": feather.write_feather,
    "t.arrow": write_stream,
    "no-ending": parquet.write_table,
    "t.jsonl": lambda _, path: write(path, json_lines(*ROWS)),
    "t.tsv": lambda _, path: write(path, as_csv("\t")),
    "t.txt": lambda _, path: write(path, as_csv("\t").encode("utf-16")),
    "t.zip": lambda _, path: write(path, zipped({"t.csv": as_csv()})),
    "lists-by-python.csv": lambda _, path: pd.DataFrame(ROWS).to_csv(path),
    "lists-by-numpy.csv": lambda table, path: table.to_pandas().to_csv(path),
    "with-index.parquet": lambda _, path: pd.DataFrame(ROWS, index=["x", "y"]).to_parquet(path),
}


@pytest.mark.parametrize("name", WRITERS)
def test_every_kind_of_file_gives_the_same_topics(tmp_path, name):
    WRITERS[name](pa.Table.from_pylist(ROWS), tmp_path / name)
    corpus = read(tmp_path / name)
    assert corpus.topics == TOPICS
    assert 'took "query" as question, "context" as documents, "answer" as references' in corpus.notes[0]


@pytest.mark.parametrize(
    "make",
    [
        list,
        iter,
        pd.DataFrame,
        pa.Table.from_pylist,
        lambda rows: pa.Table.from_pylist(rows).to_pandas(),
        lambda rows: pd.DataFrame(rows).convert_dtypes(),
        lambda rows: pd.DataFrame(rows).set_index("query"),
        lambda rows: pa.Table.from_pylist(rows).to_pydict(),
    ],
)
def test_every_kind_of_object_gives_the_same_topics(make):
    assert read(make(ROWS), name="mine").topics == TOPICS


def test_hugging_face_data_sets(tmp_path):
    datasets = pytest.importorskip("datasets")
    shuffled = datasets.Dataset.from_list(ROWS[::-1]).select([1, 0])
    assert read(shuffled.with_format("numpy"), name="mine").topics == TOPICS
    splits = datasets.DatasetDict(train=shuffled, test=shuffled)
    with pytest.raises(UsageError, match=r"splits \(train, test\)"):
        read(splits, name="mine")
    splits.save_to_disk(tmp_path / "mills", num_shards={"train": 2})
    found = [(each.name, each.topics, each.skipped) for each in read_corpora(tmp_path / "mills")]
    assert found == [("mills-test", TOPICS, ()), ("mills-train", TOPICS, ())]


def test_the_parts_of_a_table_are_one_collection(tmp_path):
    (tmp_path / "mills/data").mkdir(parents=True)
    parts = [tmp_path / f"mills/data/train-0000{n}-of-00002.parquet" for n in range(2)]
    for row, part in zip(ROWS, parts):
        parquet.write_table(pa.Table.from_pylist([row]), part)
    for source in tmp_path / "mills", parts:
        assert (read(source).name, read(source).topics) == ("mills-train", TOPICS)
    parts[1].unlink()
    with pytest.raises(InputError, match="one of 2 parts, but 1"):
        read(tmp_path / "mills")


@pytest.mark.parametrize(
    "content",
    [
        *(save(as_csv().replace("\\u00e9", "é")) for save in SAVED_AS.values()),
        "sep=;\n" + as_csv(";"),
        "Questions, and what we found\n,,,\n\n" + as_csv().replace("\nWho", "\n,,,\nWho") + ",,,\n",
        as_csv("|", (" Query", "CONTEXT (JSON)", "Answer ", "domain")),
    ],
)
def test_a_table_as_spreadsheets_save_it(tmp_path, content):
    assert read(write(tmp_path / "t.CSV", content)).topics == TOPICS


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('query,context\nWhy?,"It is\nWho?,Ann\n', "line 2: a cell opens with a quotation mark"),
        ('query\tcontext\nWhy?\t"No," he said.\n', "line 2: a cell opens with a quotation mark"),
        ("query,context\nWhy?,Dry, very.\n", "line 2: more cells"),
        ('query,context\n\nWhy?,"A\nB"\n,C\n', 'line 5: "query" is blank'),
        ("query,context\nWhy?,\n", 'line 2: "context" is empty'),
        ("query,context\nWhy?,['a' ... 'z']\n", "is not one; write it as JSON"),
        ("query,context,context\nWhy?,A,B\n", r"--map documents=context or --map 'documents=context \(2\)'"),
        ("Mine\nasked;blob\nWhy?;A\n", r'--map question=COLUMN \(columns: "asked", "blob"\)'),
        ("query,blob,answer\nWhy?,A,B\n", "--map documents=COLUMN, or --map documents= if there are none"),
        ("query,context,answer,summary\nWhy?,A,B,C\n", "--map references=answer or --map references=summary"),
        ("query,context\n", "only a header"),
        (f"id,query,context\n{'x' * 6000},Why?,A\n", 'line 2: the topic id "x+..." is over 500 bytes'),
    ],
    ids=range(12),
)
def test_a_table_in_doubt_is_refused_with_the_cause(tmp_path, content, cause):
    with pytest.raises(InputError, match=rf"t\.csv.*{cause}"):
        read(write(tmp_path / "t.csv", content))


def test_the_map_decides():
    row = {"q": {"text": "Why?"}, "question": "Other?", "summary": "A.", "r": "B.", "s": "C.", "Title": "T"}
    columns = parse_map(["question=q.text", "documents=Summary", "references=r", "references=s", "title="])
    (topic,) = of_rows(row, columns=columns).topics
    assert (topic.question, topic.title, topic.documents[0].text) == ("Why?", "", "A.")
    assert [each.text for each in topic.references] == ["B.", "C."]
    assert topic.metadata == {"q": {"text": "Why?"}, "question": "Other?", "Title": "T"}
    with pytest.raises(InputError, match=r'columns=\{"documents": "COLUMN"\}'):
        of_rows({"query": "Why?", "blob": "A."})
    with pytest.raises(InputError, match='no column "absent"'):
        of_rows(row, columns={"question": "absent"})
    for wrong in {"query": "question"}, {"question": ["r", "s"]}:
        with pytest.raises(UsageError, match="field"):
            of_rows(row, columns=wrong)


def test_numbered_columns_and_objects_of_lists():
    row = {
        "question": "Why?",
        "context": {"title": ["T", "U"], "text": ["A.", "B."]},
        "ref1": "C.",
        "ref2": 7,
    }
    (topic,) = of_rows(row).topics
    assert topic.documents == (Document("d1", "A.", "T"), Document("d2", "B.", "U"))
    assert topic.references == (Reference("1", "C."), Reference("2", "7"))


def test_a_column_of_subjects_is_no_id():
    def ids(*topics):
        return [each.id for each in of_rows(*({**ROWS[1], "topic": topic} for topic in topics)).topics]

    assert (ids("a", "b"), ids("law", "law")) == (["a", "b"], ["1", "2"])


def test_metadata_is_clean_json():
    others = {
        "day": datetime.date(2024, 1, 5),
        "n": 3.0,
        "deep": [float("inf"), {"a\0": "b\0"}],
        "no": float("nan"),
    }
    (topic,) = of_rows(topic_record(metadata='{"own": false}', **others)).topics
    assert topic.metadata == {"day": "2024-01-05", "n": 3, "deep": [None, {"a": "b"}], "own": False}


def test_units_and_topics_without_documents():
    corpus = of_rows(
        {"question": "Why?", "units": ["It was  dry.", {"text": "It shut.", "weight": 2}]},
        {"question": "Who?", "units": "Ann.\nBob."},
    )
    assert [topic.units for topic in corpus.topics] == [
        (Unit("It was dry."), Unit("It shut.", 2)),
        (Unit("Ann."), Unit("Bob.")),
    ]
    assert "only imported summaries, for 1, 2" in corpus.notes[-1]
    for weight in 0, "heavy", float("inf"):
        with pytest.raises(InputError, match="weight"):
            of_rows(topic_record(units=[{"text": "A.", "weight": weight}]))


def test_evidence_is_placed():
    documents = [{"id": "a", "text": "One. Two.\nThree.\nFour."}, {"id": "b", "text": "Five.\nFour."}]
    marked = ["Two.  Three.", "b", {"document": "a", "first": 2, "last": 3}, "Four.", "Six."]
    corpus = of_rows(topic_record(documents=documents, evidence=marked))
    assert corpus.topics[0].evidence == (
        Evidence("a", 0, 1, "Two. Three."),
        Evidence("b", 0, 1),
        Evidence("a", 1, 2),
        Evidence("a", 2, 2, "Four."),
        Evidence("b", 1, 1, "Four."),
    )
    assert '"Six." is not in the documents' in corpus.skipped[0]
    for wrong, cause in (
        ({"document": "c"}, 'no document "c"'),
        ({"document": "b", "first": 3}, "from 1 to 2"),
    ):
        with pytest.raises(InputError, match=cause):
            of_rows(topic_record(documents=documents, evidence=[wrong]))


def test_a_documents_source_and_section():
    document = {"text": "A.\nB.", "url": "https://www.Example.org/a?b", "section": "Causes"}
    (topic,) = of_rows(topic_record(documents=[document])).topics
    assert topic.documents == (
        Document("d1", "A.\nB.", "", "example.org", blocks=(Block(section=("Causes",)),) * 2),
    )


WHOLE = Topic(
    "t",
    "Why?",
    (
        Document("a", "Mill\n- Dry.", "T", "S", datetime.date(2024, 1, 5), ("Ann", ""), (1, 2)),
        Document(
            "b", "Mill\nDry.", blocks=(Block("heading", ("Mill",)), Block("item", ("Mill",), 0, 3, 2, 1.5))
        ),
        Document("c", "Mill\nDry."),
    ),
    (Reference("x", "One.\nTwo."),),
    "Title",
    "specific",
    (Unit("Dry.", 0.5),),
    (Evidence("c", 1, 1, "Dry"), Evidence("a", 0, 1)),
    {"question": "other", "tags": ["a", 1]},
)


def test_a_topic_is_written_as_it_is_read(tmp_path):
    bare = replace(WHOLE, id="u", documents=(), evidence=())
    assert read(write(tmp_path / "t.jsonl", json_lines(*map(topic_object, (WHOLE, bare))))).topics == (
        WHOLE,
        bare,
    )
    assert not topic_object(WHOLE, references=False).keys() & {"references", "units", "evidence"}


@pytest.mark.parametrize("published", [STORY, MEETING])
def test_published_corpora_as_parquet(tmp_path, published):
    parquet.write_table(pa.Table.from_pylist([published]), tmp_path / "dev.parquet")
    assert read(tmp_path / "dev.parquet") == read(write(tmp_path / "dev.jsonl", json_lines(published)))


def test_scrolls():
    meeting = "Who spoke?\n\nChair: So {disfmarker} we start .\nClerk: {gap}\nGuest: Yes : now ."
    corpus = of_rows(*({"id": "a", "pid": f"a_{n}", "input": meeting, "output": n} for n in "XY"))
    document = Document("d1", "So we start .\nYes : now .", speakers=("Chair", "Guest"))
    assert corpus.topics == (
        Topic("a", "Who spoke?", (document,), (Reference("1", "X"), Reference("2", "Y"))),
    )
    assert corpus.words == 80
    marks = {
        "document_start_index": 6,
        "document_end_index": 12,
        "query_start_index": 13,
        "query_end_index": 27,
    }
    (topic,) = of_rows(
        {"id": "a", "pid": "a_0", "input": "Read.\nA mill\nQuestion:\nWhy? Answer:", **marks}
    ).topics
    assert (topic.question, topic.documents[0].text) == ("Why?", "A mill")
    with pytest.raises(InputError, match="--map question=COLUMN"):
        of_rows({"id": "a", "pid": "a_0", "input": "A report.\nIt has no query.", "output": "X"})


def test_other_tables_in_a_folder_are_passed_over(tmp_path):
    files = {"t.jsonl": json_lines(*ROWS), "t.csv": as_csv(), "ratings.csv": "topic,system\n1,a\n"}
    assert len(read(write_tree(tmp_path, files)).skipped) == 2
    assert read([tmp_path / "ratings.csv", tmp_path / "t.csv"]).topics == TOPICS


@pytest.mark.parametrize("name", ["t.jsonl", "t.json", "t.csv"])
def test_reading_in_pieces_and_batches_changes_nothing(tmp_path, monkeypatch, name):
    rows = [{"query": f"Why {n}?", "context": f"Café {n // 3}.\nIt shut."} for n in range(30)]
    texts = {
        "t.jsonl": json_lines(*rows),
        "t.json": json.dumps(rows, indent=1),
        "t.csv": pd.DataFrame(rows).to_csv(),
    }
    path = write(tmp_path / name, texts[name])
    whole = read(path).topics
    monkeypatch.setattr(pieces, "PIECE_BYTES", 100)
    monkeypatch.setattr(spool, "BATCH_CHARACTERS", 5000)
    topics = read(path).topics
    assert len(list(spool.in_batches(topics))) > 5 and len(topics) == 30 and tuple(topics) == whole
    with pytest.raises(InputError, match=f"line {texts[name].count(chr(10)) + 2}: "):
        read(write(path, texts[name] + '\n"{'))


@pytest.mark.parametrize("name", ["t.parquet", "t.arrow", "lists-by-numpy.csv"])
def test_damage_gives_only_input_errors(tmp_path, name):
    WRITERS[name](pa.Table.from_pylist(ROWS), path := tmp_path / name)
    data, chance, refused = path.read_bytes(), random.Random(0), 0
    for _ in range(150):
        at = chance.randrange(len(data))
        refused += 1
        with suppress(InputError):
            read(write(path, data[:at] + chance.choice([b"", chance.randbytes(1) + data[at + 1 :]])))
            refused -= 1
    assert 0 < refused < 150


def test_no_reference_of_a_topic_folder_is_a_document(tmp_path):
    files = {
        "mill/question.txt": "Why?",
        "mill/documents/a.txt": "It was dry.",
        "mill/references/x.txt": "Drought.",
        "mill/documents/old/question.txt": "Why?",
        "mill/documents/old/references/y.txt": "No water.",
    }
    write_tree(tmp_path, files)
    (tmp_path / "mill/documents/link").symlink_to(tmp_path / "mill/references")
    for questions in None, tmp_path / "mill/question.txt":
        texts = {each.text for each in read(tmp_path / "mill", questions=questions).topics[0].documents}
        assert "It was dry." in texts and not texts & {"Drought.", "No water."}
    assert "a reference is also a document" in of_rows(topic_record(documents="A.", references="A.")).notes[0]


def test_a_map_column_is_an_object():
    metadata = pa.array([[("genre", "news")]], pa.map_(pa.string(), pa.string()))
    table = pa.table({"question": ["Why?"], "text": ["So."], "metadata": metadata})
    assert read_corpora(table, name="mine")[0].topics[0].metadata == {"genre": "news"}
