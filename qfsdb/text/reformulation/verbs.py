"""Undoes a question's inversion: `did the dam burst` becomes `the dam burst`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from qfsdb.text import wordnet
from qfsdb.text.reformulation.words import (
    AUXILIARIES,
    BE,
    DO,
    HAVE,
    WH_WORDS,
    Phrase,
    Word,
    noun_phrase,
    spaced,
    word_set,
)

_PAST = dict(
    pair.split(":")
    for pair in """
    arise:arose bear:bore beat:beat become:became begin:began bend:bent bet:bet bind:bound bite:bit
    bleed:bled blow:blew break:broke bring:brought build:built burst:burst buy:bought cast:cast catch:caught
    choose:chose come:came cost:cost cut:cut deal:dealt dig:dug do:did draw:drew drink:drank drive:drove
    eat:ate fall:fell feed:fed feel:felt fight:fought find:found flee:fled fly:flew forbid:forbade
    foresee:foresaw forget:forgot forgive:forgave freeze:froze get:got give:gave go:went grow:grew hang:hung
    have:had hear:heard hide:hid hit:hit hold:held hurt:hurt keep:kept know:knew lay:laid lead:led leave:left
    lend:lent let:let lose:lost make:made mean:meant meet:met overcome:overcame pay:paid put:put quit:quit
    read:read ride:rode ring:rang rise:rose run:ran say:said see:saw seek:sought sell:sold send:sent set:set
    shake:shook shoot:shot shrink:shrank shut:shut sing:sang sink:sank sit:sat sleep:slept speak:spoke
    spend:spent split:split spread:spread stand:stood steal:stole stick:stuck strike:struck swear:swore
    swim:swam take:took teach:taught tear:tore tell:told think:thought throw:threw undergo:underwent
    understand:understood undertake:undertook uphold:upheld wake:woke wear:wore win:won withdraw:withdrew
    write:wrote
    """.split()  # noqa: SIM905
)
_SAME_PARTICIPLE = {verb for verb, past in _PAST.items() if verb == past} | {"become", "come", "run"}
_DOUBLING = word_set("admit commit control equip occur omit permit prefer refer regret submit transfer")
_BEFORE_NOUNS = ("DT", "PRP$", "POS", "IN", "TO", "JJ", "HYPH", "CC")
_PARTICLES = word_set("up down out off over")
_LONE_DETERMINERS = word_set("this that these those any each both all some either")


@dataclass(frozen=True)
class Clause:
    """In the order of a statement. `verbs` ends on the main verb."""

    subject: Phrase
    verbs: Phrase
    rest: Phrase

    @property
    def words(self) -> Phrase:
        return [*self.subject, *self.verbs, *self.rest]

    @property
    def is_copular(self) -> bool:
        return self.verbs[-1].lower in BE or self.verbs[-1].lower in ("be", "been")


def is_inverted(words: Phrase) -> bool:
    """An auxiliary and then its subject, unlike `are planned`, `is best for` and `has a dam`."""
    if len(words) < 2 or words[0].lower not in AUXILIARIES:
        return False
    auxiliary, *after = words
    if precedes_subject(auxiliary, after) or (
        auxiliary.lower in BE
        and any(word.lower == "doing" and before.is_noun for before, word in pairwise(after))
    ):
        return True
    while len(after) > 1 and _is_skipped_adverb(after[0], after[1]):
        after = after[1:]
    first = after[0]
    modifies = len(after) > 1 and (after[1].is_noun or after[1].tag in ("JJ", "HYPH", ",", "CC"))
    if auxiliary.lower in BE:
        # The tagger takes rare nouns, like gout, for adjectives and verbs.
        is_known = bool(
            first.tag in ("JJR", "JJS") or wordnet.senses(first.lower, "ADJ") or wordnet.is_verb(first.lemma)
        )
        is_predicate = first.is_preposition or (is_known and first.tag.startswith(("JJ", "VB")))
        return not is_predicate or (modifies and first.dep in ("amod", "compound", "nmod"))
    if auxiliary.lower in DO and words[1].lower != "not":
        return main_verb(auxiliary, after) is not None
    if (first.tag == "VB" or (auxiliary.tag == "MD" and first.is_verb)) and not wordnet.is_verb(first.lower):
        return len(after) > 1  # can repeated blows harm
    if (
        auxiliary.tag == "MD"
        and first.lemma not in ("have", "help")
        and [word.tag[:3] for word in after[1:3]] in (["NNS", "VB"], ["NNS", "VBP"])
    ):
        return True  # must shrimp boats carry
    if first.tag == "VB" or first.lower in ("been", "had") or (first.tag == "VBN" and first.dep != "amod"):
        return False
    verb = main_verb(auxiliary, after)
    if auxiliary.lower in HAVE:
        return verb is not None
    return verb is not None and (auxiliary.lower in DO or first.index != auxiliary.head)


def precedes_subject(auxiliary: Word, after: Phrase) -> bool:
    """Whether the parser has the auxiliary's own subject among the words after it."""
    return auxiliary.dep.startswith("aux") and any(
        word.dep.startswith("nsubj") and word.head == auxiliary.head and word.index > auxiliary.index
        for word in after
    )


