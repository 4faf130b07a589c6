"""Equations in letters that the student brings in to solve for. Their roots decide them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import permutations
from math import prod

from flint import fmpq, fmpq_mat, fmpq_poly

from symridge.homework.grading import eigenvectors
from symridge.homework.grading.arithmetic import Arithmetic
from symridge.homework.grading.statements import Statement
from symridge.homework.grading.task import ROOT_LETTERS, Task, exact
from symridge.numeric import values as v
from symridge.numeric.values import Plain
from symridge.proof.verdict import Verdict
from symridge.terms import nodes as n
from symridge.terms.build import subtract
from symridge.terms.tree import symbols, walk

_SAMPLES = [fmpq(101 * k + 1, 7) for k in range(7)]
"""A function whose curve through these has a lower degree than it could is a polynomial."""
_MOST_UNKNOWNS = 3


def unknowns_in(arithmetic: Arithmetic, *terms: n.Term) -> list[n.Term]:
    return [each for each in symbols(*terms) if arithmetic.value(each) is None]


def root_letters(task: Task, statements: Sequence[Statement]) -> set[n.Term]:
    """The letters that stand for an eigenvalue: the usual ones, and the x of det(H − xI)."""
    if not task.eigenvalues:
        return set()
    terms = (term for statement in statements for term in statement.terms)
    inside = symbols(*(each for term in terms for each in _determinants(term)))
    own = (each for each in inside if each not in task.symbols and each.name.islower())
    return {*map(n.Symbol, ROOT_LETTERS), task.penalty, *own}


def _determinants(term: n.Term) -> list[n.Term]:
    return [
        node
        for node in walk(term)
        if isinstance(node, n.Bars) or (isinstance(node, n.Apply) and node.operator == "det")
    ]


def solutions(unknowns: Sequence[n.Term], task: Task) -> Iterator[Mapping[n.Term, Plain]]:
    """Each way in which the letters may stand for an answer or an eigenvector, or its entries."""
    if not 0 < len(unknowns) <= _MOST_UNKNOWNS:
        return
    for whole in *(exact(part.exact) for part in task.numeric), *eigenvectors.true_ones(task):
        for entries in permutations(whole.entries(), len(unknowns)):
            yield dict(zip(unknowns, map(v.scalar, entries), strict=True))
        if len(unknowns) == 1:
            yield {unknowns[0]: whole}


def by_its_roots(
    left: n.Term, right: n.Term, letter: n.Term, arithmetic: Arithmetic, roots: Sequence[Fraction]
) -> Verdict | None:
    """For a polynomial equation in the letter: whether it has no roots but these. One that
    expands a determinant must have them all."""
    polynomial = _polynomial(subtract(left, right), letter, arithmetic)
    if polynomial is None:
        return None
    if polynomial.is_zero():
        return Verdict.PROVED
    whole = prod((fmpq_poly([-v.to_fmpq(root), 1]) for root in roots), start=fmpq_poly([1]))
    least = whole.degree() if _determinants(left) or _determinants(right) else 1
    if polynomial.degree() >= least and (whole % polynomial).is_zero():
        return Verdict.PROVED
    return Verdict.WRONG if max(least, polynomial.degree()) > 1 else None


def _polynomial(term: n.Term, letter: n.Term, arithmetic: Arithmetic) -> fmpq_poly | None:
    values = []
    for sample in _SAMPLES:
        at = replace(arithmetic, meanings={**arithmetic.meanings, letter: v.scalar(sample)})
        value = at.value(term)
        if not isinstance(value, fmpq_mat) or v.dimensions(value) != (1, 1):
            return None
        values.append([value[0, 0]])
    powers = fmpq_mat([[sample**k for k in range(len(_SAMPLES))] for sample in _SAMPLES])
    found = fmpq_poly(powers.solve(fmpq_mat(values)).entries())
    return found if found.degree() < len(_SAMPLES) - 1 else None
