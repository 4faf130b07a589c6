"""Putting values into a derived expression, and handing it to SymPy."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import sympy
from flint import fmpq_mat
from sympy.matrices.exceptions import NonInvertibleMatrixError

from symridge.derivation.steps import Expression, read_symbol
from symridge.errors import ShapeError, SymridgeError, UndefinedError
from symridge.notation.unicode import to_unicode
from symridge.numeric.evaluator import Evaluator
from symridge.numeric.symbolic import Translator, to_rational
from symridge.numeric.values import Plain
from symridge.proof.kernel.lowering import SYMMETRIC
from symridge.tables.arrays import SymbolicEntryError, exact_columns, exact_expressions
from symridge.terms import nodes as n
from symridge.terms.context import Context, size_name
from symridge.terms.sizes import SCALAR, Shape
from symridge.terms.tree import walk


def exact_matrix(value: Any, name: str) -> Any:
    """A number, a list or an array as an exact sympy.Matrix. Symbolic entries stay as they are."""
    single = (
        isinstance(value, str) or not hasattr(value, "__len__") or getattr(value, "ndim", 1) == 0
    )
    data = [value[()] if isinstance(value, np.ndarray) else value] if single else value
    try:
        rows = exact_columns(data, name).matrix().tolist()
    except SymbolicEntryError:
        return sympy.ImmutableMatrix(exact_expressions(data, name).tolist())
    return _from_rationals(rows)


def sizes_from(context: Context, dimensions: Mapping[n.Symbol, tuple[int, int]]) -> dict[str, int]:
    """The number that each named size must be, if symbols have these dimensions."""
    sizes: dict[str, int] = {}
    pairs = [
        (s, *pair)
        for s in dimensions
        for pair in zip(context.shapes[s], dimensions[s], strict=True)
    ]
    for symbol, size, number in sorted(pairs, key=lambda pair: len(pair[1].names)):
        unknown = [name for name in size.names if name not in sizes]
        rest = size.offset + sum(sizes.get(name, 0) for name in size.names)
        if len(unknown) == 1:
            sizes[unknown[0]] = number - rest
        elif not unknown and rest != number:
            names = dict.fromkeys(name for s in context.shapes[symbol] for name in s.names)
            where = ", ".join(f"{name} = {sizes[name]}" for name in names if name in sizes)
            rows, columns = dimensions[symbol]
            message = (
                f"{to_unicode(symbol)} is {rows}×{columns}, but must be {context.shapes[symbol]}"
            )
            raise ShapeError(message + (f", where {where}." if where else "."))
    return sizes


def evaluate(expression: Expression, values: Mapping[str, Any]) -> Any:
    """The exact value as a sympy.Matrix. Names are written as in LaTeX: "X", r"\\lambda".

    The minimisers of several unknowns are stacked in their order.
    """
    _require_expression(expression)
    if not isinstance(values, Mapping):
        raise SymridgeError('The values are a mapping such as {"X": X, "y": y}.')
    if len(expression.parts) > 1:
        parts = [evaluate(part, values) for part in expression]
        if len({part.cols for part in parts}) > 1:
            raise SymridgeError('These unknowns do not stack. Evaluate one, as in result["W"].')
        return sympy.Matrix.vstack(*parts)
    context, term = expression.context, expression.term
    named = {read_symbol(_name(key)): value for key, value in values.items()}
    named = {expression.aliases.get(symbol, symbol): v for symbol, v in named.items()} | named
    given = {
        symbol: as_value_of(symbol, exact_matrix(value, to_unicode(symbol)), context)
        for symbol, value in named.items()
        if symbol in context.shapes and symbol not in expression.aliases
    }
    sizes = sizes_from(context, {symbol: value.shape for symbol, value in given.items()})
    kept = {s: body for s, body in context.definitions.items() if s not in given}
    context = replace(context, definitions=kept)
    _require_values(Expression(term, context), given, sizes)
    try:
        if all(entry.is_Rational for value in given.values() for entry in value):
            result = Evaluator(context, {s: _plain(v) for s, v in given.items()}, sizes)(term)
            if isinstance(result, fmpq_mat):
                return sympy.Matrix(_from_rationals(result.tolist()))
        entries = {s: v[0, 0] if context.shapes[s] == SCALAR else v for s, v in given.items()}
        result = Translator(context, entries, sizes)(term)
        result = sympy.Matrix(result.doit() if result.is_Matrix else [result])
        if result.has(sympy.zoo, sympy.nan):
            raise UndefinedError("division by zero")
    except UndefinedError, NonInvertibleMatrixError:
        raise SymridgeError(
            f"At these values {expression!r} is not defined: an inverse or a root does not exist."
        ) from None
    return result.applyfunc(sympy.cancel if result.free_symbols else sympy.radsimp)


def as_value_of(symbol: n.Symbol, value: Any, context: Context) -> Any:
    """A flat list may stand for a column, a row, or the diagonal of a square matrix."""
    shape, properties = context.shapes[symbol], context.properties(symbol)
    if 1 in value.shape and not shape.is_matrix:
        return value.reshape(1, len(value)) if shape.is_row else value.reshape(len(value), 1)
    if 1 in value.shape and shape.is_square:
        return sympy.diag(*value).as_immutable()
    if SYMMETRIC & properties and value.is_square and not _is_nearly_symmetric(value):
        raise SymridgeError(
            f"{to_unicode(symbol)} is not symmetric, but the derivation assumed so."
        )
    return value


def _is_nearly_symmetric(matrix: Any) -> bool:
    """An inverse that was computed in floating point is symmetric only up to its rounding."""
    if matrix.free_symbols or matrix == matrix.T:
        return bool((matrix - matrix.T).expand().is_zero_matrix)
    return bool(max(map(abs, matrix - matrix.T)) * 10**10 <= max(map(abs, matrix)))


def _name(key: Any) -> Any:
    return key.name if isinstance(key, sympy.Symbol | sympy.MatrixSymbol) else key


def _require_expression(expression: object) -> None:
    if not isinstance(expression, Expression):
        raise SymridgeError("This takes the result of a derivation, as in derive(...).result.")


def _from_rationals(rows: list[list[Any]]) -> Any:
    return sympy.ImmutableMatrix([list(map(to_rational, row)) for row in rows])


def _plain(matrix: Any) -> Plain:
    return exact_columns(matrix, "a value").matrix()


def _require_values(
    expression: Expression, given: Mapping[n.Symbol, Any], sizes: Mapping[str, int]
) -> None:
    context = expression.context
    missing = [
        to_unicode(replace(symbol, brackets=""))
        for symbol in context.reached([expression.term])
        if symbol not in given
        and symbol not in context.definitions
        and size_name(symbol) not in sizes
    ]
    for node in walk(expression.term):
        if isinstance(node, n.Identity | n.Zero | n.Ones) and not missing:
            shape = Shape(node.size, node.size) if isinstance(node, n.Identity) else node.shape
            if any(name not in sizes for size in shape for name in size.names):
                missing.append(f"a symbol that shows the size of {to_unicode(node)}")
    if missing:
        raise SymridgeError(f"No value was given for {', '.join(missing)}.")


def to_sympy(expression: Expression) -> Any:
    """A SymPy matrix expression in MatrixSymbols, or a scalar expression.

    The minimisers of several unknowns are a sympy.Tuple.
    """
    _require_expression(expression)
    if len(expression.parts) > 1:
        return sympy.Tuple(*map(to_sympy, expression))
    return Translator(expression.context)(expression.term)
