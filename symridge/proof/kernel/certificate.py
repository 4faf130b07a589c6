"""Certificates, and the one function that accepts or rejects them."""

from collections.abc import Sequence
from dataclasses import dataclass

from flint import fmpq_mpoly

from symridge.errors import ShapeError
from symridge.proof.kernel.algebra import Algebra
from symridge.proof.kernel.polynomial import Polynomial, Word
from symridge.proof.kernel.ratio import Ratio
from symridge.terms.sizes import Shape


@dataclass(frozen=True, slots=True)
class Multiple:
    """coefficient · loops · left · R · right, where R is a polynomial that is known to be zero.

    If `traced`, it is coefficient · loops · tr(left · R · right) · outer.
    """

    coefficient: Ratio
    source: int
    """R's place among the relations, which are followed by the lemmas."""
    transposed: bool = False
    loops: tuple[Word, ...] = ()
    left: Word = ()
    right: Word = ()
    traced: bool = False
    outer: Word = ()

    def of(self, zero: Polynomial, shape: Shape, algebra: Algebra) -> Polynomial:
        product = zero.transpose() if self.transposed else zero
        if self.left or self.right:
            product = Polynomial.product(self.left) * product * Polynomial.product(self.right)
        if self.traced:
            product = algebra.trace(product)
        if self.outer or self.loops:
            product *= Polynomial.product(self.outer, self.loops)
        product = product.scaled(self.coefficient)
        return algebra.identity(shape) * product if product.shape != shape else product


@dataclass(frozen=True, slots=True)
class Lemma:
    """A sum of multiples of earlier zeros, and so zero itself."""

    shape: Shape
    multiples: tuple[Multiple, ...]


type Certificate = Sequence[Lemma]


def verify(algebra: Algebra, goal: Polynomial, certificate: Certificate) -> list[fmpq_mpoly] | None:
    """If the last lemma is the goal, what the certificate divides by; otherwise None."""
    zeros, divisors = list(algebra.relations), []
    total = Polynomial(goal.shape, {})
    try:
        for lemma in certificate:
            total = Polynomial(lemma.shape, {})
            for multiple in lemma.multiples:
                total += multiple.of(zeros[multiple.source], lemma.shape, algebra)
                divisors.append(multiple.coefficient.bottom)
            zeros.append(total)
        return None if total - goal else divisors
    except IndexError, ShapeError:
        return None
