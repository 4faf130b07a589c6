"""The characteristic polynomial of P⁻¹S, modulo as few primes as det(S + λP) needs.

flint would first put P⁻¹S over one denominator. When P holds p different variances, that makes
every entry p times as long, and it would use p times as many primes.
"""

from collections.abc import Iterator
from functools import reduce
from math import prod
from operator import mul

from flint import fmpq_mat, fmpq_poly, fmpz, fmpz_mat, fmpz_poly, nmod_mat, nmod_poly

from symridge.ridge.progress import announce

_PRIME_BITS = 58


def characteristic(data: fmpq_mat, penalty: fmpq_mat, factors: list[fmpq_mat]) -> fmpq_poly:
    """det(M + λI), where M is the product of the factors.

    M has the nonzero eigenvalues of penalty⁻¹ · data, but may be smaller.
    """
    (data_top, data_bottom), (top, bottom) = data.numer_denom(), penalty.numer_denom()
    constant, slope = data_top * bottom, top * data_bottom
    # χ · det(slope) has the whole coefficients of det(constant + λ · slope).
    diagonal = (slope[i, i] for i in range(slope.nrows()))
    leading = fmpz(prod(diagonal)) if slope.is_diagonal() else slope.det()
    bits = _coefficient_bits(constant, slope) + 1
    parts = [factor.numer_denom() for factor in factors]
    found, modulus, primes = fmpz_poly(), fmpz(1), _primes()
    while modulus.bit_length() <= bits:
        announce("Finding the characteristic polynomial", modulus.bit_length(), bits)
        prime = next(primes)
        if not (denominator := int(prod(part % prime for _, part in parts)) % prime):
            continue
        matrix = reduce(mul, (nmod_mat(whole, prime) for whole, _ in parts))
        image = (matrix * (prime - pow(denominator, -1, prime))).charpoly() * int(leading % prime)
        step = (image - nmod_poly(found, prime)) * pow(int(modulus % prime), -1, prime)
        found += fmpz_poly(list(map(int, step.coeffs()))) * modulus
        modulus *= prime
    signed = [c - modulus if 2 * c > modulus else c for c in found.coeffs()]
    return fmpq_poly(signed) / leading


def _coefficient_bits(constant: fmpz_mat, slope: fmpz_mat) -> int:
    """Hadamard's bound on the determinant where |λ| = 1, which bounds each coefficient."""

    def length(row: list[fmpz]) -> fmpz:
        return fmpz(sum(map(mul, row, row, strict=True))).isqrt() + 1

    rows = zip(constant.tolist(), slope.tolist(), strict=True)
    return fmpz(prod(length(first) + length(second) for first, second in rows)).bit_length()


def _primes() -> Iterator[int]:
    return (n for n in range(2**_PRIME_BITS - 1, 2, -2) if fmpz(n).is_prime())
