"""Finds the place in a clause that its question word came from."""

from qfsdb.text import wordnet
from qfsdb.text.reformulation.verbs import Clause, end_of_verbs, in_order
from qfsdb.text.reformulation.words import WH_WORDS, Phrase, Word, noun_phrase, word_set

SUBORDINATORS = word_set("as when while if because after before during in throughout at , and")
_TAKE_CLAUSES = word_set("think say believe suggest feel expect hope claim fear predict")
_TAKE_INFINITIVES = word_set(
    "plan intend want hope try need propose agree promise expect have decide require allow suppose ask design mean"
)
_TAKE_GERUNDS = word_set("end keep start begin stop continue consider avoid try recommend suggest propose")
_TAKE_TWO_OBJECTS = word_set("tell give ask teach offer show promise cost charge owe")
# An infinitive after these gives a purpose, and the gap comes before it: `costs * to produce`.
_TAKE_PURPOSES = word_set("do cost take spend pay use")
_OPEN_ADJUNCTS = word_set("when where if because unless although compared")
# WordNet gives their commonest sense a frame with no object too.
_TAKE_OBJECTS = _TAKE_CLAUSES | word_set("do find discover gain grow lose achieve accomplish cost want pay")


def fill_gap(clause: Clause, answer: Phrase) -> Phrase:
    """Puts the answer after a preposition that has no object, or else after the last verb of `wanted to build`."""
    rest, verb = clause.rest, clause.verbs[-1].lemma
    place = _stranded(rest)
    if place is None and verb not in _TAKE_TWO_OBJECTS:
        place = _later_verb(rest)
    if place is not None:
        place += 1
    else:
        place = _conjoined_verb(rest)
        verb = rest[place - 1].lemma if place else verb
        to = place + int(bool(rest[place:]) and rest[place].tag == "RP")
        has_purpose = verb in _TAKE_PURPOSES and not _is_passive(clause.verbs)
        if _is_infinitive(rest[to:]) and not has_purpose and not _opens_on_object(rest[to + 2 :]):
            place = to + 2
        elif (verb == "help" and rest[to:] and rest[to].tag == "VB") or (
            verb in _TAKE_GERUNDS
            and rest[to:]
            and rest[to].tag == "VBG"
            and not _opens_on_object(rest[to + 1 :])
        ):
            place = to + 1
        if rest[place:] and (rest[place].tag in ("RP", "PRP") and rest[place].dep != "nsubj"):
            place += 1
        elif verb in _TAKE_TWO_OBJECTS and not place:
            place = next((at for at, word in enumerate(rest) if word.is_preposition), len(rest))
        elif verb in _TAKE_CLAUSES and has_subject(rest):
            place = len(rest)
    return [*clause.subject, *clause.verbs, *rest[:place], *answer, *rest[place:]]


def has_gap(clause: Clause) -> bool:
    """After `what is`: `Ann building` and `it made of`, unlike `the role played by Ann`."""
    if clause.is_copular:
        return _stranded(clause.rest) == len(clause.rest) - 1 and clause.rest[-1].lower != "like"
    verb, subject = clause.verbs[-1], clause.subject
    is_named = subject[-1].tag in ("NNP", "PRP") and len(subject) < 4
    is_progressive = verb.tag == "VBG" and (
        verb.lower == "doing"
        or clause.verbs[0].head == verb.index
        or (wordnet.can_act(subject[-1].lemma) and _lacks_object(subject, verb, clause.rest))
    )
    ends_on_verb = _is_infinitive(clause.rest[-2:]) and (
        clause.rest[-1].lower == "do" or (verb.lemma in _TAKE_INFINITIVES and len(clause.rest) == 2)
    )
    return (
        is_named
        or is_progressive
        or ends_on_verb
        or _stranded(clause.rest) is not None
        or _later_verb(clause.rest) is not None
    )


