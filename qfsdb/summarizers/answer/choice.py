"""From each sentence's chance to the lines of an answer.

Sentences join, with their context, by their chance for each word that they cost, until the limit is reached or
the rest are unlikely. The answer then opens where its first lines are likeliest to hold what was asked.
"""

import copy
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from qfsdb.summarizers.answer.context import with_context
from qfsdb.summarizers.summary import Line, Summary
from qfsdb.text.parsed import Floats, count_words, cut
from qfsdb.text.passage_index import PassageIndex, best
from qfsdb.text.passage_ranking import Ranking
from qfsdb.text.passages import words_of

VERSION = 5

CUT_TO_FIT = "the best sentence, with any context that it needs, is longer than the word limit, and was cut"
NO_ROOM = "it and the context that it needs are longer than the words that were left"
REPEATED = "repeats a chosen sentence"
UNLIKELY = "far less likely to help than the best sentence"
DELAYS = "would put off the answer"

# So many of the likeliest sentences are tried as the first, even if that drops what comes before them.
_LEADS = 4
# The first words count for more, by this bonus, and among them the likeliest for more than their share.
_EARLY_WORDS, _EARLY_BONUS, _EARLY_POWER = 60, 2.5, 1.4
# What an opening must gain, to be worth parting a paragraph from the one before it.
_COST_OF_PARTING = 0.05
# A reader pays for a gap in the text, and again for a move to another section, as for this many words.
_JUMP_WORDS = 14
_MOVE_WORDS = 3
# A sentence needs the mean chance, or twice that among very few, unless it has this share of the best.
_FEW_SENTENCES, _ENOUGH_SHARE = (12, 24), 0.3
# The share of the best chance that a stray needs, once the best stands so far out that it may be the whole answer.
_SHARE_IF_STRAY, _SURE_CHANCE = 0.36, (0.2, 0.4)
# A sentence is also a stray if the question names the best one's document by this much more than its own.
_NAMED_INSTEAD = 0.7
# In a source of few passages, the limit would leave room to repeat most of it.
_SHORT_SOURCE = 50
_SHARE_TO_LEAD = 0.25
_SHARE_OF_ROW = 0.55
_MOST_SKIPPED = 3
_USUAL_WORDS, _COMPRESSION = 250, 0.15
_LEAST_ROOM = 100
_NEAREST = 3


@dataclass(frozen=True)
class _Sentence:
    """`section` is its document's number and its headings."""

    text: str
    words: int
    section: tuple[int, tuple[str, ...]]
    paragraph: int
    kind: str


class _Sentences(dict[int, _Sentence]):
    """Looks each sentence up when it is first asked for."""

    def __init__(self, index: PassageIndex) -> None:
        self._index = index

    def __missing__(self, sentence: int) -> _Sentence:
        number, at = self._index.locate(sentence)
        document = self._index.documents[number]
        text, block = document.sentences[at], document.block(at)
        self[sentence] = _Sentence(
            text, count_words(text), (number, block.section), document.paragraphs[at], block.kind
        )
        return self[sentence]

    def words(self, sentences: Iterable[int]) -> int:
        return sum(self[each].words for each in sentences)

    def share_paragraph(self, one: int, other: int) -> bool:
        return (self[one].section, self[one].paragraph) == (self[other].section, self[other].paragraph)

    def forms(self, sentence: int) -> list[set[int]]:
        number, at = self._index.locate(sentence)
        return [
            {each + sentence - at for each in form}
            for form in with_context(self._index.documents[number], at)
        ]


