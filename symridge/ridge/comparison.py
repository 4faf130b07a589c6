"""Fits of one table, set side by side."""

from collections.abc import Mapping, Sequence

from symridge.document.model import Block, Paragraph, Sentence, Table
from symridge.ridge.answer import coefficient_labels
from symridge.ridge.legible import digits_for, has_fraction, is_legible
from symridge.ridge.numbers.values import Rational, Value
from symridge.ridge.showing import decimal_of, marked, tabulated
from symridge.ridge.solution import Solution
from symridge.terms.claims import Claim
from symridge.terms.nodes import Term

_MOST_IN_AN_EQUATION = 2


def side_by_side(fits: Mapping[str, tuple[Solution, Value]], size: Term) -> list[Block]:
    """Each named fit comes with its value of `size`. A line is shown as its equation."""
    first, _ = next(iter(fits.values()))
    labels = coefficient_labels(first.setting)
    labels = {"": [*labels["Coefficient"], (size,)], "Column": [*labels["Column"], ()]}
    table = tabulated(
        labels | {name: _cells([*fit.values, value]) for name, (fit, value) in fits.items()}
    )
    if len(first.values) <= _MOST_IN_AN_EQUATION:
        rows = tuple(
            ((name,), _equation(fit), *_cells([value])) for name, (fit, value) in fits.items()
        )
        table = Table((("Method",), ("Fitted model",), (size,)), rows, narrower=table)
    return [Paragraph(("The two fits side by side:",)), table]


def _equation(solution: Solution) -> Sentence:
    line = solution.fitted_equation()
    assert line.left is not None
    return (Claim(line.left, line.relation or "=", line.right),)


def _cells(values: Sequence[Value]) -> list[Sentence]:
    """Decimals, after the fractions if all of these are short."""
    rationals = (value for value in values if isinstance(value, Rational))
    decimals = [decimal_of(value, digits_for(value.value)) for value in rationals]
    exact = [value.term() for value in values]
    if not all(map(is_legible, exact)):
        return [marked(*decimal) for decimal in decimals]
    return [
        (Claim(term, *decimal) if has_fraction(term) else term,)
        for term, decimal in zip(exact, decimals, strict=True)
    ]
