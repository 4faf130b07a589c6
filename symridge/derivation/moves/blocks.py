"""The moves on matrices that are written out, in blocks or in numbers."""

from functools import reduce

from symridge.derivation.moves.algebra import tidy
from symridge.derivation.moves.kinds import flat, inside_out
from symridge.derivation.vocabulary import Vocabulary
from symridge.numeric.convert import over_common_denominator
from symridge.numeric.evaluator import Evaluator
from symridge.numeric.values import plain
from symridge.terms import nodes as n
from symridge.terms.build import TWO, add, negate, squared_norm, transpose
from symridge.terms.context import Context
from symridge.terms.meaning import shape_of


def by_blocks(term: n.Term, known: Vocabulary) -> n.Term:
    """Transpose, multiply and add block by block. A squared norm is a sum over the blocks."""
    context = known.context

    def change(part: n.Term) -> n.Term:
        match part:
            case n.Transpose(n.Matrix(rows)):
                return n.Matrix(tuple(tuple(map(transpose, c)) for c in zip(*rows, strict=True)))
            case n.Negate(n.Matrix(rows)):
                return n.Matrix(tuple(tuple(map(negate, row)) for row in rows))
            case n.Add(parts) if all(isinstance(p, n.Matrix) for p in parts):
                grids = zip(*(p.rows for p in parts if isinstance(p, n.Matrix)), strict=True)
                return n.Matrix(tuple(tuple(map(add, *rows, strict=True)) for rows in grids))
            case n.Multiply(parts) if any(isinstance(p, n.Matrix) for p in parts):
                return reduce(lambda a, b: _product(a, b, context), parts)
            case n.Power(n.Norm(n.Matrix(rows)), exponent) if exponent == TWO:
                return add(*(squared_norm(cell) for row in rows for cell in row))
        return part

    return tidy(inside_out(term, context, change), known)


def _product(left: n.Term, right: n.Term, context: Context) -> n.Term:
    def times(a: n.Term, b: n.Term) -> n.Term:
        return flat(n.Multiply((a, b)), context)

    a, b = (side.rows if isinstance(side, n.Matrix) else ((side,),) for side in (left, right))
    if shape_of(left, context).is_scalar:
        rows = tuple(tuple(times(left, cell) for cell in row) for row in b)
    else:
        columns = list(zip(*b, strict=True))
        rows = tuple(
            tuple(add(*map(times, row, column, strict=True)) for column in columns) for row in a
        )
    return rows[0][0] if len(rows) == len(rows[0]) == 1 else n.Matrix(rows)


def calculate(term: n.Term, known: Vocabulary) -> n.Term:
    """The value of a term whose symbols all stand for numbers."""
    return over_common_denominator(plain(Evaluator(known.context, {}, {})(term)))
