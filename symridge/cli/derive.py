"""`symridge derive`."""

import re
from dataclasses import replace
from typing import Annotated, Any

from typer import Argument, Option
from typer.core import TyperCommand

from symridge.cli.output import (
    FormatOption,
    GivenOption,
    NotationOption,
    OutputOption,
    SlideLinesOption,
    WideOption,
    emit,
    protect,
    show,
)
from symridge.cli.table_options import DataOption, TableOptions, named_values, with_table_options
from symridge.document.formats import slide_format
lazy from symridge.document.combining import combine
lazy from symridge.document.model import Staging
lazy from symridge.ridge import derive as library


class DeriveCommand(TyperCommand):
    """Takes an objective that starts with a minus sign for a formula, and not for an option."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        formulas = [f" {arg}" if re.match(r"-[^-o].*[\^|²]", arg) else arg for arg in args]
        return super().parse_args(ctx, formulas)


@with_table_options
def derive(
    what: Annotated[
        list[str] | None,
        Argument(
            metavar="[TOPIC... | OBJECTIVE]",
            help="Topics, or a quadratic objective in LaTeX.",
            show_default=False,
        ),
    ] = None,
    wrt: Annotated[
        str | None, Option(metavar="SYMBOL", help="The unknown, or several as in w,b.")
    ] = None,
    subject_to: Annotated[
        str | None, Option(metavar="CONSTRAINT", help="One convex quadratic inequality.")
    ] = None,
    given: GivenOption = None,
    detail: Annotated[str, Option(metavar="DEPTH", help="brief, normal or full.")] = "normal",
    notation: NotationOption = None,
    title: Annotated[str | None, Option(metavar="TEXT", help="The document's title.")] = None,
    overlays: Annotated[
        bool, Option("--overlays", help="On slides, reveal a step at a time.")
    ] = False,
    highlight: Annotated[
        bool, Option("--highlight", help="On slides, mark what each line changes.")
    ] = False,
    wide: WideOption = False,
    slide_lines: SlideLinesOption = None,
    figures: Annotated[
        bool, Option("--figures/--no-figures", help="Include the topics' figures.")
    ] = True,
    list_topics: Annotated[bool, Option("--list", help="List the topics.")] = False,
    data: DataOption = None,
    settings: Annotated[
        list[str] | None,
        Option("--set", metavar="NAME=VALUE", help="With --data, the value of another symbol."),
    ] = None,
    loss: Annotated[
        str | None,
        Option(metavar="LATEX", help="For taylor, a smooth loss in coordinates, with --lambda."),
    ] = None,
    digits: Annotated[
        int | None, Option(metavar="N", help="With --loss, the significant digits.")
    ] = None,
    *,
    table_options: TableOptions,
    format: FormatOption = None,
    output: OutputOption = None,
) -> None:
    """Derive a topic or an objective's minimiser, each step checked."""
    if list_topics:
        names = library.topic_names()
        width = max(map(len, names))
        show("".join(f"{name:{width}}  {library.topic(name).__doc__}\n" for name in names))
        return
    path = None if output is None or str(output) == "-" else output
    protect(path, data, notation, table_options.penalty)
    staging = Staging(overlays, highlight, wide, slide_lines)
    format = slide_format(path, format, staging)
    lam = None if loss is None else table_options.lam
    problem = (replace(table_options, lam=None) if lam else table_options).optional_problem(data)
    derivations = [
        library.derive(
            each, wrt, given=given or (), subject_to=subject_to, detail=detail, data=problem,
            values=named_values(settings), loss=loss, lam=lam, digits=digits,
            notation=notation, figures=figures,
        )
        for each in what or [library.DEFAULT_TOPIC]
    ]  # fmt: skip
    document = (combine(*derivations) if derivations[1:] else derivations[0]).document()
    heading = document.title if title is None else (title,)
    emit(replace(document, title=heading, staging=staging), format, output)
