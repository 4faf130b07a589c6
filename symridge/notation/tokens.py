"""Tokens, and the small questions that every pass asks of a run of them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from symridge.errors import NotationError, Span


@dataclass(slots=True)
class Token:
    """`type` is a terminal of the grammar, or a kind that an earlier pass consumes.

    A token of type BAD stands for text that cannot be read, and its value is the cause.
    """

    type: str
    value: str
    start: int
    end: int
    font: str = ""
    accent: str = ""
    parts: Sequence[list[Token]] = ()
    """The arguments of a command, the inside of a script, or the cells of a matrix."""

    @property
    def span(self) -> Span:
        return self.start, self.end

    def retyped(self, type: str, value: str | None = None) -> Token:
        return Token(type, self.value if value is None else value, *self.span, parts=self.parts)


SCRIPTS = frozenset({"SUB", "SUP", "PRIME"})
ATOMS = frozenset({"LETTER", "NUMBER", "DOTS", "SPACE", "FRACTION", "ROOT", "MATRIX", "WORDS"})
OPERAND_STARTS = ATOMS | {"OPEN", "OPERATOR", "BIG", "OPTIMUM", "PARTIAL", "BAR", "NORM"}
OPERAND_ENDS = ATOMS | SCRIPTS | {"CLOSE"}
DEPTH_CHANGE = {"OPEN": 1, "CLOSE": -1}


def extent(tokens: Sequence[Token]) -> Span:
    return tokens[0].start, tokens[-1].end


def refusal(cause: str, tokens: Sequence[Token]) -> NotationError:
    return NotationError(cause, extent(tokens))


def outermost(tokens: Sequence[Token]) -> Iterator[tuple[int, Token]]:
    """The tokens that stand inside no bracket, with their positions."""
    depth = 0
    for position, token in enumerate(tokens):
        if token.type in DEPTH_CHANGE:
            depth += DEPTH_CHANGE[token.type]
        elif depth <= 0:
            yield position, token


def split(tokens: Sequence[Token], divides: Callable[[Token], bool]) -> list[list[Token]]:
    """The runs between the outermost tokens that `divides` picks."""
    cuts = [-1, *(at for at, token in outermost(tokens) if divides(token)), len(tokens)]
    return [list(tokens[cuts[n] + 1 : cuts[n + 1]]) for n in range(len(cuts) - 1)]


def is_comma(token: Token) -> bool:
    return token.type == "COMMA"


def is_relation(token: Token) -> bool:
    return token.type == "RELATION"


def closing(tokens: Sequence[Token], opening: int) -> int | None:
    """The position of the bracket that closes the one at `opening`."""
    depth = 0
    for position in range(opening, len(tokens)):
        depth += DEPTH_CHANGE.get(tokens[position].type, 0)
        if depth == 0:
            return position
    return None


def is_bracketed(tokens: Sequence[Token]) -> bool:
    return bool(tokens) and tokens[0].type == "OPEN" and closing(tokens, 0) == len(tokens) - 1


def after_scripts(tokens: Sequence[Token], position: int) -> int:
    """The first position past the token at `position` and its scripts."""
    position += 1
    while position < len(tokens) and tokens[position].type in SCRIPTS:
        position += 1
    return position


def type_at(tokens: Sequence[Token], position: int) -> str:
    return tokens[position].type if 0 <= position < len(tokens) else ""


def head(tokens: Sequence[Token]) -> Token:
    """The last token that is not a script."""
    return next((t for t in reversed(tokens) if t.type not in SCRIPTS), Token("", "", 0, 0))
