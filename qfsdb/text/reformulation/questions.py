"""Statements for questions that open on a question word."""

from dataclasses import replace

from qfsdb.text import wordnet
from qfsdb.text.reformulation.clauses import question_word
from qfsdb.text.reformulation.verbs import Clause, main_verb, uninvert
from qfsdb.text.reformulation.words import (
    ANSWER,
    AUXILIARIES,
    BE,
    DO,
    HAVE,
    WH_WORDS,
    Phrase,
    Word,
    is_plural,
    phrase,
    spaced,
    trimmed,
    word_set,
)

_LINKS = {"why": "because", "how": "by", "when": "at", "where": "in"}
_SUBORDINATORS = word_set("as when while if because after before during in throughout at , and")
_TAKE_CLAUSES = word_set("think say believe suggest feel expect hope")


def answer_is(subject: Phrase, verb: str | None = None) -> Phrase:
    verb = verb or ("are" if is_plural(subject) else "is")
    return [*trimmed(subject), *phrase(f"{verb} {ANSWER}")]


def wh_statement(words: Phrase, previous: Phrase, *, embedded: bool) -> Phrase:
    """`embedded` questions (`Explain why the dam burst`) already have a statement's order."""
    place = question_word(words) or 0
    preposition = [replace(word, text=word.lower) for word in words[:place]]
    wh, after = words[place].lower, words[place + 1 :]
    if not after:
        return _follow_up(wh, preposition, previous)
    if after[0].lower == "about" and len(after) > 1:
        if not any(word.lower in AUXILIARIES for word in after):
            return answer_is(after[1:])
        after = [Word("thing", "NN"), *after]
    if after[0].lower in ("else", "exactly"):
        after = after[1:] or after
    if wh == "how" and _is_degree(after):
        return _degree(preposition, after)
    if wh in _LINKS:
        return _circumstance(wh, after, embedded)
    end = 0 if wh in ("who", "whom") else 1 if preposition and len(after) == 1 else _end_of_noun(after)
    if end:
        return _which_noun(preposition, wh, after[:end], after[end:])
    return _bare(preposition, after)


def _follow_up(wh: str, preposition: Phrase, previous: Phrase) -> Phrase:
    """`... and why?` asks again about the statement before."""
    known = [Word("something") if word.text == ANSWER else word for word in previous]
    if len(previous) > 2 and previous[-1].text == ANSWER and previous[-2].text in (":", *_LINKS.values()):
        known = previous[:-2]
    return [*known, *(preposition or phrase(_LINKS.get(wh, ""))), Word(ANSWER)]


def _circumstance(wh: str, after: Phrase, embedded: bool) -> Phrase:
    if after[0].lower == "to":
        return answer_is([*phrase("the way" if wh == "how" else wh), *after], "is")
    if after[0].lower not in AUXILIARIES or (embedded and len(after) < 3):
        return [*spaced(after), *phrase(f"{_LINKS[wh]} {ANSWER}")]
    clause = uninvert(after)
    if wh == "how" and clause.is_copular and not any(word.tag == "JJ" for word in clause.rest[:2]):
        return answer_is([*clause.subject, *clause.rest], " ".join(word.text for word in clause.verbs))
    if wh == "how" and clause.verbs[-1].lemma in ("feel", "look", "seem"):
        return [*clause.subject, *clause.verbs, Word(ANSWER), *clause.rest]
    is_stranded = wh == "where" and clause.words[-1].lower in ("from", "to", "at")
    return [*clause.words, *phrase(ANSWER if is_stranded else f"{_LINKS[wh]} {ANSWER}")]


def _is_degree(after: Phrase) -> bool:
    """`How many`, `how long`, `how effective is`; not `how large dams work`."""
    if after[0].lower in ("many", "much"):
        return True
    return after[0].tag in ("JJ", "RB") and len(after) > 1 and not after[1].is_noun


def _degree(preposition: Phrase, after: Phrase) -> Phrase:
    is_amount = after[0].lower in ("many", "much")
    end = 1 + _end_of_noun(after[1:]) if is_amount else 1
    answer = [*preposition, Word(ANSWER), *after[is_amount:end]]
    rest = after[end:]
    if not _is_inverted(rest):
        return [*rest, *answer] if preposition or not is_amount or _has_subject(rest) else [*answer, *rest]
    clause = uninvert(rest)
    if clause.is_copular:
        return [*clause.subject, *clause.verbs, *answer, *clause.rest]
    return _fill_gap(clause, answer) if is_amount and not preposition else [*clause.words, *answer]


def _which_noun(preposition: Phrase, wh: str, noun: Phrase, rest: Phrase) -> Phrase:
    """Template (5) of the paper: the <subject> that <verb> <sentence> are *ANSWER*."""
    verb = "are" if is_plural(noun) or noun[0].lower == "of" else "is"
    if wh == "whose":
        owned = [Word(ANSWER), Word("'s", joined=True), *noun]
        return _fill_gap(uninvert(rest), owned) if _is_inverted(rest) else [*owned, *rest]
    noun = [*phrase("the ones" if noun[0].lower == "of" else "the"), *noun]
    if not rest:
        return answer_is(noun, verb)
    link = [*preposition, Word("which")] if preposition else [Word("that")]
    return answer_is([*noun, *link, *(uninvert(rest).words if _is_inverted(rest) else rest)], verb)


