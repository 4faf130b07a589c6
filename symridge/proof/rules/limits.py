"""Limits of rational functions of matrices, from the leading order of each factor."""

from flint import fmpq_mpoly

from symridge.errors import UnsupportedError
from symridge.proof.kernel.lowering import Lowering
from symridge.proof.kernel.polynomial import Letter, Polynomial, Word, letters
from symridge.proof.kernel.ratio import UNIT, Ratio
from symridge.proof.rules.positivity import known_inverse
from symridge.terms import nodes as n
from symridge.terms.meaning import INFINITY
from symridge.terms.sizes import SCALAR

type Leading = tuple[int, Polynomial]
"""k and L, such that a function is tᵏ(L + o(1)) as t → 0. L may be zero."""


def limit(lower: Lowering, term: n.Limit) -> Polynomial:
    """The variable is its target plus t, or 1/t, for a new scalar t that tends to zero."""
    algebra, variable = lower.algebra, term.variable
    if (
        not isinstance(variable, n.Symbol)
        or lower(variable).shape != SCALAR
        or algebra.infinitesimals
    ):
        raise UnsupportedError("no rule for this limit")
    place = len(algebra.scalars)
    t = algebra.scalar(n.Symbol("t", str(place), "limit"))
    if term.target in (INFINITY, n.Negate(INFINITY)):
        near = Polynomial.constant(UNIT / t)
    else:
        near = lower(term.target) + Polynomial.constant(t)
    order, value = _Expansion(lower, place).of(lower.at(term.body, {variable: near}))
    if order < 0:
        raise UnsupportedError("no rule for a limit whose parts grow without bound")
    return Polynomial(value.shape, {}) if order else value


class _Expansion:
    def __init__(self, lower: Lowering, place: int) -> None:
        self.lower, self.algebra, self.place = lower, lower.algebra, place

    def of(self, polynomial: Polynomial) -> Leading:
        orders: dict[int, Polynomial] = {}
        for (loops, word), coefficient in polynomial.terms.items():
            (above, top), (below, bottom) = map(self._lowest, (coefficient.top, coefficient.bottom))
            self.algebra.divisors.append(bottom)
            order, value = self._word(word)
            for loop in loops:
                more, factor = self._word(loop)
                order, value = order + more, self.algebra.trace(factor) * value
            if value.shape != polynomial.shape:
                value = self.algebra.identity(polynomial.shape) * value
            order, value = order + above - below, value.scaled(Ratio(top, bottom))
            orders[order] = orders[order] + value if order in orders else value
        return min(orders.items(), key=lambda item: item[0], default=(0, polynomial))

    def _lowest(self, polynomial: fmpq_mpoly) -> tuple[int, fmpq_mpoly]:
        order = int(min(exponents[self.place] for exponents in polynomial.monoms()))
        t = polynomial.context().gen(self.place)
        return order, (polynomial / t**order).subs({self.place: 0})

    def _word(self, word: Word) -> Leading:
        order, value = 0, self.algebra.identity(SCALAR)
        for letter in word:
            more, factor = self._letter(letter)
            order, value = order + more, value * factor
        return order, value

    def _letter(self, letter: Letter) -> Leading:
        """(tᵏ(L + o(1)))⁻¹ is t⁻ᵏ(L⁻¹ + o(1)), if L is known to have an inverse."""
        if letter.transposed < letter:
            order, value = self._letter(letter.transposed)
            return order, value.transpose()
        if not self._varies(letter):
            return 0, Polynomial.product((letter,))
        name, inside, *_ = self.algebra.meaning(letter)
        if name != "inverse":
            raise UnsupportedError(f"no rule for the limit of {name}")
        order, leading = self.of(inside)
        return -order, known_inverse(self.lower, leading)

    def _varies(self, letter: Letter) -> bool:
        return any(
            c.top.degrees()[self.place] > 0
            or c.bottom.degrees()[self.place] > 0
            or any(map(self._varies, letters(key)))
            for inside in self.algebra.meaning(min(letter, letter.transposed))[1:]
            for key, c in inside.terms.items()
        )
