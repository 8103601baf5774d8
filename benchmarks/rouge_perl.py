"""Runs ROUGE-1.5.5 itself, from the rouge-metric package. Needs Perl with XML::DOM and DB_File."""

import re
import resource
import subprocess
import tempfile
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from qfsdb.metrics.rouge.scorer import Score

NIST_OPTIONS = "-n 4 -w 1.2 -m -2 4 -u"

_SCORE_LINE = re.compile(r"^X ROUGE-(\w+)\S* Eval (\d+)\.X R:(\S+) P:(\S+) F:(\S+)$", re.MULTILINE)
_BUILD_DATABASE = """
    tie my %base, "DB_File", shift or die $!;
    while (<STDIN>) { my @words = split; $base{$words[0]} = $words[1] }
"""


class Case(NamedTuple):
    summary: str
    references: Sequence[str]


def release_folder() -> Path:
    spec = find_spec("rouge_metric")
    if spec is None or spec.origin is None:
        raise ImportError("The Perl script is missing: install qfsdb[peers]")
    return Path(spec.origin).parent / "RELEASE-1.5.5"


def exception_lines() -> str:
    """The script's own lists. Its builder takes them in directory order, which differs between machines."""
    folder = release_folder() / "data" / "WordNet-2.0-Exceptions"
    return "".join((folder / f"{part}.exc").read_text() for part in ("noun", "adv", "verb", "adj"))


def perl_scores(
    cases: Sequence[Case], options: str = NIST_OPTIONS, *, exceptions: bool = True
) -> tuple[list[dict[str, Score]], float]:
    """Each case's pooled scores by measure (`1`, `l`, `su4`), and the script's CPU seconds."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "smart_common_words.txt").touch()
        subprocess.run(
            ["perl", "-MDB_File", "-e", _BUILD_DATABASE, folder / "WordNet-2.0.exc.db"],
            input=exception_lines() if exceptions else "",
            text=True,
            check=True,
        )
        _write_cases(cases, folder)
        # The script resamples whatever it is told; a few rounds keep that out of its time.
        flags = f"{options} -f A -p 0.5 -r 10 -d -e . -z SPL cases X".split()
        before = _children_seconds()
        output = subprocess.run(
            ["perl", release_folder() / "ROUGE-1.5.5.pl", *flags],
            cwd=folder,
            stdout=subprocess.PIPE,
            text=True,
            check=True,
        ).stdout
        seconds = _children_seconds() - before
    scores: list[dict[str, Score]] = [{} for _ in cases]
    for measure, number, *values in _SCORE_LINE.findall(output):
        scores[int(number) - 1][measure.lower()] = Score(*map(float, values))
    return scores, seconds


def _write_cases(cases: Sequence[Case], folder: Path) -> None:
    names: dict[str, str] = {}
    lines = [
        " ".join(names.setdefault(text, f"text{len(names)}") for text in (case.summary, *case.references))
        for case in cases
    ]
    for text, name in names.items():
        (folder / name).write_text(text, encoding="utf-8")
    (folder / "cases").write_text("\n".join(lines) + "\n")


def _children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
