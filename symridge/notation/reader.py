"""Reading one term from LaTeX, Unicode or keyboard text. The reading is purely syntactic."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache
from typing import Any, cast

from lark import Lark, Transformer, UnexpectedToken
from lark.lexer import Lexer

from symridge.errors import NotationError
from symridge.limits import MAX_NESTING
from symridge.notation.bounds import require_modest
from symridge.notation.commands import typeset
from symridge.notation.derivatives import leibniz, with_derivatives
from symridge.notation.operators import Prefix
from symridge.notation.pairing import paired
from symridge.notation.products import Piece, Scripted, negated, product, span_of
from symridge.notation.roles import with_roles
from symridge.notation.scripts import scripted
from symridge.notation.tokens import Token, extent, refusal
from symridge.terms.nodes import (
    Add,
    Bars,
    Conditional,
    Derivative,
    Divide,
    Dots,
    Inner,
    Listing,
    Matrix,
    Norm,
    Number,
    Power,
    Root,
    Space,
    Symbol,
    Term,
    Words,
)

_OUT_OF_PLACE = {
    "RELATION": "a term cannot hold the sign {}",
    "ARROW": "a term cannot hold an arrow",
    "PARTIAL": "this ∂ is not part of a derivative",
    "CLOSE": "a term is missing before this bracket",
    "$END": "a term is missing after this",
    "SUB": "this subscript stands on nothing",
    "SUP": "this superscript stands on nothing",
    "ROW": "a term cannot hold a line break here",
    "CELL": "a term cannot hold an & here",
}


def read_term(text: str) -> Term:
    """The term that `text` shows. Raises NotationError, with a span, rather than guess."""
    tokens, _ = typeset(text)
    if not tokens:
        raise NotationError("there is no term here", (0, len(text)))
    return read_tokens(tokens)


def read_tokens(tokens: list[Token]) -> Term:
    term = _parse(tokens)
    start, end = extent(tokens)
    if end - start > 2 * MAX_NESTING:
        require_modest(term, (start, end))
    return term


def _parse(tokens: list[Token]) -> Term:
    if len(tokens) == 1 and tokens[0].type in ("LETTER", "NUMBER") and not tokens[0].font:
        return _ATOMS[tokens[0].type](tokens[0])
    ready = with_derivatives(with_roles(paired(tokens)))
    if not ready:
        raise refusal("there is no term here", tokens)
    parser = _parser().parse_interactive()
    feed: Callable[[Any], Any] = parser.parser_state.feed_token
    token = ready[0]
    try:
        for token in ready:
            is_atom = token.type in _ATOMS
            feed(Token("ATOM", "", token.start, token.end, parts=([token],)) if is_atom else token)
        token = token.retyped("$END")
        return cast(Term, parser.feed_token(cast(Any, token)))
    except UnexpectedToken:
        cause = _OUT_OF_PLACE.get(token.type, "{} is out of place here")
        raise NotationError(cause.format(token.value), token.span) from None


def _part(owner: Token, tokens: list[Token]) -> Term:
    if not tokens:
        raise refusal("a part of this is empty", [owner])
    return _parse(tokens)


def _letter(token: Token) -> Term:
    name, font = token.value, token.font
    if font in ("mathcal", "mathbb") and name != "I" and len(name) == 1:
        name = f"\\{font}{{{name}}}"
    style = font if font in ("bold", "arrow") else ""
    return Symbol(name, "", "", cast(Any, token.accent), font=cast(Any, style), span=token.span)


def _number(token: Token) -> Term:
    if token.value in ("0", "1") and token.font in ("bold", "arrow", "mathbb"):
        font = "arrow" if token.font == "arrow" else "bold"
        return Symbol(token.value, font=cast(Any, font), span=token.span)
    return Number(token.value, span=token.span)


def _root(token: Token) -> Term:
    inside, degree = token.parts
    if not degree:
        return Root(_part(token, inside), span=token.span)
    exponent = Divide(Number("1", span=token.span), _parse(degree), span=token.span)
    return Power(_part(token, inside), exponent, span=token.span)


def _matrix(token: Token) -> Term:
    cells = [_parse(cell) if cell else Number("0", span=token.span) for cell in token.parts]
    width = int(token.value)
    rows = tuple(tuple(cells[start : start + width]) for start in range(0, len(cells), width))
    return Matrix(rows, span=token.span)


def _derivative(token: Token) -> Term:
    body, variables, sign = leibniz(token, _parse)
    return Derivative(_parse(body), variables, sign=sign, span=token.span)


_ATOMS: dict[str, Callable[[Token], Term]] = {
    "LETTER": _letter,
    "LABEL": _letter,
    "NUMBER": _number,
    "ROOT": _root,
    "MATRIX": _matrix,
    "DERIVATIVE": _derivative,
    "FRACTION": lambda t: Divide(_part(t, t.parts[0]), _part(t, t.parts[1]), span=t.span),
    "DOTS": lambda token: Dots(cast(Any, token.value), span=token.span),
    "SPACE": lambda token: Space(span=token.span),
    "WORDS": lambda token: Words(token.value, span=token.span),
}


class _Rows(tuple[Term, ...]):
    """The items of a list that has semicolons, which in square brackets end rows."""

    rows: tuple[tuple[Term, ...], ...]


def _enclosed(opener: Token, inside: Term, closer: Token) -> Term:
    span = opener.start, closer.end
    match opener.value, inside:
        case "NORM", _:
            return Norm(inside, span=span)
        case "BAR", _:
            return Bars(inside, span=span)
        case "⟨", Listing((left, right), brackets="") | Conditional(left, right, brackets=""):
            return Inner(left, right, span=span)
        case "⟨", _:
            raise refusal("an inner product needs two terms", [opener, closer])
        case "[", Listing(_Rows() as items, brackets=""):
            if len({len(row) for row in items.rows}) > 1:
                raise refusal("the rows of this matrix differ in length", [opener, closer])
            return Matrix(items.rows, span=span)
    return replace(inside, brackets=cast(Any, opener.value or inside.brackets), span=span)


class _Builder(Transformer[Any, Term]):
    """One method for each rule of the grammar."""

    def conditional(self, parts: list[Any]) -> Term:
        term, _, condition = parts
        return Conditional(term, condition, span=span_of(term, condition))

    def listing(self, parts: list[Any]) -> Term:
        items: tuple[Term, ...] = tuple(parts[::2])
        if ends := [n for n, comma in enumerate(parts[1::2], 1) if comma.value == ";"]:
            rows = zip([0, *ends], [*ends, len(items)], strict=True)
            items = _Rows(items)
            items.rows = tuple(items[start:end] for start, end in rows)
        return Listing(items, span=span_of(items[0], items[-1]))

    def sum(self, parts: list[Any]) -> Term:
        terms: list[Term] = []
        for part in reversed(parts):
            if isinstance(part, Token):
                terms[-1] = negated(part, terms[-1])
            else:
                terms.append(part)
        if len(terms) == 1:
            return terms[0]
        return Add(tuple(reversed(terms)), span=span_of(terms[-1], terms[0]))

    def product(self, parts: list[Piece]) -> Term:
        return product(parts)

    def atom(self, parts: list[Token]) -> Term:
        token = parts[0].parts[0][0]
        term = _ATOMS[token.type](token)
        return scripted(term, parts[1:], _parse) if len(parts) > 1 else term

    def bracket(self, parts: list[Any]) -> Piece:
        term, scripts = _enclosed(*parts[:3]), parts[3:]
        if scripts and term.brackets:
            return Scripted(term, scripts, _parse)
        return scripted(term, scripts, _parse) if scripts else term

    def prefix(self, parts: list[Token]) -> Prefix:
        return Prefix(parts[0], parts[1:], _parse)

    def optimum(self, parts: list[Any]) -> Term:
        return Prefix(parts[0], parts[1:-1], _parse).applied(parts[-1])

    def at(self, parts: list[Token]) -> Prefix:
        return Prefix(parts[0], parts[1:], _parse)


class _Fed(Lexer):
    """Tokens are fed to the parser one by one, so there is nothing to lex."""

    def __init__(self, configuration: object) -> None:
        pass

    def lex(self, lexer_state: Any, parser_state: Any = None) -> Iterator[Any]:
        return iter(())


@cache
def _parser() -> Lark:
    return Lark.open(
        "grammar.lark", rel_to=__file__, parser="lalr", lexer=_Fed, transformer=_Builder()
    )
