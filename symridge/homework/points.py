"""What the questions that fit a line to a few points share."""

from functools import cache

from flint import fmpq_mat

from symridge.document.model import Block, Display, Line, Sentence, Table
from symridge.homework.dice import Dice
from symridge.homework.paper import LARGEST_DENOMINATOR
from symridge.homework.posing import Numbers, prose, symbol, words
from symridge.homework.working import LOSS, POSITIVE, Theory, Working
from symridge.numeric.convert import to_term
from symridge.numeric.values import scalar
from symridge.ridge.scale import Scale
from symridge.terms.build import add, multiply
from symridge.terms.claims import Claim
from symridge.terms.nodes import Symbol

ROWS = 4, 3, 5


def draw_points(dice: Dice, rows: int) -> tuple[fmpq_mat, fmpq_mat]:
    """The x do not add up to zero, which would part the intercept from the slope."""
    while not sum(xs := sorted(dice.sample(range(-3, 5), rows))):
        pass
    return fmpq_mat([[1, x] for x in xs]), dice.matrix(rows, 1, -6, 9)


def is_spread(dice: Dice, fit: fmpq_mat) -> bool:
    """Few answers have a small denominator, so most such draws are dropped, or they would recur."""
    return dice.between(1, LARGEST_DENOMINATOR**2) <= fit.numer_denom()[1] ** 2


def masked(scale: Scale) -> str:
    """The objective with a free intercept."""
    return rf"{scale.loss}{LOSS} + {scale.penalty} \theta^T P \theta"


@cache
def line_theory(scale: Scale, free: bool) -> Theory:
    if free:
        facts = POSITIVE, "P psd", "X has full column rank"
        return Theory.minimising(masked(scale), *facts)
    return Theory.minimising(scale.objective, POSITIVE)


def stated_points(numbers: Numbers) -> list[Block]:
    def row(name: str, values: list[Sentence]) -> tuple[Sentence, ...]:
        return words(name), *values

    x, y = numbers["X"], numbers["y"]
    columns = [x[i, 1] for i in range(x.nrows())], y.entries()
    xs, ys = ([(to_term(scalar(entry)),) for entry in column] for column in columns)
    return [
        prose(
            r"Fit the line $\hat y = \theta_0 + \theta_1 x$ to these ", f"$n = {len(xs)}$ points."
        ),
        Table((), (row("$x_i$", xs), row("$y_i$", ys))),
    ]


DESIGN = (
    r"Row $i$ of the design matrix $X$ is $(1, x_i)$, the vector $y$ holds the responses, and "
    r"$\theta$ has the entries $\theta_0$ and $\theta_1$. "
)


def write_design(work: Working, *names: str) -> None:
    pairs = ((symbol(name), work.numbers[symbol(name)]) for name in names)
    work.board.define(words("Write the points as a design matrix and a response."), *pairs)


def fitted_line(coefficients: fmpq_mat) -> Claim:
    intercept, slope = (to_term(scalar(entry)) for entry in coefficients.entries())
    return Claim(Symbol("y", accent="hat"), "=", add(intercept, multiply(slope, Symbol("x"))))


def fitted_lines(named: dict[str, fmpq_mat]) -> Display:
    claims = {label: fitted_line(coefficients) for label, coefficients in named.items()}
    return Display(tuple(Line(c.left, "=", c.right, (label,)) for label, c in claims.items()))
