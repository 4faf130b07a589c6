"""One step of gradient descent on the ridge objective, seen as weight decay."""

from collections.abc import Sequence
from functools import cache, partial

from flint import fmpq, fmpq_mat

from symridge.derivation.moves import differentiate, distribute, gather, substitute
from symridge.homework.dice import Dice
from symridge.homework.paper import (
    LAMBDA,
    dot,
    drawn,
    is_general,
    is_telling,
    number,
    shifted,
    stated_lambda,
)
from symridge.homework.posing import Brief, Drawn, Numbers, Options, Posed, symbol
from symridge.homework.working import OPENING, THETA, WITH_MEAN, WITHOUT_MEAN, Theory, Working
from symridge.notation.latex import to_latex
from symridge.numeric.values import to_fmpq
from symridge.ridge.scale import Scale
from symridge.terms import tree
from symridge.terms.build import factors, multiply, subtract, summands
from symridge.terms.nodes import Term

OPTIONS: Options = {"rows": (3, 2, 4)}
OLD, NEW, ETA = r"\theta_{\text{old}}", r"\theta_{\text{new}}", r"\eta"
STEP = rf"{OLD} - \eta g"


def draw(dice: Dice, brief: Brief) -> Drawn | None:
    rows = brief.size("rows")
    x, y, old = dice.matrix(rows, 2, -2, 2), dice.matrix(rows, 1, -5, 5), dice.matrix(2, 1, -3, 3)
    lam, factor = dice.between(1, 4), _slope(brief, rows)
    eta = fmpq(1, dice.pick((4, 5, 6, 8, 10, 12, 15, 20, 25, 30)))
    numbers = {"X": x, "y": y, LAMBDA: stated_lambda(lam, brief, rows), ETA: number(eta), OLD: old}
    results = gradient, new, decay = _results(numbers, factor, fmpq(lam))
    curvature = factor * dot(gradient, shifted(x, fmpq(lam)) * gradient)
    descends = eta * curvature < 2 * dot(gradient, gradient) and decay[0, 0] > 0
    suits = is_general(x) and descends and all(map(is_telling, (old, gradient, new, decay)))
    return drawn(numbers, results, main=1) if suits else None


def _slope(brief: Brief, rows: int) -> fmpq:
    """The gradient over the difference between the two sides of the normal equations."""
    return 2 * to_fmpq(brief.scale.a.number) * fmpq(rows) ** brief.scale.a.n


def _results(numbers: Numbers, factor: fmpq, lam: fmpq) -> Sequence[fmpq_mat]:
    x, y, old, eta = numbers["X"], numbers["y"], numbers[OLD], numbers[ETA][0, 0]
    gradient = (shifted(x, lam) * old - x.transpose() * y) * factor
    return [gradient, old - gradient * eta, number(1 - eta * factor * lam)]


@cache
def _theory(scale: Scale) -> tuple[Theory, Term, Term]:
    """With the gradient at the old weights, and the factor of the decay."""
    theory = Theory()
    theory.assume(rf"{OPENING} Let $\eta > 0$ and ${OLD} \in \mathbb{{R}}^p$.")
    theory.define("Write down the objective.", rf"J(\theta) = {scale.objective}")
    theory.take(r"\nabla_\theta J(\theta)")
    gradient = theory.step("Differentiate by the chain rule.", (substitute("J"), differentiate))
    theory.take(r"\theta - \eta \nabla_\theta J(\theta)")
    update = theory.step(
        r"Gather the multiples of $\theta$. A step first scales the weights, which is the decay, "
        "and then adds the step of least squares.",
        (substitute(gradient), distribute, gather),
        boxed=True,
    )
    theta = symbol(THETA)
    (decay,) = (multiply(*f[:-1]) for f in map(factors, summands(update.right)) if f[-1] == theta)
    return theory, tree.substitute(gradient.right, {theta: symbol(OLD)}), decay


def pose(drawn: Drawn, brief: Brief) -> Posed:
    theory, gradient, decay = _theory(brief.scale)
    work, residuals = Working(theory, drawn, brief), f"y - X {OLD}"
    work.evaluate("Now put in the numbers, residuals first.", residuals, f"X^T ({residuals})")
    work.work("Add up the two parts of the gradient.", "g", gradient, work.in_numbers(gradient))
    step = subtract(symbol(OLD), multiply(symbol(ETA), symbol("g")))
    work.work("Take the step.", NEW, step, work.in_numbers(step))
    work.work("Read off the factor of the decay.", "c", decay)
    work.ask(f"Find the gradient $g$ of $J$ at ${OLD}$.", "g", gradient)
    work.ask(f"Find ${NEW} = {STEP}$.", NEW, step)
    work.ask(
        f"The same step can be made by scaling ${OLD}$ by a number $c$, and then adding the step "
        "that the squared error alone would give. Find $c$.",
        "c",
        decay,
    )
    objective, factor = brief.scale.objective, _slope(brief, work.rows)
    lead = rf"Take one step of gradient descent of size $\eta$, from the weights ${OLD}$, on"
    others = work.other_lambdas(partial(_results, drawn.numbers, factor))
    others["a halved objective"] = _results(drawn.numbers, factor / 2, work.added)
    if brief.scale.a.number != 1:
        others["a doubled objective"] = _results(drawn.numbers, factor * 2, work.added)
    rows = fmpq(work.rows)
    how, change = (WITHOUT_MEAN, rows) if brief.scale.a.n else (WITH_MEAN, 1 / rows)
    others[how] = _results(drawn.numbers, factor * change, work.added / change)
    setup = (
        rf"Let $J(\theta) = {objective}$. Define $g = {to_latex(gradient)}$, "
        f"${NEW} = {STEP}$ and $c = {to_latex(decay)}$."
    )
    return work.posed("Weight decay", work.stated(lead, objective), objective, setup, others, 1)
