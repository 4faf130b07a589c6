"""What the questions that fit a line to a few points share."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import starmap

from flint import fmpq_mat

from symridge.document.model import Block, Display, Line, Sentence, Table
from symridge.homework.dice import Dice
from symridge.homework.paper import LARGEST_DENOMINATOR
from symridge.homework.posing import Numbers, Posed, prose, symbol, words
from symridge.homework.working import LOSS, POSITIVE, Theory, Working
from symridge.numeric.convert import to_term
from symridge.numeric.values import scalar
from symridge.ridge.scale import Scale
from symridge.terms.build import add, multiply
from symridge.terms.nodes import Symbol
from symridge.terms.sizes import SCALAR

ROWS = 4, 3, 5
_FITTED = Symbol("y", accent="hat")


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
    def row(name: str, values: Sequence[Sentence]) -> tuple[Sentence, ...]:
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


def fitted_lines(named: Mapping[str, fmpq_mat]) -> Display:
    def line(label: str, coefficients: fmpq_mat) -> Line:
        intercept, slope = (to_term(scalar(entry)) for entry in coefficients.entries())
        return Line(replace(_FITTED, sub=label), "=", add(intercept, multiply(slope, Symbol("x"))))

    return Display(tuple(starmap(line, named.items())), flowing=True)


def with_scalars(posed: Posed) -> Posed:
    """A course that sets vectors in bold must not take the x and y of one point for vectors."""
    fitted = (replace(_FITTED, sub=label) for label in ("", "ridge", "LS", "free", "pen"))
    return replace(
        posed, shapes={**posed.shapes, **dict.fromkeys([*fitted, symbol("x_i")], SCALAR)}
    )
