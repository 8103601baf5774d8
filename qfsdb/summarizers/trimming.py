"""Shortens sentences by recorded edits, on top of smoothing's, and closes their quotation marks."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import wraps
from itertools import combinations
from typing import TypeVar

from qfsdb.summarizers.asides import asides
from qfsdb.summarizers.disfluency import disfluencies
from qfsdb.summarizers.selection import wording
from qfsdb.summarizers.summary import Edit, Rewrite
from qfsdb.text.parsed import DocumentSet, Sentence, memoized
from qfsdb.text.question_terms import speakers
from qfsdb.text.quotations import quoting

# A bullet, a citation mark, or the space in `we 're` and `here .`
_LITTER = re.compile(
    r"^[-•*·] (?=[A-Z])|\[(?<=[.,]\[)\d{1,3}\](?:\[\d{1,3}\])*| (?=[,.?!;:](?: (?!\.)|$)|'(?:s|re|ve|ll|d|m)\b)(?<=\w )"
)
# Transcribers write an abbreviation as `T_V_`.
_SPELLED_OUT = re.compile(r"\b(?:[A-Z]_)+")
_MAX_CUTS = 3

Value = TypeVar("Value")
ByWording = Callable[[DocumentSet, bool], Value]


def memoized_by_wording(compute: ByWording[Value]) -> ByWording[Value]:
    """Like `memoized`, for a function of a document set and of whether its sentences are smoothed."""
    forms: tuple[memoized[DocumentSet, Value], ...] = (
        memoized(lambda documents: compute(documents, False)),
        memoized(lambda documents: compute(documents, True)),
    )
    return wraps(compute)(lambda documents, smoothing: forms[smoothing](documents))


@memoized_by_wording
def tidied(documents: DocumentSet, smoothing: bool) -> list[Rewrite]:
    """Each sentence at its full length, as a summary would print it."""
    if not smoothing:
        return wording(documents, False).rewrites
    return [_rewritten(documents, index, {}) for index in range(len(documents))]


def shorter_forms(documents: DocumentSet, index: int) -> list[Rewrite]:
    """The tidied sentence without one or more of its longest asides."""
    cuts = sorted(asides(documents.sentences[index]), key=lambda cut: -len(cut[0]))[:_MAX_CUTS]
    forms = []
    for count in range(1, len(cuts) + 1):
        for some in combinations(cuts, count):
            dropped = {at: kind for span, kind in some for at in span}
            if len(dropped) == sum(len(span) for span, _ in some):
                forms.append(_rewritten(documents, index, dropped))
    return forms


def applied(text: str, edits: Iterable[Edit]) -> str:
    pieces, at = [], 0
    for edit in edits:
        pieces += [text[at : edit.start], edit.replacement]
        at = edit.end
    return "".join(pieces) + text[at:]


def _rewritten(documents: DocumentSet, index: int, cut: dict[int, str]) -> Rewrite:
    sentence, smoothed = documents.sentences[index], wording(documents, True).rewrites[index]
    text, quotes, spoken = sentence.text, quoting(documents)[index], bool(speakers(documents)[index])
    dropped = disfluencies(sentence) | cut if spoken else cut
    if dropped and not any(word[0].isalnum() for at, word in enumerate(sentence.words) if at not in dropped):
        return smoothed
    edits, respellings = _deletions(sentence, dropped), list(_respellings(text, spoken))
    if not (edits or respellings or quotes.starts_inside or quotes.ends_inside):
        return smoothed
    # Of two edits to one place, the one that came first here stands.
    for edit in [*smoothed.edits, *respellings]:
        if all(edit.end <= other.start or other.end <= edit.start for other in edits):
            edits.append(edit)
    edits = _with_capital(text, sorted(edits, key=lambda edit: edit.start))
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
        closes = (
            after == len(words)
            or words[after][0] in ",.;:?!)”"
            or (words[after] == '"' and end + 1 == len(sentence.text))
        )
        edits.append(Edit(start, end, "" if opens or closes else " ", dropped[first]))
    return edits


def _respellings(text: str, spoken: bool) -> Iterator[Edit]:
    for found in _LITTER.finditer(text):
        yield Edit(*found.span(), "", "spelling")
    if spoken:
        for found in _SPELLED_OUT.finditer(text):
            yield Edit(*found.span(), found[0].replace("_", ""), "spelling")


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
