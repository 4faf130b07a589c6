"""The minimiser and its multiplier as blocks of a document."""

from functools import reduce

from flint import fmpq, fmpq_poly, fmpz_poly

from symridge.document.model import Block, Display, Line, Paragraph, Sentence, say
from symridge.ridge.fit import Fit
from symridge.ridge.legible import is_legible
from symridge.ridge.matrices import row_polynomials
from symridge.ridge.numbers.roots import Root
from symridge.ridge.numbers.values import (
    LAMBDA,
    Rational,
    Special,
    Value,
    polynomial_length,
    polynomial_term,
    value_at,
    whole_term,
)
from symridge.ridge.path import penalty_along
from symridge.ridge.setting import THETA_HAT, Setting, name_term
from symridge.ridge.showing import (
    READABLE_FORMULA,
    Columns,
    decimal_of,
    lines_of,
    rounded_polynomial,
    table_of,
    tabulated,
)
from symridge.terms.build import UNITY, ZERO, add, multiply
from symridge.terms.claims import Claim, Relation
from symridge.terms.nodes import Call, Divide, Matrix, Symbol, Term

MOST_IN_A_FORMULA = 8
"""Coefficients in a displayed vector, or in the fitted equation."""

_SMALL_BITS = 30
_SHORT_POLYNOMIAL = 30
_EQUATION_DIGITS = 6


def multiplier_blocks(
    setting: Setting, fit: Fit, digits: int, longest: int = READABLE_FORMULA
) -> list[Block]:
    """Whether the budget binds, and the λ at which ridge gives the same answer.

    A polynomial is printed if it has at most `longest` digits.
    """
    lam = value_at(fit.point)
    if setting.budget is None:
        return []
    if lam is None:
        text = (
            "A budget of 0 leaves no room for any penalized part. No multiplier exists: ridge "
            "reaches this answer only in the limit {limit}."
        )
        return [Paragraph(say(text, limit=Claim(LAMBDA, "→", Symbol(r"\infty"))))]
    if lam == Rational(fmpq(0)):
        spent = Rational(penalty_along(fit.model, fit.numerators)[0])
        text = "Least squares keeps within the budget, so the multiplier is {zero}:"
        lines = lines_of(setting.size(THETA_HAT), spent, digits)
        return [Paragraph(say(text, zero=Claim(LAMBDA, "=", ZERO))), Display(tuple(lines))]
    binds = "Least squares would exceed the budget, so the constraint binds. "
    display = Display(tuple(lines_of(LAMBDA, lam, digits)))
    if not isinstance(fit.point, Root) or fit.point.polynomial.degree() == 2:
        return [Paragraph((binds + "The answer is that of ridge with the multiplier",)), display]
    binds += "The answer is that of ridge with an irrational multiplier, the positive root of"
    polynomial = fit.point.polynomial
    if polynomial_length(polynomial) > longest:
        return [Paragraph((f"{binds} a polynomial of degree {polynomial.degree()}:",)), display]
    equation = Display((Line(polynomial_term(polynomial), "=", ZERO),))
    return [Paragraph((binds,)), equation, Paragraph(("which is",)), display]


def uniqueness_blocks(setting: Setting, fit: Fit) -> list[Block]:
    if fit.unique:
        return []
    if fit.point == 0:
        text = (
            "The columns are linearly dependent, so this is one of many minimisers: the one with "
            "the least penalty, which ridge approaches as {lam} falls to 0."
        )
    else:
        text = (
            "Some direction changes neither the fit nor the penalty, so this is one of many "
            "minimisers: the shortest."
        )
    return [Paragraph(say(text, lam=LAMBDA))]


def coefficient_blocks(setting: Setting, fit: Fit, digits: int) -> list[Block]:
    values = fit.coefficients
    if fit.point is Special.SYMBOL:
        return _as_functions(setting, fit, digits)
    table = table_of(coefficient_labels(setting), values, digits)
    if (vector := over_common_denominator(values)) is not None:
        boxed = Display((Line(THETA_HAT, "=", vector),), True)
        return [Paragraph(("The minimiser is",)), boxed, table]
    if ("Exact",) in table.header:
        return [Paragraph(("The minimiser is:",)), table]
    rounding = f"correctly rounded to {digits:,} significant digit{'s' * (digits > 1)}"
    exact = Paragraph(("Its exact form is too long to print; JSON output has it.",), aside=True)
    return [Paragraph((f"The minimiser follows, {rounding}.",)), table, exact]


