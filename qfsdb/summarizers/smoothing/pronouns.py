"""Replaces a pronoun by a name from an earlier sentence (section 3.1.1), where only one name can be meant.

The text is read in order, keeping its focus: the named subject of the latest sentence. The focus lasts
through sentences that go on about it, and is lost to any other subject. A pronoun takes its name only if
number, gender and animacy agree and no rival has been mentioned since.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from qfsdb.summarizers.smoothing.people import (
    GENDERED,
    HE_OR_SHE,
    PRONOUNS,
    SPEECH_VERBS,
    Cast,
    Name,
    is_person_noun,
    names_in,
)
from qfsdb.summarizers.smoothing.rivals import rivals
from qfsdb.summarizers.summary import Edit
from qfsdb.text.parsed import Sentence

_MAX_DISTANCE = 4
_SUBJECTS = ("nsubj", "nsubjpass")


@dataclass
class _Focus:
    """`kinds` are the pronouns that can still mean this name and nothing else.

    `distance` counts sentences since the name. The focus is `idle` if the last narration was not about it.
    """

    text: str
    keys: set[str]
    kinds: set[str]
    paragraph: int
    distance: int = 0
    in_dialogue: bool = False
    idle: bool = False


def substitutions(sentences: list[Sentence], quoted: list[list[bool]]) -> Iterator[Edit | None]:
    """An edit, or None, for each sentence."""
    names = [names_in(sentence) for sentence in sentences]
    cast = Cast(sentences, names)
    focus: _Focus | None = None
    for sentence, flags, own_names in zip(sentences, quoted, names):
        narration = [token for token, flag in enumerate(flags) if not flag]
        narrated_names = [name for name in own_names if not flags[name.head]]
        subject = _main_subject(sentence, narration)
        pronoun = None
        if focus and _reaches(focus, sentence, any(flags)):
            pronoun = _pronoun_for(focus, sentence, narration, own_names, subject)
        else:
            focus = None
        yield _edit(sentence, pronoun, focus.text) if focus and pronoun is not None else None

        if named := _named_focus(sentence, subject, narrated_names, cast):
            focus = named
        elif focus:
            _pass_over(focus, sentence, narration, pronoun)
        if focus:
            focus.kinds -= rivals(
                sentence, narration, narrated_names, focus.keys, None if focus.idle else subject, cast
            )
            focus.in_dialogue |= any(flags)
            focus.paragraph = sentence.paragraph


def _pass_over(focus: _Focus, sentence: Sentence, narration: list[int], pronoun: int | None) -> None:
    """The focus outlasts a sentence about itself, a quotation, or one sentence of description."""
    focus.distance += 1
    if pronoun is not None:
        focus.kinds &= {PRONOUNS[sentence.words[pronoun].lower()]}
        focus.idle = False
        return
    focus.kinds &= HE_OR_SHE
    if narration:
        if focus.idle or any(PRONOUNS.get(sentence.words[token].lower()) in HE_OR_SHE for token in narration):
            focus.kinds.clear()
        focus.idle = True


def _reaches(focus: _Focus, sentence: Sentence, has_quotation: bool) -> bool:
    """A new paragraph with a quotation may be a new speaker's, so only plain narration carries over."""
    if not focus.kinds or focus.distance >= _MAX_DISTANCE:
        return False
    if sentence.paragraph == focus.paragraph:
        return True
    opens_on_pronoun = sentence.words[0].lower() in focus.kinds
    if not opens_on_pronoun or focus.idle:
        return False
    # A reporter goes on with `He said that`; a story's next speaker comes with a quotation.
    verb = sentence.heads[0]
    is_report = sentence.lemmas[verb] in ("say", "add") and any(
        head == verb and dep == "ccomp" for head, dep in zip(sentence.heads, sentence.deps)
    )
    return not has_quotation and (is_report or not focus.in_dialogue)


def _main_subject(sentence: Sentence, narration: list[int]) -> int | None:
    """The subject of the main verb, or of the verb that reports a quotation."""
    subjects = [token for token in narration if sentence.deps[token] in _SUBJECTS]
    for token in subjects:
        verb = sentence.heads[token]
        if sentence.heads[verb] == verb:
            return token
    return subjects[0] if len(subjects) == 1 and len(narration) < len(sentence.words) else None


