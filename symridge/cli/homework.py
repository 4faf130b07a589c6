"""`symridge homework`."""

from pathlib import Path
from typing import Annotated
lazy from textwrap import fill

from typer import Argument, Option

from symridge.cli.output import NotationOption, show
from symridge.cli.progress import progress_bar
from symridge.errors import SymridgeError
lazy from symridge.homework import api
lazy from symridge.homework.questions import question_type, type_names
lazy from symridge.homework.spec import shown
lazy from symridge.workers import cores


def homework(
    spec: Annotated[
        Path | None,
        Argument(
            metavar="[SPEC.toml]",
            readable=False,
            help="A file with the title, the questions and their points.",
            show_default=False,
        ),
    ] = None,
    questions: Annotated[
        list[str] | None,
        Option(metavar="TYPE,...", help="In place of a file, such as by-hand:rows=3,kkt."),
    ] = None,
    list_types: Annotated[bool, Option("--list", help="List the question types.")] = False,
    variants: Annotated[
        int | None, Option(metavar="N", help="The number of different sheets.")
    ] = None,
    roster: Annotated[
        Path | None,
        Option(metavar="TABLE", readable=False, help="A sheet for each student in this table."),
    ] = None,
    id_column: Annotated[
        str | None, Option(metavar="COLUMN", help="The roster's column of ids.")
    ] = None,
    encoding: Annotated[
        str | None, Option(metavar="NAME", help="The roster's encoding, if it is misread.")
    ] = None,
    seed: Annotated[
        str | None, Option(metavar="S", help="By default the folder's own, or a new secret one.")
    ] = None,
    title: Annotated[str | None, Option(metavar="TEXT", help="The title of each sheet.")] = None,
    notation: NotationOption = None,
    format: Annotated[
        list[str] | None,
        Option(metavar="NAME,...", help="latex (the default), markdown, html or pdf."),
    ] = None,
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="DIR", readable=False, help="The folder to write to."),
    ] = None,
    force: Annotated[
        bool, Option("--force", help="Replace the homework that is in the folder.")
    ] = False,
) -> None:
    """Set a different checked sheet for each student, with solutions."""
    if list_types:
        show(_types())
        return
    if output is None:
        raise SymridgeError("Name the folder for the homework with -o DIR.")
    with progress_bar():
        done = api.homework(
            spec, output=output, questions=",".join(questions) if questions else None,
            variants=variants, roster=roster, id_column=id_column, encoding=encoding, seed=seed,
            format=",".join(format) if format else None, title=title, notation=notation,
            force=force, jobs=cores(),
        )  # fmt: skip
    show(f"{done}\n")


def _types() -> str:
    width, lines = max(map(len, type_names())) + 2, []
    for name in type_names():
        kind = question_type(name)
        options = (f"{key} = {', '.join(map(shown, each))}" for key, each in kind.OPTIONS.items())
        for head, text in (name, str(kind.__doc__)), *(("", f"  {option}") for option in options):
            hanging = " " * (width + 4 * (not head))
            lines.append(
                fill(
                    f"{head:{width}}{text}", 100, subsequent_indent=hanging, break_on_hyphens=False
                )
            )
    return "\n".join([*lines, "", "Each option's default comes first.", ""])
