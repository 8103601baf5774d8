"""The tables. Migrations build them, and a test holds the two equal. Users read the views instead."""

from typing import Any

from sqlalchemy import (
    REAL,
    BigInteger,
    Boolean,
    CheckConstraint,
    Column,
    Date,
    DateTime,
    Double,
    ForeignKey,
    ForeignKeyConstraint,
    Identity,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    SmallInteger,
    Table,
    Text,
    UniqueConstraint,
    func,
    text,
)
from sqlalchemy.dialects.postgresql import ARRAY, JSONB

metadata = MetaData()


def _required(name: str, kind: Any = Text, *rules: Any, **options: Any) -> Column[Any]:
    return Column(name, kind, *rules, nullable=False, **options)


def _key(name: str, kind: Any = Text) -> Column[Any]:
    return Column(name, kind, primary_key=True, autoincrement=False)


def _id() -> Column[Any]:
    return Column("id", BigInteger, Identity(), primary_key=True)


def _owner(name: str, target: str, *, key: bool = False, nullable: bool = False) -> Column[Any]:
    """A row is deleted with its owner."""
    link = ForeignKey(target, ondelete="CASCADE")
    return Column(name, BigInteger, link, primary_key=key, nullable=nullable, index=not key)


def _job() -> Column[Any]:
    return _owner("job_id", "jobs.id", key=True)


def _text(name: str, *, nullable: bool = False) -> Column[Any]:
    return Column(name, BigInteger, ForeignKey("texts.id"), nullable=nullable, index=True)


def _sentence_set(*, nullable: bool = False) -> Column[Any]:
    """Arrays in the same row hold one value for each sentence of this set, in its order."""
    return _owner("sentence_set_id", "sentence_sets.job_id", nullable=nullable)


def _finite(name: str, *, nullable: bool = False) -> Column[Any]:
    # Postgres sorts NaN above every number, so one would win any ranking.
    rule = CheckConstraint(f"NOT {name} && '{{NaN,Infinity,-Infinity}}'::real[]")
    return Column(name, ARRAY(REAL), rule, nullable=nullable)


def _share(name: str) -> Column[Any]:
    return _required(name, Double, CheckConstraint(f'"{name}" BETWEEN 0 AND 1'))


def _created() -> Column[Any]:
    return _required("created_at", DateTime(timezone=True), server_default=func.now())


def _word_limit() -> Column[Any]:
    return _required("words", Integer, CheckConstraint("words > 0"))


# What was ingested

Table(
    "collections",
    metadata,
    _id(),
    _required("name", unique=True),
    _required("key"),
    _required("format"),
    _word_limit(),
    _created(),
)
Table("texts", metadata, _id(), _required("key", unique=True), _required("size", Integer), _required("body"))
Table(
    "document_sets",
    metadata,
    _id(),
    _required("key", unique=True),
    # Leaves out names and pages, which no method reads, so that renaming a file recomputes nothing.
    _required("content_key", index=True),
)
Table(
    "documents",
    metadata,
    _owner("document_set_id", "document_sets.id", key=True),
    _key("position", Integer),
    _required("name"),
    _text("text_id"),
    _required("title"),
    _required("source"),
    Column("date", Date),
    _required("speakers", ARRAY(Text)),
    _required("pages", ARRAY(Integer)),
)
Table(
    "topics",
    metadata,
    _id(),
    _owner("collection_id", "collections.id"),
    _required("name", index=True),
    _required("group_number", Integer),
    _required("granularity"),
    _text("title_text_id", nullable=True),
    _text("question_text_id"),
    _required("document_set_id", BigInteger, ForeignKey("document_sets.id"), index=True),
    UniqueConstraint("collection_id", "name"),
)
Table(
    "reference_summaries",
    metadata,
    _owner("topic_id", "topics.id", key=True),
    _key("position", Integer),
    _required("author"),
    _text("text_id"),
)

# Jobs, and which of them describe each text and topic at present

Table(
    "jobs",
    metadata,
    _id(),
    _required("key", unique=True),
    _required("stage"),
    _required("label"),
    _required("settings", JSONB),
    _required("inputs", JSONB),
    _required("input_ids", ARRAY(BigInteger)),
    _required(
        "state",
        Text,
        CheckConstraint("state IN ('pending', 'done', 'failed', 'blocked')"),
        server_default="pending",
    ),
    _required("attempts", Integer, server_default="0"),
    Column("seconds", REAL),
    Column("error", Text),
    CheckConstraint("(state = 'failed') = (error IS NOT NULL)"),
    Index("ix_jobs_unfinished", "id", postgresql_where=text("state <> 'done'")),
)
Table(
    "text_jobs", metadata, _owner("text_id", "texts.id", key=True), _key("stage"), _owner("job_id", "jobs.id")
)
Table(
    "topic_jobs",
    metadata,
    _owner("topic_id", "topics.id", key=True),
    _key("slot"),
    _owner("job_id", "jobs.id"),
)

# What jobs write

