"""Basic elements (paper 1, section 6.1.3), from dependency rules that stand in for ISI's package.

An element is `head|modifier|relation`, over the lemmas of two content words: `build|dam|obj`, `dam|river|on`.
A link to coordinated words gives an element for each. `Be` is no content word, so what it says of its subject
attaches to the subject: `the dam is large` and `the large dam` both give `dam|large|mod`.
"""

from functools import lru_cache

from qfsdb.text.brackets import escape
from qfsdb.text.parsed import is_content
from qfsdb.text.relations import PREPOSITION, Link, Relations


def basic_elements(relations: Relations) -> list[str]:
    """Each distinct element once, in the order of their heads."""
    words = list(map(_content_word, relations.sentence.lemmas))
    elements = []
    for token, links in enumerate(relations.links):
        if not links:
            continue
        heads = [token]
        if relations.sentence.lemmas[token] == "be":
            heads, links = _through_copula(relations, links)
        for head in heads:
            if not words[head]:
                continue
            for relation, first in links:
                name = escape(relation.removeprefix(PREPOSITION))
                # A relative clause says nothing of what is joined on after it: `the man who left, and a dog`.
                is_alone = (
                    relation == "conj" or not relations.children[first] or _modifies(relations, token, first)
                )
                for modifier in [first] if is_alone else relations.conjuncts(first):
                    if words[modifier] and modifier != head:
                        elements.append(f"{words[head]}|{words[modifier]}|{name}")
    return list(dict.fromkeys(elements))


def _modifies(relations: Relations, clause: int, noun: int) -> bool:
    return relations.sentence.heads[clause] == noun


def _through_copula(relations: Relations, links: list[Link]) -> tuple[list[int], list[Link]]:
    subjects = [
        each for relation, token in links if relation == "subj" for each in relations.conjuncts(token)
    ]
    said = [(relation, token) for relation, token in links if relation.startswith(PREPOSITION)]
    for relation, token in links:
        if relation == "pred":
            said.append(("appos" if relations.sentence.deps[token] == "attr" else "mod", token))
    return subjects, said


@lru_cache(maxsize=1 << 16)
def _content_word(lemma: str) -> str:
    return escape(lemma) if is_content(lemma) else ""
