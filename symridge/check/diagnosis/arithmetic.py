"""Wrong numbers, where the right one is computed and not guessed."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal, localcontext
from fractions import Fraction
from functools import cached_property

from flint import ctx

from symridge.check.diagnosis.scene import Edit, Scene, applied, edit, product, sites
from symridge.check.rulings import Attempt
from symridge.errors import SymridgeError
from symridge.limits import MAX_DIGITS
from symridge.numeric import values as v
from symridge.numeric.convert import fraction
from symridge.proof.refuter import Refuter
from symridge.proof.rounding import has_decimals, is_literal
from symridge.terms import nodes as n
from symridge.terms.build import factors, negate, rational
from symridge.terms.claims import Claim
from symridge.terms.context import terms_of
from symridge.terms.tree import symbols, walk

type Rows = list[list[Fraction]]

_NAME = "arithmetic"
_PROBES = 3, 5
_MOST_NUMBERS, _MOST_ENTRIES, _MOST_BITS = 24, 100, 200
_LEAST_PLACES = 2
_NO_VALUE = SymridgeError, ZeroDivisionError, IndexError


def is_numeric(term: n.Term) -> bool:
    """A number or a matrix of numbers, which may be fractions."""
    return all(isinstance(t, n.Number | n.Negate | n.Matrix | n.Divide) for t in walk(term))


@dataclass
class Arithmetic:
    """Edits that put right the numbers of a line, found at one instance where it fails."""

    scene: Scene
    attempts_of: Callable[[Claim], Sequence[Attempt]]
    attempts: Sequence[Attempt]

    def edits(self, sides: Sequence[int]) -> Iterator[Edit]:
        for side in sides:
            yield from self._single_numbers(terms_of(self.scene.claim)[side])
        yield from self.results()
        yield from self._parts()

    def results(self) -> Iterator[Edit]:
        """The right side is a number or a matrix, perhaps after a factor, and is not the result."""
        right = self.scene.claim.right
        *scale, shown = factors(right)
        is_scaled = isinstance(shown, n.Matrix) and all(map(self.scene.is_scalar, scale))
        if all(map(is_numeric, factors(right))) and (is_scaled or not scale):
            with suppress(*_NO_VALUE):
                divisor = self._rows(product(*scale))[0][0]
                rows = self._rows(self.attempts[-1].claim.left) if self._is_fixed else []
                yield from self._put(shown, [[entry / divisor for entry in row] for row in rows])

    def _parts(self) -> Iterator[Edit]:
        """A matrix on the right stands for a part of the left side, but is not its value."""
        right = self.scene.claim.right
        shown = [node for node in walk(right) if isinstance(node, n.Matrix) and is_numeric(node)]
        if not (shown and self.attempts and self._is_fixed):
            return
        definitions, left = self.attempts[-1].context.definitions, self.attempts[-1].claim.left
        meant = [left, *(definitions[symbol] for symbol in symbols(left) if symbol in definitions)]
        for part in dict.fromkeys(node for term in meant for node in walk(term)):
            for matrix in shown if isinstance(part, n.Multiply | n.Add | n.Inverse) else ():
                with suppress(*_NO_VALUE):
                    yield from self._put(matrix, self._rows(part))

    def _single_numbers(self, side: n.Term) -> Iterator[Edit]:
        """Solve for one number: the gap between the sides is linear in it, or in its inverse."""
        found = [site for site in sites(side) if isinstance(site.term, n.Number)]
        for number, parent in found[:_MOST_NUMBERS] if self.attempts else ():
            power = -1 if isinstance(parent, n.Divide) and parent.denominator is number else 1
            low, high = (Fraction(probe) ** power for probe in _PROBES)
            with suppress(*_NO_VALUE):
                gaps = zip(*(self._gap(number, probe) for probe in _PROBES), strict=True)
                roots = {(low * b - high * a) / (b - a) for a, b in gaps if a != b}
                value = roots.pop() ** power if len(roots) == 1 else Fraction(0)
                if value > 0 and (value.denominator == 1 or not isinstance(parent, n.Divide)):
                    yield from self._put(number, [[value]])

    def _gap(self, number: n.Term, probe: int) -> list[Fraction]:
        line = applied(self.scene.claim, edit(number, rational(probe), _NAME, ""))
        claim = self.attempts_of(line)[-1].claim
        rows = self._rows(n.Add((claim.left, n.Negate(claim.right))))
        return [entry for row in rows for entry in row]

    @cached_property
    def _refuter(self) -> Refuter:
        attempt = self.attempts[-1]
        refuter = Refuter(replace(attempt.claim, relation="="), attempt.context)
        with suppress(SymridgeError):
            refuter.search(2)
        return refuter

    @property
    def _is_fixed(self) -> bool:
        """Whether every size is a number, as in a worked example."""
        return not self._refuter.sampler.names

    def _rows(self, term: n.Term) -> Rows:
        if (instance := self._refuter.refutation) is None:
            return []
        with ctx.workprec(v.PRECISION):
            return [list(map(fraction, row)) for row in instance.value(term).tolist()]

    def _put(self, shown: n.Term, rows: Rows) -> Iterator[Edit]:
        """Write the values in the place of those shown, and keep the entries that are right."""
        cells = shown.rows if isinstance(shown, n.Matrix) else ((shown,),)
        if list(map(len, cells)) != list(map(len, rows)) or sum(map(len, rows)) > _MOST_ENTRIES:
            return
        rounded = has_decimals(shown) or (self.scene.claim.relation == "≈" and is_literal(shown))
        new = tuple(
            tuple(self._entry(*pair, rounded) for pair in zip(*both, strict=True))
            for both in zip(cells, rows, strict=True)
        )
        pairs = zip(sum(cells, ()), sum(new, ()), strict=True)
        changed = [(cell, entry) for cell, entry in pairs if entry != cell]
        if len(changed) == 1:
            yield edit(*changed[0], _NAME, "The arithmetic is wrong: {old} should be {new}.")
        elif changed:
            says = f"The arithmetic is wrong in {len(changed)} entries."
            yield edit(shown, n.Matrix(new, span=shown.span), _NAME, says)

    def _entry(self, cell: n.Term, value: Fraction, rounded: bool) -> n.Term:
        shown = self._rows(cell)[0][0]
        if shown == value:
            return cell
        if not rounded and (value.numerator * value.denominator).bit_length() < _MOST_BITS:
            return rational(value)
        numbers = [Decimal(node.text) for node in walk(cell) if isinstance(node, n.Number)]
        places = max(-int(number.as_tuple().exponent) for number in numbers)
        if rounded and shown == round(value, places):
            return cell
        return _decimal(value, max(places, _LEAST_PLACES))


def _decimal(value: Fraction, places: int) -> n.Term:
    """Rounded to that many places, and to at least two significant digits."""
    while value and abs(value) * 10**places < 10:
        places += 1
    with localcontext(prec=MAX_DIGITS):
        size = n.Number(f"{Decimal(round(abs(value) * 10**places)).scaleb(-places):f}")
    return negate(size) if value < 0 else size
