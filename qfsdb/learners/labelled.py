"""What a learner is fitted on."""

from dataclasses import dataclass

from qfsdb.text.parsed import Floats, Integers


@dataclass(frozen=True)
class LabelledTopic:
    """A row a sentence. `classes` run from 0 (very weak) to 4 (very strong); `bounds` are the documents'."""

    features: Floats
    scores: Floats
    classes: Integers
    bounds: Integers
