"""What a sentence must be quoted with, so that it does not mislead."""

import re
from bisect import bisect_left, bisect_right

from qfsdb.text.parsed import count_words
from qfsdb.text.passages import SplitDocument

_ANTECEDENTS = 2
_LEAD_IN_WORDS = 30
_SHORT_LIST_WORDS, _TINY_LIST_WORDS = 70, 40
_SHORT_CODE_WORDS = 24
_OPENS_ON_LINK = re.compile(
    r"(?i)\W*(?:otherwise|instead(?! of)|if (?:so|not),|then|that(?! \w+ing)|in other words|for (?:example|instance),"
    r"|yes,|no,|here,|(?:doing|to do) so|(?:both|neither|either|each) (?:are|is|of them))(?!\w)"
)
_PRONOUN = (
    r"he|she|they|his|her|their|them|its|these|those(?! who| that| which)|such(?! as| that)"
    r"|the (?:latter|former|above|same)|(?:in|for|at) that (?:case|reason|event|point|time)"
    # Not `this manual`, which is the text itself, nor the `it` of `it is wise to`.
    r"|this(?! (?:document|section|chapter|manual|guide|page|paper|article|report|licen[sc]e|agreement|act|book"
    r"|constitution|week|year|month))"
    r"|it(?!(?:['’]s| is| was| \w+(?: \w+)? be| seems| turns out)\b[^,.;]{0,45}? (?:to|that|whether|if)\b)"
)
_POINTS_ON = re.compile(r"(?i)\bthese\b|\bthis(?=:$)")
_EARLY_PRONOUN = re.compile(rf"(?i)\W*(?:[\w'’]+,? ){{0,3}}?(?:{_PRONOUN})\b")
# A person is meant, and no name comes before it in the sentence.
_UNNAMED_PERSON = re.compile(
    r"\W*(?:The|An?|In|On|At|For|When|After|As|If|But|There) [^A-Z]*?\b(?:s?he|his|her|him)\b"
)


def with_context(document: SplitDocument, sentence: int) -> list[set[int]]:
    """The sentences to quote for the sake of this one: with all that helps, and then with only what it needs."""
    needed, whole = _needed(document, sentence, _ANTECEDENTS), document.whole(sentence)
    helps = _needed(document, whole[0], _ANTECEDENTS).union(whole, _introduced(document, whole[-1]))
    if (
        document.block(sentence).kind == "item"
        and _words(document, run := _run(document, sentence)) <= _TINY_LIST_WORDS
    ):
        helps.update(run)  # part of a list reads as all of it
    return [needed | helps, needed]


def lead_ins(document: SplitDocument, sentence: int) -> list[int]:
    """The sentence that introduces this one's item, row or code, then the one that introduces that, and so on."""
    found = [sentence]
    while (earlier := _lead_in(document, found[-1])) is not None:
        found.append(earlier)
    return found[1:]


def _needed(document: SplitDocument, sentence: int, antecedents: int) -> set[int]:
    needed = {sentence}
    if document.block(sentence).kind == "code" and _is_short(document, run := _run(document, sentence)):
        needed.update(run)
    needed.update(lead_ins(document, sentence))
    if antecedents and _leans_back(document, sentence):
        needed |= _needed(document, _before(document, sentence), antecedents - 1)
    elif antecedents and (first := min(needed)) < sentence and _leans_back(document, first):
        needed |= _needed(document, _before(document, first), 0)
    return needed


def _lead_in(document: SplitDocument, sentence: int) -> int | None:
    block = document.block(sentence)
    if block.lead_in is None or not (sentences := _sentences(document, block.lead_in)):
        return None
    last, kind = document.sentences[sentences[-1]], document.block(sentences[0]).kind
    if kind == "heading" or sentences[-1] >= sentence:
        return None
    # A row names its own columns, and a long sentence with a full stop merely comes before a list.
    if last.endswith(".") and kind != "item" and (block.kind == "row" or count_words(last) > _LEAD_IN_WORDS):
        return None
    return sentences[0] if kind == "item" and not last.endswith(":") else sentences[-1]


def _introduced(document: SplitDocument, sentence: int) -> range:
    """The short list or example that the sentence announces."""
    following = sentence + 1
    if (
        following == len(document.sentences)
        or document.paragraphs[following] == document.paragraphs[sentence]
    ):
        return range(0)
    block, text = document.block(following), document.sentences[sentence]
    if block.kind in ("heading", "row") or text[-1] in ".?!":
        return range(0)
    if block.lead_in == document.paragraphs[sentence]:
        run = _run(document, following)
    else:
        run = range(following, following + text.endswith(":"))
    return run if run and _is_short(document, run) else range(0)


def _leans_back(document: SplitDocument, sentence: int) -> bool:
    if not sentence or document.block(sentence).kind in ("code", "row"):
        return False
    before, text = document.block(sentence - 1), document.sentences[sentence]
    if before.kind == "heading" or before.section != document.block(sentence).section:
        return False
    if (
        document.block(sentence).kind == before.kind == "item"
        and document.paragraphs[sentence] != document.paragraphs[sentence - 1]
    ):
        return False  # an item leans on its lead-in, not on the item before
    if text.endswith(":"):
        text = _POINTS_ON.sub("", text)
    runs_on = before.kind == "code" and text[0].islower()
    return runs_on or any(each.match(text) for each in (_OPENS_ON_LINK, _EARLY_PRONOUN, _UNNAMED_PERSON))


def _before(document: SplitDocument, sentence: int) -> int:
    """The sentence before, or the words that introduce it if it is the end of long code."""
    before = sentence - 1
    if document.block(before).kind == "code" and not _is_short(document, _run(document, before)):
        return _lead_in(document, before) or before
    return before


def _run(document: SplitDocument, sentence: int) -> range:
    """The sentences of its list or its code, or as many of them as show that it is not short."""
    block = document.block(sentence)

    def belongs(at: int) -> bool:
        if not 0 <= at < len(document.sentences) or abs(at - sentence) > _SHORT_LIST_WORDS:
            return False
        return (document.block(at).kind, document.block(at).lead_in) == (block.kind, block.lead_in)

    start, end = sentence, sentence + 1
    while belongs(start - 1):
        start -= 1
    while belongs(end):
        end += 1
    return range(start, end)


def _is_short(document: SplitDocument, run: range) -> bool:
    most = _SHORT_CODE_WORDS if document.block(run.start).kind == "code" else _SHORT_LIST_WORDS
    return _words(document, run) <= most


def _words(document: SplitDocument, run: range) -> int:
    return sum(count_words(document.sentences[at]) for at in run)


def _sentences(document: SplitDocument, paragraph: int) -> range:
    return range(bisect_left(document.paragraphs, paragraph), bisect_right(document.paragraphs, paragraph))
