"""Sentences, lemmas, tags, dependencies and entities from spaCy."""

from functools import cache
from typing import Any

from qfsdb import resources
from qfsdb.text.parsed import Sentence


@cache
def _pipeline() -> Any:
    import spacy

    return spacy.load(resources.spacy_model())


def parse(text: str) -> list[Sentence]:
    """The sentences of a text that has a paragraph a line. No sentence crosses a line's end."""
    return [
        Sentence(
            text=span.text,
            paragraph=paragraph,
            words=[token.text for token in span],
            starts=[token.idx - span.start_char for token in span],
            lemmas=[token.lemma_.lower() for token in span],
            tags=[token.tag_ for token in span],
            pos=[token.pos_ for token in span],
            deps=[token.dep_ for token in span],
            heads=[token.head.i - span.start for token in span],
            entities=[f"{token.ent_iob_}-{token.ent_type_}" if token.ent_type_ else "" for token in span],
        )
        for paragraph, doc in enumerate(_pipeline().pipe(text.split("\n"), batch_size=64))
        for span in doc.sents
    ]
