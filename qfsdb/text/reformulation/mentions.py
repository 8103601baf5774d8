"""The noun phrases of a question that a later pronoun could mean."""

from dataclasses import dataclass, replace
from typing import Literal

from qfsdb.text import wordnet
from qfsdb.text.reformulation.clauses import is_imperative
from qfsdb.text.reformulation.words import (
    AUXILIARIES,
    WH_WORDS,
    Phrase,
    Word,
    is_plural,
    lowered,
    spaced,
    word_set,
)

Role = Literal["subject", "object", "oblique"]

# Nouns that name the kind of answer wanted. What is talked about comes after them: the effects of acid rain.
_ASPECTS = word_set(
    """advantage aim aspect background benefit case cause characteristic consequence course description detail
    development difference disadvantage discussion drawback effect evidence example extent factor feature goal
    history impact importance information instance kind meaning nature number origin outcome part plot progress proof
    purpose reason relationship result role scope setting significance size sort status story symptom trait type
    use way"""
)
_IN_NOUN_PHRASES = ("NN", "JJ", "DT", "CD", "POS", "HYPH", "PRP$")


@dataclass(frozen=True)
class Mention:
    """`kinds` are those of the pronouns that agree with it: `person`, `thing` or `plural`.

    `is_asked` marks an object that the question word has brought to the front.
    """

    words: Phrase
    kinds: tuple[str, ...]
    role: Role
    is_asked: bool = False

    @property
    def lemma(self) -> str:
        return self.words[-1].lemma.partition("(")[0]

    @property
    def is_aspect(self) -> bool:
        return self.lemma in _ASPECTS

    @property
    def is_slight(self) -> bool:
        """After a preposition, or a bare object as in `took part`: seldom what a pronoun means."""
        return self.role == "oblique" or (
            self.role == "object" and len(self.words) == 1 and self.words[0].tag == "NN"
        )

    @property
    def can_act(self) -> bool:
        return wordnet.can_act(self.lemma)


def mentions(clause: Phrase) -> list[Mention]:
    """In order. Roles go by word order, since the parser has seen few questions."""
    words = clause[is_imperative(clause) :]
    found: list[Mention] = []
    asked, previous_end = None, -1
    for start, end in _noun_phrases(words):
        run, before = words[start:end], words[start - 1] if start else Word("")
        role: Role = "object" if before.is_verb and before.lower not in AUXILIARIES else "subject"
        if before.is_preposition or (
            before.lower in WH_WORDS and start > 1 and words[start - 2].is_preposition
        ):
            follows_aspect = (
                found
                and found[-1].is_aspect
                and previous_end == start - 1
                and before.lower in ("of", "for", "about", "on")
            )
            role = found[-1].role if follows_aspect else "oblique"
        elif before.lower in ("be", "been", "become"):
            role = "oblique"
        elif before.lower in ("and", "or", ",") and found:
            role = found[-1].role
        elif (
            before.lower in ("what", "which", "many", "much")
            and start < 3
            and run[0].tag != "DT"
            and run[0].index >= 0
        ):
            asked, run = len(found), [Word("the", "DT"), *run]
        elif role == "subject" and asked is not None and before.lower in AUXILIARIES:
            found[asked] = replace(found[asked], role="object", is_asked=True)
        owner = next((at for at, word in enumerate(run) if word.tag == "POS"), 0)
        if owner and run[-1].lemma in _ASPECTS:
            run = run[:owner]
        elif owner and run[owner - 1].tag == "NNP":
            found.append(Mention(_moved(run[:owner]), ("person",), "oblique"))
        # In `Who are the Qornt`, only the verb shows the number.
        follows_are = before.lower in ("are", "were") and run[-1].tag.startswith("NNP")
        found.append(Mention(_moved(run), ("plural",) if follows_are else _kinds_of(run), role))
        previous_end = end
    return found


def _moved(words: Phrase) -> Phrase:
    """Their places in another sentence mean nothing to the rules that read this one."""
    if lowered(words[:2]) == "the most" and len(words) == 3:
        words = words[2:]
    first, *rest = spaced([replace(word, index=-1, head=-2, dep="compound") for word in words])
    if first.lower in ("a", "an", "any", "some"):
        first = replace(first, text="the")
    is_name = first.tag.startswith("NNP") or not first.text.istitle() or words[0].index > 0
    return [first if is_name else replace(first, text=first.lower), *rest]


def _kinds_of(words: Phrase) -> tuple[str, ...]:
    if is_plural(words):
        # The tagger takes a surname like Fownes for a plural.
        is_name = all(word.tag.startswith("NNP") for word in words)
        return ("plural", "person") if is_name else ("plural",)
    if wordnet.is_person(words[-1].lemma) and words[-1].text.islower():
        return ("person",)
    return ("person", "thing") if words[-1].text[0].isupper() else ("thing",)


def _noun_phrases(words: Phrase) -> list[tuple[int, int]]:
    """Where each starts and ends, with `Ann and Bo` as one."""
    runs: list[list[int]] = [[]]
    for place, (word, following) in enumerate(zip(words, [*words[1:], Word("")])):
        last = words[runs[-1][-1]] if runs[-1] else None
        is_name = word.index > 0 and word.text.istitle() and not word.is_verb
        is_inside = (
            is_name or word.tag.startswith(_IN_NOUN_PHRASES) or word.dep in ("amod", "compound", "nsubj")
        )
        joins = word.lower == "and" and last is not None and last.is_noun and following.tag == last.tag
        if (
            (is_inside or joins)
            and word.lower not in (*WH_WORDS, "many", "much", "that")
            and word.tag != "PRP"
        ):
            if last and (word.tag in ("DT", "PRP$") or (last.tag == "NNS" and word.is_noun)):
                runs.append([])
            runs[-1].append(place)
        elif not (word.tag in ("``", "''") and last):
            runs.append([])
    spans = []
    for run in runs:
        while run and not (words[run[-1]].is_noun or words[run[-1]].text[0].isupper()):
            run.pop()
        if run and words[run[0]].tag != "PRP$":
            spans.append((run[0], run[-1] + 1))
    return spans
