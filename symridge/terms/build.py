"""Building Terms as a person would write them: flat, and without needless ones and zeros."""

from dataclasses import replace
from decimal import Decimal
from fractions import Fraction

from symridge.terms.nodes import (
    Add,
    Divide,
    Multiply,
    Negate,
    Norm,
    Number,
    Power,
    Term,
    Transpose,
    Zero,
)

ZERO, UNITY, TWO = Number("0"), Number("1"), Number("2")


def bare[AnyTerm: Term](term: AnyTerm) -> AnyTerm:
    """The term without the brackets that its author put around it."""
    return replace(term, brackets="") if term.brackets else term


def rational(value: Fraction | int) -> Term:
    # Decimal, because str() refuses an integer past 4,300 digits.
    top, bottom = (Number(str(Decimal(n))) for n in abs(Fraction(value)).as_integer_ratio())
    size = top if bottom == UNITY else Divide(top, bottom)
    return Negate(size) if value < 0 else size


def is_zero(term: Term) -> bool:
    return term == ZERO or isinstance(term, Zero)


def summands(term: Term) -> tuple[Term, ...]:
    return term.terms if isinstance(term, Add) else (term,)


def factors(term: Term) -> tuple[Term, ...]:
    return term.factors if isinstance(term, Multiply) else (term,)


def add(*terms: Term) -> Term:
    parts = tuple(bare(part) for term in terms for part in summands(term) if not is_zero(part))
    if not parts:
        return terms[0] if terms else ZERO
    return parts[0] if len(parts) == 1 else Add(parts)


def negate(term: Term) -> Term:
    if is_zero(term):
        return term
    return bare(term.term) if isinstance(term, Negate) else Negate(bare(term))


def subtract(left: Term, right: Term) -> Term:
    return add(left, negate(right))


def multiply(*terms: Term) -> Term:
    """The product, with the signs of its factors brought to the front."""
    negative = sum(isinstance(term, Negate) for term in terms) % 2
    unsigned = (term.term if isinstance(term, Negate) else term for term in terms)
    parts = tuple(bare(part) for term in unsigned for part in factors(term) if part != UNITY)
    product = Multiply(parts) if len(parts) > 1 else parts[0] if parts else UNITY
    return negate(product) if negative else product


def transpose(term: Term) -> Term:
    return bare(term.term) if isinstance(term, Transpose) else Transpose(bare(term))


def power(base: Term, exponent: int) -> Term:
    return (
        Power(base, rational(exponent)) if exponent not in (0, 1) else base if exponent else UNITY
    )


def squared_norm(term: Term) -> Term:
    return Power(Norm(bare(term)), TWO)
