"""A free against a penalized intercept for a line through a few points."""

from flint import fmpq

from symridge.homework import points
from symridge.homework.dice import Dice
from symridge.homework.paper import LAMBDA, MASK, drawn, is_telling, ridge, stated_lambda
from symridge.homework.posing import Brief, Drawn, Options, Posed, formula, prose, symbol, value_of
from symridge.homework.working import RIDGE, THETA, Working
from symridge.terms.build import multiply, transpose
from symridge.terms.nodes import Ones
from symridge.terms.sizes import Shape
from symridge.terms.tree import substitute

OPTIONS: Options = {"rows": points.ROWS}
PENALIZED = r"\hat\theta_{\text{pen}}"


def draw(dice: Dice, brief: Brief) -> Drawn | None:
    rows = brief.size("rows")
    (x, y), lam = points.draw_points(dice, rows), dice.between(1, 6)
    results = [ridge(x, y, fmpq(lam), penalty) for penalty in (MASK, None)]
    numbers = {"X": x, "y": y, LAMBDA: stated_lambda(lam, brief, rows), "P": MASK}
    return drawn(numbers, results) if all(map(is_telling, results)) else None


def pose(drawn: Drawn, brief: Brief) -> Posed:
    numbers, scale = drawn.numbers, brief.scale
    x, y, theory = numbers["X"], numbers["y"], points.line_theory(scale, True)
    work = Working(theory, drawn, brief)
    points.write_design(work, *numbers)
    work.solve(theory.minimum)
    work.crosscheck(RIDGE, work.added, MASK)
    text = rf"Find the minimiser ${RIDGE}$ of $J$, whose intercept is free."
    work.ask(text, RIDGE, theory.minimum.system.solution, first=0)

    matrix = f"X^T X + {scale.ridge} I"
    work.evaluate("To penalize the intercept too, put the identity in place of $P$.", matrix)
    work.solve_again("Solve in the same way.", PENALIZED, matrix, "X^T y")
    work.crosscheck(PENALIZED, work.added)
    text = (
        rf"Find the minimiser ${PENALIZED}$ of ${scale.objective}$, which penalizes the "
        "intercept too. Which of the two lines passes through the mean of the points?"
    )
    work.ask(text, PENALIZED, f"({matrix})^{{-1}} X^T y", first=0)

    ones, residuals = Ones(Shape.of(work.rows)), work.read(r"y - X \theta")
    totals = (
        multiply(transpose(ones), substitute(residuals, {symbol(THETA): symbol(name)}))
        for name in (RIDGE, PENALIZED)
    )
    work.evaluate(
        "Add up the residuals. With the free intercept they cancel, so that line passes through "
        "the mean of the points. The penalty pulls the other line away from it.",
        *totals,
    )
    lines = dict(zip(("free", "pen"), drawn.results, strict=True))
    work.board.show(prose("The two lines are"), points.fitted_lines(lines))

    objective = points.masked(scale)
    statement = [
        *points.stated_points(numbers),
        prose(points.DESIGN, "With ", (value_of(LAMBDA, numbers),), ", let"),
        formula(rf"J(\theta) = {objective}"),
        prose("where ", (value_of("P", numbers),), " keeps the intercept out of the penalty."),
    ]
    others = work.other_lambdas(lambda lam: [ridge(x, y, lam, MASK), ridge(x, y, lam)])
    setup = (
        rf"We minimise $J(\theta) = {objective}$. Let ${RIDGE} = \arg\min_\theta J(\theta)$ and "
        rf"${PENALIZED} = \arg\min_\theta ({scale.objective})$."
    )
    title = "A free against a penalized intercept"
    return points.with_scalars(work.posed(title, statement, objective, setup, others))
