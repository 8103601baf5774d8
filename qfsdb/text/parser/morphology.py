"""Parts of speech and lemmas by the pipeline's own attribute rules and lemmatizer, worked out once a word."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import srsly
from spacy.lang.en.lemmatizer import EnglishLemmatizer
from spacy.lookups import Table
from spacy.tokens import Doc
from spacy.vocab import Vocab

_REMEMBERED = 2**17


class _Rule(NamedTuple):
    """Sets `values` on a token that fits `own`, if the tokens at some distances from it fit theirs."""

    own: dict[str, Any]
    neighbours: list[tuple[int, dict[str, Any]]]
    values: dict[str, str]


class Morphology:
    def __init__(self, vocab: Vocab, model: Path) -> None:
        self._vocab = vocab
        self._lemmatizer = EnglishLemmatizer(vocab, None, mode="rule")
        self._lemmatizer.from_disk(model / "lemmatizer", exclude=["vocab"])
        # Saved as lists, which the lemmatizer would search from end to end for every form that it tries.
        index = self._lemmatizer.lookups.get_table("lemma_index")
        index_sets = {pos: frozenset(lemmas) for pos, lemmas in index.items()}
        self._lemmatizer.lookups.set_table("lemma_index", Table(data=index_sets))
        self._rules = list(_read_rules(model / "attribute_ruler"))
        conditions = [rule.own["LOWER"] for rule in self._rules if "LOWER" in rule.own]
        self._is_named_by_a_rule = re.compile("|".join(map(_as_regex, conditions))).fullmatch
        self._rules_for_tag = cache(self._find_rules_for_tag)
        self._rules_for = cache(self._find_rules)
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

    def _find_rules(self, word: str, tag: str, dep: str) -> tuple[tuple[int, ...], bool]:
        """The rules that the token itself fits, and whether any of them looks at a neighbour."""
        rules = tuple(
            number for number in self._rules_for_tag(tag) if _fits(self._rules[number].own, word, tag, dep)
        )
        return rules, any(self._rules[number].neighbours for number in rules)

    def _analyse_out_of_context(self, word: str, tag: str, dep: str) -> tuple[Any, Any, tuple[int, ...]]:
        """The part of speech and lemma, or else None and the rules that may apply if neighbours matter."""
        lower = word.lower()
        rules, needs_context = self._rules_for(lower if self._is_named_by_a_rule(lower) else "", tag, dep)
        return (None, None, rules) if needs_context else self._apply(word, rules)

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


def _as_regex(condition: Any) -> str:
    if isinstance(condition, str):
        return re.escape(condition)
    return condition.get("REGEX") or "|".join(map(re.escape, condition["IN"]))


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
