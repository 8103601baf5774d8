"""Coverage with values from two small networks, each of which corrects the untrained formula.

The sentence network predicts how much of the references a sentence holds for each of its words. The bigram
network then predicts the share of references that hold a bigram once, twice and so on, from where it occurs
among those sentences and from how it fared in other topics. `training` fits them.
"""

from typing import Any

import numpy as np

from qfsdb.errors import UsageError
from qfsdb.features.embedding import question_vector
from qfsdb.summarizers.coverage import network, priors
from qfsdb.summarizers.coverage.answer import answer
from qfsdb.summarizers.coverage.directions import alignments
from qfsdb.summarizers.coverage.inputs import Evidence, bigram_inputs, prior_keys
from qfsdb.summarizers.coverage.pool import Pool
from qfsdb.summarizers.coverage.untrained import log_values
from qfsdb.summarizers.summary import Summary, Task
from qfsdb.text.embeddings import sentence_vectors
from qfsdb.text.parsed import Floats


def summarize(task: Task, **parameters: Any) -> Summary:
    return answer(task, lambda pool: predict(task, pool), **parameters)


def predict(task: Task, pool: Pool) -> Floats:
    model, features = task.model, task.features
    assert features is not None
    if list(features.names) != model["features"]:
        raise UsageError("the coverage model was trained on other features than these: train it again")
    vectors = sentence_vectors(task.topic.documents)[pool.sentences]
    aligned = alignments(vectors, question_vector(task.topic), model["questions"], model["directions"])
    inputs = np.hstack([features.values[pool.sentences], aligned])
    evidence = Evidence.of(pool, network.predict(model["sentences"], inputs, pool.promise[:, None]))
    known = [priors.look_up(prior, keys) for prior, keys in zip(model["priors"], prior_keys(pool))]
    return network.predict(
        model["bigrams"], bigram_inputs(pool, evidence, known, slice(None)), log_values(pool)
    )
