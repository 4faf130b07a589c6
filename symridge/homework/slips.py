"""A derivation of a minimiser in five lines, with one slip that the later lines carry on."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction

from symridge.derivation.collect import System, collect
from symridge.derivation.differentiate import gradient
from symridge.derivation.expand import Expansion
from symridge.derivation.products import Product
from symridge.derivation.stationary import nabla
from symridge.homework.objectives import NAME, objective_of
from symridge.homework.posing import symbol
from symridge.homework.working import RIDGE, THETA, Theory
from symridge.terms import nodes as n
from symridge.terms.build import add, multiply, transpose
from symridge.terms.claims import Claim
from symridge.terms.tree import substitute

EXPANSION, GRADIENT, STATIONARY, EQUATIONS, SOLUTION = range(1, 6)
REASONS = "Multiply out", "Differentiate", "Set the gradient to zero", "Rearrange", "Solve"

_THETA, _BEST, _X, _LAMBDA = map(symbol, (THETA, RIDGE, "X", r"\lambda"))
_HALF, _MINUS = Fraction(1, 2), Fraction(-1)

type Terms = list[Product]


@dataclass(frozen=True)
class Slip:
    line: int
    explanation: str
    terms: Callable[[Terms], Terms] | None = None
    """What goes wrong with the terms of the expansion or of the gradient."""
    system: Callable[[System], System] | None = None
    solution: Callable[[System], n.Term] | None = None


def _holds(product: Product, letter: n.Symbol) -> int:
    factors = [*product.chain, *(factor for loop in product.loops for factor in loop)]
    factors += [base for base, _ in product.powers]
    return sum(factor in (letter, transpose(letter)) for factor in factors)


def _scaling(factor: Fraction, thetas: int, letter: n.Symbol) -> Callable[[Terms], Terms]:
    """Scale the terms that have θ so many times, and this letter."""

    def change(terms: Terms) -> Terms:
        return [
            replace(p, number=p.number * factor)
            if _holds(p, _THETA) == thetas and _holds(p, letter)
            else p
            for p in terms
        ]

    return change


def _split_inverse(system: System) -> n.Term:
    inverses = (n.Inverse(replace(system, matrix=(part,)).square) for part in system.matrix)
    return multiply(add(*inverses), system.b)


SLIPS = {
    "cross-term": Slip(
        EXPANSION,
        "The squared error has two equal cross terms, and only one of them was kept.",
        _scaling(_HALF, 1, _X),
    ),
    "cross-sign": Slip(
        EXPANSION,
        "The cross terms of the squared error have lost their minus sign.",
        _scaling(_MINUS, 1, _X),
    ),
    "penalty-factor": Slip(
        GRADIENT,
        "The gradient of the quadratic term of the penalty has lost its factor of two.",
        _scaling(_HALF, 1, _LAMBDA),
    ),
    "quadratic-factor": Slip(
        GRADIENT,
        "The quadratic term of the squared error has lost the factor of two in its gradient.",
        _scaling(_HALF, 1, _X),
    ),
    "linear-factor": Slip(
        GRADIENT,
        "The linear term of the squared error got a factor of two, as if it were quadratic.",
        _scaling(Fraction(2), 0, _X),
    ),
    "moved-sign": Slip(
        EQUATIONS,
        "What moved to the right-hand side did not change its sign.",
        system=lambda s: replace(s, vector=tuple(-p for p in s.vector)),
    ),
    "doubled-penalty": Slip(
        EQUATIONS,
        "The penalty in the matrix is twice what the line before gives.",
        system=lambda s: replace(s, matrix=tuple(_scaling(Fraction(2), 0, _LAMBDA)([*s.matrix]))),
    ),
    "split-inverse": Slip(
        SOLUTION,
        "The inverse of a sum is not the sum of the inverses.",
        solution=_split_inverse,
    ),
    "inverse-side": Slip(
        SOLUTION,
        "The matrix stands to the left of the unknown, so its inverse must multiply from the left.",
        solution=lambda s: multiply(s.b, n.Inverse(s.a)),
    ),
}
NO_SLIP = Slip(0, "")


def derivation(theory: Theory, slip: Slip) -> list[Claim]:
    objective = objective_of(theory)
    moves = Expansion.of(objective, theory.board.context, _THETA)

    def at(line: int, terms: Terms) -> Terms:
        return slip.terms(terms) if slip.terms and slip.line == line else terms

    expansion = at(EXPANSION, moves.merged(moves.expanded(moves.as_products(objective))))
    parts = (gradient(moves, product, _THETA).whole for product in expansion)
    slopes = at(GRADIENT, [part for part in parts if part is not None])
    system = collect(moves, slopes, _THETA)
    system = slip.system(system) if slip.system else system
    slope = moves.sum(slopes, system.shape)
    return [
        Claim(NAME, "=", moves.sum(expansion)),
        Claim(nabla(NAME, _THETA, moves), "=", slope),
        Claim(substitute(slope, {_THETA: _BEST}), "=", moves.sum([], system.shape)),
        system.equation(_BEST),
        Claim(_BEST, "=", slip.solution(system) if slip.solution else system.solution),
    ]
