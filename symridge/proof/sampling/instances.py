"""Instances: a number for each size and a value for each symbol, such that every fact holds."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from time import thread_time

from flint import fmpq

from symridge.errors import LimitError, UndefinedError
from symridge.limits import MAX_INVERTED_ROWS, MAX_JUDGING_SECONDS, MAX_POWER_BITS
from symridge.numeric import values as v
from symridge.numeric.convert import fraction
from symridge.numeric.evaluator import Evaluator, Meter
from symridge.numeric.laws import is_moment, with_whole_laws
from symridge.numeric.truth import holds
from symridge.proof.sampling.equations import at_each_index, satisfy, unsummed
from symridge.proof.sampling.matrices import Source, draw
from symridge.terms import nodes as n
from symridge.terms.claims import Claim, Has, Moments, Property
from symridge.terms.context import Context, size_name, terms_of
from symridge.terms.meaning import INFINITY, PI, shape_of
from symridge.terms.sizes import SCALAR, Size
from symridge.terms.tree import symbols, walk


@dataclass(frozen=True)
class Instance:
    value: Evaluator
    solved: list[n.Symbol]
    sides: tuple[v.Plain, ...] = ()


def _magnitude(matrix: v.Plain) -> fmpq:
    """A power of two near the largest entry."""
    largest = max(abs(fraction(entry)) for entry in matrix.entries())
    return fmpq(2) ** (largest.numerator.bit_length() - largest.denominator.bit_length())


def _whole_terms(terms: list[n.Term], context: Context, involved: list[n.Symbol]) -> list[n.Term]:
    """The terms, those of the facts, and the definitions that are used."""
    definitions = (context.definitions[s] for s in involved if s in context.definitions)
    return [*terms, *(term for fact in context.facts for term in terms_of(fact)), *definitions]


def _nodes(terms: list[n.Term], context: Context, involved: list[n.Symbol]) -> list[n.Term]:
    nodes = [node for term in _whole_terms(terms, context, involved) for node in walk(term)]
    for node in nodes:
        if isinstance(node, n.Number) and abs(Decimal(node.text).adjusted()) > MAX_POWER_BITS // 4:
            raise LimitError("a number here is too long to evaluate")
    return nodes


class Sampler:
    """Draws instances for some terms. `context` keeps only the facts that bear on them."""

    def __init__(self, terms: Iterable[n.Term], context: Context) -> None:
        terms = list(terms)
        anything_random = any(isinstance(fact, Moments) for fact in context.facts)
        context, involved = context.about(*terms)
        self.nodes = _nodes(terms, context, involved)
        if any(map(is_moment, self.nodes)):
            everything = [*terms, *(term for fact in context.facts for term in terms_of(fact))]
            context, involved = with_whole_laws(everything, context, anything_random).about(*terms)
            self.nodes = _nodes(terms, context, involved)
        self.context, self.involved = context, involved
        self.deadline = thread_time() + MAX_JUDGING_SECONDS

        sizes: list[Size] = [size for s in involved for size in context.shapes.get(s, ())]
        sizes += [context.indices[s] for s in involved if s in context.indices]
        for node in self.nodes:
            if isinstance(node, n.Identity | n.Zero | n.Ones):
                sizes += [node.size] if isinstance(node, n.Identity) else node.shape
        named = {name for shape in context.shapes.values() for s in shape for name in s.names}
        sizes += [Size.of(size_name(s)) for s in involved if size_name(s) in named]
        self.names = sorted({name for size in sizes for name in size.names})
        self._fixed = {size.offset for size in sizes if not size.names}

        constants = (PI, INFINITY)
        self.free = [
            symbol
            for symbol in involved
            if symbol not in context.definitions
            and size_name(symbol) not in self.names
            and (symbol not in constants or context.shapes.get(symbol, SCALAR) != SCALAR)
        ]
        if any(isinstance(node, n.IndexSum) for node in self.nodes):
            outside = unsummed(_whole_terms(terms, context, involved))
            self.free = [s for s in self.free if s not in context.indices or s in outside]
        self._properties = {symbol: context.properties(symbol) for symbol in self.free}
        self._on_sizes = [
            fact
            for fact in context.facts
            if all(size_name(symbol) in self.names for symbol in symbols(*terms_of(fact)))
        ]
        others = [fact for fact in context.facts if fact not in self._on_sizes]
        self.equations = [f for f in others if isinstance(f, Claim) and f.relation == "="]
        self._checked = [fact for fact in others if fact not in self.equations]

    def draw(
        self,
        source: Source,
        attempt: int,
        any_symbol: bool = False,
        sizes: Mapping[str, int] | None = None,
    ) -> Instance:
        """Even attempts start with the first size the largest, and odd ones the smallest."""
        sizes, context = sizes or self.sizes(source, attempt), self.context
        measure = Evaluator(context, {}, sizes).size
        values = {}
        for symbol in self.free:
            if symbol in context.indices:
                values[symbol] = v.scalar(
                    source.random.randint(1, measure(context.indices[symbol]))
                )
                continue
            if symbol in self._counters:
                values[symbol] = v.scalar(source.random.randint(1, 4))
                continue
            rows, columns = map(measure, context.shapes.get(symbol, SCALAR))
            properties = self._properties[symbol]
            helped = attempt % 4 > 1 and symbol in self._in_definite_compounds
            if helped and (Property.DIAGONAL in properties or rows == columns == 1):
                properties = properties | {Property.POSITIVE}
            values[symbol] = draw(source, rows, columns, properties)
            if helped and rows == columns > 1 and properties <= {Property.SYMMETRIC}:
                values[symbol] += v.identity(rows) * (2 * source.reach * rows)
        return self.completed(values, sizes, source, attempt, any_symbol)

    def nudged(self, instance: Instance, source: Source, scaling: bool) -> Instance:
        """A neighbour: one symbol is scaled, or moved part of the way to a new draw."""
        random, values = source.random, dict(instance.value.values)
        movable = self.movable
        if not scaling:
            movable = [s for s in movable if v.dimensions(values[s]) != (1, 1)] or movable
        symbol, step = (
            random.choice(movable or self.free),
            fmpq(random.randint(1, 3), 2 ** random.randint(2, 10)),
        )
        old, properties = values[symbol], self._properties[symbol]
        if symbol not in movable:
            raise UndefinedError("nothing can be moved")
        if v.dimensions(old) == (1, 1) or (scaling and random.random() < 0.25):
            values[symbol] = old * (1 + 4 * step) ** random.choice((1, -1, 4, -4))
        else:
            new = draw(source, *v.dimensions(old), properties)
            values[symbol] = old + new * step * _magnitude(old) / _magnitude(new)
        return self.completed(values, instance.value.sizes, source)

    def scaled(self, instance: Instance, source: Source, symbol: n.Symbol, by: fmpq) -> Instance:
        values = {**instance.value.values, symbol: instance.value(symbol) * by}
        return self.completed(values, instance.value.sizes, source)

    def completed(
        self,
        values: Mapping[n.Symbol, v.Plain],
        sizes: Mapping[str, int],
        source: Source,
        attempt: int = 0,
        any_symbol: bool = False,
    ) -> Instance:
        """The instance with these values, but for those that the equations determine."""
        # Which equation is solved first decides which symbols are left for the others.
        equations = self.equations[:: -1 if attempt % 5 > 2 else 1]
        value = Evaluator(self.context, values, sizes, Meter(self.deadline))
        value, solved = satisfy(equations, value, source, any_symbol)
        if not all(holds(f, at) for f in self._checked for at in at_each_index(terms_of(f), value)):
            raise UndefinedError("symridge found no numbers that meet all the facts in force")
        return Instance(value, solved)

    @cached_property
    def movable(self) -> list[n.Symbol]:
        """The free symbols that need not be whole numbers."""
        return [s for s in self.free if s not in self.context.indices and s not in self._counters]

    @cached_property
    def _counters(self) -> set[n.Symbol]:
        """Scalars that must be whole: the k of Aᵏ for a matrix A, and of (−1)ᵏ."""
        exponents = (
            node.exponent
            for node in self.nodes
            if isinstance(node, n.Power) and not isinstance(node.exponent, n.Number)
            if isinstance(node.base, n.Negate) or not shape_of(node.base, self.context).is_scalar
        )
        return {s for s in symbols(*exponents) if self.context.shapes.get(s, SCALAR) == SCALAR}

    @cached_property
    def _in_definite_compounds(self) -> list[n.Symbol]:
        """A fact such as "QΣQᵀ is definite" is met by chance, and its symbols need help."""
        compounds = [
            f.term for f in self._checked if isinstance(f, Has) and f.term not in self.free
        ]
        return self.context.reached([*compounds, *(t for e in self.equations for t in terms_of(e))])

    def sizes(self, source: Source, attempt: int, least: int = 2) -> dict[str, int]:
        """Different sizes from the least up. Two are equal only where a fact requires it."""
        count, random = len(self.names), source.random
        spare = 0 if attempt < 2 or source.small else 9 if attempt % 16 == 14 else 2
        stated = [
            int(node.value) + step
            for fact in self._on_sizes
            for term in terms_of(fact)
            for node in walk(term)
            if isinstance(node, n.Number) and 1 <= node.value <= MAX_INVERTED_ROWS
            for step in (0, 1)
        ]
        choices = [
            size
            for size in range(least, least + count + spare + len(self._fixed))
            if size not in self._fixed
        ]
        for trial in range(200):
            if trial < 30:
                numbers = random.sample(choices[: count + spare], count)
            else:
                numbers = random.choices([*range(2, 8), *stated], k=count)
            if trial == 0 and (attempt < 2 or count == 2):
                numbers.sort(reverse=attempt % 2 == 0)
            sizes = dict(zip(self.names, numbers, strict=True))
            if all(holds(fact, Evaluator(self.context, {}, sizes)) for fact in self._on_sizes):
                return sizes
        raise UndefinedError("symridge found no small sizes that meet the facts in force")
