"""Which quantity a name, or the words near it, speak of."""

import re
from dataclasses import replace
from typing import NamedTuple

from symridge.notation.unicode import to_unicode
from symridge.terms import nodes as n

COEFFICIENTS = (r"\theta", r"\beta", "w", r"\vartheta", r"\omega", r"\Theta")
RIDGE, LEAST_SQUARES = "ridge", "least squares"
FREE, PENALIZED, UNPENALIZED = "free", "penalized", "unpenalized"

_INTERCEPT = (
    r"(?<!and )(?<!and the )(?:the |an? )?(?:intercept|offset|(?:bias|constant)(?: term)?+)"
    r"(?! (?:and|n?or) (?:the )?slope)"
)
"""Alone, and not with the slope."""
_SHRUNK = r"(?:penali[sz]|regulari[sz]|shrink|shrunk)\w*"
_LEFT_FREE = (
    rf"un{_SHRUNK} {_INTERCEPT}",
    rf"{_INTERCEPT}(?: \w+){{0,2}}?(?: un| not |n['’]t ){_SHRUNK}",
    rf"{_INTERCEPT}(?: \w+){{0,2}}? (?:out of|from|not in|without|no) (?:the |a )?penalty",
    rf"(?:not|\w+n['’]t|without) {_SHRUNK} {_INTERCEPT}",
    rf"(?:no|without(?: the| a)?) (?:penalty|{_SHRUNK}) (?:on|for|of) {_INTERCEPT}",
    rf"(?:only {_SHRUNK}|{_SHRUNK} only) the slope",
    "free|not penali[sz]ed",
)
_KINDS = {
    FREE: "|".join(_LEFT_FREE),  # First, since "no penalty on the intercept" starts as the next.
    LEAST_SQUARES: r"least[- ]*squares?|o?ls[eq]?|mle?|un(?:constrained|regulari[sz]ed)|"
    r"(?:no|without(?: the| a)?) (?:penalty|regulari[sz]ation|ridge)|kleinste\w*|moindres|"
    r"m[ií]nimos|mco|kq",
    UNPENALIZED: r"unpenali[sz]ed",
    PENALIZED: r"pen|penali[sz](?:ed|e|ing)",
    RIDGE: r"ridge|rr|reg|regulari[sz]ed|constrained|tikhonov|with (?:the |a )?penalty",
}
"""What tells apart quantities of one letter."""
_QUANTITIES = {
    "df": r"e?do?f|degrees? of freedom",
    "e": r"loo(?:cv)?|leave[- ]one[- ]out",
    "y": r"fitted values",
    "b": r"bias",
    "v": r"var|variance",
    "m": r"mse|mean squared error",
    "g": r"grad|gradient",
    "c": r"decay(?: factor)?",
    "d": r"det|determinant",
    "f": r"(?:shrinkage )?factors",
    r"\mu": r"multiplier",
    r"\alpha": r"dual (?:variables?|coefficients|solution|weights)",
    r"\sigma": r"eigenvalues",
    "line": r"line",
}
"""Words for a quantity, by the name that it usually has."""
_CONTRAST = re.compile(r"(?i)\b(?:unlike|instead of|rather than) (?:in |the |ordinary )*$")
_ENTRY_WORDS = re.compile(
    r"(?i)(?:(intercept|offset|constant)|slope)\b(?: (?:is|of|equals|about))*[\s:=≈*]*$"
)


def _pattern(table: dict[str, str]) -> re.Pattern[str]:
    choices = "|".join(f"({words})" for words in table.values())
    return re.compile(rf"(?i)(?<![^\W_])(?:{choices})(?![^\W_])")


_KIND, _QUANTITY = _pattern(_KINDS), _pattern(_QUANTITIES)


def kinds_in(words: str) -> list[str]:
    """Without those that are named only for contrast."""
    meant = (m for m in _KIND.finditer(words) if not _CONTRAST.search(words[: m.start()][-30:]))
    return [list(_KINDS)[(match.lastindex or 1) - 1] for match in meant]