def _is_skipped_adverb(word: Word, following: Word) -> bool:
    """`most` in `is most at risk`, but not in `are most of them`."""
    if word.tag.startswith("RB"):
        return word.lower != "there"
    if word.lower == "since":
        return following.is_verb
    return word.is_adverb and following.is_preposition and following.lower != "of"


def uninvert(words: Phrase) -> Clause:
    """`words` opens on an auxiliary."""
    auxiliary, *after = words
    auxiliary = replace(auxiliary, text=auxiliary.lower, joined=False)
    negation = after[:1] if after and after[0].lower == "not" else []
    after = spaced(after[len(negation) :])
    verb = main_verb(auxiliary, after)
    if verb is None:
        end = _end_of_subject(after)
        if (
            end < len(after) - 2
            and after[0].tag != "DT"
            and after[end].lower in ("of", "for")
            and after[-1].lower.endswith("ing")
            and after[-2].is_noun
        ):
            return Clause(after[:-1], [auxiliary, *negation, after[-1]], [])  # is demand for oil growing
        return Clause(after[:end], [auxiliary], [*negation, *spaced(after[end:])])
    start = verb
    while start > 1 and (after[start - 1].is_adverb or after[start - 1].lower in ("being", "been")):
        start -= 1
    end = end_of_verbs(after, verb)
    verbs = after[start:end]
    if auxiliary.lower in DO and not negation and verbs[0].lower != "not":
        tag = {"did": "VBD", "does": "VBZ"}.get(auxiliary.lower, "VBP")
        text = inflect(after[verb], auxiliary.lower)
        verbs[verb - start] = replace(after[verb], text=text, tag=tag, dep="inflected")
    else:
        verbs = [auxiliary, *negation, *verbs]
    return Clause(after[:start], verbs, after[end:])


def in_order(words: Phrase) -> Clause | None:
    """The clause of an embedded question, which is not inverted. None if it opens on its verb or has none."""
    finite = [place for place, word in enumerate(words) if word.is_finite]
    possible = [
        place for place, word in enumerate(words) if place and words[place - 1].is_noun and _may_be_verb(word)
    ]
    verb = next(iter(finite or [place for place in possible if words[place].is_verb] or possible), 0)
    start = verb
    while start and words[start - 1].tag == "RB":
        start -= 1
    end = end_of_verbs(words, verb)
    return Clause(spaced(words[:start]), words[start:end], words[end:]) if start else None


def end_of_verbs(words: Phrase, verb: int) -> int:
    """Just past the main verb of `have not yet been doing`."""
    for place in range(verb + 1, len(words)):
        if words[verb].lemma not in ("be", "have", "do") and words[verb].tag != "MD":
            break
        if words[place].tag in ("VB", "VBN", "VBG", "VBD") and words[place].dep != "amod":
            verb = place
        elif words[place].tag != "RB":
            break
    return verb + 1


