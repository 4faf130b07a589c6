"""Least squares under a budget that binds or is slack, by the KKT conditions."""

from dataclasses import replace
from functools import cache

from flint import fmpq, fmpq_mat

from symridge.derivation.constrained import minimise_within
from symridge.derivation.problem import read_problem
from symridge.derivation.steps import Step
from symridge.document.model import Block, Heading
from symridge.homework.dice import Dice
from symridge.homework.paper import dot, drawn, is_short, is_telling, number, ridge
from symridge.homework.posing import Brief, Drawn, Options, Posed, displayed, prose, symbol, words
from symridge.homework.working import (
    LEAST_SQUARES,
    LOSS,
    RIDGE,
    THETA,
    Theory,
    Working,
)
from symridge.numeric.convert import to_term
from symridge.ridge.scale import Scale
from symridge.terms import nodes as n
from symridge.terms.build import TWO, UNITY, ZERO, add, multiply, squared_norm, subtract
from symridge.terms.claims import Claim

OPTIONS: Options = {"budget": ("either", "binding", "slack"), "rows": (4, 3, 2)}
MU = r"\mu"
_BOUND = r"\theta^T \theta \le s"


def draw(dice: Dice, brief: Brief) -> Drawn | None:
    """Orthogonal columns of one length make the equation for the multiplier a square root."""
    rows, case = brief.size("rows"), brief.options["budget"]
    binds = dice.lasting(3) > 0 if case == "either" else case == "binding"
    first = [dice.between(-2, 2) for _ in range(rows)]
    second = [entry * dice.pick((1, -1)) for entry in dice.sample(first, rows)]
    x, y = fmpq_mat([first, second]).transpose(), dice.matrix(rows, 1, -6, 6)
    if (x.transpose() * x)[0, 1] or not all(map(any, x.tolist())):
        return None
    added = fmpq(dice.between(1, 8) * binds)
    plain, best = ridge(x, y, fmpq(0)), ridge(x, y, added)
    size = dot(best, best)
    budget = number(size if binds else fmpq(size.floor() + dice.between(1, 3)))
    if not (is_telling(plain) and is_telling(best) and is_short(budget)):
        return None
    multiplier = number(added / brief.ratio(rows))
    return drawn({"X": x, "y": y, "s": budget}, [plain, multiplier, best], main=2)


def budgeted(scale: Scale) -> tuple[str, str, str]:
    """The objective, the constraint and the Lagrangian, whose μ is then the course's λ."""
    loss, size, budget = scale.loss + LOSS, rf"{scale.b.times}\theta^T \theta", f"{scale.b.times}s"
    return loss, rf"{size} \le {budget}", rf"L(\theta, \mu) = {loss} + \mu ({size} - {budget})"


class _Conditions(Theory):
    def contents(self) -> tuple[Step | Block, ...]:
        """Up to the two cases. Why the conditions suffice is left to the lecture."""
        whole = super().contents()
        headings = [place for place, item in enumerate(whole) if isinstance(item, Heading)]
        return tuple(item for item in whole[: headings[2]] if not isinstance(item, Heading))


@cache
def _theory(loss: str, bound: str) -> Theory:
    theory, problem = _Conditions(), read_problem(loss, THETA, ["s > 0"], bound)
    theory.board.context = problem.context
    minimum = minimise_within(theory.board, problem)
    assert minimum.budget is not None
    system = minimum.system.with_scalar(minimum.budget.penalty, minimum.budget.multiplier)
    theory.minimum = replace(minimum, system=system)
    return theory


def pose(drawn: Drawn, brief: Brief) -> Posed:
    loss, bound, lagrangian = budgeted(brief.scale)
    work = Working(_theory(loss, bound), drawn, brief)
    solution, multiplier = work.theory.minimum.system.solution, drawn.results[1][0, 0]
    work.evaluate("Now put in the numbers. The columns are orthogonal.", "X^T X", "X^T y")
    work.solve_again("Try the first case, which is least squares.", LEAST_SQUARES, "X^T X", "X^T y")
    size = squared_norm(symbol(LEAST_SQUARES))
    work.board.follows(
        words(
            "This is past the budget, so the constraint binds."
            if multiplier
            else "This is within the budget, so the constraint is slack."
        ),
        Claim(size, "=", work.number(size)),
        Claim(work.number(size), ">" if multiplier else "<", symbol("s")),
    )
    if multiplier:
        _find_multiplier(work, solution)
    else:
        work.define("So complementary slackness leaves one value.", {MU: ZERO})
        work.work("The minimiser is that of least squares.", RIDGE, solution, symbol(LEAST_SQUARES))
    work.board.write(words("The problem is convex, so the KKT conditions also suffice."))
    work.crosscheck(LEAST_SQUARES, fmpq(0))
    work.crosscheck(RIDGE, None)
    text = f"Find the least-squares coefficients ${LEAST_SQUARES}$. Are they within the budget?"
    work.ask(text, LEAST_SQUARES, "(X^T X)^{-1} X^T y")
    work.ask(f"Write down the KKT conditions, and find the multiplier ${MU}$.", MU)
    work.ask(f"Find the constrained minimiser ${RIDGE}$.", RIDGE, solution)

    rows = f"$n = {work.rows}$ and " * bool(brief.scale.a.n)
    scaled = f"Multiply the constraint by ${brief.scale.b}$, as the ridge penalty is, and use"
    statement: list[Block] = [
        prose(rf"Minimise $f(\theta) = {loss}$ subject to ${_BOUND}$, where {rows}".rstrip()),
        displayed(drawn.numbers),
        prose(f"{scaled if brief.scale.b.times else 'Use'} the Lagrangian ${lagrangian}$."),
    ]
    plain, mu, best = drawn.results
    others = {how: [plain, mu / factor, best] for how, factor in work.rescalings(MU)}
    setup = (
        rf"Let $\mu = {multiplier}$. We minimise $f(\theta) = {loss}$ subject to ${bound}$. The "
        rf"Lagrangian is ${lagrangian}$. Define ${LEAST_SQUARES} = (X^T X)^{{-1}} X^T y$."
    )
    # As a fact, the budget also counts in a line that shows no number, such as ‖θ̂‖² = s.
    facts = [f"s = {drawn.numbers['s'][0, 0]}"]
    posed = work.posed("A budget and its multiplier", statement, loss, setup, others, 2, facts)
    return replace(posed, multiplier=str(multiplier))


def _find_multiplier(work: Working, solution: n.Term) -> None:
    mu, vector = symbol(MU), work.number("X^T y")
    diagonal = work.term(work.value(work.read("X^T X"))[0, 0])
    factor = to_term(number(work.brief.ratio(work.rows)))
    below, above = add(diagonal, multiply(factor, mu)), work.number(r"\|X^T y\|^2")
    work.chain(
        "The matrix is a multiple of the identity, so the boundary equation is simple.",
        squared_norm(solution),
        squared_norm(multiply(n.Divide(UNITY, below), vector)),
        n.Divide(above, n.Power(below, TWO)),
    )
    gap = subtract(n.Root(n.Divide(above, symbol("s"))), diagonal)
    reason = "Set this equal to $s$ and solve. The other square root makes the multiplier negative."
    work.work(reason, MU, gap if factor == UNITY else n.Divide(gap, factor))
    scaled = multiply(n.Divide(UNITY, work.number(below)), vector)
    work.work("Put the multiplier back in.", RIDGE, solution, scaled)
    size = squared_norm(symbol(RIDGE))
    work.chain("The minimiser uses the budget exactly.", size, work.number(size), symbol("s"))
