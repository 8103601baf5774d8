"""Shallow semantic trees (paper 1, section 6.1.5), from dependency rules that stand in for ASSERT.

    (ST (TARGET use) (ARG0 vatican) (ARG1 lira) (ARG2 currency))

A predicate has a slot for its lemma and for each of ARG0, ARG1, ARG2, TIME, PLACE and MANNER, in that order;
empty slots are not written. An argument is its head's lemma, or a nested tree if it is a clause.

Departures: roles follow from grammar, not from each verb's PropBank frame. A relative clause is a tree of its
own, with its noun in both trees, where Figure 2 nests it in the noun's place. A sentence with no verb gets a
tree of its head word alone.
"""

from qfsdb.text.brackets import escape
from qfsdb.text.relations import PREPOSITION, Relations

PREDICATE = "ST"
ROLES = ("ARG0", "ARG1", "ARG2", "TIME", "PLACE", "MANNER")


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# As in PropBank, their subject is the thing described (ARG1), not a doer.
_COPULAS = _words("be become seem appear remain stay")
_TIME_WORDS = _words(
    """
    now then today yesterday tomorrow tonight soon later early earlier already always never often sometimes
    again ago once recently finally eventually immediately currently previously formerly shortly afterwards
    time moment minute hour day night morning afternoon evening week weekend month year decade century
    """
)
_PLACE_WORDS = _words("here there home abroad overseas everywhere nearby inside outside upstairs downstairs")
_MANNER_WORDS = _words("well hard fast together alone aloud")
_NOT_MANNER = _words("only really probably possibly actually certainly apparently nearly merely wholly")
_TIME_CONJUNCTIONS = _words("when whenever while after before until till since once")
_PREPOSITION_ROLES = {
    PREPOSITION + preposition: role
    for role, prepositions in {
        "ARG2": "to as for from into onto about of with against toward towards out_of",
        "TIME": "during before after since until till",
        "PLACE": """in at on within near inside outside across along around behind beside between among under
            beneath below above over throughout upon beyond""",
        "MANNER": "by through via like without",
    }.items()
    for preposition in prepositions.split()
}


def role_trees(relations: Relations) -> str:
    """The sentence's trees, side by side; empty if it has no word."""
    sentence = relations.sentence
    if not relations.predicates:
        return _verbless(relations)
    unwritten = set(relations.predicates)

    def tree(verb: int) -> str:
        unwritten.remove(verb)
        particle = relations.child(verb, "prt")
        target = sentence.lemmas[verb] + ("" if particle is None else f" {sentence.lemmas[particle]}")
        slots = [f"(TARGET {escape(target)})"]
        arguments = _arguments(relations, verb)
        for role in ROLES:
            if (token := arguments.get(role)) is not None:
                # A clause that several verbs share is nested once, so trees stay linear in size.
                is_clause = token in unwritten and _is_below(sentence.heads, token, verb)
                slots.append(f"({role} {tree(token) if is_clause else escape(sentence.lemmas[token])})")
        return f"({PREDICATE} {' '.join(slots)})"

    top_down = [token for token, head in enumerate(sentence.heads) if token == head]
    for token in top_down:
        top_down += relations.children[token]
    trees = {verb: tree(verb) for verb in top_down if verb in unwritten}
    return " ".join(trees[verb] for verb in sorted(trees))


def _arguments(relations: Relations, verb: int) -> dict[str, int]:
    """The first claim to a role wins, and subjects, objects and complements claim before modifiers."""
    links = relations.links[verb]
    core = dict(reversed(links))
    is_copula = relations.sentence.lemmas[verb] in _COPULAS
    arguments: dict[str, int] = {}
    for relation in ("subj", "obj", "iobj", "pred", "comp"):
        if relation in core:
            if relation == "subj" and not is_copula:
                role = "ARG0"
            else:
                role = "ARG2" if relation == "iobj" or "ARG1" in arguments else "ARG1"
            arguments.setdefault(role, core[relation])
    for relation, token in links:
        if modifier_role := _modifier_role(relations, relation, token):
            arguments.setdefault(modifier_role, token)
    return arguments


def _modifier_role(relations: Relations, relation: str, token: int) -> str | None:
    sentence = relations.sentence
    lemma = sentence.lemmas[token]
    if relation == "advcl":
        opener = relations.child(token, "mark", "advmod")
        conjunction = "" if opener is None else sentence.lemmas[opener]
        return "TIME" if conjunction in _TIME_CONJUNCTIONS else "PLACE" if conjunction == "where" else None
    if relation != "mod" and not relation.startswith(PREPOSITION):
        return None
    if lemma in _TIME_WORDS or sentence.entities[token][2:] in ("DATE", "TIME"):
        return "TIME"
    if relation != "mod":
        return _PREPOSITION_ROLES.get(relation)
    if lemma in _PLACE_WORDS:
        return "PLACE"
    return "MANNER" if lemma in _MANNER_WORDS or (lemma.endswith("ly") and lemma not in _NOT_MANNER) else None


def _is_below(heads: list[int], token: int, ancestor: int) -> bool:
    while token != ancestor and heads[token] != token:
        token = heads[token]
    return token == ancestor


def _verbless(relations: Relations) -> str:
    sentence = relations.sentence
    words = [token for token, word in enumerate(sentence.words) if any(map(str.isalnum, word))]
    if not words:
        return ""
    head = next((token for token in words if sentence.heads[token] == token), words[0])
    return f"({PREDICATE} (TARGET {escape(sentence.lemmas[head])}))"
