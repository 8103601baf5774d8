"""Statements for questions that open on a question word."""

from dataclasses import replace

from qfsdb.text.reformulation.asked_noun import end_of_noun
from qfsdb.text.reformulation.clauses import question_word
from qfsdb.text.reformulation.follow_ups import OBJECT_LINK, PLACE_LINK, SUBJECT_LINK, follow_up
from qfsdb.text.reformulation.gaps import (
    SUBORDINATORS,
    clause_with_gap,
    end_of_main_clause,
    fill_gap,
    has_gap,
    has_subject,
)
from qfsdb.text.reformulation.verbs import Clause, ends_on_participle, in_order, is_inverted, uninvert
from qfsdb.text.reformulation.words import (
    ANSWER,
    AUXILIARIES,
    BE,
    Phrase,
    Word,
    is_plural,
    lowered,
    phrase,
    spaced,
    trimmed,
    word_set,
)

_LINKS = {"why": "because", "how": "by", "when": "at", "where": "in"}
_ANSWER_TYPES = {
    **dict.fromkeys(("who", "whom", "whose"), "PERSON"),
    **dict.fromkeys(("when", "how long", "how often", "how soon", "how old"), "DATE"),
    **dict.fromkeys(("how many", "how much", "how far", "how large", "how big"), "QUANTITY"),
    "where": "LOC",
    "why": "REASON",
}
_GOING = word_set("go flee move migrate travel send ship export take")


def answer_is(subject: Phrase, verb: str | None = None) -> Phrase:
    verb = verb or ("are" if is_plural(subject) else "is")
    return [*trimmed(subject), *phrase(f"{verb} {ANSWER}")]


def wh_statement(words: Phrase, previous: Phrase, *, embedded: bool) -> Phrase:
    """`embedded` questions (`Explain why the dam burst`) already have a statement's order.

    The tag of `*ANSWER*` is the type of answer that the question word asks for, if any.
    """
    opening = [word.lower for word in words[question_word(words) or 0 :][:2]]
    answer_type = _ANSWER_TYPES.get(" ".join(opening)) or _ANSWER_TYPES.get(opening[0], "")
    statement = _statement(words, previous, embedded)
    return [replace(word, tag=answer_type) if word.text == ANSWER else word for word in statement]


def _statement(words: Phrase, previous: Phrase, embedded: bool) -> Phrase:
    place = question_word(words) or 0
    preposition = [replace(word, text=word.lower) for word in words[:place]]
    wh, after = words[place].lower, words[place + 1 :]
    if len(after) > 1 and after[0].lower in ("else", "exactly"):
        after = after[1:]
    if statement := _elliptical(preposition, wh, after, previous):
        return statement
    if after[0].lower == "about" and len(after) > 1:
        if not any(word.lower in AUXILIARIES for word in after):
            return answer_is(after[1:])
        after = [Word("thing", "NN"), *after]
    if wh == "how" and _is_degree(after):
        return _degree(preposition, after, embedded)
    if wh in _LINKS:
        return _circumstance(preposition, wh, after, embedded)
    end = (
        0 if wh in ("who", "whom") else 1 if preposition and len(after) == 1 else end_of_noun(after, embedded)
    )
    if (
        embedded
        and wh in ("what", "who", "whom")
        and not preposition
        and (clause := clause_with_gap(after, end))
    ):
        return fill_gap(clause, [Word(ANSWER)])
    if previous and preposition and end == len(after):  # `With what results?`
        return [*follow_up(preposition, previous), *after]
    if wh == "whose":
        owned, rest = [Word(ANSWER), Word("'s", joined=True), *after[:end]], after[end:]
        return fill_gap(uninvert(rest), owned) if is_inverted(rest) else [*owned, *rest]
    if end:
        return _which_noun(preposition, after[:end], after[end:])
    return _bare(preposition, after)


def _elliptical(preposition: Phrase, wh: str, after: Phrase, previous: Phrase) -> Phrase | None:
    """`Why?`, `Why not?` and `How much?` ask again about the statement before."""
    text = lowered(after)
    if text in ("", "not", "so"):
        if not previous:
            return answer_is(phrase("the reason" if wh == "why" else "the answer"))
        return follow_up(preposition or phrase(_LINKS.get(wh, "")), previous, negated=text == "not")
    if wh != "how" or not previous:
        return None
    if len(after) > 1:  # `by how many people?`
        is_amount = after[0].lower in ("much", "many") and all(word.is_noun for word in after[1:])
        return [*follow_up(preposition, previous), *after[1:]] if preposition and is_amount else None
    if text in ("much", "many"):
        return follow_up(preposition or phrase("by"), previous)
    return [*follow_up(preposition, previous), *after]


