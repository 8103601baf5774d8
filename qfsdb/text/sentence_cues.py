"""What a sentence's wording and place say of whether it holds an answer, with no model."""

import re
from collections import Counter

import numpy as np

from qfsdb.text.parsed import Floats, count_words
from qfsdb.text.passages import SplitDocument, terms_of
from qfsdb.text.question_parts import wants_amount, wants_cause, wants_method
from qfsdb.text.shortlist import Shortlist, Signals

_SCRAP_WORDS = 8
_FINISHES = re.compile(
    r"(?i)(?:th(?:is|at) is (?:because|why|due)|the (?:reason|answer|exception)|indeed|rather|unless|except)\b"
)
_AMOUNT = re.compile(
    r"(?i)\b(?:\d|(?:two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|(?:twen|thir|for|fif|six)ty"
    r"|hundred|thousand|[mb]illion|half|third)s?\b)"
)
_METHOD = re.compile(
    r"(?i)\b(?:use|using|solution|solves?|way|instead|avoid|can|try|option|recommend\w*|should|fix)\b"
)
_CAUSE = re.compile(r"(?i)\b(?:because|since|reason|due to|so that|therefore|thus|in order)\b")
_SHARE_IF_IT_FINISHES, _SHARE_IN_PARAGRAPH = 0.8, 0.25
_NOT_PROSE = re.compile(r"[^\w ]|[\d_]")


def cues(shortlist: Shortlist, question: str) -> Signals:
    index, texts, places = shortlist.index, shortlist.texts, shortlist.places
    kinds = [document.block(at).kind for document, at in places]
    lengths = np.array([count_words(text) for text in texts])
    goes_on = np.zeros(len(texts))
    goes_on[shortlist.followers] = [_goes_on(*places[row]) for row in shortlist.followers]
    listings = np.array([index.is_listing(number, question) for number in shortlist.numbers])
    signals = {
        "named": index.named(question)[shortlist.numbers][shortlist.passage_of],
        "row_named": np.concatenate(
            [_rows_named(*index.passage(each), question) for each in shortlist.numbers]
        ),
        "listing": listings[shortlist.passage_of],
        "restates": _restating(shortlist, question),
        "length": np.log(lengths + 2),
        "scrap": lengths < _SCRAP_WORDS,
        # A row's figures are its point.
        "letters": [0.95 if kind == "row" else _share_of_letters(text) for text, kind in zip(texts, kinds)],
        "goes_on": goes_on,
        "code": [kind == "code" for kind in kinds],
        "item": [kind in ("item", "row") for kind in kinds],
        "asks": [text.endswith("?") for text in texts],
        "announces": [text.endswith(":") for text in texts],
        "amount": _holding(_AMOUNT, texts) * wants_amount(question),
        "method": _holding(_METHOD, texts) * wants_method(question),
        "cause": _holding(_CAUSE, texts) * wants_cause(question),
    }
    return {name: np.asarray(values, dtype=float) for name, values in signals.items()}


def _holding(pattern: re.Pattern[str], texts: list[str]) -> Floats:
    return np.array([bool(pattern.search(text)) for text in texts], dtype=float)


def _restating(shortlist: Shortlist, question: str) -> list[float]:
    """The share of the question's terms in each sentence. The models overrate one that only repeats them."""
    rarities = {term: shortlist.index.rarity(term) for term in terms_of(question)}
    total = sum(rarities.values()) or 1
    return [
        sum(rarity for term, rarity in rarities.items() if term in terms) / total for terms in shortlist.terms
    ]


def _goes_on(document: SplitDocument, sentence: int) -> float:
    """The least share of the previous sentence's chance that this one has: more if it gives a reason or a reply."""
    if _FINISHES.match(document.sentences[sentence]) or document.sentences[sentence - 1].endswith("?"):
        return _SHARE_IF_IT_FINISHES
    return _SHARE_IN_PARAGRAPH if document.paragraphs[sentence] == document.paragraphs[sentence - 1] else 0


def _rows_named(document: SplitDocument, passage: range, question: str) -> Floats:
    """Which rows hold a term of the question that most beside them lack. To the models, rows are all alike."""
    asked = set(terms_of(question))
    rows = {
        at: asked.intersection(terms_of(document.sentences[at]))
        for at in passage
        if document.block(at).kind == "row"
    }
    counts = Counter(term for terms in rows.values() for term in terms)
    return np.array(
        [any(2 * counts[term] <= len(rows) for term in rows.get(at, ())) for at in passage], dtype=float
    )


def _share_of_letters(text: str) -> float:
    """Capped, so that only a formula, a log or a page of contents loses by it, and not a date or a price."""
    return min(1 - len(_NOT_PROSE.findall(text)) / len(text), 0.9) + 0.05
