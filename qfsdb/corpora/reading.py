"""From the paths that a user names to corpora: recognizes each format and names each corpus."""

from pathlib import Path

from qfsdb.base.errors import InputError, UsageError
from qfsdb.base.messages import listed
from qfsdb.corpora import duc, folders, table_corpora, tables
from qfsdb.corpora.building import CorpusBuilder
from qfsdb.corpora.columns import Columns
from qfsdb.corpora.naming import bare_name, name_for_files, name_for_folder
from qfsdb.corpora.tables import Source
from qfsdb.corpora.values import Corpus
from qfsdb.documents.cleaning import one_line, quoted
from qfsdb.documents.file import File
from qfsdb.documents.sources import Sources

FORMATS = ("duc", "jsonl", "table", "squality", "qmsum", "scrolls", "folder", "files")

_NOT_TABLES = ("duc", "folder", "files")


def read_corpora(
    source: Source,
    *,
    format: str | None = None,
    name: str | None = None,
    questions: Path | None = None,
    columns: Columns | None = None,
) -> list[Corpus]:
    """A corpus for each DUC year, table, or folder of meetings or topics; with `name`, all as one."""
    _check_call(format, name, questions, columns)
    paths = tables.paths_in(source)
    if paths is None:
        return [_from_memory(source, format, name, questions, columns)]
    if not paths:
        raise UsageError("name at least one file or folder")
    paths = list({path.absolute(): path for path in paths}.values())
    with Sources() as sources:
        if questions is None:
            listings = table_corpora.shards_together({path: sources.files(path) for path in paths})
            corpora = _recognize(listings, format or ("table" if columns else None), columns)
        else:
            corpora = [folders.ask_of_files(name_for_files(paths, questions), paths, questions)]
    if name is not None:
        return [_pool(corpora, one_line(name)).build()]
    named: dict[str, CorpusBuilder] = {}
    for corpus in corpora:
        if (first := named.setdefault(corpus.name, corpus)) is not corpus:
            raise InputError(
                f"{first.where} and {corpus.where} would both be named {corpus.name}; "
                "ingest them one at a time with --name, or give one --name to pool them"
            )
    return [corpus.build() for corpus in corpora]


def _check_call(
    format: str | None, name: str | None, questions: Path | None, columns: Columns | None
) -> None:
    if columns and (questions is not None or format not in (None, "jsonl", "table")):
        raise UsageError("--map goes with a table of topics, and with no other format")
    if format is not None and format not in FORMATS:
        raise UsageError(f"there is no format {quoted(format)}; choose from {', '.join(FORMATS)}")
    if name is not None and not one_line(name):
        raise UsageError("the collection's name is blank")
    if questions is not None and format not in (None, "files"):
        raise UsageError(f"--questions goes with documents of your own; the format {format} has its own")
    if questions is None and format == "files":
        raise UsageError("the format files needs --questions FILE, with a question a line")


def _from_memory(
    source: Source, format: str | None, name: str | None, questions: Path | None, columns: Columns | None
) -> Corpus:
    if questions is not None or format in _NOT_TABLES:
        raise UsageError(f"the format {format or 'files'} is read from files, not from a table in memory")
    if name is None:
        raise UsageError('a table in memory needs a name for its collection: pass name="..."')
    return table_corpora.from_memory(source, one_line(name), format, columns).build()


def _recognize(
    listings: dict[Path, list[File]], format: str | None, columns: Columns | None
) -> list[CorpusBuilder]:
    corpora: list[CorpusBuilder] = []
    downloads: dict[Path, duc.Download] = {}
    unknown: list[Path] = []
    for path, files in listings.items():
        if format in (None, "folder") and (topics := folders.find_topics(files)):
            corpora.append(folders.read_topics(name_for_folder(path), one_line(str(path)), topics))
        elif format in (None, "duc") and ((download := duc.find_parts(files)).found or format):
            downloads[path] = download
        elif format != "folder" and (
            found := table_corpora.from_files(files, format, columns, len(listings) == 1)
        ):
            corpora += found
        else:
            unknown.append(path)
    if downloads:
        corpora = _read_duc(downloads, listings) + corpora
    # A pattern like duc2007/* also names the pyramids and the update task.
    if unknown and not corpora:
        raise _not_a_corpus(unknown[0], format)
    corpora[0].skipped += [f"{one_line(str(path))}: holds no corpus" for path in unknown]
    return corpora


def _not_a_corpus(path: Path, format: str | None) -> InputError:
    return InputError(
        f"{one_line(str(path))}: found no {format or 'known'} corpus in it. A corpus is a DUC download, "
        "a table (JSON Lines, CSV, TSV, Parquet, Arrow), or a folder with a question.txt for each topic; "
        "for documents of your own, add --questions FILE"
    )


def _read_duc(downloads: dict[Path, duc.Download], listings: dict[Path, list[File]]) -> list[CorpusBuilder]:
    if not all(download.stands_alone for download in downloads.values()):
        together = duc.find_parts([file for path in downloads for file in listings[path]])
        return duc.read_years(together, listed([one_line(str(path)) for path in downloads]))
    corpora = []
    for path, download in downloads.items():
        years = duc.read_years(download, one_line(str(path)))
        if len(years) == 1:
            years[0].name = bare_name(path) or years[0].name
        corpora += years
    return corpora


def _pool(corpora: list[CorpusBuilder], name: str) -> CorpusBuilder:
    pooled, *others = corpora
    pooled.name = name
    for other in others:
        pooled.absorb(other)
    if any(other.words != pooled.words for other in others):
        pooled.notes.append(f"the pooled corpora have different word limits; the first is {pooled.words}")
    return pooled
