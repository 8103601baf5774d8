"""Finds the noun phrase that belongs to a question word."""

from itertools import dropwhile

from qfsdb.text import wordnet
from qfsdb.text.reformulation.verbs import is_inverted
from qfsdb.text.reformulation.words import AUXILIARIES, BE, Phrase, word_set

# A plural ends a noun phrase, except for these; and so do the singulars after them.
_PLURAL_MODIFIERS = word_set(
    "arms customs emissions jobs news rights sales savings sports telecommunications weapons"
)
_ASKED_ALONE = word_set("effect evidence impact influence part progress role")


def end_of_noun(after: Phrase, embedded: bool) -> int:
    """How many words belong to the question word: two in `what hydroelectric projects are planned`.

    Only in an `embedded` question can a subject follow them at once: `Say what steps hospitals have taken`.
    """
    if not after or after[0].lower in AUXILIARIES or after[0].tag in ("DT", "PRP", "PRP$", "TO", "RB"):
        return 0
    if after[0].is_finite and after[0].dep not in ("amod", "compound"):
        return 0
    for place, word in enumerate(after[1:], 1):
        if _starts_verbs(after[place:]) or _starts_subject(after, place, embedded):
            is_subject = all(each.tag == "NNP" for each in after[:place]) and word.lower not in BE
            return 0 if is_subject else place
    # No verb was tagged. In `What treats herpes` it is the first word; in `What drugs treat it`, the second.
    if after[0].lower.endswith("s") and len(after) > 1 and wordnet.is_verb(after[0].lemma):
        return int(after[1].is_verb)
    return next((place for place, word in enumerate(after) if place and word.is_verb), len(after))


def _starts_verbs(words: Phrase) -> bool:
    if words[0].is_finite or (words[0].lower == "to" and words[0].dep == "aux"):
        return True
    verbs = list(dropwhile(lambda word: word.is_adverb, words))
    return bool(verbs) and verbs[0].is_finite and not is_inverted(verbs)


def _starts_subject(words: Phrase, place: int, embedded: bool) -> bool:
    """At `hospitals` in `what steps hospitals have taken`, or at `the` in `what effect the ban had`."""
    word, before = words[place], words[place - 1]
    if not before.is_noun or word.tag in ("PRP", "DT", "PRP$"):
        return before.is_noun
    ends_noun = before.tag == "NNS" or (before.lemma in _ASKED_ALONE and place == 1)
    modifies = word.tag == "JJ" and not any(each.is_preposition for each in words[place + 1 : place + 2])
    return embedded and ends_noun and before.lower not in _PLURAL_MODIFIERS and (word.is_noun or modifies)
