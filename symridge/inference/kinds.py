"""Choosing for each symbol whether it is a scalar, a column, a row or a matrix.

Each choice has a cost by habit, and each line that does not fit has a greater one. A local search
lowers the total, so a symbol leaves its usual kind only when the text as a whole asks for that.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from heapq import nsmallest
from itertools import combinations

from symridge.inference import habits
from symridge.inference.families import placed
from symridge.inference.lexicon import Lexicon
from symridge.inference.resolver import member_of
from symridge.inference.statements import Kind, Part, Shaped, Statement
from symridge.terms import nodes as n
from symridge.terms.claims import Has, Property
from symridge.terms.context import size_symbol
from symridge.terms.tree import walk

type Move = dict[n.Symbol, Kind]

_MOST_PAIRS = 30
"""The double changes that are tried for one line, the most usual first."""

_OF_ANY_KIND = {
    Property.POSITIVE,
    Property.NONNEGATIVE,
    Property.NONZERO,
    Property.CENTRED,
    Property.UNIT,
}


@dataclass(frozen=True)
class Usage:
    """Terms that should have one shape."""

    terms: tuple[n.Term, ...]
    scalar: bool = False
    lenient: bool = False
    """Whether an abuse is no evidence against a reading, as in "ε has variance σ²"."""
    defines: bool = False
    """Whether the first term is a new name, which then takes whatever kind the rest has."""

    @property
    def weight(self) -> float:
        """An objective is more likely mistyped than made of rows; a definition cannot be wrong."""
        return 10 if self.defines else 0.7 if self.scalar else 1


class Kinds:
    def __init__(
        self, lexicon: Lexicon, usages: Sequence[Usage], statements: Sequence[Statement]
    ) -> None:
        self._lexicon, self._usages = lexicon, list(dict.fromkeys(usages))
        self._fixed: dict[n.Symbol, Kind] = {}
        self._signed: set[n.Symbol] = set()
        for statement in reversed(statements):
            match statement:
                case Shaped(symbol, kind):
                    self._fixed[self._key(symbol)] = kind
                case Part(member, _, part) if len(lexicon.indices(member)) == 1 and part in (
                    "entry",
                    "diagonal",
                ):
                    self._fixed.setdefault(self._key(member), "scalar")
                case Has(n.Symbol() as symbol, wanted) if wanted not in _OF_ANY_KIND:
                    self._fixed.setdefault(symbol, "matrix")
                case Has(n.Symbol() as symbol, Property.POSITIVE | Property.NONNEGATIVE):
                    self._signed.add(symbol)
        for said in (s for s in statements if isinstance(s, Shaped)):
            for name in (name for size in (said.rows, said.columns) if size for name in size.names):
                if (count := size_symbol(name)) not in lexicon.not_scalar:
                    self._fixed.setdefault(count, "scalar")
        names = (usage.terms[0] for usage in self._usages if usage.defines)
        self._defined = {name.function if isinstance(name, n.Call) else name for name in names}
        self._not_scalar = {self._key(s) for s in lexicon.not_scalar if not self._is_entry(s)}
        self._costs: dict[n.Symbol, habits.Costs] = {}
        self._chosen: dict[n.Symbol, Kind] = {}
        self._families = {
            (node.term, node.indices)
            for usage in self._usages
            for term in usage.terms
            for node in walk(term)
            if isinstance(node, n.Entry) and isinstance(node.term, n.Symbol)
        }
        self._wholes: dict[n.Symbol, Kind] | None = None

    def _is_entry(self, member: n.Symbol) -> bool:
        """A bold vⱼ is an entry if v is a declared vector, and there is no V to have rows."""
        lexicon = self._lexicon
        return (
            bool(member.font and lexicon.indices(member))
            and self._fixed.get(lexicon.family(member)) == "column"
            and n.Symbol(habits.capital(member)) not in lexicon.symbols
            and n.Transpose(member) not in lexicon.nodes
        )

    def _key(self, symbol: n.Symbol) -> n.Symbol:
        """All of x₁, x₂, … have one kind, and so do 1 and 1ₙ."""
        if len(self._lexicon.indices(symbol)) == 1:
            return member_of(self._lexicon.family(symbol))
        return n.Symbol("1") if symbol.name == "1" else symbol

    def __getitem__(self, symbol: n.Symbol) -> Kind:
        if (
            self._families
            and symbol not in self._lexicon.symbols
            and not symbol.sub.endswith(habits.MEMBER)
        ):
            if self._wholes is None:
                entries = (
                    placed(f, i, self[member_of(f)], self._lexicon) for f, i in self._families
                )
                self._wholes = {e.term: kind for e, kind in entries if isinstance(e.term, n.Symbol)}
            if symbol in self._wholes:
                return self._wholes[symbol]
        if symbol not in self._chosen:
            costs = self.costs(symbol)
            self._chosen[symbol] = min(costs, key=costs.__getitem__)
        return self._chosen[symbol]

    def costs(self, symbol: n.Symbol) -> habits.Costs:
        if symbol not in self._costs:
            fixed = self._fixed.get(symbol)
            self._costs[symbol] = {fixed: 0} if fixed else self._by_habit(symbol)
        return self._costs[symbol]

    def _by_habit(self, symbol: n.Symbol) -> habits.Costs:
        lexicon, costs = self._lexicon, habits.usual_kinds(symbol)
        if symbol in self._defined:
            costs = {
                kind: costs.get(kind, 7) / 10 for kind in ("scalar", "column", "matrix", "row")
            }
        if (
            symbol in lexicon.functions and symbol.name not in habits.UNKNOWNS
        ) or symbol in self._signed:
            costs["scalar"] = min(costs.values()) - (2 if symbol in self._signed else 0.05)
        # Beside a design matrix, the response and the unknown are vectors.
        vector = (
            symbol.name in habits.UNKNOWNS[:4] + habits.RESPONSES[:2] and symbol.accent != "bar"
        )
        component = symbol.sub.isdigit() or symbol.sub.endswith(habits.MEMBER)
        beside_design = lexicon.design and (symbol == lexicon.design or (vector and not component))
        part = lexicon.parts.get(n.Symbol(symbol.name, symbol.sub.removesuffix(habits.MEMBER)))
        is_line = part is not None and symbol.sub.endswith(habits.MEMBER)
        rivals = sum(n.Symbol(name) in lexicon.symbols for name in habits.UNKNOWNS[:4]) > 1
        if (
            symbol.name in habits.UNKNOWNS[:4]
            and symbol not in self._not_scalar
            and (rivals or symbol in self._signed)
        ):
            costs["scalar"] = costs.get("scalar", 2) + 1.5 * (symbol not in self._signed)
        elif symbol in self._not_scalar or beside_design or is_line:
            costs.pop("scalar", None)
        lowest = min(costs.values())
        return {kind: cost - lowest for kind, cost in costs.items()}

    def _open(self, usage: Usage) -> list[n.Symbol]:
        """The symbols of a usage whose kind is not fixed."""
        found: dict[n.Symbol, None] = {}
        for node in (node for term in usage.terms for node in walk(term)):
            if isinstance(node, n.Entry) and isinstance(node.term, n.Symbol):
                found[member_of(node.term)] = None
            elif isinstance(node, n.Call):
                found.update(dict.fromkeys(self._lexicon.functions.get(node.function, ())))
            elif isinstance(node, n.Symbol) and node.name not in ("I", "0"):
                found[self._key(node)] = None
        return [symbol for symbol in found if len(self.costs(symbol)) > 1]

    def _simple(self, symbols: list[n.Symbol]) -> list[Move]:
        return [{s: kind} for s in symbols for kind in self.costs(s) if kind != self[s]]

    def _compound(self, symbols: list[n.Symbol], everything: list[n.Symbol]) -> list[Move]:
        """All decorations of a letter, all small letters, or two of these changes at once."""
        singles = self._simple(symbols)
        letters = [
            {
                s: kind
                for s in everything
                if s.name == symbol.name and s.sub != habits.MEMBER and kind in self.costs(s)
            }
            for move in singles
            for symbol, kind in move.items()
        ]
        scalars: list[Move] = [
            {
                s: "scalar"
                for s in pool
                if "scalar" in self.costs(s) and (s in self._defined or not habits.is_capital(s))
            }
            for pool in (symbols, everything)
        ]
        letters = list({frozenset(move.items()): move for move in letters}.values())
        pairs = [a | b for a, b in combinations(singles, 2) if a.keys() != b.keys()]
        pairs += [a | b for a, b in combinations(letters, 2) if len(a | b) > 2]
        return letters + scalars + nsmallest(_MOST_PAIRS, pairs, key=self._price)

    def _price(self, move: Move) -> float:
        return sum(self.costs(s)[kind] - self.costs(s)[self[s]] for s, kind in move.items())

    def improve(self, cost_of: Callable[[Usage], float]) -> bool:
        """Lower the total cost until no move helps. Whether any kind changed."""
        involved = {id(usage): self._open(usage) for usage in self._usages}
        users = defaultdict(list)
        for usage in self._usages:
            for symbol in involved[id(usage)]:
                users[symbol].append(usage)
        budget = 1_500 + 12 * len(involved)
        known: dict[tuple[int, tuple[Kind, ...]], float] = {}

        explored: set[tuple[int, tuple[Kind, ...]]] = set()

        def key(usage: Usage) -> tuple[int, tuple[Kind, ...]]:
            return id(usage), tuple(self[symbol] for symbol in involved[id(usage)])

        def cost(usage: Usage) -> float:
            if (state := key(usage)) not in known:
                known[state] = cost_of(usage)
            return known[state]

        def gain(usage: Usage, move: Move) -> float:
            before: Move = {symbol: self[symbol] for symbol in move}
            price = self._price(move)
            touched = list({id(u): u for symbol in move for u in users[symbol]}.values())
            old, own = sum(map(cost, touched)), cost(usage)
            if price >= old or len(known) > budget:
                return 0
            self._apply(move)
            left = old - price if cost(usage) < own else 0
            for other in touched:
                left -= cost(other) if left > 0 else 0
            self._apply(before)
            return max(left, 0)

        # Simple changes are tried everywhere before any compound one, which costs far more.
        changed, depth = False, 0
        while depth < 2:
            improved = False
            for usage, symbols in zip(self._usages, involved.values(), strict=True):
                while cost(usage) and len(known) <= budget:
                    if depth:
                        if key(usage) in explored:
                            break
                        explored.add(key(usage))
                    moves = self._compound(symbols, list(users)) if depth else self._simple(symbols)
                    best = max(moves, key=partial(gain, usage), default={})
                    if not best or gain(usage, best) < 1e-9:
                        break
                    self._apply(best)
                    changed = improved = True
            depth = 0 if improved else depth + 1
        return changed

    def _apply(self, move: Move) -> None:
        self._chosen.update(move)
        if any(symbol.sub.endswith(habits.MEMBER) for symbol in move):
            self._wholes = None
