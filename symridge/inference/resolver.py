"""Settling what the notation leaves open and shapes are not needed for: calls, indices, primes."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from symridge.errors import UnsupportedError
from symridge.inference import habits
from symridge.inference.densities import density
from symridge.inference.lexicon import Lexicon, arguments_of, undecorated, unprimed
from symridge.notation.unicode import to_unicode
from symridge.terms import nodes as n
from symridge.terms.build import TWO, UNITY, ZERO, bare, factors, multiply
from symridge.terms.meaning import INFINITY
from symridge.terms.tree import children, map_children, substitute, symbols, walk


def free_indices(term: n.Term) -> list[n.Symbol]:
    """The index letters of a resolved term that no sum in it binds."""
    match term:
        case n.Entry(_, indices):
            own = symbols(*filter(None, indices))
        case n.Call(function, indices) if function.sub.endswith(habits.MEMBER):
            own = symbols(*indices)
        case _:
            own = []
    found = [index for child in children(term) for index in free_indices(child)] + own
    if isinstance(term, n.IndexSum):
        found = [index for index in found if index != term.index]
    return list(dict.fromkeys(found))


def member_of(family: n.Symbol) -> n.Symbol:
    return replace(family, sub=family.sub + habits.MEMBER, brackets="")


def _with_whole_summands(factors: list[n.Term]) -> list[n.Term]:
    """In log ∏ᵢ a exp(bᵢ), the product reaches over the later factors that use its index."""
    for place, factor in enumerate(factors[:-1]):
        match factor:
            case n.Apply("log", (n.IndexSum(brackets="") as inner,)):
                rest = factors[place + 1 :]
                if any(inner.index in free_indices(later) for later in rest):
                    wider = replace(inner, body=n.Multiply((inner.body, *rest)))
                    return [*factors[:place], replace(factor, arguments=(wider,))]
    return factors


class Resolver:
    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon

    def __call__(self, term: n.Term) -> n.Term:
        match term:
            case n.Symbol():
                return self._symbol(term)
            case n.Multiply(parts):
                resolved = self._factors(list(parts))
                return resolved[0] if len(resolved) == 1 else replace(term, factors=tuple(resolved))
            case n.Add():
                return self._sum(term)
            case n.Prime(n.Symbol() as symbol) if self._is_primed_name(symbol):
                return replace(symbol, sup=symbol.sup + "′", span=term.span)
            case n.Prime(inner):
                return n.Transpose(self(inner), span=term.span, brackets=term.brackets)
            case n.Apply("pinv", (n.Symbol() as symbol,)) if not habits.is_capital(symbol):
                return replace(symbol, sup=symbol.sup + "+", span=term.span)
            case n.Transpose(n.Listing() as column):
                return self(column)
            case n.Power(base, n.Symbol("t", "", "", "")) if self.lexicon.t_transposes:
                return n.Transpose(self(base), span=term.span, brackets=term.brackets)
            case n.Power(n.Symbol("e", "", "", ""), exponent) if symbols(exponent):
                return n.Apply("exp", (self(exponent),), span=term.span)
            case n.Divide(top, n.Multiply((n.Symbol("d", "") as d, n.Power(brackets="(")))) if (
                factors(top)[0] == d
            ):
                raise UnsupportedError("symridge cannot read this derivative's variable", term.span)
            case n.Derivative():
                return self._derivative(term)
            case n.IndexSum():
                return self._index_sum(term)
            case n.Limit(_, n.Power(n.Symbol() as root, n.Number("2")), end) if end in (
                ZERO,
                INFINITY,
            ):
                return self(replace(term, variable=root))
            case n.Optimum(_, (), body) if unknown := self.lexicon.unknown_in(body):
                return replace(term, variables=(unknown,), body=self(body))
            case n.Apply("E" | "Var" | "Cov" as operator, (n.Conditional(inner, known), *_)):
                if any(s.name in habits.RESPONSES[:2] for s in symbols(known)):
                    raise UnsupportedError("symridge does not condition on the response", term.span)
                return n.Apply(operator, (self(inner),), span=term.span)
            case n.Apply("Bias", (estimator, *_)):
                return self._bias(estimator)
            case n.Apply("Normal", (_, _)):
                raise UnsupportedError("this law names no point to take a density at", term.span)
            case n.Apply("Normal", (n.Conditional(point, n.Listing((mean, covariance))),)):
                return n.Apply(
                    "Normal", (self(point), self(mean), self(covariance)), span=term.span
                )
        return map_children(term, self)

    def _symbol(self, symbol: n.Symbol) -> n.Term:
        if not (letters := self.lexicon.indices(symbol)):
            return symbol
        family = bare(self.lexicon.family(symbol))
        indices = tuple(n.Symbol(letter) if letter else None for letter in letters)
        if family in self.lexicon.defined_families and len(indices) == 1:
            return n.Call(member_of(family), tuple(filter(None, indices)), span=symbol.span)
        return n.Entry(family, indices, span=symbol.span)

    def _is_primed_name(self, symbol: n.Symbol) -> bool:
        scalar = symbol.name in habits.POSITIVES and not symbol.font
        return scalar or symbol.name == "I" or symbol in self.lexicon.primed_names

    def _factors(self, parts: list[n.Term]) -> list[n.Term]:
        resolved: list[n.Term] = []
        while parts:
            written = parts.pop(0)
            name, primes = unprimed(written)
            called = parts and undecorated(parts[0]).brackets in ("(", "[")
            if called and isinstance(name, n.Symbol) and name in self.lexicon.functions:
                resolved.append(self._inside(parts.pop(0), partial(self._call, name, primes)))
            elif called and self._is_marked_call(written, parts[0]):
                function = symbols(written)[0]
                call = self._call(function, 0, parts.pop(0))
                resolved.append(substitute(self(written), {function: call}))
            elif (
                parts
                and isinstance(written, n.Symbol)
                and self.lexicon.operators.get(written) == "E"
            ):
                body = n.Multiply(tuple(parts)) if len(parts) > 1 else parts[0]
                return [*resolved, n.Apply("E", (self(body),), span=written.span)]
            else:
                resolved.append(self(written))
        return _with_whole_summands(resolved)

    def _is_marked_call(self, written: n.Term, inside: n.Term) -> bool:
        """H²(λ) and Φᵀ(x), of a function and a lone argument."""
        return undecorated(written) in self.lexicon.functions and isinstance(inside, n.Symbol)

    def _inside(self, term: n.Term, change: Callable[[n.Term], n.Term]) -> n.Term:
        """Change what a transpose, an inverse or a power is applied to."""
        if undecorated(term) is term:
            return change(term)
        if isinstance(term, n.Power):
            return replace(term, base=self._inside(term.base, change), exponent=self(term.exponent))
        inner = self._inside(children(term)[0], change)
        return n.Inverse(inner) if isinstance(term, n.Inverse) else n.Transpose(inner)

    def _call(self, name: n.Symbol, primes: int, inside: n.Term) -> n.Term:
        if primes:  # f′(a) and f″(a).
            written = n.Derivative(n.Multiply((name, inside)), (None,) * primes, span=inside.span)
            return self._taken(written, self._call(name, 0, inside))
        lexicon, arguments = self.lexicon, arguments_of(inside)
        span = name.span and inside.span and (name.span[0], inside.span[1])
        if operator := lexicon.operators.get(name):
            return self(n.Apply(operator, (bare(inside),), span=span))
        if name.name in habits.DENSITIES and (found := density(inside, lexicon)) is not None:
            return replace(self(found), span=span)
        # The p of p(x, y) and that of p(z) are two functions.
        defined = name in lexicon.defined_functions and lexicon.functions[name] == arguments
        if (name.name in habits.DENSITIES and not defined) or isinstance(inside, n.Conditional):
            raise UnsupportedError("symridge does not know this density", span)
        if lexicon.indices(name) and name not in lexicon.defined_functions:
            return self._symbol(name)
        if name not in lexicon.defined_functions:
            if name.sub in habits.UNKNOWNS:
                raise UnsupportedError(f"{to_unicode(name)} is not defined", span)
            indices = [i for argument in arguments for i in free_indices(self(argument))]
            if indices and name.name not in habits.OBJECTIVES:  # φ(xᵢ) is row i of Φ.
                return n.Entry(bare(name), tuple(indices[:2]), span=span)
        return n.Call(bare(name), tuple(map(self, arguments)), span=span)

    def _sum(self, term: n.Add) -> n.Term:
        """A Σ reaches over the later summands that use its index."""
        if (folded := self._folded(term)) is not None:
            return folded
        summands = [self(summand) for summand in term.terms]
        for place, summand in enumerate(summands):
            last = factors(summand)[-1]
            if not isinstance(last, n.IndexSum) or last.brackets or summand.brackets:
                continue
            users = [
                k for k, s in enumerate(summands) if k > place and last.index in free_indices(s)
            ]
            if users and last.index not in [i for s in summands[:place] for i in free_indices(s)]:
                wider = replace(last, body=n.Add((last.body, *summands[place + 1 : users[-1] + 1])))
                summands[place : users[-1] + 1] = [substitute(summand, {last: wider})]
        return summands[0] if len(summands) == 1 else replace(term, terms=tuple(summands))

    def _folded(self, term: n.Add) -> n.Term | None:
        """a₁ + … + aₙ as a sum over an index, among whatever other summands."""
        parts = term.terms
        dots = next((k for k in range(1, len(parts) - 1) if isinstance(parts[k], n.Dots)), None)
        if dots is None:
            return None
        last = parts[dots + 1]
        ends = {
            b.sub for a, b in zip(symbols(parts[dots - 1]), symbols(last), strict=False) if a != b
        }
        if len(ends) != 1 or not (end := ends.pop()).isalpha():
            return None

        def at(label: str) -> n.Term:
            return substitute(
                last, {s: replace(s, sub=label) for s in symbols(last) if s.sub == end}
            )

        start = next((k for k in range(dots) if parts[k] == at("1")), dots)
        if start == dots or any(
            shown != at(str(k)) for k, shown in enumerate(parts[start:dots], 1)
        ):
            return None
        index = "i" if end in habits.OBSERVATION_COUNTS else "j"
        total = n.IndexSum(
            at(index), n.Symbol(index), UNITY, n.Symbol(end), span=term.span, brackets="("
        )
        others = (*parts[:start], total, *parts[dots + 2 :])
        return self(replace(term, terms=others) if len(others) > 1 else total)

    def _index_sum(self, term: n.IndexSum) -> n.Term:
        body = self(term.body)
        index = term.index or next(iter(free_indices(body)), None)
        if index is None:
            raise UnsupportedError("this sum has no index", term.span)
        # ∏ᵢ aᵢ ∏ⱼ bⱼ and ∏ᵢ p(yᵢ) p(θ) are products of two things.
        parts = factors(body) if term.product and not term.body.brackets else ()
        used = max(
            (k for k, part in enumerate(parts) if index in free_indices(part)), default=len(parts)
        )
        if parts[used + 1 :]:
            inner = replace(
                term, body=multiply(*parts[: used + 1]), index=bare(index), brackets="("
            )
            return n.Multiply((inner, *parts[used + 1 :]), span=term.span)
        return replace(term, body=body, index=bare(index))

    def _derivative(self, term: n.Derivative) -> n.Term:
        body = self(term.body)
        first, *rest = factors(body)
        call = undecorated(first)
        own = isinstance(call, n.Call) or call in self.lexicon.functions
        if (
            term.sign == "nabla"
            and own
            and not term.body.brackets
            and not isinstance(first, n.Power)
        ):
            # ∇f(a)ᵀh is (∇f(a))ᵀh.
            taken = substitute(first, {call: self._taken(replace(term, brackets=""), call)})
            return (
                n.Multiply((taken, *rest), span=term.span, brackets=term.brackets)
                if rest
                else taken
            )
        return self._taken(term, body)

    def _taken(self, term: n.Derivative, body: n.Term) -> n.Term:
        lexicon = self.lexicon
        parameters = lexicon.functions.get(body.function, ()) if isinstance(body, n.Call) else ()
        default = parameters[0] if parameters else lexicon.unknown_in(term.body)
        written = [default if variable is None else self(variable) for variable in term.variables]
        variables = tuple(bare(variable) for variable in written if variable is not None)
        if len(variables) < len(written):
            raise UnsupportedError("it is not clear what this derivative is taken by", term.span)
        if (
            isinstance(square := variables[0], n.Power)
            and square.exponent == TWO
            and len(variables) == 1
        ):
            # ∂/∂σ² is ∂/∂σ over 2σ.
            by_root = self._taken(replace(term, variables=(square.base,)), body)
            return n.Divide(by_root, n.Multiply((TWO, square.base)), span=term.span)
        variable = undecorated(variables[0])
        if (
            isinstance(body, n.Call)
            and variable in parameters
            and len(parameters) == len(body.arguments)
        ):
            # ∇f(a) is the gradient at a, unless it is asked for by a variable that occurs in a.
            point = body.arguments[parameters.index(variable)]
            inside = any(variable in walk(argument) for argument in body.arguments)
            if point != variable and (not inside or term.variables[0] is None):
                at = list(body.arguments)
                at[parameters.index(variable)] = variable
                general = replace(
                    term, body=replace(body, arguments=tuple(at)), variables=variables
                )
                return n.At(general, variable, point, span=term.span)
        return replace(term, body=body, variables=variables)

    def _bias(self, estimator: n.Term) -> n.Term:
        resolved = self(estimator)
        name = resolved.function if isinstance(resolved, n.Call) else resolved
        if not isinstance(name, n.Symbol) or name.name not in habits.UNKNOWNS:
            raise UnsupportedError("it is not clear what this estimates", estimator.span)
        return n.Add(
            (n.Apply("E", (resolved,)), n.Negate(self.lexicon.true_value(name))), brackets="("
        )
