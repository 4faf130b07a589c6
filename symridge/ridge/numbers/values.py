"""The kinds of exact answer, each as text, as a Term, as a decimal and as a SymPy object."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from typing import Any

from flint import arb, arb_poly, fmpq, fmpq_poly, fmpz, fmpz_poly
lazy from sympy import Matrix, sqrt

from symridge.ridge.numbers.roots import Root, mirrored
from symridge.ridge.numbers.rounding import digits_in, rounded, rounded_ball
from symridge.terms import nodes
from symridge.terms.build import UNITY, ZERO, add, multiply, negate
from symridge.terms.nodes import Divide, Negate, Number, Power, Symbol, Term
lazy from symridge.numeric.symbolic import to_rational
lazy from symridge.ridge.numbers import to_sympy

LAMBDA = Symbol(r"\lambda")
VARIABLE, ONE = fmpq_poly([0, 1]), fmpq_poly([1])

_SMALL_PRIME_BITS = 16


class Special(Enum):
    SYMBOL = "λ stays a symbol"
    INFINITY = "the limit as λ grows"


Point = fmpq | Root | Special
"""A value of λ."""


class Value(ABC):
    @property
    @abstractmethod
    def length(self) -> int:
        """About how many digits the exact form has."""

    @abstractmethod
    def text(self) -> str | None:
        """The exact form, in the syntax of Python. None if it is past the limit on its length."""

    @abstractmethod
    def term(self) -> Term: ...

    @abstractmethod
    def sympy(self, variable: Any = None) -> Any:
        """`variable` stands for λ where that is a symbol."""

    def decimal(self, digits: int) -> str | None:
        """Correctly rounded. None for what is not a number."""
        return None


class Real(Value):
    @abstractmethod
    def enclose(self) -> arb:
        """A ball around the number, which shrinks as flint's precision grows."""

    @abstractmethod
    def decimal(self, digits: int) -> str: ...


@dataclass(frozen=True)
class Rational(Real):
    value: fmpq

    @property
    def length(self) -> int:
        return digits_in(self.value.p.bit_length() + self.value.q.bit_length())

    def text(self) -> str:
        return str(self.value)

    def term(self) -> Term:
        return _over(whole_term(self.value.p), self.value.q)

    def sympy(self, variable: Any = None) -> Any:
        return to_rational(self.value)

    def enclose(self) -> arb:
        return arb(self.value)

    def decimal(self, digits: int) -> str:
        return rounded(self.value, digits)


@dataclass(frozen=True)
class RationalFunction(Value):
    """A quotient of polynomials in λ."""

    numerator: fmpz_poly
    denominator: fmpz_poly

    @property
    def length(self) -> int:
        return polynomial_length(self.numerator) + polynomial_length(self.denominator)

    def text(self) -> str:
        top, bottom = polynomial_text(self.numerator), polynomial_text(self.denominator)
        return top if self.denominator.is_one() else f"{_grouped(top)}/{_grouped(bottom)}"

    def term(self) -> Term:
        if self.denominator.is_one():
            return polynomial_term(self.numerator)
        if all(coefficient <= 0 for coefficient in self.numerator.coeffs()):
            return Negate(RationalFunction(-self.numerator, self.denominator).term())
        return Divide(polynomial_term(self.numerator), polynomial_term(self.denominator))

    def sympy(self, variable: Any = None) -> Any:
        build = _to_sympy()
        at = build.LAMBDA if variable is None else variable
        return build.polynomial(self.numerator, at) / build.polynomial(self.denominator, at)


@dataclass(frozen=True)
class Algebraic(Real):
    """An irrational number: a rational function at a root. It is written as that function of λ."""

    function: RationalFunction
    root: Root

    @property
    def length(self) -> int:
        return self.function.length

    def text(self) -> str:
        return self.function.text()

    def term(self) -> Term:
        return self.function.term()

    def sympy(self, variable: Any = None) -> Any:
        return self.function.sympy(_to_sympy().root(self.root))

    def enclose(self) -> arb:
        at = self.root.enclose()
        return arb_poly(self.function.numerator)(at) / arb_poly(self.function.denominator)(at)

    def decimal(self, digits: int) -> str:
        text = rounded_ball(self.enclose, digits)
        assert text, "an irrational number is neither zero nor a tie"
        return text


@dataclass(frozen=True)
class Surd(Algebraic):
    """An algebraic number at the root of a quadratic, written as (a + b√r)/c."""

    @cached_property
    def _parts(self) -> tuple[fmpz, fmpz, fmpz, fmpz]:
        quadratic = fmpq_poly(self.root.polynomial)
        _, inverse, _ = fmpq_poly(self.function.denominator).xgcd(quadratic)
        line = self.function.numerator * inverse % quadratic
        constant, linear, leading = self.root.polynomial.coeffs()
        outside, radicand = _extract_square(linear**2 - 4 * leading * constant)
        sign = 1 if self.root.polynomial(self.root.low) < 0 else -1
        pair = fmpq_poly(
            [line[0] - line[1] * linear / (2 * leading), line[1] * sign * outside / (2 * leading)]
        )
        return pair.numer()[0], pair.numer()[1], radicand, pair.denom()

    @property
    def length(self) -> int:
        return digits_in(sum(part.bit_length() for part in self._parts))

    def text(self) -> str:
        a, b, radicand, c = self._parts
        top = _sum_text([(a, ""), (b, f"sqrt({radicand})")])
        return top if c == 1 else f"{_grouped(top)}/{c}"

    def term(self) -> Term:
        a, b, radicand, c = self._parts
        parts = [whole_term(a), multiply(whole_term(b), nodes.Root(whole_term(radicand)))]
        return _over(add(*(parts[::-1] if a < 0 < b else parts)), c)

    def sympy(self, variable: Any = None) -> Any:
        a, b, radicand, c = map(int, self._parts)
        return (a + b * sqrt(radicand)) / c


