"""Judging decimals at the digits shown, whether they were rounded or cut."""

from contextlib import suppress
from decimal import Decimal
from functools import partial

from flint import arb, arb_mat, fmpq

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


def _stands_for(number: n.Number) -> arb:
    """0.57 stands for all from 0.565, rounded to it, to just under 0.58, cut to it."""
    digits = Decimal(number.text)
    if round_number := "." not in number.text and digits >= 100 and number.text.endswith("0"):
        digits = digits.normalize()
    unit = fmpq(10) ** int(digits.as_tuple().exponent)
    shown, under = fmpq(*number.value.as_integer_ratio()), unit * (1 - fmpq(1, 2**20))
    above = unit / 2 if round_number else under
    return arb(shown - (unit / 2 if shown else under)).union(arb(shown + above))


class RoundingRefuter(Refuter):
    """Looks for values at which the exact side is not among those that the other stands for."""

    def is_true(self, sides: list[v.Plain], value: Evaluator) -> bool:
        assert isinstance(self.claim, Claim)
        place = rounded_side(self.claim)
        assert place is not None
        written, ranges = terms_of(self.claim)[place], {}
        literal = self.claim.relation == "≈" and is_literal(written)

        def widened(term: n.Term) -> n.Term:
            if isinstance(term, n.Derivative | n.Optimum):
                return term  # What is operated on is given, and is no rounded result.
            if isinstance(term, n.Power):
                return n.Power(widened(term.base), term.exponent)
            if not isinstance(term, n.Number) or not (literal or has_decimals(term)):
                return map_children(term, widened)
            ranges[symbol := n.Symbol("shown", term.text)] = v.scalar(_stands_for(term))
            return symbol

        if v.equal(sides[0], sides[1]):
            return True
        term = widened(written)
        covered = arb_mat(value.binding(ranges)(term))
        if not all(entry.is_finite() for entry in covered.entries()):
            raise UndefinedError("the digits shown are too few to tell")
        exact = arb_mat(sides[1 - place])
        if not covered.overlaps(exact):
            return False
        with suppress(UndefinedError, UnsupportedError):
            return not self.sampler.free or bool(_by_slopes(term, value, ranges).overlaps(exact))
        return True


def _by_slopes(term: n.Term, value: Evaluator, ranges: dict[n.Symbol, v.Plain]) -> arb_mat:
    """An enclosure by the mean value theorem, in which a factor is one number throughout."""
    middles = {symbol: ball.mid() for symbol, ball in ranges.items()}
    covered = arb_mat(value.binding(middles)(term))
    for symbol, ball in ranges.items():
        along = partial(_at, term, value.binding(ranges), symbol)
        covered += arb_mat(slope(along, ball, v.scalar(1))) * (ball - middles[symbol])[0, 0]
    return covered


def _at(term: n.Term, value: Evaluator, symbol: n.Symbol, number: v.Value) -> v.Value:
    return value.binding({symbol: number})(term)
