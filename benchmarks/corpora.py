"""The benchmarks' data, and inputs of the sizes that they need, made from SQuALITY's stories."""

import json
import random
import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise
from pathlib import Path

from qfsdb.corpora.reading import read_corpora
from qfsdb.corpora.values import Reference, Topic
from qfsdb.text.stopwords import STOP_WORDS

ARTICLES = 25
_WORD = re.compile(r"[A-Za-z]{3,}")
_SENTENCE_END = re.compile(r"(?<=[.!?])[\"”]?\s+(?=[\"“]?[A-Z])")
_ENDINGS = ("ed", "ing", "ly", "s", "")


def topics_of(path: Path) -> list[Topic]:
    return [topic for corpus in read_corpora([path]) for topic in corpus.topics]


def judged(data: Path, name: str) -> list[dict]:
    return list(map(json.loads, (data / "judged" / f"{name}.jsonl").read_bytes().splitlines()))


def stories(data: Path, *splits: str) -> list[Topic]:
    """Each story once, with its second question; the first only asks for the plot."""
    paths = (data / "squality" / f"{split}.jsonl" for split in splits)
    return [topic for path in paths for topic in topics_of(path) if topic.id.endswith("-2")]


def retold(topics: Sequence[Topic], times: int) -> list[Topic]:
    """The topics, and copies whose words are swapped among themselves, so that they are not mostly the same text."""

    def retell(topic: Topic, copy: int) -> Topic:
        (story,) = topic.documents
        swaps = _swaps(story.text, copy) if copy else {}

        def swapped(text: str) -> str:
            return _WORD.sub(lambda word: swaps.get(word[0], word[0]), text)

        return Topic(
            f"{topic.id}-{copy}" if copy else topic.id,
            swapped(topic.question),
            (replace(story, text=swapped(story.text)),),
            tuple(Reference(each.author, swapped(each.text)) for each in topic.references),
        )

    return [retell(topic, copy) for copy in range(times) for topic in topics]


def _swaps(text: str, seed: int) -> dict[str, str]:
    """Each content word for one with the same case and ending, which keeps the text's vocabulary and shape."""
    alike = defaultdict(list)
    for word in sorted(set(_WORD.findall(text))):
        if word.lower() not in STOP_WORDS:
            alike[word[0].isupper(), next(filter(word.endswith, _ENDINGS))].append(word)
    chance = random.Random(seed)
    return {old: new for words in alike.values() for old, new in zip(words, chance.sample(words, len(words)))}


def articles(topic: Topic) -> Iterator[list[str]]:
    """The story's paragraphs, cut into as many parts as a DUC topic has documents."""
    paragraphs = topic.documents[0].text.split("\n")
    cuts = sorted({round(len(paragraphs) * part / ARTICLES) for part in range(ARTICLES + 1)})
    return (paragraphs[start:end] for start, end in pairwise(cuts))


def as_duc(topics: Sequence[Topic], folder: Path) -> Path:
    """A download in DUC 2007's layout, with references cut to 250 words."""
    files, entries = {}, []
    for number, topic in enumerate(topics, 1):
        name = f"D{700 + number:04}"
        entries.append(
            f"<topic><num>{name}A</num><title>{topic.question}</title><narr>{topic.question}</narr></topic>"
        )
        for day, paragraphs in enumerate(articles(topic), 1):
            docno = f"{('XIE', 'NYT', 'APW')[day % 3]}200001{day:02}.{number:04}"
            body = "\n".join(f"<P>\n{each.replace('&', '&AMP;')}\n</P>" for each in paragraphs)
            files[f"duc2007_testdocs/main/{name}A/{docno}"] = (
                f"<DOC>\n<DOCNO>{docno}</DOCNO>\n<TEXT>\n{body}\n</TEXT>\n</DOC>"
            )
        for author, reference in zip("ABCD", topic.references):
            files[f"mainEval/ROUGE/models/{name}.M.250.A.{author}"] = "\n".join(
                sentences(" ".join(reference.text.split()[:250]))
            )
    return _written(folder, files | {"duc2007_topics.sgml": "\n".join(entries)})


def long_texts(paragraphs: Sequence[str], total: int, count: int) -> list[str]:
    """`count` texts of about the same length, which hold the paragraphs' first `total` sentences."""
    ends = list(accumulate(len(sentences(each)) for each in paragraphs))
    assert total <= ends[-1], "too few stories"
    cuts = [bisect_right(ends, total * part / count) for part in range(count + 1)]
    return ["\n\n".join(paragraphs[start:end]) for start, end in pairwise(cuts)]


def as_text_files(texts: Sequence[str], folder: Path) -> Path:
    return _written(folder, {f"{number:05}.txt": text for number, text in enumerate(texts)})


def sentences(paragraph: str) -> list[str]:
    return _SENTENCE_END.split(paragraph)


def _written(folder: Path, files: dict[str, str]) -> Path:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(f"{text}\n", encoding="utf-8")
    return folder
