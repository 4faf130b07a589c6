"""A derived linear system worked on a table's numbers, as on a blackboard."""

from collections.abc import Mapping
from fractions import Fraction
from itertools import pairwise
from math import lcm
from typing import Any

import sympy
from flint import fmpq
from sympy.matrices.exceptions import NonInvertibleMatrixError
from sympy.polys.matrices import DomainMatrix

from symridge.derivation.blackboard import Blackboard
from symridge.derivation.minimise import Minimum
from symridge.derivation.products import Product
from symridge.derivation.values import as_value_of, sizes_from
from symridge.document.model import listed, say
from symridge.document.phrases import stated
from symridge.document.text import plain
from symridge.errors import LimitError, SymridgeError
from symridge.limits import MAX_WORKED_COLUMNS, MAX_WORKED_ROWS
from symridge.notation.unicode import to_unicode
from symridge.numeric.symbolic import Translator, from_sympy, plain_name
from symridge.proof.judge import is_refuted
from symridge.ridge.legible import (
    are_decimals,
    has_fraction,
    in_decimals,
    is_legible,
    short_decimal,
)
from symridge.ridge.numbers.rounding import decimal_term
from symridge.ridge.request import X, Y
from symridge.terms import nodes as n
from symridge.terms.build import UNITY, add, bare, factors, multiply, negate, subtract, summands
from symridge.terms.claims import Claim, Fact, Has, Property
from symridge.terms.context import Context, size_symbol, terms_of
from symridge.terms.meaning import shape_of
from symridge.terms.resize import sized, with_sizes
from symridge.terms.tree import substitute, symbols

SHOWN_ROWS = 12
INVERTED_SIZE, INVERTED_SYMBOLIC_SIZE = 5, 3
"""The largest matrices whose inverses are written out."""
_ADDED_SIZE = 3
"""The largest matrices whose sum an abridged example spells out."""
_WIDEST_INVERSE = 40
"""In characters of one row."""