def _bare(preposition: Phrase, rest: Phrase) -> Phrase:
    """Who or what, with no noun."""
    answer = [*preposition, Word(ANSWER)]
    if not _is_inverted(rest):
        if _has_subject(rest) or rest[0].lower == "to":
            return answer_is([*preposition, Word("what"), *rest], "is")
        return [*answer, *spaced(rest)]
    clause = uninvert(rest)
    if preposition:
        return [*clause.words, *answer]
    if rest[0].lower not in BE or _has_gap(clause):
        return _fill_gap(clause, answer)
    subject = [
        word
        for word, following in zip(rest[1:], [*rest[2:], Word("in", "IN")])
        if not (word.lower == "like" and (following.is_preposition or following.lower in _SUBORDINATORS))
    ] or rest[1:]
    if subject[0].lower == "the":
        subject[0] = replace(subject[0], text="The")
    return answer_is(subject, rest[0].lower)


def _has_gap(clause: Clause) -> bool:
    """`What is Ann building` and `What is it made of`, unlike `What is the role played by Ann`."""
    if clause.is_copular:
        stranded = _stranded(clause.rest)
        return stranded == len(clause.rest) - 1 and clause.rest[-1].lower != "like"
    is_named = clause.subject[-1].tag in ("NNP", "PRP") and len(clause.subject) < 4
    verb = clause.verbs[-1]
    is_progressive = verb.lower == "doing" or (verb.tag == "VBG" and clause.verbs[0].head == verb.index)
    return is_named or is_progressive or _stranded(clause.rest) is not None


def _fill_gap(clause: Clause, answer: Phrase) -> Phrase:
    """After a preposition that has no object, or else after the last verb of `wanted to build`."""
    rest = clause.rest
    place = _stranded(rest)
    if place is not None:
        place += 1
    else:
        place = 0
        if len(rest) > 1 and rest[0].lower == "to" and rest[1].tag == "VB" and clause.verbs[-1].lemma != "do":
            place = 2
        if rest[place:] and (rest[place].tag in ("RP", "PRP") and rest[place].dep != "nsubj"):
            place += 1
        elif clause.verbs[-1].lemma in ("tell", "give", "ask", "teach", "offer", "show") and not place:
            place = next((at for at, word in enumerate(rest) if word.is_preposition), len(rest))
        elif clause.verbs[-1].lemma in _TAKE_CLAUSES and _has_subject(rest):
            place = len(rest)
    return [*clause.subject, *clause.verbs, *rest[:place], *answer, *rest[place:]]


def _stranded(words: Phrase) -> int | None:
    for place, word in enumerate(words):
        if word.lower in WH_WORDS:
            break
        if word.is_preposition and (place + 1 == len(words) or words[place + 1].lower in _SUBORDINATORS):
            return place
    return None


def _is_inverted(words: Phrase) -> bool:
    """An auxiliary and then its subject, unlike `are planned`, `is best for` and `has a dam`."""
    if len(words) < 2 or words[0].lower not in AUXILIARIES:
        return False
    auxiliary, *after = words
    while len(after) > 1 and (after[0].tag == "RB" and after[0].lower != "there"):
        after = after[1:]
    first = after[0]
    modifies = len(after) > 1 and (after[1].is_noun or after[1].tag in ("JJ", "HYPH"))
    if auxiliary.lower in BE:
        # The tagger takes rare nouns, like gout, for adjectives and verbs.
        is_known = bool(wordnet.senses(first.lower, "ADJ") or wordnet.is_verb(first.lemma))
        is_predicate = first.is_preposition or (is_known and first.tag.startswith(("JJ", "VB")))
        return not is_predicate or (modifies and first.dep in ("amod", "compound", "nmod"))
    if first.tag == "VB" and not wordnet.is_verb(first.lower):
        return len(after) > 1
    if first.tag == "VB" or first.lower == "been" or (first.tag == "VBN" and first.dep != "amod"):
        return False
    verb = main_verb(auxiliary, after)
    if auxiliary.lower in HAVE:
        return verb is not None
    return verb is not None and (auxiliary.lower in DO or first.index != auxiliary.head)


def _has_subject(words: Phrase) -> bool:
    """Opens like `they have` or `the dam cost`."""
    return (
        bool(words) and words[0].tag in ("PRP", "PRP$", "DT", "NNP") and any(w.is_finite for w in words[1:])
    )


def _end_of_noun(after: Phrase) -> int:
    """How many words belong to the question word: two in `what hydroelectric projects are planned`."""
    if not after or after[0].lower in AUXILIARIES or after[0].tag in ("DT", "PRP", "PRP$", "TO", "RB"):
        return 0
    if after[0].is_finite and after[0].dep not in ("amod", "compound"):
        return 0
    for place, word in enumerate(after[1:], 1):
        starts_subject = word.tag in ("PRP", "DT", "PRP$") and after[place - 1].is_noun
        if word.is_finite or starts_subject or (word.lower == "to" and word.dep == "aux"):
            is_subject = all(each.tag == "NNP" for each in after[:place]) and word.lower not in BE
            return 0 if is_subject else place
    # No verb was tagged. In `What treats herpes` it is the first word; in `What drugs treat it`, the second.
    if after[0].lower.endswith("s") and len(after) > 1:
        return int(after[1].is_verb)
    return next((place for place, word in enumerate(after) if place and word.is_verb), len(after))
