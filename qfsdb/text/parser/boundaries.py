"""Where a paragraph's sentences end: the parser's boundaries, mended by the punctuation.

The parser ends a sentence wherever a tree ends, which may be after an opening quote, in mid-word or before
`asked Cob`, and it often runs on through a full stop in speech. Here each final mark is judged, with the
parser's choice as evidence, and a boundary without one is kept only where the text gives a reason.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import pairwise

from qfsdb.text.parsed import MAX_SENTENCE_TOKENS
from qfsdb.text.parser.tokens import Tokens

_FINAL_MARKS = ".?!…。？！"
_OPENERS = frozenset(["(", "[", "{", "“", "‘", "«", "``", "`", "¿", "¡"])
_CLOSERS = frozenset([")", "]", "}", "”", "’", "»", "''"])
_STRAIGHT_QUOTES = frozenset("\"'")
_PAUSES = frozenset(",;:")
_BULLETS = frozenset("-*•·▪●◦")
_has_word = re.compile(r"[^\W_]").search
_DASHES = "-–—"
_CITATION = re.compile(r"\[?\d+([,–-]\d+)*\]?")
_LIST_MARKER = re.compile(r"\(?(\d{1,3}(\.\d+)*|[A-Za-z]|[ivx]{2,4}|[IVX]{2,4})[.)]+")
# These come before a name, a number or an example, so hardly ever last in a sentence.
_LEADING_ABBREVIATION = re.compile(
    r"(Mrs?|Ms|Messrs|Drs?|Prof|Rev|[Hh]on|Gen|Col|Capt|Cmdr|Lt|Lieut|Sgt|Maj|Adm|Gov|Sen|Rep|Mt|Mme|Mlle"
    r"|vs?|cf|viz|e\.g|i\.e|approx)\."
)
_NUMBERING_ABBREVIATION = re.compile(r"(?i)(nos?|figs?|eqs?|vols?|pp?|ch|sec|art|ref|ca?|al)\.")
_SPEECH_VERB = re.compile(
    "say|ask|cry|shout|yell|scream|whisper|exclaim|demand|reply|answer|mutter|murmur|snap|roar|gasp|call"
    "|[ei]nquire|query|repeat|growl|snarl|bellow|bark|echo|protest|insist|add|suggest|snort|wonder"
)
_LEADS_ON = frozenset(["DET", "ADP", "CCONJ", "SCONJ", "PART", "AUX"])

# Past this many tokens without a final mark, the parser's boundaries are the best that there are.
_RAMBLING = 60
_SHORTEST_CLAUSE = 6
_LONGEST_ASIDE = 40


def sentence_spans(tokens: Tokens, start: int, end: int) -> Iterator[tuple[int, int]]:
    """The sentences of the paragraph whose tokens run from `start` up to `end`."""
    paragraph = _Paragraph(tokens, start, end)
    for first, last in pairwise([start, *paragraph.marked_boundaries(), end]):
        for left, right in pairwise([first, *paragraph.unmarked_boundaries(first, last), last]):
            while right - left > MAX_SENTENCE_TOKENS:
                cut = paragraph.least_harmful_cut(left, right)
                yield left, cut
                left = cut
            yield left, right


class _Paragraph:
    """A boundary is the index of the token after it."""

    def __init__(self, tokens: Tokens, start: int, end: int) -> None:
        self.tokens, self.start, self.end = tokens, start, end
        self.words, self.spaces = tokens.words, tokens.spaces
        self.words_after_marks: set[int] = set()

    def marked_boundaries(self) -> Iterator[int]:
        first = reached = self.start
        marks = [
            at
            for at, text in enumerate(self.words[self.start : self.end - 1], self.start)
            if text[-1] in _FINAL_MARKS or ".[" in text  # the tokenizer leaves `cure.[4` in one piece
        ]
        for mark in marks:
            if mark < reached:
                continue
            boundary = reached = self._after_closing(mark + 1)
            word = self._next_word(boundary, self.end)
            if word == self.end:
                return
            if self._ends_sentence(first, mark, boundary, word):
                yield boundary
                first = boundary
            self.words_after_marks.add(word)
            reached = word

    def unmarked_boundaries(self, first: int, last: int) -> Iterator[int]:
        """The parser's boundaries worth keeping in a stretch that no final mark divides."""
        opens = self.tokens.opens
        if not any(opens[first + 1 : last]):
            return
        closed = any(word[-1] in _FINAL_MARKS for word in self.words[max(first, last - 3) : last])
        unpunctuated = not closed and _PAUSES.isdisjoint(self.words[first:last])
        rambling = unpunctuated or last - first > _RAMBLING
        word = first
        for split in [at for at in range(first + 1, last) if opens[at]]:
            if split <= word:
                continue
            boundary = self._before_opening(self._after_closing(split))
            word = self._next_word(boundary, last)
            if word >= last or word in self.words_after_marks:
                continue
            if not self.spaces[boundary - 1] or not self._says_something(first, boundary):
                continue
            roomy = min(boundary - first, last - boundary) >= _SHORTEST_CLAUSE
            if (rambling and roomy) or self._starts_afresh(boundary, word):
                yield boundary
                first = boundary

    def least_harmful_cut(self, first: int, last: int) -> int:
        """At a space, after the strongest pause, outside a name, and through the fewest dependencies."""
        cuts = range(first + MAX_SENTENCE_TOKENS // 4, min(first + MAX_SENTENCE_TOKENS, last - 20) + 1)
        arcs = list(enumerate(self.tokens.heads[first : cuts[-1] + 1], first))
        begun, ended = sorted(map(min, arcs)), sorted(map(max, arcs))

        def merit(cut: int) -> tuple[int, ...]:
            before, after = self.words[cut - 1], self.words[cut]
            return (
                self.spaces[cut - 1] and not self._closes(cut) and before not in _OPENERS,
                before[-1] in _FINAL_MARKS or before == ";",
                before in _PAUSES or after in _BULLETS,
                not self.tokens.entities[cut].startswith("I-"),
                bisect_left(ended, cut) - bisect_left(begun, cut),
                cut,
            )

        return max(cuts, key=merit)

    def _ends_sentence(self, first: int, mark: int, boundary: int, word: int) -> bool:
        words, tokens = self.words, self.tokens
        closing = words[mark:boundary]
        if closing[-1] in _PAUSES or not self._says_something(first, boundary):
            return False
        touching = mark > first and not self.spaces[mark - 1]
        if boundary == mark + 1 and self._is_abbreviation(first, mark, word):
            return False
        parser_split = any(tokens.opens[mark : word + 1])
        if not self.spaces[boundary - 1]:
            return words[mark] == "." and touching and self._lacks_space(mark, boundary, parser_split)
        single = words[mark] in (".", "?", "!") and "." not in closing[1:]
        if words[word][0].islower() and words[word].islower():
            # A small letter means nothing in text that is tokenized or has no capitals.
            careless = not touching or words[first].islower()
            bare = single and boundary == mark + 1
            return bare and (careless or words[boundary] in _BULLETS or (parser_split and words[mark] == "."))
        if words[mark][-1] in "?!" and boundary > mark + 1 and self._attributes_speech(boundary):
            return False
        if self._is_inside_aside(first, boundary):
            return False
        if parser_split:
            return True
        if single:
            return not (touching and tokens.entities[word].startswith("I-"))
        return words[mark][-1] in "?!" or self._starts_afresh(boundary, word)

    def _is_abbreviation(self, first: int, mark: int, word: int) -> bool:
        """Whether a full stop belongs to a title, an initial, a `Fig.` or a list's `1.` after a colon."""
        begins = mark - (self.words[mark] == "." and mark > first and not self.spaces[mark - 1])
        ending = "".join(self.words[begins : mark + 1])
        if self.words[word][0].isdigit() and _NUMBERING_ABBREVIATION.fullmatch(ending):
            return True
        if ending == "1." and self.words[begins - 1] == ":":
            return True
        is_initial = len(ending) == 2 and ending.isupper() and self.tokens.pos[begins] == "PROPN"
        return (is_initial and self.tokens.pos[word] == "PROPN") or bool(
            _LEADING_ABBREVIATION.fullmatch(ending)
        )

    def _lacks_space(self, mark: int, boundary: int, parser_split: bool) -> bool:
        """As in `self-care.For other`, but not in `System.Console`."""
        before, after = self.words[mark - 1], self.words[boundary]
        if not (after[0].isupper() and after.isalpha()):
            return False
        is_name = self.tokens.pos[boundary] in ("PROPN", "NOUN", "X")
        return not is_name or (parser_split and not before.istitle())

    def _starts_afresh(self, boundary: int, word: int) -> bool:
        """A capital that only the start of a sentence explains, as after a heading or broken-off speech."""
        text, pos = self.words[word], self.tokens.pos
        if self.words[boundary - 1] in _PAUSES or pos[boundary - 1] in _LEADS_ON:
            return False
        if self.words[boundary - 1] in _CLOSERS | _STRAIGHT_QUOTES:
            if self.words[boundary - 2] in _PAUSES:
                return False
            if self.words[boundary - 2][-1] in _DASHES:
                return text[0].isupper() and not self._attributes_speech(boundary)
        is_name = pos[word] == "PROPN" or self.tokens.entities[word] or text == "I"
        return text.istitle() and not is_name

    def _attributes_speech(self, boundary: int) -> bool:
        """As in `"Who?" Cob asked.`"""
        for at in range(boundary, min(boundary + 4, self.end)):
            if self.tokens.pos[at] == "VERB":
                return at > boundary and bool(_SPEECH_VERB.fullmatch(self.tokens.lemmas[at]))
            if self.tokens.pos[at] not in ("PROPN", "PRON", "NOUN", "DET"):
                break
        return False

    def _is_inside_aside(self, first: int, boundary: int) -> bool:
        """Within short brackets that opened in the middle of the sentence."""
        before = self.words[max(first + 1, boundary - _LONGEST_ASIDE) : boundary]
        if "(" not in before or before.count("(") <= before.count(")"):
            return False
        after = self.words[boundary : min(boundary + _LONGEST_ASIDE, self.end)]
        return after.count(")") > after.count("(")

    def _says_something(self, first: int, boundary: int) -> bool:
        """Holds a word, and is more than the `2.` of a list."""
        if boundary - first <= 3 and _LIST_MARKER.fullmatch("".join(self.words[first:boundary])):
            return False
        return any(_has_word(self.words[at]) for at in reversed(range(first, boundary)))

    def _next_word(self, at: int, limit: int) -> int:
        while at < limit and not _has_word(self.words[at]):
            at += 1
        return at

    def _after_closing(self, at: int) -> int:
        while at < self.end and self._closes(at):
            at += 1
        return at

    def _before_opening(self, at: int) -> int:
        while at > self.start and self._opens(at - 1):
            at -= 1
        return at

    def _opens(self, at: int) -> bool:
        leans_right = not self.spaces[at] and (at == self.start or self.spaces[at - 1])
        return self.words[at] in _OPENERS or (self.words[at] in _STRAIGHT_QUOTES and leans_right)

    def _closes(self, at: int) -> bool:
        """Whether a token belongs with what comes before it."""
        word, touching = self.words[at], not self.spaces[at - 1]
        if word in _PAUSES or not word.strip(_FINAL_MARKS):
            return True
        if word in _CLOSERS:
            return touching or word != "’"
        if word in _STRAIGHT_QUOTES and not touching:
            return self.spaces[at] and self._is_quoting(at)
        return touching and (not _has_word(word) or bool(_CITATION.fullmatch(word)))

    def _is_quoting(self, at: int) -> bool:
        """A quote with a space on both sides, as in tokenized text, closes if an odd number came before."""
        return self.words[max(self.start, at - 5 * MAX_SENTENCE_TOKENS) : at].count(self.words[at]) % 2 == 1
