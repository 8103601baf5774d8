"""What kind of sentence this is, whatever the question: its place, grammar and how typical its words are.

Not in either paper.
"""

from collections import Counter
from collections.abc import Iterable

import numpy as np
from scipy.sparse import csr_array

from qfsdb.features.signals import standardized, windows
from qfsdb.text.parsed import DocumentSet, Floats
from qfsdb.text.question_terms import speakers
from qfsdb.text.quotations import quoting
from qfsdb.text.tfidf import term_space

_TAGS = {
    "names": "NNP NNPS",
    "nouns": "NN NNS",
    "adjectives": "JJ JJR JJS",
    "adverbs": "RB",
    "numbers": "CD",
    "past_verbs": "VBD VBN",
    "modals": "MD",
    "determiners": "DT",
    "prepositions": "IN TO",
    "interjections": "UH",
    "commas": ", :",
}
_LEMMAS = {
    "first_person": "i my me",
    "we": "we our us",
    "second_person": "you your",
    "third_person": "he she they his her their him them",
}


def compute(documents: DocumentSet) -> dict[str, Floats]:
    sentences = documents.sentences
    words = documents.word_counts
    spoken = Counter[str]()
    for speaker, count in zip(speakers(documents), words.tolist()):
        spoken[speaker] += count
    content = term_space(documents).counts.sum(axis=1) / np.maximum(words, 1)
    return {
        **_place(documents),
        **_shares(documents, (tag for sentence in sentences for tag in sentence.tags), _TAGS),
        **_shares(documents, (lemma for sentence in sentences for lemma in sentence.lemmas), _LEMMAS),
        **_typicality(documents),
        "log_words": np.log1p(words),
        "content_share": content,
        "content_share_passage": standardized(windows(documents)["passage"].mean(content)),
        "quoted": np.array([each.share for each in quoting(documents)]),
        "asks": np.array(["?" in sentence.text[-3:] for sentence in sentences], dtype=np.float64),
        "speaker_share": np.array([spoken[speaker] for speaker in speakers(documents)]) / max(words.sum(), 1),
    }


def _place(documents: DocumentSet) -> dict[str, Floats]:
    words = documents.word_counts
    passed = np.concatenate([[0], np.cumsum(words)])
    before = passed[:-1] - passed[documents.bounds[documents.document_of]]
    after = passed[documents.bounds[documents.document_of + 1]] - passed[1:]
    paragraphs = np.array([sentence.paragraph for sentence in documents.sentences])
    opens = (np.diff(paragraphs, prepend=-1) != 0) | (documents.position_in_document == 0)
    paragraph_of = np.cumsum(opens) - 1
    return {
        "progress": before / np.maximum(before + after, 1),
        "near_start": 1 / (1 + before / 150),
        "near_end": 1 / (1 + after / 150),
        "opens_paragraph": opens.astype(np.float64),
        "paragraph_words": np.log1p(np.bincount(paragraph_of, words)[paragraph_of]),
    }


def _shares(documents: DocumentSet, labels: Iterable[str], kinds: dict[str, str]) -> dict[str, Floats]:
    kind_of = {label: kind for kind, members in enumerate(kinds.values(), 1) for label in members.split()}
    lengths = np.array([len(sentence.words) for sentence in documents.sentences], dtype=np.int64)
    found = np.array([kind_of.get(label, 0) for label in labels], dtype=np.int64)
    rows = np.repeat(np.arange(len(documents)), lengths)
    # The added tokens keep a short sentence's shares from the extremes.
    return {
        f"share_of_{name}": np.bincount(rows[found == kind], minlength=len(documents)) / (lengths + 3)
        for kind, name in enumerate(kinds, 1)
    }


def _typicality(documents: DocumentSet) -> dict[str, Floats]:
    space = term_space(documents)
    holds = csr_array(space.counts > 0, dtype=np.float64)
    terms = holds.sum(axis=1) + 2
    rows = np.repeat(np.arange(len(documents)), np.diff(holds.indptr))
    frequency = np.log1p(holds.sum(axis=0))
    # Entries are in sentence order, so the first of a (document, term) pair is where the term enters.
    _, entering = np.unique(documents.document_of[rows] * holds.shape[1] + holds.indices, return_index=True)
    entered = holds.indices[entering]
    spread = np.log(np.maximum(np.bincount(entered, minlength=holds.shape[1]), 1))
    introduced = np.bincount(rows[entering], frequency[entered] - np.log(2), len(documents))
    return {
        "centrality": standardized(space.vectors @ space.vectors.sum(axis=0)),
        "word_frequency": standardized(holds @ frequency / terms),
        "word_spread": standardized(holds @ spread / terms),
        "introduces": standardized(introduced / terms),
    }
