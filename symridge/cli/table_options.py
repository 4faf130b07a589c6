"""The options of every command that takes a table, declared once.

@with_table_options
def derive(..., table_options: TableOptions) -> None:
    problem = table_options.problem(path)
"""

import inspect
from collections.abc import Callable
from dataclasses import asdict, dataclass, fields
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from symridge.errors import SymridgeError
lazy from symridge.ridge.problem import Ridge

_PARAMETER = "table_options"


def _text(flag: str, metavar: str, description: str) -> Any:
    return Option(flag, metavar=metavar, help=description, show_default=False)


DataOption = Annotated[
    Path | None,
    Option("--data", metavar="TABLE", readable=False, help="A table that gives X and y."),
]


@dataclass(frozen=True)
class TableOptions:
    """Each field is an option, and the argument of `Ridge.from_table` with the same name."""

    lam: Annotated[
        str | None,
        _text("--lambda", "VALUE", "λ, such as 2, 0.1 or 1/3. With no budget either, a symbol."),
    ] = None
    budget: Annotated[
        str | None,
        _text(
            "--budget", "S", "Instead of λ, bound the squared norm of the penalized coefficients."
        ),
    ] = None
    target: Annotated[
        str | None, _text("--target", "COLUMN", "The column to predict. Default: y, else the last.")
    ] = None
    features: Annotated[
        str | None, _text("--features", "A,B", "The columns to predict it from. Default: the rest.")
    ] = None
    degree: Annotated[int, _text("--degree", "D", "Use the powers 1 to D of each feature.")] = 1
    intercept: Annotated[
        str | None, _text("--intercept", "KIND", "free (the default), penalized or none.")
    ] = None
    standardize: Annotated[
        bool, Option("--standardize", help="Penalize as if each feature had unit variance.")
    ] = False
    weights: Annotated[
        str | None, _text("--weights", "COLUMN", "The column of sample weights.")
    ] = None
    penalty: Annotated[
        str | None,
        _text("--penalty", "MATRIX", "P in the penalty λθᵀPθ: '2,-1;-1,2', a diagonal, or a file."),
    ] = None
    header: Annotated[
        bool | None,
        Option("--header/--no-header", help="Whether the table has a header, if that is unclear."),
    ] = None
    decimal: Annotated[
        str | None, _text("--decimal", "MARK", "point or comma, if 1,234 could be read either way.")
    ] = None
    sheet: Annotated[str | None, _text("--sheet", "NAME", "The sheet of a workbook.")] = None
    encoding: Annotated[
        str | None, _text("--encoding", "NAME", "For text other than UTF-8, UTF-16 or cp1252.")
    ] = None

    def problem(self, table: Path, convention: str | None = None) -> Ridge:
        return Ridge.from_table(table, convention=convention, **asdict(self))

    def optional_problem(self, table: Path | None) -> Ridge | None:
        """For a command that can do without a table, but then takes none of these options."""
        if table is None and (flags := self._given()):
            raise SymridgeError(f"{flags[0]} describes a table, so it needs --data TABLE.")
        return None if table is None else self.problem(table)

    def _given(self) -> list[str]:
        flags = {"lam": "lambda"}
        changed = (field for field in fields(self) if getattr(self, field.name) != field.default)
        return [f"--{flags.get(field.name, field.name)}" for field in changed]


def named_values(settings: list[str] | None) -> dict[str, str]:
    pairs = [setting.partition("=") for setting in settings or ()]
    if not all(name and value for name, _, value in pairs):
        raise SymridgeError("--set takes NAME=VALUE, such as sigma^2=4 or beta=1,0.")
    return {name: value for name, _, value in pairs}


def with_table_options(command: Callable[..., None]) -> Callable[..., None]:
    """Show Typer the fields of TableOptions in place of the command's `table_options`."""
    options = inspect.signature(TableOptions).parameters

    @wraps(command)
    def run(**arguments: Any) -> None:
        chosen = TableOptions(**{name: arguments.pop(name) for name in options})
        command(**arguments, **{_PARAMETER: chosen})

    parameters = [
        parameter.replace(kind=inspect.Parameter.KEYWORD_ONLY)
        for own in inspect.signature(command).parameters.values()
        for parameter in (options.values() if own.name == _PARAMETER else [own])
    ]
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run
