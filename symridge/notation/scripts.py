"""Subscripts and superscripts: labels, entries, transposes, inverses and powers."""

import re
from collections.abc import Callable
from dataclasses import replace

from symridge.errors import Span
from symridge.notation.bounds import modest_exponent
from symridge.notation.tokens import (
    Token,
    closing,
    is_bracketed,
    is_comma,
    is_relation,
    refusal,
    split,
)
from symridge.notation.vocabulary import ACCENTS, LABEL_WORDS
from symridge.terms.nodes import (
    Apply,
    Bars,
    Dots,
    Entry,
    Inner,
    Inverse,
    Listing,
    Norm,
    Number,
    Power,
    Prime,
    Space,
    Symbol,
    Term,
    Transpose,
)

type Parse = Callable[[list[Token]], Term]

_SPELLED = {
    ("CLOSE", "("): ")", ("CLOSE", "["): "]", ("CLOSE", "{"): "}", ("TIMES", "times"): "×",
    ("TIMES", "cdot"): "·", ("TIMES", "hadamard"): "∘", ("DOTS", "across"): "…",
    ("BAR", ""): "|", ("MARK", "T"): "T",
}  # fmt: skip
_WHOLE_ROW = ("·", ":", "*")
_TWO_INDICES = re.compile(r"[ijkl],?[ijkl]")
_INDEX_LIKE = re.compile(
    r"\((-?[a-z]|[0-9]+|\\[a-z]+|[A-SU-Z]|[a-z]([-+][0-9]|,[a-z])|[a-z]{2,})\)"
)
_SIZES = frozenset("DHKMNP")


def label(tokens: list[Token]) -> str:
    """The tokens as a string without fonts, braces or spaces."""
    return "".join(map(_spelled, tokens))


def _spelled(token: Token) -> str:
    if token.type == "BAD":
        raise refusal(token.value, [token])
    if token.type in ("SUB", "SUP"):
        inside = label(token.parts[0])
        is_single = re.fullmatch(r".|\\[A-Za-z]+", inside)
        return {"SUB": "_", "SUP": "^"}[token.type] + (inside if is_single else f"{{{inside}}}")
    if token.type == "FRACTION":
        return "/".join(map(label, token.parts))
    if token.parts:
        raise refusal("this is too much for a label", [token])
    text = _SPELLED.get((token.type, token.value), token.value).replace(" ", "")
    return f"\\{token.accent}{text}" if token.accent else text


def scripted(base: Term, scripts: list[Token], parse: Parse) -> Term:
    """`base` with its scripts. A subscript that names or qualifies it comes before any power."""
    assert base.span is not None
    start = base.span[0]
    subscript = next((script for script in scripts if script.type == "SUB"), None)
    if subscript and base.brackets in ("{", "(") and any(map(is_relation, subscript.parts[0])):
        span = start, scripts[-1].end
        return Listing((base, Dots(span=span)), span=span)  # A family: {xᵢ} for i = 1, …, n.
    if subscript and not _is_entry_of_result(base, scripts, subscript):
        scripts = [script for script in scripts if script is not subscript]
        base = _lowered(base, subscript.parts[0], (start, subscript.end), parse)
    for script in scripts:
        assert base.span is not None
        span = start, max(script.end, base.span[1])
        if script.type == "PRIME":
            base = Prime(base, span=span)
        elif script.type == "SUB":
            base = _lowered(base, script.parts[0], span, parse)
        else:
            base = _raised(base, script.parts[0], span, parse)
    return base


def _is_entry_of_result(base: Term, scripts: list[Token], subscript: Token) -> bool:
    """Whether the subscript picks from a transpose or inverse, as in (XᵀX)⁻¹ⱼⱼ."""
    above = [label(s.parts[0]) if s.parts else "T" for s in scripts if s is not subscript]
    if not above or above[0] not in ("T", "-1", "-T", "-2"):
        return False
    below = label(subscript.parts[0])
    if base.brackets:
        return bool(_TWO_INDICES.fullmatch(below)) or (
            scripts[0] is not subscript and above[0] != "T"
        )
    return scripts[0] is not subscript and bool(_TWO_INDICES.fullmatch(below))


def _lowered(base: Term, tokens: list[Token], span: Span, parse: Parse) -> Term:
    text = label(tokens) if not isinstance(base, Norm | Bars) else ""
    match base:
        case Symbol(sub="", brackets=""):
            if "\\" + text in ACCENTS and not base.accent:
                return replace(base, accent=text, span=span)  # type: ignore[arg-type]
            if text == "star" and not base.sup:
                return replace(base, sup="*", span=span)
            return replace(base, sub=text, span=span)
        case Number("0" | "1" as digit, brackets=""):
            return Symbol(digit, text, span=span)
        case Norm(term, None, brackets="") | Bars(term, brackets=""):
            return Norm(term, _norm_kind(tokens, parse), span=span)
        case Inner(brackets="") if text in ("F", "2"):
            return base
        case Space(()):
            return Symbol(r"\mathbb{R}", text, span=span)
        case Number() | Inner(brackets="") | Space():
            raise refusal("a subscript has no meaning here", tokens)
    if "×" in text:
        return replace(base, span=span)  # A note of the shape.
    if text == "+":
        return Apply("max", (base, Number("0", span=span)), span=span)
    return Entry(base, _indices(tokens, parse), span=span)


