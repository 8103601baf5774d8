"""Questions that lean on the one before: `Why?`, `If not, why not?`, `By whom?`."""

from dataclasses import replace

from qfsdb.text.reformulation.gaps import fill_gap
from qfsdb.text.reformulation.verbs import in_order
from qfsdb.text.reformulation.words import ANSWER, AUXILIARIES, Phrase, Word, phrase

# The `dep` of the `that` in template (5), by what the noun before it is to the verb after it.
SUBJECT_LINK, OBJECT_LINK, PLACE_LINK = "subject link", "object link", "place link"
_DO = {"VBD": "did", "VBZ": "does"}
_UNKNOWN = {"PERSON": "someone", "QUANTITY": "some"}


def follow_up(link: Phrase, previous: Phrase, *, negated: bool = False) -> Phrase:
    """What the previous statement takes for granted, and then `link` and the gap."""
    known = _known(previous)
    return [*(_negated(known) if negated else known), *link, Word(ANSWER)]


def _known(statement: Phrase) -> Phrase:
    for place, word in enumerate(statement):
        if word.dep == PLACE_LINK:
            return statement[place + 1 : -2]
        if word.dep in (SUBJECT_LINK, OBJECT_LINK):
            noun, clause = statement[:place], statement[place + 1 : -2]
            if word.dep == SUBJECT_LINK:
                return [*noun, *clause]
            return fill_gap(parts, noun) if (parts := in_order(clause)) else [*clause, *noun]
    if (
        len(statement) > 2
        and statement[-1].text == ANSWER
        and statement[-2].text in (":", "because", "by", "at", "in")
    ):
        return statement[:-2]
    return [Word(_UNKNOWN.get(word.tag, "something")) if word.text == ANSWER else word for word in statement]


def _negated(words: Phrase) -> Phrase:
    if any(word.lower == "not" for word in words):
        return words
    for place, word in enumerate(words):
        if word.lower in AUXILIARIES and word.dep != "inflected":
            return [*words[: place + 1], Word("not"), *words[place + 1 :]]
        if word.dep == "inflected":
            verbs = [*phrase(f"{_DO.get(word.tag, 'do')} not"), replace(word, text=word.lemma)]
            return [*words[:place], *verbs, *words[place + 1 :]]
    return words
