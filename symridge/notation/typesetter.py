"""Taking tokens as TeX does: groups, arguments, options and switches of font."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from symridge.errors import LimitError
from symridge.limits import MAX_NESTING
from symridge.notation.fonts import styled
from symridge.notation.tokens import DEPTH_CHANGE, Token
from symridge.notation.vocabulary import FONT_SWITCHES, TEXT_FONTS

_ACTIVE = frozenset(
    {"COMMAND", "BEGIN_GROUP", "END_GROUP", "SCRIPT", "ROW", r"\begin", r"\end", *TEXT_FONTS}
)


class Label(NamedTuple):
    """What is written under or over a part of a formula, or over a sign and so at no part."""

    part: list[Token]
    label: list[Token]


@dataclass
class Typesetter:
    """Reads the tokens of one piece of mathematics, front to back."""

    pending: list[Token]
    """In reverse order."""
    is_latex: bool
    actions: Mapping[str, Action]
    """By the name of a command, or the type of a token."""
    labels: list[Label] = field(default_factory=list)
    depth: int = 0
    end: int = 0
    """Where the last token taken ends."""

    def take(self) -> Token:
        token = self.pending.pop()
        self.end = token.end
        return token

    def next_is(self, type: str, value: str | None = None) -> bool:
        pending = self.pending
        return bool(pending) and pending[-1].type == type and value in (None, pending[-1].value)

    def ahead(self, count: int) -> str:
        """The values of the next tokens. A closing bracket has the value of its opening one."""
        return "".join(token.value for token in self.pending[: -count - 1 : -1])

    def bad(self, cause: str, token: Token) -> Token:
        return Token("BAD", cause, token.start, max(token.end, self.end))

    def run(self, opener: Token | None = None, closer: str = "") -> list[Token]:
        """The tokens up to the one of type `closer`, or to the end."""
        seen: list[Token] = []
        while self.pending and self.pending[-1].type != closer:
            token = self.take()
            if token.type not in _ACTIVE:
                seen.append(token)
            elif token.value in FONT_SWITCHES or token.value == r"\over":
                self.descend(token)
                rest = self.run(opener, closer)
                self.depth -= 1
                if token.value == r"\over":
                    start = (seen or [token])[0].start
                    return [Token("FRACTION", "", start, self.end, parts=(seen, rest))]
                return seen + styled(rest, FONT_SWITCHES[token.value])
            else:
                self.carry_out(token, seen)
        if self.pending:
            self.take()
        elif opener and closer == "END_GROUP":
            seen.append(Token("BAD", "this brace is never closed", *opener.span))
        return seen

    def descend(self, token: Token) -> None:
        self.depth += 1
        if self.depth > MAX_NESTING:
            raise LimitError(f"the formula is nested more than {MAX_NESTING} deep", token.span)

    def carry_out(self, token: Token, seen: list[Token]) -> None:
        self.descend(token)
        name = token.value if token.type == "COMMAND" else token.type
        if action := self.actions.get(name):
            action(self, token, seen)
        else:
            seen.append(self.bad(f"the command {name} is not known", token))
        self.depth -= 1

    def argument(self, owner: Token) -> list[Token]:
        """A group in braces, or else one character or one command with its own arguments."""
        if not self.pending or self.pending[-1].type in ("END_GROUP", "ROW", "CELL"):
            return [self.bad("something is missing after this", owner)]
        token = self.take()
        if token.type == "BEGIN_GROUP":
            return self.run(token, "END_GROUP")
        if token.type == "NUMBER" and token.value.isdigit() and len(token.value) > 1:
            self.pending.append(Token("NUMBER", token.value[1:], token.start + 1, token.end))
            self.end = token.start + 1
            return [Token("NUMBER", token.value[0], token.start, self.end)]
        if token.type not in _ACTIVE:
            return [token]
        seen: list[Token] = []
        self.carry_out(token, seen)
        return seen

    def bracketed(self) -> list[Token]:
        """The bracket that comes next, with all up to its partner."""
        seen: list[Token] = []
        depth = 0
        while self.pending and (depth or not seen) and not self.next_is("END_GROUP"):
            token = self.take()
            depth += DEPTH_CHANGE.get(token.type, 0)
            if token.type in _ACTIVE:
                self.carry_out(token, seen)
            else:
                seen.append(token)
        return seen

    def option(self) -> list[Token]:
        return self.bracketed()[1:-1] if self.next_is("OPEN", "[") else []

    def skip_star(self) -> None:
        if self.next_is("TIMES", "*"):
            self.take()


type Action = Callable[[Typesetter, Token, list[Token]], None]
"""Takes the arguments of a token, and adds what it shows to the tokens seen so far."""
