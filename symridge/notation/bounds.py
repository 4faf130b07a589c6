"""Refusing a term that is too large to work with, while its place can still be shown."""

from math import inf, prod

from symridge.errors import LimitError, Span
from symridge.limits import MAX_MATRIX_NUMBERS, MAX_NESTING, MAX_TERM_PARTS, MAX_WRITTEN_EXPONENT
from symridge.terms import nodes as n
from symridge.terms.tree import children, walk


def require_modest(term: n.Term, span: Span) -> None:
    level, parts, numbers = [term], 0, 0
    for _ in range(2 * MAX_NESTING):
        parts += len(level)
        inside = [(node, child) for node in level for child in children(node)]
        level = [c for node, c in inside if not (isinstance(node, n.Matrix) and _is_plain(c))]
        if parts > MAX_TERM_PARTS:
            raise LimitError(f"this has more than {MAX_TERM_PARTS:,} symbols and operations", span)
        if (numbers := numbers + len(inside) - len(level)) > MAX_MATRIX_NUMBERS:
            raise LimitError(
                f"the matrices here hold more than {MAX_MATRIX_NUMBERS:,} numbers", span
            )
        if not level:
            return
    raise LimitError("the formula is nested too deeply", span)


def _is_plain(cell: n.Term) -> bool:
    """Such as 2, −0.5 or 1/3."""
    cell = cell.term if isinstance(cell, n.Negate) else cell
    return all(isinstance(part, n.Number) for part in children(cell) or [cell])


def modest_exponent(exponent: n.Term) -> n.Term:
    if isinstance(exponent, n.Number) and len(exponent.text) < 3:
        return exponent
    require_modest(exponent, exponent.span or (0, 0))
    if not any(isinstance(node, n.Symbol) for node in walk(exponent)):
        try:
            size = abs(_roughly(exponent))
        except OverflowError:
            size = inf
        except ZeroDivisionError:
            size = 0
        if size > MAX_WRITTEN_EXPONENT:
            cause = f"this exponent is past the limit of {MAX_WRITTEN_EXPONENT:,}"
            raise LimitError(cause, exponent.span)
    return exponent


def _roughly(term: n.Term) -> complex:
    """Of arithmetic. Anything else counts as 1, and is left to the limits of evaluation."""
    parts = list(map(_roughly, children(term)))
    match term:
        case n.Number(text):
            return float(text)
        case n.Negate():
            return -parts[0]
        case n.Add():
            return sum(parts)
        case n.Multiply() | n.Dot():
            return prod(parts)
        case n.Divide():
            return parts[0] / parts[1]
        case n.Inverse():
            return 1 / parts[0]
        case n.Power():
            return parts[0] ** parts[1]
    return 1
