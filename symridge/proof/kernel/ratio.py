"""Coefficients: ratios of polynomials in the scalar symbols, always in lowest terms."""

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from symridge.errors import LimitError
from symridge.limits import MAX_COEFFICIENT_TERMS

RING = fmpq_mpoly_ctx.get(("s", 48))
_ONE = RING.constant(1)


class Ratio:
    __slots__ = ("bottom", "top")

    def __init__(self, top: fmpq_mpoly, bottom: fmpq_mpoly = _ONE) -> None:
        if len(top) + len(bottom) > MAX_COEFFICIENT_TERMS:
            raise LimitError("a coefficient has too many terms")
        if bottom is not _ONE:
            common = top.gcd(bottom) * bottom.leading_coefficient()
            top, bottom = top / common, bottom / common
        self.top: fmpq_mpoly = top
        self.bottom: fmpq_mpoly = _ONE if bottom.is_one() else bottom

    @staticmethod
    def of(number: int | fmpq) -> Ratio:
        return Ratio(RING.constant(number))

    def __add__(self, other: Ratio) -> Ratio:
        if self.bottom is other.bottom:
            return Ratio(self.top + other.top, self.bottom)
        return Ratio(self.top * other.bottom + other.top * self.bottom, self.bottom * other.bottom)

    def __mul__(self, other: Ratio) -> Ratio:
        if self is UNIT or other is UNIT:
            return other if self is UNIT else self
        if self.bottom is other.bottom is _ONE:
            return Ratio(self.top * other.top)
        return Ratio(self.top * other.top, self.bottom * other.bottom)

    def __truediv__(self, other: Ratio) -> Ratio:
        if not other:
            raise ZeroDivisionError
        return Ratio(self.top * other.bottom, self.bottom * other.top)

    def __neg__(self) -> Ratio:
        return Ratio(-self.top, self.bottom)

    def __bool__(self) -> bool:
        return not self.top.is_zero()

    def __repr__(self) -> str:
        return f"({self.top})/({self.bottom})"

    def number(self) -> fmpq | None:
        """The value, if no symbol occurs."""
        if self.bottom is _ONE and self.top.is_constant():
            return self.top.leading_coefficient() if self else fmpq(0)
        return None


UNIT = Ratio.of(1)