def _circumstance(preposition: Phrase, wh: str, after: Phrase, embedded: bool) -> Phrase:
    if after[0].lower == "to":
        return answer_is([*phrase("the way" if wh == "how" else wh), *after], "is")
    opens_on_auxiliary = after[0].lower in AUXILIARIES and not (embedded and len(after) < 3)
    clause = uninvert(after) if opens_on_auxiliary else in_order(after)
    link = preposition or phrase(_LINKS[wh])
    if clause is None:
        return [*spaced(after), *link, Word(ANSWER)]
    verb = clause.verbs[-1]
    if (
        wh == "why" and opens_on_auxiliary and clause.is_copular and not clause.rest
    ):  # the predicate was missed
        return [Word(wh), *after, *phrase(f": {ANSWER}")]
    if wh == "how" and clause.is_copular and not any(word.tag == "JJ" for word in clause.rest[:2]):
        if not (opens_on_auxiliary and len(after) > 2 and ends_on_participle(after)):
            return answer_is([*clause.subject, *clause.rest], " ".join(word.text for word in clause.verbs))
        clause = Clause(after[1:-1], [*clause.verbs, after[-1]], [])
    if wh == "how" and verb.lemma in ("feel", "look", "seem"):
        return [*clause.subject, *clause.verbs, Word(ANSWER), *clause.rest]
    if wh == "where" and clause.words[-1].lower in ("from", "to", "at"):
        link = []
    elif wh == "where" and verb.lemma in _GOING and not clause.rest and not preposition:
        link = phrase("to")
    end = end_of_main_clause(clause.rest)
    return [*clause.subject, *clause.verbs, *clause.rest[:end], *link, Word(ANSWER), *clause.rest[end:]]


def _is_degree(after: Phrase) -> bool:
    """`How many`, `how long`, `how effective is`; not `how large dams work`."""
    if after[0].lower in ("many", "much"):
        return True
    if len(after) < 2 or not (after[0].tag in ("JJ", "RB") or after[0].lower == "well"):
        return False
    if after[0].index < 0:  # part of what a pronoun stood for
        return False
    starts_subject = not after[1].is_noun or after[1].tag == "NNP" or after[1].index < 0
    return after[0].tag != "JJ" or starts_subject or after[-1].lemma == "be"


def _degree(preposition: Phrase, after: Phrase, embedded: bool) -> Phrase:
    is_amount = after[0].lower in ("many", "much")
    has_article = not is_amount and after[1].lower in ("a", "an")  # how serious a threat
    if is_amount or has_article:
        end = 1 + has_article + end_of_noun(after[1 + has_article :], embedded)
    elif embedded and not after[1].is_preposition:
        end = 1
    else:  # how far north, how far behind schedule
        end = next((at for at, word in enumerate(after) if at and word.lower in AUXILIARIES), 1)
    answer = [*preposition, Word(ANSWER), *after[is_amount:end]]
    if has_article:
        answer = [after[1], *preposition, Word(ANSWER), after[0], *after[2:end]]
    rest = after[end:]
    follows_adjective = not is_amount and len(rest) > 1 and rest[0].lower in AUXILIARIES
    clause = uninvert(rest) if follows_adjective or is_inverted(rest) else in_order(rest)
    if clause is None:
        return [*rest, *answer] if preposition or not (is_amount or has_article) else [*answer, *rest]
    if after[0].lower == "long" and clause.verbs[-1].lemma in ("last", "take"):
        return fill_gap(clause, [Word(ANSWER)])
    if clause.is_copular and not (clause.rest and clause.rest[0].tag == "JJ"):
        return [*clause.subject, *clause.verbs, *answer, *clause.rest]
    return fill_gap(clause, answer) if is_amount and not preposition else [*clause.words, *answer]


def _which_noun(preposition: Phrase, noun: Phrase, rest: Phrase) -> Phrase:
    """Template (5) of the paper: the <subject> that <verb> <sentence> are *ANSWER*."""
    verb = "are" if is_plural(noun) or noun[0].lower == "of" else "is"
    if noun[0].lower != "of":
        noun = [Word("the"), *noun]
    elif rest and (rest[0].tag == "VBZ" or rest[0].lower == "was") and not is_inverted(rest):
        noun, verb = [*phrase("the one"), *noun], "is"
    else:
        noun = noun[1:] if any(word.is_noun for word in noun) else phrase("the ones")
    if not rest:
        return answer_is(noun, verb)
    is_object = is_inverted(rest) or not (rest[0].is_verb or rest[0].is_adverb)
    link = (
        [*preposition, Word("which", dep=PLACE_LINK)]
        if preposition
        else [Word("that", dep=OBJECT_LINK if is_object else SUBJECT_LINK)]
    )
    return answer_is([*noun, *link, *(uninvert(rest).words if is_inverted(rest) else rest)], verb)


def _bare(preposition: Phrase, rest: Phrase) -> Phrase:
    """Who or what, with no noun."""
    answer = [*preposition, Word(ANSWER)]
    if len(rest) > 2 and rest[1].lower in ("been", "be") and rest[2].tag in ("DT", "PRP$"):
        return answer_is(rest[2:], f"{rest[0].lower} {rest[1].lower}")
    if not is_inverted(rest):
        if has_subject(rest) or rest[0].lower == "to":
            return answer_is([*preposition, Word("what"), *rest], "is")
        return [*answer, *spaced(rest)]
    clause = uninvert(rest)
    if preposition:
        return [*clause.words, *answer]
    if (
        clause.is_copular and len(clause.verbs) > 1 and not has_gap(clause)
    ):  # what has the effect been on prices
        return answer_is([*clause.subject, *clause.rest], " ".join(word.text for word in clause.verbs))
    if rest[0].lower not in BE or has_gap(clause):
        return fill_gap(clause, answer)
    subject = [
        word
        for word, following in zip(rest[1:], [*rest[2:], Word("in", "IN")])
        if not (word.lower == "like" and (following.is_preposition or following.lower in SUBORDINATORS))
    ] or rest[1:]
    if subject[0].lower == "the":
        subject[0] = replace(subject[0], text="The")
    return answer_is(subject, rest[0].lower)
