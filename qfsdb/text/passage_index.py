"""Finds the passages that may bear on a question, by BM25 and by embeddings.

Every passage of a small pile is embedded. Of a large one, only a sentence from each that BM25 favours is.
"""

import re
import zlib
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from qfsdb import resources
from qfsdb.backends import encoder
from qfsdb.backends.cache import stored
from qfsdb.base.progress import progress
from qfsdb.text.parsed import DocumentSet, Floats, Integers, memoized
from qfsdb.text.passages import SplitDocument, split_document, terms_of

VERSION = 3

MOST_EMBEDDED = 2500
_EMBEDDED_OF_LARGE_PILE, _SAMPLE_OF_LARGE_PILE = 96, 48
_PASSAGE_TOKENS, _GLIMPSE_TOKENS = 190, 32
_STORED_TOGETHER = 128
_SATURATION, _LENGTH_WEIGHT = 1.2, 0.6
_KEYWORD_WEIGHT = 0.3
_NEIGHBOUR_WEIGHT = 0.25
_NAME_WEIGHT = 0.7
_LISTING_WEIGHT = 2.0
_HYPHENATED = re.compile(r"\b([A-Za-z]{1,20})-([a-z]{2,20})\b")
_LISTING = re.compile(
    r"(?i)\bbibliography$|^[\d. ]*(?:references|works cited|further reading|(?:table of )?contents)$"
)
_WANTS_LISTING = re.compile(
    r"(?i)\b(?:bibliograph|referenc|cite|citation|book|paper|publication|author|wrote|contents)"
)


class Postings(NamedTuple):
    """What search needs of one document, as int32 tables.

    `passages` has a row of (first sentence, end, whether it opens a section) for each passage, and `terms` a
    row of (the term's hash, passage, count) for each term of each passage.
    """

    passages: Integers
    terms: Integers

    @classmethod
    def of(cls, document: SplitDocument) -> "Postings":
        passages, terms, end, section = [], [], -1, None
        for number, passage in enumerate(document.passages):
            opens = passage.start != end or document.block(passage.start).section != section
            passages.append((passage.start, passage.stop, opens))
            end, section = passage.stop, document.block(passage.start).section
            text = document.text(passage)
            # A question may spell `step-wise` as one word.
            joined = " ".join(map("".join, _HYPHENATED.findall(text))) if "-" in text else ""
            counts = Counter(terms_of(f"{text} {joined}"))
            terms += [(_hashed(term), number, count) for term, count in counts.items()]
        return cls(*(np.array(rows, dtype=np.int32).reshape(-1, 3) for rows in (passages, terms)))


