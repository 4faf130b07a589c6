"""The eigenvalues of a Hessian, their shrinkage factors, and the regularised minimiser."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial
from math import gcd

from flint import fmpq, fmpq_mat

from symridge.derivation.moves import minimise
from symridge.document.model import Block
from symridge.homework.dice import Dice
from symridge.homework.paper import LAMBDA, dot, drawn, identity, is_short, number, stated_lambda
from symridge.homework.posing import (
    Brief,
    Drawn,
    Options,
    Posed,
    displayed,
    formula,
    prose,
    symbol,
    words,
)
from symridge.homework.working import RIDGE, Theory, Working
from symridge.numeric.convert import to_term
from symridge.ridge.scale import HALF, Scale
from symridge.terms import nodes as n
from symridge.terms.build import add, multiply, subtract, transpose
from symridge.terms.claims import Claim
from symridge.terms.nodes import Dot

OPTIONS: Options = {"columns": (2, 3), "singular": (False, True)}
SHRUNK = r"\hat\theta_{\text{ridge}}"
_LARGEST_ENTRY = 12
_BASES: dict[int, Sequence[Sequence[tuple[int, ...]]]] = {
    2: [[(1, k), (k, -1)] for k in (1, 1, 2, 2, 3)],
    3: [[(1, k, 0), (k, -1, 0), (0, 0, 1)] for k in (1, 2)] + [[(1, 1, 1), (1, -1, 0), (1, 1, -2)]],
}


def _halved(brief: Brief) -> Brief:
    """Whatever the loss, its quadratic model has a half, so only the penalty is the course's."""
    return replace(brief, scale=Scale(HALF, brief.scale.or_halves().b))


def _objective(scale: Scale) -> str:
    gap = rf"(\theta - {RIDGE})"
    return rf"{scale.loss}{gap}^T H {gap} + {scale.penalty} \|\theta\|^2"


def draw(dice: Dice, brief: Brief) -> Drawn | None:
    """H is a multiple of I plus multiples of qqᵀ, for orthogonal q of whole numbers."""
    size = brief.size("columns")
    basis, places = dice.pick(_BASES[size]), dice.sample(range(size), size)
    signs = [dice.pick((1, -1)) for _ in places]
    axes = [
        fmpq_mat([[sign * q[place]] for sign, place in zip(signs, places, strict=True)])
        for q in dice.sample(basis, size)
    ]
    hessian = identity(size) * (0 if brief.options["singular"] else dice.between(1, 6))
    for axis in axes[1:]:
        hessian += axis * axis.transpose() * dice.between(1, 5)
    centre, lam = dice.matrix(size, 1, -5, 5), dice.between(1, 6)
    values = {dot(q, hessian * q) / dot(q, q) for q in axes}
    if len(values) < size or max(map(abs, hessian.entries())) > _LARGEST_ENTRY:
        return None
    results = _results(hessian, centre, fmpq(lam))
    if not all(dot(q, centre) for q in axes) or not is_short(results[2]):
        return None
    if not all(is_short(number(factor)) for factor in results[1].entries()):
        return None
    return drawn(
        {"H": hessian, RIDGE: centre, LAMBDA: stated_lambda(lam, _halved(brief), 1)},
        results,
        main=2,
    )


def _results(hessian: fmpq_mat, centre: fmpq_mat, lam: fmpq) -> Sequence[fmpq_mat]:
    size = hessian.nrows()
    values = sorted((root for root, _ in hessian.charpoly().roots()), reverse=True)
    return [
        fmpq_mat(size, 1, values),
        fmpq_mat(size, 1, [value / (value + lam) for value in values]),
        (hessian + identity(size) * lam).solve(hessian * centre),
    ]


@cache
def _theory(scale: Scale) -> Theory:
    theory, objective, k = Theory(), _objective(scale), scale.ridge
    theory.assume(
        rf"Let $\theta, {RIDGE} \in \mathbb{{R}}^p$ and $t \in \mathbb{{R}}$. Here "
        r"[$H \in \mathbb{R}^{p \times p}$ is positive semidefinite] and $\lambda > 0$."
    )
    theory.define(
        "Set the gradient of $J$ to zero and solve. This defines the minimiser.",
        rf"{SHRUNK} = \arg\min_\theta ({objective})",
        worked_out=minimise,
    )
    theory.assume(r"Let $q \in \mathbb{R}^p$ and $s \ge 0$.")
    with theory.case("Suppose that $H q = s q$."):
        theory.conclude(
            "Then the formula only scales this eigenvector, by its shrinkage factor.",
            rf"(H + {k} I)^{{-1}} H q = \frac{{s}}{{s + {k}}} q",
        )
    return theory