def _norm_kind(tokens: list[Token], parse: Parse) -> Term:
    if len(tokens) == 2 and tokens[0].value in (r"\ell", "l", "L"):
        tokens = tokens[1].parts[0] if tokens[1].type in ("SUB", "SUP") else tokens[1:]
    kind = parse(tokens)
    is_frobenius = isinstance(kind, Symbol) and kind.name.lower().startswith("fro")
    return Symbol("F", span=kind.span) if is_frobenius else kind


def _indices(tokens: list[Token], parse: Parse) -> tuple[Term | None, ...]:
    runs = split(tokens, is_comma)
    if len(runs) == 1 and len(tokens) == 2 and tokens[1].type not in ("SUB", "SUP", "PRIME"):
        runs = [[token] for token in tokens] if tokens[0].type != "SIGN" else runs
    elif len(tokens) == 1 and re.fullmatch(r"[1-9]{2}|[ijk]{2}", tokens[0].value):
        kind = "NUMBER" if tokens[0].type == "NUMBER" else "LETTER"
        runs = [[tokens[0].retyped(kind, character)] for character in tokens[0].value]
    if len(runs) > 2 or not all(runs) or re.search(r"(?<![\\a-z])[A-Za-z]{3}", label(tokens)):
        raise refusal("this subscript is not an index", tokens)
    return tuple(None if label(run) in _WHOLE_ROW else parse(run) for run in runs)


def _is_transpose(token: Token) -> bool:
    return (token.value == "T" and not token.accent) or (token.value, token.font) == ("t", "roman")


def _raised(base: Term, tokens: list[Token], span: Span, parse: Parse) -> Term:
    if not tokens:
        return base
    if isinstance(base, Space):
        return _space(base, tokens, span, parse)
    first = tokens[0]
    if first.type == "PRIME":
        return _raised(Prime(base, span=span), tokens[1:], span, parse)
    if len(tokens) == 1 and (_is_transpose(first) or first.value in ("tr", "transpose")):
        return Transpose(base, span=span)
    if _is_transpose(first) and tokens[1].type == "SUP" and len(tokens) == 2:
        return _raised(Transpose(base, span=span), tokens[1].parts[0], span, parse)
    if isinstance(base, Symbol) and not base.brackets and (count := _label_length(base, tokens)):
        named = replace(base, sup=base.sup + label(tokens[:count]), span=span)
        return _raised(named, tokens[count + _is_comma_at(tokens, count) :], span, parse)
    values = [token.value for token in tokens]
    if values in (["+"], ["†"]):
        return Apply("pinv", (base,), span=span)
    if values in (["-", "1"], ["(", "-", "1", "("]):
        return Inverse(base, span=span)
    if len(tokens) > 1 and _is_transpose(tokens[-1]):
        if values[:-1] == ["-"]:
            return Transpose(Inverse(base, span=span), span=span)
        if all(token.type in ("NUMBER", "SIGN", "OVER") for token in tokens[:-1]):
            return Transpose(_raised(base, tokens[:-1], span, parse), span=span)
    if values[0] == "*" or values in (["(", index, "("] for index in "ijkt"):
        raise refusal("this superscript is read on a single symbol only", tokens)
    return Power(base, modest_exponent(parse(tokens)), span=span)


def _is_comma_at(tokens: list[Token], position: int) -> bool:
    return position < len(tokens) and is_comma(tokens[position])


def _label_length(base: Symbol, tokens: list[Token]) -> int:
    """How many tokens at the start of a superscript belong to the symbol's name."""
    first = tokens[0]
    if first.value in ("*", r"\perp") and first.type in ("TIMES", "MARK"):
        return 1
    if len(tokens) == 1 and first.value == "-":
        return base.name.islower()  # On a capital it may be a generalised inverse.
    if first.type == "OPEN":
        count = (closing(tokens, 0) or 0) + 1
        is_power_of_e = base.name == "e" and not (is_bracketed(tokens) and len(tokens) == 3)
        return count if _INDEX_LIKE.fullmatch(label(tokens[:count])) and not is_power_of_e else 0
    if base.name == "e" or first.type not in ("LETTER", "LABEL", "WORDS", "OPTIMUM"):
        return 0
    count = len(tokens) - (len(tokens) > 1 and _is_transpose(tokens[-1]))
    if any(token.type in ("SUB", "SUP", "FRACTION", "OVER") for token in tokens):
        return 0
    text = label(tokens[:count])
    if text.lower() in LABEL_WORDS or re.match(r"[A-Za-z]{3}|[A-Z][A-Z0-9]", text):
        return count
    is_capital = len(text) == 1 and text.isupper() and text not in _SIZES
    is_named = first.font == "roman" or (bool(base.accent) and text == r"\lambda")
    return count if is_capital or is_named else 0


def _space(base: Space, tokens: list[Token], span: Span, parse: Parse) -> Term:
    if label(tokens) in ("+", "++"):
        return Symbol(r"\mathbb{R}", label(tokens), span=span)
    sizes = split(tokens, lambda token: token.value in ("times", "x", "*", ","))
    if base.sizes or not all(sizes):
        raise refusal("these are not the sizes of a space", tokens)
    return Space(tuple(map(parse, sizes)), span=span)
