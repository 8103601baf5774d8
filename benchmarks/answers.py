"""How many key facts `summarize` finds in real documents, and whether it declines when it should.

A file of questions names Debian packages, which are unpacked in the temporary folder, and gives each question
the strings that a good answer would quote. A question without any has no answer in its pile.
"""

import argparse
import gzip
import json
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean

import qfsdb
from qfsdb.report.answers import render_answers
from qfsdb.text.parsed import count_words, cut
from qfsdb.text.passages import words_of

EARLY_WORDS = 60


def unpacked(package: str, paths: list[str], folder: Path) -> Path:
    if not folder.exists():
        with tempfile.TemporaryDirectory() as scratch:
            subprocess.run(["apt-get", "download", "-qq", package], cwd=scratch, check=True)
            subprocess.run(["dpkg", "-x", *Path(scratch).glob("*.deb"), scratch], check=True)
            found = [path for pattern in paths for path in Path(scratch).glob(pattern)]
            folder.mkdir(parents=True)
            for path in found:
                with (gzip.open if path.suffix == ".gz" else open)(path, "rb") as file:
                    (folder / path.name.removesuffix(".gz")).write_bytes(file.read())
    return folder


def piles_in(file: Path) -> Iterator[tuple[Path, list[dict]]]:
    """Each pile's folder, and its questions."""
    given = json.loads(file.read_text())
    for name, source in given["piles"].items():
        folder = unpacked(**source, folder=Path(tempfile.gettempdir(), "qfsdb-piles", name))
        yield folder, [each for each in given["questions"] if each["pile"] == name]


def share_held(keys: list[str], text: str) -> float:
    said = " ".join(words_of(text))
    return fmean(" ".join(words_of(key)) in said for key in keys)


def print_figures(file: Path, show: bool) -> None:
    results = []
    for folder, asked in piles_in(file):
        answers = qfsdb.summarize_many(folder, [each["question"] for each in asked])
        results += zip((each["keys"] for each in asked), answers)
        if show:
            print(render_answers(answers, "text", as_list=True))
    answerable = [(keys, answer) for keys, answer in results if keys]
    figures = {
        "facts": (share_held(keys, answer.text) for keys, answer in answerable),
        "early": (share_held(keys, cut(answer.text, EARLY_WORDS)) > 0 for keys, answer in answerable),
        "rightly declined": (not answer.answered for keys, answer in results if not keys),
        "wrongly declined": (not answer.answered for _, answer in answerable),
        "words": (count_words(answer.text) for _, answer in answerable),
    }
    print(f"{file.name}:", ", ".join(f"{name} {fmean(values):.2f}" for name, values in figures.items()))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("questions", type=Path, nargs="+")
    parser.add_argument("--show", action="store_true", help="print the answers too")
    arguments = parser.parse_args()
    for each in arguments.questions:
        print_figures(each, arguments.show)