def main_verb(auxiliary: Word, after: Phrase) -> int | None:
    """Where the verb stands that the auxiliary belongs to.

    The tagger often takes a question's verb for a noun, so WordNet has the last word.
    """
    places = list(_after_subject(auxiliary, after))
    if auxiliary.lower in BE | HAVE:
        if after and after[0].lower == "there":
            return 1 if len(after) > 1 and after[1].lower == "been" else None
        participles = [
            place
            for place in places
            if after[place].tag in ("VBN", "VBD", "VBG")
            and after[place].dep not in ("amod", "compound")
            and after[place - 1].lower != "be"  # is it to be built
        ]
        if auxiliary.lower in HAVE:
            participles = [place for place in participles if after[place].tag != "VBG"] or [
                place
                for place in places
                if after[place].tag in ("VBN", "VBD")
                or (after[place].is_verb and after[place].lower in _SAME_PARTICIPLE)
            ]
        parsed = [place for place in participles if after[place].index == auxiliary.head]
        return next(iter(parsed or participles), None)
    if not any(_may_be_verb(after[place]) for place in places):
        places = [place for place in range(1, len(after)) if after[place - 1].tag == "JJ"]
    tagged = [place for place in places if after[place].tag in ("VB", "VBP")]
    possible = [place for place in places if after[place].text.islower() and _may_be_verb(after[place])]
    parsed = [place for place in possible if after[place].index == auxiliary.head]
    # A participle is the verb only when the asker slipped: `what did they discussed`.
    possible = [place for place in possible if after[place].tag != "VBN"] or possible
    # Of nouns in a row, as in `did the project team plan`, the verb is the last.
    last = [place for place in possible if place + 1 not in possible]
    return next(iter(tagged or parsed or last), None)


def _after_subject(auxiliary: Word, words: Phrase) -> Iterator[int]:
    """The places in the main clause where a subject could have just ended."""
    in_relative_clause = False
    for place, word in enumerate(words[1:], 1):
        before = words[place - 1]
        is_surely_verb = word.lower in ("be", "have") or (word.is_verb and word.index == auxiliary.head)
        if word.lower in ("when", "while", "if", "because") or (word.text == "," and word.index < 0):
            return
        if word.lower in _PARTICLES:
            continue
        if word.lower in WH_WORDS or word.tag == "WDT":
            in_relative_clause = True
        elif in_relative_clause and word.is_verb:
            in_relative_clause = word.dep.startswith("aux")
        elif (
            before.tag not in _BEFORE_NOUNS
            or (before.lower == "any" and place + 1 == len(words))
            or (is_surely_verb and (before.tag == "JJ" or before.lower in _LONE_DETERMINERS))
        ):
            yield place


def ends_on_participle(words: Phrase) -> bool:
    """By its spelling, since the tagger reads `is leprosy spread` as a noun phrase."""
    before, last = words[-2:]
    is_regular = last.lower.endswith("ed") and not wordnet.senses(last.lower, "NOUN")
    return (
        last.text.islower()
        and before.tag not in ("DT", "IN")
        and (is_regular or last.lower in _SAME_PARTICIPLE)
    )


def _may_be_verb(word: Word) -> bool:
    return word.tag in ("VBD", "VBZ", "VBN") or (not word.is_preposition and wordnet.is_verb(word.lower))


def _end_of_subject(words: Phrase) -> int:
    """In `is the drug safe for children`, with no verb to go by."""
    if words and (words[0].tag in ("PRP", "EX") or words[0].lower == "there"):
        return 1
    for place, word in enumerate(words[1:], 1):
        if words[place - 1].tag in (*_BEFORE_NOUNS, "RB") and words[place - 1].lower not in ("many", "few"):
            continue
        is_last = place + 1 == len(words) or not words[place + 1].is_noun
        if word.lower in ("a", "an", "the", "not", "so") or (word.tag.startswith(("JJ", "RB")) and is_last):
            return place
    if len(words) > 1 and words[0].tag == "VBG" and words[1].is_preposition:  # is replanting under way
        return 1
    end = len(noun_phrase(words))
    while end + 1 < len(words) and words[end].lower == "of":
        end += 1 + len(noun_phrase(words[end + 1 :]))
    return end


def inflect(verb: Word, auxiliary: str) -> str:
    """The form that takes over the tense of `do`, `does` or `did`."""
    base = verb.lower
    if auxiliary == "do" or (verb.tag in ("VBD", "VBZ", "VBN") and verb.lemma != base):
        return verb.text
    ends_in_y = re.search("[^aeiou]y$", base)
    if auxiliary == "does":
        if base == "have":
            return "has"
        return (
            base[:-1] + "ies" if ends_in_y else base + ("es" if re.search("([sxzo]|[cs]h)$", base) else "s")
        )
    if base in _PAST:
        return _PAST[base]
    if ends_in_y:
        return base[:-1] + "ied"
    if base in _DOUBLING or re.fullmatch("[^aeiou]*[aeiou][^aeiouwxy]", base):
        return base + base[-1] + "ed"
    return base.removesuffix("e") + "ed"
