"""Mends the tags that a tagger trained on statements gets wrong in questions.

Many words can be a noun or a verb (changes, help, target), and the words after `what` hold one finite verb.
"""

import re
from dataclasses import replace
from itertools import pairwise

from qfsdb.text import wordnet
from qfsdb.text.reformulation.verbs import main_verb
from qfsdb.text.reformulation.words import AUXILIARIES, BE, HAVE, WH_WORDS, Phrase, Word, word_set

_CLAUSE_ENDS = WH_WORDS | word_set("that whether if because ? . , ;")
_NEED_PREDICATES = word_set("why fast quickly rapidly")
_CAUSATIVES = word_set("makes helps lets suggests shows indicates proves means")


def as_title(words: Phrase) -> Phrase:
    """Titles such as `Cholera outbreak` and `Daylight saving time` are made of nouns."""
    nouns = [_as_noun(word) if word.tag == "VBG" or word is words[-1] else word for word in words]
    return [*nouns[:-1], *(_as_gerund(word) for word in nouns[-1:])]


def _as_gerund(word: Word) -> Word:
    return replace(word, tag="NN", lemma=word.lower, dep="") if word.tag == "VBG" else word


def retagged(words: Phrase, title: Phrase) -> Phrase:
    words = _with_nouns_of(title, words)
    for start in range(1, len(words)):
        end = next((at for at in range(start, len(words)) if _ends_clause(words[at:])), len(words))
        opener, clause = words[start - 1], words[start:end]
        if not clause:
            continue
        if clause[0].text == "A":  # What did A say
            words[start] = replace(clause[0], tag="NNP")
        elif opener.lower in ("what", "which", "whom", "many", "much"):
            follows_preposition = start > 1 and words[start - 2].is_preposition
            words[start:end] = _with_one_verb(_with_asked_noun(clause, follows_preposition))
        elif opener.lower in AUXILIARIES - BE - HAVE and clause[0].tag == "DT":
            words[start:end] = _with_main_verb(opener, clause)
        elif opener.lower in HAVE and start > 1 and words[start - 2].lower in WH_WORDS:
            words[start:end] = _with_participle(clause)
        elif opener.lower in BE and start == 2 and words[0].lower == "what":
            words[start:end] = _with_progressive(clause)
        elif opener.lower in BE and start > 1 and words[start - 2].lower in _NEED_PREDICATES:
            words[start:end] = _with_predicate(clause)
    return words


def _ends_clause(words: Phrase) -> bool:
    is_list = words[0].text == "," and len(words) > 1 and words[1].is_noun
    return words[0].lower in _CLAUSE_ENDS and not is_list


def _as_noun(word: Word) -> Word:
    """The word itself, if it is a noun already or cannot be one."""
    singulars = (re.sub("ies$", "y", word.lower), word.lower.removesuffix("s"), word.lower.removesuffix("es"))
    lemmas = [each for each in (*singulars, word.lower) if wordnet.senses(each, "NOUN")]
    if word.is_noun or not lemmas:
        return word
    lemma = next((each for each in lemmas if each != word.lower), word.lower)
    return replace(word, tag="NN" if lemma == word.lower else "NNS", lemma=lemma, dep="")


def _with_verb(words: Phrase, place: int, tag: str) -> Phrase:
    return [*words[:place], replace(words[place], tag=tag, dep="ROOT"), *words[place + 1 :]]


def _with_nouns_of(title: Phrase, words: Phrase) -> Phrase:
    """The title's nouns are nouns in the question too; one tagged as a verb only beside the same word."""
    nouns = {word.lower for word in title if word.is_noun}
    pairs = set(pairwise(word.lower for word in title))
    mended = []
    for before, word, after in zip([Word(""), *words], words, [*words[1:], Word("")]):
        is_in_pair = (word.lower, after.lower) in pairs or (
            word.lower.endswith("ing") and (before.lower, word.lower) in pairs
        )
        is_noun = word.lower in nouns and (is_in_pair or not word.is_verb)
        mended.append(_as_gerund(_as_noun(word)) if is_noun else word)
    return mended


