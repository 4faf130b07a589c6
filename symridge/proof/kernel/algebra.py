"""The letters of one proof, and the relations that they satisfy."""

from collections.abc import Callable, Collection, Hashable
from typing import Any

from flint import fmpq_mpoly

from symridge.errors import UnsupportedError
from symridge.proof.kernel.polynomial import Letter, Monomial, Polynomial, letters
from symridge.proof.kernel.ratio import RING, UNIT, Ratio
from symridge.terms.claims import Fact
from symridge.terms.context import size_symbol
from symridge.terms.nodes import Symbol
from symridge.terms.sizes import ONE, SCALAR, Shape, Size

type Smooth = Callable[[Polynomial], Polynomial]
type Slope = Callable[[Polynomial, Polynomial], Polynomial]


class Algebra:
    def __init__(self, solved: Collection[Symbol] = ()) -> None:
        self.solved = solved
        """Scalars that equations determine. Certificates divide by coefficients, so these are
        letters."""
        self.relations: list[Polynomial] = []
        """Polynomials that are zero."""
        self.scalars: list[Symbol] = []
        """The symbol behind each variable of the coefficients."""
        self.denominators: list[fmpq_mpoly] = []
        """Coefficients that the claim or a fact divides by."""
        self.divisors: list[fmpq_mpoly] = []
        """Coefficients that a rule divides by."""
        self.provisos: list[Fact] = []
        """What else a rule assumes."""
        self.simplified: Smooth = lambda polynomial: polynomial
        """Gives an equal polynomial, so that functions of equal arguments get one letter."""
        self.diagonals: list[Letter] = []
        self.infinitesimals: list[Letter] = []
        """For each derivative being taken, innermost last, a letter whose square is dropped."""
        self.open_sums = self.work = 0
        self._letters: dict[Hashable, Letter] = {}
        self._meanings: dict[Letter, tuple[Any, ...]] = {}

    def scalar(self, symbol: Symbol) -> Ratio:
        if symbol not in self.scalars:
            self.scalars.append(symbol)
        if len(self.scalars) > RING.nvars():
            raise UnsupportedError("too many scalar symbols")
        return Ratio(RING.gen(self.scalars.index(symbol)))

    def size(self, size: Size) -> Ratio:
        return sum((self.scalar(size_symbol(name)) for name in size.names), Ratio.of(size.offset))

    def knows(self, name: Hashable) -> bool:
        return name in self._letters

    def letter(
        self, name: Hashable, shape: Shape, *arguments: Polynomial, symmetric: bool = False
    ) -> Letter:
        """The letter of that name, which stands for some function of the arguments."""
        if name not in self._letters:
            first = self._letters[name] = Letter(2 * len(self._letters))
            second = first if symmetric or shape == SCALAR else Letter(first + 1)
            self._meanings[first] = (name,)
            first.transposed, second.transposed = second, first
            first.shape, second.shape = shape, shape.transposed
            direct = {letter for p in arguments for m in p.terms for letter in letters(m)}
            for each in first, second:
                each.opens, each.closes = each.shape.rows == ONE, each.shape.columns == ONE
                each.inside = frozenset(direct).union(*(letter.inside for letter in direct))
        return self._letters[name]

    def fresh(self, shape: Shape) -> Letter:
        return self.letter(object(), shape)

    def opaque(
        self, name: Hashable, shape: Shape, *of: Polynomial, symmetric: bool = False
    ) -> Polynomial:
        """The value of a function, as a letter. Equal arguments give the same letter."""
        if any(self.split(p, small)[1] for p in of for small in self.infinitesimals):
            raise UnsupportedError(f"no rule for the derivative of {name}")
        letter = self.letter((name, *(p.key() for p in of)), shape, *of, symmetric=symmetric)
        self._meanings[letter] = (name, *of)
        return Polynomial.product((letter,))

    def meaning(self, letter: Letter) -> tuple[Any, ...]:
        """The name and arguments of the function that a letter is the value of."""
        return self._meanings.get(letter, (None,))

    def inverted(self) -> list[Polynomial]:
        return [inside[0] for name, *inside in self._meanings.values() if name == "inverse"]

    def identity(self, shape: Shape) -> Polynomial:
        return Polynomial.constant(UNIT, shape)

    def ones(self, size: Size) -> Polynomial:
        if size == ONE:
            return self.identity(SCALAR)
        new, ones = not self.knows(("ones", size)), self.letter(("ones", size), Shape(size, ONE))
        column = Polynomial.product((ones,))
        if new:
            self.relations.append(
                column.transpose() * column - Polynomial.constant(self.size(size))
            )
        return column

    def trace(self, matrix: Polynomial) -> Polynomial:
        return matrix.trace(self.size(matrix.shape.rows))

    @staticmethod
    def split(polynomial: Polynomial, letter: Letter) -> tuple[Polynomial, Polynomial]:
        """The parts of degree 0 and of degree 1 in a letter."""
        return (
            polynomial.only(lambda key: occurrences(key, letter) == 0),
            polynomial.only(lambda key: occurrences(key, letter) == 1),
        )

    def smooth(self, argument: Polynomial, value: Smooth, slope: Slope) -> Polynomial:
        """f(a + h) = f(a) + slope(a, h) for an infinitesimal h. Without one, f is `value`."""
        for small in reversed(self.infinitesimals):
            base, step = self.split(argument, small)
            if step:
                return self.smooth(base, value, slope) + slope(base, step)
            argument = base
        return value(argument)

    def inverse(self, matrix: Polynomial) -> Polynomial:
        return self.smooth(
            matrix, self._inverse, lambda at, step: -(self.inverse(at) * step * self.inverse(at))
        )

    def _inverse(self, matrix: Polynomial) -> Polynomial:
        """Writing an inverse assumes that it exists: it is a new letter with two relations."""
        if (coefficient := matrix.coefficient()) is not None:
            self.denominators.append(coefficient.top)
            return Polynomial.constant(UNIT / coefficient, matrix.shape)
        name, mirrored = ("inverse", matrix.key()), ("inverse", matrix.transpose().key())
        if self.knows(mirrored):
            return Polynomial.product((self._letters[mirrored].transposed,))
        new = not self.knows(name)
        inverse = self.opaque("inverse", matrix.shape, matrix, symmetric=name == mirrored)
        if new:
            one = self.identity(matrix.shape)
            self.relations += [inverse * matrix - one, matrix * inverse - one]
        return inverse


def occurrences(key: Monomial, letter: Letter) -> int:
    return sum(other in (letter, letter.transposed) for other in letters(key))