def pose(drawn: Drawn, brief: Brief) -> Posed:
    hessian, centre = drawn.numbers["H"], drawn.numbers[RIDGE]
    brief = _halved(brief)
    work, objective, t = (
        Working(_theory(brief.scale), drawn, brief),
        _objective(brief.scale),
        symbol("t"),
    )
    roots = [to_term(number(value)) for value in drawn.results[0].entries()]
    determinant = work.read(r"\det(t I - H)")
    work.chain(
        "The eigenvalues are the roots of the characteristic polynomial.",
        determinant,
        work.number(determinant),
        n.Multiply(tuple(subtract(t, root) for root in roots)),
    )
    work.define("Put them in order.", {r"\sigma": n.Matrix(tuple((root,) for root in roots))})
    lam = to_term(number(work.added))
    ratios = n.Matrix(tuple((n.Divide(root, n.Add((root, lam)), slash=True),) for root in roots))
    work.work("Each eigenvalue gives one factor.", "f", ratios)

    axes = {
        f"q_{j}": to_term(_axis(hessian, value))
        for j, value in enumerate(drawn.results[0].entries(), 1)
    }
    work.define("Take an eigenvector for each eigenvalue.", axes)
    names = list(map(symbol, axes))
    checks = (
        Claim(multiply(symbol("H"), q), "=", n.Multiply((root, q)))
        for q, root in zip(names, roots, strict=True)
    )
    work.board.follows(words("Multiplying out confirms them."), *checks)
    shares = [
        work.number(n.Divide(multiply(transpose(q), symbol(RIDGE)), multiply(transpose(q), q)))
        for q in names
    ]
    pieces = [multiply(share, q) for share, q in zip(shares, names, strict=True)]
    reason = f"They are orthogonal, so projecting on each of them splits ${RIDGE}$."
    work.board.equals(words(reason), symbol(RIDGE), add(*pieces))
    factors = (to_term(number(factor)) for factor in drawn.results[1].entries())
    scaled = add(*map(Dot, factors, pieces, strict=True))
    closed = f"(H + {brief.scale.ridge} I)^{{-1}} H {RIDGE}"
    reason = "Scale each piece by its factor. The flattest direction shrinks the most."
    work.work(reason, SHRUNK, closed, scaled)

    work.ask(r"Find the vector $\sigma$ of the eigenvalues of $H$, largest first.", r"\sigma")
    work.ask(
        rf"The penalty scales the component of ${RIDGE}$ along each eigenvector. Find the vector "
        "$f$ of these shrinkage factors, in the same order.",
        "f",
    )
    work.ask(f"Find the minimiser ${SHRUNK}$ of $J$.", SHRUNK, closed)
    statement: list[Block] = [
        prose(
            rf"A risk has the minimiser ${RIDGE}$, and the Hessian $H$ there. Its quadratic model "
            "plus a penalty is, up to a constant,"
        ),
        formula(rf"J(\theta) = {objective}"),
        prose("with the numbers"),
        displayed(drawn.numbers),
    ]
    others = work.other_lambdas(partial(_results, hessian, centre))
    setup = rf"We minimise $J(\theta) = {objective}$. Let ${SHRUNK} = \arg\min_\theta J(\theta)$."
    return work.posed("Shrinkage factors", statement, objective, setup, others, main=2)


def _axis(hessian: fmpq_mat, value: fmpq) -> fmpq_mat:
    """An eigenvector in the smallest whole numbers, with its first nonzero entry positive."""
    size = hessian.nrows()
    kernel = (hessian - identity(size) * value).numer_denom()[0].nullspace()[0]
    entries = [int(kernel[i, 0]) for i in range(size)]
    divisor = gcd(*entries) * (1 if next(filter(None, entries)) > 0 else -1)
    return fmpq_mat(size, 1, [entry // divisor for entry in entries])
