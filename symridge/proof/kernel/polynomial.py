"""Polynomials in noncommuting letters, each with a shape. All that is equal here is equal for
matrices of every size.

A monomial is some loops and a word. The word is a product of matrices, and the empty word is 1 or
I. A loop is a scalar: a 1×1 product or a trace. Loops commute, and equal their own transposes.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import pairwise

from symridge.errors import LimitError, ShapeError
from symridge.limits import MAX_MONOMIALS
from symridge.proof.kernel.ratio import UNIT, Ratio
from symridge.terms.sizes import ONE, SCALAR, Shape


class Letter(int):
    """An opaque matrix. As an int it only says where the letter sorts."""

    shape: Shape
    transposed: Letter
    opens: bool
    """Whether it has one row, so that a 1×1 product can start here."""
    closes: bool
    inside: frozenset[Letter]
    """The letters of which it is a function, as an inverse is of what it inverts."""


type Word = tuple[Letter, ...]
type Monomial = tuple[tuple[Word, ...], Word]


def transposed(word: Word) -> Word:
    return tuple(letter.transposed for letter in reversed(word))


def spellings(loop: Word) -> list[Word]:
    """The words that have the same trace, by rotation and transposition."""
    if loop[0].opens:
        return [loop, transposed(loop)]
    return [w[k:] + w[:k] for w in (loop, transposed(loop)) for k in range(len(loop))]


def monomial(loops: Iterable[Word], word: Word) -> Monomial:
    """The normal form: every 1×1 run of the word is lifted out as a loop."""
    lifted, start = list(loops), None
    rest: list[Letter] = []
    for letter in word:
        if letter.opens:
            start = len(rest)
        rest.append(letter)
        if letter.closes and start is not None:
            lifted.append(min(spellings(tuple(rest[start:]))))
            del rest[start:]
            start = None
    return tuple(sorted(lifted)), tuple(rest)


@dataclass(frozen=True, slots=True)
class Polynomial:
    shape: Shape
    terms: dict[Monomial, Ratio]

    @staticmethod
    def sum_of(shape: Shape, terms: Iterable[tuple[Monomial, Ratio]]) -> Polynomial:
        total: dict[Monomial, Ratio] = {}
        for key, coefficient in terms:
            total[key] = total[key] + coefficient if key in total else coefficient
        return Polynomial(shape, {key: value for key, value in total.items() if value})

    @staticmethod
    def constant(coefficient: Ratio, shape: Shape = SCALAR) -> Polynomial:
        _require(shape.is_square, "an identity", shape)
        return Polynomial.sum_of(shape, [(((), ()), coefficient)])

    @staticmethod
    def product(word: Word, loops: Iterable[Word] = ()) -> Polynomial:
        """One monomial. The empty word is the scalar 1."""
        for left, right in pairwise(word):
            _require(left.shape.columns == right.shape.rows, "a product", left.shape, right.shape)
        shape = Shape(word[0].shape.rows, word[-1].shape.columns) if word else SCALAR
        return Polynomial(shape, {monomial(loops, word): UNIT})

    def __add__(self, other: Polynomial) -> Polynomial:
        _require(self.shape == other.shape, "a sum", self.shape, other.shape)
        return Polynomial.sum_of(self.shape, [*self.terms.items(), *other.terms.items()])

    def __neg__(self) -> Polynomial:
        return Polynomial(self.shape, {key: -value for key, value in self.terms.items()})

    def __sub__(self, other: Polynomial) -> Polynomial:
        return self + -other

    def __mul__(self, other: Polynomial) -> Polynomial:
        if self.shape == SCALAR or other.shape == SCALAR:
            shape = other.shape if self.shape == SCALAR else self.shape
        else:
            _require(self.shape.columns == other.shape.rows, "a product", self.shape, other.shape)
            shape = Shape(self.shape.rows, other.shape.columns)
        if len(self.terms) * len(other.terms) > MAX_MONOMIALS:
            raise LimitError("this product has too many terms to multiply out")
        products = (
            (monomial(loops + more, word + tail), a * b)
            for (loops, word), a in self.terms.items()
            for (more, tail), b in other.terms.items()
        )
        return Polynomial.sum_of(shape, products)

    def __bool__(self) -> bool:
        return bool(self.terms)

    def scaled(self, factor: Ratio) -> Polynomial:
        return Polynomial.sum_of(self.shape, ((m, c * factor) for m, c in self.terms.items()))

    def transpose(self) -> Polynomial:
        terms = {(loops, transposed(word)): c for (loops, word), c in self.terms.items()}
        return Polynomial(self.shape.transposed, terms)

    def trace(self, size: Ratio) -> Polynomial:
        """`size` is the trace of the identity."""
        _require(self.shape.is_square, "a trace", self.shape)
        terms = (
            (closed(loops, word), c if word else c * size)
            for (loops, word), c in self.terms.items()
        )
        return Polynomial.sum_of(SCALAR, terms)

    def only(self, keep: Callable[[Monomial], bool]) -> Polynomial:
        return Polynomial(self.shape, {m: c for m, c in self.terms.items() if keep(m)})

    def coefficient(self) -> Ratio | None:
        """The c of a polynomial that is just c or cI."""
        if self.terms.keys() <= {((), ())}:
            return self.terms.get(((), ()), Ratio.of(0))
        return None

    def key(self) -> tuple[object, ...]:
        """Equal for equal polynomials, and hashable."""
        return self.shape, *sorted((m, repr(c)) for m, c in self.terms.items())


def closed(loops: tuple[Word, ...], word: Word) -> Monomial:
    """The trace of a square word, times the loops. tr(u vᵀ) is the 1×1 product vᵀu."""
    for k, letter in enumerate(word):
        if letter.shape.rows == ONE:
            return monomial(loops, word[k:] + word[:k])
    return monomial((*loops, min(spellings(word))) if word else loops, ())


def letters(key: Monomial) -> list[Letter]:
    loops, word = key
    return [letter for part in (*loops, word) for letter in part]


def _require(fits: bool, what: str, *shapes: Shape) -> None:
    if not fits:
        raise ShapeError(f"{what} of {' and '.join(map(str, shapes))} is not defined")
