"""A topic's content units: its own, or else a pyramid built from its references' clauses.

A clause is a verb with all that depends on it, less the clauses below it; one with no subject is given the subject
that it shares. A clause and those of other references that each cover it are one unit, which weighs as many as there
are references that hold it (Nenkova and Passonneau 2004).
"""

from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, pairwise, permutations

import numpy as np

from qfsdb.metrics.covering import UnitMatcher
from qfsdb.metrics.sentence_index import SentenceIndex
from qfsdb.metrics.statements import Statement, statement
from qfsdb.metrics.values import ScoringTopic
from qfsdb.text.parsed import Floats, Integers, ParsedDocument, Sentence, is_content, memoized
from qfsdb.text.relations import SUBJECTS, children_of

VERSION = 2

_CLAUSES = frozenset(["conj", "advcl", "relcl", "acl", "parataxis"])
_ON_A_NOUN = frozenset(["relcl", "acl"])
_BEFORE_A_NOUN = frozenset(["det", "poss", "compound", "amod", "nummod"])
_RELATIVE_PRONOUNS = frozenset(["who", "whom", "which", "that"])
# A clause with fewer content words says too little to stand alone.
_SHORTEST_CLAUSE = 3
_SAME_CONTENT = 0.4


@dataclass(frozen=True)
class Pyramid:
    """Unit u weighs `weights[u]`, and is worded in each of the ways that `wordings[u]` indexes in the matcher."""

    matcher: UnitMatcher
    wordings: list[list[int]]
    weights: list[float]


@memoized
def pyramid(topic: ScoringTopic) -> Pyramid:
    if topic.units:
        own = [(read, unit.weight) for unit in topic.units if (read := statement(unit.text)).terms]
        matcher = UnitMatcher([read for read, _ in own])
        return Pyramid(matcher, [[at] for at in range(len(own))], [weight for _, weight in own])
    references = [_clause_index(document) for document in topic.parsed_references.documents]
    matcher = UnitMatcher([clause for reference in references for clause in reference.sentences])
    wordings = _same_content(references)
    return Pyramid(matcher, wordings, [float(len(each)) for each in wordings])


def _same_content(references: list[SentenceIndex]) -> list[list[int]]:
    """Groups the clauses, at most one of each reference, starting from those that the others cover best."""
    starts = list(accumulate((len(reference.sentences) for reference in references), initial=0))
    covered = np.zeros(starts[-1])
    matched: list[list[int]] = [[] for _ in covered]
    for (start, one), (other_start, other) in permutations(zip(starts, references), 2):
        values, best = _coverage(one, other)
        covered[start : start + len(values)] += values
        for clause in np.flatnonzero(values >= _SAME_CONTENT):
            matched[start + clause].append(other_start + int(best[clause]))
    free = set(range(len(covered)))
    groups = []
    for clause in np.argsort(-covered, kind="stable").tolist():
        if clause in free:
            groups.append([clause, *(other for other in matched[clause] if other in free)])
            free.difference_update(groups[-1])
    return sorted(groups)


# The pyramids that leave one reference out meet the same pairs.
@lru_cache(128)
def _coverage(one: SentenceIndex, other: SentenceIndex) -> tuple[Floats, Integers]:
    # Words scattered over the other reference's clauses would join this clause to one that says something else.
    return UnitMatcher(one.sentences).coverage(other, by_one_sentence=True)


@memoized
def _clause_index(reference: ParsedDocument) -> SentenceIndex:
    read: list[Statement] = [
        statement(text) for sentence in reference.sentences for text in clauses(sentence)
    ]
    return SentenceIndex([[each for each in read if each.terms]])


def clauses(sentence: Sentence) -> list[str]:
    """The sentence's clauses, in the order of their verbs."""
    heads, deps = sentence.heads, sentence.deps
    children = children_of(sentence)
    top_down = [token for token, head in enumerate(heads) if token == head]
    for token in top_down:
        top_down += children[token]

    members = {token: [token] for token in top_down}
    for token in reversed(top_down[1:]):
        is_clause = deps[token] in _CLAUSES and sentence.pos[token] in ("VERB", "AUX")
        if is_clause and any(sentence.tags[each] == "TO" for each in children[token]):
            is_clause = False
        if not (is_clause and _content_words(sentence, members[token]) >= _SHORTEST_CLAUSE):
            members[heads[token]] += members.pop(token)
    root = top_down[0]
    if len(members) > 1 and _content_words(sentence, members[root]) < _SHORTEST_CLAUSE:
        members[root] += members.pop(min(members.keys() - {root}))
    if len(members) == 1:
        return [sentence.text]
    return [_worded(sentence, children, verb, sorted(members[verb])) for verb in sorted(members)]


def _content_words(sentence: Sentence, tokens: list[int]) -> int:
    """A compound noun counts as one."""
    return sum(is_content(sentence.lemmas[token]) and sentence.deps[token] != "compound" for token in tokens)


def _worded(sentence: Sentence, children: list[list[int]], verb: int, tokens: list[int]) -> str:
    deps, words = sentence.deps, sentence.words
    while len(tokens) > 1 and deps[tokens[-1]] in ("punct", "cc"):
        tokens.pop()
    while len(tokens) > 1 and deps[tokens[0]] in ("punct", "cc", "mark") and words[tokens[0]].lower() != "if":
        tokens.pop(0)
    if deps[verb] in _ON_A_NOUN and len(tokens) > 1 and words[tokens[0]].lower() in _RELATIVE_PRONOUNS:
        tokens.pop(0)
    noun = _shared_subject(sentence, children, verb)
    if noun is not None and noun not in tokens:
        first = noun
        while before := [each for each in children[first] if each < first and deps[each] in _BEFORE_A_NOUN]:
            first = before[0]
        tokens = [*range(first, noun + 1), *tokens]
    text = words[tokens[0]]
    for previous, token in pairwise(tokens):
        is_attached = sentence.starts[token] == sentence.starts[token - 1] + len(words[token - 1])
        if previous == token - 1 or words[token] != ",":
            text += words[token] if is_attached and previous == token - 1 else f" {words[token]}"
    return text


def _shared_subject(sentence: Sentence, children: list[list[int]], verb: int) -> int | None:
    """The noun that the clause modifies, or else its own subject or the nearest above it."""
    while sentence.deps[verb] not in _ON_A_NOUN:
        subject = next((each for each in children[verb] if sentence.deps[each] in SUBJECTS), None)
        if subject is not None or sentence.heads[verb] == verb:
            return subject
        verb = sentence.heads[verb]
    return sentence.heads[verb]