def _pronoun_for(
    focus: _Focus, sentence: Sentence, narration: list[int], names: list[Name], subject: int | None
) -> int | None:
    """The sentence's first pronoun, if it is the subject or its owner and must mean the focus."""
    words = sentence.words
    token = next((each for each in narration if PRONOUNS.get(words[each].lower()) in focus.kinds), None)
    if token is None or subject is None or any(word.lower() in focus.keys for word in words):
        return None
    word = words[token].lower()
    owns_subject = sentence.tags[token] == "PRP$" and sentence.heads[token] == subject
    if not (owns_subject or (token == subject and word in ("he", "she", "it", "they"))):
        return None
    following = "".join(words[token + 1 : token + 2]).lower()
    if following in ("own", "both", "all", "each", "who") or following.startswith(("'", "’")):
        return None
    if word in ("it", "its") and (owns_subject or sentence.lemmas[sentence.heads[token]] not in SPEECH_VERBS):
        return None
    # Anyone mentioned earlier in this sentence is the nearer antecedent: example (1) of the paper.
    for earlier in narration[: narration.index(token)]:
        tag = sentence.tags[earlier]
        if tag == "NNP" and sentence.entities[earlier][2:] not in ("DATE", "TIME"):
            return None
        if (tag == "NN" and is_person_noun(sentence.lemmas[earlier])) or (tag == "NNS" and "th" in word):
            return None
    return token


def _edit(sentence: Sentence, token: int, name: str) -> Edit:
    start = sentence.starts[token]
    if sentence.tags[token] == "PRP$":
        name += "’s" if "’" in sentence.text else "'s"
    if name.lower().startswith("the "):
        name = ("T" if sentence.words[token][0].isupper() else "t") + name[1:]
    return Edit(start, start + len(sentence.words[token]), name, "pronoun")


def _named_focus(sentence: Sentence, subject: int | None, names: list[Name], cast: Cast) -> _Focus | None:
    """The subject's name, or that of its owner: `Ann's face fell` is about Ann."""
    name = next((each for each in names if each.head == subject), None)
    if name is None and subject is not None and not is_person_noun(sentence.lemmas[subject]):
        owners = (each for each in names if sentence.deps[each.head] == "poss")
        name = next((each for each in owners if sentence.heads[each.head] == subject), None)
    if name is None or not _is_whole(sentence, name):
        return None
    first, last, keys = name.first, name.head, {name.key}
    if name.has_article:
        first -= 1
        if sentence.words[first].lower() != "the":
            return None

    partners = [t for t, dep in enumerate(sentence.deps) if dep == "conj" and sentence.heads[t] == name.head]
    if partners:
        partner = next((each for each in names if each.head == partners[0]), None)
        if partner is None or sentence.words[name.head + 1 : partner.first] != ["and"]:
            return None
        if not (_is_whole(sentence, partner) and cast.is_person(name.key) and cast.is_person(partner.key)):
            return None
        last, keys, kinds = partner.head, {name.key, partner.key}, {"they"}
    elif cast.is_person(name.key):
        title = GENDERED.get(sentence.words[name.first].lower())
        gender = title or cast.gender(name.key)
        kinds = set(HE_OR_SHE if gender is None else HE_OR_SHE & {gender})
    elif cast.is_organization(name.key):
        kinds = {"it"}
    else:
        return None
    text = sentence.text[sentence.starts[first] : sentence.starts[last] + len(sentence.words[last])]
    keys.update(word.lower() for word in sentence.words[name.first : name.head] if word.isalpha())
    return _Focus(text, keys, kinds, sentence.paragraph)


def _is_whole(sentence: Sentence, name: Name) -> bool:
    """Not part of a longer name: Bank of Ghana, Vincent van Gogh."""
    after = name.head + 1
    if after < len(sentence.words) and (
        sentence.entities[after].startswith("I-") and sentence.tags[after] != "POS"
    ):
        return False
    if name.first and sentence.words[name.first - 1] == "-":
        return False
    return name.has_article or not sentence.entities[name.first].startswith("I-")
