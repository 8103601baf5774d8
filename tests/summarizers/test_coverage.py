import datetime
from dataclasses import replace
from functools import cache
from itertools import combinations

import numpy as np
import pytest

from qfsdb.base.errors import UsageError
from qfsdb.learners import storage
from qfsdb.metrics.rouge.scorer import Scorer
from qfsdb.summarizers import COVERAGE_FEATURES, SUMMARIZERS, readability
from qfsdb.summarizers.coverage.answer import OFF_TOPIC
from qfsdb.summarizers.coverage.lesson import lesson_of
from qfsdb.summarizers.coverage.options import REPEATED
from qfsdb.summarizers.selection import ALL_TIED, CUT_TO_FIT, DUPLICATE, NO_SENTENCES
from qfsdb.summarizers.summary import Example, Task
from qfsdb.summarizers.trimming import applied
from qfsdb.text.parsed import DocumentSet, ParsedTopic
from tests.texts import document, document_set, features, topic

QUESTION = "Why did the Elder Dam fail?"
FAILURE = """The Elder Dam failed because the spillway gates jammed during the storm.
However, engineers had warned about rust on the spillway gates in March.
They had asked the water board for new hinges on the spillway gates.
Click here to see pictures of the Elder Dam and the spillway gates."""
FAIR = """A brass band played waltzes at the summer fair on Saturday.
Children queued for toffee apples beside the painted carousel.
Judges gave the prize for marrows to a retired postman."""
REPORTS = ("Grain", "Timber", "Wool", "Copper", "Salt", "Cider")
BOTH = ["coverage", "coverage-untrained"]


def report(goods):
    return f"""{goods} traders met in the market hall on a wet morning.
{goods} prices rose sharply in the northern market towns.
{goods} carts blocked the narrow road to the harbour.
Inspectors blamed a broken weighbridge for the delay."""


def example(goods, group, reference="Inspectors blamed a broken weighbridge for the delay."):
    asked = topic(f"What happened to {goods.lower()} prices?", report(goods))
    return Example(asked, features(asked, *COVERAGE_FEATURES), document_set(reference), group)


def train(examples, seed=0, **training):
    trainer = SUMMARIZERS["coverage"].trainer
    return trainer.load()(examples, seed=seed, **trainer.resolve(training))


@cache
def model():
    return storage.load(storage.dump(train([example(goods, group) for group, goods in enumerate(REPORTS)])))


def summarize(name, asked, words, references=("The spillway gates jammed.",), **parameters):
    task = Task(
        asked, words, features(asked, *COVERAGE_FEATURES), model(), references=document_set(*references)
    )
    return SUMMARIZERS[name](task, **parameters)


@pytest.mark.parametrize("words", [13, 25])
@pytest.mark.parametrize(
    ("question", "source"),
    [(QUESTION, FAILURE), ("What happened at the fair?", FAIR), ("What did wool cost?", report("Wool"))],
    ids=["dam", "fair", "wool"],
)
def test_the_untrained_form_quotes_the_document_asked_about_and_says_why(question, source, words):
    asked = topic(question, FAIR, FAILURE, report("Wool"))
    summary = summarize("coverage-untrained", asked, words)
    assert summary.lines
    for line in summary.lines:
        assert asked.documents.sentences[line.index].text in source
        assert any(bigram in line.text.lower() for bigram in line.evidence)


@pytest.mark.parametrize("name", BOTH)
def test_boilerplate_stays_out_however_well_it_matches(name):
    asked = topic("Where are pictures of the Elder Dam?", FAILURE)
    summary = summarize(name, asked, 250, fill=True)
    assert "Click here" not in summary.text
    assert readability.BOILERPLATE in summary.left_out.values()


@pytest.mark.parametrize("name", [*BOTH, "oracle"])
@pytest.mark.parametrize("words", [13, 20, 40, 250])
def test_each_line_is_a_source_sentence_with_its_edits_within_the_limit(name, words):
    asked = topic(QUESTION, FAIR, FAILURE)
    summary = summarize(name, asked, words)
    assert 0 < len(summary.text.split()) <= words
    assert summary.scores.shape == (len(asked.documents),)
    assert not summary.left_out.keys() & {pick.index for pick in summary.lines}
    for pick in summary.lines:
        assert applied(asked.documents.sentences[pick.index].text, pick.edits) == pick.text


@pytest.mark.parametrize("name", BOTH)
def test_without_smoothing_nothing_is_rewritten(name):
    asked = topic(QUESTION, FAILURE)
    assert "Engineers had warned" in summarize(name, asked, 250, fill=True).text
    summary = summarize(name, asked, 250, fill=True, smoothing=False)
    assert "However, engineers had warned" in summary.text
    assert [(pick.text, pick.edits) for pick in summary.lines] == [
        (asked.documents.sentences[pick.index].text, ()) for pick in summary.lines
    ]


def test_a_sentence_that_opens_on_a_pronoun_comes_only_after_its_antecedent():
    asked = topic("Who asked the water board for new hinges?", FAILURE)
    chosen = [
        {pick.index for pick in summarize("coverage-untrained", asked, words, smoothing=False).lines}
        for words in range(14, 60, 3)
    ]
    assert any(2 in indices for indices in chosen)
    assert all(1 in indices for indices in chosen if 2 in indices)


def test_repeats_are_chosen_once():
    near = "The Elder Dam failed because the spillway gates jammed during a storm on Friday."
    summary = summarize("coverage-untrained", topic(QUESTION, FAILURE, FAILURE, near), 250)
    assert summary.text.count("jammed") == 1
    assert {REPEATED, DUPLICATE} <= set(summary.left_out.values())


