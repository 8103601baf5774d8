"""`sql`, `results`, `compare`, `diff` and `correlate`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from qfsdb.cli.common import Collection, Collections, Experiments, Format, Output, show

_MEASURES = "A metric, METRIC:STATISTIC, a rating criterion, or words"

Metrics = Annotated[list[str] | None, typer.Option(metavar="NAME", help=f"{_MEASURES}; repeat for more.")]
Statistic = Annotated[
    str | None,
    typer.Option(
        metavar="NAME", help="The part of the metric to use. [default: f1, else value, else its first]"
    ),
]
By = Annotated[
    str | None,
    typer.Option(metavar="KEY", help="A column for each value of this key of the topics' metadata."),
]
PoolSeeds = Annotated[
    bool, typer.Option("--pool-seeds", help="Average the runs that differ only in their seed.")
]
Seed = Annotated[int, typer.Option(min=0, metavar="N", help="Seeds the resampling.")]


def sql(
    query: Annotated[str | None, typer.Argument(help="One statement. Without it, psql opens.")] = None,
    format: Format = "table",
    write: Annotated[bool, typer.Option("--write", help="Allow changes to the database.")] = False,
    output: Output = None,
) -> None:
    """Run a read-only query.

    Example: qfsdb sql "select system, recall from results where metric = 'rouge-2'"
    """
    import qfsdb

    if query is not None:
        show(qfsdb.query(query, write=write), format, output)
        return

    from qfsdb.store.database import Database
    from qfsdb.store.programs import psql

    Database().open().close()  # so that psql finds the views
    raise typer.Exit(1 if psql(Database().url, read_only=not write) else 0)


def results(
    collection: Collections = None,
    experiment: Experiments = None,
    metric: Metrics = None,
    statistic: Statistic = None,
    by: By = None,
    pool_seeds: PoolSeeds = False,
    format: Format = "table",
    output: Output = None,
) -> None:
    """Print each system's mean scores: by default ROUGE-2, SU4 and 1, content and support.

    Example: qfsdb results --collection a --collection b --metric content --format latex
    """
    import qfsdb

    table = qfsdb.results(
        collection=collection,
        experiment=experiment,
        metric=metric,
        statistic=statistic,
        by=by,
        pool_seeds=pool_seeds,
    )
    show(table, format, output)


def compare(
    systems: Annotated[
        list[str] | None,
        typer.Argument(
            help="SYSTEM or EXPERIMENT/SYSTEM; the first is the baseline. [default: all real systems]"
        ),
    ] = None,
    collection: Collections = None,
    experiment: Experiments = None,
    metric: Metrics = None,
    statistic: Statistic = None,
    by: By = None,
    pool_seeds: PoolSeeds = False,
    baseline: Annotated[
        str | None, typer.Option(metavar="SYSTEM", help="Test the others against this one.")
    ] = None,
    missing: Annotated[
        Literal["drop", "zero"],
        typer.Option(help="Drop the topics that any system lacks, or count them as 0."),
    ] = "drop",
    seed: Seed = 0,
    format: Format = "table",
    output: Output = None,
) -> None:
    """Test whether systems really differ: means with intervals, and paired randomization tests.

    Example: qfsdb compare lead coverage --format latex
    """
    import qfsdb

    table = qfsdb.compare(
        systems or (),
        collection=collection,
        experiment=experiment,
        metric=metric,
        statistic=statistic,
        by=by,
        pool_seeds=pool_seeds,
        baseline=baseline,
        missing=missing,
        seed=seed,
    )
    show(table, format, output)


def diff(
    first: str,
    second: str,
    collection: Collection = None,
    experiment: Experiments = None,
    metric: Annotated[
        str | None, typer.Option(metavar="NAME", help=f"{_MEASURES}. [default: rouge-2]")
    ] = None,
    statistic: Statistic = None,
    topics: Annotated[int, typer.Option(min=1, metavar="N", help="How many topics to show.")] = 5,
    format: Format = "table",
    output: Output = None,
) -> None:
    """Show the topics where two systems differ most, side by side, with the units that only one has.

    Example: qfsdb diff coverage lead --metric content
    """
    import qfsdb

    table = qfsdb.diff(
        first,
        second,
        collection=collection,
        experiment=experiment,
        metric=metric,
        statistic=statistic,
        topics=topics,
    )
    show(table, format, output)


def correlate(
    collection: Collection = None,
    experiment: Experiments = None,
    metric: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Repeat for more; the others are tested against the first."),
    ] = None,
    criterion: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="What people rated; repeat for more. [default: all]"),
    ] = None,
    statistic: Statistic = None,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also draw it, as .svg, .pdf or .png.")
    ] = None,
    seed: Seed = 0,
    format: Format = "table",
    output: Output = None,
) -> None:
    """Say how far metrics agree with people's ratings, and people with each other.

    Example: qfsdb correlate --collection duc2007 --metric rouge-2 --metric content --plot agreement.pdf
    """
    import qfsdb

    table = qfsdb.correlate(
        collection=collection,
        experiment=experiment,
        metric=metric,
        criterion=criterion,
        statistic=statistic,
        plot=plot,
        seed=seed,
    )
    show(table, format, output)
