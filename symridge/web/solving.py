"""The Solve view: the exact answer for a pasted table, and its figures."""

from dataclasses import replace
from io import StringIO

from flint import fmpq

from symridge.document.formats import render
from symridge.document.model import Display, Paragraph
from symridge.ridge.figures.api import plot
from symridge.ridge.figures.curves import order_of, root_span
from symridge.ridge.numbers.values import LAMBDA
from symridge.ridge.problem import Ridge
from symridge.ridge.showing import lines_of
from symridge.web.fields import Fields, Reply

_DIGITS = 10
_HEADERS = {"yes": True, "no": False}


def solve(fields: Fields) -> Reply:
    """The minimiser comes apart from the rest, to stay in sight of the slider.

    Under a budget it may be written in λ, so the value of λ comes with it.
    """
    solution = _problem(fields).solve(_DIGITS).checked()
    document, answer = solution.document(), solution.coefficient_blocks()
    rest = tuple(block for block in document.blocks if block not in answer)
    if solution.setting.budget is not None and solution.multiplier is not None:
        multiplier = Display(tuple(lines_of(LAMBDA, solution.multiplier, _DIGITS)))
        answer += Paragraph(("The multiplier is",)), multiplier
    return {
        "answer": fields.html(*answer),
        "html": fields.titled(replace(document, blocks=rest)),
        "latex": render(document, "latex"),
    }


def exact(fields: Fields) -> Reply:
    """With the fractions that are too long to show."""
    return {"json": _problem(fields).solve().checked().json()}


def geometry(fields: Fields) -> Reply:
    return {"html": fields.html(plot("geometry", _problem(fields)).block())}


def path(fields: Fields) -> Reply:
    """With the powers of ten between which the slider has something to show."""
    problem = _problem(fields)
    html = fields.html(plot("path", problem).block())
    low, high = root_span(problem.at().solve().fit.denominator)
    largest = problem.at(0).solve().statistic("budget")
    top = order_of(fmpq(largest.p, largest.q)) if largest else 0
    return {
        "html": html,
        "ranges": {"lambda": [low - 1, high + 1.5], "budget": [top - 2, top + 0.2]},
    }


def _problem(fields: Fields) -> Ridge:
    return Ridge.from_table(
        StringIO(fields.get("table", "")),
        fields.optional("lambda"),
        budget=fields.optional("budget"),
        target=fields.optional("target"),
        features=fields.optional("features"),
        intercept=fields.optional("intercept"),
        degree=fields.get("degree", 1),
        standardize=fields.get("standardize", False),
        header=_HEADERS.get(fields.get("header", "")),
        decimal=fields.optional("decimal"),
    )
