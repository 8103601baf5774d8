"""Shortens sentences by recorded edits, on top of smoothing's, and closes their quotation marks."""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import wraps
from itertools import combinations
from typing import TypeVar

from qfsdb.summarizers.asides import asides
from qfsdb.summarizers.disfluency import disfluencies
from qfsdb.summarizers.selection import wording
from qfsdb.summarizers.summary import Edit, Rewrite
from qfsdb.text.parsed import DocumentSet, Sentence, memoized
from qfsdb.text.question_terms import speakers
from qfsdb.text.quotations import Quoting, quoting

# Each match is replaced by its letters. Transcribers write `T_V_` for an abbreviation, and `we 're here .`
_TRANSCRIPTION = re.compile(r"\b(?:[A-Z]_)+|(?<=\w) (?=[,.?!;:](?: |$)|'(?:s|re|ve|ll|d|m)\b)")
_MARKUP = re.compile(r"^[-•*·] (?=[A-Z])|(?<=[.,])(?:\[\d{1,3}\])+")
_MAX_CUTS = 3

Value = TypeVar("Value")


def memoized_by_wording(
    compute: Callable[[DocumentSet, bool], Value],
) -> Callable[[DocumentSet, bool], Value]:
    """Like `memoized`, for a function of a document set and of whether its sentences are smoothed."""
    forms: tuple[memoized[DocumentSet, Value], ...] = (
        memoized(lambda documents: compute(documents, False)),
        memoized(lambda documents: compute(documents, True)),
    )
    return wraps(compute)(lambda documents, smoothing: forms[smoothing](documents))


@memoized_by_wording
def tidied(documents: DocumentSet, smoothing: bool) -> list[Rewrite]:
    """Each sentence at its full length, as a summary would print it."""
    rewrites = wording(documents, smoothing).rewrites
    if not smoothing:
        return rewrites
    return [
        _rewritten(sentence, smoothed, disfluencies(sentence) if speaker else {}, quotes)
        if speaker or quotes.starts_inside or quotes.ends_inside or _MARKUP.search(sentence.text)
        else smoothed
        for sentence, smoothed, speaker, quotes in zip(
            documents.sentences, rewrites, speakers(documents), quoting(documents)
        )
    ]


def shorter_forms(documents: DocumentSet, index: int) -> list[Rewrite]:
    """The tidied sentence without one or more of its longest asides."""
    sentence = documents.sentences[index]
    smoothed = wording(documents, True).rewrites[index]
    dropped = disfluencies(sentence) if speakers(documents)[index] else {}
    cuts = sorted(asides(sentence), key=lambda cut: -len(cut[0]))[:_MAX_CUTS]
    return [
        _rewritten(
            sentence,
            smoothed,
            {**dropped, **{at: kind for span, kind in some for at in span}},
            quoting(documents)[index],
        )
        for count in range(1, len(cuts) + 1)
        for some in combinations(cuts, count)
        if all(
            one.stop <= other.start or other.stop <= one.start
            for (one, _), (other, _) in combinations(some, 2)
        )
    ]


def applied(text: str, edits: Iterable[Edit]) -> str:
    pieces, at = [], 0
    for edit in edits:
        pieces += [text[at : edit.start], edit.replacement]
        at = edit.end
    return "".join(pieces) + text[at:]


def _rewritten(sentence: Sentence, smoothed: Rewrite, dropped: Mapping[int, str], quotes: Quoting) -> Rewrite:
    text = sentence.text
    if not any(word[0].isalnum() for at, word in enumerate(sentence.words) if at not in dropped):
        return smoothed
    edits = _deletions(sentence, dropped)
    # Of two edits to one place, the one that came first here stands.
    for edit in [*smoothed.edits, *_respellings(text)]:
        if all(edit.end <= other.start or other.end <= edit.start for other in edits):
            edits.append(edit)
    edits.sort(key=lambda edit: edit.start)
    edits = _with_capital(text, edits)
    if quotes.starts_inside:
        edits.insert(0, Edit(0, 0, "“" if "”" in text else '"', "quotation"))
    if quotes.ends_inside:
        edits.append(Edit(len(text), len(text), "”" if "“" in text else '"', "quotation"))
    return Rewrite(applied(text, edits), tuple(edits), smoothed.dangling)


def _deletions(sentence: Sentence, dropped: Mapping[int, str]) -> list[Edit]:
    """An edit for each run of dropped tokens, which leaves one space, or none before punctuation."""
    edits = []
    words, starts = sentence.words, sentence.starts
    for first in sorted(at for at in dropped if at - 1 not in dropped):
        after = first
        while after in dropped:
            after += 1
        start = starts[first - 1] + len(words[first - 1]) if first else 0
        end = starts[after] if after < len(words) else len(sentence.text)
        opens = not first or (first == 1 and not words[0][0].isalnum())
        closes = after == len(words) or (not words[after][0].isalnum() and words[after] not in "$£€(")
        edits.append(Edit(start, end, "" if opens or closes else " ", dropped[first]))
    return edits


def _respellings(text: str) -> list[Edit]:
    return [
        *(
            Edit(*found.span(), found[0].replace("_", "").strip(), "spelling")
            for found in _TRANSCRIPTION.finditer(text)
        ),
        *(Edit(*found.span(), "", "markup") for found in _MARKUP.finditer(text)),
    ]


def _with_capital(text: str, edits: list[Edit]) -> list[Edit]:
    """Makes the word that now opens the sentence start with a capital, as part of the edit before it."""
    at = len(text) - len(text.lstrip('"“'))
    for number, edit in enumerate(edits):
        if edit.start != at:
            break
        following = edits[number + 1].start if number + 1 < len(edits) else len(text)
        if edit.replacement:
            mended = Edit(edit.start, edit.end, edit.replacement[0].upper() + edit.replacement[1:], edit.kind)
        elif edit.end < following and text[edit.end].islower():
            mended = Edit(edit.start, edit.end + 1, text[edit.end].upper(), edit.kind)
        else:
            at = edit.end
            continue
        return [*edits[:number], mended, *edits[number + 1 :]]
    return edits
