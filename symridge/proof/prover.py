"""Proving a claim: lower it, search for certificates, and have the kernel check them."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from operator import ne

from flint import fmpq_mpoly

from symridge.errors import LimitError, ShapeError, UnsupportedError
from symridge.numeric.convert import fraction
from symridge.numeric.laws import is_moment
from symridge.proof.completion import reduced
from symridge.proof.kernel.algebra import Algebra
from symridge.proof.kernel.certificate import verify
from symridge.proof.kernel.polynomial import Polynomial
from symridge.proof.rules.lowering import FullLowering
from symridge.proof.rules.squares import gap_sign
from symridge.proof.signs import Sign, sign
from symridge.terms import nodes as n
from symridge.terms.build import TWO, add, multiply, power, rational
from symridge.terms.claims import Claim, Fact, Has, Property
from symridge.terms.context import Context
from symridge.terms.meaning import shape_of
from symridge.terms.nodes import Symbol, Term
from symridge.terms.tree import children, map_children, walk

BUDGET, SHORT_BUDGET, SHORT_SEARCHES = 3_000, 400, 16
"""The work of the search for a certificate, and of each search that simplifies a part."""

_BEYOND_THE_KERNEL = UnsupportedError, LimitError, ShapeError, ZeroDivisionError, RecursionError
_CANCELLABLE = Property.INVERTIBLE, Property.POSITIVE_DEFINITE, Property.FULL_COLUMN_RANK
_BINDERS = n.Derivative, n.IndexSum, n.At, n.Limit, n.Optimum, n.Call


@dataclass(frozen=True)
class Proof:
    divisors: list[Term]
    """The scalars that the proof divides by and the claim does not."""
    provisos: list[Fact]


def prove(claim: Claim, context: Context, solved: Sequence[Symbol] = ()) -> Proof | None:
    """A proof of an equation or an inequality, wherever its terms are defined."""
    for form in _forms(claim, context):
        algebra = Algebra({*context.unknowns, *solved})
        with suppress(*_BEYOND_THE_KERNEL):
            if (_equal if form.relation == "=" else _ordered)(form, context, algebra):
                needed = _irreducible(algebra.divisors)
                assumed = _irreducible(algebra.denominators) if needed else []
                divisors = [_term(factor, algebra) for factor in needed if factor not in assumed]
                return Proof(divisors, algebra.provisos)
    return None


def _forms(claim: Claim, context: Context) -> Iterator[Claim]:
    """The claim, and claims about parts, squares or logarithms of its sides that imply it."""
    if claim.relation in "<≤≺⪯":
        claim = Claim(claim.right, ">" if claim.relation in "<≺" else "≥", claim.left)
    elif claim.relation not in "=>≥≻⪰":
        return
    yield claim
    left, right = sides = claim.left, claim.right
    if claim.relation == "=" and (parts := _differing(left, right)) != sides:
        yield Claim(parts[0], "=", parts[1])
    nodes = [node for side in sides for node in walk(side)]
    if not shape_of(left, context).is_scalar or not any(map(_is_irrational, nodes)):
        return
    lowest = min(sign(side, context) for side in (sides if claim.relation == "=" else [left]))
    if lowest:
        yield Claim(n.Power(left, TWO), claim.relation, n.Power(right, TWO))
    if lowest == Sign.POSITIVE and claim.relation == "=":
        yield Claim(n.Apply("log", (left,)), "=", n.Apply("log", (right,)))


def _differing(left: Term, right: Term) -> tuple[Term, Term]:
    """The a and b of f(a) and f(b), for the largest f that binds no symbol."""
    while type(left) is type(right) and not isinstance(left, _BINDERS) and not is_moment(left):
        pairs = [pair for pair in zip(children(left), children(right), strict=False) if ne(*pair)]
        if len(pairs) != 1:
            break
        ((old, new),) = pairs
        if map_children(left, partial(_swapped, old, new)) != right:
            break
        left, right = old, new
    return left, right


def _swapped(old: Term, new: Term, part: Term) -> Term:
    return new if part is old else part


def _is_irrational(term: Term) -> bool:
    if isinstance(term, n.Power):
        return not isinstance(term.exponent, n.Number)
    return isinstance(term, n.Root | n.Norm | n.Bars | n.Apply)


def _gap(claim: Claim, lower: FullLowering) -> Polynomial:
    """A limit or a derivative may use an inverse from the other side, which then goes first."""
    if any(isinstance(node, n.Limit | n.Derivative) for node in walk(claim.left)):
        return -(lower(claim.right) - lower(claim.left))
    return lower(claim.left) - lower(claim.right)


def _learn_facts(lower: FullLowering) -> None:
    """An inverse that the facts grant is written only where there is an equation to cancel in."""
    facts, algebra = lower.context.facts, lower.algebra
    cancelling = any(isinstance(fact, Claim) and fact.relation == "=" for fact in facts)
    for fact in facts:
        with suppress(*_BEYOND_THE_KERNEL):
            algebra.relations.extend(lower.relations(fact))
            if cancelling and isinstance(fact, Has) and fact.property in _CANCELLABLE:
                matrix = lower(fact.term)
                tall = fact.property == Property.FULL_COLUMN_RANK
                algebra.inverse(matrix.transpose() * matrix if tall else matrix)


def _checked(algebra: Algebra, polynomial: Polynomial, budget: int) -> Polynomial:
    """A simpler polynomial, if the kernel accepts the certificate that it is equal."""
    remainder, certificate = reduced(algebra, polynomial, budget)
    if (divisors := verify(algebra, polynomial - remainder, certificate)) is None:
        return polynomial
    algebra.divisors += divisors
    return remainder


def _simplifying(algebra: Algebra) -> None:
    budgets = iter([SHORT_BUDGET] * SHORT_SEARCHES)
    algebra.simplified = lambda polynomial: _checked(algebra, polynomial, next(budgets, 0))


def _equal(claim: Claim, context: Context, algebra: Algebra) -> bool:
    """If functions occur, lower again with every fact and inverse known to their rules."""
    lower, functions = FullLowering(context, algebra), []

    def noted(argument: Polynomial) -> Polynomial:
        functions.append(argument)
        return argument

    algebra.simplified = noted
    if not (goal := _gap(claim, lower)):
        return True
    _learn_facts(lower)
    if not _checked(algebra, goal, BUDGET // 2 if functions else BUDGET):
        return True
    if not functions:
        return False
    _simplifying(algebra)
    return not _checked(algebra, _gap(claim, FullLowering(context, algebra)), BUDGET // 2)


def _ordered(claim: Claim, context: Context, algebra: Algebra) -> bool:
    lower = FullLowering(context, algebra)
    gap = _gap(claim, lower)
    _learn_facts(lower)
    _simplifying(algebra)
    return gap_sign(lower, gap) >= (Sign.POSITIVE if claim.relation in ">≻" else Sign.NONNEGATIVE)


def _irreducible(polynomials: Iterable[fmpq_mpoly]) -> list[fmpq_mpoly]:
    distinct = {str(p): p for p in polynomials if not p.is_constant()}
    return list({str(f): f for p in distinct.values() for f, _ in p.factor()[1]}.values())


def _term(polynomial: fmpq_mpoly, algebra: Algebra) -> Term:
    return add(
        *(
            multiply(
                rational(fraction(c)),
                *map(power, algebra.scalars, map(int, exponents), strict=False),
            )
            for exponents, c in polynomial.terms()
        )
    )
