"""Exact values as a reader wants them: whole while they are short, and else as decimals."""

from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from typing import Any

from flint import fmpq, fmpq_poly, fmpz_poly

from symridge.document.model import Line, Sentence, Table
from symridge.numeric.convert import fraction
from symridge.ridge.numbers.rounding import decimal_term, rounded
from symridge.ridge.numbers.values import (
    Algebraic,
    BareRoot,
    Rational,
    RationalFunction,
    Value,
    polynomial_term,
)
from symridge.terms.claims import Relation
from symridge.terms.nodes import Divide, Term

type Columns = dict[Term | str, list[Sentence]]
"""The cells of a table, by their heading."""

READABLE_DIGITS = 48
"""The longest exact number that is printed."""
READABLE_FORMULA = 160
"""The longest exact polynomial or rational function that is printed."""


def exact_term(value: Value) -> Term | None:
    """None if it is too long to read."""
    longest = READABLE_FORMULA if isinstance(value, RationalFunction) else READABLE_DIGITS
    return None if isinstance(value, BareRoot) or value.length > longest else value.term()


def decimal_of(value: Value, digits: int) -> tuple[Relation, Term]:
    """The value with decimals for its numbers, and whether it equals or only approximates it."""
    if isinstance(value, RationalFunction):
        leading = value.denominator.leading_coefficient()
        top, bottom = (fmpq_poly(part) / leading for part in (value.numerator, value.denominator))
        return "≈", Divide(rounded_polynomial(top, digits), rounded_polynomial(bottom, digits))
    text = str(value.decimal(digits))
    is_exact = isinstance(value, Rational) and Fraction(Decimal(text)) == fraction(value.value)
    return "=" if is_exact else "≈", decimal_term(text)


def rounded_polynomial(polynomial: fmpq_poly | fmpz_poly, digits: int) -> Term:
    return polynomial_term(polynomial, lambda factor: decimal_term(rounded(fmpq(factor), digits)))


def given_term(value: fmpq) -> Term:
    """A number that the user gave: as a decimal if it is one, and else as a fraction."""
    relation, term = decimal_of(Rational(value), READABLE_DIGITS // 4)
    return term if relation == "=" else Rational(value).term()


def lines_of(left: Term | None, value: Value, digits: int, in_lambda: bool = True) -> list[Line]:
    """left = 13/23, and below it ≈ 0.565. A number may be written in λ only if `in_lambda`."""
    exact = exact_term(value) if in_lambda or type(value) is not Algebraic else None
    lines = [] if exact is None else [Line(left, "=", exact)]
    if exact is None or value.decimal(1) is not None:
        relation, decimal = decimal_of(value, digits)
        if decimal != exact:
            lines.append(Line(None if lines else left, relation, decimal))
    return lines


def columns_of(values: list[Value], digits: int) -> Columns:
    """The cells of a table's exact and decimal columns, without a column that adds nothing."""
    exact = list(map(exact_term, values))
    columns: Columns = {}
    if all(term is not None for term in exact):
        columns["Exact"] = [(term,) for term in exact if term is not None]
        if any(isinstance(value, RationalFunction) for value in values):
            return columns
    decimals: list[Sentence] = [(decimal_of(value, digits)[1],) for value in values]
    return columns if columns.get("Exact") == decimals else {**columns, "Decimal": decimals}


def table_of(labels: Columns, values: list[Value], digits: int) -> Table:
    """The values beside their labels. Its narrower form has decimals alone."""
    columns = columns_of(values, digits)
    table = tabulated({**labels, **columns})
    if len(columns) == 1:
        return table
    decimals = [marked(*decimal_of(value, digits)) for value in values]
    return replace(table, narrower=tabulated({**labels, "Value": decimals}))


def tabulated(columns: Columns) -> Table:
    return Table(tuple((name,) for name in columns), tuple(zip(*columns.values(), strict=True)))


def marked(relation: Relation, decimal: Term) -> Sentence:
    """A cell that says whether its number is rounded."""
    return (decimal,) if relation == "=" else (f"{relation} ", decimal)


def value_data(value: Value, digits: int) -> dict[str, Any]:
    return {"exact": value.text(), "decimal": value.decimal(digits)}
