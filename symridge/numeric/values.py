"""Arithmetic on matrices of rationals, of intervals, and of dual numbers over either.

A scalar is a 1×1 matrix. A value stays exact until a root or a logarithm makes it an interval.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from flint import arb, arb_mat, fmpq, fmpq_mat

from symridge.errors import LimitError, ShapeError, UndefinedError, UnsupportedError
from symridge.limits import MAX_EVALUATED_ENTRIES, MAX_INVERTED_ROWS, MAX_POWER_BITS

PRECISION = 320
"""The bits with which to evaluate intervals."""

Plain = Any
"""An `fmpq_mat` or an `arb_mat`. They mix in arithmetic, which their type stubs do not say."""


class InconclusiveError(UndefinedError):
    """No value was found at these numbers, which is no evidence that the term never has one."""


@dataclass(frozen=True, slots=True)
class Dual:
    """value + ε·slope, where ε² = 0. In nested derivatives, each `depth` has its own ε."""

    value: Value
    slope: Value
    depth: int


Value = Any
"""A `Plain` matrix or a `Dual`."""


def plain(value: Value) -> Plain:
    while isinstance(value, Dual):
        value = value.value
    return value


def dimensions(value: Value) -> tuple[int, int]:
    matrix = plain(value)
    return matrix.nrows(), matrix.ncols()


def from_entries(rows: int, columns: int, entries: Sequence[Any]) -> Plain:
    exact = not any(isinstance(entry, arb) for entry in entries)
    return (fmpq_mat if exact else arb_mat)(rows, columns, list(entries))


def to_fmpq(value: Fraction) -> fmpq:
    return fmpq(value.numerator, value.denominator)


def scalar(number: int | Fraction | fmpq | arb) -> Plain:
    return from_entries(1, 1, [to_fmpq(number) if isinstance(number, Fraction) else number])


def require_room(rows: int, columns: int) -> None:
    if rows * columns > MAX_EVALUATED_ENTRIES:
        raise LimitError("a matrix here is too large to evaluate")


def require_short(value: Value, times: int = 1) -> Value:
    """The value, unless its numbers, made that many times as long, would be too long."""
    bits = max(e.height_bits() if isinstance(e, fmpq) else 1 for e in plain(value).entries())
    if bits * times > MAX_POWER_BITS:
        raise LimitError("the numbers here are too large to evaluate")
    return value


def identity(size: int) -> Plain:
    require_room(size, size)
    matrix = fmpq_mat(size, size)
    for k in range(size):
        matrix[k, k] = 1
    return matrix


def unit(rows: int, columns: int, row: int, column: int) -> Plain:
    matrix = fmpq_mat(rows, columns)
    matrix[row, column] = 1
    return matrix


def _depth(value: Value) -> int:
    return value.depth if isinstance(value, Dual) else 0


def split(value: Value, depth: int) -> tuple[Value, Value]:
    """The parts without and with the ε of the innermost derivative."""
    if _depth(value) == depth:
        return value.value, value.slope
    return value, fmpq_mat(*dimensions(value))


def add(left: Value, right: Value) -> Value:
    if depth := max(_depth(left), _depth(right)):
        (a, da), (b, db) = split(left, depth), split(right, depth)
        return Dual(add(a, b), add(da, db), depth)
    try:
        return left + right
    except ValueError:
        raise ShapeError(
            "cannot add {}×{} to {}×{}".format(*dimensions(left), *dimensions(right))
        ) from None


def subtract(left: Value, right: Value) -> Value:
    return add(left, negate(right))


def bilinear(operation: Callable[[Plain, Plain], Plain], left: Value, right: Value) -> Value:
    if depth := max(_depth(left), _depth(right)):
        (a, da), (b, db) = split(left, depth), split(right, depth)
        slope = add(bilinear(operation, da, b), bilinear(operation, a, db))
        return Dual(bilinear(operation, a, b), slope, depth)
    return operation(left, right)


def _product(left: Plain, right: Plain) -> Plain:
    if left.ncols() == right.nrows():
        require_room(left.nrows(), right.ncols())
        return left * right
    for factor, matrix in (left, right), (right, left):
        if factor.nrows() == factor.ncols() == 1:
            return (arb_mat(matrix) if isinstance(factor, arb_mat) else matrix) * factor[0, 0]
    raise ShapeError("cannot multiply {}×{} by {}×{}".format(*dimensions(left), *dimensions(right)))


def multiply(left: Value, *others: Value) -> Value:
    for right in others:
        left = bilinear(_product, left, right)
    return left


def linear(operation: Callable[[Plain], Plain], value: Value) -> Value:
    if isinstance(value, Dual):
        return Dual(linear(operation, value.value), linear(operation, value.slope), value.depth)
    return operation(value)


def negate(value: Value) -> Value:
    return linear(lambda matrix: -matrix, value)


def transpose(value: Value) -> Value:
    return linear(lambda matrix: matrix.transpose(), value)


def _square(matrix: Plain) -> Plain:
    if matrix.nrows() != matrix.ncols():
        raise ShapeError("a {}×{} matrix is not square".format(*dimensions(matrix)))
    return matrix


def _eliminable(matrix: Plain) -> Plain:
    if (rows := _square(matrix).nrows()) > MAX_INVERTED_ROWS:
        raise LimitError("a matrix here is too large to invert")
    return require_short(matrix, rows) if rows > 1 else matrix


def trace(value: Value) -> Value:
    return linear(lambda m: scalar(sum(_square(m).entries()[:: m.ncols() + 1], fmpq(0))), value)


def inverse(value: Value) -> Value:
    if isinstance(value, Dual):
        at = inverse(value.value)
        return Dual(at, negate(multiply(at, value.slope, at)), value.depth)
    try:
        return _eliminable(value).inv()
    except ZeroDivisionError:
        if isinstance(value, arb_mat) and any(
            0 < e.rel_accuracy_bits() < 80 for e in value.entries()
        ):
            raise InconclusiveError("too many digits were lost") from None
        cause = "a denominator is zero" if value.nrows() == 1 else "a matrix has no inverse"
        raise UndefinedError(cause) from None


def determinant(value: Value) -> Value:
    """Its slope is the sum over the columns, each replaced in turn, so it may be singular."""
    if not isinstance(value, Dual):
        return scalar(_eliminable(value).det())
    size, gap, slope = plain(value).ncols(), subtract(value.slope, value.value), scalar(0)
    for k in range(size):
        slope = add(slope, determinant(add(value.value, multiply(gap, unit(size, size, k, k)))))
    return Dual(determinant(value.value), slope, value.depth)


def whole_power(value: Value, exponent: int) -> Value:
    if exponent < 0:
        return whole_power(inverse(value), -exponent)
    matrix = _square(plain(require_short(value, exponent)))
    if exponent < 2:
        return value if exponent else identity(matrix.nrows())
    half = whole_power(value, exponent // 2)
    return multiply(half, half, *[value] * (exponent % 2))


def constant(value: Value, what: str) -> Plain:
    if isinstance(value, Dual):
        raise UnsupportedError(f"symridge does not differentiate {what}")
    return value


def equal(left: Plain, right: Plain) -> bool:
    """Whether two values agree: exactly, or as intervals that overlap and are narrow."""
    if dimensions(left) != dimensions(right):
        raise ShapeError(
            "one side is {}×{} and the other {}×{}".format(*dimensions(left), *dimensions(right))
        )
    if isinstance(left, fmpq_mat) and isinstance(right, fmpq_mat):
        return left == right
    pairs = list(zip(arb_mat(left).entries(), arb_mat(right).entries(), strict=True))
    if not all(a.overlaps(b) for a, b in pairs):
        return False
    if all((a - b).rad() < (abs(a.mid()) + 1) / 2**80 for a, b in pairs):
        return True
    raise InconclusiveError("too many digits were lost")


def is_zero(value: Plain) -> bool:
    return equal(value, fmpq_mat(*dimensions(value)))


def sign(number: fmpq | arb) -> int:
    """The sign of an entry. A narrow interval around zero counts as zero."""
    return 0 if is_zero(scalar(number)) else 1 if number > 0 else -1