@dataclass(frozen=True)
class BareRoot(Algebraic):
    """The root itself, which no function of λ can define."""

    def text(self) -> str:
        return f"-CRootOf({polynomial_text(mirrored(self.root.polynomial))}, {self.root.larger})"


def evaluate(numerator: fmpq_poly, denominator: fmpq_poly, point: Point) -> Value:
    """The quotient at a point. Where that is 0/0, its limit."""
    if denominator.degree() > 0:
        common = numerator.gcd(denominator)
        numerator, denominator = numerator // common, denominator // common
    if isinstance(point, fmpq):
        return Rational(numerator(point) / denominator(point))
    if isinstance(point, Root):
        minimal = fmpq_poly(point.polynomial)
        top, bottom = numerator % minimal, denominator % minimal
        ratio = top[bottom.degree()] / bottom.leading_coefficient()
        if top == bottom * ratio:
            return Rational(ratio)
        function = _with_whole_coefficients(numerator, denominator)
        if minimal.degree() == 2:
            return Surd(function, point)
        return (BareRoot if numerator == VARIABLE * denominator else Algebraic)(function, point)
    if point is Special.INFINITY or max(numerator.degree(), denominator.degree()) < 1:
        return Rational(numerator[denominator.degree()] / denominator.leading_coefficient())
    return _with_whole_coefficients(numerator, denominator)


def value_at(point: Point) -> Value | None:
    """λ itself, unless it is infinite."""
    return None if point is Special.INFINITY else evaluate(VARIABLE, ONE, point)


def _with_whole_coefficients(numerator: fmpq_poly, denominator: fmpq_poly) -> RationalFunction:
    top, bottom = numerator.numer() * denominator.denom(), denominator.numer() * numerator.denom()
    common = top.content().gcd(bottom.content()) * (1 if bottom.leading_coefficient() > 0 else -1)
    return RationalFunction(top / common, bottom / common)


def _extract_square(number: fmpz) -> tuple[fmpz, fmpz]:
    """(s, r) with number = s²r. Square factors of r that are hard to find stay in it."""
    outside = fmpz(1)
    for factor, count in number.factor_smooth(_SMALL_PRIME_BITS, 0):
        outside *= factor ** (count // 2)
    return outside, number // outside**2


def whole_term(number: fmpz) -> Term:
    return Negate(Number(str(-number))) if number < 0 else Number(str(number))


def _over(top: Term, bottom: fmpz) -> Term:
    if bottom == 1:
        return top
    if isinstance(top, Negate):
        return negate(_over(top.term, bottom))
    return Divide(top, whole_term(bottom))


def _monomials(polynomial: fmpz_poly | fmpq_poly) -> list[tuple[int, Any]]:
    """Powers and coefficients, from the highest power."""
    return [(power, factor) for power, factor in enumerate(polynomial.coeffs()) if factor][::-1]


def polynomial_length(polynomial: fmpz_poly) -> int:
    return sum(digits_in(factor.bit_length()) + 3 for _, factor in _monomials(polynomial))


def polynomial_term(
    polynomial: fmpz_poly | fmpq_poly, write: Callable[[Any], Term] = whole_term
) -> Term:
    powers = {0: UNITY, 1: LAMBDA}
    parts = [
        multiply(write(factor), powers.get(power, Power(LAMBDA, Number(str(power)))))
        for power, factor in _monomials(polynomial)
    ]
    if len(parts) == 2 and isinstance(parts[0], Negate) and not isinstance(parts[-1], Negate):
        parts.reverse()
    return add(*parts) if parts else ZERO


def polynomial_text(polynomial: fmpz_poly) -> str:
    powers = {0: "", 1: "λ"}
    return _sum_text([(c, powers.get(n, f"λ**{n}")) for n, c in _monomials(polynomial)])


def _grouped(text: str) -> str:
    return f"({text})" if " " in text or "*" in text else text


def _sum_text(parts: list[tuple[fmpz, str]]) -> str:
    products = (
        f"{factor}*{name}".removeprefix("1*").replace("-1*", "-") if name else str(factor)
        for factor, name in parts
        if factor
    )
    return " + ".join(products).replace("+ -", "- ")


def sympy_column(values: list[Value], variable: Any = None) -> Any:
    rationals = [value.value for value in values if isinstance(value, Rational)]
    if len(rationals) == len(values):
        return _to_sympy().rational_column(rationals)
    return Matrix([value.sympy(variable) for value in values])


def _to_sympy() -> Any:
    """SymPy takes longer to import than most problems take to solve."""
    return to_sympy
