"""Counting the digits in which the floating-point solutions agree with the exact one."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np
from flint import fmpq, fmpq_poly

from symridge.document.model import Block, Document, Paragraph, Sentence, say
from symridge.document.presentable import Presentable
from symridge.errors import SymridgeError
from symridge.numeric.values import to_fmpq
from symridge.ridge.crosscheck.float64 import FloatSolution, solve_in_float64
from symridge.ridge.crosscheck.refinement import Equations, Refiner
from symridge.ridge.fit import Fit
from symridge.ridge.model import Model
from symridge.ridge.numbers.rounding import exponent_of, require_digits, rounded
from symridge.ridge.numbers.values import (
    LAMBDA,
    Rational,
    RationalFunction,
    Special,
    Value,
    value_at,
)
from symridge.ridge.progress import announce
from symridge.terms.claims import Claim
from symridge.terms.nodes import Number

FLOAT64_DIGITS = 15
SAMPLE_LAMBDA = fmpq(7, 3)
"""Where an answer that is a function of λ is compared."""

_NOTICEABLE_LOSS = 3
_UNMEASURABLE_CONDITION = 1e31
"""The square of 1/ε: past it, the smallest singular value is rounding error."""
_EXTRA_DIGITS = 30
_DOUBLINGS = 7


class CrossCheckError(SymridgeError):
    """mpmath does not confirm the exact answer."""


@dataclass(frozen=True, repr=False)
class CrossCheck(Presentable):
    """Each count is of the coefficient, or the multiplier, that agrees least."""

    numpy_digits: int
    """At most 15."""
    mpmath_digits: int
    """At most the digits that were asked for."""
    condition_number: float | None
    sample: tuple[Claim, ...] = ()
    """The values that were given to symbols."""

    def paragraph(self) -> Paragraph:
        where = [part for claim in self.sample for part in (", ", claim)][1:]
        text = say(
            "Cross-check{where}: mpmath, by iterative refinement, agrees to {mpmath}, and NumPy, "
            "by a singular value decomposition in float64, to {numpy}.",
            where=(" at ", *where) if where else "",
            mpmath=_count(self.mpmath_digits),
            numpy=_count(self.numpy_digits),
        )
        return Paragraph(text + self._loss(), aside=True)

    def _loss(self) -> Sentence:
        lost, condition = FLOAT64_DIGITS - self.numpy_digits, self.condition_number
        if lost < _NOTICEABLE_LOSS:
            return ()
        if condition is None:
            return (" The digits that NumPy lacks are lost to the limits of float64.",)
        shown = min(condition, _UNMEASURABLE_CONDITION)
        cause = (
            ""
            if condition > 10.0 ** (lost - 1)
            else ", and a number that is small beside the data loses more digits than that explains"
        )
        return say(
            " Here float64 loses digits: the normal equations have a condition number {size} "
            "{number}{cause}.",
            size="of about" if shown == condition else "above",
            number=Number(rounded(to_fmpq(Fraction(f"{shown:.1e}")), 2)),
            cause=cause,
        )

    def data(self) -> dict[str, Any]:
        return {
            "numpy_digits": self.numpy_digits,
            "mpmath_digits": self.mpmath_digits,
            "condition_number": self.condition_number,
        }

    def document(self) -> Document:
        blocks: tuple[Block, ...] = (self.paragraph(),)
        return Document(("Cross-check",), blocks, self.data)


def _count(digits: int) -> str:
    return {0: "no digit", 1: "1 digit"}.get(digits, f"{digits:,} digits")


@dataclass(frozen=True)
class Claimed:
    """An exact answer, with its irrational numbers rounded well past the digits to compare."""

    coefficients: list[fmpq]
    lam: fmpq | None
    """None where a budget has no multiplier."""
    unique: bool


def crosscheck(fit: Fit, budget: fmpq | None, digits: int) -> CrossCheck:
    require_digits(digits)

    def number(value: Value) -> fmpq:
        if isinstance(value, Rational):
            return value.value
        if isinstance(value, RationalFunction):
            top, bottom = map(fmpq_poly, (value.numerator, value.denominator))
            return top(SAMPLE_LAMBDA) / bottom(SAMPLE_LAMBDA)
        return to_fmpq(Fraction(Decimal(str(value.decimal(digits + _EXTRA_DIGITS)))))

    lam = value_at(fit.point)
    claimed = Claimed(list(map(number, fit.coefficients)), number(lam) if lam else None, fit.unique)
    sample = Claim(LAMBDA, "=", Rational(SAMPLE_LAMBDA).term())
    return compare(fit.model, budget, claimed, digits, (sample,) * (fit.point is Special.SYMBOL))


def compare(
    model: Model, budget: fmpq | None, claimed: Claimed, digits: int, sample: tuple[Claim, ...]
) -> CrossCheck:
    announce("Cross-checking with NumPy")
    exact, floats = list(claimed.coefficients), _in_float64(model, budget, claimed)
    found = [] if floats is None else list(floats.coefficients)
    if budget is not None and claimed.lam:
        exact.append(claimed.lam)
        found += [] if floats is None else [floats.lam]
    numpy_digits = 0
    if found and np.isfinite(found).all():
        approximations = [fmpq(*number.as_integer_ratio()) for number in found]
        numpy_digits = agreeing_digits(exact, approximations, FLOAT64_DIGITS)
    announce("Cross-checking with mpmath")
    start = floats.lam if floats and 0 < floats.lam < np.inf else 1.0
    mpmath_digits = _confirm(model, budget, claimed, exact, digits, start)
    return CrossCheck(numpy_digits, mpmath_digits, floats.condition if floats else None, sample)


def agreeing_digits(exact: Sequence[fmpq], found: Sequence[fmpq], most: int) -> int:
    """The d for which each relative error is below 10⁻ᵈ. A zero is held to the largest entry."""
    largest = max(map(abs, exact)) or fmpq(1)
    error = max(abs(a - b) / (abs(a) or largest) for a, b in zip(exact, found, strict=True))
    return max(0, min(most, -1 - exponent_of(error))) if error else most


def _in_float64(model: Model, budget: fmpq | None, claimed: Claimed) -> FloatSolution | None:
    """None where the problem does not fit in float64."""
    try:
        with np.errstate(all="ignore"):
            if budget is None:
                return solve_in_float64(model, float(claimed.lam or 0), None, claimed.unique)
            return solve_in_float64(model, None, float(budget), False)
    except OverflowError, np.linalg.LinAlgError:
        return None


def _confirm(
    model: Model,
    budget: fmpq | None,
    claimed: Claimed,
    exact: list[fmpq],
    digits: int,
    start: float,
) -> int:
    """Raise the working precision until mpmath agrees, or has settled on something else."""
    equations, earlier = Equations(model), None
    # A budget that is just met can make a minimiser unique although the equations are singular.
    regular = claimed.unique and (budget is None or bool(claimed.lam))
    for doubling in range(_DOUBLINGS + 1):
        refiner = Refiner(equations, (digits + _EXTRA_DIGITS) << doubling, regular)
        found = list(map(_to_fmpq, _in_mpmath(refiner, budget, claimed.lam, start)))
        agreed = agreeing_digits(exact, found, digits) if found else 0
        if agreed == digits:
            return agreed
        if earlier and any(found) and agreeing_digits(found, earlier, digits + 1) > digits:
            break
        earlier = found
    raise CrossCheckError(
        f"The cross-check failed: mpmath at {refiner.mp.dps:,} digits agrees with the exact answer "
        f"to {_count(agreed)}, not {digits:,}. The answer is withheld. Please report this problem."
    )


def _in_mpmath(refiner: Refiner, budget: fmpq | None, lam: fmpq | None, start: float) -> list[Any]:
    """θ, and then the multiplier if it is positive. Empty if the budget refutes the claim."""
    if lam is None:
        return [] if budget else refiner.at(1 / refiner.tolerance)
    if budget is not None and lam:
        multiplier, theta = refiner.within(refiner.number(budget), start)
        return [*theta, multiplier]
    theta = refiner.at(refiner.number(lam))
    if budget is None:
        return theta
    allowed = refiner.number(budget) * (1 + refiner.tolerance) or refiner.tolerance
    return theta if refiner.spent(theta) <= allowed else []


def _to_fmpq(number: Any) -> fmpq:
    mantissa, exponent = number.man_exp
    return fmpq(int(mantissa) * (-1 if number < 0 else 1)) * fmpq(2) ** int(exponent)
