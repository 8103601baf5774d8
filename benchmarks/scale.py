"""Ten times the sentences, files, systems or topics, beside the usual number."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks import corpora, lookups
from benchmarks.harness import Row, Target
from benchmarks.setting import TRAINING_TOPICS, Setting
from benchmarks.workbench import Timed, workbench

GROWTH = Target(times=12, gigabytes=2)
SENTENCES = 2_000
FILES = 300
MORE_SYSTEMS = 81
_SYSTEMS = """
[[systems]]
summarizer = "random"
parameters = {{ seed = {seeds} }}
"""
_SYSTEM_COUNT = "select count(distinct system) from results"


def grown(work: str, large: Timed, usual: str, small: Timed) -> Row:
    return Row(work, large.seconds, usual, small.seconds, GROWTH, large.megabytes)


def sentence_rows(setting: Setting) -> Iterator[Row]:
    """In 5 files and in 50. No text is in both sizes, and the models are fitted beforehand."""
    count = SENTENCES // setting.shrink
    parts = _two_sizes(setting, "sentences", corpora.long_texts(_unseen_paragraphs(setting), 11 * count, 55))
    small, large = (_default_on(setting, folder) for folder in parts)
    work = f"`ingest` and `jobs run`, one topic of {10 * count:,} sentences"
    yield grown(work, large, f"{count:,} sentences", small)


def file_rows(setting: Setting) -> Iterator[Row]:
    """A file holds one paragraph, so that what each file costs is not hidden by its text."""
    count = FILES // setting.shrink
    parts = _two_sizes(setting, "files", _unseen_paragraphs(setting)[::-1][: 11 * count])
    small, large = (_default_on(setting, folder) for folder in parts)
    size = f"{10 * count:,} files of a paragraph"
    yield grown(f"`ingest` and `jobs run`, one topic of {size}", large, f"{count:,} files", small)

    def summarize(folder: Path) -> Timed:
        with workbench(setting.ours) as bench:
            return bench("summarize", folder, "-q", setting.stories[0].question)

    small, large = map(summarize, parts)
    yield grown(f"`summarize`, {size}", large, f"{count:,} files", small)


def system_rows(setting: Setting) -> Iterator[Row]:
    """Adds seeds of `random` to the default experiment's database, where only summaries and scores are left to do."""
    bench, before = setting.usual.bench, setting.usual_lookups
    usual = bench.query(_SYSTEM_COUNT)[0]["count"]

    def run(name: str, seeds: range) -> Timed:
        (path := bench.folder / f"{name}.toml").write_text(_SYSTEMS.format(seeds=list(seeds)))
        return bench("jobs", "run", path)

    few = MORE_SYSTEMS // 10
    small = run("few", range(1000, 1000 + few))
    bench("delete", "experiment", "few", "--yes")
    large = run("many", range(1, 1 + MORE_SYSTEMS))
    yield grown(
        f"`jobs run`, {MORE_SYSTEMS} more systems on {len(setting.topics)} topics",
        large,
        f"{few} more",
        small,
    )
    size = f"{usual + MORE_SYSTEMS} systems"
    yield from _lookup_rows(size, lookups.measure(bench), f"{usual} systems", before)


def topic_rows(setting: Setting) -> Iterator[Row]:
    usual, before = setting.usual, setting.usual_lookups
    topics = corpora.retold(setting.topics, 10)
    large = setting.default_run(setting.ours, topics)
    size, usual_size = f"{len(topics)} topics", f"{len(setting.topics)} topics"
    work = f"`ingest` and `jobs run`, {size}, {large.documents:,} documents"
    yield grown(work, large.taken, usual_size, usual.taken)
    after = lookups.measure(large.bench)
    yield from _lookup_rows(size, after, usual_size, before)
    page = max(after.pages, key=after.pages.__getitem__)
    work = f"The slowest page of `serve` (`{page}`), {size}"
    yield Row(work, after.pages[page], "`qfsdb results`", after.results, Target(times=1))


def _lookup_rows(size: str, after: lookups.Times, usual: str, before: lookups.Times) -> Iterator[Row]:
    for kind, many, few in (
        ("commands that read results", after.commands, before.commands),
        ("views, each read for one topic in Python", after.views, before.views),
        ("pages of `serve`", after.pages, before.pages),
    ):
        name = max((many[each] / few[each], each) for each in many)[1]
        work = f"Of {len(many)} {kind}, `{name}` grows most; {size}"
        if many is after.commands:
            yield Row(work, many[name], usual, few[name], GROWTH, after.megabytes)
        else:
            yield Row(work, many[name], usual, few[name], Target(times=GROWTH.times))


def _unseen_paragraphs(setting: Setting) -> list[str]:
    topics = corpora.retold(setting.stories[:-TRAINING_TOPICS], 2)
    return list(dict.fromkeys(each for topic in topics for each in topic.documents[0].text.split("\n")))


def _two_sizes(setting: Setting, name: str, texts: Sequence[str]) -> list[Path]:
    """A folder with every eleventh text, and one with the others."""
    shares = {"few": texts[::11], "many": [text for at, text in enumerate(texts) if at % 11]}
    return [
        corpora.as_text_files(share, setting.trained.folder / f"{size}-{name}")
        for size, share in shares.items()
    ]


def _default_on(setting: Setting, folder: Path) -> Timed:
    bench = setting.trained
    (asked := bench.folder / "questions.txt").write_text(setting.stories[0].question)
    ingest = bench("ingest", folder, "--questions", asked)
    return ingest + bench("jobs", "run", "--train", "training", "--test", folder.name)
