"""Curves from exact arithmetic. Each point is rounded once, so no bad scaling can bend them."""

from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from math import log10

import numpy as np
from flint import arb, arb_poly, ctx, fmpq, fmpq_mat, fmpq_poly, fmpz_mat
from numpy.typing import NDArray

from symridge.ridge.numbers.values import ONE

type Floats = NDArray[np.float64]

_MOST_EXACT_POWERS, _BITS = 30, 192


def rational(number: float | str) -> fmpq:
    return fmpq(*(Decimal(number) if isinstance(number, str) else number).as_integer_ratio())


def floats(matrix: fmpq_mat) -> Floats:
    """The entries, row by row."""
    return np.array([int(entry.p) / int(entry.q) for entry in matrix.entries()])


def quotients(numerators: fmpq_mat, denominator: fmpq_poly, points: Sequence[fmpq]) -> Floats:
    """A row of values for each row of coefficients, which start at the constant one."""
    count = max(numerators.ncols(), denominator.length())
    rows = [*numerators.tolist(), denominator.coeffs()]
    whole, _ = fmpq_mat([row + [0] * (count - len(row)) for row in rows]).numer_denom()
    if count > _MOST_EXACT_POWERS and (values := _in_intervals(whole, points)) is not None:
        return values
    powers = [[at.p**k * at.q ** (count - 1 - k) for at in points] for k in range(count)]
    *tops, bottoms = (list(map(int, row)) for row in (whole * fmpz_mat(powers)).tolist())
    return np.array([[a / b for a, b in zip(top, bottoms, strict=True)] for top in tops])


def _in_intervals(rows: fmpz_mat, points: Sequence[fmpq]) -> Floats | None:
    """The same, over the last row, unless that leaves fewer digits than a float has."""
    with ctx.workprec(_BITS):
        at = list(map(arb, points))
        *tops, bottoms = (arb_poly(row).evaluate(at, "iter") for row in rows.tolist())
        values = [[a / b for a, b in zip(top, bottoms, strict=True)] for top in tops]
    if all(value.rel_accuracy_bits() > 53 for row in values for value in row):
        return np.array([list(map(float, row)) for row in values])
    return None


def quotient(numerator: fmpq_poly, denominator: fmpq_poly, points: Sequence[fmpq]) -> Floats:
    values: Floats = quotients(fmpq_mat([numerator.coeffs() or [fmpq(0)]]), denominator, points)[0]
    return values


def polynomial(coefficients: Sequence[fmpq], points: Sequence[fmpq]) -> Floats:
    return quotient(fmpq_poly(list(coefficients)), ONE, points)


def spaced(low: float, high: float, count: int) -> list[fmpq]:
    """Short fractions at about equal ratios, from 10^low to 10^high."""
    return [
        rational(f"{10 ** (power % 1):.3f}e{power // 1:.0f}")
        for power in np.linspace(low, high, count)
    ]


def abscissae(points: Iterable[fmpq]) -> Floats:
    return floats(fmpq_mat([list(points)]))


def root_span(polynomial: fmpq_poly) -> tuple[float, float]:
    """Powers of ten that enclose the sizes of the nonzero roots, by Fujiwara's bound."""
    sizes = [(k, order_of(c)) for k, c in enumerate(polynomial.coeffs()) if c]
    if len(sizes) < 2:
        return 0.0, 0.0
    (first, lowest), (last, highest) = sizes[0], sizes[-1]
    low = min((lowest - size) / (k - first) for k, size in sizes[1:])
    high = max((size - highest) / (last - k) for k, size in sizes[:-1])
    return low - log10(2), high + log10(2)


def order_of(number: fmpq) -> float:
    return log10(abs(int(number.p))) - log10(int(number.q))


def crossing(is_past: Callable[[fmpq], bool], low: fmpq, high: fmpq, steps: int) -> fmpq:
    """Where a condition that fails at `low` and holds at `high` turns, by bisection."""
    for _ in range(steps):
        middle = (low + high) / 2
        low, high = (low, middle) if is_past(middle) else (middle, high)
    return (low + high) / 2
