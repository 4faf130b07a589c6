"""The `symridge` command. Commands import what is heavy only when they run."""

import io
import sys
from typing import Annotated
lazy from importlib.metadata import version

import typer

from symridge.cli.check import check
from symridge.cli.derive import DeriveCommand, derive
from symridge.cli.grade import grade
from symridge.cli.homework import homework
from symridge.cli.output import complain
from symridge.cli.plot import plot
from symridge.cli.serve import serve
from symridge.cli.solve import solve
from symridge.errors import SymridgeError

BAD_INPUT = 2

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)

# Commands, in the order that the help lists them: app.command()(name)
app.command(cls=DeriveCommand)(derive)
app.command()(solve)
app.command()(check)
app.command()(plot)
app.command()(homework)
app.command()(grade)
app.command()(serve)


def _show_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"symridge {version('symridge')}")
        raise typer.Exit


@app.callback()
def _symridge(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Derive, prove, solve and check ridge regression, step by step.

    Exit status: 0 fine, 1 a wrong step, 2 bad input, 3 something was left unchecked.
    """


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        app(prog_name="symridge")
    except SymridgeError as error:
        complain(error)
        sys.exit(BAD_INPUT)
