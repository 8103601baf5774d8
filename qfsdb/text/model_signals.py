"""What the three models make of a shortlist's sentences."""

from itertools import compress
from typing import NamedTuple

import numpy as np

from qfsdb.backends import encoder, reader, reranker
from qfsdb.text.parsed import Floats, Integers, count_words
from qfsdb.text.passage_index import PassageIndex, best
from qfsdb.text.passages import terms_of
from qfsdb.text.shortlist import Shortlist, Signals

SENTENCE_TOKENS = 62
_QUESTION_WORDS = 80
# How far below the best match the text before a sentence can count as being.
_FAR = 0.4
_WORDS_TO_FADE = 400
# The reader takes four times as long as the other models, and gained nothing from more passages.
_PASSAGES_READ = 8
_READ_ALONE = 24
_SAME_SUBJECT, _LEAST_NEARNESS = 0.85, 0.5


class Match(NamedTuple):
    """`weakest` is how well the best passage matches that one of the query's rare tokens which it matches least."""

    signals: Signals
    weakest: float
    tokens: int


def matches(shortlist: Shortlist, queries: list[str]) -> list[Match]:
    """Matches each token of each query with a text's closest (late interaction: Khattab and Zaharia, 2020).

    Tokens count alike in judging a passage. Within it, the rarer count for more.
    """
    read, found = encoder.token_vectors(shortlist.pieces), []
    words = [query.split()[-_QUESTION_WORDS:] or [""] for query in queries]
    for query, (asked, word_starts) in zip(words, encoder.token_vectors(words)):
        # For each passage: a row for its label and for each sentence, and a column for each token of the query.
        cosines = [np.maximum.reduceat(vectors @ asked.T, starts) for vectors, starts in read]
        rarity = _token_rarity(shortlist.index, query, np.diff([*word_starts, len(asked)]))
        closest = np.array([each.max(axis=0) for each in cosines])
        of_passages = closest.mean(axis=1)
        own = np.average(np.concatenate([each[1:] for each in cosines]), axis=1, weights=np.sqrt(rarity))
        signals = {
            "passage_match": of_passages[shortlist.passage_of],
            "section_match": shortlist.best_in_section(of_passages),
            "sentence_match": own,
            "follows_match": _follows_match(shortlist, own + of_passages[shortlist.passage_of] / 2),
        }
        weakest = closest[of_passages.argmax(), rarity >= 0.6 * rarity.max()].min()
        found.append(Match(signals, float(weakest), len(asked)))
    return found


def reranked(shortlist: Shortlist, question: str) -> Signals:
    """The reranker's score of each passage. Its attention says which sentences decided that."""
    results = reranker.rerank_pieces(question, shortlist.pieces)
    logits = np.array([logit for logit, _ in results])
    shares = np.concatenate([drawn[1:] / np.maximum(drawn[1:].sum(axis=0), 1e-9) for _, drawn in results])
    return {
        "reranker": logits[shortlist.passage_of],
        "reranker_rank": np.log1p(np.argsort(best(logits, len(logits))))[shortlist.passage_of],
        "section_reranker": shortlist.best_in_section(logits),
        "attention": np.log(shares + 0.02) @ np.array([0.3, 0.7]),
    }


def read(shortlist: Shortlist, question: str, chance: Floats) -> Signals:
    """The reader's odds for the sentences of the likeliest passages. The others get a poor one's."""
    likeliest = np.sort(best(np.bincount(shortlist.passage_of, chance).astype(float), _PASSAGES_READ))
    found = np.concatenate(
        [each[1:] for each in reader.read(question, [shortlist.pieces[at] for at in likeliest])]
    )
    odds = np.full(len(chance), np.quantile(found, 0.25))
    odds[np.isin(shortlist.passage_of, likeliest)] = found
    return {"reader": odds}


def read_alone(shortlist: Shortlist, queries: list[str], chance: Floats) -> Signals:
    """Embeds the likeliest sentences without their passages.

    A `stray` only stands near the answer: its paragraph is near neither the question nor the best sentence.
    """
    likeliest = best(chance, _READ_ALONE)
    places = [shortlist.places[at] for at in likeliest]
    vectors = encoder.encode([shortlist.texts[at] for at in likeliest], SENTENCE_TOKENS)
    cosines = vectors @ encoder.encode(queries, SENTENCE_TOKENS).T
    shares = cosines / np.maximum(cosines.max(axis=0), 0.8 * max(cosines.max(), 0.1))
    is_near = np.maximum(shares.max(axis=1), vectors @ vectors[0] / _SAME_SUBJECT) >= _LEAST_NEARNESS
    near = {(document, document.paragraphs[at]) for document, at in compress(places, is_near)}
    cosine, stray = np.full(len(chance), np.quantile(cosines[:, 0], 0.2)), np.zeros(len(chance))
    cosine[likeliest] = cosines[:, 0]
    stray[likeliest] = [
        near.isdisjoint([(document, document.paragraphs[at]), (document, document.block(at).lead_in)])
        for document, at in places
    ]
    return {"sentence_cosine": cosine, "stray": stray}


def _follows_match(shortlist: Shortlist, match: Floats) -> Floats:
    """How well the text just before each sentence matches: an answer often follows the words of the problem."""
    match = match - match.max()
    # A sentence that opens a section follows nothing, and stands in for what it would follow.
    follows = np.maximum(match - 0.1, -_FAR)
    for row in shortlist.followers:
        document, at = shortlist.places[row]
        fade = 0 if document.block(at).kind == "code" else count_words(shortlist.texts[row]) / _WORDS_TO_FADE
        follows[row] = max(max(follows[row - 1], match[row - 1]) - fade, -_FAR)
    return follows


def _token_rarity(index: PassageIndex, words: list[str], tokens: Integers) -> Floats:
    """A weight for each token of the question, by how rare its word is. `tokens` counts each word's."""
    rarest = [
        np.clip(max(map(index.rarity, terms)), 1.5, 5) if (terms := terms_of(word)) else 0 for word in words
    ]
    return np.repeat((np.array(rarest) + 0.5) / np.sqrt(tokens), tokens)
