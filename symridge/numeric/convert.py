"""From values back to Terms, and from a table of numbers to its value."""

from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from math import lcm
from typing import Any

from flint import fmpq, fmpq_mat

from symridge.numeric import values as v
from symridge.numeric.values import Plain
from symridge.terms.build import multiply, negate, rational
from symridge.terms.nodes import Divide, Matrix, Negate, Number, Term

SHOWN_DIGITS = 6
_FEWEST_IN_A_TABLE = 50


def fraction(number: Any) -> Fraction:
    """A rational exactly, or the midpoint of an interval."""
    exact = number if isinstance(number, fmpq) else number.mid().fmpq()
    return Fraction(int(exact.p), int(exact.q))


def _entry(number: Any) -> Term:
    if isinstance(number, fmpq) or not v.sign(number):
        return rational(fraction(number) if v.sign(number) else 0)
    size = Number(f"{Decimal(abs(number).str(SHOWN_DIGITS, radius=False)):g}")
    return negate(size) if number < 0 else size


def to_term(value: Plain) -> Term:
    """Exact entries as fractions, and intervals as decimals."""
    rows = tuple(tuple(map(_entry, row)) for row in value.tolist())
    return rows[0][0] if v.dimensions(value) == (1, 1) else Matrix(rows)


def over_common_denominator(value: Plain) -> Term:
    """A matrix of fractions as 1/d times whole numbers."""
    if not isinstance(value, fmpq_mat) or v.dimensions(value) == (1, 1):
        return to_term(value)
    denominator = lcm(*(int(number.q) for number in value.entries()))
    return multiply(rational(Fraction(1, denominator)), to_term(value * denominator))


@dataclass(frozen=True)
class _Same:
    """A key by identity, since hashing a table is as slow as reading it."""

    address: int
    matrix: Matrix = field(compare=False)


def table_value(matrix: Matrix) -> fmpq_mat | None:
    """Of a large matrix of plain numbers, which is the same at every instance of every step."""
    is_large = len(matrix.rows) * len(matrix.rows[0]) >= _FEWEST_IN_A_TABLE
    return _table_value(_Same(id(matrix), matrix)) if is_large else None


@lru_cache(maxsize=16)
def _table_value(key: _Same) -> fmpq_mat | None:
    rows = [list(map(_plain_number, row)) for row in key.matrix.rows]
    return None if any(cell is None for row in rows for cell in row) else fmpq_mat(rows)


def _plain_number(term: Term) -> Any:
    match term:
        case Number():
            return v.to_fmpq(term.value)
        case Negate(inner) if (number := _plain_number(inner)) is not None:
            return -number
        case Divide(Number() as top, Number() as bottom) if bottom.value:
            return v.to_fmpq(top.value / bottom.value)
    return None
