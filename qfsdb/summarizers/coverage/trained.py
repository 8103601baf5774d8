"""Coverage with values from two small networks, each of which corrects the untrained formula.

The sentence network predicts how much of the references a sentence holds for each of its words. The bigram
network then predicts the share of references that hold a bigram once, twice and so on, from where it occurs
among those sentences and from how it fared in other topics. `training` fits them.

On a topic unlike those of training the formula is more reliable than the corrections, so they are scaled down.
"""

from typing import Any

import numpy as np

from qfsdb.base.errors import UsageError
from qfsdb.features.embedding import question_vector
from qfsdb.summarizers.coverage import network, priors, question_kinds, untrained
from qfsdb.summarizers.coverage.answer import answer
from qfsdb.summarizers.coverage.inputs import Evidence, bigram_inputs, prior_keys, with_meanings
from qfsdb.summarizers.coverage.pool import Pool
from qfsdb.summarizers.summary import Summary, Task
from qfsdb.text.parsed import Floats
from qfsdb.text.rough_embeddings import rough_vectors


def summarize(task: Task, **parameters: Any) -> Summary:
    return answer(task, lambda pool: predict(task, pool), **parameters)


def predict(task: Task, pool: Pool) -> Floats:
    model, features = task.model, task.features
    assert features is not None
    if list(features.names) != model["features"]:
        raise UsageError("the coverage model was trained on other features than these: train it again")
    question, vectors = question_vector(task.topic), rough_vectors(task.topic.documents)[pool.sentences]
    pool = with_meanings(pool, question, vectors)
    aligned = question_kinds.alignments(model["kinds"], question, vectors)
    described = np.hstack([features.values[pool.sentences], aligned])
    usefulness = network.predict(model["sentences"], described, pool.promise[:, None])

    evidence = Evidence.of(pool, usefulness, question_kinds.place(model["kinds"], question))
    known = [priors.look_up(prior, keys) for prior, keys in zip(model["priors"], prior_keys(pool))]
    inputs = bigram_inputs(pool, evidence, known, np.arange(len(pool.bigrams)))
    learned = network.predict(model["bigrams"], inputs, evidence.untrained)

    usual = model["usual_novelty"]
    trust = (usual / max(network.novelty(model["sentences"], described), usual)) ** 2
    return learned**trust * untrained.values(pool) ** (1 - trust)
