"""Overlap of structure with the query (paper 1, section 7.2).

BE          basic elements that the sentence shares with the title and the question
SYNTACTIC   the `syntactic` measure, at its default decay, against the query sentence that fits best
"""

from qfsdb.similarity import MEASURES
from qfsdb.similarity.basic_elements import count_common
from qfsdb.text.parsed import Floats, ParsedTopic
from qfsdb.text.structures import structures_of


def compute(topic: ParsedTopic) -> dict[str, Floats]:
    asked = {element for structure in structures_of(topic.query) for element in structure.basic_elements}
    return {
        "BE": count_common(topic.documents, [sorted(asked)])[:, 0],
        "SYNTACTIC": MEASURES["syntactic"](topic.documents, topic.query).max(axis=1, initial=0),
    }
