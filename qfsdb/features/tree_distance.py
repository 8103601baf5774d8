"""Paper 2's tree distances from the question's statements, as features.

Raw distances grow with the statement, so they mean little across topics. Each is therefore also given as a
closeness within its statement: 1 for the topic's nearest sentence, 0 for its farthest, and 0 if all tie.
"""

import numpy as np

from qfsdb.similarity import MEASURES
from qfsdb.text.parsed import Floats, ParsedTopic
from qfsdb.text.reformulation import statements


def compute(topic: ParsedTopic) -> dict[str, Floats]:
    distances = MEASURES["tree-distance"](topic.documents, statements(topic))
    margins = distances.max(axis=0, initial=0) - distances
    closeness = margins / margins.max(axis=0, initial=1)
    return {
        "TREE_DISTANCE_MIN": distances.min(axis=1),
        "TREE_CLOSENESS_MAX": closeness.max(axis=1),
        "TREE_CLOSENESS_MEAN": closeness.mean(axis=1),
        "TREE_CLOSENESS_FIRST": np.ascontiguousarray(closeness[:, 0]),
    }
