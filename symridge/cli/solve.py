"""`symridge solve`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from symridge.cli.output import (
    FormatOption,
    NotationOption,
    OutputOption,
    SlideLinesOption,
    WideOption,
    emit,
    protect,
)
from symridge.cli.progress import progress_bar
from symridge.cli.table_options import TableOptions, with_table_options
lazy from symridge.document.model import Staging


@with_table_options
def solve(
    table: Annotated[
        Path, Argument(metavar="TABLE", readable=False, help="A CSV, TSV, text or xlsx file.")
    ],
    table_options: TableOptions,
    digits: Annotated[
        int, Option("--digits", metavar="N", help="Significant digits of the decimals.")
    ] = 15,
    convention: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="Read λ as sklearn, glmnet, lm.ridge, statsmodels or pytorch does.",
        ),
    ] = None,
    show: Annotated[
        list[str] | None,
        Option(
            metavar="STATISTIC,...",
            help="fitted, residuals, rss, norm, budget, df, loo, gcv, best-loo, best-gcv, or all.",
        ),
    ] = None,
    grid: Annotated[
        str | None,
        Option(
            metavar="VALUES",
            help="The λ that best-loo and best-gcv try: 0.1,1,10 or LOW:HIGH:COUNT.",
        ),
    ] = None,
    notation: NotationOption = None,
    wide: WideOption = False,
    slide_lines: SlideLinesOption = None,
    format: FormatOption = None,
    output: OutputOption = None,
) -> None:
    """Solve ridge regression on a table exactly, and cross-check the answer."""
    protect(output, table, notation, table_options.penalty)
    with progress_bar():
        problem = table_options.problem(table, convention)
        solution = problem.solve(digits, ",".join(show) if show else (), grid).checked()
        solution = solution if notation is None else solution.written_in(notation)
        document = replace(solution.document(), staging=Staging(wide=wide, lines=slide_lines))
        if format == "json" or (format is None and output and output.suffix.lower() == ".json"):
            data = document.data()  # The whole fractions can take longer than the solving.
            document = replace(document, data=lambda: data)
    emit(document, format, output)
