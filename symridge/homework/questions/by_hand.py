"""Ridge against least squares for a line through three to five points."""

from flint import fmpq, fmpq_mat

from symridge.errors import SymridgeError
from symridge.homework import points
from symridge.homework.dice import Dice
from symridge.homework.paper import LAMBDA, MASK, drawn, is_telling, number, ridge, stated_lambda
from symridge.homework.posing import (
    Brief,
    Drawn,
    Options,
    Posed,
    formula,
    prose,
    symbol,
    value_of,
    words,
)
from symridge.homework.working import LEAST_SQUARES, RIDGE, THETA, Working
from symridge.terms.build import TWO
from symridge.terms.claims import Claim
from symridge.terms.nodes import Power, Term
from symridge.terms.tree import substitute

OPTIONS: Options = {
    "rows": points.ROWS,
    "intercept": ("penalized", "free"),
    "singular": (False, True),
}


def draw(dice: Dice, brief: Brief) -> Drawn | None:
    rows, free = brief.size("rows"), brief.options["intercept"] == "free"
    (x, y), lam = points.draw_points(dice, rows), dice.between(1, 6)
    if brief.options["singular"]:
        if free:
            raise SymridgeError("by-hand takes singular = true only with a penalized intercept.")
        x = fmpq_mat([[1, dice.pick((-3, -2, -1, 2, 3))]] * rows)
    fit = ridge(x, y, fmpq(lam), MASK if free else None)
    if not (is_telling(fit) and points.is_spread(dice, fit)):
        return None
    other = number(0) if brief.options["singular"] else ridge(x, y, fmpq(0))
    if not brief.options["singular"] and (not is_telling(other) or x * other == y):
        return None
    numbers = {"X": x, "y": y, LAMBDA: stated_lambda(lam, brief, rows)}
    return drawn(numbers | {"P": MASK} if free else numbers, [fit, other])


def pose(drawn: Drawn, brief: Brief) -> Posed:
    numbers, scale = drawn.numbers, brief.scale
    x, y, mask = numbers["X"], numbers["y"], numbers.get("P")
    theory = points.line_theory(scale, mask is not None)
    work = Working(theory, drawn, brief)
    points.write_design(work, *numbers)
    work.solve(theory.minimum)
    work.crosscheck(RIDGE, work.added, mask)
    text = rf"Set up the normal equations, and solve them for the minimiser ${RIDGE}$."
    work.ask(text, RIDGE, theory.minimum.system.solution, first=0)
    setup = rf"Let ${RIDGE} = \arg\min_\theta J(\theta)$"
    if brief.options["singular"]:
        _no_least_squares(work)
    else:
        _least_squares(work, mask is not None)
        setup += rf" and ${LEAST_SQUARES} = \arg\min_\theta \|y - X\theta\|^2$"

    objective = points.masked(scale) if mask else scale.objective
    ending = prose("which penalizes the intercept as well as the slope.")
    if mask:
        ending = prose("where ", (value_of("P", numbers),), ", so the intercept is not penalized.")
    statement = [
        *points.stated_points(numbers),
        prose(points.DESIGN, "With ", (value_of(LAMBDA, numbers),), ", ridge regression minimises"),
        formula(rf"J(\theta) = {objective}"),
        ending,
    ]
    others = work.other_lambdas(lambda lam: [ridge(x, y, lam, mask), drawn.results[1]])
    other = "a penalized intercept" if mask else "a free intercept"
    others[other] = [ridge(x, y, work.added, None if mask else MASK), drawn.results[1]]
    setup = rf"We minimise $J(\theta) = {objective}$. {setup}."
    return points.with_scalars(
        work.posed("Ridge regression by hand", statement, objective, setup, others)
    )


def _least_squares(work: Working, free: bool) -> None:
    reason = "Least squares solves the same equations without the penalty."
    work.solve_again(reason, LEAST_SQUARES, "X^T X", "X^T y")
    work.crosscheck(LEAST_SQUARES, fmpq(0))
    question = "Which line is flatter" if free else "Which of the two vectors is shorter"
    text = f"Find the least-squares coefficients ${LEAST_SQUARES}$. {question}, and why?"
    work.ask(text, LEAST_SQUARES, "(X^T X)^{-1} X^T y", first=0)

    (size,) = words(r"$\|P \theta\|$" if free else r"$\|\theta\|$")
    assert isinstance(size, Term)
    short, long = (substitute(size, {symbol(THETA): symbol(s)}) for s in (RIDGE, LEAST_SQUARES))
    what = "a flatter line" if free else "shorter coefficients"
    reason = f"Ridge regression accepts a larger squared error in return for {what}."
    work.board.follows(words(reason), Claim(Power(short, TWO), "<", Power(long, TWO)))
    lines = dict(zip(("ridge", "LS"), work.drawn.results, strict=True))
    work.board.show(prose("The two lines are"), points.fitted_lines(lines))


def _no_least_squares(work: Working) -> None:
    determinant = r"\det(X^T X)"
    reason = (
        "All the points have the same $x$, so the columns of $X$ are parallel. Every line through "
        "their mean fits equally well, and only the penalty picks one."
    )
    work.work(reason, "d", determinant)
    text = f"Find $d = {determinant}$, and say what it means for least squares."
    work.ask(text, "d", determinant)