class PassageIndex:
    """Passages and sentences are numbered through all the documents. The arrays have a value a passage."""

    def __init__(self, documents: Sequence[SplitDocument], postings: Sequence[Postings]) -> None:
        self.documents = documents
        self.first_sentences = np.cumsum([0, *(len(each.sentences) for each in documents)])
        sizes = [len(each.passages) for each in postings]
        nothing = np.empty((0, 3), dtype=np.int32)
        self._starts, self._ends, opens = np.concatenate([nothing, *(each.passages for each in postings)]).T
        self.document_of = np.repeat(np.arange(len(documents)), sizes)
        self.section_of = np.cumsum(opens)
        self._terms, holders, self._counts = np.concatenate(
            [nothing, *(each.terms for each in postings)]
        ).T.copy()
        self._holders = holders + np.repeat(
            np.cumsum([0, *sizes])[:-1], [len(each.terms) for each in postings]
        )
        self._sorted_terms = np.sort(self._terms)
        self._lengths = np.bincount(self._holders, self._counts, len(self))
        self._names = [set(terms_of(f"{each.name} {each.title}")) for each in documents]
        self._vectors: dict[int, Floats] = {}

    def __len__(self) -> int:
        return len(self.document_of)

    def passage(self, number: int) -> tuple[SplitDocument, range]:
        """Its document, and its sentences as that document numbers them."""
        return self.documents[self.document_of[number]], range(self._starts[number], self._ends[number])

    def locate(self, sentence: int) -> tuple[int, int]:
        """The number of its document, and its number there."""
        document = int(np.searchsorted(self.first_sentences, sentence, "right")) - 1
        return document, int(sentence - self.first_sentences[document])

    def frequency(self, term: str) -> int:
        """How many passages hold the term."""
        return int(self._frequencies([term])[0])

    def rarity(self, term: str) -> float:
        return float(self.rarities([term])[0])

    def rarities(self, terms: Sequence[str]) -> Floats:
        frequencies = self._frequencies(terms)
        return np.asarray(np.log1p((len(self) - frequencies + 0.5) / (frequencies + 0.5)))

    def most_together(self, terms: Sequence[str]) -> float:
        """The greatest share of the terms, weighted by rarity, that one passage holds."""
        held, rarities = np.zeros(len(self)), list(map(self.rarity, terms))
        for term, rarity in zip(terms, rarities):
            held[self._holders[self._terms == _hashed(term)]] += rarity
        return float(held.max() / sum(rarities)) if terms else 0.5

    def named(self, question: str) -> Floats:
        """From 0 to 1, how far the question singles out each passage's document by its name or title."""
        scores = np.zeros(len(self.documents))
        for term in sorted(set(terms_of(question))):
            holds = np.array([term in names for names in self._names])
            if holds.any():
                scores += holds * np.log(len(holds) / holds.sum()) / np.log(len(holds) + 1)
        return np.asarray(scores[self.document_of] / max(scores.max(), 1))

    def bm25(self, question: str) -> Floats:
        scores = np.zeros(len(self))
        damping = _SATURATION * (
            1 - _LENGTH_WEIGHT + _LENGTH_WEIGHT * self._lengths / max(self._lengths.mean(), 1)
        )
        for term in sorted(set(terms_of(question))):
            rows = np.flatnonzero(self._terms == _hashed(term))
            holders, counts = self._holders[rows], self._counts[rows]
            scores[holders] += self.rarity(term) * counts / (counts + damping[holders])
        return scores

    def search(self, question: str, parts: Sequence[str], count: int) -> list[int]:
        """The best `count` passages for the question, and then a few for each of its parts."""
        queries, named = [question, *parts], self.named(question)
        keywords = [self._with_neighbours(_standardized(self.bm25(query))) for query in queries]
        if len(self) > MOST_EMBEDDED:
            size = max(_EMBEDDED_OF_LARGE_PILE, 2 * count)
            shares = [size, *(size // 8 for _ in parts)]
            pool = np.unique(
                np.concatenate([best(each + named, share) for each, share in zip(keywords, shares)])
            )
            vectors = encoder.encode(self._glimpses(pool, question), _GLIMPSE_TOKENS)
        else:
            pool = np.arange(len(self))
            vectors = self.vectors(pool.tolist())
        found: list[int] = []
        for query, matches in zip(encoder.encode(queries, _PASSAGE_TOKENS), keywords):
            closeness = np.zeros(len(self))
            closeness[pool] = _standardized(vectors @ query)
            scores = self._with_neighbours(closeness) + _KEYWORD_WEIGHT * matches + _NAME_WEIGHT * named
            likely = pool[best(scores[pool], 4 * count)]
            scores[likely] -= [_LISTING_WEIGHT * self.is_listing(number, question) for number in likely]
            found += likely[best(scores[likely], count // 6 if found else count)].tolist()
        return list(dict.fromkeys(found))

    def usual_vector(self) -> Floats:
        """The mean of the passages' vectors, or in a large pile of a few that are evenly spaced."""
        step = len(self) // _SAMPLE_OF_LARGE_PILE if len(self) > MOST_EMBEDDED else 1
        return np.asarray(self.vectors(range(0, len(self), max(step, 1))).mean(axis=0))

    def is_listing(self, number: int, question: str) -> bool:
        """Whether the passage is in a bibliography or the like, whose titles name every subject and explain none."""
        document, passage = self.passage(number)
        headings = document.block(passage.start).section[-2:]
        return any(map(_LISTING.search, headings)) and not _WANTS_LISTING.search(question)

    def neighbours(self, number: int) -> list[int]:
        """The passages just before and after it in its section."""
        beside = (number - 1, number + 1)
        return [at for at in beside if 0 <= at < len(self) and self.section_of[at] == self.section_of[number]]

    def vectors(self, numbers: Sequence[int]) -> Floats:
        missing = [number for number in numbers if number not in self._vectors]
        with progress("Indexing passages", len(missing)) as advance:
            for start in range(0, len(missing), _STORED_TOGETHER):
                some = missing[start : start + _STORED_TOGETHER]
                self._vectors.update(zip(some, _embedded(map(self.passage, some))))
                advance(len(some))
        return np.array([self._vectors[number] for number in numbers], dtype=np.float32)

    def _frequencies(self, terms: Sequence[str]) -> Integers:
        hashes = np.array(list(map(_hashed, terms)), dtype=np.int32)
        return self._sorted_terms.searchsorted(hashes, "right") - self._sorted_terms.searchsorted(hashes)

    def _glimpses(self, numbers: Integers, question: str) -> list[str]:
        """Each passage's nearest heading, and its sentence with the most of the question's rare terms."""
        rarities = {term: self.rarity(term) for term in terms_of(question)}

        def held(sentence: str) -> float:
            terms = set(terms_of(sentence))
            return sum(rarity for term, rarity in rarities.items() if term in terms)

        return [
            f"{document.label(passage.start).rpartition(' - ')[2]}: "
            + max((document.sentences[at] for at in passage), key=held)
            for document, passage in map(self.passage, numbers)
        ]

    def _with_neighbours(self, scores: Floats) -> Floats:
        joined = np.diff(self.section_of) == 0
        beside = scores - 1
        beside[1:] = np.where(joined, np.maximum(beside[1:], scores[:-1]), beside[1:])
        beside[:-1] = np.where(joined, np.maximum(beside[:-1], scores[1:]), beside[:-1])
        return scores + _NEIGHBOUR_WEIGHT * beside


@memoized
def passage_index(documents: DocumentSet) -> PassageIndex:
    split = [split_document(document) for document in documents.documents]
    return PassageIndex(split, [Postings.of(document) for document in split])


def best(scores: Floats, count: int) -> Integers:
    """The indexes of the highest scores, from the highest down. Ties go to the earlier."""
    return np.argsort(-scores, kind="stable")[:count]


def _embedded(passages: Iterable[tuple[SplitDocument, range]]) -> list[Floats]:
    texts = [document.text(passage) for document, passage in passages]

    def compute(wanted: list[int]) -> list[bytes]:
        return [
            row.tobytes()
            for row in encoder.encode([texts[at] for at in wanted], _PASSAGE_TOKENS).astype("<f2")
        ]

    kind = f"passage vector {resources.embedding_model_identity()} {_PASSAGE_TOKENS}"
    return [np.frombuffer(row, "<f2") for row in stored(kind, texts, compute)]


def _standardized(values: Floats) -> Floats:
    return (values - values.mean()) / max(values.std(), 1e-6)


def _hashed(term: str) -> int:
    return zlib.crc32(term.encode()) >> 1
