"""The dual form on wide data: a small system for the dual coefficients, then the weights."""

from collections.abc import Sequence
from functools import cache, partial

from flint import fmpq, fmpq_mat

from symridge.derivation.moves import push_through, recognise, substitute
from symridge.errors import SymridgeError
from symridge.homework.dice import Dice
from symridge.homework.paper import (
    LAMBDA,
    drawn,
    is_general,
    is_telling,
    ridge,
    shifted,
    stated_lambda,
)
from symridge.homework.posing import Brief, Drawn, Options, Posed
from symridge.homework.working import OPENING, RIDGE, Theory, Working
from symridge.ridge.scale import Scale

OPTIONS: Options = {"columns": (4, 3, 5, 6), "rows": (2, 3)}
ALPHA = r"\alpha"


def draw(dice: Dice, brief: Brief) -> Drawn | None:
    rows, columns = brief.size("rows"), brief.size("columns")
    if rows >= columns:
        raise SymridgeError("dual is about wide data, so it needs more columns than rows.")
    x = dice.matrix(rows, columns, -2, 2) if rows == 2 else dice.matrix(rows, columns, -1, 1)
    y, lam = dice.matrix(rows, 1, -6, 6), dice.between(1, 4)
    if not is_general(x.transpose()) or len({*map(tuple, x.transpose().tolist())}) < columns:
        return None
    results = _results(x, y, fmpq(lam))
    numbers = {"X": x, "y": y, LAMBDA: stated_lambda(lam, brief, rows)}
    return drawn(numbers, results, main=1) if is_telling(results[0]) else None


def _results(x: fmpq_mat, y: fmpq_mat, lam: fmpq) -> Sequence[fmpq_mat]:
    return [shifted(x.transpose(), lam).solve(y), ridge(x, y, lam)]


def _dual(scale: Scale) -> str:
    return f"(X X^T + {scale.ridge} I)^{{-1}} y"


@cache
def _theory(scale: Scale) -> Theory:
    theory = Theory()
    theory.assume(OPENING)
    theory.define_estimator(scale)
    theory.take(RIDGE)
    theory.step(
        rf"Since $X^T (X X^T + {scale.ridge} I) = (X^T X + {scale.ridge} I) X^T$, the factor $X^T$ "
        "passes through the inverse. The system then has a row for each observation.",
        (substitute(RIDGE), push_through),
    )
    theory.define("Define the dual coefficients.", f"{ALPHA} = {_dual(scale)}")
    theory.step("The minimiser combines the rows of $X$.", recognise(ALPHA), boxed=True)
    return theory


def pose(drawn: Drawn, brief: Brief) -> Posed:
    scale = brief.scale
    work, matrix = Working(_theory(scale), drawn, brief), f"X X^T + {scale.ridge} I"
    work.evaluate("Form the inner products of the rows, and add the penalty.", "X X^T", matrix)
    work.solve_again("Solve the small system.", ALPHA, matrix, "y")
    combined = rf"X^T {ALPHA}"
    work.work("Combine the rows.", RIDGE, combined, work.in_numbers(work.read(combined)))
    work.chain(
        "The result satisfies the normal equations, which we never had to solve.",
        work.read(f"(X^T X + {scale.ridge} I) {RIDGE}"),
        work.number("X^T y"),
        work.read("X^T y"),
    )
    work.crosscheck(RIDGE, work.added)
    work.ask(
        rf"Show that the minimiser is ${RIDGE} = X^T \alpha$, where $\alpha = {_dual(scale)}$. "
        r"Find $\alpha$.",
        ALPHA,
        _dual(scale),
    )
    work.ask(f"Find ${RIDGE}$.", RIDGE, combined)
    for name in "KG":
        work.expect(name, "X X^T", matrix, f"({matrix})^{{-1}}", "X^T X")
    objective = scale.objective
    lead = "These data have more features than observations. Ridge regression minimises"
    setup = (
        rf"We minimise $J(\theta) = {objective}$. Let ${RIDGE} = \arg\min_\theta J(\theta)$ and "
        rf"$\alpha = {_dual(scale)}$."
    )
    others = work.other_lambdas(partial(_results, drawn.numbers["X"], drawn.numbers["y"]))
    return work.posed("The dual form", work.stated(lead, objective), objective, setup, others, 1)
