"""From a user's data to a stored collection, and back."""

import json
from dataclasses import replace

import pandas as pd
import pytest

import qfsdb
from qfsdb.base.errors import InputError
from qfsdb.base.keys import content_key, text_key
from qfsdb.corpora import spool
from qfsdb.corpora.topic_records import topic_object
from qfsdb.experiments.splits import cross_validation, held_out
from qfsdb.store import collections
from qfsdb.store.catalog import require_collection
from qfsdb.store.documents import document_metadata
from tests.corpora.test_groups import prose
from tests.corpora.test_json_corpora import MEETING
from tests.corpora.test_tables import WHOLE
from tests.product.support import cli, rows, value


def stored(read, name):
    with qfsdb.Workbench().connect() as connection:
        return read(connection, require_collection(connection, name))


def outcome(source, **options):
    return qfsdb.ingest(source, name="mine", **options)[0].outcome


def test_a_topic_is_stored_whole(database):
    topics = [WHOLE, replace(WHOLE, id="u", documents=(), evidence=(), title="")]
    assert outcome(map(topic_object, topics)) == "stored"
    assert stored(collections.whole_topics, "mine") == topics
    whole, bare = stored(collections.topic_outlines, "mine")
    assert (whole.units, whole.evidence, whole.granularity) == (WHOLE.units, WHOLE.evidence, "specific")
    assert (whole.documents.names, whole.documents.indexes) == (("a", "b"), {"a": 0, "b": 1, "c": 1})
    assert (len(whole.query), len(bare.query), bare.documents.texts) == (2, 1, ())
    with qfsdb.Workbench().connect() as connection:
        details = document_metadata(connection, whole.documents.content_key)
    assert [each["blocks"] for each in details] == [(), WHOLE.documents[1].blocks]
    assert value("select metadata->'tags'->>0 from topic_texts where topic = 't'") == "a"
    assert rows("select text, weight from unit_texts where topic = 't'") == [("Dry.", 0.5)]
    assert rows("select document, first_paragraph, text from evidence_texts order by position") == [
        ("c", 2, "Dry"),
        ("a", 1, "Mill\n- Dry."),
    ]


def test_any_change_is_other_content(database):
    assert [outcome([topic_object(WHOLE)]) for _ in range(2)] == ["stored", "unchanged"]
    without_blocks = tuple(replace(each, blocks=()) for each in WHOLE.documents)
    for change in {"units": ()}, {"evidence": ()}, {"metadata": {}}, {"documents": without_blocks}:
        with pytest.raises(InputError, match="other content"):
            outcome([topic_object(replace(WHOLE, **change))])
    assert outcome([topic_object(replace(WHOLE, units=()))], replace=True) == "replaced"
    assert rows("select * from unit_texts") == []
    with pytest.raises(InputError, match="other content"):
        outcome([topic_object(WHOLE)])


def test_plain_topics_keep_the_key_of_the_first_release(database):
    outcome([{"id": name, "question": "Why?", "documents": ["A."], "references": ["B."]} for name in "tu"])
    documents = content_key([content_key([(text_key("A."), "", "", None, ())]), [("d1", ())]])
    assert value("select key from collections") == content_key(
        [(name, "", "Why?", "", documents, [("1", "B.")]) for name in "tu"]
    )


def test_a_collection_of_the_first_release_stays_until_its_new_details_are_asked_for(database):
    outcome([MEETING])
    as_released = [replace(each, granularity="") for each in stored(collections.whole_topics, "mine")]
    outcome(map(topic_object, as_released), words=80, replace=True)
    qfsdb.query("update collections set text_only = true", write=True)
    (again,) = qfsdb.ingest([MEETING], name="mine")
    assert again.outcome == "unchanged" and "--replace" in again.notes[0]
    with pytest.raises(InputError, match="other content"):
        outcome([json.loads(json.dumps(MEETING).replace("we start", "we stop"))])
    assert [outcome([MEETING], replace=True) for _ in range(2)] == ["replaced", "unchanged"]


def test_the_command_takes_a_map_and_a_late_fault_stores_nothing(database, tmp_path):
    frame = pd.DataFrame({"asked": ["Why?"] * 300, "body": "It was dry.", "summary": "Dry.", "year": 2020})
    frame.to_parquet(tmp_path / "mine.parquet")
    options = "--map", "question=asked", "--map", "documents=body"
    done = cli("ingest", tmp_path / "mine.parquet", *options)
    assert "300 topics, 1 document, 300 references" in done.stdout + done.stderr
    assert '"summary" as references' in done.stderr
    frame.loc[299, "asked"] = None
    with pytest.raises(InputError, match='row 300: "asked" is null'):
        qfsdb.ingest(frame, name="other", columns={"question": "asked", "documents": "body"})
    assert rows("select distinct collection, metadata from topic_texts") == [("mine", {"year": 2020})]


def topic(seed, ending="", reference=None):
    return {
        "question": "What happened?",
        "documents": prose(seed) + ending,
        "references": reference or prose(-seed),
    }


def test_no_split_parts_a_text_from_its_copy(database, monkeypatch):
    monkeypatch.setattr(spool, "BATCH_CHARACTERS", 5000)
    qfsdb.ingest([topic(1), topic(2), topic(3), topic(4), topic(1, " (AP)", "New.")], name="test")
    qfsdb.ingest([topic(2, " (AP)", "New."), topic(5, reference=prose(-3)), topic(6)], name="train")
    tests, training = (stored(collections.topic_outlines, name) for name in ("test", "train"))
    in_view = rows("select group_number from topic_texts where collection = 'test' order by topic")
    assert [group for (group,) in in_view] == [0, 1, 2, 3, 0]
    folds = cross_validation(tests, 5, seed=0)
    assert sorted([each.name for each in fold.tests] for fold in folds) == [["1", "5"], ["2"], ["3"], ["4"]]
    fold, left_out = held_out(training, tests)
    assert ([each.name for each in fold.training], [each.name for each in left_out]) == (["3"], ["1", "2"])
