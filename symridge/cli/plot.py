"""`symridge plot`."""

import re
from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from symridge.cli.output import NotationOption, protect, show
from symridge.cli.table_options import TableOptions, named_values, with_table_options
from symridge.errors import SymridgeError
lazy from symridge.cli.progress import progress_bar
lazy from symridge.document.text import plain
lazy from symridge.ridge.figures import api
lazy from symridge.ridge.figures.kinds import KINDS, find_kind


@with_table_options
def plot(
    kind: Annotated[
        str | None,
        Argument(metavar="KIND", help="geometry, spectral, path, bias-variance or fit."),
    ] = None,
    table: Annotated[
        Path | None,
        Argument(metavar="[TABLE]", readable=False, help="Default: a small built-in example."),
    ] = None,
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="FILE", readable=False, help="A .pdf, .svg or .png."),
    ] = None,
    list_kinds: Annotated[bool, Option("--list", help="List the kinds.")] = False,
    settings: Annotated[
        list[str] | None,
        Option("--set", metavar="NAME=VALUE", help="For bias-variance, sigma^2 or beta."),
    ] = None,
    grid: Annotated[
        str | None,
        Option(metavar="VALUES", help="For fit, several λ: 0.1,1,10 or LOW:HIGH:COUNT."),
    ] = None,
    notation: NotationOption = None,
    *,
    table_options: TableOptions,
) -> None:
    """Draw a figure of a ridge problem, sized for a slide, and print its caption."""
    if list_kinds:
        width = max(map(len, KINDS))
        show("".join(f"{name:{width}}  {each.summary}\n" for name, each in KINDS.items()))
        return
    if kind is None:
        raise SymridgeError(f"Name a kind of figure: {', '.join(KINDS)}.")
    kind = find_kind(kind).name
    if output is None:
        raise SymridgeError(f"Name the file to write, as in -o {kind}.pdf.")
    api.format_of(output)
    protect(output, table, notation, table_options.penalty)
    if grid is None and _is_list(table_options.lam):
        grid, table_options = table_options.lam, replace(table_options, lam=None)
    defaults = asdict(TableOptions())
    options = {k: value for k, value in asdict(table_options).items() if value != defaults[k]}
    with progress_bar():
        figure = api.plot(
            kind, table_options.problem(table) if table else None, notation=notation, grid=grid,
            values=named_values(settings), **({} if table else options),
        )  # fmt: skip
        figure.save(output)
    show(f"{plain(figure.caption)}\n")


def _is_list(lam: str | None) -> bool:
    """0,5 may be a half, so it is no list."""
    return lam is not None and "," in lam and not re.fullmatch(r"\s*\d+,\d+\s*", lam)
