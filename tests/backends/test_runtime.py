import os
import subprocess
import sys

import numpy as np

from qfsdb.backends.encoder import encode
from qfsdb.backends.reader import read
from qfsdb.backends.reranker import rerank
from qfsdb.backends.runtime import using_threads

QUESTION = "Why was the pier closed?"
TEXTS = [
    "The pier was closed because its piles had rotted.",
    "The pier, which opened in 1890, is the longest on this coast and has a theatre at its end.",
    "She bought a violin.",
]
# As sentence-transformers gives them, in float32.
LOGITS = [9.82, -0.21, -10.86]
COSINES = [0.745, 0.586, 0.073]
# From transformers' logits in float32, for the texts as one passage, the last first.
ODDS = [-1.79, 0.75, 7.91]


def test_the_networks_agree_with_the_published_models():
    np.testing.assert_allclose(rerank(QUESTION, TEXTS), LOGITS, atol=0.5)
    np.testing.assert_allclose(encode(TEXTS, 64) @ encode([QUESTION], 64)[0], COSINES, atol=0.02)
    np.testing.assert_allclose(read(QUESTION, [TEXTS[::-1]])[0], ODDS, atol=0.5)


def test_a_score_depends_on_neither_its_batch_nor_the_threads():
    texts = [f"{TEXTS[number % 3]} {'Indeed. ' * (number // 3)}" for number in range(30)]
    together = rerank(QUESTION, texts)
    np.testing.assert_allclose(together, [rerank(QUESTION, [text])[0] for text in texts], atol=0.25)
    with using_threads(2):
        assert rerank(QUESTION, texts).tolist() == together.tolist()


def test_odd_texts_get_a_score():
    question, texts = "why " * 900, ["", "[SEP] [PAD] </s>", "word " * 100_000, "洪水"]
    for scores in (rerank(question, texts), *read(question, [texts])):
        assert scores.shape == (4,)
        assert np.isfinite(scores).all()


def test_running_a_model_leaves_no_device_id_and_needs_no_torch(tmp_path):
    from qfsdb.resources import cache_folder

    kept = {name: value for name, value in os.environ.items() if not name.startswith(("ORT_", "XDG_"))}
    code = "import sys, qfsdb.backends.reranker as r; r.rerank('a', ['b']); assert 'torch' not in sys.modules"
    environment = kept | {"HOME": str(tmp_path), "QFSDB_CACHE": str(cache_folder())}
    subprocess.run([sys.executable, "-c", code], env=environment, check=True)
    assert list(tmp_path.iterdir()) == []
