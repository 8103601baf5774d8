"""Pronouns that point to an earlier question, or to the title, give way to what they mean.

A wrong noun makes the statement ask for something else, so a pronoun stays unless one candidate stands out.
"""

from dataclasses import dataclass

from qfsdb.text import wordnet
from qfsdb.text.reformulation.clauses import question_word
from qfsdb.text.reformulation.mentions import Mention, mentions
from qfsdb.text.reformulation.words import AUXILIARIES, BE, WH_WORDS, Phrase, Word

_KINDS = {
    **dict.fromkeys(("he", "him", "his", "she", "her"), "person"),
    **dict.fromkeys(("it", "its"), "thing"),
    **dict.fromkeys(("they", "them", "their"), "plural"),
}
_ASKED = {"who": ("person", "plural"), "what": ("thing",)}


@dataclass(frozen=True)
class _Heard:
    """An earlier clause, with the kinds that its `who` or `what` could be, and those of pronouns that stayed.

    `subject` holds what its subject stood for, by kind, if that or its owner was a pronoun.
    """

    sentence: int
    mentions: list[Mention]
    asked: tuple[str, ...]
    left: set[str]
    subject: dict[str, Mention]
    lemmas: set[str]


class Antecedents:
    """Remembers what the title and each clause so far have mentioned."""

    def __init__(self, title: Phrase) -> None:
        self._title = [each for each in mentions(title) if not each.is_aspect]
        self._title_lemmas = {word.lemma for word in title} | {word.lower for word in title}
        self._clauses: list[_Heard] = []
        self._people: set[str] = set()

    def resolve(self, clause: Phrase, sentence: int) -> Phrase:
        """Replaces the first pronoun of each kind, unless the clause itself holds its antecedent."""
        words: Phrase = []
        seen: set[str] = set()
        left: set[str] = set()
        subject: dict[str, Mention] = {}
        for place, word in enumerate(clause):
            kind = _KINDS.get(word.lower, "")
            is_open = kind and kind not in seen and not _needs_nothing(clause, place, kind)
            seen.add(kind)
            meant = self._antecedent(clause, place, kind, sentence) if is_open else None
            if meant and (not meant.is_slight or self._is_topic(meant) or kind == "person"):
                words += meant.words
                if _is_subject(clause, place) or word.tag == "PRP$":
                    subject[kind] = meant
                if kind == "person":
                    self._people.add(meant.lemma)
                if word.tag == "PRP$":
                    is_bare = kind == "plural" and words[-1].lower.endswith("s")
                    words.append(Word("'" if is_bare else "'s", "POS", joined=True))
            else:
                words.append(word)
                if is_open:
                    left.add(kind)
        asked = tuple(kind for word in clause[:2] for kind in _ASKED.get(word.lower, ()))
        if question_word(words) is None or any(word.is_verb for word in words):  # not `on what terms?`
            self._clauses.append(
                _Heard(sentence, mentions(words), asked, left, subject, {word.lemma for word in clause})
            )
        return words

    def _antecedent(self, clause: Phrase, place: int, kind: str, sentence: int) -> Mention | None:
        titled = self._agreeing(self._title, kind)
        for earlier in reversed(self._clauses):
            if kind in earlier.subject and _is_subject(clause, place) and earlier.sentence == sentence:
                return earlier.subject[kind]
            agreeing = self._agreeing(earlier.mentions, kind)
            if kind == "thing":  # `What was tried, and did it work?`
                may_mean_answer = earlier.sentence == sentence and not agreeing
            else:  # `Who was arrested? What did they do?`
                may_mean_answer = _is_subject(clause, place) or clause[place].tag == "PRP$" or not agreeing
            is_unnamed = kind in earlier.left or (kind in earlier.asked and may_mean_answer)
            if is_unnamed and not any(each.role == "subject" for each in agreeing):
                return None
            named = [each for each in agreeing if not each.is_aspect]
            candidates = [each for each in named if each.role != "oblique" or self._is_topic(each)]
            if candidates:
                if not _is_subject(clause, place) and not any(map(self._is_topic, candidates)):
                    candidates = named  # an object can well mean what came after a preposition
                if (
                    earlier.sentence != sentence
                    and kind != "person"
                    and not any(map(self._is_topic, candidates))
                ):
                    candidates += titled
                return self._choose(candidates, clause, place)
            if any(
                each.is_aspect and each.role != "oblique" for each in agreeing
            ):  # `What are the effects? Can they be undone?`
                return None
            if not named and earlier.sentence == sentence:
                continue
            if titled and not any(each.words[0].lower == "the" for each in named):
                break
            if titled:
                return None
            if named and any(each.role != "oblique" and not each.is_aspect for each in earlier.mentions):
                return None
            if named:
                return _only(
                    [each for each in named if kind != "thing" or each.words[0].tag in ("DT", "NNP")]
                )
        return self._as_last_named(title) if (title := _only(titled)) else None

    def _as_last_named(self, title: Mention) -> Mention | None:
        """The title in the question's own words. None if those make it something else: `lead`, `lead poisoning`."""
        modifiers = {word.lemma for word in title.words[:-1] if word.tag != "DT"}
        for earlier in reversed(self._clauses):
            if same := [each for each in earlier.mentions if each.lemma == title.lemma]:
                return same[-1]
            if modifiers & earlier.lemmas:
                return None
        return title

    def _agreeing(self, found: list[Mention], kind: str) -> list[Mention]:
        """A name can be a person's or a thing's, until it has been called `he` or `she`."""
        return [
            each
            for each in found
            if kind in each.kinds and (kind == "person" or each.lemma not in self._people)
        ]

    def _is_topic(self, mention: Mention) -> bool:
        return mention.lemma in self._title_lemmas

    def _choose(self, candidates: list[Mention], clause: Phrase, place: int) -> Mention | None:
        if len({each.lemma for each in candidates}) == 1:
            return candidates[0]
        heads = {each.lemma for each in self._title}
        core = [each for each in candidates if each.role != "oblique"]
        topic = _only([each for each in core if each.lemma in heads and each not in self._title])
        actor = _only([each for each in candidates if each.can_act])
        # Of `countries` and `wind farms`, in `What countries build wind farms`, the ones that things are done to.
        acted_on = (
            _only([each for each in core if each.role == "object"])
            if actor and actor.role == "subject"
            else None
        )
        if acted_on and not self._is_topic(acted_on) and any(each.role == "oblique" for each in candidates):
            acted_on = None
        verb = next(
            (
                word
                for word in clause[place + 1 :]
                if word.is_verb and word.lower not in (*AUXILIARIES, "be", "been", "being")
            ),
            None,
        )
        if clause[place].tag == "PRP$":
            return topic if topic and topic.role == "subject" else None
        is_passive = verb and verb.tag == "VBN" and any(word.lemma == "be" for word in clause)
        if is_passive or not _is_subject(clause, place):
            if acted_on and acted_on.is_asked and not is_passive:  # What ills do cities face? Who helps them?
                return None
            return acted_on or (topic if topic and (topic.role == "subject" or not is_passive) else None)
        if actor and actor.role == "subject" and verb and wordnet.needs_somebody(verb.lemma):
            return actor
        return topic if topic and topic.role == "subject" else None