def quantities_in(words: str) -> list[str]:
    return [list(_QUANTITIES)[(match.lastindex or 1) - 1] for match in _QUANTITY.finditer(words)]


def entry_in(words: str) -> int | None:
    """0 after "the intercept is", and 1 after "slope:"."""
    match = _ENTRY_WORDS.search(words[-60:])
    return int(not match[1]) if match else None


class Name(NamedTuple):
    base: str
    label: str = ""
    """A kind, or any other decoration that sets it apart."""
    entry: int | None = None


def name_of(term: object) -> Name | None:
    """θ̂, θ* and θ(λ) have one name. θ_OLS and θ^LS have another."""
    match term:
        case n.Symbol(letter, sub, sup, accent):
            labels = re.findall(r"\d+|\\?[^\d,()*]+", f"{sub},{sup}")
            digits = [label for label in labels if label.isdigit()]
            words = [_kind(label) for label in labels if label not in digits]
            if len(digits) > 1 or (sup.strip("()").isdigit() and "(" in sup):
                words, digits = [*words, *digits], []
            words += [accent] * (accent not in ("", "hat"))
            index = int(digits[0]) if digits else None
            return Name(_base(letter), ",".join(filter(None, words)), index)
        case n.Words(text):
            return Name(_base(text))
        case n.Apply("Var" | "Bias" as operator, (n.Symbol(letter),)) if letter in COEFFICIENTS:
            return Name(_base(operator))
        case n.Entry(inner, (n.Number(text),)) if text.isdigit() and (name := name_of(inner)):
            return name._replace(entry=int(text))
        case n.Transpose(inner) if (name := name_of(inner)) and name.base in COEFFICIENTS:
            return name
        case n.Power(inner, n.Number("2")) if name := name_of(inner):
            return name._replace(base=f"{name.base}²")
        case n.Norm(inner) | n.Bars(inner) if name := name_of(inner):
            return name._replace(base=f"‖{name.base}‖")
        case n.Apply("tr", (inner,)) if (name := name_of(inner)) and name.base == "v":
            return name
        case n.Apply("tr", (n.Symbol("H", "" | r"\lambda"),)):
            return Name("df")
        case n.Multiply((head, argument)) if argument.brackets and (name := name_of(head)):
            return _called(name, argument)
        case n.Multiply(letters) if len(letters) > 1 and not letters[0].brackets:
            word = "".join(getattr(s, "name", "") or getattr(s, "text", "") for s in letters)
            return Name(_base(word)) if quantities_in(word) and word.isalpha() else None
    return None


def _called(name: Name, argument: n.Term) -> Name | None:
    """θ(0) has no penalty, θ(ridge) has a label, and X(y) is a product."""
    if not isinstance(argument, n.Symbol | n.Number | n.Words | n.Multiply | n.Divide):
        return None
    if name.base in COEFFICIENTS:
        written = to_unicode(argument).strip("()[]")
        kinds = [LEAST_SQUARES] if written == "0" else kinds_in(written)
        return name._replace(label=name.label or "".join(kinds[:1]))
    return name if name.base in ("df", "m") else None


def _base(letter: str) -> str:
    found = quantities_in(letter) if len(letter) > 1 and letter[0] != "\\" else []
    return found[0] if found else letter


def _kind(label: str) -> str:
    if label in (r"\lambda", "r", "R"):
        return RIDGE
    return "" if label in ("opt", "min", r"\star", r"\ast") else (kinds_in(label) or [label])[0]


def relettered(symbol: n.Symbol, letter: str) -> n.Symbol:
    """w, β, b₀, t₀ or b̂ as the letter that the sheet has for the coefficients."""
    is_entry = symbol.name in ("b", "t") and symbol.sub in ("0", "1")
    is_usual = is_entry or (symbol.name, symbol.accent) == ("b", "hat")
    return replace(symbol, name=letter) if symbol.name in COEFFICIENTS or is_usual else symbol
