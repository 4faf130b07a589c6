"""Judging decimals at the digits shown, whether they were rounded or cut."""

from contextlib import suppress
from decimal import Decimal
from functools import partial

from flint import arb, arb_mat, ctx, fmpq

from symridge.errors import UndefinedError, UnsupportedError
from symridge.numeric import values as v
from symridge.numeric.analysis import slope
from symridge.numeric.evaluator import Evaluator
from symridge.proof.refuter import Refuter
from symridge.terms import nodes as n
from symridge.terms.claims import Claim
from symridge.terms.context import terms_of
from symridge.terms.tree import map_children, walk


def has_decimals(term: n.Term) -> bool:
    return any(isinstance(node, n.Number) and "." in node.text for node in walk(term))


def is_literal(term: n.Term) -> bool:
    """A number, or a matrix of numbers."""
    return all(isinstance(node, n.Number | n.Negate | n.Matrix) for node in walk(term))


def rounded_side(claim: Claim) -> int | None:
    """The side whose numbers are shown to some digits only: the result, if there is a choice."""
    sides, roughly = terms_of(claim), claim.relation == "≈"
    if is_literal(sides[1]) and (roughly or has_decimals(sides[1])):
        return 1
    if is_literal(sides[0]) and has_decimals(sides[0]):
        return 0
    # The operands of exact arithmetic, as in 0.5 + 0.4 = 1, are what they say.
    if not roughly and any(map(is_literal, sides)):
        return None
    return next((place for place in (1, 0) if has_decimals(sides[place])), None)


def _stands_for(number: n.Number, is_factor: bool) -> arb:
    """0.57 stands for all from 0.565, rounded to it, to just under 0.58, cut to it.

    A factor with one digit is not cut, or 0.1 would all but pass for 0.2.
    """
    digits = Decimal(number.text)
    if round_number := "." not in number.text and digits >= 100 and number.text.endswith("0"):
        digits = digits.normalize()
    unit = fmpq(10) ** int(digits.as_tuple().exponent)
    shown, under = fmpq(*number.value.as_integer_ratio()), unit * (1 - fmpq(1, 2**20))
    is_rounded = round_number or (is_factor and len(digits.as_tuple().digits) == 1)
    above = unit / 2 if is_rounded else under
    return arb(shown - (unit / 2 if shown else under)).union(arb(shown + above))


class RoundingRefuter(Refuter):
    """Looks for values at which the exact side is not among those that the other stands for."""

    def __post_init__(self) -> None:
        super().__post_init__()
        assert isinstance(self.claim, Claim)
        place, sides = rounded_side(self.claim), terms_of(self.claim)
        assert place is not None
        literal = self.claim.relation == "≈" and is_literal(sides[place])
        # Where a formula is said to equal another, a number that both have was only copied.
        is_formula = self.claim.relation == "=" and bool(self.sampler.free)
        behind = map(self.context.definitions.get, self.context.reached([sides[1 - place]]))
        exact = (sides[1 - place], *filter(None, behind)) if is_formula else ()
        copied = {*walk(term) for term in exact}
        self._ranges: dict[n.Symbol, v.Plain] = {}

        def widened(term: n.Term) -> n.Term:
            if isinstance(term, n.Derivative | n.Optimum) or term in copied:
                return term  # What is operated on is given, and is no rounded result.
            if isinstance(term, n.Power):
                return n.Power(widened(term.base), term.exponent)
            if not isinstance(term, n.Number) or not (literal or has_decimals(term)):
                return map_children(term, widened)
            symbol = n.Symbol("shown", str(len(self._ranges)))
            self._ranges[symbol] = v.scalar(_stands_for(term, is_formula))
            return symbol

        with ctx.workprec(self.precision):
            self._exact_place, self._widened = 1 - place, widened(sides[place])

    def is_true(self, sides: list[v.Plain], value: Evaluator) -> bool:
        if v.equal(sides[0], sides[1]):
            return True
        covered = arb_mat(value.binding(self._ranges)(self._widened))
        if not all(entry.is_finite() for entry in covered.entries()):
            raise UndefinedError("the digits shown are too few to tell")
        exact = arb_mat(sides[self._exact_place])
        if not covered.overlaps(exact):
            return False
        with suppress(UndefinedError, UnsupportedError):
            return not self.sampler.free or self._narrow(exact, value)
        return True

    def _narrow(self, exact: arb_mat, value: Evaluator) -> bool:
        """Keep of each range what can give the exact value. Whether anything is left.

        A decimal stands for one number at all instances. This is an interval Newton step.
        """
        ranges, within = self._ranges, value.binding(self._ranges)
        middles = {symbol: ball.mid() for symbol, ball in ranges.items()}
        slopes = {
            symbol: arb_mat(slope(partial(_at, self._widened, within, symbol), ball, v.scalar(1)))
            for symbol, ball in ranges.items()
        }
        shares = {s: slopes[s] * (ranges[s] - middles[s])[0, 0] for s in ranges}
        gap = exact - arb_mat(value.binding(middles)(self._widened))
        if not sum(shares.values(), gap * 0).overlaps(gap):
            return False
        narrowed = {}
        for symbol in ranges:
            own = gap - sum((shares[other] for other in ranges if other != symbol), gap * 0)
            ball = ranges[symbol][0, 0]
            for amount, rate in zip(own.entries(), slopes[symbol].entries(), strict=True):
                if (possible := middles[symbol][0, 0] + amount / rate).is_finite():
                    if not ball.overlaps(possible):
                        return False
                    ball = ball.intersection(possible)
            narrowed[symbol] = v.scalar(ball)
        self._ranges = narrowed
        return True


def _at(term: n.Term, value: Evaluator, symbol: n.Symbol, number: v.Value) -> v.Value:
    return value.binding({symbol: number})(term)
