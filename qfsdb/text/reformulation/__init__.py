"""Question reformulation (Schilder et al., section 3.2): each thing asked becomes an `*ANSWER*` statement.

    What is the World Bank?                    The World Bank is *ANSWER*
    What problems are associated with them?    the problems that are associated with them are *ANSWER*

Departures: spaCy's tags and dependencies stand in for Brill's tagger and CASS. The paper's examples (4) and
(6) put the answer at opposite ends of one form of question; (6) is followed. Imperatives, conjoined
questions, keywords, and pronouns that point to an earlier question or the title are covered too.
"""

from qfsdb.text.parsed import DocumentSet, ParsedDocument, ParsedTopic, memoized
from qfsdb.text.reformulation.clauses import clauses, is_imperative
from qfsdb.text.reformulation.forms import fallback, reformulate
from qfsdb.text.reformulation.pronouns import Antecedents
from qfsdb.text.reformulation.retagging import as_title, retagged
from qfsdb.text.reformulation.trees import parse_statement
from qfsdb.text.reformulation.words import ANSWER, Phrase, render, words_of

VERSION = 3

__all__ = ["ANSWER", "statements"]


@memoized
def statements(topic: ParsedTopic) -> DocumentSet:
    """At least one statement, in the order asked. `paragraph` numbers the question's sentence behind each.

    It reads nothing but `topic.query`. Sentences that ask nothing give no statement, unless none asks.
    """
    titles = [each for document in topic.query.documents[:-1] for each in document.sentences]
    title = as_title([word for sentence in titles for word in words_of(sentence)])
    antecedents = Antecedents(title)
    asked: dict[str, tuple[int, str]] = {}
    context: dict[str, tuple[int, str]] = {}
    previous: Phrase = []
    for number, sentence in enumerate(topic.question.sentences):
        embedded = False
        for clause in clauses(retagged(words_of(sentence), title)):
            resolved = antecedents.resolve(clause, number)
            embedded = embedded or is_imperative(clause)
            if statement := reformulate(
                resolved, previous, is_question="?" in sentence.text, embedded=embedded
            ):
                answer_type = next(word.tag for word in statement if word.text == ANSWER)
                asked.setdefault(render(statement), (number, answer_type))
                previous = statement
            else:
                context.setdefault(render(fallback(resolved)), (number, ""))
    texts = asked or context or {render(fallback(title)): (0, "")}
    return DocumentSet([ParsedDocument([parse_statement(text, *origin) for text, origin in texts.items()])])
