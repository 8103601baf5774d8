"""The rules that turn one question or request into a statement."""

import re
from dataclasses import replace
from itertools import pairwise

from qfsdb.text.reformulation.clauses import is_imperative, question_word
from qfsdb.text.reformulation.questions import answer_is, wh_statement
from qfsdb.text.reformulation.verbs import precedes_subject, uninvert
from qfsdb.text.reformulation.words import ANSWER, AUXILIARIES, DO, Phrase, lowered, phrase, spaced, trimmed
from qfsdb.text.relations import SUBJECTS

# Words between a request's verb and what it asks about.
_FILLER = re.compile(
    r"(?:(?:me|us|out|briefly|also|in detail|on|about) )*"
    r"(?:(?:(?:an?|any|some|more|specific|general|brief|complete|detailed|background|the) )*"
    r"(?:background|information|info|details|data|facts|descriptions?|overview|summary|account|list) "
    r"(?:on|about|of|regarding|concerning|as to) )?"
)
_WISH = re.compile(
    r"(?:i|we) (?:would like|'d like|want|need|wish|am looking|are looking|am interested|wonder)"
    r"(?: to (?:know|learn|find|understand))?(?: for| in)? "
    r"|(?:\w+ ){1,3}(?:should|must|may) (?:also )?(?:include|describe|discuss|mention|cover|identify) "
    r"|(?:focus|concentrate|comment|elaborate) on |be specific about "
    r"|(?:also )?(?:of (?:\w+ )?interest|relevant) (?:is|are) "
)
_OF_INTEREST = re.compile(
    r" (?:(?:is|are) (?:also )?(?:of (?:\w+ )?interest|relevant|wanted|needed|desired)"
    r"|(?:should|must|may) (?:also )?be (?:included|described|discussed|mentioned|noted|identified))$"
)
_ASSERTED = {"any": "some", "anyone": "someone", "anybody": "somebody", "anything": "something"}


def reformulate(words: Phrase, previous: Phrase, *, is_question: bool, embedded: bool) -> Phrase | None:
    """None if the words ask nothing. `previous` is the statement before, which a bare `Why?` builds on.

    `embedded` says that the words continue a request: `Explain why it burst and what the town did`. Where the
    rules garble a question, its words stay as they were asked, with the gap after them.
    """
    statement = _by_rule(words, previous, is_question, embedded)
    return _whether(words) if statement and _is_garbled(statement) else statement


def _is_garbled(statement: Phrase) -> bool:
    """Whether a rule missed the subject or the verb, and left an auxiliary before its subject."""
    for place, (word, following) in enumerate(pairwise(statement)):
        if word.lower not in AUXILIARIES or word.index < 0:
            continue
        lacks_subject = all(each.is_adverb and each.lower != "there" for each in statement[:place])
        is_stray_do = (
            word.lower in DO and word.dep == "aux" and following.tag.startswith(("NN", "PRP", "DT", "JJ"))
        )
        if lacks_subject or is_stray_do or precedes_subject(word, statement[place + 1 :]):
            return True
    return False


def _by_rule(words: Phrase, previous: Phrase, is_question: bool, embedded: bool) -> Phrase | None:
    text = lowered(words)
    if text.startswith(("do not ", "exclude ", "ignore ", "omit ")) and not is_question:
        return None
    if question_word(words) is not None:
        is_subordinate = words[0].lower == "when" and not is_question and "," in text
        return None if is_subordinate else wh_statement(words, previous, embedded=embedded)
    if words[0].lower in AUXILIARIES and len(words) > 1:
        return _whether(
            [replace(word, text=_ASSERTED.get(word.lower, word.text)) for word in uninvert(words).words]
        )
    if (
        words[0].lower in ("compare", "contrast")
        and is_imperative(words)
        and question_word(words[1:]) is None
    ):
        return answer_is([*phrase("the comparison of"), *words[1:]], "is")
    if is_imperative(words) or words[0].lower == "whether":
        return _request(words[is_imperative(words) :], previous)
    if match := _WISH.match(text):
        return _request(words[match[0].count(" ") :], previous)
    if match := _OF_INTEREST.search(text):
        return _request(words[: -match[0].count(" ")], previous)
    return fallback(words) if is_question or not _is_sentence(words) else None


def fallback(words: Phrase) -> Phrase:
    """For keywords, and for any form that no rule covers."""
    words = trimmed(words)
    if not words:
        return phrase(ANSWER)
    return _whether(words) if _is_sentence(words) else answer_is(words)


def _is_sentence(words: Phrase) -> bool:
    verbs = {word.index for word in words if word.dep == "ROOT" and word.is_verb}
    return any(word.dep in SUBJECTS and word.head in verbs for word in words)


def _whether(words: Phrase) -> Phrase:
    return [*words, *phrase(f": {ANSWER}")]


def _request(words: Phrase, previous: Phrase) -> Phrase | None:
    filler = _FILLER.match(lowered(words))
    words = trimmed(words[filler[0].count(" ") if filler else 0 :])
    if not words:
        return None
    if words[0].lower in ("whether", "if") and len(words) > 1:
        skipped = 3 if lowered(words[1:3]) == "or not" else 1
        return _whether(spaced(words[skipped:]))
    if question_word(words) is not None:
        return wh_statement(words, previous, embedded=True)
    return answer_is([replace(words[0], joined=False), *words[1:]])
