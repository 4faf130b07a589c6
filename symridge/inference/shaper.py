"""Fitting shapes to a term, given the kind of each symbol. This settles the rest of its meaning:
the size of each I, 0 and 1, what a dot or a pair of bars is, and the sense of an evident abuse."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field, replace
from enum import Enum
from typing import NoReturn

from symridge.errors import ShapeError, UnsupportedError
from symridge.inference import habits
from symridge.inference.lexicon import Lexicon
from symridge.inference.statements import Kind
from symridge.inference.unifier import Unifier
from symridge.notation.unicode import to_unicode
from symridge.terms import nodes as n
from symridge.terms.build import TWO, UNITY, ZERO, multiply, negate
from symridge.terms.meaning import product_shape
from symridge.terms.sizes import ONE, SCALAR, Shape, Size
from symridge.terms.tree import symbols, walk

type Fitted = tuple[n.Term, Shape]

ABUSE = 3.2
"""The cost of reading an abuse of notation, beside the costs in `habits`."""


class Layout(Enum):
    """Whether a gradient is a row, and whether a Jacobian has one column for each output."""

    STANDARD = False, False
    DENOMINATOR = False, True
    NUMERATOR = True, False


def size_in(label: str) -> Size | None:
    """The size in a subscript: p, 3, p+1, n+p."""
    if not re.fullmatch(r"(\\?[A-Za-z]+|\d+)([+-]\d+|\+[A-Za-z])*", label):
        return None
    parts = re.findall(r"-?\d+|\\?[A-Za-z]+", label)
    return sum((Size.of(int(p) if p[-1].isdigit() else p) for p in parts), Size())


@dataclass
class Shaper:
    """The algebraic core. `Constructs` adds sums, entries, derivatives and operators."""

    lexicon: Lexicon
    sizes: Unifier
    kind_of: Callable[[n.Symbol], Kind]
    shape_of: Callable[[n.Symbol], Shape]
    layout: Layout = Layout.STANDARD
    named: Callable[[Size], Size] = field(default=lambda size: size)
    """How a size is to be called in a message."""
    is_trial: bool = True
    """Whether only the cost of the fit is wanted, so that no message need be worded."""
    abuses: list[str] = field(default_factory=list)
    strain: float = 0
    """How unusual the reading is, apart from its abuses."""

    def fit(self, term: n.Term) -> Fitted:
        match term:
            case n.Symbol():
                return self._symbol(term)
            case n.Number():
                return term, SCALAR
            case n.Multiply(factors):
                return self._product(term, factors)
            case n.Add():
                return self._sum(term)
            case n.Negate(inner):
                inner, shape = self.fit(inner)
                return replace(term, term=inner), shape
            case n.Transpose(n.Number("11")):  # Nobody transposes eleven.
                return self.fit(n.Multiply((UNITY, n.Transpose(UNITY)), span=term.span))
            case n.Transpose(inner):
                inner, shape = self._ones() if inner == UNITY else self.fit(inner)
                return replace(term, term=inner), shape.transposed
            case n.Inverse(inner):
                inner, shape = self.square(inner, "has no inverse")
                return replace(term, term=inner), shape
            case n.Root(inner):
                inner, shape = self.square(inner, "has no square root")
                return replace(term, term=inner), shape
            case n.Power():
                return self._power(term)
            case n.Divide():
                return self._quotient(term)
            case n.Dot(left, right):
                return self._dot(term, self.fit(left), self.fit(right))
            case n.Identity(size):
                return term, Shape(size, size)
            case n.Zero(shape) | n.Ones(shape):
                return term, shape
        return self.construct(term)

    def construct(self, term: n.Term) -> Fitted:
        raise UnsupportedError(f"symridge cannot give {to_unicode(term)} a value", term.span)

    def described(self, term: n.Term, shape: Shape) -> str:
        text = to_unicode(replace(term.term if isinstance(term, n.Negate) else term, brackets=""))
        size = Shape(*map(self.named, shape))
        return f"{text} ({'a scalar' if shape.is_scalar else size})"

    def clash(
        self, place: n.Term, first: Fitted, verb: str, second: Fitted | None = None
    ) -> NoReturn:
        if self.is_trial:
            raise ShapeError("the shapes do not fit", place.span)
        other = f" {self.described(*second)}" if second else ""
        raise ShapeError(f"{self.described(*first)} {verb}{other}", place.span)

    @contextmanager
    def unless_read_otherwise(self) -> Iterator[None]:
        """For notation with several senses, where a clash shows only that another one is meant."""
        try:
            yield
        except ShapeError as error:
            if self.is_trial:
                raise
            raise UnsupportedError(f"the notation is not understood: {error}", error.span) from None

    def square(self, term: n.Term, otherwise: str) -> Fitted:
        fitted, shape = self.fit(term)
        if not self.sizes.unify(*shape):
            self.clash(term, (term, shape), f"is not square, so it {otherwise}")
        return fitted, shape

    def scalar(self, term: n.Term) -> n.Term:
        fitted, shape = self.fit(term)
        if not shape.is_scalar:
            self.clash(term, (term, shape), "should be a scalar")
        return fitted

    def _ones(self) -> Fitted:
        shape = Shape(self.sizes.fresh(), ONE)
        return n.Ones(shape), shape

    def _symbol(self, symbol: n.Symbol) -> Fitted:
        role = self.lexicon.roles.get(symbol)
        if role not in ("ones", "identity") and (
            symbol.name not in "I01" or symbol.sup or symbol.accent or symbol.sub == "0"
        ):
            return symbol, self.shape_of(symbol)
        labels = [size_in(part) for part in re.split("[×,]|(?<=.)x(?=.)", symbol.sub) if part]
        if len(symbol.sub) == 2 and symbol.sub.isalpha():
            labels = [Size.of(letter) for letter in symbol.sub]
        written = [label for label in labels if label]
        rows = written[0] if written else self.lexicon.lengths.get(symbol) or self.sizes.fresh()
        unit_matrix = symbol.name == "1" and self.kind_of(n.Symbol("1")) == "matrix"
        if symbol.name == "I" or role == "identity" or unit_matrix:
            identity = n.Identity(rows, sized=bool(written), font=symbol.font, span=symbol.span)
            return (
                (UNITY, SCALAR)
                if self.sizes.has_size_one and not written
                else (identity, Shape(rows, rows))
            )
        shape = Shape(rows, written[1] if len(written) > 1 else ONE)
        return (n.Zero if symbol.name == "0" else n.Ones)(shape, span=symbol.span), shape

    def _sum(self, term: n.Add) -> Fitted:
        """In ∂/∂w a + b, the derivative reaches over b if nothing else fits."""
        first, *rest = term.terms
        try:
            parts, shape = self.alike(term.terms, "added to")
        except ShapeError:
            if (
                not isinstance(first, n.Derivative)
                or first.brackets
                or first.body.brackets
                or not all(self.fit(part)[1].is_scalar for part in rest)
            ):
                raise
            if isinstance(first.body, n.Symbol | n.Call):
                raise
            return self.fit(replace(first, body=n.Add((first.body, *rest))))
        return replace(term, terms=tuple(parts)), shape

    def _product(self, term: n.Term, written: Sequence[n.Term]) -> Fitted:
        fitted = [self.fit(factor) for factor in written]
        if written[-1] == UNITY and not fitted[-2][1].is_scalar:
            fitted[-1] = self._ones()
        for place, (factor, following) in enumerate(zip(written, fitted[1:], strict=False)):
            if isinstance(factor, n.Listing) and following[1].rows != ONE:  # (1, 2) v is a row.
                fitted[place] = n.Transpose(fitted[place][0]), fitted[place][1].transposed
            elif factor == UNITY and written[place + 1] == n.Transpose(UNITY):
                fitted[place] = self._ones()
        return self.chain(term, fitted)

    def chain(self, term: n.Term, fitted: Sequence[Fitted]) -> Fitted:
        """A row that follows no column opens a 1×1 run, which is bracketed: X vᵀw is X(vᵀw)."""
        runs: list[tuple[list[n.Term], Shape]] = [([], SCALAR)]
        for factor, shape in fitted:
            so_far = runs[-1][1]
            if shape.is_row and so_far.columns != ONE:
                runs.append(([factor], shape))
                continue
            if not (
                so_far.is_scalar or shape.is_scalar or self.sizes.unify(so_far.columns, shape.rows)
            ):
                self.clash(
                    term,
                    (multiply(*runs[-1][0]), so_far),
                    "cannot be multiplied by",
                    (factor, shape),
                )
            runs[-1] = [*runs[-1][0], factor], product_shape(so_far, shape)
            if len(runs) > 1 and runs[-1][1].is_scalar:
                run = n.Multiply(tuple(runs.pop()[0]))
                runs[-1][0].append(run)
        if len(runs) > 1:
            (left, left_shape), (right, right_shape) = runs[-2:]
            first, second = (multiply(*left), left_shape), (multiply(*right), right_shape)
            self.clash(term, first, "cannot be multiplied by", second)
        return n.Multiply(tuple(runs[0][0]), span=term.span, brackets=term.brackets), runs[0][1]

    def _dot(self, term: n.Term, left: Fitted, right: Fitted) -> Fitted:
        if left[1].is_column and right[1].is_column:
            left = n.Transpose(left[0]), left[1].transposed
        return self.chain(term, [left, right])

    def _power(self, term: n.Power) -> Fitted:
        exponent = self.scalar(term.exponent)
        if isinstance(term.base, n.Norm) and exponent == TWO:
            return replace(term, base=self.norm(term.base, squared=True)), SCALAR
        base, shape = self.fit(term.base)
        if exponent == TWO and (shape.is_column or shape.is_row):
            self.abuses.append(
                f"{to_unicode(term)} squares a vector, and is read as its squared norm"
            )
            return replace(term, base=n.Norm(replace(base, brackets=""))), SCALAR
        if not self.sizes.unify(*shape):
            with self.unless_read_otherwise() if symbols(exponent) else nullcontext():
                self.clash(term, (term.base, shape), "is not square, so it has no powers")
        return replace(term, base=base, exponent=exponent), shape

    def norm(self, term: n.Norm, squared: bool) -> n.Term:
        inner, shape = self.fit(term.term)
        kind = term.kind
        if kind == n.Symbol("F"):
            self.strain += 1.5 * (not shape.is_matrix)
        elif shape.is_matrix and squared and kind in (None, TWO):
            self.abuses.append(f"{to_unicode(term)} of a matrix is read as the Frobenius norm")
        elif shape.is_matrix or (isinstance(kind, n.Number) and kind not in (UNITY, TWO)):
            raise UnsupportedError(
                f"symridge does not evaluate the norm {to_unicode(term)}", term.span
            )
        elif kind is not None and kind not in (UNITY, TWO, n.Symbol(r"\infty")):
            kind, weight = self.square(kind, "cannot weight a norm")
            self.chain(term, [(kind, weight), (inner, shape)])
            self.strain += habits.MISFIT * weight.is_scalar
        self.strain += shape.is_scalar
        return replace(term, term=inner, kind=kind)

    def _quotient(self, term: n.Divide) -> Fitted:
        top, bottom = self.fit(term.numerator), self.fit(term.denominator)
        if bottom[1].is_scalar:
            return replace(term, numerator=top[0], denominator=bottom[0]), top[1]
        if not self.sizes.unify(*bottom[1]):
            self.clash(term, (term.denominator, bottom[1]), "cannot be divided by")
        self.abuses.append(f"{to_unicode(term)} divides by a matrix, and is read with its inverse")
        inverse = n.Inverse(bottom[0]), bottom[1]
        on_the_left = top[1].is_scalar or self.sizes.unify(bottom[1].columns, top[1].rows)
        return self.chain(term, [inverse, top] if on_the_left else [top, inverse])

    def alike(self, terms: Sequence[n.Term], verb: str) -> tuple[list[n.Term], Shape]:
        """Terms that must have one shape: the summands of a sum, or the sides of a relation."""
        fitted = [None if _is_plain_zero(term) else self.fit(term) for term in terms]
        sized = [(term, pair[1]) for term, pair in zip(terms, fitted, strict=True) if pair]
        lead = next(
            (pair for pair in sized if not pair[1].is_scalar), sized[0] if sized else (ZERO, SCALAR)
        )
        shape = lead[1]
        parts: list[n.Term] = []
        for term, pair in zip(terms, fitted, strict=True):
            if pair is None:
                parts.append(ZERO if shape.is_scalar else n.Zero(shape, span=term.span))
            elif self.sizes.unify_shapes(shape, pair[1]):
                parts.append(pair[0])
            elif pair[1].is_scalar and (filled := self._filled(pair[0], shape, verb)):
                parts.append(filled)
            else:
                self.clash(term, (term, pair[1]), f"cannot be {verb}", lead)
        return parts, shape

    def _filled(self, scalar: n.Term, shape: Shape, verb: str) -> n.Term | None:
        """The evident meaning of XᵀX + λ, and of y − Xw − b."""
        inside = symbols(scalar)
        if any(not self.shape_of(symbol).is_scalar for symbol in inside) or not all(
            isinstance(
                node, n.Symbol | n.Number | n.Negate | n.Multiply | n.Divide | n.Power | n.Inverse
            )
            for node in walk(scalar)
        ):
            return None
        filler: n.Term
        offsets = [
            s.name in habits.OFFSETS[:3] or s.sub == "0" or s.accent == "bar" for s in inside
        ]
        if shape.is_column and verb == "added to" and any(offsets):
            filler = n.Ones(shape)
        elif shape.is_matrix and self.sizes.unify(*shape):
            filler = n.Identity(shape.rows)
        else:
            return None
        unsigned = scalar.term if isinstance(scalar, n.Negate) else scalar
        meant = multiply(unsigned, filler)
        self.abuses.append(f"the scalar {to_unicode(unsigned)} is read as {to_unicode(meant)}")
        return negate(meant) if isinstance(scalar, n.Negate) else meant


def _is_plain_zero(term: n.Term) -> bool:
    """A zero that takes whatever shape is needed."""
    term = term.term if isinstance(term, n.Negate) else term
    return term == ZERO or (isinstance(term, n.Symbol) and term.name == "0")