def _only(candidates: list[Mention]) -> Mention | None:
    return candidates[0] if len(candidates) == 1 else None


def _is_subject(clause: Phrase, place: int) -> bool:
    if clause[place].lower != "it":
        return clause[place].lower in ("he", "she", "they")
    return (
        not place
        or clause[place - 1].lower in AUXILIARIES | WH_WORDS
        or clause[place].dep.startswith("nsubj")
    )


def _needs_nothing(clause: Phrase, place: int, kind: str) -> bool:
    following = [word.lower for word in clause[place + 1 : place + 5]]
    if (
        clause[place].lower == "it"
        and _is_subject(clause, place)
        and ({"to", "for"} & set(following[1:]) or "that" in following)
    ):
        is_passive = any(word.tag == "VBN" for word in clause[place + 1 : place + 3])
        if not is_passive and any(
            word.lemma in ("be", "take", "mean") or word.lower in BE for word in clause
        ):
            return True
    before = clause[:place]
    # What is asked for can own (`What firms moved their plants`), but is not the object of its own verb.
    has_verb = any(word.is_verb and word.lower not in AUXILIARIES for word in before)
    is_object = clause[place].tag != "PRP$" and not _is_subject(clause, place)
    if before and before[0].lower in WH_WORDS and (is_object or not has_verb):
        before = before[next((at for at, word in enumerate(before) if word.is_finite), len(before)) :]
    found = mentions(before)
    verbs = [word for word in before if word.is_verb and word.lower not in AUXILIARIES]
    if is_object and len(verbs) < 2 and clause[place - 1].lower not in ("with", "around", "among", "behind"):
        found = [
            each for each in found if each.role != "subject"
        ]  # `do firms use them` cannot mean the firms
    return any(kind in each.kinds and (kind == "plural" or not each.is_aspect) for each in found)