class Worked:
    """Puts numbers on a blackboard that holds a derivation. Scalars with no value stay symbols.

    If it is `abridged`, lines with long numbers are left out, and a long result is rounded.
    """

    def __init__(
        self, board: Blackboard, values: Mapping[n.Symbol, Any], abridged: bool = False
    ) -> None:
        self.board, symbolic, self._abridged = board, board.context, abridged
        self.values = {
            s: as_value_of(s, value, symbolic)
            for s, value in values.items()
            if s in symbolic.shapes
        }
        if any(v.rows > MAX_WORKED_ROWS for v in self.values.values()) or any(
            MAX_WORKED_COLUMNS < v.cols != v.rows for v in self.values.values()
        ):
            raise LimitError(
                f"A worked example takes at most {MAX_WORKED_ROWS:,} rows and {MAX_WORKED_COLUMNS} "
                "coefficients. For a larger table, use symridge solve."
            )
        table = [e for s in (X, Y) if s in self.values for e in _entries(self.values[s])]
        self._has_decimals = abridged and all(e.is_Rational for e in table) and are_decimals(table)
        self.sizes = sizes_from(symbolic, {s: value.shape for s, value in self.values.items()})
        shapes = {s: sized(shape, self.sizes) for s, shape in symbolic.shapes.items()}
        entries = {s: v[0, 0] if shapes[s].is_scalar else v for s, v in self.values.items()}
        counts = {size_symbol(name): sympy.Integer(size) for name, size in self.sizes.items()}
        entries = counts | entries
        self.abbreviations = {
            s: with_sizes(body, self.sizes)
            for s, body in symbolic.definitions.items()
            if s not in entries and s not in symbolic.parameters
        }
        self.names = {
            sympy.Symbol(plain_name(s)): s
            for s in shapes
            if shapes[s].is_scalar and s not in entries
        }
        self.numbers = {symbol: self._written(value) for symbol, value in entries.items()}
        board.context = Context(shapes, definitions=self.abbreviations | self.numbers)
        self._entries = entries
        named = (
            Claim(s, "=", body) for s, body in symbolic.definitions.items() if s in self.values
        )
        self._assumed = [*symbolic.facts, *named]

    def require(self, *facts: Fact) -> None:
        """Refuse numbers that contradict these facts."""
        for fact in filter(self._is_false, facts):
            raise SymridgeError(
                f"The derivation assumes that {plain(stated(fact))}, which is false for these "
                "numbers."
            )

    def _is_false(self, fact: Fact) -> bool:
        context, sides = self.board.context, [with_sizes(t, self.sizes) for t in terms_of(fact)]
        if not context.definitions.keys() >= set(context.reached(sides)):
            return False
        if isinstance(fact, Claim):
            return is_refuted(Claim(sides[0], fact.relation, sides[1]), context)
        return isinstance(fact, Has) and is_refuted(Has(sides[0], fact.property), context)

    def term(self, value: Any) -> n.Term:
        for entry in _entries(value):
            if entry.is_Rational:
                continue
            if not all(power.exp.is_Integer for power in entry.atoms(sympy.Pow)) or entry.atoms(
                sympy.Function, sympy.NumberSymbol
            ):
                raise SymridgeError(
                    f"A worked example takes rational numbers, and {entry} is not one."
                )
        is_single = value.is_Matrix and value.shape == (1, 1)
        term = from_sympy(value[0, 0] if is_single else value, self.names)
        return in_decimals(term) if self._has_decimals else term

    def _is_shown(self, term: n.Term) -> bool:
        return not self._abridged or is_legible(term)

    def _written(self, value: Any) -> n.Term:
        """A diagonal matrix that is too large to show is kept as its diagonal."""
        if value.is_Matrix and value.rows == value.cols > SHOWN_ROWS and value.is_diagonal():
            return n.Apply("diag", (self.term(value.diagonal().T),))
        return self.term(value)

    def value(self, term: n.Term) -> Any:
        try:
            result = Translator(self.board.context, self._entries)(with_sizes(term, self.sizes))
        except NonInvertibleMatrixError:
            result = sympy.nan
        if _is_rational(result):
            return result
        if result.has(sympy.nan, sympy.zoo):
            raise SymridgeError(f"For these numbers {to_unicode(term)} is not defined.")
        return _cancelled(result)

    def matrix(self, term: n.Term) -> Any:
        """The value as a matrix, even if it is 1×1."""
        value = self.value(term)
        return value if value.is_Matrix else sympy.ImmutableMatrix([value])

    def over_denominator(self, matrix: Any) -> n.Term:
        """1/d times a matrix of whole numbers or polynomials."""
        denominator = _denominator(_entries(matrix))
        if len(matrix) == 1 or not has_fraction(self.term(matrix)):
            return self.term(matrix)
        whole = self.term(_cancelled(matrix * denominator))
        return (
            whole if denominator == 1 else multiply(n.Divide(UNITY, self.term(denominator)), whole)
        )

    def decimals(self, value: Any) -> n.Term:
        if value.is_Matrix and len(value) == 1:
            return self.decimals(value[0])
        if value.is_Matrix:
            return n.Matrix(tuple(tuple(map(self.decimals, row)) for row in value.tolist()))
        return decimal_term(_rounded(value))

    def _rounding(self, term: n.Term, value: Any) -> Claim:
        """That the term equals the decimals of its value, or is close to them."""
        is_exact = all(Fraction(_rounded(e)) == Fraction(e.p, e.q) for e in _entries(value))
        return Claim(term, "=" if is_exact else "≈", self.decimals(value))

    def chain(self, reason: str, *sides: n.Term, last: Any = None, **parts: Any) -> None:
        """Equal terms, ending in the decimals of `last` if it has fractions."""
        self.board.follows(say(reason, **parts), *self._links(*sides, last=last))

    def _links(self, *sides: n.Term, last: Any = None) -> list[Claim]:
        first, *rest = dict.fromkeys(with_sizes(side, self.sizes) for side in sides)
        shown = [first, *filter(self._is_shown, rest)]
        if rest and not self._is_shown(rest[-1]):
            if symbols(rest[-1]):
                shown.append(rest[-1])
            else:
                last = self.value(rest[-1])
        elif last is not None and not (_is_rational(last) and has_fraction(self.term(last))):
            last = None
        claims = [Claim(left, "=", right) for left, right in pairwise(shown)]
        is_rounded = last is not None and _is_rational(last)
        return [*claims, self._rounding(shown[-1], last)] if is_rounded else claims

    def state(self, *terms: n.Term) -> None:
        """Show the numbers of the symbols in the terms, as far as they fit on a page."""
        used = self.board.context.reached(terms)
        context = self.board.context
        missing = [
            s for s in used if s not in context.definitions and not shape_of(s, context).is_scalar
        ]
        if missing:
            names = plain(listed([bare(symbol) for symbol in missing]))
            raise SymridgeError(
                f"The table gives X and y. Give {names} a value too, with --set NAME=VALUE."
            )
        small = [
            s
            for s in self.numbers
            if s in used and (s not in self.values or self.values[s].rows <= SHOWN_ROWS)
        ]
        if small:
            self.board.define(
                say("Define the numbers of this example."), *((s, self.numbers[s]) for s in small)
            )

    def set_up(self, minimum: Minimum) -> tuple[Any, Any]:
        """Work out the system's matrix and right-hand side."""
        system, best = minimum.system, minimum.point
        a, b = system.square, system.b
        if not (system.shape.is_column or system.shape.is_scalar):
            raise SymridgeError("A table is worked through for an unknown that is a column.")
        self.state(a, b, *(substitute(t, {best: b}) for t in minimum.eliminated.values()))
        self.require(*self._assumed)
        chains = (p.chain for p in (*system.matrix, *system.vector) if len(p.chain) > 1)
        data = list(dict.fromkeys(system.moves.term(Product(chain=c)) for c in chains))
        products = [link for t in data for link in self._links(t, self.term(self.value(t)))]
        self.board.follows(say("Multiply out {products}.", products=listed(data)), *products)
        matrix, vector = self.matrix(a), self.matrix(b)
        if matrix.free_symbols and matrix.rows > INVERTED_SIZE:
            raise LimitError(
                f"With more than {INVERTED_SIZE} coefficients, a worked example needs a number for "
                "each scalar."
            )
        for whole, value, what in (a, matrix, "matrix"), (b, vector, "right-hand side"):
            if whole not in data and not isinstance(whole, n.Symbol):
                most = _ADDED_SIZE if self._abridged else INVERTED_SIZE
                parts = [add(*map(self._signed, summands(whole)))] * (value.rows <= most)
                verb = "Add up the terms of" if isinstance(whole, n.Add) else "Work out"
                self.chain(f"{verb} the {what}.", whole, *parts, self.term(value))
        return matrix, vector

    def solve(self, minimum: Minimum) -> Any:
        """Work the system through. Returns its solution, or None if its matrix is singular."""
        system, best = minimum.system, minimum.point
        a, b = system.square, system.b
        matrix, vector = self.set_up(minimum)
        if (inverse := self.invert(a, matrix)) is None:
            return None
        self._require_conditions(system.a)
        solution = _solved(matrix, vector)
        self.board.name(best, with_sizes(system.solution, self.sizes))
        self._entries[best] = solution if len(solution) > 1 else solution[0]
        scaled = self.over_denominator(solution)
        steps = [scaled] if solution.free_symbols else [scaled, self.term(solution)]
        if matrix.rows == 1:
            top, bottom = self.term(vector), self.term(matrix)
            is_negative = isinstance(top, n.Negate)
            quotient = (
                negate(n.Divide(negate(top), bottom)) if is_negative else n.Divide(top, bottom)
            )
            self.chain(
                "Divide by the coefficient.", best, quotient, self.term(solution), last=solution
            )
        elif isinstance(inverse, n.Inverse):
            self.chain("Solve the equations by elimination.", best, scaled, last=solution)
        else:
            reason = "Multiply the inverse by the right-hand side."
            self.chain(reason, best, multiply(inverse, self.term(vector)), *steps, last=solution)
        *scale, column = factors(scaled)
        back = [multiply(*scale, self.term(matrix), column)] * (not isinstance(inverse, n.Inverse))
        reason = "Substitute back: the equations are satisfied exactly."
        self.chain(reason, multiply(a, best), *back, self.term(vector), b)
        for other, term in minimum.eliminated.items():
            self.board.name(other, with_sizes(term, self.sizes))
            value = self.value(term)
            self.chain(
                "Now work out {other}.", other, term, self.term(value), last=value, other=other
            )
        return solution

    def _require_conditions(self, inverted: n.Term) -> None:
        """Where a factor was cancelled, the solution needs only that the objective be convex."""
        for fact in self.board.conditions:
            is_definite = isinstance(fact, Has) and fact.property == Property.POSITIVE_DEFINITE
            if (
                isinstance(fact, Has)
                and is_definite
                and fact.term != inverted
                and self._is_false(fact)
            ):
                self.require(Has(fact.term, Property.POSITIVE_SEMIDEFINITE))
                text = "Here {a} is singular, so the minimiser below is one of many."
                self.board.write(say(text, a=fact.term))
            else:
                self.require(fact)

    def _signed(self, term: n.Term) -> n.Term:
        if isinstance(term, n.Negate):
            return negate(self._signed(term.term))
        return self.term(self.value(term))

    def invert(self, a: n.Term, matrix: Any) -> n.Term | None:
        """The inverse in numbers, or by name if it is too large to show. None if there is none."""
        if matrix.rows == 1:
            return None if matrix[0] == 0 else n.Inverse(a)
        exact = DomainMatrix.from_Matrix(matrix)
        determinant, name = exact.domain.to_sympy(exact.det()), n.Apply("det", (a,))
        worked = [self.term(determinant)]
        if matrix.shape == (2, 2):
            (p, q), (r, s) = ([self.term(entry) for entry in row] for row in matrix.tolist())
            worked.insert(0, subtract(n.Dot(p, s), n.Dot(q, r)))
        if determinant == 0:
            self.chain("The determinant is zero, so the matrix has no inverse.", name, *worked)
            return None
        reason = "The determinant is not zero, so the matrix has an inverse."
        if determinant.free_symbols:
            reason = "The matrix has an inverse wherever its determinant is not zero."
        self.chain(reason, name, *worked)
        if matrix.rows > (INVERTED_SYMBOLIC_SIZE if matrix.free_symbols else INVERTED_SIZE):
            return n.Inverse(a)
        adjugate = _cancelled(exact.adjugate().to_Matrix())
        inverse = multiply(n.Divide(UNITY, self.term(determinant)), self.term(adjugate))
        reason = "The inverse is the adjugate over the determinant."
        if any(has_fraction(self.term(part)) for part in (adjugate, determinant)):
            inverse = self.over_denominator(_cancelled(adjugate / determinant))
            reason = "The inverse is the adjugate over the determinant, here cleared of fractions."
        if self._abridged and not (is_legible(inverse) and _is_narrow(factors(inverse)[-1])):
            return n.Inverse(a)
        self.chain(reason, n.Inverse(a), self.term(adjugate) if determinant == 1 else inverse)
        return inverse if determinant != 1 else self.term(adjugate)


