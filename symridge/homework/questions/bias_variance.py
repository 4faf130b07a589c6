"""The bias, the variance and the mean squared error, for given true coefficients and noise."""

from collections.abc import Sequence
from functools import cache, partial

from flint import fmpq, fmpq_mat

from symridge.derivation.moves import expand, factor_out, recognise, substitute, take_moments, tidy
from symridge.homework.dice import Dice
from symridge.homework.paper import (
    LAMBDA,
    dot,
    drawn,
    is_general,
    is_short,
    is_telling,
    number,
    shifted,
    stated_lambda,
    trace,
)
from symridge.homework.posing import Brief, Drawn, Numbers, Options, Posed, symbol
from symridge.homework.working import RIDGE, Theory, Working
from symridge.ridge.scale import Scale
from symridge.terms.build import add, squared_norm

OPTIONS: Options = {"rows": (3, 2, 4)}
TRUE, SIGMA, MSE = r"\theta_{\text{true}}", r"\sigma", r"\mathrm{MSE}"
MODEL = rf"y = X {TRUE} + \varepsilon"
NOISE = r"$\mathbb{E}[\varepsilon] = 0$ and $\operatorname{Var}(\varepsilon) = \sigma^2 I$"
BIAS = rf"\mathbb{{E}}[{RIDGE}] - {TRUE}"
COVARIANCE = rf"\operatorname{{Var}}({RIDGE})"
ERROR = rf"\mathbb{{E}}[\|{RIDGE} - {TRUE}\|^2]"


def draw(dice: Dice, brief: Brief) -> Drawn | None:
    rows = brief.size("rows")
    x, lam = dice.matrix(rows, 2, -2, 2), dice.between(1, 5)
    if not is_general(x):
        return None
    numbers = {
        "X": x,
        TRUE: dice.matrix(2, 1, -7, 7),
        SIGMA: number(dice.between(1, 4)),
        LAMBDA: stated_lambda(lam, brief, rows),
    }
    results = _results(numbers, fmpq(lam))
    suits = all(numbers[TRUE].entries()) and is_telling(results[0]) and all(map(is_short, results))
    return drawn(numbers, results) if suits else None


def _results(numbers: Numbers, lam: fmpq) -> Sequence[fmpq_mat]:
    x, true, sigma = numbers["X"], numbers[TRUE], numbers[SIGMA][0, 0]
    smoother = shifted(x, lam).solve(x.transpose())
    bias, variance = smoother * x * true - true, sigma**2 * trace(smoother * smoother.transpose())
    return [bias, number(variance), number(dot(bias, bias) + variance)]


@cache
def _theory(scale: Scale) -> Theory:
    theory = Theory()
    theory.assume(
        rf"Let $X \in \mathbb{{R}}^{{n \times p}}$, $\theta, {TRUE} \in \mathbb{{R}}^p$ and "
        rf"$\varepsilon \in \mathbb{{R}}^n$, with {NOISE}. Let $\sigma > 0$ and $\lambda > 0$."
    )
    theory.define("Write down the model.", MODEL)
    theory.define_estimator(scale)
    theory.define("Name two matrices.", "S = X^T X", f"A = S + {scale.ridge} I")
    theory.take(RIDGE)
    split = theory.step(
        "Put in the model. The estimator is a fixed part plus a linear function of the noise.",
        (substitute(RIDGE, "y"), recognise("A"), expand, recognise("S")),
    )
    theory.take(BIAS)
    theory.step("The noise has mean zero.", (substitute(split), take_moments))
    difference = f"S - A = -{scale.ridge} I"
    theory.step(
        f"Factor out the inverse, and use ${difference}$.",
        (factor_out("A^{-1}", TRUE), substitute(difference), tidy),
    )
    theory.take(COVARIANCE)
    theory.step(
        "The fixed part adds no variance, and a linear map acts on the covariance from both sides.",
        (substitute(split), take_moments, tidy, recognise("S")),
    )
    theory.conclude(
        "The cross terms have mean zero, so the error is the squared bias plus the total variance.",
        rf"{ERROR} = \|{BIAS}\|^2 + \operatorname{{tr}}({COVARIANCE})",
    )
    return theory


def pose(drawn: Drawn, brief: Brief) -> Posed:
    scale = brief.scale
    work, inverse = Working(_theory(scale), drawn, brief), f"(X^T X + {scale.ridge} I)^{{-1}}"
    work.evaluate("Now put in the numbers.", "S", "A", "A^{-1}")
    work.work(
        "The bias points against the true coefficients.", "b", f"-{scale.ridge} A^{{-1}} {TRUE}"
    )
    covariance = r"\sigma^2 A^{-1} S A^{-1}"
    work.evaluate("Work out the covariance matrix.", covariance)
    work.work("Add up its diagonal.", "v", rf"\operatorname{{tr}}({covariance})")
    total = add(squared_norm(symbol("b")), symbol("v"))
    work.work("Add the squared bias.", MSE, total, work.in_numbers(total))
    bias = f"-{scale.ridge} {inverse} {TRUE}"
    variance = rf"\sigma^2 \operatorname{{tr}}({inverse} X^T X {inverse})"
    work.ask(f"Find the bias $b = {BIAS}$.", "b", bias)
    work.ask(rf"Find the total variance $v = \operatorname{{tr}}({COVARIANCE})$.", "v", variance)
    work.ask(f"Find the mean squared error ${MSE} = {ERROR}$.", MSE, total)
    spread = rf"\sigma^2 {inverse} X^T X {inverse}"
    for name in COVARIANCE, "V", r"\mathrm{Cov}":
        work.expect(name, spread, variance)
    work.expect(rf"\mathbb{{E}}[{RIDGE}]", f"{inverse} X^T X {TRUE}")
    work.expect(rf"\operatorname{{Bias}}({RIDGE})", bias)

    objective = scale.objective
    lead = (
        rf"The design $X$ is fixed, and the response is ${MODEL}$, where ${TRUE}$ holds the true "
        rf"coefficients, {NOISE}. The ridge estimator ${RIDGE}$ minimises"
    )
    setup = (
        rf"Let ${MODEL}$, where the noise has {NOISE}. Let $J(\theta) = {objective}$. Define "
        rf"${RIDGE} = {inverse} X^T y$, $b = {bias}$, $v = {variance}$ and "
        rf"${MSE} = \|b\|^2 + v$."
    )
    others = work.other_lambdas(partial(_results, drawn.numbers))
    return work.posed("Bias and variance", work.stated(lead, objective), objective, setup, others)
