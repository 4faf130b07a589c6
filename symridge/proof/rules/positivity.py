"""The sign of a polynomial whose monomials are each evidently nonnegative or semidefinite."""

from collections import Counter
from math import prod

from flint import fmpq_mpoly

from symridge.errors import UnsupportedError
from symridge.proof.kernel.lowering import Lowering
from symridge.proof.kernel.polynomial import Letter, Polynomial, Word, spellings
from symridge.proof.kernel.ratio import UNIT, Ratio
from symridge.proof.signs import Sign, is_injective, is_invertible, sign
from symridge.terms.nodes import Symbol, Transpose


def polynomial_sign(lower: Lowering, polynomial: Polynomial) -> Sign:
    if not polynomial.shape.is_square:
        return Sign.UNKNOWN
    found = Sign.NONNEGATIVE
    for (loops, word), coefficient in polynomial.terms.items():
        parts = [ratio_sign(lower, coefficient), _word_sign(lower, word)]
        for loop, times in Counter(loops).items():
            own = max(_word_sign(lower, spelling) for spelling in spellings(loop))
            parts.append(own if times % 2 else max(own, Sign.NONNEGATIVE))
        if not min(parts):
            return Sign.UNKNOWN
        found = max(found, min(parts))
    return found


def known_inverse(lower: Lowering, matrix: Polynomial) -> Polynomial:
    """An inverse that a rule needs. It must be written in the claim or a fact, or be evident."""
    algebra = lower.algebra
    if coefficient := matrix.coefficient():
        algebra.divisors.append(coefficient.top)
        return Polynomial.constant(UNIT / coefficient, matrix.shape)
    written = {each.key() for m in algebra.inverted() for each in (m, m.transpose())}
    if matrix.key() not in written and polynomial_sign(lower, matrix) != Sign.POSITIVE:
        raise UnsupportedError("this matrix may be singular")
    return algebra.inverse(matrix)


def ratio_sign(lower: Lowering, ratio: Ratio) -> Sign:
    """A denominator is not zero wherever the ratio is defined."""
    (above, tops), (below, bottoms) = ratio.top.factor(), ratio.bottom.factor()
    found = Sign.POSITIVE if above * below > 0 else Sign.UNKNOWN
    for place, (factor, times) in enumerate((*tops, *bottoms)):
        own = _sum_sign(lower, factor)
        own = own if times % 2 else max(own, Sign.NONNEGATIVE)
        found = min(found, Sign.POSITIVE if own and place >= len(tops) else own)
    return found


def _sum_sign(lower: Lowering, polynomial: fmpq_mpoly) -> Sign:
    def of_power(symbol: Symbol, exponent: int) -> Sign:
        if exponent % 2:
            return sign(symbol, lower.context)
        nonzero = not exponent or is_invertible(symbol, lower.context)
        return Sign.POSITIVE if nonzero else Sign.NONNEGATIVE

    signs = [
        min(map(of_power, lower.algebra.scalars, map(int, exponents), strict=False))
        if c > 0
        else Sign.UNKNOWN
        for exponents, c in polynomial.terms()
    ]
    return max(signs) if prod(signs) else Sign.UNKNOWN


def _word_sign(lower: Lowering, word: Word) -> Sign:
    """Of BᵀMB, where M is a semidefinite letter or absent."""
    found = Sign.POSITIVE
    while len(word) > 1:
        if word[0] != word[-1].transposed:
            return Sign.UNKNOWN
        if not _is_injective(lower, word[-1]):
            found = Sign.NONNEGATIVE
        word = word[1:-1]
    return min(found, _letter_sign(lower, word[0])) if word else found


def _letter_sign(lower: Lowering, letter: Letter) -> Sign:
    match lower.algebra.meaning(letter):
        case (Symbol() as symbol,) if symbol not in lower.context.indices:
            return sign(symbol, lower.context)
        case "inverse", inside:
            return Sign.POSITIVE if polynomial_sign(lower, inside) else Sign.UNKNOWN
        case "root" | "abs", inside:
            return max(polynomial_sign(lower, inside), Sign.NONNEGATIVE)
        case "det" | "power", inside, *_:
            return polynomial_sign(lower, inside)
        case "exp", _:
            return Sign.POSITIVE
    return Sign.UNKNOWN


def _is_injective(lower: Lowering, letter: Letter) -> bool:
    name, mirrored = (lower.algebra.meaning(each)[0] for each in (letter, letter.transposed))
    if isinstance(name, Symbol):
        return is_injective(name, lower.context)
    if isinstance(mirrored, Symbol):
        return is_injective(Transpose(mirrored), lower.context)
    return "inverse" in (name, mirrored)