def _with_asked_noun(words: Phrase, follows_preposition: bool) -> Phrase:
    """Mends `what changes banks made` and `what other uses does it have`."""
    finite = next((at for at, word in enumerate(words) if word.is_finite), len(words))
    precedes_auxiliary = finite + 1 < len(words) and words[finite + 1].lower in AUXILIARIES
    place = (
        finite
        if precedes_auxiliary and finite < 3 and words[0].tag not in ("DT", "PRP", "NNS")
        else int(words[0].tag == "JJ" and len(words) > 2)
    )
    first, *rest = words[place:]
    if first.is_verb and first.lower not in AUXILIARIES:
        noun = _as_noun(first)
        can_be_verb = wordnet.is_verb(first.lemma) or wordnet.is_verb(noun.lemma)
        if not can_be_verb or (_precedes_verb(first, rest) if rest else follows_preposition):
            return [*words[:place], noun, *rest]
    return words


def _precedes_verb(first: Word, rest: Phrase) -> bool:
    """Whether the clause's own verb is still to come."""
    if first.tag in ("VB", "VBP"):
        return rest[0].is_finite or rest[0].tag in ("PRP", "DT", "NNS")
    verb = next((at for at, word in enumerate(rest) if word.is_finite or word.tag == "VBN"), None)
    if first.tag != "VBZ" or verb is None or (verb and rest[verb - 1].tag == "CC"):
        return False
    if rest[verb].lower in AUXILIARIES:
        return verb < 2 or rest[verb - 1].tag != "PRP" or rest[verb - 2].is_preposition
    ends_clause = rest[verb].is_finite or all(word.tag == "CC" for word in rest[verb + 1 :])
    has_preposition = any(word.is_preposition for word in rest[:verb])
    return ends_clause and not has_preposition and first.lower not in _CAUSATIVES


def _with_one_verb(words: Phrase) -> Phrase:
    """Finds the verb of `what drugs help sick people` and `how much the project cost`, if it was missed."""
    finite = [place for place, word in enumerate(words) if word.is_finite]
    if any(words[place].lower in AUXILIARIES for place in finite):
        return words
    has_own_subject = words[0].tag == "DT"
    for place in range(1, finite[0] if finite else len(words)):
        before, word, following = [*words, Word("")][place - 1 : place + 2]
        ends_subject = before.tag in ("NNS", "PRP")
        may_be_verb = word.tag in ("NN", "VB", "JJ") and wordnet.is_verb(word.lower)
        if not finite:
            fits_verb = (
                word.tag == "VB"
                or following.tag in ("DT", "PRP$")
                or (has_own_subject and not following.is_noun)
            )
            ends_subject = ends_subject or (before.is_noun and fits_verb)
            may_be_verb = (
                may_be_verb or word.lower == "like" or (has_own_subject and wordnet.is_verb(word.lemma))
            )
            if before.is_noun and word.tag == "VBN" and following.lower != "by":
                return _with_verb(words, place, "VBD")
        if ends_subject and may_be_verb:
            return _with_verb(words, place, "VBP")
    return words


def _with_main_verb(auxiliary: Word, words: Phrase) -> Phrase:
    """Tags `cost` in `will the work cost`, so that it does not pass for the end of the subject."""
    if any(word.is_verb for word in words) or (verb := main_verb(auxiliary, words)) is None:
        return words
    return _with_verb(words, verb, "VB")


def _with_participle(words: Phrase) -> Phrase:
    """Tags `affected` in `How has poaching affected gorillas`."""
    if not any(word.tag in ("VBN", "VBD") for word in words):
        for place, (before, word) in enumerate(pairwise(words), 1):
            if word.tag == "JJ" and word.lower.endswith("ed") and (before.is_noun or before.tag == "VBG"):
                return _with_verb(words, place, "VBN")
    return words


def _with_predicate(words: Phrase) -> Phrase:
    """`Why is the state selling forests` cannot end on its subject, so `selling` is the verb."""
    last = next((word for word in reversed(words) if not word.is_adverb), words[-1])
    if (last.is_noun or last.tag == "VBG") and not any(
        word.tag in ("VBN", "DT") or word.is_preposition for word in words[1:]
    ):
        for place in range(1, len(words)):
            if words[place].lower.endswith("ing") and words[place - 1].is_noun:
                return _with_verb(words, place, "VBG")
    return words


def _with_progressive(words: Phrase) -> Phrase:
    """Tags `planning` in `What is the government planning`, unlike `What is family planning`."""
    if 2 < len(words) < 5 and words[0].lower == "the" and wordnet.can_act(words[-2].lemma):
        stem = words[-1].lower.removesuffix("ing")
        verbs = [each for each in (stem, f"{stem}e", stem[:-1]) if wordnet.is_verb(each)]
        if stem != words[-1].lower and verbs and words[-1].text.islower():
            return [*words[:-1], replace(words[-1], tag="VBG", lemma=verbs[0], dep="ROOT")]
    return words
