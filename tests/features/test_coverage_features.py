import numpy as np
import pytest

from qfsdb.features.signals import windows
from qfsdb.summarizers import COVERAGE_FEATURES
from qfsdb.text.embeddings import embeddings
from qfsdb.text.parsed import DocumentSet, ParsedTopic
from qfsdb.text.question_terms import question_terms
from tests.texts import document, document_set, features, topic

DAM = "Engineers repaired the dam in March.\nThe repairs cost two million pounds.\nA choir sang at the fair."


@pytest.mark.parametrize("texts", [(), ("",), (". . .",), ("ALL CAPITALS HERE", ""), ("洪水。",), (DAM, DAM)])
@pytest.mark.parametrize("question", ["What did the repairs cost?", "What is it?", ""])
def test_features_are_finite_and_have_a_value_a_sentence(question, texts):
    asked = topic(question, *texts)
    table = features(asked, *COVERAGE_FEATURES)
    assert table.values.shape == (len(asked.documents), len(set(table.names)))
    assert np.isfinite(table.values).all()


def test_relevance_peaks_at_the_sentence_that_answers():
    table = features(topic("What did the repairs cost?", DAM), "relevance", "embedding")
    assert table["match_sentence"].argmax() == table["embedding_cosine"].argmax() == 1
    assert table["match_sentence"][2] == 0


def test_in_a_large_set_embeddings_find_the_answer_that_shares_no_word_with_the_question():
    fair = "\n".join(f"Stall {number} of the summer fair sold jam beside the road." for number in range(220))
    asked = topic("Which disease did the doctors treat?", fair, "Nurses gave patients drugs for malaria.")
    assert features(asked, "embedding")["embedding_cosine"].argmax() == 220
    assert not embeddings.is_known(asked.documents.documents[0])


def test_windows_stop_at_a_documents_edges():
    passage = windows(document_set(DAM, DAM))["passage"]
    assert passage.total(np.array([1, 0, 0, 0, 0, 5])).tolist() == [1, 1, 1, 5, 5, 5]


def test_words_that_only_ask_are_no_terms():
    assert question_terms(topic("Summarize the discussion of the repairs.", DAM)).stems == ("repair",)
    assert question_terms(topic("What is the plot of the story?", DAM)).stems == ()


def test_a_named_speaker_is_metadata_and_no_term():
    meeting = DocumentSet([document(DAM, speakers=("Site Manager", "Treasurer", "Site Manager"))])
    asked = ParsedTopic(document_set("What did the treasurer say about the dam?"), meeting)
    assert question_terms(asked).stems == ("dam",)
    table = features(asked, "relevance")
    assert table["named_speaker"].tolist() == [0, 1, 0]
    assert table["other_speaker"].tolist() == [1, 0, 1]


def test_style_follows_a_quotation_across_sentences():
    table = features(
        topic("Why?", 'Ann said, "The dam is safe. It was repaired. Go home." Nobody left.'), "style"
    )
    assert 0 < table["quoted"][0] < 1
    assert table["quoted"][[1, 3]].tolist() == [1, 0]
