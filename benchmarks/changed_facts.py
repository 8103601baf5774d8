"""How often `support` sees one changed number, name or negation, in statements that it otherwise finds backed."""

import random
import re
from collections.abc import Callable

import numpy as np

from benchmarks.corpora import judged, topics_of
from benchmarks.harness import data_folder
from qfsdb.metrics.backing import backing
from qfsdb.metrics.sentence_index import SentenceIndex
from qfsdb.metrics.statements import statement, statements
from qfsdb.text.parser import parse

BACKED = 0.5
SAMPLE = 6
_NUMBER = re.compile(r"(?<= )\d+(?=[ .,])(?![.,]\d)")
_AUXILIARY = re.compile(r"\b(is|are|was|were|will|can|should|had)( not)?(?= \w)")

# Changes a sentence, given the numbers and the names in its documents. Returns it as it is if it cannot.
Change = Callable[[str, list[str], list[str], random.Random], str]


def names_in(text: str) -> list[str]:
    """By the parser's entities, which `support` does not use."""
    kinds = ("PERSON", "GPE", "ORG")
    found = (
        word for each in parse(text) for word, entity in zip(each.words, each.entities) if entity[2:] in kinds
    )
    return sorted({word for word in found if word.isalpha() and word.istitle() and len(word) > 3})


def swapped(text: str, own: list[str], others: list[str], rng: random.Random) -> str:
    others = [each for each in others if each not in text]
    return re.sub(rf"\b{rng.choice(own)}\b", rng.choice(others), text, count=1) if own and others else text


CHANGES: dict[str, Change] = {
    "a new number": lambda text, _, __, rng: swapped(text, _NUMBER.findall(text), ["37", "486", "1943"], rng),
    "a number from elsewhere": lambda text, numbers, _, rng: swapped(
        text, _NUMBER.findall(text), numbers, rng
    ),
    "a new name": lambda text, _, __, rng: swapped(text, names_in(text), ["Miller", "Norway", "Sarah"], rng),
    "a name from elsewhere": lambda text, _, names, rng: swapped(text, names_in(text), names, rng),
    "`not` added or dropped": lambda text, *_: _AUXILIARY.sub(
        lambda found: found[1] if found[2] else f"{found[1]} not", text, count=1
    ),
}


def main() -> None:
    data = data_folder(__doc__)
    rng = random.Random(0)
    stories = [[topic.documents[0].text] for topic in topics_of(data / "squality" / "dev.jsonl")[::10]]
    answers = judged(data, "mtrag")
    cases = [
        ("copied", each, "\n".join(each)) for each in stories + [one["documents"] for one in answers[::2]]
    ]
    cases += [("reworded", answer["documents"], answer["summary"]) for answer in answers]
    seen: dict[tuple[str, str], list[bool]] = {}
    for kind, documents, text in cases:
        index, whole = SentenceIndex.of(documents), "\n".join(documents)
        numbers, names = _NUMBER.findall(whole), names_in(whole[:5000])
        claims = [
            each for each in statements(text) if len(each.terms) > 3 and backing(each, index).value >= BACKED
        ]
        for claim in rng.sample(claims, min(SAMPLE, len(claims))):
            for name, change in CHANGES.items():
                if (changed := change(claim.text, numbers, names, rng)) != claim.text:
                    seen.setdefault((name, kind), []).append(
                        backing(statement(changed), index).value < BACKED
                    )
    print("| Change | Seen in a copied sentence | In a reworded one |\n|---|---|---|")
    for name in CHANGES:
        cells = (
            f"{np.mean(seen[name, kind]):.0%} of {len(seen[name, kind])}" for kind in ("copied", "reworded")
        )
        print(f"| {name} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