def test_dated_documents_are_told_in_order_of_date():
    first, second = FAILURE.split("\n")[:2]
    documents = [
        document(first, date=datetime.date(2001, 5, 1)),
        document(second, date=datetime.date(2001, 3, 1)),
    ]
    asked = ParsedTopic(document_set(QUESTION), DocumentSet(documents))
    lines = summarize("coverage-untrained", asked, 50, fill=True).lines
    dates = [documents[asked.documents.document_of[line.index]].date for line in lines]
    assert dates == sorted(each.date for each in documents)


def test_a_short_source_gets_a_short_summary_unless_told_otherwise():
    asked = topic(QUESTION, FAIR, FAILURE)
    assert "marrows" not in summarize("coverage-untrained", asked, 250).text
    assert "marrows" in summarize("coverage-untrained", asked, 250, fill=True).text


@pytest.mark.parametrize("name", [*BOTH, "oracle"])
@pytest.mark.parametrize(
    "text", [". . .", "Yes", "ALL CAPITALS AND NO VERB", "洪水が来た。", "https://example.org/a"]
)
def test_odd_text_never_gives_an_empty_summary(name, text):
    summary = summarize(name, topic("What is it?", "", text), 50)
    assert summary.lines
    assert np.isfinite(summary.scores).all()


@pytest.mark.parametrize("name", [*BOTH, "oracle"])
def test_what_the_reader_must_be_told(name):
    assert summarize(name, topic(QUESTION, ""), 50).notes == (NO_SENTENCES,)
    assert ALL_TIED in summarize(name, topic(QUESTION, "洪水が来た。\n雨が降った。"), 50).notes
    cut = summarize(name, topic(QUESTION, FAILURE), 3)
    assert (len(cut.text.split()), cut.notes) == (3, (CUT_TO_FIT,))


def test_training_learns_what_references_want_against_the_formula():
    asked = example("Barley", 9).topic
    assert "prices" in summarize("coverage-untrained", asked, 11).text
    assert "weighbridge" in summarize("coverage", asked, 11).text


def test_of_two_sentences_that_a_reference_holds_the_marked_one_counts_more():
    both = example("Grain", 0, reference=" ".join(report("Grain").split("\n")[2:]))
    plain, marked = (lesson_of(replace(both, marked=frozenset(marks))).usefulness for marks in ((), {2}))
    assert plain[2, 1] < 2 * plain[3, 1]
    assert marked[2, 1] > 3 * marked[3, 1] > 0


def test_a_model_gives_way_to_the_formula_on_text_unlike_its_training():
    unseen = example("Barley", 9)
    task = Task(unseen.topic, 11, unseen.features, {**model(), "usual_novelty": 1e-4})
    np.testing.assert_allclose(
        SUMMARIZERS["coverage"](task).scores, SUMMARIZERS["coverage-untrained"](task).scores, rtol=1e-3
    )


def test_training_is_deterministic_and_reads_each_sampled_topic_once():
    read = []

    class Lazy(list):
        def __getitem__(self, number):
            read.append(number)
            return super().__getitem__(number)

    examples = Lazy(example(goods, 0) for goods in REPORTS)
    first = storage.dump(train(examples, max_topics=3))
    assert read == sorted(set(read))
    assert len(read) == 3
    assert storage.dump(train(examples, max_topics=3)) == first


def test_one_topic_is_enough_to_train_on_and_none_is_an_error():
    good, useless = example("Grain", 0), example("Wool", 1, reference="洪水")
    task = Task(good.topic, 11, good.features, train([good, useless]))
    assert "weighbridge" in SUMMARIZERS["coverage"](task).text
    with pytest.raises(UsageError, match="cannot be trained"):
        train([useless])
    with pytest.raises(UsageError, match="other features"):
        SUMMARIZERS["coverage"](
            replace(task, features=features(good.topic, "style", "relevance", "embedding", "surface"))
        )


@pytest.mark.parametrize("group", COVERAGE_FEATURES)
def test_a_feature_group_can_be_left_out(group):
    whole = example("Grain", 0)
    fewer = replace(
        whole, features=features(whole.topic, *(name for name in COVERAGE_FEATURES if name != group))
    )
    task = Task(fewer.topic, 11, fewer.features, train([fewer]))
    assert "weighbridge" in SUMMARIZERS["coverage"](task, compression=0.15).text


def test_sentences_on_another_subject_stay_out_of_a_large_sets_summary():
    others = [f"Stall {number} of the fair sold jam at the side of the road." for number in range(500)]
    causes = [f"The Elder Dam failed when spillway gate {number} jammed." for number in range(10)]
    summary = summarize(
        "coverage-untrained", topic(QUESTION, "\n".join(others), "\n".join(causes)), 250, fill=True
    )
    assert "Elder Dam" in summary.text
    assert "fair" not in summary.text
    assert summary.left_out[0] == OFF_TOPIC


def test_no_choice_of_sentences_beats_the_oracle():
    references = [
        "The dam failed because the spillway gates jammed. Engineers had warned about rust.",
        "There was rust on the spillway gates, and the water board had no new hinges on order.",
    ]
    asked = topic(QUESTION, FAIR, FAILURE)
    texts = [sentence.text for sentence in asked.documents.sentences]
    scorer = Scorer(references)

    def recall(lines):
        return scorer.score("\n".join(lines), ["rouge-2-pooled"])["rouge-2-pooled"].recall

    fitting = [
        lines for size in (1, 2) for lines in combinations(texts, size) if len(" ".join(lines).split()) <= 26
    ]
    summary = summarize("oracle", asked, 26, references, smoothing=False)
    assert recall([summary.text]) == max(map(recall, fitting))
