"""Numbers that suit paper, and the direct formulas with which they are tried."""

from collections.abc import Callable, Sequence
from typing import cast

from flint import fmpq, fmpq_mat

from symridge.homework.posing import Brief, Drawn, Numbers
from symridge.numeric import values

LAMBDA = r"\lambda"
LARGEST_DENOMINATOR = 30
MASK = fmpq_mat([[0, 0], [0, 1]])
"""The penalty matrix of a line with a free intercept."""

type Results = Callable[[fmpq], Sequence[fmpq_mat]]
"""The answers, given what the normal equations add to the diagonal."""


def number(value: fmpq | int) -> fmpq_mat:
    return fmpq_mat(1, 1, [value])


def identity(size: int) -> fmpq_mat:
    return cast(fmpq_mat, values.identity(size))


def dot(left: fmpq_mat, right: fmpq_mat) -> fmpq:
    return (left.transpose() * right)[0, 0]


def trace(matrix: fmpq_mat) -> fmpq:
    return sum((matrix[k, k] for k in range(matrix.nrows())), fmpq(0))


def shifted(x: fmpq_mat, lam: fmpq, penalty: fmpq_mat | None = None) -> fmpq_mat:
    """XᵀX + λI, or XᵀX + λP."""
    return x.transpose() * x + (identity(x.ncols()) if penalty is None else penalty) * lam


def ridge(x: fmpq_mat, y: fmpq_mat, lam: fmpq, penalty: fmpq_mat | None = None) -> fmpq_mat:
    return shifted(x, lam, penalty).solve(x.transpose() * y)


def is_short(value: fmpq_mat) -> bool:
    """Whether its entries have a small common denominator."""
    return value.numer_denom()[1] <= LARGEST_DENOMINATOR


def is_telling(value: fmpq_mat) -> bool:
    """Short, and with no zero or repeated entry, behind which a slip could hide."""
    entries = value.entries()
    return is_short(value) and all(entries) and len(set(entries)) == len(entries)


def is_general(x: fmpq_mat) -> bool:
    """Whether a design has full rank, no row of zeros, and two columns that are not orthogonal."""
    gram = x.transpose() * x
    return bool(gram.det() and gram[0, 1]) and all(map(any, x.tolist()))


def stated_lambda(added: int, brief: Brief, rows: int) -> fmpq_mat:
    """The λ that adds a whole number to the diagonal, under the course's convention."""
    return number(added / brief.ratio(rows))


def drawn(numbers: Numbers, results: Sequence[fmpq_mat], main: int = 0) -> Drawn:
    return Drawn(tuple(map(str, results[main].entries())), numbers, results)
