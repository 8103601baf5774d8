import numpy as np

from qfsdb.similarity import MEASURES
from qfsdb.text.embeddings import embed, embeddings, sentence_vectors
from qfsdb.text.rough_embeddings import rough_vectors
from tests.texts import document, document_set

TEXT = "The river flooded the valley.\nWater covered the lowlands.\nShe bought a violin.\n. . .\n洪水"


def test_a_document_has_a_unit_vector_for_each_sentence():
    parsed = document(TEXT)
    vectors = embeddings(parsed)
    assert vectors.shape == (len(parsed.sentences), 384)
    assert vectors.dtype == np.float16
    np.testing.assert_allclose(np.linalg.norm(vectors.astype(float), axis=1), 1, atol=2e-3)
    assert embeddings(document("")).shape == (0, 384)


def test_vectors_do_not_depend_on_what_was_embedded_before():
    first = embeddings(document(TEXT))
    embeddings(document("Quite another text, of quite another length, comes in between the two."))
    assert embeddings(document(TEXT)).tobytes() == first.tobytes()


def test_batches_and_padding_barely_move_a_vector():
    texts = [
        " ".join(["The harbour board met", *["again"] * (number % 23), str(number)]) for number in range(60)
    ]
    together = embed([*texts, texts[0], "word " * 500]).astype(float)
    alone = np.concatenate([embed([text]) for text in texts]).astype(float)
    assert (together[:60] * alone).sum(axis=1).min() > 0.998
    assert (together[60] == together[0]).all()


def test_the_measure_sees_a_paraphrase_that_shares_no_word():
    scores = MEASURES["embedding"](document_set(TEXT), document_set("The river flooded the valley."))[:, 0]
    assert scores[0] > 0.97
    assert scores[1] > scores[2] + 0.2
    assert ((scores >= 0) & (scores <= 1)).all()


def test_rough_vectors_lie_near_the_encoders_and_ignore_what_is_no_word():
    parsed = document_set(TEXT, "Uh, the river, um, flooded the valley!")
    rough, full = rough_vectors(parsed), sentence_vectors(parsed)
    assert (rough[:3] @ full[:3].T).argmax(axis=1).tolist() == [0, 1, 2]
    assert not rough[3].any()
    np.testing.assert_allclose(rough[-1], rough[0], atol=1e-6)
    assert rough_vectors(document_set("")).shape == (0, 384)