def _is_narrow(matrix: n.Term) -> bool:
    columns = zip(*matrix.rows, strict=True) if isinstance(matrix, n.Matrix) else ()
    return sum(max(len(to_unicode(e)) for e in column) for column in columns) <= _WIDEST_INVERSE


def _entries(value: Any) -> list[Any]:
    if not value.is_Matrix:
        return [value]
    return value.flat() if isinstance(value, sympy.MatrixBase) else list(value)


def _is_rational(value: Any) -> bool:
    return all(entry.is_Rational for entry in _entries(value))


def _rounded(value: Any) -> str:
    return short_decimal(fmpq(value.p, value.q))


def _denominator(entries: list[Any]) -> Any:
    if all(entry.is_Rational for entry in entries):
        return sympy.Integer(lcm(*(entry.q for entry in entries)))
    return sympy.lcm([*{sympy.fraction(sympy.together(entry))[1] for entry in entries}])


def _cancelled(value: Any) -> Any:
    if _is_rational(value):
        return value
    return value.applyfunc(_cancelled) if value.is_Matrix else sympy.cancel(value)


def _solved(matrix: Any, vector: Any) -> Any:
    left, right = DomainMatrix.from_Matrix(matrix).unify(DomainMatrix.from_Matrix(vector))
    numerators, denominator = left.solve_den(right)
    quotient = numerators.to_field() / left.domain.get_field().convert(denominator, left.domain)
    return _cancelled(quotient.to_Matrix()).as_immutable()
