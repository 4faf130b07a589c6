"""What a name's decorations say: θ̂ and θ* name the solution, and θ_OLS another one."""

from collections.abc import Iterable
from dataclasses import replace

from symridge.inference import habits
from symridge.inference.families import WHOLE
from symridge.inference.lexicon import written_call
from symridge.terms import nodes as n

_OF_THE_SOLUTION = {
    "",
    "*",
    "opt",
    "min",
    "ridge",
    "r",
    "rr",
    "reg",
    "pen",
    "map",
    r"\lambda",
    "tik",
    "l2",
}
_OF_LEAST_SQUARES = {"ols", "ls", "lse", "mle", "ml", "lr", "lin", "unreg", "lsq"}


def is_name(term: n.Term) -> bool:
    """As the reader made it: a symbol, a primed one, or a function of symbols."""
    if call := written_call(term):
        return all(isinstance(argument, n.Symbol) for argument in call[1])
    if isinstance(term, n.Apply) and term.operator == "pinv":
        return isinstance(term.arguments[0], n.Symbol) and not habits.is_capital(term.arguments[0])
    inner = term.term if isinstance(term, n.Prime) else term
    return isinstance(inner, n.Symbol) and (
        inner.name not in "I01" or inner is not term or bool(inner.sup)
    )


def is_set(term: object) -> bool:
    """𝒳, a bold Rᵈ, or a product of such."""
    match term:
        case n.Power(base):
            return is_set(base)
        case n.Multiply(parts):
            return all(map(is_set, parts))
        case n.Dot(left, right):
            return is_set(left) and is_set(right)
        case n.Symbol(name):
            return name.startswith((r"\mathcal", r"\mathbb")) or (name == "R" and bool(term.font))
    return isinstance(term, n.Space)


def named(term: n.Term) -> n.Symbol | None:
    """The symbol that a settled term would define: S, f(w) or sᵢ."""
    match term:
        case n.Symbol():
            return term
        case n.Call(symbol, parts) | n.Entry(n.Symbol() as symbol, parts):
            return (
                symbol
                if all(part is None or isinstance(part, n.Symbol) for part in parts)
                else None
            )
    return None


def written_name(term: n.Term) -> n.Term:
    """As the reader made it: the f of f(w), and otherwise the term itself."""
    call = written_call(term)
    return call[0] if call else term


def plain(symbol: n.Symbol) -> n.Symbol:
    return replace(symbol, sub="", sup="", accent="")


def kin(written: Iterable[n.Symbol]) -> set[n.Symbol]:
    """With θ for θ̂, and x and X for xᵢ."""
    found = set(written)
    for symbol in list(found):
        found.add(plain(symbol))
        if symbol.sub or symbol.sup:
            found |= {replace(symbol, sub=""), n.Symbol(habits.capital(symbol))}
            found |= {replace(symbol, sub=index) for index in "ij"}
    return found


def _labels(symbol: n.Symbol) -> set[str]:
    return {
        label.lower() for part in (symbol.sub, symbol.sup) for label in part.strip("()").split(",")
    }


def must_be_the_solution(symbol: n.Symbol) -> bool:
    return (
        symbol != plain(symbol)
        and symbol.accent in ("", "hat")
        and _labels(symbol) <= _OF_THE_SOLUTION
    )


def is_generic_solution(symbol: n.Symbol) -> bool:
    """θ̂ and θ* belong to whichever problem is in hand."""
    return must_be_the_solution(symbol) and _labels(symbol) <= {"", "*"}


def may_be_the_solution(symbol: n.Symbol) -> bool:
    labels = _labels(symbol) - _OF_THE_SOLUTION - _OF_LEAST_SQUARES
    return (
        symbol != plain(symbol)
        and symbol.accent != "bar"
        and all(label.isalpha() and len(label) > 1 for label in labels)
    )


def is_least_squares(symbol: n.Symbol) -> bool:
    return bool(_labels(symbol) & _OF_LEAST_SQUARES)


def is_estimate(symbol: n.Symbol) -> bool:
    return symbol.accent == "hat" or must_be_the_solution(symbol) or is_least_squares(symbol)


def stands_for_something(symbol: n.Symbol) -> bool:
    """ŷ, x̄, RSS and θ_new abbreviate something, whereas x and A can be anything."""
    labelled = any(len(label) > 1 or label == "*" for label in _labels(symbol) - {WHOLE})
    return bool(symbol.accent) or habits.is_word(symbol) or labelled


def is_usual(symbol: n.Symbol) -> bool:
    """A letter that any line about ridge regression may use without introducing it."""
    usual = (
        *habits.RESPONSES[:2],
        *habits.UNKNOWNS[:4],
        r"\lambda",
        *habits.OBSERVATION_COUNTS,
        "p",
    )
    return symbol == plain(symbol) and (
        symbol.name in usual or symbol.name in (*habits.DESIGNS, "A", "B", "C")
    )
