"""The numbers, matrices and grids that a user gives as options, read exactly."""

import re
from fractions import Fraction
from os import PathLike
from os.path import isfile
from pathlib import Path
from typing import Any

import numpy as np
from flint import fmpq, fmpq_mat
lazy from mpmath import MPContext

from symridge.errors import LimitError, SymridgeError
from symridge.limits import MAX_GRID_POINTS
from symridge.numeric.values import to_fmpq
from symridge.tables.arrays import exact_columns, exact_number
from symridge.tables.cells import CellError, quoted
from symridge.tables.columns import Columns
from symridge.tables.table import read_table

_LATEX_FRACTION = re.compile(r"\\[dt]?frac\s*(?:\{([^{}]*)\}|(\d))\s*(?:\{([^{}]*)\}|(\d))")
_LATEX_POWER = re.compile(r"(?:(?<=\d)\s*(?:\\times|\\cdot|[*×])\s*|^)10\^\{?([-+]?\d+)\}?$")
_LATEX_MATRIX = re.compile(r"\\(?:begin|end)\{[bp]?matrix\}")
_ROW_BREAK = re.compile(r";|\\\\|\n|\]\s*,?\s*\[")
_GRID_DIGITS = 3


def _plain(text: str) -> str:
    r"""Text with \frac{1}{3} as 1/3, and 2 \times 10^{-3} as 2e-3."""
    text = _LATEX_FRACTION.sub(lambda m: f"{m[1] or m[2]}/{m[3] or m[4]}", text.strip("$ "))
    return _LATEX_POWER.sub(lambda m: f"{'' if m.start() else 1}e{m[1]}", text)


def nonnegative(value: Any, what: str) -> fmpq:
    """`what` starts the message."""
    if isinstance(value, bool | np.bool_):
        raise SymridgeError(f"{what} must be a number, not {value}.")
    if isinstance(value, str) and "," in value:
        raise SymridgeError(f"{what} is {quoted(value)}. Write one number, with a decimal point.")
    try:
        number = exact_number(_plain(value) if isinstance(value, str) else value)
    except CellError as error:
        raise SymridgeError(f"{what} {error}. Write it like 2, 0.5, 1/3 or 1e-4.") from None
    if number < 0:
        raise SymridgeError(f"{what} must not be negative.")
    return to_fmpq(number)


def symbolic_lambda(lam: Any) -> Any:
    """λ if it is a SymPy expression other than a number, such as δ² or √2, and else None."""
    if not getattr(lam, "is_commutative", False) or lam.is_Number:
        return None
    if lam.is_extended_positive is False:
        raise SymridgeError(f"λ must be positive, and {lam} is not.")
    return lam


def read_matrix(given: Any, what: str = "the penalty matrix") -> fmpq_mat:
    """From an array, a table's file, or text: 1,0;0,2 or [[1,0],[0,2]] or a LaTeX bmatrix."""
    if isinstance(given, PathLike) or (isinstance(given, str) and isfile(given)):
        table = read_table(Path(given))
        positions = range(len(table.layout.names))
        mark = table.decimal_mark(positions)
        return Columns.joined([table.column(position, mark) for position in positions]).matrix()
    if isinstance(given, str):
        if re.search(r"\.(csv|tsv|txt|dat|xlsx)$", given, re.IGNORECASE):
            raise SymridgeError(f"There is no file {given} with {what}.")
        rows = _ROW_BREAK.split(_LATEX_MATRIX.sub("", given.strip("$ ")))
        cells = [re.split(r"[,&\s]+", _plain(row).strip("[]() ,")) for row in rows]
        given = [row for row in cells if row != [""]]
    return exact_columns(given, what).matrix()


def read_grid(given: Any) -> list[fmpq]:
    """Values of λ, ascending: a list, 0.1,1,10 or LOW:HIGH:COUNT, spaced by equal ratios."""
    if isinstance(given, str):
        given = _geometric(given) if ":" in given else given.split(",")
    if not np.iterable(given) or not len(values := list(given)):
        raise SymridgeError("The grid must be a list of values of λ.")
    _require_points(len(values))
    return sorted({nonnegative(value, "A λ in the grid") for value in values})


def _require_points(count: int) -> None:
    if count > MAX_GRID_POINTS:
        raise LimitError(f"The grid has more than the limit of {MAX_GRID_POINTS:,} points.")


def _geometric(text: str) -> list[fmpq | Fraction]:
    parts = [nonnegative(part, "A part of the grid") for part in text.split(":")]
    if len(parts) != 3 or not 0 < parts[0] < parts[1] or parts[2].q != 1 or parts[2] < 2:
        raise SymridgeError(
            "Write the grid as LOW:HIGH:COUNT with 0 < LOW < HIGH, like 0.01:100:9."
        )
    _require_points(count := int(parts[2].p))
    mp = MPContext()
    low, high = (mp.mpf(int(end.p)) / int(end.q) for end in parts[:2])
    between = (low * (high / low) ** (mp.mpf(step) / (count - 1)) for step in range(1, count - 1))
    return [*parts[:2], *(Fraction(mp.nstr(point, _GRID_DIGITS)) for point in between)]
