"""Position, length, entities, cue words and the heading (paper 1, section 7.1).

LOCAL_POS, GLOBAL_POS    from 0 at the first sentence of the document, or of the set, to 1 at the last
LOCAL_SLEN, GLOBAL_SLEN  content words over those of the longest sentence in the document, or in the set
NE                       named entities
CUE                      1 if the sentence has a cue word or phrase
HEADING                  distinct content words shared with the document's title

Departures: spaCy finds the entities, in place of OAK; the paper's cue list is not published, so ours differs.
"""

import re

import numpy as np

from qfsdb.features.cues import CUE_PHRASES, CUE_WORDS
from qfsdb.text.parsed import DocumentSet, Floats, ParsedDocument, Sentence, is_content

_CUE_PHRASE = re.compile(rf" (?:{'|'.join(CUE_PHRASES)}) ")


def compute(documents: DocumentSet) -> dict[str, Floats]:
    owner = documents.document_of
    lengths = np.array([len(lemmas) for lemmas in documents.content_lemmas], dtype=float)
    longest = np.ones(len(documents.documents))
    np.maximum.at(longest, owner, lengths)
    headings = [_heading(document) for document in documents.documents]
    shared = [
        len(headings[each].intersection(lemmas)) for each, lemmas in zip(owner, documents.content_lemmas)
    ]
    entities = ["".join(sentence.entities).count("B-") for sentence in documents.sentences]
    return {
        "LOCAL_POS": documents.position_in_document / np.maximum(np.diff(documents.bounds) - 1, 1)[owner],
        "GLOBAL_POS": np.linspace(0, 1, len(documents)),
        "LOCAL_SLEN": lengths / longest[owner],
        "GLOBAL_SLEN": lengths / longest.max(initial=1),
        "NE": np.array(entities, dtype=float),
        "CUE": np.array([_has_cue(sentence) for sentence in documents.sentences], dtype=float),
        "HEADING": np.array(shared, dtype=float),
    }


def _has_cue(sentence: Sentence) -> bool:
    words = f" {' '.join(sentence.words).lower()} "
    return not CUE_WORDS.isdisjoint(sentence.lemmas + words.split()) or bool(_CUE_PHRASE.search(words))


def _heading(document: ParsedDocument) -> set[str]:
    """Titles are not parsed, so a title's word takes the lemmas that it has in the document, and itself."""
    words = set(filter(is_content, re.findall(r"\w+(?:[.,]\w+)*", document.title.lower())))
    if not words:
        return words
    return words | {
        lemma
        for sentence in document.sentences
        for word, lemma in zip(sentence.words, sentence.lemmas)
        if word.lower() in words
    }
