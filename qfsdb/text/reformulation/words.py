"""Tagged words, which the rules move about, and the little grammar that they share."""

import re
from dataclasses import dataclass, replace

from qfsdb.text.parsed import Sentence

ANSWER = "*ANSWER*"


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


WH_WORDS = word_set("what which who whom whose when where why how")
BE = word_set("am is are was were")
DO = word_set("do does did")
HAVE = word_set("has have had")
AUXILIARIES = BE | DO | HAVE | word_set("can could may might must shall should will would")
_CONTRACTIONS = {"'re": "are", "'ve": "have", "'ll": "will", "n't": "not", "ca": "can", "wo": "will"}


@dataclass(frozen=True, slots=True)
class Word:
    """`index` and `head` are places in the question's sentence; words that a rule adds have none."""

    text: str
    tag: str = ""
    lemma: str = ""
    dep: str = ""
    index: int = -1
    head: int = -2
    joined: bool = False

    @property
    def lower(self) -> str:
        return self.text.lower()

    @property
    def is_noun(self) -> bool:
        return self.tag.startswith("NN")

    @property
    def is_verb(self) -> bool:
        return self.tag.startswith(("VB", "MD"))

    @property
    def is_adverb(self) -> bool:
        return self.tag.startswith("RB") or self.lower in ("most", "more")

    @property
    def is_finite(self) -> bool:
        return self.tag in ("VBZ", "VBP", "VBD", "MD") or self.lower in AUXILIARIES

    @property
    def is_preposition(self) -> bool:
        return self.tag in ("IN", "TO")


Phrase = list[Word]


def words_of(sentence: Sentence) -> Phrase:
    """With contractions spelled out, since their parts get separated."""
    words: Phrase = []
    for index, text in enumerate(sentence.words):
        joined = index > 0 and not sentence.text[sentence.starts[index] - 1].isspace()
        plain, tag = text.lower().replace("’", "'"), sentence.tags[index]
        if plain == "'s" and words and (words[-1].lower in WH_WORDS or tag == "VBZ"):
            text, joined, tag = "is", False, "VBZ"
        elif plain in _CONTRACTIONS and not tag.startswith("NN"):
            text, joined = _CONTRACTIONS[plain], False
        elif plain == "not":
            joined = False
        lemma, dep, head = sentence.lemmas[index], sentence.deps[index], sentence.heads[index]
        if ANSWER in sentence.text:  # typed by the asker, it must not pass for ours
            text = text.replace("ANSWER", "answer")
        words.append(Word(text, tag, lemma, dep, index, head, joined))
    return words


def phrase(text: str) -> Phrase:
    return [Word(word, joined=word in ",:") for word in text.split()]


def lowered(words: Phrase) -> str:
    """The words in lower case with a space between each two, for matching."""
    return " ".join(word.lower for word in words)


def render(words: Phrase) -> str:
    return "".join(word.text if word.joined else f" {word.text}" for word in words).strip()


def spaced(words: Phrase) -> Phrase:
    return [replace(word, joined=False) for word in words[:1]] + words[1:]


def trimmed(words: Phrase) -> Phrase:
    """Without separators and conjunctions at either end."""

    def is_loose(word: Word) -> bool:
        return not word.text.strip(".,;:?!-–—…") or word.lower in ("and", "or", "but")

    kept = [place for place, word in enumerate(words) if not is_loose(word)]
    return spaced(words[kept[0] : kept[-1] + 1]) if kept else []


def noun_phrase(words: Phrase) -> Phrase:
    """The opening words up to the end of their first run of nouns."""
    seen_noun = False
    for place, word in enumerate(words):
        continues = word.is_noun or word.tag in ("POS", "HYPH") or words[place - 1].tag in ("POS", "HYPH")
        if seen_noun and not continues and word.dep not in ("amod", "compound"):
            return words[:place]
        seen_noun = (seen_noun or word.is_noun) and word.tag != "POS"
    return words


def is_plural(words: Phrase) -> bool:
    core = noun_phrase(words)
    if not core:
        return False
    rest = lowered(words[len(core) :])
    is_conjoined = bool(
        re.match(
            r"and |, (?!including |such as )|(?:(?!between |including |: ).)*(?:, and|and the|and its|and their) ",
            rest,
        )
    )
    return is_conjoined or core[-1].tag in ("NNS", "NNPS") or core[-1].lower in ("they", "them")
