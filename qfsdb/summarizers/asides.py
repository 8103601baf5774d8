"""Finds the parts of a sentence that can go and leave it true and whole.

They are brackets, non-restrictive clauses and appositions, circumstances set off by a comma, one of two
statements joined by `and` or a semicolon. Only brackets are cut from a question or a condition, where the
rest may depend on any part. A source always stays with what it said.
"""

from collections.abc import Iterator
from functools import cached_property

from qfsdb.text.parsed import Sentence

_QUOTES = frozenset('"“”')
_FINAL = frozenset({".", "!", "?", "...", "…"}) | _QUOTES
_SUBJECTS = frozenset({"nsubj", "nsubjpass", "expl"})
_VERBS = frozenset({"VERB", "AUX"})
_QUALIFIERS = frozenset({"if", "unless", "either", "neither", "nor", "whether", "except", "accord", "?"})
_DENIALS = frozenset({"not", "n't", "n’t", "never", "no", "nobody", "nothing", "none", "hardly", "only"})
_RELATIVES = frozenset({"which", "who", "whose", "whom", "where"})
_CIRCUMSTANCES = frozenset({"as", "while", "when", "after", "before", "because", "since", "so", "until"})
_POINTERS = frozenset(
    {"he", "she", "it", "they", "his", "her", "its", "their", "this", "that", "these", "those"}
)


def asides(sentence: Sentence) -> list[tuple[range, str]]:
    """Runs of tokens, each with the kind of edit that drops it. They may overlap."""
    tree = _Tree(sentence)
    found = [(span, "aside") for span in _brackets(sentence)]
    if _QUALIFIERS.isdisjoint(sentence.lemmas):
        found += [(span, "aside") for span in _comments(tree)]
        found += [(span, "circumstance") for span in _circumstances(tree)]
        found += [(span, "clause") for span in _joined_statements(tree)]
        found += [(span, "clause") for span in _separate_statements(tree)]
    return [
        (span, kind) for span, kind in found if _QUOTES.isdisjoint(sentence.words[span.start : span.stop])
    ]


class _Tree:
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

    def children(self, head: int) -> list[int]:
        return [at for at, each in enumerate(self.sentence.heads) if each == head and at != head]

    def subject(self, verb: int) -> int | None:
        return next((at for at in self.children(verb) if self.sentence.deps[at] in _SUBJECTS), None)

    def word(self, at: int) -> str:
        return self.sentence.words[at].lower() if 0 <= at < len(self.sentence.words) else ""

    def affirms(self, span: range) -> bool:
        return _DENIALS.isdisjoint(map(self.word, span))


def _brackets(sentence: Sentence) -> Iterator[range]:
    opened = 0
    for at, word in enumerate(sentence.words):
        if word in ("(", "["):
            opened = at if sentence.text[sentence.starts[at] - 1] == " " else 0
        elif word in (")", "]") and opened:
            yield range(opened, at + 1)
            opened = 0


def _comments(tree: _Tree) -> Iterator[range]:
    """`, which ...`, `, a farmer` and `, smiling ...`, between commas or at the end."""
    sentence = tree.sentence
    for at, (dep, span) in enumerate(zip(sentence.deps, tree.spans)):
        head = sentence.heads[at]
        if tree.word(span.start - 1) != "," or head > at:
            continue
        relative = dep in ("relcl", "advcl") and tree.word(span.start) in _RELATIVES
        apposed = (
            dep == "appos" and sentence.pos[head] == "PROPN" and tree.word(span.start) in ("a", "an", "the")
        )
        participle = dep in ("advcl", "acl") and span.start == at and sentence.tags[at] in ("VBG", "VBN")
        if not (relative or apposed or participle):
            continue
        if span.stop == tree.end and at > tree.root:
            yield range(span.start - 1, tree.end)
        elif tree.word(span.stop) == "," and sentence.deps[head] in _SUBJECTS:
            yield range(span.start - 1, span.stop + 1)


def _circumstances(tree: _Tree) -> Iterator[range]:
    """`A moment later, ...` at the start, and `... while ...` at the end."""
    sentence = tree.sentence
    subject = tree.subject(tree.root)
    if subject is None or not tree.affirms(range(tree.end)):
        return
    for at in tree.children(tree.root):
        span, dep = tree.spans[at], sentence.deps[at]
        if (
            dep in ("prep", "advcl", "advmod", "npadvmod")
            and span.start == tree.start
            and span.stop <= subject
        ):
            if tree.word(span.stop) == "," and tree.word(tree.spans[subject].start) not in _POINTERS:
                yield range(span.start, span.stop + 1)
        elif dep == "advcl" and span.stop == tree.end and tree.word(span.start) in _CIRCUMSTANCES:
            yield range(span.start - (tree.word(span.start - 1) == ","), tree.end)


def _joined_statements(tree: _Tree) -> Iterator[range]:
    """From an `and` to the end, where it joins a verb to the main verb."""
    sentence = tree.sentence
    if sentence.pos[tree.root] not in _VERBS or tree.subject(tree.root) is None:
        return
    joined = {tree.root}
    for at in range(tree.root + 1, tree.end):
        if sentence.deps[at] == "conj" and sentence.heads[at] in joined and sentence.pos[at] in _VERBS:
            start = tree.spans[at].start - 1
            # After a join by a comma, a cut would leave a list without its `and`.
            if tree.word(start) != "and":
                return
            if tree.spans[at].stop == tree.end:
                yield range(start - (tree.word(start - 1) == ","), tree.end)
            joined.add(at)


def _separate_statements(tree: _Tree) -> Iterator[range]:
    """What comes before a second full statement, or after a semicolon."""
    sentence = tree.sentence
    for at in tree.children(tree.root):
        span = tree.spans[at]
        if (
            sentence.deps[at] == "conj"
            and sentence.pos[at] in _VERBS
            and span.stop == tree.end
            and tree.word(span.start - 1) in ("and", "but")
        ):
            subject = tree.subject(at)
            if subject is not None and _POINTERS.isdisjoint(map(tree.word, range(span.start, at))):
                yield range(tree.start, span.start)
    if ";" in sentence.words:
        at = sentence.words.index(";")
        if any(sentence.deps[t] in _SUBJECTS for t in range(at)):
            yield range(at, tree.end)