def coefficient_labels(setting: Setting) -> Columns:
    unknowns: list[Sentence] = [(symbol,) for symbol in estimates(setting)]
    return {"Coefficient": unknowns, "Column": setting.column_labels}


def estimates(setting: Setting) -> list[Symbol]:
    return [Symbol(symbol.name, sub=symbol.sub, accent="hat") for symbol in setting.unknowns]


def over_common_denominator(values: list[Value]) -> Term | None:
    """1/23 times the column (13, 6), if the values are few and small."""
    rationals = [value.value for value in values if isinstance(value, Rational)]
    if len(rationals) < len(values) or len(values) > MOST_IN_A_FORMULA:
        return None
    common = reduce(lambda a, b: a.lcm(b), (value.q for value in rationals))
    wholes = [(value * common).p for value in rationals]
    if max(number.bit_length() for number in (common, *wholes)) > _SMALL_BITS:
        return None
    return _scaled_column(whole_term(common), list(map(whole_term, wholes)))


def _scaled_column(denominator: Term, entries: list[Term]) -> Term:
    if len(entries) == 1:
        return entries[0] if denominator == UNITY else Divide(entries[0], denominator)
    column = Matrix(tuple((entry,) for entry in entries))
    return column if denominator == UNITY else multiply(Divide(UNITY, denominator), column)


def _as_functions(setting: Setting, fit: Fit, digits: int) -> list[Block]:
    """The coefficients as polynomials in λ over their least common denominator."""
    polynomials = [fit.denominator, *row_polynomials(fit.numerators)]
    shared = reduce(fmpq_poly.gcd, polynomials)
    monic = [polynomial // shared for polynomial in polynomials]
    scale = reduce(lambda a, b: a.lcm(b), (polynomial.denom() for polynomial in monic))
    whole: list[fmpz_poly] = [(polynomial * scale).numer() for polynomial in monic]
    longest = max(map(polynomial_length, whole))
    opening = say("For every {positive}, the minimiser is", positive=Claim(LAMBDA, ">", ZERO))
    if longest <= _SHORT_POLYNOMIAL and len(whole) <= MOST_IN_A_FORMULA + 1:
        denominator, *numerators = map(polynomial_term, whole)
        vector = Display((Line(THETA_HAT, "=", _scaled_column(denominator, numerators)),), True)
        table = table_of(coefficient_labels(setting), fit.coefficients, digits)
        return [Paragraph(opening), vector, table]

    relation: Relation = "=" if longest <= 4 * READABLE_FORMULA else "≈"
    terms = (
        map(polynomial_term, whole)
        if relation == "="
        else (rounded_polynomial(polynomial, digits) for polynomial in monic)
    )
    d = Call(Symbol("d"), (LAMBDA,))
    names = [d, *(Call(Symbol("n", sub=unknown.sub), (LAMBDA,)) for unknown in setting.unknowns)]
    quotients: list[Sentence] = [(Divide(name, d),) for name in names[1:]]
    rounding = "" if relation == "=" else f", with numbers rounded to {digits:,} digits"
    return [
        Paragraph((*opening, ":")),
        tabulated({**coefficient_labels(setting), "Exact": quotients}),
        Paragraph((f"where{rounding}{',' * bool(rounding)}",)),
        Display(tuple(Line(name, relation, term) for name, term in zip(names, terms, strict=True))),
    ]


def fitted_equation(setting: Setting, values: list[Value], digits: int) -> Line:
    """ŷ = 13/7 − (1/7)x, or with decimals where the fractions are not small."""
    relation: Relation = "="
    vector = over_common_denominator(values)
    if (vector is not None and is_legible(vector)) or values[0].decimal(1) is None:
        terms = [value.term() for value in values]
    else:
        # A polynomial's terms cancel heavily, so it keeps its digits.
        shown = digits if setting.labels.degree > 1 else min(digits, _EQUATION_DIGITS)
        decimals = [decimal_of(value, shown) for value in values]
        relation = "=" if all(sign == "=" for sign, _ in decimals) else "≈"
        terms = [term for _, term in decimals]
    columns = [name_term(*power) for power in setting.labels.powers]
    columns = [UNITY] * (setting.intercept != "none") + columns
    parts = [multiply(a, b) for a, b in zip(terms, columns, strict=True) if a != ZERO]
    return Line(Symbol("y", accent="hat"), relation, add(*parts))
