"""Makes a `Sentence` of any stretch of tokens, with one tree and whole entities."""

from itertools import accumulate
from operator import add

from qfsdb.text.parsed import Sentence
from qfsdb.text.parser.tokens import Tokens

_VERBS = ("VERB", "AUX")


def cut_sentence(tokens: Tokens, start: int, end: int, paragraph: int) -> Sentence:
    words = tokens.words[start:end]
    spaced = list(map(add, words, map(("", " ").__getitem__, tokens.spaces[start : end - 1])))
    sentence = Sentence(
        text="".join(spaced) + words[-1],
        paragraph=paragraph,
        words=words,
        starts=list(accumulate(map(len, spaced), initial=0)),
        lemmas=tokens.lemmas[start:end],
        tags=tokens.tags[start:end],
        pos=tokens.pos[start:end],
        deps=tokens.deps[start:end],
        heads=[head - start for head in tokens.heads[start:end]],
        entities=tokens.entities[start:end],
    )
    if sentence.entities[0].startswith("I-"):
        sentence.entities[0] = "B-" + sentence.entities[0][2:]
    if sentence.deps.count("ROOT") != 1 or min(sentence.heads) < 0 or max(sentence.heads) >= len(words):
        _join_trees(sentence)
    return sentence


def _join_trees(sentence: Sentence) -> None:
    """Hangs the tokens that have no head in the sentence from one of them: the first root verb, if any."""
    heads, deps, pos = sentence.heads, sentence.deps, sentence.pos
    loose = [token for token, head in enumerate(heads) if head == token or not 0 <= head < len(heads)]
    root = min(
        loose,
        key=lambda token: (
            pos[token] == "PUNCT",
            pos[token] not in _VERBS or deps[token] in ("aux", "auxpass"),
            deps[token] != "ROOT",
        ),
    )
    for token in loose:
        heads[token] = root
        if pos[token] == "PUNCT":
            deps[token] = "punct"
        elif deps[token] == "ROOT":
            deps[token] = "parataxis" if pos[token] in _VERBS else "intj" if pos[token] == "INTJ" else "dep"
    deps[root] = "ROOT"
