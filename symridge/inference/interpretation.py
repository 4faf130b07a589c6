"""The shapes of all the symbols in a text, and with them the meaning of each of its terms."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain, count

from symridge.errors import ShapeError, SymridgeError
from symridge.inference import habits
from symridge.inference.constructs import Constructs
from symridge.inference.kinds import Kinds, Usage
from symridge.inference.lexicon import Lexicon
from symridge.inference.resolver import Resolver
from symridge.inference.shaper import ABUSE, Layout
from symridge.inference.statements import Count, Decomposition, Kind, Shaped, Statement
from symridge.inference.unifier import Unifier, is_open
from symridge.terms import nodes as n
from symridge.terms.build import factors
from symridge.terms.claims import Has, Property
from symridge.terms.context import size_name, size_term
from symridge.terms.sizes import ONE, Shape, Size
from symridge.terms.tree import map_children, symbols, walk

_SQUARE = {
    Property.SYMMETRIC,
    Property.POSITIVE_DEFINITE,
    Property.POSITIVE_SEMIDEFINITE,
    Property.INVERTIBLE,
    Property.ORTHOGONAL,
    Property.IDEMPOTENT,
    Property.DIAGONAL,
}
_COUNTS = {n.Symbol(name) for name in habits.OBSERVATION_COUNTS + habits.FEATURE_COUNTS}
_OBLONG = {
    Property.ORTHONORMAL_COLUMNS,
    Property.ORTHONORMAL_ROWS,
    Property.FULL_COLUMN_RANK,
    Property.FULL_ROW_RANK,
}


@dataclass(frozen=True)
class Meaning:
    terms: tuple[n.Term, ...]
    shape: Shape
    abuses: tuple[str, ...]
    sizes: Mapping[str, int]
    """The named sizes that explicit matrices fix, for these terms only."""


class Interpretation:
    """Declarations bind; usage and habit settle the rest, with sizes equal only where needed.

    With `wary`, the design matrix is never made square to make a line fit.
    """

    def __init__(
        self,
        lexicon: Lexicon,
        usages: Sequence[Usage],
        statements: Sequence[Statement],
        *,
        wary: bool = True,
    ) -> None:
        self.lexicon, self.resolve = lexicon, Resolver(lexicon)
        self._statements = [s for s in statements if isinstance(s, Has | Count | Decomposition)]
        self._wary = wary
        self._mentioned: list[str] = []
        self.indices: dict[n.Symbol, Size] = {}
        self.shapes: dict[n.Symbol, Shape] = {}
        self._declared = _declarations(statements)
        resolved = []
        for usage in usages:
            with suppress(SymridgeError):
                terms = tuple(filter(can_fit, map(self.resolve, usage.terms)))
                whole = len(terms) == len(usage.terms)
                resolved += [replace(usage, terms=terms)] if whole else [Usage((t,)) for t in terms]
        self._is_identity = any(usage.terms == (lexicon.design, n.Symbol("I")) for usage in usages)
        self.kinds = Kinds(lexicon, resolved, statements)
        if self._fit(resolved):
            self.kinds.improve(self._cost_alone)  # Its trials leave sizes behind, so fit again.
            self._fit_best(resolved)
        if wary:
            self._tie_to_design()
        self._name_sizes()

    def _fit(self, usages: Sequence[Usage], usual: bool = False) -> float:
        """Go through the usages from the start. If `usual`, y and θ first get the sizes of X."""
        self._start()
        if usual:
            self._tie_to_design()
        return sum(map(self._cost, usages))

    def _tie_to_design(self) -> None:
        """Give y the rows of X, and θ and θ̂ its columns, unless their sizes are settled."""
        lexicon, design = self.lexicon, self.lexicon.design
        if design is None or not self._shape(design).is_matrix:
            return
        letters = habits.RESPONSES[:2], habits.UNKNOWNS[:4]
        for names, size in zip(letters, self._shape(design), strict=True):
            for symbol in lexicon.symbols:
                plain = symbol.accent in ("", "hat") and not symbol.sub.isdigit()
                whole = symbol.name in names and plain and not lexicon.indices(symbol)
                if whole and self.kinds[symbol] == "column":
                    self.sizes.unify(self._shape(symbol).rows, size)

    def _fit_best(self, usages: Sequence[Usage]) -> None:
        """A slip that comes early would fix sizes, and put the blame on the lines after it."""
        if not (as_written := self._fit(usages)) or len(usages) < 2:
            return
        if as_written < self._fit(usages, usual=True):
            self._fit(usages)

    def _start(self) -> None:
        """Begin again from what is declared."""
        self.sizes, self.shapes = Unifier(), {}
        unify, design = self.sizes.unify, self.lexicon.design
        said = self._declared.get(design) if design else None
        is_sized = said and (said.square or (said.rows and said.columns))
        oblong = [design] if design and not is_sized and not self._is_identity else []
        rectangular = {
            middle
            for s in self._statements
            if isinstance(s, Decomposition) and s.kind == "full svd"
            for middle in factors(s.factors)[1:2]
        }
        for statement in self._statements:
            match statement:
                case Has(n.Symbol() as symbol, wanted) if wanted in _SQUARE:
                    if not (wanted == Property.DIAGONAL and symbol in rectangular):
                        unify(*self._shape(symbol))
                case Has(n.Symbol() as symbol, wanted) if wanted in _OBLONG:
                    oblong.append(symbol)
                case Count(size, of) if design:
                    unify(self._shape(design)[of == "features"], size)
        shapes = (self.sizes.shape(self._shape(symbol)) for symbol in oblong if self._wary)
        self.sizes.apart = [shape for shape in shapes if shape.is_matrix and not shape.is_square]

    def _shape(self, symbol: n.Symbol) -> Shape:
        if symbol not in self.shapes:
            kind: Kind = "column" if symbol.sup == "range" else self.kinds[symbol]
            said = self._declared.get(symbol) or Shaped(symbol, kind)
            rows, columns = (size or self.sizes.fresh() for size in (said.rows, said.columns))
            self.shapes[replace(symbol, brackets="")] = Shape(
                rows if kind in ("column", "matrix") else ONE,
                (rows if said.square else columns) if kind in ("row", "matrix") else ONE,
            )
        return self.shapes[symbol]

    def _shaper(self, layout: Layout, terms: Sequence[n.Term]) -> Constructs:
        self.sizes.by_example = any(
            isinstance(t, n.Matrix | n.Listing) for term in terms for t in walk(term)
        )
        match terms:
            case (n.Symbol() as design, n.Matrix()) if design == self.lexicon.design:
                columns = self.sizes.size(self._shape(design).columns).names
                self.sizes.may_be_one = [name for name in columns if not is_open(name)]
            case _:
                self.sizes.may_be_one = ()
        return Constructs(self.lexicon, self.sizes, self.kinds.__getitem__, self._shape, layout)

    def _cost(self, usage: Usage) -> float:
        """How badly a usage fits. One that fits leaves its equations between sizes behind."""
        cost = habits.MISFIT
        for layout in layouts(usage.terms):
            shaper, kept = self._shaper(layout, usage.terms), len(self.sizes.bound)
            try:
                shape = shaper.alike(usage.terms, "equal to")[1]
                if self.sizes.by_example and self.sizes.numbers(kept):
                    self.sizes.undo(kept)
                if shape.is_scalar or not usage.scalar:
                    return shaper.strain + ABUSE * len(shaper.abuses) * (not usage.lenient)
            except ShapeError:
                pass
            except SymridgeError:
                cost = habits.MISFIT / 2
            self.sizes.undo(kept)
        if len(usage.terms) == 1:
            return cost * usage.weight
        return cost * usage.weight + sum(self._cost(Usage((term,))) for term in usage.terms) / 2

    def _cost_alone(self, usage: Usage) -> float:
        self._start()
        return self._cost(usage)

    def _name_sizes(self) -> None:
        """Give each open size a name: n and p where they are usual, and otherwise a free letter."""
        lexicon = self.lexicon
        if (symbol := lexicon.design) is not None:
            self._shape(symbol)
        shapes = {symbol: self.sizes.shape(shape) for symbol, shape in self.shapes.items()}
        named = {name for shape in shapes.values() for size in shape for name in size.names}
        letters = {size_name(s) for s in lexicon.symbols if s not in lexicon.functions}
        scalars = {size_name(s) for s in lexicon.symbols if s in shapes and shapes[s].is_scalar}
        scalars -= set(map(size_name, (*lexicon.varying, *lexicon.functions)))
        self._taken = named | letters | lexicon.index_letters
        design = shapes.get(lexicon.design or n.Symbol("X"))
        data = (shape for s, shape in shapes.items() if s.name in habits.RESPONSES + habits.NOISES)
        unknown = (shape for s, shape in shapes.items() if s.name in habits.UNKNOWNS[:4])
        tall = next(
            (shape.rows for shape in chain(filter(None, [design]), data) if shape.rows != ONE), None
        )
        wide = design.columns if design else next((shape.rows for shape in unknown), None)
        only = [size for shape in shapes.values() for size in shape if size != ONE]
        tall = tall or (only[0] if only and only[0] != wide else None)
        for size, usual in (tall, habits.OBSERVATION_COUNTS), (wide, habits.FEATURE_COUNTS):
            in_use = [name for name in usual if name in scalars - named and name != "d"]
            spare = [name for name in usual if name not in self._taken]
            if size and len(size.names) == 1 and (names := in_use + spare):
                name = self.sizes.size(size).names[0]
                if is_open(name) and self.sizes.unify(Size.of(name), Size.of(names[0])):
                    self._taken.add(names[0])
        for symbol in shapes:
            self.shapes[symbol] = Shape(*map(self._closed, shapes[symbol]))

    def _spare_names(self) -> Iterator[str]:
        """In 1ᵀ1 = n, a size that nothing else fixes is the count that the line mentions."""
        while self._mentioned:
            yield self._mentioned.pop(0)
        names = chain("npmkqrdl", (f"k_{number}" for number in count(1)))
        yield from (name for name in names if name not in self._taken)

    def _closed(self, size: Size) -> Size:
        for name in self.sizes.size(size).names:
            if is_open(name) and name not in self.sizes.bound:
                self.sizes.bound[name] = Size.of(spare := next(self._spare_names()))
                self._taken.add(spare)
        return self.sizes.size(size)

    def meaning(
        self,
        *terms: n.Term,
        layout: Layout = Layout.STANDARD,
        sizes: Mapping[str, int] | None = None,
    ) -> Meaning:
        """Terms as the reader made them, which must have one shape, with everything settled.

        `sizes` are the numbers that a worked example has put for some sizes.
        """
        resolved = tuple(map(self.resolve, terms))
        shaper, kept, known = (
            self._shaper(layout, resolved),
            len(self.sizes.bound),
            len(self.shapes),
        )
        taken, shaper.named, shaper.is_trial = set(self._taken), self._closed, False
        self._mentioned = [
            s.name
            for s in symbols(*resolved)
            if s in _COUNTS
            and s.name != "d"
            and s not in self.lexicon.varying
            and s not in self.lexicon.functions
        ]
        self.sizes.bound.update((name, Size.of(number)) for name, number in (sizes or {}).items())
        if self.sizes.has_size_one:
            shaper.shape_of = lambda symbol: self.sizes.shape(self._shape(symbol))
        try:
            fitted, shape = shaper.alike(resolved, "equal to")
            indices = {i: self._index(i, size) for i, size in shaper.index_sizes.items()}
            finished = tuple(self._finished(term, indices) for term in fitted)
            numbers = {k: size for k, size in self.sizes.numbers(kept).items() if not is_open(k)}
            abuses = tuple(dict.fromkeys(shaper.abuses))
            return Meaning(finished, Shape(*map(self._closed, shape)), abuses, numbers)
        finally:
            for symbol in list(self.shapes)[known:]:
                self.shapes[symbol] = Shape(*map(self._closed, self.shapes[symbol]))
            self.sizes.undo(kept)
            self._taken = taken if len(self.shapes) == known else self._taken

    def _index(self, index: n.Symbol, size: Size) -> n.Symbol:
        """One symbol for each pair of a letter and a size."""
        size = self._closed(size)
        symbol = n.Symbol(index.name)
        if symbol in self.shapes or self.indices.setdefault(symbol, size) != size:
            symbol = replace(symbol, sup=str(size))
        self.indices[symbol] = size
        return symbol

    def _finished(self, term: n.Term, indices: dict[n.Symbol, n.Symbol]) -> n.Term:
        match term:
            case n.Symbol():
                return indices.get(term, term)
            case n.Identity(size):
                return replace(term, size=self._closed(size))
            case n.Zero(shape) | n.Ones(shape):
                return replace(term, shape=Shape(*map(self._closed, shape)))
            case n.IndexSum(index=n.Symbol() as index):
                term = replace(term, upper=size_term(self.indices[indices[index]]))
        return map_children(term, lambda child: self._finished(child, indices))


def _declarations(statements: Sequence[Statement]) -> dict[n.Symbol, Shaped]:
    """The first of each symbol, with the sizes that it leaves to a later one of the same kind."""
    found: dict[n.Symbol, Shaped] = {}
    for said in statements:
        if isinstance(said, Shaped):
            first = found.setdefault(said.symbol, said)
            if first.kind == said.kind and not (first.rows or first.columns or first.square):
                found[said.symbol] = said
    return found


def can_fit(term: n.Term) -> bool:
    """Whether some choice of kinds could give the term a shape."""
    return not any(isinstance(t, n.Dots | n.Words | n.Space | n.Conditional) for t in walk(term))


def layouts(terms: Sequence[n.Term]) -> Sequence[Layout]:
    """The layouts that can make a difference to the terms."""
    if any(isinstance(node, n.Derivative) for term in terms for node in walk(term)):
        return list(Layout)
    return [Layout.STANDARD]
