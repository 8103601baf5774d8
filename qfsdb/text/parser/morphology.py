"""Parts of speech and lemmas by the pipeline's own attribute rules and lemmatizer, worked out once a word."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import srsly
from spacy.language import Language
from spacy.tokens import Doc

_REMEMBERED = 2**17


class _Rule(NamedTuple):
    """Sets `values` on a token that fits `own`, if the tokens at some distances from it fit theirs."""

    own: dict[str, Any]
    neighbours: list[tuple[int, dict[str, Any]]]
    values: dict[str, str]


class Morphology:
    def __init__(self, nlp: Language, ruler: Path) -> None:
        self._vocab = nlp.vocab
        self._lemmatizer: Any = nlp.get_pipe("lemmatizer")
        self._rules = list(_read_rules(ruler))
        self._rules_for_tag = cache(self._find_rules_for_tag)
        self._rules_for_labels = cache(self._find_rules_for_labels)
        self._out_of_context = lru_cache(_REMEMBERED)(self._analyse_out_of_context)
        self._apply = lru_cache(_REMEMBERED)(self._apply_rules)

    def __call__(
        self, words: list[str], tags: list[str], deps: list[str], firsts: set[int]
    ) -> tuple[list[str], list[str]]:
        """Parts of speech and lemmas. `firsts` holds the index of each text's first token, and the end."""
        found = list(map(self._out_of_context, words, tags, deps))
        for token in [token for token, (pos, _, _) in enumerate(found) if pos is None]:
            rules = tuple(
                number
                for number in found[token][2]
                if all(
                    max(token, token + step) not in firsts
                    and _fits(test, words[token + step], tags[token + step], deps[token + step])
                    for step, test in self._rules[number].neighbours
                )
            )
            found[token] = self._apply(words[token], rules)
        pos, lemmas, _ = zip(*found)
        return list(pos), list(lemmas)

    def _find_rules_for_tag(self, tag: str) -> list[int]:
        return [number for number, rule in enumerate(self._rules) if _allows(rule.own.get("TAG"), tag)]

    def _find_rules_for_labels(self, tag: str, dep: str) -> list[tuple[int, Any]]:
        tests = [(number, self._rules[number].own) for number in self._rules_for_tag(tag)]
        return [(number, test.get("LOWER")) for number, test in tests if _allows(test.get("DEP"), dep)]

    def _analyse_out_of_context(self, word: str, tag: str, dep: str) -> tuple[Any, Any, tuple[int, ...]]:
        """The part of speech and lemma, or else None and the rules that may apply if neighbours matter."""
        lower = word.lower()
        rules = tuple([number for number, test in self._rules_for_labels(tag, dep) if _allows(test, lower)])
        if any(self._rules[number].neighbours for number in rules):
            return None, None, rules
        return self._apply(word, rules)

    def _apply_rules(self, word: str, rules: tuple[int, ...]) -> tuple[Any, Any, tuple[int, ...]]:
        values = {name: value for number in rules for name, value in self._rules[number].values.items()}
        pos, lemma = values.get("POS", ""), values.get("LEMMA")
        if lemma is None:
            token: Any = Doc(self._vocab, words=[word])[0]
            token.pos_ = pos
            token.set_morph(values.get("MORPH"))
            lemma = self._lemmatizer.lemmatize(token)[0]
        return pos, lemma.lower(), rules


def _read_rules(ruler: Path) -> Iterator[_Rule]:
    for entry in srsly.read_msgpack(ruler / "patterns"):
        for pattern in entry["patterns"]:
            if not any(test.get("IS_SPACE") for test in pattern):
                own = entry["index"]
                neighbours = [(place - own, test) for place, test in enumerate(pattern) if place != own]
                yield _Rule(pattern[own], neighbours, entry["attrs"])


def _fits(test: dict[str, Any], word: str, tag: str, dep: str) -> bool:
    return (
        _allows(test.get("DEP"), dep)
        and _allows(test.get("LOWER"), word.lower())
        and _allows(test.get("TAG"), tag)
    )


def _allows(condition: Any, value: str) -> bool:
    if condition is None or condition == value:
        return True
    if isinstance(condition, str):
        return False
    if "REGEX" in condition:
        return re.search(condition["REGEX"], value) is not None
    return value in condition["IN"] if "IN" in condition else value not in condition["NOT_IN"]
