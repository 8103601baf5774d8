"""Other packages' ways to summarize and to answer.

`python -m benchmarks.peers PASSAGES.json QUESTION...` runs `search`, so that it can be timed as a process of its own.
"""

import json
import re
import sys
import time
from collections.abc import Sequence
from pathlib import Path

RERANKED = 48


class _Words:
    """Stands in for sumy's tokenizer, which needs a download from NLTK and is slower."""

    def to_words(self, sentence: str) -> list[str]:
        return re.findall(r"[^\W\d_]+(?:['-][^\W\d_]+)*", sentence)


def lexrank_order(sentences: Sequence[str]) -> list[int]:
    """Best first, by sumy's LexRank with the stemmer and stop words that its documentation shows."""
    from sumy.models.dom import ObjectDocumentModel, Paragraph, Sentence
    from sumy.nlp.stemmers import Stemmer
    from sumy.summarizers.lex_rank import LexRankSummarizer
    from sumy.utils import get_stop_words

    summarizer = LexRankSummarizer(Stemmer("english"))
    summarizer.stop_words = get_stop_words("english")
    order: list[int] = []

    def keep_all(ranked: Sequence) -> Sequence:
        order.extend(each.order for each in ranked)
        return ranked

    summarizer(ObjectDocumentModel([Paragraph([Sentence(each, _Words()) for each in sentences])]), keep_all)
    return order


def search(path: Path, questions: Sequence[str]) -> None:
    """Prints each question's seconds under the usual search with sentence-transformers and our two models.

    It embeds every passage, keeps the vectors on disk, and reranks the nearest.
    """
    import numpy as np
    from sentence_transformers import CrossEncoder, SentenceTransformer

    encoder = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2", device="cpu")
    reranker = CrossEncoder("cross-encoder/ms-marco-MiniLM-L6-v2", device="cpu")
    passages, kept = json.loads(path.read_text()), path.with_suffix(".npy")
    if not kept.exists():
        np.save(kept, encoder.encode(passages))
    vectors = np.load(kept)
    for question in questions:
        started = time.perf_counter()
        nearest = np.argsort(-vectors @ encoder.encode(question))[:RERANKED]
        reranker.predict([(question, passages[at]) for at in nearest])
        print(time.perf_counter() - started)


if __name__ == "__main__":
    search(Path(sys.argv[1]), sys.argv[2:])