def clause_with_gap(after: Phrase, end_of_noun: int) -> Clause | None:
    """The clause of the embedded `what governments have done`; None for `what governments have banned it`.

    `after` follows the question word, which may own its first `end_of_noun` words.
    """
    clause = in_order(after)
    if clause is None or after[0].lower == "to" or 0 < end_of_noun < len(clause.subject):
        return None
    verb, rest = clause.verbs[-1], clause.rest
    if not end_of_noun or _stranded(rest) is not None:
        return clause
    while _is_infinitive(rest) and verb.lemma not in _TAKE_PURPOSES:
        if verb.lemma not in _TAKE_INFINITIVES and _opens_on_object(rest[2:]):
            break
        verb, rest = rest[1], rest[2:]
    if _is_passive([*clause.verbs[:-1], verb]):  # what residents were told
        is_recipient = verb.lemma in _TAKE_TWO_OBJECTS and wordnet.can_act(clause.subject[-1].lemma)
        return clause if is_recipient and not _opens_on_object(rest) else None
    return clause if _lacks_object(clause.subject, verb, rest) else None


def end_of_main_clause(rest: Phrase) -> int:
    """Before `where it was tried`, or the comma of ours that leads to what stood before the question word."""
    for place, word in enumerate(rest):
        is_clause = word.lower in _OPEN_ADJUNCTS or (
            word.dep == "mark" and word.lower in ("after", "before", "since")
        )
        if is_clause or (word.text == "," and word.index < 0):
            return place - (place > 0 and rest[place - 1].text == ",")
    return len(rest)


def has_subject(words: Phrase) -> bool:
    """Opens like `they have` or `the dam cost`."""
    opens_on_subject = bool(words) and words[0].tag in ("PRP", "PRP$", "DT", "NNP")
    return opens_on_subject and any(word.is_finite for word in words[1:])


def _lacks_object(subject: Phrase, verb: Word, rest: Phrase) -> bool:
    if verb.lemma == "be":
        return not rest
    if verb.lemma in _TAKE_CLAUSES and rest and (rest[0].is_finite or has_subject(rest)):
        return True
    recipient = noun_phrase(rest) if verb.lemma in _TAKE_TWO_OBJECTS else []  # what firms offer recruits
    if recipient and recipient[-1].tag == "NNS" and wordnet.is_person(recipient[-1].lemma):
        rest = rest[len(recipient) :]
    if _opens_on_object(rest[_conjoined_verb(rest) :]):
        return False
    if verb.lemma in _TAKE_OBJECTS or wordnet.wants_object(verb.lemma):
        return True
    # People are asked about by `which`, so `what beekeepers have tried` is about the deed.
    has_complement = bool(rest) and rest[0].tag == "IN" and rest[0].lower != "about"
    return wordnet.can_act(subject[-1].lemma) and wordnet.takes_object(verb.lemma) and not has_complement


def _stranded(words: Phrase) -> int | None:
    """Where a preposition stands that has no object."""
    for place, word in enumerate(words):
        if word.lower in WH_WORDS:
            break
        if word.is_preposition and word.lower not in ("since", "before"):
            following = words[place + 1 :]
            is_last = all(each.is_adverb and each.lower not in ("there", "here") for each in following)
            if (
                is_last
                or following[0].lower in SUBORDINATORS
                or (word.lower == "like" and following[0].is_preposition)
            ):
                return place
    return None


def _later_verb(rest: Phrase) -> int | None:
    """Where a verb lacks its object after the main one has had its own: `a tax to achieve`, `of doing with it`."""
    for place, word in enumerate(rest[: end_of_main_clause(rest)]):
        follows_object = (
            _opens_on_object(rest)
            and place > 1
            and _is_infinitive(rest[place - 1 :])
            and place + 1 == len(rest)
        )
        if follows_object or (
            word.lower == "doing"
            and not _opens_on_object(rest[place + 1 :])
            and place
            and rest[place - 1].is_preposition
        ):
            return place
    return None


def _is_passive(verbs: Phrase) -> bool:
    return verbs[-1].tag == "VBN" and any(word.lemma == "be" for word in verbs[:-1])


def _is_infinitive(words: Phrase) -> bool:
    return len(words) > 1 and words[0].lower == "to" and words[1].tag == "VB"


def _opens_on_object(words: Phrase) -> bool:
    return bool(words) and words[0].tag.startswith(("NN", "PRP", "DT", "JJ", "CD", "VBG", "VBN"))


def _conjoined_verb(rest: Phrase) -> int:
    """How many words `and dislike` takes, after `like`."""
    if len(rest) > 1 and rest[0].tag == "CC" and (rest[1].is_verb or wordnet.is_verb(rest[1].lemma)):
        return end_of_verbs(rest, 1)
    return 0
