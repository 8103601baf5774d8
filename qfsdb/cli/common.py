"""Options and output that commands share."""

import sys
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer
from typer.core import TyperCommand, TyperGroup

from qfsdb.base.messages import for_terminal
from qfsdb.cli.terminal import say

if TYPE_CHECKING:
    from qfsdb.report.table import Table

Format = Annotated[
    Literal["table", "csv", "json", "markdown", "latex", "parquet"],
    typer.Option(help="How to print the rows."),
]
Output = Annotated[
    Path | None, typer.Option("--output", "-o", help="Where to write. [default: standard output]")
]
Collection = Annotated[str | None, typer.Option(metavar="NAME", help="Only this collection.")]
Collections = Annotated[
    list[str] | None, typer.Option(metavar="NAME", help="Only this collection; repeat for more.")
]
RequiredCollection = Annotated[str, typer.Option(metavar="NAME", help="The collection.")]
Experiment = Annotated[str | None, typer.Option(metavar="NAME", help="Only this experiment.")]
Experiments = Annotated[
    list[str] | None, typer.Option(metavar="NAME", help="Only this experiment; repeat for more.")
]
Words = Annotated[int | None, typer.Option(metavar="N", help="The word limit, in place of the collection's.")]
Workers = Annotated[
    int | None, typer.Option(min=1, metavar="N", help="Local worker processes. [default: one a core]")
]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")]


class _Command(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """Refuses a second value for an option that takes one, where the parser would keep the last."""
        _, _, given = self.make_parser(ctx).parse_args(args=list(args))
        for option, times in Counter(given).items():
            if times > 1 and not (option.multiple or getattr(option, "is_flag", False)):
                ctx.fail(f"{option.opts[0]} takes one value here, and was given {times} times")
        return super().parse_args(ctx, args)


class _Commands(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        """Wraps each command's first sentence, where the parser would cut it."""
        with formatter.section("Commands"):
            formatter.write_dl([(name, each.get_short_help_str(200)) for name, each in self.commands.items()])


class _Group(typer.Typer):
    def command(self, *arguments: Any, **options: Any) -> Any:
        return super().command(*arguments, cls=_Command, **options)


def group(description: str) -> typer.Typer:
    # Rich's help and tracebacks are slow to import, and tracebacks with locals could show a password.
    return _Group(
        cls=_Commands,
        help=description,
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
    )


def show(table: "Table", format: str = "table", output: Path | None = None) -> None:
    from qfsdb.report.output import write_bytes, write_text

    if format == "parquet":
        write_bytes(output, [table.to_parquet()])
    else:
        write_text(output, [table.render(format)])
    if format in ("csv", "json", "parquet"):
        for note in table.notes:
            say(note)


def tell(line: str) -> None:
    """A command's outcome, on standard output."""
    say(line, sys.stdout)


def confirm(question: str, yes: bool) -> None:
    if not yes:
        typer.confirm(for_terminal(question), abort=True, err=True)