Table(
    "sentences",
    metadata,
    _key("id", BigInteger),
    _owner("job_id", "jobs.id"),
    _required("position", Integer),
    _required("paragraph", Integer),
    _required("text"),
)
Table(
    "parses",
    metadata,
    _owner("sentence_id", "sentences.id", key=True),
    # Joined by tabs: a third the size of text[], and several times quicker to write and read.
    *(_required(name) for name in ("words", "lemmas", "tags", "pos", "deps", "entities")),
    _required("starts", ARRAY(Integer)),
    _required("heads", ARRAY(Integer)),
)
Table("sentence_sets", metadata, _job(), _required("sentence_ids", ARRAY(BigInteger)))
Table("embeddings", metadata, _job(), _key("position", Integer), _required("vector", LargeBinary))
Table(
    "structures",
    metadata,
    _job(),
    _key("position", Integer),
    _required("phrase_tree"),
    _required("role_trees"),
    _required("basic_elements", ARRAY(Text)),
)
Table(
    "rewrites",
    metadata,
    _job(),
    _key("position", Integer),
    _required("text"),
    _required("edits", JSONB),
    _required("dangling", Boolean),
)
Table("senses", metadata, _job(), _required("senses", JSONB))
Table(
    "pair_score_arrays",
    metadata,
    _job(),
    _key("other_id", BigInteger),
    _required("other_kind", Text, CheckConstraint("other_kind IN ('reference', 'question', 'statement')")),
    _sentence_set(),
    _required("measure"),
    _required("parameters", JSONB),
    _finite("scores"),
)
Table(
    "labels",
    metadata,
    _job(),
    _sentence_set(),
    _required("measure"),
    _required("parameters", JSONB),
    _required("cuts", ARRAY(Double)),
    _finite("scores"),
    _required("classes", ARRAY(SmallInteger), CheckConstraint("classes <@ '{0,1,2,3,4}'::smallint[]")),
)
Table(
    "features",
    metadata,
    _job(),
    _key("position", Integer),
    _sentence_set(),
    _required("feature_group"),
    _required("name"),
    _finite("numbers"),
)
Table("models", metadata, _job(), _required("feature_names", ARRAY(Text)), _required("saved", LargeBinary))
Table(
    "choices",
    metadata,
    _job(),
    _key("position", Integer),
    _required("candidate"),
    _share("score"),
    _required("chosen", Boolean),
)
Table(
    "summaries",
    metadata,
    _job(),
    _required("text"),
    _required("words", Integer),
    _required("notes", ARRAY(Text)),
    _sentence_set(nullable=True),
    _finite("scores", nullable=True),
    _required("left_out", JSONB),
)
Table(
    "summary_lines",
    metadata,
    _owner("job_id", "summaries.job_id", key=True),
    _key("position", Integer),
    _owner("sentence_id", "sentences.id"),
    _required("text"),
    _required("edits", JSONB),
    _required("evidence", ARRAY(Text)),
)
Table(
    "scores",
    metadata,
    _job(),
    _key("metric"),
    _share("recall"),
    _share("precision"),
    _share("f1"),
    _required("words", Double, CheckConstraint("words >= 0 AND words < 'Infinity'")),
)

# Runs, and the names that point at them

Table(
    "runs",
    metadata,
    _id(),
    _required("key", unique=True),
    _owner("collection_id", "collections.id"),
    _required("summarizer"),
    Column("measure", Text),
    Column("learner", Text),
    _required("features", ARRAY(Text)),
    _required("split"),
    _word_limit(),
    _required("parameters", JSONB),
    _required("scorer", JSONB),
    _required("sees_references", Boolean),
    _required("versions", JSONB),
    _created(),
)
Table(
    "run_training",
    metadata,
    _owner("run_id", "runs.id", key=True),
    _owner("collection_id", "collections.id", key=True),
)
Table(
    "run_topics",
    metadata,
    _owner("run_id", "runs.id", key=True),
    _key("topic"),
    Column("fold", Integer),
    _owner("summary_job_id", "jobs.id", nullable=True),
    _owner("score_job_id", "jobs.id", nullable=True),
)
Table(
    "run_folds",
    metadata,
    _owner("run_id", "runs.id"),
    Column("fold", Integer),
    # The training job, or the job that chose among a grid's candidates.
    _owner("job_id", "jobs.id"),
    _required("training_topics", ARRAY(Text)),
    UniqueConstraint("run_id", "fold", postgresql_nulls_not_distinct=True),
)
Table(
    "bindings",
    metadata,
    _key("experiment"),
    _key("system"),
    _owner("collection_id", "collections.id", key=True),
    _owner("run_id", "runs.id"),
)

# What was imported. Topics go by name here, so that replacing a collection loses none of it.

Table(
    "imported_summaries",
    metadata,
    _owner("collection_id", "collections.id", key=True),
    _key("system"),
    _key("topic"),
    _text("text_id"),
    _word_limit(),
)
Table(
    "ratings",
    metadata,
    _owner("collection_id", "collections.id", key=True),
    _key("system"),
    _key("topic"),
    _key("criterion"),
    _required("rating", Double, CheckConstraint("rating > '-Infinity' AND rating < 'Infinity'")),
)
Table(
    "pyramids",
    metadata,
    _owner("collection_id", "collections.id", key=True),
    _key("topic"),
    _required("reference_count", Integer),
)
Table(
    "scu_contributors",
    metadata,
    _key("collection_id", BigInteger),
    _key("topic"),
    _key("scu", Integer),
    _key("number", Integer),
    _required("label"),
    _required("reference", Integer),
    _required("position", Double, CheckConstraint("position BETWEEN 0 AND 100")),
    _required("text"),
    ForeignKeyConstraint(
        ["collection_id", "topic"], ["pyramids.collection_id", "pyramids.topic"], ondelete="CASCADE"
    ),
)
Table(
    "pyramid_scores",
    metadata,
    _owner("collection_id", "collections.id", key=True),
    _key("system"),
    _key("topic"),
    _key("metric"),
    _required("score", Double, CheckConstraint("score >= 0 AND score < 'Infinity'")),
    _required("words", Integer),
)
