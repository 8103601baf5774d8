"""The reading rules: why a sentence should not stand in a summary, however well it scores."""

import re

from qfsdb.summarizers.selection import TOO_SHORT
from qfsdb.summarizers.summary import Rewrite
from qfsdb.summarizers.trimming import tidied
from qfsdb.text.parsed import DocumentSet, Sentence, count_words
from qfsdb.text.quotations import quoting

BOILERPLATE = "boilerplate, such as a notice, a credit or a link"
FRAGMENT = "a heading, list or fragment rather than a whole sentence"
HALF_OPEN = "leaves a quotation or bracket half open"
DANGLING = "opens on a pronoun whose antecedent is in another sentence"
# From the worst to the mildest: the order in which the rules give way when no sentence passes them all.
FLAWS = (BOILERPLATE, FRAGMENT, TOO_SHORT, HALF_OPEN, DANGLING)

_BOILERPLATE = re.compile(
    r"""
    https?://|\bwww\.|\w@\w+\.\w|©|\ \|\ |^\[.*\]$
    |\b(?:transcriber|editor)['’]?s['’]?\ note|\be-?text\b|project\ gutenberg|proofreading\ team
    |all\ rights\ reserved|\bcopyright\ (?:\(c\)|\d{4}|on\ this)
    |\b(?:click|tap)\ here|^(?:read|learn|see|find\ out)\ (?:more|also)\b|^for\ more\ information
    |privacy\ policy|terms\ of\ (?:use|service)|\b(?:we|site|website)\ uses?\ cookies|enable\ javascript
    |(?:subscribe|sign\ up)\ (?:to|for)\ our|^(?:last|page\ last)\ (?:updated|reviewed|modified)
    """,
    re.VERBOSE,
)
_FINITE_VERBS = frozenset({"VBD", "VBP", "VBZ", "MD"})
_PRONOUNS = frozenset({"he", "she", "they", "his", "her", "their"})
_CLOSERS = "\"”'’)]"


def flaws(documents: DocumentSet, *, min_words: int, smoothing: bool) -> dict[int, str]:
    """The worst flaw of each sentence that has one. If all have, the mildest kind is let through."""
    found = {}
    for index, (sentence, rewrite, quotes) in enumerate(
        zip(documents.sentences, tidied(documents, smoothing), quoting(documents))
    ):
        if count_words(rewrite.text) < min_words:
            found[index] = TOO_SHORT
        elif _BOILERPLATE.search(sentence.text.lower()):
            found[index] = BOILERPLATE
        elif _is_fragment(sentence, rewrite.text):
            found[index] = FRAGMENT
        elif _has_open_bracket(rewrite.text) or (
            not smoothing and (quotes.starts_inside or quotes.ends_inside)
        ):
            found[index] = HALF_OPEN
        elif _dangles(rewrite):
            found[index] = DANGLING
    if found and len(found) == len(documents):
        mildest = max(found.values(), key=FLAWS.index)
        return {index: flaw for index, flaw in found.items() if flaw != mildest}
    return found


def _is_fragment(sentence: Sentence, text: str) -> bool:
    has_verb = (
        not _FINITE_VERBS.isdisjoint(sentence.tags) or sentence.tags[sentence.deps.index("ROOT")] == "VB"
    )
    return not has_verb or not text.rstrip(_CLOSERS).endswith((".", "!", "?"))


def _has_open_bracket(text: str) -> bool:
    return text.count("(") != text.count(")") or text.count("[") != text.count("]")


def _dangles(rewrite: Rewrite) -> bool:
    return rewrite.dangling or re.split(r"\W", rewrite.text.lstrip('"“'), maxsplit=1)[0].lower() in _PRONOUNS
