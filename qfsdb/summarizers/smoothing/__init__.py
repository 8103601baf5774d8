"""Linguistic smoothing (Schilder et al., section 3.1): sentences rewritten to read well out of context.

A sentence's first third-person pronoun becomes its antecedent's name if that stands in an earlier sentence,
and discourse markers that point to earlier text are dropped. Quotations are never touched.

Departures: rules over the parse stand in for LingPipe, and our own list of markers for Marcu's. The paper
smooths before it matches; here only the printed sentence changes, which saves a second parse.
"""

from dataclasses import replace

from qfsdb.summarizers.smoothing.dangling import is_dangling
from qfsdb.summarizers.smoothing.markers import marker_edits
from qfsdb.summarizers.smoothing.pronouns import substitutions
from qfsdb.summarizers.smoothing.quotations import quoted_tokens
from qfsdb.summarizers.summary import Edit, Rewrite
from qfsdb.text.parsed import ParsedDocument, Sentence, memoized


@memoized
def smooth(document: ParsedDocument) -> list[Rewrite]:
    """A rewrite a sentence. It reads nothing but `document.sentences`."""
    sentences = document.sentences
    quoted = quoted_tokens(sentences)
    return list(map(_rewrite, sentences, quoted, substitutions(sentences, quoted)))


def _rewrite(sentence: Sentence, quoted: list[bool], substitution: Edit | None) -> Rewrite:
    edits = marker_edits(sentence, quoted, substitution)
    if substitution:
        if any(edit.start == 0 and edit.end == substitution.start for edit in edits):
            name = substitution.replacement
            substitution = replace(substitution, replacement=name[0].upper() + name[1:])
        edits = sorted([*edits, substitution], key=lambda edit: edit.start)
    text = sentence.text
    for edit in reversed(edits):
        text = text[: edit.start] + edit.replacement + text[edit.end :]
    return Rewrite(text, tuple(edits), is_dangling(sentence, substitution))
