"""The hat matrix, the degrees of freedom, and every leave-one-out residual from one fit."""

from collections.abc import Sequence
from functools import cache, partial

from flint import fmpq, fmpq_mat

from symridge.homework.dice import Dice
from symridge.homework.paper import (
    LAMBDA,
    drawn,
    is_general,
    is_short,
    number,
    ridge,
    shifted,
    stated_lambda,
    trace,
)
from symridge.homework.posing import Brief, Drawn, Options, Posed, symbol
from symridge.homework.working import OPENING, RIDGE, Theory, Working, require_agreement
from symridge.ridge.scale import Scale
from symridge.terms import nodes as n
from symridge.terms.build import UNITY, subtract

OPTIONS: Options = {"rows": (3, 4)}
FREEDOM, FITTED = r"\mathrm{df}", r"\hat y"
SHORTCUT = r"\frac{y_i - \hat y_i}{1 - H_{ii}}"


def draw(dice: Dice, brief: Brief) -> Drawn | None:
    rows = brief.size("rows")
    x, lam = dice.matrix(rows, 2, -2, 2), dice.between(1, 4)
    if not is_general(x) or not is_short(_hat(x, fmpq(lam))):
        return None
    y = dice.matrix(rows, 1, -5, 6)
    results = _results(x, y, fmpq(lam))
    if not all(entry and is_short(number(entry)) for r in results for entry in r.entries()):
        return None
    return drawn({"X": x, "y": y, LAMBDA: stated_lambda(lam, brief, rows)}, results, main=2)


def _hat(x: fmpq_mat, lam: fmpq) -> fmpq_mat:
    return x * shifted(x, lam).solve(x.transpose())


def _results(x: fmpq_mat, y: fmpq_mat, lam: fmpq) -> Sequence[fmpq_mat]:
    """The residuals come from real fits without each row, and not from the shortcut."""

    def residual(row: int) -> fmpq:
        others = (fmpq_mat([r for i, r in enumerate(m.tolist()) if i != row]) for m in (x, y))
        return (y - x * ridge(next(others), next(others), lam))[row, 0]

    hat = _hat(x, lam)
    return [hat * y, number(trace(hat)), fmpq_mat([[residual(row)] for row in range(x.nrows())])]


@cache
def _theory(scale: Scale) -> Theory:
    theory = Theory()
    theory.assume(f"{OPENING} Here [$x_i^T$ is row $i$ of $X$].")
    theory.define_estimator(scale)
    theory.define(
        "Name its matrix, the hat matrix and the fitted values.",
        f"A = X^T X + {scale.ridge} I",
        "H = X A^{-1} X^T",
        f"{FITTED} = H y",
    )
    theory.conclude(
        "Leaving out row $i$ removes its share from both sides of the normal equations. By the "
        "Sherman–Morrison formula, the residual there needs only the full fit.",
        f"y_i - x_i^T (A - x_i x_i^T)^{{-1}} (X^T y - y_i x_i) = {SHORTCUT}",
    )
    return theory


def pose(drawn: Drawn, brief: Brief) -> Posed:
    scale = brief.scale
    work, hat = Working(_theory(scale), drawn, brief), f"X (X^T X + {scale.ridge} I)^{{-1}} X^T"
    work.evaluate("Now put in the numbers.", "A", "A^{-1}")
    work.evaluate("Multiply by the design on both sides.", "H")
    work.work("Apply the hat matrix to the response.", FITTED, "H y")
    work.work("Add up its diagonal.", FREEDOM, r"\operatorname{tr}(H)")
    leverages, y, fitted = (work.value(work.read(name)) for name in ("H", "y", FITTED))
    quotients = (
        n.Divide(
            work.term(y[i] - fitted[i]), subtract(UNITY, work.term(leverages[i, i])), slash=True
        )
        for i in range(work.rows)
    )
    reason = "Divide each residual of the full fit by one minus its diagonal entry."
    work.work(reason, "e", n.Matrix(tuple((quotient,) for quotient in quotients)))

    work.board.name(symbol(RIDGE), work.read("A^{-1} X^T y"))
    solution, errors = work.crosscheck(RIDGE, work.added), work.value(symbol("e"))
    require_agreement(
        [work.value(symbol(FREEDOM)), errors.dot(errors) / work.rows],
        [solution.statistic("df"), solution.statistic("loo")],
    )
    work.ask(
        rf"Find the hat matrix $H$, and with it the fitted values $\hat y = X {RIDGE}$.",
        FITTED,
        f"{hat} y",
    )
    text = rf"Find the effective degrees of freedom ${FREEDOM} = \operatorname{{tr}}(H)$."
    work.ask(text, FREEDOM, rf"\operatorname{{tr}}({hat})")
    work.ask(
        "Let $e_i$ be $y_i$ minus its prediction by the fit without row $i$, which drops that one "
        "square from $J$ and changes nothing else. Find the vector $e$ without fitting again.",
        "e",
    )
    work.expect(RIDGE, f"(X^T X + {scale.ridge} I)^{{-1}} X^T y")
    work.expect("H", hat)
    work.expect("h", r"\operatorname{diag}(H)")
    objective = scale.objective
    statement = work.stated(f"The ridge estimator ${RIDGE}$ minimises", objective)
    setup = (
        rf"We minimise $J(\theta) = {objective}$. Let ${RIDGE} = \arg\min_\theta J(\theta)$. "
        rf"Define $H = {hat}$, ${FITTED} = H y$ and ${FREEDOM} = \operatorname{{tr}}(H)$."
    )
    others = work.other_lambdas(partial(_results, drawn.numbers["X"], drawn.numbers["y"]))
    title = "Degrees of freedom and leave-one-out"
    return work.posed(title, statement, objective, setup, others, main=2)
