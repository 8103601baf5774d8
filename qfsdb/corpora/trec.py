"""Answers in the JSON Lines of the TREC RAG track, as of 2024 and of 2025.

A sentence cites by position in the answer's `references`, from 0, or by document id.
"""

from collections.abc import Sequence
from typing import Any

from qfsdb.corpora.records import Record

# What is read, and what follows from it.
_OWN_KEYS = {"run_id", "topic_id", "narrative_id", "answer", "responses", "metadata", "response_length"}


def is_answer(record: Record) -> bool:
    has_sentences = isinstance(record.get("answer") or record.get("responses") or [], list)
    is_named = any(_key(record, name) for name in ("topic_id", "narrative_id"))
    has_marks = "references" in record.fields or _key(record, "run_id")
    return bool(record.fields.keys() & {"answer", "responses"} and has_sentences and is_named and has_marks)


def as_summary_row(record: Record) -> Record:
    """The answer as a row of a table of summaries. Its other keys are the metadata."""
    references = [each.line("id") for each in record.children("references", [], bare="id")]
    sentences = record.children("responses" if record.get("responses") else "answer", [], bare="text")
    own = record.get("metadata")
    metadata = record.fields | (own if isinstance(own, dict) else {})
    row = {
        "topic": record.line(_key(record, "topic_id") or _key(record, "narrative_id") or "topic_id"),
        "system": record.line(_key(record, "run_id"), ""),
        "summary": [{"text": each.text("text"), "citations": _cited(each, references)} for each in sentences],
        "metadata": {name: value for name, value in metadata.items() if name not in _OWN_KEYS},
    }
    return Record(row, record.where)


def _key(record: Record, name: str) -> str:
    """Where the record has this: at the top in 2024, and within `metadata` in 2025."""
    return next((key for key in (name, f"metadata.{name}") if record.get(key) is not None), "")


def _cited(sentence: Record, references: list[str]) -> list[Any]:
    scored = sentence.get("citations")  # some tracks give each cited document a score
    cited = list(scored) if isinstance(scored, dict) else sentence.items("citations", [])
    if beyond := [each for each in cited if type(each) is int and not 0 <= each < len(references)]:
        raise sentence.error(
            f'cites {beyond[0]}, but "references" has {len(references)} entries, counted from 0'
        )
    return [references[each] if type(each) is int else each for each in cited]


def trec_answer(
    topic: str, question: str, system: str, lines: Sequence[tuple[str, Sequence[str]]]
) -> dict[str, Any]:
    """An answer with the keys of both years. `lines` holds each sentence and the documents that it cites."""
    references = list(dict.fromkeys(document for _, cited in lines for document in cited))
    return {
        "metadata": {
            "team_id": "qfsdb",
            "run_id": system,
            "type": "automatic",
            "narrative_id": topic,
            "narrative": question,
        },
        "run_id": system,
        "topic_id": topic,
        "topic": question,
        "references": references,
        "response_length": sum(len(text.split()) for text, _ in lines),
        "answer": [
            {"text": text, "citations": [references.index(each) for each in dict.fromkeys(cited)]}
            for text, cited in lines
        ],
    }
