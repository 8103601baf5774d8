"""What came from outside. Topics go by name here, so that replacing a collection loses none of it."""

from typing import Any

from sqlalchemy import BigInteger, ForeignKeyConstraint, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from qfsdb.store.models.columns import (
    Base,
    Created,
    Id,
    KeyNumber,
    KeyText,
    checked,
    fingerprint,
    finite,
    link,
    owner,
)


class ImportedSummary(Base):
    __tablename__ = "imported_summaries"

    collection_id: Mapped[int] = owner("collections.id", key=True)
    system: Mapped[KeyText]
    topic: Mapped[KeyText]
    text_id: Mapped[int] = link("texts.id")
    words: Mapped[int] = checked("words > 0")
    citations: Mapped[list[Any]]
    metadata_: Mapped[dict[str, Any]] = mapped_column("metadata")


class Judgement(Base):
    """See `store.judgements.Judgement`."""

    __tablename__ = "judgements"
    __table_args__ = (
        UniqueConstraint(
            *("collection_id", "topic", "fingerprint", "experiment", "system"),
            *("kind", "name", "statistic", "rater", "unit"),
            name="one_mark",
            postgresql_nulls_not_distinct=True,
        ),
    )

    id: Mapped[Id]
    collection_id: Mapped[int] = owner("collections.id")
    topic: Mapped[str]
    experiment: Mapped[str]
    system: Mapped[str]
    text: Mapped[str | None]
    kind: Mapped[str] = checked("kind IN ('rating', 'score', 'pyramid')")
    name: Mapped[str]
    value: Mapped[float] = finite("value")
    statistic: Mapped[str]
    rater: Mapped[str]
    unit: Mapped[str]
    words: Mapped[int | None]
    created_at: Mapped[Created]
    fingerprint: Mapped[str | None] = fingerprint()


class ScoreDirection(Base):
    """What the user said of an imported metric. Without a row, higher is better."""

    __tablename__ = "score_directions"

    collection_id: Mapped[int] = owner("collections.id", key=True)
    metric: Mapped[KeyText]
    higher_is_better: Mapped[bool]


class Pyramid(Base):
    __tablename__ = "pyramids"

    collection_id: Mapped[int] = owner("collections.id", key=True)
    topic: Mapped[KeyText]
    reference_count: Mapped[int]


class Contributor(Base):
    __tablename__ = "scu_contributors"
    __table_args__ = (
        ForeignKeyConstraint(
            ["collection_id", "topic"], ["pyramids.collection_id", "pyramids.topic"], ondelete="CASCADE"
        ),
    )

    collection_id: Mapped[int] = mapped_column(BigInteger, primary_key=True)
    topic: Mapped[KeyText]
    scu: Mapped[KeyNumber]
    number: Mapped[KeyNumber]
    label: Mapped[str]
    reference: Mapped[int]
    position: Mapped[float] = checked("position BETWEEN 0 AND 100")
    text: Mapped[str]
