"""Whether the documents have anything to say to the question."""

from qfsdb.features.embedding import question_cosines
from qfsdb.text.parsed import ParsedTopic
from qfsdb.text.question_terms import question_terms

# The best sentence's embedding cosine must reach the first if no term of the question is in the documents.
# The bar falls evenly to the second as more of them are.
_BAR_WITHOUT_TERMS = 0.45
_BAR_WITH_ALL_TERMS = 0.15


def bears_on_question(topic: ParsedTopic) -> bool:
    """A question with no subject of its own, like `What is the plot?`, can be asked of any text."""
    if not len(topic.documents):
        return False
    terms = question_terms(topic)
    if not terms.stems:
        return True
    bar = _BAR_WITHOUT_TERMS + terms.found.mean() * (_BAR_WITH_ALL_TERMS - _BAR_WITHOUT_TERMS)
    return bool(question_cosines(topic).max() >= bar)