class _Draft:
    """`chosen` maps each sentence to the one for whose sake it came."""

    def __init__(self, index: PassageIndex, ranking: Ranking, words: int) -> None:
        self.sentences, self.words = _Sentences(index), words
        order = best(ranking.signals["chance"], len(ranking.sentences))
        self.chances = dict(zip(ranking.sentences[order].tolist(), ranking.signals["chance"][order].tolist()))
        self.best = next(iter(self.chances))
        self.early_total = float((ranking.signals["chance"] ** _EARLY_POWER).sum())
        least = _least_shares(ranking, order[0], words)[order]
        self.forms = {
            each: self.sentences.forms(each)
            for each, bar in zip(self.chances, least)
            if self.share(each) >= bar and (self.share(each) >= _SHARE_OF_ROW or not self._is_other_row(each))
        }
        self.words_for_the_rest = min(words, max(round(words * _share_of_limit(index)), _LEAST_ROOM))
        self.chosen: dict[int, int] = {}
        self.left_out = {each: UNLIKELY for each in self.chances if each not in self.forms}
        self._said: set[tuple[str, ...]] = set()
        self._wordings = {each: tuple(words_of(self.sentences[each].text)) for each in self.forms}

    def copy(self) -> "_Draft":
        other = copy.copy(self)
        other.chosen, other.left_out, other._said = dict(self.chosen), dict(self.left_out), set(self._said)
        return other

    def share(self, sentence: int) -> float:
        return self.chances[sentence] / self.chances[self.best]

    def may_open(self, sentence: int) -> bool:
        """Whether it is the first that was chosen of its paragraph, which is never shown out of order."""
        return sentence in self.chosen and not any(
            each < sentence and self.sentences.share_paragraph(each, sentence) for each in self.chosen
        )

    def add_best(self, allows: Callable[[int, set[int]], bool]) -> bool:
        """Adds the allowed sentence that is worth most for its words, with its context. False if there is none."""
        room = self.words - self.sentences.words(self.chosen)
        sections = {self.sentences[each].section for each in self.chosen}
        offers = []
        for sentence, forms in self.forms.items():
            if sentence in self.chosen:
                continue
            fitting = [
                new for form in forms if self.sentences.words(new := form - self.chosen.keys()) <= room
            ]
            allowed = next((new for new in fitting if allows(sentence, new)), None)
            if self._wordings[sentence] in self._said:
                self.left_out[sentence] = REPEATED
            elif allowed is None:
                self.left_out[sentence] = DELAYS if fitting else NO_ROOM
            else:
                joins = sum(beside in self.chosen for each in allowed for beside in (each - 1, each + 1))
                cost = 1 + self.sentences.words(allowed) + _JUMP_WORDS * max(1 - joins / 1.5, 0)
                cost += _MOVE_WORDS if self.sentences[sentence].section not in sections else 0
                offers.append((sum(self.chances.get(each, 0) for each in allowed) / cost, -sentence, allowed))
        if offers:
            _, negated, new = max(offers)
            self.chosen |= dict.fromkeys(new, -negated)
            self._said.update(self._wordings[each] for each in new if each in self._wordings)
        return bool(offers)

    def _is_other_row(self, sentence: int) -> bool:
        """Whether it is in a table with the best sentence. Rows look alike, but each is about something else."""
        this, likeliest = self.sentences[sentence], self.sentences[self.best]
        return this.kind == likeliest.kind == "row" and this.section == likeliest.section


def _share_of_limit(index: PassageIndex) -> float:
    """What follows the opening has less room in a short source, most of which the limit could hold."""
    if len(index) > _SHORT_SOURCE:
        return 1
    source = sum(count_words(text) for document in index.documents for text in document.sentences)
    return float(np.clip(_COMPRESSION * source / _USUAL_WORDS, 0.4, 1))


def _least_shares(ranking: Ranking, likeliest: int, words: int) -> Floats:
    """The share of the best chance that each sentence needs. A higher limit is a wish for more."""
    chance = ranking.signals["chance"][likeliest]
    for_strays = np.interp(chance, _SURE_CHANCE, (0, _SHARE_IF_STRAY)) * ranking.signals["stray"]
    named = ranking.signals["named"]
    for_strays[named[likeliest] - named > _NAMED_INSTEAD] = _SHARE_IF_STRAY
    count = len(ranking.sentences)
    for_all = min(np.interp(count, _FEW_SENTENCES, (2, 1)) / count / chance, _ENOUGH_SHARE)
    return np.maximum(for_strays, for_all) * min(1, _USUAL_WORDS / words)


