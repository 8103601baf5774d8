"""Pronouns that point to an earlier question, or to the title, give way to what they mean."""

from dataclasses import replace

from qfsdb.text.reformulation.clauses import is_imperative, question_word
from qfsdb.text.reformulation.words import BE, WH_WORDS, Phrase, Word, is_plural, spaced, trimmed, word_set

_KINDS = {
    **dict.fromkeys(("he", "him", "his", "she", "her"), "person"),
    **dict.fromkeys(("it", "its"), "thing"),
    **dict.fromkeys(("they", "them", "their"), "plural"),
}
# Nouns that name the kind of answer wanted. What is talked about comes after them: the effects of acid rain.
_ASPECTS = word_set(
    """advantage aspect benefit cause characteristic consequence description detail development difference
    disadvantage discussion drawback effect example extent factor feature history impact importance
    information kind meaning nature plot purpose reason relationship result role significance setting sort
    status story trait type use way"""
)
_IN_NOUN_PHRASES = ("NN", "JJ", "DT", "CD", "POS", "HYPH", "PRP$")


class Antecedents:
    """Remembers the latest person, thing and plural that a question was about."""

    def __init__(self, title: Phrase) -> None:
        self._latest: dict[str, Phrase] = {}
        self._remember(title)

    def resolve(self, clause: Phrase) -> Phrase:
        """Replaces the first pronoun of each kind, unless the clause itself holds its antecedent."""
        words: Phrase = []
        settled: set[str] = set()
        for place, word in enumerate(clause):
            kind = _KINDS.get(word.lower, "")
            if kind in self._latest and kind not in settled and not _needs_nothing(clause, place, kind):
                words += self._latest[kind]
                if word.tag == "PRP$":
                    is_bare = kind == "plural" and words[-1].lower.endswith("s")
                    words.append(Word("'" if is_bare else "'s", "POS", joined=True))
                settled.add(kind)
            else:
                words.append(word)
        if not settled:
            self._remember(clause)
        return words

    def _remember(self, clause: Phrase) -> None:
        is_circumstance = question_word(clause) == 1  # in what countries
        for words in _noun_phrases(clause)[is_circumstance:][:1]:
            # Their places in another sentence mean nothing to the rules that read this one.
            moved = spaced([replace(word, index=-1, head=-2, dep="compound") for word in words])
            if moved[0].tag == "DT":
                moved[0] = replace(moved[0], text=moved[0].lower)
            # In `Who are the Qornt`, only the verb shows the number.
            follows_are = any(
                word.lower in ("are", "were") for word in clause if word.index == words[0].index - 1
            )
            self._latest.update(dict.fromkeys(("plural",) if follows_are else _kinds_of(words), moved))


def _kinds_of(words: Phrase) -> tuple[str, ...]:
    if is_plural(words):
        # The tagger takes a surname like Fownes for a plural.
        is_name = all(word.tag.startswith("NNP") for word in words)
        return ("plural", "person") if is_name else ("plural",)
    return ("person", "thing") if words[-1].text[0].isupper() else ("thing",)


def _needs_nothing(clause: Phrase, place: int, kind: str) -> bool:
    following = [word.lower for word in clause[place + 1 : place + 5]]
    if clause[place].lower == "it" and ("to" in following[1:] or "that" in following):
        return any(word.lemma in ("be", "take") or word.lower in BE for word in clause)
    before = clause[:place]
    if before and before[0].lower in WH_WORDS:
        before = before[next((at for at, word in enumerate(before) if word.is_finite), len(before)) :]
    return any(kind in _kinds_of(words) for words in _noun_phrases(before))


def _noun_phrases(clause: Phrase) -> list[Phrase]:
    """In order, with `Ann and Bo` as one, and without those that only name an aspect."""
    runs: list[Phrase] = [[]]
    words = clause[is_imperative(clause) :]
    for word, following in zip(words, [*words[1:], Word("")]):
        is_name = word.index > 0 and word.text.istitle() and not word.is_verb
        is_inside = is_name or word.tag.startswith(_IN_NOUN_PHRASES) or word.dep in ("amod", "compound")
        joins = word.lower == "and" and bool(runs[-1]) and following.tag == runs[-1][-1].tag
        if (is_inside or joins or word.dep == "nsubj") and word.lower not in (*WH_WORDS, "many", "much"):
            runs[-1].append(word)
        elif not (word.tag in ("``", "''") and runs[-1]):
            runs.append([])
    phrases = []
    for run in map(trimmed, runs):
        while run and not (run[-1].is_noun or run[-1].text[0].isupper()):
            run = run[:-1]
        if run and run[-1].lemma.partition("(")[0] in _ASPECTS:
            run = run[: next((at for at, word in enumerate(run) if word.tag == "POS"), 0)]
        if run and not any(word.tag.startswith("PRP") for word in run):
            phrases.append(run)
    return phrases
