"""Context: the shapes, definitions and facts under which a term has a meaning."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace

from symridge.terms.build import add, rational
from symridge.terms.claims import Claim, Fact, Has, Property
from symridge.terms.nodes import Symbol, Term
from symridge.terms.sizes import Shape, Size
from symridge.terms.tree import symbols


@dataclass(frozen=True)
class Context:
    shapes: Mapping[Symbol, Shape] = field(default_factory=dict)
    facts: tuple[Fact, ...] = ()

    definitions: Mapping[Symbol, Term] = field(default_factory=dict)
    """Abbreviations, with no cycle. A function's name stands for its body."""

    parameters: Mapping[Symbol, tuple[Symbol, ...]] = field(default_factory=dict)
    """For each function, the symbols that a call binds."""

    arbitrary: frozenset[Symbol] = frozenset()
    """Functions that stand for any smooth function. Their definitions are only samples."""

    indices: Mapping[Symbol, Size] = field(default_factory=dict)
    """Symbols that run from 1 to a size."""

    unknowns: tuple[Symbol, ...] = ()
    """The symbols that the equations among the facts are there to determine."""

    observed: frozenset[Symbol] = frozenset()
    """Data that a model defines, as y = Xβ + ε does, but that no derivative sees through."""

    def assuming(self, *facts: Fact) -> Context:
        return replace(self, facts=(*self.facts, *facts))

    def undefining(self, symbols: Collection[Symbol]) -> Context:
        definitions = {s: d for s, d in self.definitions.items() if s not in symbols}
        parameters = {s: p for s, p in self.parameters.items() if s not in symbols}
        return replace(self, definitions=definitions, parameters=parameters)

    def mapped(self, change: Callable[[Term], Term]) -> Context:
        """With every term of its definitions and facts changed."""

        def changed(fact: Fact) -> Fact:
            if isinstance(fact, Claim):
                return fact.mapped(change)
            if isinstance(fact, Has):
                return replace(fact, term=change(fact.term))
            mean, covariance = (term and change(term) for term in (fact.mean, fact.covariance))
            return replace(fact, mean=mean, covariance=covariance)

        definitions = {symbol: change(body) for symbol, body in self.definitions.items()}
        return replace(self, definitions=definitions, facts=tuple(map(changed, self.facts)))

    def is_size(self, symbol: Symbol) -> bool:
        name = size_name(symbol)
        return any(name in size.names for shape in self.shapes.values() for size in shape)

    def without(self, fact: Fact) -> Context:
        return replace(self, facts=tuple(other for other in self.facts if other != fact))

    def declaring(self, symbol: Symbol, shape: Shape) -> Context:
        return replace(self, shapes={**self.shapes, symbol: shape})

    def defining(self, symbol: Symbol, term: Term, *parameters: Symbol) -> Context:
        context = replace(self, definitions={**self.definitions, symbol: term})
        if parameters:
            context = replace(context, parameters={**self.parameters, symbol: parameters})
        return context

    def properties(self, term: Term) -> set[Property]:
        """The properties that are stated of this very term."""
        return {f.property for f in self.facts if isinstance(f, Has) and f.term == term}

    def having(self, wanted: Property) -> list[Term]:
        return [f.term for f in self.facts if isinstance(f, Has) and f.property == wanted]

    def held_fixed(self, variable: Symbol) -> list[Symbol]:
        """The defined symbols that keep their values while `variable` varies."""
        held = [*self.observed, *(self.unknowns if variable in self.unknowns else ())]
        return [symbol for symbol in held if symbol != variable and symbol in self.definitions]

    def reached(self, terms: Iterable[Term]) -> list[Symbol]:
        """The symbols in the terms and, in turn, in their definitions."""
        found = dict.fromkeys(pending := symbols(*terms))
        for symbol in pending:
            if symbol in self.definitions:
                new = [inner for inner in symbols(self.definitions[symbol]) if inner not in found]
                found.update(dict.fromkeys(new))
                pending.extend(new)
        return pending

    def about(self, *terms: Term) -> tuple[Context, list[Symbol]]:
        """The context with only the facts that bear on the terms, and all symbols involved."""
        involved = dict.fromkeys(self.reached(terms))
        mentions = {fact: self.reached(terms_of(fact)) for fact in self.facts}
        relevant: set[Fact] = set()
        while True:
            known = involved.keys() | {
                size_symbol(name)
                for symbol in involved
                for size in self.shapes.get(symbol, ())
                for name in size.names
            }
            new = [f for f in mentions if f not in relevant and not known.isdisjoint(mentions[f])]
            if not new:
                facts = tuple(fact for fact in mentions if fact in relevant)
                return replace(self, facts=facts), list(involved)
            relevant.update(new)
            involved.update((symbol, None) for fact in new for symbol in mentions[fact])


def terms_of(fact: Fact) -> tuple[Term, ...]:
    if isinstance(fact, Claim):
        return fact.left, fact.right
    if isinstance(fact, Has):
        return (fact.term,)
    return tuple(term for term in (fact.symbol, fact.mean, fact.covariance) if term is not None)


def size_name(symbol: Symbol) -> str:
    """The name that a symbol has as a size: n, or n_1. A decorated p̂ or p* is not the size p."""
    name = f"{symbol.name}_{symbol.sub}" if symbol.sub else symbol.name
    return f"{name}^{symbol.accent}{symbol.sup}" if symbol.accent or symbol.sup else name


def size_symbol(name: str) -> Symbol:
    letter, _, label = name.partition("_")
    return Symbol(letter, label)


def size_term(size: Size) -> Term:
    return add(*map(size_symbol, size.names), rational(size.offset))
