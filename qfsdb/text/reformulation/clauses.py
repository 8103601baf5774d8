"""Splits a sentence into the things that it asks, each opening on its question word or verb."""

import re
from collections.abc import Iterator

from qfsdb.text import wordnet
from qfsdb.text.reformulation.verbs import is_inverted
from qfsdb.text.reformulation.words import (
    AUXILIARIES,
    DO,
    WH_WORDS,
    Phrase,
    Word,
    lowered,
    spaced,
    trimmed,
    word_set,
)

# Known by spelling, because the tagger takes an opening Name, List or Track for a noun.
IMPERATIVES = word_set(
    """analyze analyse assess characterize chronicle cite compare consider contrast define describe detail
    determine discuss document enumerate estimate evaluate examine explain explore find follow give highlight identify
    illustrate include indicate list mention name note outline present provide rank recount relate report review
    say show specify state summarise summarize tell trace track"""
)
_JOINTS = word_set("and or but , / :")
_PREAMBLE = re.compile(
    r"(?:(?:also|additionally|briefly|finally|furthermore|please|specifically|then|so|in addition"
    r"|in particular|if so|if not|if yes|if (?:it|they|there) (?:is|are|do|does|did|has|have|was|were)(?: not)?(?= ,)"
    r"|if possible|be sure to)(?: ,)? "
    r"|(?:including|noting|explaining|describing|indicating|specifying) "
    rf"(?=(?:whether|{'|'.join(sorted(WH_WORDS))}) )"
    r"|(?:can|could|would|will) (?:you|someone|anyone) (?:please )?(?:help (?:me|us) (?:to )?(?=find))?"
    rf"(?=(?:{'|'.join(sorted(IMPERATIVES))}) ))+"
)
_ASIDE = re.compile(
    r", (?:if any|if anything|if at all|if ever|specifically|exactly|then) (?:, (?!and )|(?=[,?.] ))"
    r"|, (?P<question>and by whom) , "
)
_WHOLE_AND_PARTS = re.compile(
    r"(?<= )(?:, )?(?:both )?(worldwide|globally|overall|generally|nationally|nationwide|in general"
    r"|(?:in (?:the )?\w+ )?as a whole|(?:around|throughout|across|in) the (?:world|country))"
    r" (?:, )?(?:and|as well as) ((?:in|for|within|among) [^,]+)(?: ,|$)"
)


def clauses(sentence: Phrase) -> Iterator[Phrase]:
    sentence = _without_hedges(sentence)
    start = 0
    for place, word in enumerate([*sentence, Word("?")]):
        if word.text in ("?", ";"):
            words = _opening_first(_without_preamble(sentence[start:place]))
            for conjunct in filter(None, _conjuncts(words)):
                yield from _scopes(conjunct)
            start = place + 1


def is_imperative(words: Phrase) -> bool:
    """Not `State laws vary` or `Name recognition`, where the same word is part of a noun phrase."""
    if len(words) < 2 or words[0].lower not in IMPERATIVES or words[1].lower in ("of", *AUXILIARIES):
        return False
    is_modifier = words[0].is_noun and words[0].dep == "compound"
    subject = next(
        (word for word in words if word.index == words[0].head and word.dep.startswith("nsubj")), None
    )
    if not is_modifier or subject is None:
        return True
    # In `List plane crashes`, what passes for the verb is a plural.
    return any(
        word.index == subject.head
        and word.tag == "VBZ"
        and word.lower not in AUXILIARIES
        and wordnet.senses(word.lemma, "NOUN")
        for word in words
    )


def question_word(words: Phrase) -> int | None:
    """Where the opening question word stands: first, or after a preposition (`by how much`)."""
    if words and words[0].lower in WH_WORDS:
        return 0
    return 1 if len(words) > 1 and words[0].is_preposition and words[1].lower in WH_WORDS else None


def _asks(words: Phrase) -> bool:
    """Opens as a question or request does, unlike `When talking about costs` and `If it rains`."""
    if len(words) > 1 and words[0].lower in ("when", "where"):
        return words[1].lower in AUXILIARIES or words[1].lower in ("and", "or", ",")
    return question_word(words) is not None or is_imperative(words) or _opens_inverted(words)


def _opens_inverted(words: Phrase) -> bool:
    return (
        len(words) > 2
        and words[0].lower in AUXILIARIES
        and words[1].tag.startswith(("NN", "PRP", "DT", "EX"))
    )


def _without_hedges(words: Phrase) -> Phrase:
    """Drops the `, if anything,` of `What, if anything, was done?`, and moves `, and by whom,` to the end."""
    text = f"{lowered(words)} "
    if not (match := _ASIDE.search(text)):
        return words
    start, end = (text.count(" ", 0, offset) for offset in match.span())
    if match["question"]:
        return [*words[:start], *trimmed(words[end:]), *words[start + 1 : end - 1]]
    return words[:start] + spaced(words[end:])


def _without_preamble(words: Phrase) -> Phrase:
    words = trimmed(words)
    match = _PREAMBLE.match(f"{lowered(words)} ")
    return spaced(words[match[0].count(" ") :]) if match else words


