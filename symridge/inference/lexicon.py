"""What the letters of one text are used for, as far as its notation alone shows."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import pairwise

from symridge.inference import habits
from symridge.inference.statements import Part, Role, Shaped, Statement
from symridge.terms import nodes as n
from symridge.terms.build import bare, factors
from symridge.terms.claims import Has, Moments, Property
from symridge.terms.tree import walk

type Indices = tuple[str | None, ...]

_OF_AN_UNKNOWN = [(n.Symbol(name),) for name in habits.UNKNOWNS[:4]]
_SIGNS = (Property.POSITIVE, Property.NONNEGATIVE, Property.NONZERO)
_WHOLE_AXIS = "·:*.•"
_INDEX_PAIR = re.compile(r"[ij],?[klh]|[klh],?[ij]|k,?l")
_ITERATE = re.compile(r"\(?([a-z])[+-]1\)?")


def undecorated(term: n.Term) -> n.Term:
    """What a transpose, an inverse or a power is applied to."""
    while isinstance(term, n.Transpose | n.Inverse | n.Prime | n.Power) and not term.brackets:
        term = term.base if isinstance(term, n.Power) else term.term
    return term


def arguments_of(term: n.Term) -> tuple[n.Term, ...]:
    """The arguments in the brackets of a call."""
    if isinstance(term, n.Conditional):
        return (*arguments_of(term.term), *arguments_of(term.condition))
    return tuple(map(_argument, term.items if isinstance(term, n.Listing) else (term,)))


def _argument(term: n.Term) -> n.Term:
    """A function of σ² is a function of σ."""
    match term:
        case n.Power(n.Symbol() as root, n.Number("2")) if root.name in habits.SQUARED:
            return root
    return bare(term)


def unprimed(term: n.Term) -> tuple[n.Term, int]:
    primes = 0
    while isinstance(term, n.Prime):
        term, primes = term.term, primes + 1
    return term, primes


def written_call(term: n.Term) -> tuple[n.Symbol, tuple[n.Term, ...]] | None:
    """The name and arguments of a term that is just f(…)."""
    match term:
        case n.Multiply((n.Symbol() as name, inside)) if inside.brackets in ("(", "["):
            return name, arguments_of(inside)
    return None


def _shown_not_scalar(node: n.Term) -> n.Symbol | None:
    """A symbol that is bold, transposed, in a norm or in a trace."""
    match node:
        case n.Symbol() if node.font and node.name not in habits.POSITIVES:
            return node
        case n.Transpose(n.Symbol() as symbol) | n.Norm(n.Symbol() as symbol):
            return None if symbol.brackets else symbol
        case n.Prime(n.Symbol() as symbol) if symbol.name not in habits.POSITIVES:
            return symbol
        case n.Apply("tr" | "det", (n.Symbol() as symbol,)):
            return symbol
    return None


class Lexicon:
    """`left_sides` are the terms that stand before an equals sign, where things get defined."""

    def __init__(
        self, terms: Iterable[n.Term], left_sides: Sequence[n.Term], statements: Sequence[Statement]
    ) -> None:
        self.nodes = nodes = [node for term in terms for node in walk(term)]
        self.symbols = dict.fromkeys(node for node in nodes if isinstance(node, n.Symbol))
        self.not_scalar = {symbol for node in nodes if (symbol := _shown_not_scalar(node))}
        sums = (node.index for node in nodes if isinstance(node, n.IndexSum) and node.index)
        self.index_letters = {"i", "j", *(index.name for index in sums)}
        pairs = (s.sub for s in self.symbols if _INDEX_PAIR.fullmatch(s.sub))
        self.index_letters.update(letter for pair in pairs for letter in pair if letter != ",")
        entries = (node.indices for node in nodes if isinstance(node, n.Entry))
        letters = (i.name for each in entries for i in each if isinstance(i, n.Symbol))
        self.index_letters.update(letter for letter in letters if letter in ("k", "l", "h"))
        self._iterates = {
            (symbol.name, found[1])
            for symbol in self.symbols
            for label in (symbol.sub, symbol.sup)
            if (found := _ITERATE.fullmatch(label))
        }
        variables = (v for node in nodes if isinstance(node, n.Derivative) for v in node.variables)
        self.variables = [
            v for v in map(undecorated, filter(None, variables)) if isinstance(v, n.Symbol)
        ]
        self.index_letters.update(v.sub for v in self.variables if v.sub in ("k", "l", "m"))

        self._splits: dict[n.Symbol, tuple[n.Symbol, Indices]] = {}
        self.letters_on: dict[n.Symbol, set[str | None]] = defaultdict(set)
        """For each family, the letters that stand on it as its only index."""
        for symbol in self.symbols:
            if len(indices := self.indices(symbol)) == 1:
                self.letters_on[self.family(symbol)].update(indices)
        self.parts = {self.family(s.member): s for s in statements if isinstance(s, Part)}
        self.roles = {s.symbol: s.role for s in statements if isinstance(s, Role)}
        self.assigned = set(left_sides)
        self.lengths = {s.symbol: s.rows for s in statements if isinstance(s, Shaped)}
        self.diagonal = {
            s.term for s in statements if isinstance(s, Has) and s.property == Property.DIAGONAL
        }
        self.laws = {
            self.family(s.symbol): s for s in statements if isinstance(s, Moments) and s.gaussian
        }
        t = n.Symbol("t")
        exponents = sum(isinstance(node, n.Power) and node.exponent == t for node in nodes)
        only_above = 3 * exponents > 2 * nodes.count(t) and not any(
            s.sub == "t" for s in self.symbols
        )
        self.t_transposes = not self._iterates and (only_above or not self._also_uses_t())
        """Whether Xᵗ is a transpose, and not a power."""
        self.primed_names = {
            side.term for side in left_sides if isinstance(side, n.Prime) and self._also_uses_t()
        }
        if self._also_uses_t():  # In k(x, x′), the prime marks a second point.
            arguments = (a for _, inside in self._calls() for a in arguments_of(inside))
            points = (a.term for a in arguments if isinstance(a, n.Prime))
            self.primed_names |= {p for p in points if isinstance(p, n.Symbol) and p.name.islower()}
        self._matrices = {
            s.term for s in statements if isinstance(s, Has) and s.property not in _SIGNS
        }
        self.functions: dict[n.Symbol, tuple[n.Symbol, ...]] = {}
        """Each function with its usual parameters, which may be none."""
        self.defined_functions: set[n.Symbol] = set()
        self._find_functions(left_sides)
        self.varying = {*self.variables, *(p for each in self.functions.values() for p in each)}
        """The symbols that something is a function of, which are therefore no sizes."""
        self.not_scalar -= self.defined_functions
        self.operators = self._bare_operators()
        """Letters that are used as operators, as in E(ε) and V(θ̂)."""
        self.defined_functions -= self.operators.keys()
        self.functions.update(dict.fromkeys(self.operators, ()))
        self.defined_families = {
            self.family(side)
            for side in left_sides
            if isinstance(side, n.Symbol) and len(self.indices(side)) == 1
            and self.family(side) not in {*self.symbols, *self.parts}
            and self._is_introduced_by(side)
        }  # fmt: skip

    def _also_uses_t(self) -> bool:
        return any(isinstance(node, n.Transpose) for node in self.nodes)

    def _is_introduced_by(self, member: n.Symbol) -> bool:
        """Whether r_i = … is the first mention, of a letter that is not the data or the unknown."""
        first = next(s for s in self.symbols if self.family(s) == self.family(member))
        data = member.name in (*habits.UNKNOWNS, "y", "Y") and not member.accent
        return first == member and not data and member.name not in habits.UNKNOWNS[:3]

    def indices(self, symbol: n.Symbol) -> Indices:
        """The index letters on a symbol; None stands for a whole row or column."""
        return self._split(symbol)[1]

    def family(self, symbol: n.Symbol) -> n.Symbol:
        """The symbol without its indices."""
        return self._split(symbol)[0]

    def _split(self, symbol: n.Symbol) -> tuple[n.Symbol, Indices]:
        if symbol.name in ("I", "0", "1") or not (symbol.sub or symbol.sup):
            return symbol, ()
        if symbol not in self._splits:
            self._splits[symbol] = self._labelled(symbol)
        return self._splits[symbol]

    def _labelled(self, symbol: n.Symbol) -> tuple[n.Symbol, Indices]:
        letters = self.index_letters - {k for name, k in self._iterates if name == symbol.name}
        found: list[str | None] = []
        sub, sup = symbol.sub, symbol.sup
        if len(sup) == 3 and sup[::2] == "()" and sup[1] in letters:
            found, sup = [sup[1]], ""
        marks = sub.replace(",", "")
        if (
            marks == marks[:1] * 2
            and n.Symbol(habits.capital(symbol)) not in self.symbols
            and not habits.is_capital(symbol)
        ):
            marks = marks[:1]  # With no H, hᵢᵢ is a family of numbers.
        if 0 < len(marks) <= 2 - len(found) and letters.intersection(marks):
            if all(mark in letters or mark in _WHOLE_AXIS for mark in marks):
                found, sub = found + [mark if mark in letters else None for mark in marks], ""
        elif (label := sub.rpartition(","))[2] in letters and not found:
            found, sub = [label[2]], label[0]
        return replace(symbol, sub=sub, sup=sup, brackets="", span=None), tuple(found)

    def _calls(self) -> Iterator[tuple[n.Symbol, n.Term]]:
        for node in self.nodes:
            parts = factors(node)
            for name, following in pairwise(parts):
                inside = undecorated(following)
                if (
                    isinstance(name, n.Symbol)
                    and not name.brackets
                    and inside.brackets in ("(", "[")
                ):
                    yield name, inside

    def _find_functions(self, left_sides: Sequence[n.Term]) -> None:
        """Nobody brackets a lone factor, so f(w) is a call, and then so is f(w + h)."""
        for side in left_sides:
            if (call := written_call(side)) and all(isinstance(a, n.Symbol) for a in call[1]):
                self.defined_functions.add(call[0])
                self._note_function(*call)
        for name, inside in self._calls():
            lone = isinstance(inside, n.Symbol) and name.name not in ("X", "I", r"\lambda")
            named = name.name in habits.OBJECTIVES[2:3] + habits.OBJECTIVES[5:] or habits.is_word(
                name
            )
            if name in self._matrices and name not in self.defined_functions:
                continue
            if lone or named or isinstance(inside, n.Listing | n.Conditional):
                self._note_function(name, arguments_of(inside))

    def _bare_operators(self) -> dict[n.Symbol, n.Operator]:
        """E(w) is an error function, but E of noise, a response or an estimate is a mean."""

        def is_random(symbol: n.Term) -> bool:
            usual = (*habits.NOISES, *habits.RESPONSES[:2], "e")
            return isinstance(symbol, n.Symbol) and (symbol.name in usual or symbol.accent == "hat")

        found: dict[n.Symbol, n.Operator] = {}
        if any(isinstance(node, n.Apply) and node.operator == "E" for node in self.nodes):
            found |= {
                s: "E"
                for s in [n.Symbol("E")]
                if s in self.symbols
                and s not in self.not_scalar
                and s not in self.defined_functions
            }
        for name, inside in self._calls():
            if (
                name == n.Symbol("E")
                and any(map(is_random, walk(inside)))
                and self.functions.get(name, ()) not in _OF_AN_UNKNOWN
            ):
                found[name] = "E"
            elif name == n.Symbol("V") and is_random(inside):
                found[name] = "Var"
        return found

    def _note_function(self, name: n.Symbol, arguments: tuple[n.Term, ...]) -> None:
        parameters = tuple(a for a in arguments if isinstance(a, n.Symbol))
        known = self.functions.get(name, ())
        decorated = name not in self.defined_functions and any(p.accent or p.sup for p in known)
        if len(parameters) == len(arguments) and (not known or decorated):
            self.functions[name] = parameters
        self.functions.setdefault(name, ())

    def unknown_in(self, term: n.Term) -> n.Symbol | None:
        """What a bare ∇ or argmin most likely refers to."""
        for pool in [node for node in walk(term) if isinstance(node, n.Symbol)], self.symbols:
            for symbol in pool:
                if self.functions.get(symbol) and pool is not self.symbols:
                    return self.functions[symbol][0]
            present = [self.family(symbol) for symbol in pool]
            for symbol in self.variables:
                if symbol in present:
                    return symbol
            for name in habits.UNKNOWNS:
                if named := [symbol for symbol in present if symbol.name == name]:
                    return min(named, key=lambda s: bool(s.accent) + bool(s.sub) + bool(s.sup))
        return None

    def true_value(self, estimate: n.Symbol) -> n.Symbol:
        """The θ₀ of y = Xθ₀ + ε, and otherwise the estimate's plain letter."""
        for node in self.nodes:
            match node:
                case n.Add((n.Multiply((_, n.Symbol() as truth)), n.Symbol())) if (
                    truth.name == estimate.name and not truth.accent
                ):
                    return truth
        return n.Symbol(estimate.name)

    @cached_property
    def design(self) -> n.Symbol | None:
        """The design matrix: so called in the text, or a usual letter that is no variable."""
        named = (symbol for symbol, role in self.roles.items() if role == "design")
        usual = (n.Symbol(name) for name in habits.DESIGNS)
        present = (s for s in usual if s in self.symbols and s not in self.variables)
        return next(named, None) or next(present, None)
