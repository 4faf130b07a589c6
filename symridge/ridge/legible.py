"""Exact numbers in the forms that fit on a page."""

from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from typing import Any

from flint import fmpq, fmpq_mat

from symridge.numeric import values as v
from symridge.numeric.convert import fraction, over_common_denominator, to_term
from symridge.ridge.numbers.rounding import decimal_term, digits_in, exponent_of, rounded
from symridge.terms import nodes as n
from symridge.terms.build import ZERO
from symridge.terms.claims import Relation
from symridge.terms.tree import map_children, walk

MOST_ROWS, MOST_COLUMNS = 12, 6
SHOWN_DIGITS = 4
_LONGEST_NUMBER, _LONGEST_DENOMINATOR, _LONGEST_WHOLE, _LONGEST_ROW = 9, 5, 7, 45
"""In digits."""
_BETWEEN_COLUMNS, _MANY_COLUMNS = 3, 5


def is_legible(term: n.Term) -> bool:
    """Whether its numbers are short enough to be read off a blackboard."""
    below = (part.denominator for part in walk(term) if isinstance(part, n.Divide))
    divisors = (text for denominator in below for text in _numerals(denominator) if text.isdigit())
    return all(len(text) <= _LONGEST_DENOMINATOR for text in divisors) and all(
        len(text.replace(".", "")) <= _LONGEST_NUMBER for text in _numerals(term)
    )


def _numerals(term: n.Term) -> Iterable[str]:
    return (part.text for part in walk(term) if isinstance(part, n.Number))


def has_fraction(term: n.Term) -> bool:
    return any(isinstance(part, n.Divide) for part in walk(term))


def are_decimals(rationals: Iterable[Any]) -> bool:
    """Whether the numbers have decimal places, and all of these end."""
    denominators = {int(number.q) for number in rationals} - {1}
    return bool(denominators) and all(map(_ends, denominators))


def _ends(denominator: int) -> bool:
    return pow(10, denominator.bit_length(), denominator) == 0


def in_decimals(term: n.Term) -> n.Term:
    """With 2.7 for 27/10, if that rids the term of every fraction."""

    def rewritten(part: n.Term) -> n.Term:
        match part:
            case n.Divide(n.Number() as top, n.Number() as bottom):
                value = top.value / bottom.value
                if not _ends(value.denominator):
                    return part
                digits = digits_in(value.numerator.bit_length()) + value.denominator.bit_length()
                return n.Number(f"{Decimal(rounded(v.to_fmpq(value), digits)):f}")
        return map_children(part, rewritten)

    return term if has_fraction(changed := rewritten(term)) else changed


def digits_for(value: fmpq, least: int = SHOWN_DIGITS) -> int:
    """Enough for 37634 not to become 3.763 × 10⁴."""
    whole = exponent_of(value) + 1 if value else 0
    return whole if least < whole <= _LONGEST_WHOLE else least


def short_decimal(value: fmpq, digits: int = SHOWN_DIGITS) -> str:
    return rounded(value, digits_for(value, digits))


def decimals(value: fmpq_mat, digits: int = SHOWN_DIGITS) -> n.Term:
    rows = tuple(tuple(decimal_term(short_decimal(e, digits)) for e in r) for r in value.tolist())
    return rows[0][0] if v.dimensions(value) == (1, 1) else n.Matrix(rows)


def forms_of(value: fmpq_mat, from_decimals: bool = False) -> list[tuple[Relation, n.Term]]:
    """The exact value if it is short, then decimals if they help. None for a large matrix."""
    rows, columns = v.dimensions(value)
    if rows > MOST_ROWS or columns > MOST_COLUMNS:
        return []
    numerators, denominator = value.numer_denom()
    length = digits_in(max(e.bit_length() for e in (*numerators.entries(), denominator)))
    forms: list[tuple[Relation, n.Term]] = []
    if length <= _LONGEST_NUMBER and (length + _BETWEEN_COLUMNS) * columns <= _LONGEST_ROW:
        if from_decimals and are_decimals(value.entries()):
            return [("=", in_decimals(to_term(value)))]
        if is_legible(scaled := over_common_denominator(value)):
            forms.append(("=", scaled))
    if not forms or (denominator != 1 and columns == 1):
        digits = SHOWN_DIGITS - (columns >= _MANY_COLUMNS)
        exact = all(Fraction(short_decimal(e, digits)) == fraction(e) for e in value.entries())
        forms.append(("=" if exact else "≈", decimals(value, digits)))
    return forms


def one_cell(value: fmpq_mat, tolerance: fmpq) -> n.Term:
    """For a table: in decimals, with a column as a list. Below the tolerance a number is zero."""
    cells = tuple(ZERO if abs(e) <= tolerance else decimals(v.scalar(e)) for e in value.entries())
    return cells[0] if len(cells) == 1 else n.Listing(cells, brackets="(")
