"""Fitting shapes to entries, sums, blocks, derivatives, calls and operators."""

from dataclasses import dataclass, field, replace
from functools import reduce

from symridge.errors import ShapeError, UnsupportedError
from symridge.inference import habits
from symridge.inference.densities import gaussian
from symridge.inference.families import placed
from symridge.inference.resolver import free_indices, member_of
from symridge.inference.shaper import Fitted, Shaper, size_in
from symridge.notation.unicode import to_unicode
from symridge.terms import nodes as n
from symridge.terms.build import UNITY, ZERO
from symridge.terms.meaning import derivative_shape
from symridge.terms.sizes import ONE, SCALAR, Shape, Size


@dataclass
class Constructs(Shaper):
    ranges: dict[n.Symbol, n.Symbol] = field(default_factory=dict)
    """For each index letter in scope, the symbol that stands for this use of it."""
    index_sizes: dict[n.Symbol, Size] = field(default_factory=dict)

    def construct(self, term: n.Term) -> Fitted:
        match term:
            case n.Norm():
                return self.norm(term, squared=False), SCALAR
            case n.Inner(left, right):
                (left, right), _ = self.alike((left, right), "paired with")
                return replace(term, left=left, right=right), SCALAR
            case n.Bars(inner):
                inner, shape = self.fit(inner)
                if shape.is_matrix:
                    return n.Apply(
                        "det", (self.square(term.term, "has no determinant")[0],)
                    ), SCALAR
                return (n.Bars(inner) if shape.is_scalar else n.Norm(inner)), SCALAR
            case n.Entry():
                return self._entry(term)
            case n.IndexSum():
                return self._index_sum(term)
            case n.Matrix():
                return self._matrix(term)
            case n.Derivative():
                return self._derivative(term)
            case n.Apply():
                return self._apply(term)
            case n.Call():
                return self._call(term)
            case n.At(body, variable, point) | n.Limit(body, variable, point):
                (variable, point), _ = self.alike((variable, point), "set to")
                body, shape = self.fit(body)
                if isinstance(term, n.At):
                    return n.At(body, variable, point, span=term.span), shape
                return replace(term, body=body, target=point), shape
            case n.Optimum(kind, (n.Symbol() as variable,), body):
                shape = self.fit(variable)[1] if kind.startswith("arg") else SCALAR
                return replace(term, body=self.scalar(body)), shape
            case n.Listing(items) if not any(isinstance(item, n.Dots) for item in items):
                with self.unless_read_otherwise():
                    entries = tuple(map(self.scalar, items))
                return n.Matrix(tuple(zip(entries)), span=term.span), Shape(
                    Size.of(len(items)), ONE
                )
            case n.Dots():
                raise UnsupportedError("symridge does not fill in this ellipsis", term.span)
        return super().construct(term)

    def _index(self, letter: n.Symbol) -> n.Symbol:
        if letter not in self.ranges:
            size = self.sizes.fresh()
            self.ranges[letter] = replace(letter, sup=str(size))
            self.index_sizes[self.ranges[letter]] = size
        return self.ranges[letter]

    def _position(self, index: n.Term | None, size: Size, place: n.Term) -> n.Term | None:
        if not isinstance(index, n.Symbol):
            return index and self.scalar(index)
        index = self._index(index)
        if not self.sizes.unify(self.index_sizes[index], size):
            message = f"the index {index.name} does not run over the whole of {to_unicode(place)}"
            raise UnsupportedError(message, place.span)
        return index

    def _entry(self, term: n.Entry) -> Fitted:
        entry, kind = term, None
        if isinstance(family := term.term, n.Symbol):
            kind = self.kind_of(member_of(family)) if len(term.indices) == 1 else "scalar"
            entry, _ = placed(family, term.indices, kind, self.lexicon)
        whole, shape = self.fit(entry.term)
        indices = entry.indices
        if (
            shape.is_matrix
            and len(indices) == 1
            and isinstance(digits := indices[0], n.Number)
            and len(digits.text) == 2
        ):
            indices = tuple(map(n.Number, digits.text))
        if shape.is_row and len(indices) == 1:
            whole, shape = n.Transpose(whole), shape.transposed
        if shape.is_matrix and len(indices) == 1 and kind is None:
            indices = (indices[0], None)
        if shape.is_scalar or shape.is_matrix != (len(indices) == 2):
            with self.unless_read_otherwise():
                self.clash(term, (entry.term, shape), "has no such entry")
        positions = tuple(
            self._position(i, size, whole) for i, size in zip(indices, shape, strict=False)
        )
        length = next((size for i, size in zip(positions, shape, strict=False) if i is None), ONE)
        fitted, result = n.Entry(whole, positions, span=term.span), Shape(length, ONE)
        if kind == "row" or (len(term.indices) == 2 and term.indices[1] is None):
            return n.Transpose(fitted), result.transposed
        return fitted, result

    def _index_sum(self, term: n.IndexSum) -> Fitted:
        assert term.index is not None
        outer = self.ranges.pop(term.index, None)
        index, lower, upper = self._index(term.index), term.lower or UNITY, term.upper
        subscript = term.index in free_indices(term.body)
        end = upper and size_in(to_unicode(upper).replace(" ", "").replace("−", "-"))
        if upper and end is None:
            raise UnsupportedError("symridge cannot read this sum's upper bound", upper.span)
        if end and subscript and lower == ZERO:
            lower, end = UNITY, end + ONE
        if end:
            self.sizes.unify(self.index_sizes[index], end)
        if lower != UNITY and not isinstance(lower, n.Number):
            raise UnsupportedError("symridge cannot read this sum's lower bound", lower.span)
        body, shape = (
            self.square(term.body, "has no product") if term.product else self.fit(term.body)
        )
        del self.ranges[term.index]
        self.ranges.update({term.index: outer} if outer else {})
        skipped = self._position(term.skipped, self.index_sizes[index], term)
        # The upper bound is filled in from the index's size, once that is known.
        return replace(
            term, body=body, index=index, lower=lower, upper=None, skipped=skipped
        ), shape

    def _symbol(self, symbol: n.Symbol) -> Fitted:
        return (self.ranges[symbol], SCALAR) if symbol in self.ranges else super()._symbol(symbol)

    def _matrix(self, term: n.Matrix, stackable: bool = False) -> Fitted:
        if len({len(row) for row in term.rows}) > 1:
            raise ShapeError("the rows of this matrix have different lengths", term.span)
        blank = (ZERO, n.Symbol("0"))
        grid = [[None if cell in blank else self.fit(cell) for cell in row] for row in term.rows]
        blocks = any(cell and not cell[1].is_scalar for row in grid for cell in row)
        heights = [self._common(row, 0, blocks, term) for row in grid]
        widths = [self._common(list(column), 1, blocks, term) for column in zip(*grid, strict=True)]
        rows = tuple(
            tuple(
                cell[0] if cell else n.Zero(Shape(h, w)) if blocks else ZERO
                for cell, w in zip(row, widths, strict=True)
            )
            for row, h in zip(grid, heights, strict=True)
        )
        shape = Shape(self.sizes.partitioned(heights), self.sizes.partitioned(widths))
        if stackable:  # (0.5, 0.4) is a column.
            return n.Matrix(tuple(zip(*rows, strict=True)), span=term.span), shape.transposed
        return replace(term, rows=rows), shape

    def _common(self, cells: list[Fitted | None], axis: int, blocks: bool, place: n.Term) -> Size:
        if not any(cells):
            return self.sizes.fresh(of_zero_block=True) if blocks else ONE
        first, *others = filter(None, cells)
        for other in others:
            if not self.sizes.unify(first[1][axis], other[1][axis]):
                self.clash(place, first, "does not line up with", other)
        return first[1][axis]

    def _derivative(self, term: n.Derivative) -> Fitted:
        body, shape = self.fit(term.body)
        written = [variable for variable in term.variables if variable is not None]
        fitted = [self.fit(v.term if isinstance(v, n.Transpose) else v) for v in written]
        if any(not isinstance(variable, n.Symbol | n.Entry) for variable, _ in fitted):
            raise UnsupportedError("symridge differentiates by a symbol or an entry", term.span)
        result = reduce(derivative_shape, (variable for _, variable in fitted), shape)
        gradient_is_row, jacobian_is_turned = self.layout.value
        if len(fitted) == 1 and not fitted[0][1].is_scalar and shape.is_scalar:
            flipped = isinstance(written[0], n.Transpose) or (
                gradient_is_row and not result.is_matrix
            )
        elif result.is_matrix and not fitted[-1][1].is_scalar:
            flipped = jacobian_is_turned
        else:
            flipped = gradient_is_row and result.is_column and len(fitted) > 1
        variables = tuple(variable for variable, _ in fitted)
        derivative = replace(term, body=body, variables=variables, flipped=flipped)
        return derivative, result.transposed if flipped else result

    def _call(self, term: n.Call) -> Fitted:
        arguments: list[n.Term] = []
        if term.function.sub.endswith(habits.MEMBER):
            size = self.shape_of(replace(term.function, sup="range")).rows
            arguments += filter(None, (self._position(i, size, term) for i in term.arguments))
        parameters = self.lexicon.functions.get(term.function, ())
        for place, argument in enumerate(term.arguments[len(arguments) :]):
            renamed = isinstance(argument, n.Symbol) and argument.name not in {
                p.name for p in parameters
            }
            if (
                len(parameters) != len(term.arguments)
                or renamed
                or self.lexicon.indices(parameters[place])
            ):
                arguments.append(self.fit(argument)[0])
            else:
                with self.unless_read_otherwise():
                    arguments.append(self.alike((parameters[place], argument), "put for")[0][1])
        return replace(term, arguments=tuple(arguments)), self.shape_of(term.function)

    def _apply(self, term: n.Apply) -> Fitted:
        operator, written = term.operator, term.arguments
        if operator in ("tr", "det") and len(written) == 1:
            matrix, shape = self.square(
                written[0], f"has no {'trace' if operator == 'tr' else 'determinant'}"
            )
            self.strain += shape.is_scalar and isinstance(matrix, n.Symbol)
            return replace(term, arguments=(matrix,)), SCALAR
        if operator == "Normal" and len(written) == 3:
            (point, mean), shape = self.alike(written[:2], "compared with")
            pair = n.Identity(shape.rows) if shape.is_column else UNITY, written[2]
            return gaussian(
                point, mean, self.alike(pair, "compared with")[0][1], shape.rows
            ), SCALAR
        if operator in ("hadamard", "max", "min"):
            arguments, shape = self.alike(written, "combined with")
            return replace(term, arguments=tuple(arguments)), shape
        if operator == "diag":
            return self._diagonal(term)
        fitted = [self.fit(argument) for argument in written]
        result, shape = replace(term, arguments=tuple(t for t, _ in fitted)), fitted[0][1]
        if operator in ("Var", "Cov") and not any(s.columns != ONE for _, s in fitted):
            return result, Shape(shape.rows, fitted[-1][1].rows)
        if operator in ("Var", "Cov", "Normal") or len(fitted) > 1:
            return super().construct(term)
        if operator in ("E", "pinv", "rank"):
            return result, {"E": shape, "pinv": shape.transposed, "rank": SCALAR}[operator]
        self.strain += 3 * (not shape.is_scalar)
        return result, shape

    def _diagonal(self, term: n.Apply) -> Fitted:
        if len(term.arguments) > 1:
            column, shape = self._matrix(n.Matrix((term.arguments,)), stackable=True)
        elif len(indices := free_indices(term.arguments[0])) == 1:
            return self._diagonal_of(term.arguments[0], indices[0])
        else:
            column, shape = self.fit(term.arguments[0])
        if shape.is_scalar or shape.is_row:
            return super().construct(term)
        return replace(term, arguments=(column,)), Shape(
            shape.rows, shape.rows if shape.is_column else ONE
        )

    def _diagonal_of(self, entry: n.Term, letter: n.Symbol) -> Fitted:
        """diag(f(dⱼ)) is Σⱼ f(dⱼ) eⱼeⱼᵀ."""
        size = self.sizes.fresh()
        axis = n.Entry(n.Identity(size), (None, letter))
        return self._index_sum(n.IndexSum(n.Multiply((entry, axis, n.Transpose(axis))), letter))
