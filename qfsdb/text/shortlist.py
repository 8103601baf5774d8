"""The passages that search finds for a question, laid out as rows of sentences for the ranking to score."""

from collections.abc import Sequence

import numpy as np

from qfsdb.text.parsed import Floats
from qfsdb.text.passage_index import PassageIndex
from qfsdb.text.passages import terms_of

# By name, a value for each sentence of a shortlist.
Signals = dict[str, Floats]

# The best few passages bring those beside them, where their point may be finished.
_EXTENDED = 5
# Text without headings is one section, so a section reaches only so many passages.
_SECTION_REACH = 5


class Shortlist:
    """`numbers` and `pieces` have an entry a passage, in the source's order. The rest have one a sentence."""

    def __init__(self, index: PassageIndex, question: str, parts: Sequence[str], size: int) -> None:
        found = index.search(question, parts, size)
        beside = [number for each in found[:_EXTENDED] for number in index.neighbours(each)]
        self.index, self.numbers = index, np.unique([*found, *beside])
        passages = list(map(index.passage, self.numbers))
        self.pieces = [document.pieces(passage) for document, passage in passages]
        self.passage_of = np.repeat(np.arange(len(passages)), [len(passage) for _, passage in passages])
        self.places = [(document, at) for document, passage in passages for at in passage]
        self.texts = [document.sentences[at] for document, at in self.places]
        self.terms = [set(terms_of(text)) for text in self.texts]
        firsts = index.first_sentences[index.document_of[self.numbers]]
        self.sentences = firsts[self.passage_of] + [at for _, at in self.places]
        sections = index.section_of[self.numbers][self.passage_of]
        # The rows that come straight after the row before, in one section.
        self.followers = 1 + np.flatnonzero((np.diff(self.sentences) == 1) & (np.diff(sections) == 0))

    def best_in_section(self, of_passages: Floats) -> Floats:
        """For each sentence, the highest of these values among the passages of its section."""
        sections = self.index.section_of[self.numbers]
        near = (sections[:, None] == sections) & (abs(self.numbers[:, None] - self.numbers) <= _SECTION_REACH)
        return np.asarray(np.where(near, of_passages, -np.inf).max(axis=1)[self.passage_of])
