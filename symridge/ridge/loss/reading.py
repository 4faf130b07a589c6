"""A loss in coordinates as a SymPy expression, and SymPy's expressions as Terms."""

import re
from fractions import Fraction
from typing import Any

import sympy
from latex2sympy2 import LatexCalculator

from symridge.errors import LimitError, NotationError, SymridgeError
from symridge.limits import MAX_LOSS_PARAMETERS
from symridge.notation.latex import to_latex
from symridge.notation.reader import read_term
from symridge.terms import nodes as n
from symridge.terms.build import UNITY, add, multiply, negate, rational

FUNCTIONS: dict[Any, n.Operator] = {
    sympy.exp: "exp",
    sympy.log: "log",
    sympy.sin: "sin",
    sympy.cos: "cos",
    sympy.tanh: "tanh",
}
_MATRIX_ALGEBRA = re.compile(
    r"\^\s*\{?\s*(\\math\w+\s*\{\s*)?T|\\(top|intercal|\||[lr]?Vert|begin)|\|\||['ᵀ‖]"
)
_HYPERBOLIC = re.compile(r"(?<![\\A-Za-z])(?=(?:sin|cos)h\b)")
_CALLED = re.compile(r"(?<![\\A-Za-z])[A-Za-z]{3,}(?=\s*\()")
_NOT_LATEX = re.compile(r"[A-Za-z]{3}|[A-Za-z]\d|\^\s*\d\d")
_SMOOTH = (
    "It must be smooth, and built from real numbers, powers, roots, exp, log, sin, cos, sinh, cosh "
    "and tanh."
)
_EXAMPLE = r"\ln(1 + e^{-w}) + \ln(1 + e^{2w})"


def read_loss(text: str) -> tuple[Any, list[Any]]:
    """The loss, and its parameters in their natural order."""
    if _MATRIX_ALGEBRA.search(text):
        raise NotationError(
            "A loss is written in coordinates, with no transpose, norm or matrix, as in "
            f"{_EXAMPLE}."
        )
    natural = re.sub(r"\\log(?![A-Za-z]|\s*_)", r"\\ln", _in_latex(text.strip().strip("$")))
    try:
        parsed = LatexCalculator().parse(natural)
    except Exception as error:  # The parser raises errors of many types.
        raise NotationError(f"The loss cannot be read: {error}") from None
    if not isinstance(parsed, sympy.Expr):
        raise NotationError(f"A loss is one expression, such as {_EXAMPLE}.")
    constants = {s: sympy.pi for s in parsed.free_symbols if s.name == "pi"}
    loss = parsed.subs(constants).doit().rewrite([sympy.cosh, sympy.sinh], sympy.exp)
    parameters = sorted(loss.free_symbols, key=_natural_order)
    for word in _CALLED.findall(text):
        if {*word} <= {"e", *(parameter.name for parameter in parameters)}:
            raise NotationError(f"The function {word} is not known. {_SMOOTH}")
    if not parameters:
        raise SymridgeError("The loss has no parameter to minimise over.")
    if any(parameter.name == "lambda" for parameter in parameters):
        raise SymridgeError("Leave the penalty out of the loss, and give λ with --lambda.")
    if len(parameters) > MAX_LOSS_PARAMETERS:
        raise LimitError(f"A loss has at most {MAX_LOSS_PARAMETERS} parameters.")
    as_term(loss)
    return loss, parameters


def _in_latex(text: str) -> str:
    """The parser knows only LaTeX: it would take ln(w) for l·n·w, w2 for 2w and w^10 for w·0."""
    text = _HYPERBOLIC.sub(r"\\", text)
    try:
        return to_latex(read_term(text))
    except NotationError as error:  # Only the parser knows sinh, cosh and the base of a logarithm.
        if _NOT_LATEX.search(re.sub(r"\\[A-Za-z]+", " ", text)):
            raise NotationError(
                f"The loss cannot be read: {error}. Write it in LaTeX, as in {_EXAMPLE}."
            ) from None
        return text


def _natural_order(symbol: Any) -> list[str]:
    return [
        part.zfill(9) if part.isdigit() else part
        for part in re.findall(r"\d+|[^\W\d]+", symbol.name)
    ]


def as_term(value: Any) -> n.Term:
    """Refuses what is not built from smooth functions that the judge can evaluate."""
    if value.is_Matrix:
        return n.Matrix(tuple(tuple(map(as_term, row)) for row in value.tolist()))
    if value.is_Rational:
        return rational(Fraction(value.p, value.q))
    if value.is_Symbol and isinstance(symbol := read_term(value.name), n.Symbol):
        return symbol
    if value is sympy.pi:
        return n.Symbol(r"\pi")
    if value is sympy.E:
        return n.Apply("exp", (UNITY,))
    if value.is_Add:
        parts = map(as_term, value.as_ordered_terms())
        return add(*sorted(parts, key=lambda part: isinstance(part, n.Negate)))
    if value.func in FUNCTIONS:
        return n.Apply(FUNCTIONS[value.func], (as_term(value.args[0]),))
    if value.is_Mul or value.is_Pow:
        return _product(value)
    raise SymridgeError(f"The loss holds {value}. {_SMOOTH}")


def _product(value: Any) -> n.Term:
    if value.as_coeff_Mul()[0].is_negative:
        return negate(as_term(-value))
    above, below = [], []
    for factor in value.as_ordered_factors():
        if factor.is_Rational:
            above.append(rational(factor.p))
            below.append(rational(factor.q))
        elif not factor.is_Pow:
            above.append(as_term(factor))
        elif factor.exp.is_negative:
            below.append(_power(factor.base, -factor.exp))
        else:
            above.append(_power(factor.base, factor.exp))
    top, bottom = multiply(*above), multiply(*below)
    return top if bottom == UNITY else n.Divide(top, bottom)


def _power(base: Any, exponent: Any) -> n.Term:
    if exponent == sympy.S.Half:
        return n.Root(as_term(base))
    return as_term(base) if exponent == 1 else n.Power(as_term(base), as_term(exponent))
