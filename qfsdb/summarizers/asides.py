"""Finds the parts of a sentence that can go and leave it true and whole.

They are brackets, non-restrictive clauses and appositions, and one of two statements joined by `and` or a
semicolon. Only brackets are cut from a question or a condition, where the rest may depend on any part.
Clauses of time, cause and contrast always stay, and so does the source of what was said.
"""

from collections.abc import Iterator
from functools import cached_property

from qfsdb.text.parsed import Sentence

_QUOTES = frozenset('"“”')
_FINAL = frozenset({".", "!", "?", "...", "…"}) | _QUOTES
_SUBJECTS = frozenset({"nsubj", "nsubjpass", "expl"})
_VERBS = frozenset({"VERB", "AUX"})
_QUALIFIERS = frozenset({"if", "unless", "either", "neither", "nor", "whether", "except", "according", "?"})
_DENIALS = frozenset({"not", "n't", "n’t", "never", "no", "nobody", "nothing", "none", "hardly", "only"})
_RELATIVES = frozenset({"which", "who", "whose", "whom", "where"})
_POINTERS = frozenset(
    "he she it they his her its their this that these those there then so which other both".split()  # noqa: SIM905
)


def asides(sentence: Sentence) -> list[tuple[range, str]]:
    """Runs of tokens, each with the kind of edit that drops it. They may overlap."""
    tree = _Tree(sentence)
    found = [(span, "aside") for span in _brackets(tree)]
    if tree.lacks(_QUALIFIERS, range(len(sentence.words))):
        found += [(span, "aside") for span in _comments(tree)]
        found += [(span, "clause") for span in (*_joined_statements(tree), *_after_semicolon(tree))]
    return [(span, kind) for span, kind in found if tree.lacks(_QUOTES, span)]


class _Tree:
    """`start` and `end` leave out an opening quotation mark and the closing punctuation."""

    def __init__(self, sentence: Sentence) -> None:
        self.sentence = sentence
        self.root = sentence.deps.index("ROOT")
        self.start = int(sentence.words[0] in _QUOTES)
        self.end = len(sentence.words)
        while self.end and sentence.words[self.end - 1] in _FINAL:
            self.end -= 1

    @cached_property
    def spans(self) -> list[range]:
        """From each token's first descendant to its last, without punctuation at the edges."""
        heads = self.sentence.heads
        first = list(range(len(heads)))
        last = first.copy()
        for token, dep in enumerate(self.sentence.deps):
            at = token
            while dep != "punct" and heads[at] != at:
                at = heads[at]
                first[at], last[at] = min(first[at], token), max(last[at], token)
        return [range(start, stop + 1) for start, stop in zip(first, last)]

    def relations(self, head: int) -> set[str]:
        return {dep for dep, each in zip(self.sentence.deps, self.sentence.heads) if each == head}

    def is_statement(self, verb: int) -> bool:
        return self.sentence.pos[verb] in _VERBS and not _SUBJECTS.isdisjoint(self.relations(verb))

    def word(self, at: int) -> str:
        return self.sentence.words[at].lower() if 0 <= at < len(self.sentence.words) else ""

    def lacks(self, words: frozenset[str], span: range) -> bool:
        return words.isdisjoint(map(self.word, span))

    def tail(self, start: int) -> range:
        """From `start` to the end, with the punctuation before it."""
        return range(start - (self.word(start - 1) in (",", ";", "—", "--", "-")), self.end)


def _brackets(tree: _Tree) -> Iterator[range]:
    sentence = tree.sentence
    opened = 0
    for at, word in enumerate(sentence.words):
        if word == "(":
            opened = at if sentence.text[sentence.starts[at] - 1] == " " else 0
        elif word == ")" and opened:
            span = range(opened, at + 1)
            # An abbreviation is defined in brackets, and later sentences rely on it.
            if tree.lacks(_DENIALS | _QUALIFIERS, span) and not sentence.words[at - 1].isupper():
                yield span
            opened = 0


def _comments(tree: _Tree) -> Iterator[range]:
    """`, which ...`, `, a farmer` and `, smiling ...`, after the subject or at the end."""
    sentence = tree.sentence
    for at, dep in enumerate(sentence.deps):
        head = sentence.heads[at]
        if dep not in ("relcl", "advcl", "acl", "appos") or head > at:
            continue
        span = tree.spans[at]
        opener = tree.word(span.start)
        if dep == "appos":
            comments = sentence.pos[head] == "PROPN" and opener in ("a", "an", "the")
        else:
            participle = span.start == at and sentence.tags[at] in ("VBG", "VBN")
            comments = opener in _RELATIVES or (
                participle and opener not in ("assuming", "depending", "provided")
            )
        if not comments or tree.word(span.start - 1) != ",":
            continue
        if span.stop == tree.end and at > tree.root and tree.is_statement(tree.root):
            yield tree.tail(span.start)
        elif tree.word(span.stop) == "," and sentence.deps[head] in _SUBJECTS:
            yield range(span.start - 1, span.stop + 1)


def _joined_statements(tree: _Tree) -> Iterator[range]:
    """What `and` joins to the main verb; and what comes before it, if the rest stands alone."""
    sentence, root = tree.sentence, tree.root
    if not tree.is_statement(root):
        return
    joined = {root}
    for at in range(root + 1, tree.end):
        if sentence.deps[at] != "conj" or sentence.heads[at] not in joined or sentence.pos[at] not in _VERBS:
            continue
        span = tree.spans[at]
        # After a join by a comma, a cut would leave a list without its `and`.
        if tree.word(span.start - 1) != "and":
            return
        joined.add(at)
        # In `cut and dried the hay` the verbs share what follows.
        if span.stop != tree.end or span.start - 2 in joined:
            continue
        if tree.is_statement(at) or tree.lacks(_DENIALS, range(at)):
            yield tree.tail(span.start - 1)
        framed = (
            not tree.relations(root).isdisjoint({"advcl", "ccomp"}) or sentence.deps[tree.start] == "prep"
        )
        if tree.is_statement(at) and not framed and tree.lacks(_POINTERS, span):
            yield range(tree.start, span.start)


def _after_semicolon(tree: _Tree) -> Iterator[range]:
    words = tree.sentence.words
    if words.count(";") == 1 and ":" not in words and "(" not in words:
        at = words.index(";")
        contrasts = tree.word(at + 1) in ("but", "however", "yet", "otherwise")
        if (
            not contrasts
            and any(map(tree.is_statement, range(at)))
            and any(map(tree.is_statement, range(at, tree.end)))
        ):
            yield range(at, tree.end)