def _opening_first(words: Phrase) -> Phrase:
    """`When discussing costs, what did Ann say` becomes `what did Ann say, when discussing costs`."""
    if _asks(words) or (words and words[0].lower in AUXILIARIES):
        return words
    for place, word in enumerate(words):
        if word.text in (",", ":") and _asks(rest := _without_preamble(words[place + 1 :])):
            opening = words[0]
            follows_clause = any(each.dep == "ROOT" and each.is_finite for each in words[:place])
            may_continue = rest[0].lower in ("which", "who", *AUXILIARIES)
            if follows_clause and may_continue and not opening.is_preposition:
                continue
            text = opening.text if opening.tag.startswith("NNP") or opening.text == "I" else opening.lower
            return [*rest, Word(",", ",", joined=True), Word(text, opening.tag), *words[1:place]]
    return words


def _conjuncts(words: Phrase) -> list[Phrase]:
    if not (_asks(words) or (words and words[0].lower in AUXILIARIES)):
        return [words]
    parts: list[Phrase] = [[]]
    for place, word in enumerate(words):
        if word.lower in _JOINTS and trimmed(_without_preamble(parts[-1])):
            continues_request = is_imperative(words) and question_word(trimmed(parts[-1])) is not None
            if _starts_another(parts[-1], word, _without_preamble(words[place + 1 :]), continues_request):
                parts.append([])
                continue
        parts[-1].append(word)
    return list(_completed([_without_preamble(part) for part in parts]))


def _completed(parts: list[Phrase]) -> Iterator[Phrase]:
    """Gives a part the words that it shares with a later one."""
    for place, part in enumerate(parts):
        if lowered(part) == "how many" and place + 1 < len(parts) and question_word(parts[place + 1]) == 0:
            yield [*part, *parts[place + 1][1:]]  # how many and what kinds of arms were seized
        elif (
            not any(word.is_verb for each in parts[: place + 1] for word in each)
            and question_word(part) is not None
            and (shared := next(filter(None, map(_shared_clause, parts[place + 1 :])), None))
        ):
            yield [*part, *shared]  # at what pace and why is it melting
        elif len(part) == 1 and (whole := next((each for each in parts[place:] if len(each) > 1), None)):
            # `When and where did it start` asks twice; `Identify and describe the dams` asks once.
            if part[0].lower == whole[0].lower:  # `Why or why not`
                yield part
            elif part[0].lower in WH_WORDS and whole[0].lower in WH_WORDS:
                yield [*part, *whole[1:]]
            elif place and part[0].lower in WH_WORDS:  # `What was tried, where, and at what cost`
                yield part
        else:
            yield part


def _shared_clause(words: Phrase) -> Phrase:
    """`are they melting`, of `how fast are they melting`; empty unless that is an inverted question."""
    verb = next((at for at, word in enumerate(words) if word.lower in AUXILIARIES), len(words))
    return words[verb:] if question_word(words) is not None and is_inverted(words[verb:]) else []


def _scopes(words: Phrase) -> Iterator[Phrase]:
    """`worldwide and in specific countries` asks twice: first about the whole, then about its parts."""
    text = lowered(words)
    if not (match := _WHOLE_AND_PARTS.search(text)):
        yield words
        return

    def between(start: int, end: int) -> Phrase:
        return words[text.count(" ", 0, start) : text.count(" ", 0, end) + 1]

    before, after = words[: text.count(" ", 0, match.start())], words[text.count(" ", 0, match.end()) + 1 :]
    for scope in (1, 2):
        yield [*before, *between(*match.span(scope)), *after]


def _starts_another(before: Phrase, joint: Word, rest: Phrase, continues_request: bool) -> bool:
    if not rest:
        return False
    if joint.text == ":":
        return rest[0].lower == "whether" or question_word(rest) is not None
    if rest[0].lower == "whether":
        return joint.lower in ("and", ",")
    if (place := question_word(rest)) is not None:
        if rest[place].lower in ("what", "how", "why"):
            return True
        if lowered(rest[:2]) == "which to":
            return False
        has_auxiliary = any(word.lower in AUXILIARIES for word in rest[place + 1 : place + 3])
        if joint.text == ",":
            is_bare = len(rest) == place + 1 or rest[place + 1].lower in (",", "and")
            # Unlike a relative clause, it is inverted or leads on to one more question.
            is_listed = any(
                word.lower == "and" and question_word(rest[at + 1 :]) is not None
                for at, word in enumerate(rest)
            )
            is_direct = has_auxiliary and (
                rest[0].lower in ("when", "where")
                or (_opens_inverted(rest[place + 1 :]) and rest[place + 1].lower in DO)
            )
            return is_bare or len(before) == 1 or is_listed or is_direct
        is_embedded = is_imperative(before) and any(word.lower in WH_WORDS for word in before)
        return is_embedded or has_auxiliary or rest[0].lower != "when" or len(rest) == 1 or len(before) == 1
    if is_imperative(rest) and is_imperative([*before, joint]):
        return len(before) == 1 or rest[0].tag == "VB" or rest[1].tag in ("DT", "PRP$", "WRB", "WP")
    if continues_request and joint.lower == "and" and before[-1].text == ",":
        return rest[0].tag in ("DT", "PRP$")  # `Describe the dams, how they failed, and the damage done`
    # A second verb (`and is it safe`) needs a subject of its own, unlike `and has a dam`.
    return (
        joint.text != ","
        and _opens_inverted(rest)
        and rest[1].lower not in ("a", "an")
        and (
            before[-1].text == ","
            or rest[1].tag in ("PRP", "EX")
            or any(word.tag in ("VB", "VBN") for word in rest[2:6])
        )
        and (rest[0].lower not in ("do", "have") or before[-1].text == "," or rest[1].lower == "they")
    )
