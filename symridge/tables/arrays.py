"""Python's numbers, lists, arrays, matrices and data frames as exact columns."""

import sys
from decimal import Decimal
from fractions import Fraction
from numbers import Rational, Real
from typing import Any

import numpy as np
from flint import fmpq, fmpz
from numpy.typing import NDArray
lazy import sympy

from symridge.errors import SymridgeError
from symridge.tables.cells import CellError, quoted, read_column, read_number
from symridge.tables.columns import Columns, require_room

_SAFE_DIGITS = 15
"""Two different decimals of at most this many digits never round to the same float64."""


class SymbolicEntryError(SymridgeError):
    """An entry is a SymPy expression that is not a rational number."""


def exact_number(value: Any) -> Fraction:
    """A float counts as its shortest repr, so 0.1 is 1/10. Raises CellError for a non-number."""
    if isinstance(value, Rational | fmpq | fmpz):
        return Fraction(int(value.numerator), int(value.denominator))
    if isinstance(value, np.bool_):
        return Fraction(int(value))
    sympy = sys.modules.get("sympy")
    if sympy and isinstance(value, sympy.Float) and sympy.Float(float(value)) == value:
        value = float(value)
    elif sympy and isinstance(value, sympy.Expr) and not value.is_Number:
        raise SymbolicEntryError(f"{value} is not a rational number.")
    if value is None or isinstance(value, str | Real | Decimal):
        return read_number(str(value))
    if sympy and isinstance(value, sympy.Number):
        return read_number(str(value))
    raise CellError(f"is {quoted(str(value))}, which is not a number")


def exact_expression(value: Any) -> Any:
    """As `exact_number`, but a SymPy object, which may hold symbols. Text is only a number."""
    try:
        return sympy.Rational(exact_number(value))
    except SymbolicEntryError:
        floats = value.atoms(sympy.Float)
        return value.xreplace({part: sympy.Rational(exact_number(part)) for part in floats})


def column_names(data: Any) -> tuple[str, ...] | None:
    """The names that a data frame or a series carries."""
    names = list(data.columns) if hasattr(data, "columns") else [getattr(data, "name", None)]
    return tuple(map(str, names)) if all(isinstance(name, str) for name in names) else None


def blocks_of(data: Any, what: str) -> list[NDArray[Any]]:
    """The data as two-dimensional arrays that stand side by side, with no entry converted."""
    if hasattr(data, "iloc") and data.ndim == 2:
        parts = [column for _, column in data.items()]
    else:
        parts = [data[name] for name in data.columns] if hasattr(data, "columns") else [data]
    blocks = [_block(part, what) for part in parts]
    if not (cells := sum(block.size for block in blocks)):
        raise SymridgeError(f"{what} is empty.")
    require_room(cells)
    return blocks


def _block(data: Any, what: str) -> NDArray[Any]:
    if np.ma.isMaskedArray(data):
        data = data.tolist() if data.mask.any() else data.data
    elif hasattr(data, "to_numpy"):
        data = data.to_numpy()
    elif hasattr(data, "toarray"):
        data = data.toarray()
    elif not isinstance(data, np.ndarray) and hasattr(data, "tolist"):
        data = data.tolist()
    if isinstance(data, list | tuple):
        # list() keeps a float32 a float32, and dtype=object keeps a large integer whole.
        data = [list(row) if isinstance(row, np.ndarray) and row.ndim else row for row in data]
        if len({len(row) if isinstance(row, list | tuple) else None for row in data}) > 1:
            raise SymridgeError(f"The rows of {what} differ in length.")
    block = np.asarray(data, dtype=None if isinstance(data, np.ndarray) else object)
    if block.ndim not in (1, 2):
        raise SymridgeError(f"{what} must be a list of numbers, or a list of rows of numbers.")
    return block[:, None] if block.ndim == 1 else block


def exact_columns(data: Any, what: str) -> Columns:
    """`what` names the data in messages. A flat list is one column."""
    found: list[Columns] = []
    for block in blocks_of(data, what):
        if block.dtype.kind in "biu":
            found.append(Columns.of_integers(block.copy(order="K")))
            continue
        for column in block.T:
            try:
                found.append(_exact_column(column))
            except CellError as error:
                index = sum(part.width for part in found)
                raise _bad_entry(what, error.row, index, error) from None
    return Columns.joined(found)


def exact_expressions(data: Any, what: str) -> NDArray[np.object_]:
    """The data as a two-dimensional array of SymPy objects."""
    columns = [column for block in blocks_of(data, what) for column in block.T]
    found = np.empty((len(columns[0]), len(columns)), dtype=object)
    for row, index in np.ndindex(found.shape):
        try:
            found[row, index] = exact_expression(columns[index][row])
        except CellError as error:
            raise _bad_entry(what, row, index, error) from None
    return found


def _bad_entry(what: str, row: int, column: int, error: CellError) -> SymridgeError:
    return SymridgeError(f"In {what}, the entry in row {row + 1}, column {column + 1} {error}.")


def _exact_column(column: NDArray[Any]) -> Columns:
    kinds = set(map(type, column)) if column.dtype == object else {column.dtype.type}
    if kinds == {int}:
        return Columns.of_integers(column.copy())
    if kinds <= {float, np.float64}:
        floats = column.astype(np.float64)
        return short_decimals(floats) or read_column(list(map(repr, floats.tolist())))
    if column.dtype.kind in "fU":
        return read_column(column.astype(str).tolist())
    values: list[Fraction] = []
    try:
        for entry in column:
            values.append(exact_number(str(entry) if column.dtype.kind in "mM" else entry))
    except CellError as error:
        raise CellError(str(error), row=len(values)) from None
    return Columns.of_fractions(values)


def short_decimals(floats: NDArray[np.float64]) -> Columns | None:
    """The column, if all its shortest reprs fit in 15 digits with one number of places.

    Division is correctly rounded, so `whole / scale == floats` says that each decimal rounds to
    its float. No other decimal of 15 digits does, so it is the shortest repr.
    """
    largest = float(np.abs(floats).max())
    for places in range(_SAFE_DIGITS + 1):
        scale = 10.0**places
        if not largest * scale < 10.0**_SAFE_DIGITS - 1:
            break
        if all((np.rint(part * scale) / scale == part).all() for part in (floats[:8], floats)):
            return Columns.of_integers(np.rint(floats * scale).astype(np.int64), 10**places)
    return None
