"""Parses and what is derived from them: as rows to write, and as values read back."""

from collections.abc import Sequence
from dataclasses import asdict
from sys import intern

import numpy as np
from sqlalchemy import func, select

from qfsdb.store.bulk import fetch
from qfsdb.store.jobs import Output
from qfsdb.store.models import outputs
from qfsdb.store.models.corpus import Document, DocumentSet, Text
from qfsdb.store.plain_sql import Row
from qfsdb.store.statements import Connection, among
from qfsdb.summarizers.summary import Edit, Rewrite
from qfsdb.text.parsed import Floats, Integers, Sentence

# A sentence's id is its job's id and its position, so ids do not depend on which worker came first.
_SENTENCES_A_JOB = 100_000_000


def sentence_ids(job_id: int, count: int) -> Integers:
    return job_id * _SENTENCES_A_JOB + np.arange(count, dtype=np.int64)


def text_bodies(connection: Connection, keys: Sequence[str]) -> list[str]:
    bodies = {
        key: body
        for key, body in connection.execute(select(Text.key, Text.body).where(among(Text.key, keys)))
    }
    return [bodies[key] for key in keys]


def document_bodies(connection: Connection, content_key: str) -> list[str]:
    """Each distinct text of a document set, in order."""
    set_id = select(func.min(DocumentSet.id)).filter_by(content_key=content_key).scalar_subquery()
    query = (
        select(Text.body).join(Document).where(Document.document_set_id == set_id).order_by(Document.position)
    )
    return list(dict.fromkeys(connection.scalars(query)))


def sentence_rows(job_id: int, sentences: Sequence[Sentence]) -> Output:
    numbered = list(zip(sentence_ids(job_id, len(sentences)).tolist(), sentences))
    return {
        "sentences": [
            (key, job_id, position, s.paragraph, s.text) for position, (key, s) in enumerate(numbered)
        ],
        "parses": [
            (key, *map("\t".join, (s.words, s.lemmas, s.tags, s.pos, s.deps, s.entities)), s.starts, s.heads)
            for key, s in numbered
        ],
    }


def read_sentences(connection: Connection, job_ids: Sequence[int]) -> list[list[Sentence]]:
    rows = _rows_by_job(
        connection,
        "text, paragraph, starts, heads, words, lemmas, tags, pos, deps, entities",
        "sentences x CROSS JOIN LATERAL (SELECT * FROM parses WHERE sentence_id = x.id OFFSET 0) AS parse",
        job_ids,
    )
    return [[_sentence(*row) for row in of_job] for of_job in rows]


def _sentence(text: str, paragraph: int, starts: list[int], heads: list[int], *joined: str) -> Sentence:
    words, lemmas, tags, pos, deps, entities = (list(map(intern, column.split("\t"))) for column in joined)
    return Sentence(text, paragraph, words, starts, lemmas, tags, pos, deps, heads, entities)


def read_reference_lemmas(connection: Connection, collection: str, topic: str) -> list[Row]:
    """The text, author and lemmas of each reference sentence."""
    query = """SELECT text, author, string_to_array(lemmas, E'\\t')
               FROM reference_sentences JOIN parses USING (sentence_id)
               WHERE collection = %s AND topic = %s ORDER BY author, position"""
    return fetch(connection, query, (collection, topic))


def sentence_counts(connection: Connection, parse_job_ids: Sequence[int]) -> list[int]:
    job_id = outputs.Sentence.job_id
    query = select(job_id, func.count()).where(among(job_id, parse_job_ids)).group_by(job_id)
    counts = {parse: count for parse, count in connection.execute(query)}
    return [counts.get(parse, 0) for parse in parse_job_ids]


def sentence_set_rows(job_id: int, parse_job_ids: Sequence[int], counts: Sequence[int]) -> Output:
    return {"sentence_sets": [(job_id, np.concatenate(list(map(sentence_ids, parse_job_ids, counts))))]}


def read_sentence_set(connection: Connection, job_id: int) -> list[int]:
    return connection.execute(select(outputs.SentenceSet.sentence_ids).filter_by(job_id=job_id)).scalar_one()


def embedding_rows(job_id: int, vectors: Floats) -> Output:
    return {"embeddings": [(job_id, i, vector.tobytes()) for i, vector in enumerate(vectors.astype("<f2"))]}


def read_embeddings(connection: Connection, job_ids: Sequence[int]) -> list[Floats | None]:
    """None for a text without sentences, whose vectors have no stored width."""
    return [
        np.frombuffer(b"".join(vector for (vector,) in rows), "<f2").reshape(len(rows), -1) if rows else None
        for rows in _rows_by_job(connection, "vector", "embeddings", job_ids)
    ]


def structure_rows(job_id: int, structures: Sequence[Row]) -> Output:
    return {"structures": [(job_id, position, *structure) for position, structure in enumerate(structures)]}


def read_structures(connection: Connection, job_ids: Sequence[int]) -> list[list[Row]]:
    return _rows_by_job(connection, "phrase_tree, role_trees, basic_elements", "structures", job_ids)


def rewrite_rows(job_id: int, rewrites: Sequence[Rewrite]) -> Output:
    """Sentences that read well as they stand get no row."""
    return {
        "rewrites": [
            (job_id, position, each.text, [asdict(edit) for edit in each.edits], each.dangling)
            for position, each in enumerate(rewrites)
            if each.edits or each.dangling
        ]
    }


def read_rewrites(connection: Connection, job_ids: Sequence[int]) -> list[dict[int, Rewrite]]:
    """By position."""
    return [
        {
            position: Rewrite(text, tuple(Edit(**edit) for edit in edits), dangling)
            for position, text, edits, dangling in rows
        }
        for rows in _rows_by_job(connection, "position, text, edits, dangling", "rewrites", job_ids)
    ]


def sense_rows(job_id: int, senses: dict[str, str]) -> Output:
    return {"senses": [(job_id, senses)]}


def read_senses(connection: Connection, job_id: int) -> dict[str, str]:
    return connection.execute(select(outputs.Senses.senses).filter_by(job_id=job_id)).scalar_one()


def _rows_by_job(
    connection: Connection, columns: str, source: str, job_ids: Sequence[int]
) -> list[list[Row]]:
    by_job: dict[int, list[Row]] = {job_id: [] for job_id in job_ids}
    query = f"SELECT job_id, {columns} FROM {source} WHERE job_id = ANY(%s) ORDER BY job_id, position"
    for row in fetch(connection, query, [list(by_job)]):
        by_job[row[0]].append(row[1:])
    return [by_job[job_id] for job_id in job_ids]
