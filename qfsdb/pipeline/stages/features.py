"""Computing one group of sentence features."""

from qfsdb.pipeline.loader import Loader
from qfsdb.pipeline.requests import Features
from qfsdb.pipeline.stages.numbers import checked_numbers
from qfsdb.store import learning
from qfsdb.store.jobs import Output


def run_features(request: Features, job_id: int, loader: Loader) -> Output:
    documents = loader.sentences(request.documents, request.needs)
    subject = loader.topic(request.query, request.documents, request.needs) if request.query else documents
    columns = loader.catalog.find("features", request.group.name)(subject, **request.group.parameters)
    if not isinstance(columns, dict) or not columns:
        raise TypeError(
            f"the feature group {request.group.name} must return a dict of a name to a value a sentence"
        )
    checked = {
        name: checked_numbers(values, (len(documents),), f"the feature {name}")
        for name, values in columns.items()
    }
    return learning.feature_rows(job_id, request.documents, request.group, checked)