def choose(index: PassageIndex, ranking: Ranking, words: int) -> Summary:
    empty = _Draft(index, ranking, words)
    leads = [each for each in empty.forms if empty.share(each) >= _SHARE_TO_LEAD][:_LEADS]
    free = next(filter(None, (_completed(empty, lead) for lead in leads)), None)
    if free is None:
        return _cut_to_fit(empty, words)
    openings = [(free, each) for each in sorted(free.chosen) if free.may_open(each)]
    for lead in leads[: max(_LEADS * _USUAL_WORDS // words, 1)]:  # a long draft is slow
        first = min(empty.forms[lead][0])
        if (draft := _completed(empty, lead, first)) and draft.may_open(first):
            openings.append((draft, first))
    draft, order = max(
        ((draft, _reading_order(draft, first)) for draft, first in openings), key=lambda each: _worth(*each)
    )
    lines = [
        Line(draft.sentences[each].text, (each,), evidence=_evidence(ranking, each, draft.chosen[each]))
        for each in order
    ]
    left_out = {each: why for each, why in draft.left_out.items() if each not in draft.chosen}
    return Summary(tuple(lines), left_out=left_out)


def _completed(empty: _Draft, lead: int, first: int | None = None) -> _Draft | None:
    """The draft that starts from `lead`, if that fits. If it is to open on `first`, nothing may put off the lead."""
    draft = empty.copy()

    def delays(each: int) -> bool:
        return first is not None and (
            first < each < lead or (each < first and draft.sentences.share_paragraph(each, first))
        )

    if not draft.add_best(lambda sentence, _: sentence == lead):
        return None
    draft.words = draft.words_for_the_rest
    while draft.add_best(lambda _, new: not any(map(delays, new))):
        pass
    return draft


def _worth(draft: _Draft, order: list[int]) -> float:
    """The chance that the answer is there, with a bonus for the chance that it is in the first lines."""
    chances = np.array([draft.chances.get(each, 0) for each in order])
    lengths = np.array([draft.sentences[each].words for each in order])
    early = np.clip((_EARLY_WORDS - np.cumsum(lengths) + lengths) / lengths, 0, 1)
    bonus = _EARLY_BONUS * early @ (chances**_EARLY_POWER) / draft.early_total
    return float(chances.sum() + bonus - _COST_OF_PARTING * (order[0] - 1 in draft.chosen))


def nearest(index: PassageIndex, ranking: Ranking) -> Summary:
    """The likeliest sentence of each of the few likeliest sections."""
    sentences = _Sentences(index)
    lines: dict[object, Line] = {}
    for each in ranking.sentences[best(ranking.signals["chance"], len(ranking.sentences))].tolist():
        lines.setdefault(sentences[each].section, Line(sentences[each].text, (each,)))
    return Summary(tuple(lines.values())[:_NEAREST])


def _cut_to_fit(draft: _Draft, words: int) -> Summary:
    """The start of the best sentence. It never stands without its context, even if only that fits."""
    lines = []
    for each in sorted(draft.forms[draft.best][-1]):
        if words > 0:
            lines.append(Line(cut(draft.sentences[each].text, words), (each,)))
        words -= draft.sentences[each].words
    return Summary(tuple(lines), notes=(CUT_TO_FIT,))


def _reading_order(draft: _Draft, first: int) -> list[int]:
    """Excerpts, each in the source's order: the one that opens on `first`, and then the others, section by section."""
    sentences, excerpts = draft.sentences, [[min(draft.chosen)]]
    for each in sorted(draft.chosen)[1:]:
        last = excerpts[-1][-1]
        is_near = each - last <= _MOST_SKIPPED + 1 and sentences[last].section == sentences[each].section
        if is_near and each != first:
            excerpts[-1].append(each)
        else:
            excerpts.append([each])
        reason = draft.chosen[each]
        needs = min(draft.forms[reason][-1]) if each == reason else each
        while needs < excerpts[-1][0]:
            excerpts[-2:] = [excerpts[-2] + excerpts[-1]]
    merit = {
        sentences[each].section: draft.chances.get(each, 0)
        for each in reversed(draft.chances)
        if each in draft.chosen
    }
    excerpts.sort(key=lambda run: (first not in run, -merit.get(sentences[run[-1]].section, 0)))
    return [each for excerpt in excerpts for each in excerpt]


def _evidence(ranking: Ranking, sentence: int, reason: int) -> tuple[str, ...]:
    if sentence != reason:
        return ("context of a chosen sentence",)
    (row,) = np.flatnonzero(ranking.sentences == sentence)
    signals = {name: values[row] for name, values in ranking.signals.items()}
    evidence = [
        f"chance {signals['chance']:.2f}",
        f"passage matches {signals['passage_match']:.2f}",
        f"reranker {signals['reranker']:+.1f}",
        f"reader {signals['reader']:+.1f}",
        f"sentence matches {signals['sentence_match']:.2f}",
    ]
    if signals["follows_match"] > -0.1:
        evidence.append("follows a close match")
    if signals["named"] >= 0.5:
        evidence.append("the question names its document")
    return tuple(evidence)
