"""The peers that whole commands are timed against, each as a process of its own.

python -m benchmarks.peers stock-parse PARAGRAPHS.json
python -m benchmarks.peers lexrank FOLDER
"""

import json
import re
import sys
from collections.abc import Sequence
from pathlib import Path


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


def _stock_parse(paragraphs: Path) -> None:
    import spacy

    from qfsdb import resources

    nlp = spacy.load(resources.spacy_model())
    print(sum(map(len, nlp.pipe(json.loads(paragraphs.read_text())))))


def _lexrank(folder: Path) -> None:
    from benchmarks.corpora import sentences

    paragraphs = (each for path in sorted(folder.iterdir()) for each in path.read_text().split("\n\n"))
    found = [each for paragraph in paragraphs for each in sentences(paragraph)]
    print("\n".join(found[index] for index in lexrank_order(found)[:12]))


if __name__ == "__main__":
    {"stock-parse": _stock_parse, "lexrank": _lexrank}[sys.argv[1]](Path(sys.argv[2]))
