"""The eigenvalues of a semidefinite rational matrix: exact where they are at most quadratic."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from flint import fmpq, fmpq_mat, fmpz
lazy from mpmath import MPContext

from symridge.numeric import functions as f
from symridge.numeric.convert import fraction
from symridge.ridge.numbers.rounding import digits_in
from symridge.terms import nodes as n
from symridge.terms.build import add, multiply, rational

_SPARE_DIGITS = 80
_TRIAL_PRIMES = 200


@dataclass(frozen=True)
class Spectrum:
    """Largest first. The matrices are rational approximations, good to `tolerance`."""

    exact: list[n.Term | None]
    vectors: fmpq_mat
    values: fmpq_mat
    roots: fmpq_mat
    """The square roots of the values, also as a diagonal matrix."""
    tolerance: fmpq


def spectrum(matrix: fmpq_mat) -> Spectrum:
    mp, size = MPContext(), matrix.nrows()
    mp.dps = _SPARE_DIGITS + 2 * size * digits_in(max(e.height_bits() for e in matrix.entries()))

    def real(number: fmpq) -> Any:
        return mp.mpf(int(number.p)) / int(number.q)

    def approximately(number: Any) -> fmpq:
        return fmpq(int(mp.nint(mp.ldexp(number, mp.prec))), fmpz(2) ** mp.prec)

    found, basis = mp.eigsy(mp.matrix([[real(e) for e in row] for row in matrix.tolist()]))
    order = sorted(range(size), key=lambda j: -found[j])
    tolerance = fmpq(1, fmpz(10) ** (mp.dps // 2))
    values, exact = [approximately(found[j]) for j in order], list[n.Term | None]([None] * size)
    for middle, square, side in _closed_forms(matrix):
        root = approximately(real(middle) + side * mp.sqrt(real(square)))
        for j in range(size):
            if abs(values[j] - root) < tolerance:
                values[j], exact[j] = root if square else middle, _surd(middle, square, side)
    signs = [mp.sign(max(basis.column(j), key=abs)) for j in order]
    columns = [
        [approximately(s * e) for e in basis.column(j)] for s, j in zip(signs, order, strict=True)
    ]
    roots = [approximately(mp.sqrt(real(value))) for value in values]
    diagonals = (f.diagonal(fmpq_mat(size, 1, entries)) for entries in (values, roots))
    return Spectrum(
        exact, fmpq_mat(columns).transpose(), next(diagonals), next(diagonals), tolerance
    )


def _closed_forms(matrix: fmpq_mat) -> list[tuple[fmpq, fmpq, int]]:
    """Each root m ± √s of a factor of degree at most 2, as m, s and the sign."""
    forms = []
    for factor, _ in matrix.charpoly().factor()[1]:
        match (factor / factor.leading_coefficient()).coeffs():
            case [c, _]:
                forms.append((-c, fmpq(0), 1))
            case [c, b, _]:
                forms += [(-b / 2, b * b / 4 - c, side) for side in (1, -1)]
    return forms


def _surd(middle: fmpq, square: fmpq, side: int) -> n.Term:
    if not square:
        return rational(fraction(middle))
    outside, inside = Fraction(side, int(square.q)), square.p * square.q
    for prime, count in inside.factor(trial_limit=_TRIAL_PRIMES):
        outside *= int(prime) ** (count // 2)
        inside //= prime ** (count // 2 * 2)
    return add(
        rational(fraction(middle)), multiply(rational(outside), n.Root(rational(int(inside))))
    )
