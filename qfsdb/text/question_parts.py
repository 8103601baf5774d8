"""How a question is put: its parts, its subject, and whether it asks for a summary. It needs no parse."""

import re
from functools import cache

from qfsdb.text.passages import term, terms_of, words_of

# Words that ask, or that name the text or its parts. `Summarize the meeting` has no others.
ASKING = frozenset(
    """
    summarize summarise summarization summary overview outline recap describe description explain discuss
    discussion talk tell say mention think thought opinion view give provide include identify list name note
    happen occur conclude conclusion decide decision agree disagree propose suggest recommend present
    main key important importance significance significant general overall whole entire brief briefly
    point idea topic theme gist takeaway finding detail information content plot storyline setting character
    role relationship story text passage article document file paper report meeting transcript conversation
    book chapter team group member participant regard concern like know want need please
    interact contribute segment section step action item moral lesson message argument author tldr
    """.split()  # noqa: SIM905
)
_OPENERS = (
    "what|why|how|when|where|who|whom|whose|which|whether|is|are|was|were|can|could|do|does|did|will|would|should|must"
    "|describe|explain|list|include|discuss|name|give"
)
_BETWEEN_CLAUSES = re.compile(
    rf"(?i)(?<=[.?!;]) |(?:,|,? and|,? or) (?=(?:(?:for|by|in|at|to) )?(?:{_OPENERS})\b)"
)
_ASKS = re.compile(rf"(?i)\?$|^(?:\w+ )?(?:{_OPENERS})\b")
_COMPARES = re.compile(r"(?i)\b(?:differ\w*|compar\w+|contrast\w*|versus|vs|better|rather|prefer|between)\b")
_BETWEEN_SIDES = re.compile(
    r"(?i)[,:]|\b(?:and|or|vs|versus|than|over|(?:differs?|different) from|compared? (?:to|with))\b"
)
_PRONOUNS = frozenset(["it", "its", "they", "them", "that", "this", "those", "one", "ones"])
_MOST_PARTS = 6
_WANTS_SUMMARY = re.compile(
    r"(?i)\b(?:summar|overview|recap\b|gist\b|tl;?dr|(?:main|key) (?:point|idea|topic|theme|takeaway|finding))"
    r"|\babout\W*$"
)
_WANTS_PORTRAIT = re.compile(
    r"(?i)\b(?:throughout|over the course|relationship|role|significance|importance|character of)\b"
    r"|^(?:who (?:is|are|was|were)|tell me about)\b.*\band\b"
)
_WANTS_FACT = re.compile(
    r"(?i)\W*(?:how|when|where|who|why|which|can|could|should|must|may|do|is|are|what(?: is|['’]s) an?)\b"
)
_WANTS_AMOUNT = re.compile(
    r"(?i)\bhow (?:many|much|long|often|big|large|old|far)\b|\b(?:what|which) (?:year|date|percentage)\b"
    r"|\bwhen (?:was|were|did)\b|\b(?:limit|maximum|minimum)\b"
)
_WANTS_METHOD = re.compile(
    r"(?i)\bhow (?:do|can|should|to)\b|\bshould (?:I|we)\b|\bwhat (?:do|can) (?:I|we)\b"
)
_TYPED_WORD = re.compile(r"\w+(?:(?:['’]|(?<=\d)[.,](?=\d))\w+)*")


def parts(question: str) -> list[str]:
    """The questions within a question, or else the sides of a comparison. There are none, or at least two."""
    clauses = [each for each in _BETWEEN_CLAUSES.split(question) if _ASKS.search(each) and subject(each)]
    if len(clauses) < 2 and _COMPARES.search(question):
        sides = (each.strip() for each in _BETWEEN_SIDES.split(question))
        clauses = [each for each in sides if subject(_COMPARES.sub("", each))]
    return clauses[:_MOST_PARTS] if len(clauses) > 1 else []


def stands_alone(part: str) -> bool:
    """Whether a part of a question makes sense without the rest."""
    return bool(_ASKS.search(part)) and len(subject(part)) > 1 and _PRONOUNS.isdisjoint(words_of(part))


def subject(question: str) -> dict[str, str]:
    """The words that say what the question is about, by their terms."""
    found = {term(word): word for word in words_of(question)}
    return {stem: word for stem, word in found.items() if stem and stem not in _asking_terms()}


def typed_words(question: str) -> list[str]:
    """Each word once, as it was typed. A figure such as `1.0` is one word."""
    return list({word.lower(): word for word in _TYPED_WORD.findall(question)}.values())


def wants_amount(question: str) -> bool:
    """Whether it asks for a number or a date, and no clause of it asks for anything else."""
    clauses = [each for each in _BETWEEN_CLAUSES.split(question) if _ASKS.search(each)]
    return all(map(_WANTS_AMOUNT.search, clauses or [question]))


def wants_method(question: str) -> bool:
    return bool(_WANTS_METHOD.search(question))


def wants_cause(question: str) -> bool:
    return "why" in words_of(question)


def is_plain(question: str) -> bool:
    """Whether it is one question of one clause, which asks for a fact and not for a reason."""
    return question.endswith("?") and not _BETWEEN_CLAUSES.search(question) and not wants_cause(question)


def wants_summary(question: str) -> bool:
    return bool(_WANTS_SUMMARY.search(question))


def wants_portrait(question: str) -> bool:
    """Whether it asks about a subject as a whole: its role, its relations, or what becomes of it."""
    return bool(_WANTS_PORTRAIT.search(question))


def wants_fact(question: str) -> bool:
    return bool(_WANTS_FACT.match(question)) and not wants_summary(question)


@cache
def _asking_terms() -> frozenset[str]:
    return frozenset(terms_of(" ".join(ASKING)))
