"""`import`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from qfsdb.cli.common import RequiredCollection, Words, group, tell
from qfsdb.cli.ingest import Map
from qfsdb.cli.jobs import finish
from qfsdb.cli.terminal import say

if TYPE_CHECKING:
    from qfsdb.corpora.columns import Columns

import_app = group("Bring in other systems' summaries and scores, and human judgements.")

Files = Annotated[list[Path], typer.Argument(help="Files, folders or archives.")]


def _outcome(lines: list[str]) -> None:
    *notes, closing = lines
    for note in notes:
        say(note)
    tell(closing)


def _columns(pairs: list[str] | None) -> "Columns":
    from qfsdb.corpora.columns import parse_map

    return parse_map(pairs or ())


@import_app.command()
def summaries(
    file: Annotated[Path, typer.Argument(help="A table of topic and summary, or NIST's peers folder.")],
    collection: RequiredCollection,
    system: Annotated[
        str | None, typer.Option(metavar="NAME", help="Its name, unless the files give it.")
    ] = None,
    words: Words = None,
    replace: Annotated[bool, typer.Option("--replace", help="Change or drop its stored summaries.")] = False,
    pairs: Map = None,
) -> None:
    """Score summaries made elsewhere, in the experiment `imported`.

    Example: qfsdb import summaries mine.jsonl --collection duc2007 --system mine
    """
    import qfsdb

    report = qfsdb.import_summaries(
        file, collection=collection, system=system, words=words, replace=replace, columns=_columns(pairs)
    )
    for note in report.notes:
        say(note)
    finish(report)


@import_app.command()
def scores(
    paths: Files,
    collection: RequiredCollection,
    pairs: Map = None,
    lower_is_better: Annotated[
        list[str] | None,
        typer.Option(metavar="METRIC", help="Rank this metric lowest first; repeat for more."),
    ] = None,
    higher_is_better: Annotated[
        list[str] | None, typer.Option(metavar="METRIC", help="Undo an earlier --lower-is-better.")
    ] = None,
) -> None:
    """Store scores computed elsewhere: a table of topic, system, metric and value."""
    import qfsdb

    directions = dict.fromkeys(higher_is_better or (), True) | dict.fromkeys(lower_is_better or (), False)
    _outcome(
        qfsdb.import_scores(
            paths, collection=collection, columns=_columns(pairs), higher_is_better=directions
        )
    )


@import_app.command()
def ratings(paths: Files, collection: RequiredCollection, pairs: Map = None) -> None:
    """Store ratings: NIST's tables, or a table of topic, system, criterion, rating and perhaps rater."""
    import qfsdb

    _outcome(qfsdb.import_ratings(paths, collection=collection, columns=_columns(pairs)))


@import_app.command()
def pyramids(paths: Files, collection: RequiredCollection) -> None:
    """Store pyramids (.pyr), and score the annotated summaries (.pan)."""
    import qfsdb

    _outcome(qfsdb.import_pyramids(paths, collection=collection))


@import_app.command()
def bundle(
    file: Annotated[Path, typer.Argument(help="What `qfsdb export bundle` wrote.")],
    name: Annotated[
        str | None, typer.Option("--as", metavar="NAME", help="Call its experiments NAME-EXPERIMENT.")
    ] = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Let its runs take the names of stored ones.")
    ] = False,
) -> None:
    """Store someone's scores and ratings, to compare and correlate them without the corpus."""
    import qfsdb

    _outcome(qfsdb.import_bundle(file, name=name, replace=replace))
