"""Cutting a piece of mathematics at its punctuation, spaces, arrows and words."""

import re
from dataclasses import dataclass, field

from symridge.notation.tokens import (
    OPERAND_ENDS,
    OPERAND_STARTS,
    Token,
    extent,
    head,
    is_relation,
    outermost,
    type_at,
)
from symridge.notation.vocabulary import WORDS

ENDS = OPERAND_ENDS | {"GROUP", "BAR", "NORM", "BAD", "MARK", "LABEL"}
STARTS = OPERAND_STARTS | {"GROUP", "BAD", "BLANK", "ARG"}
_SPACES = ("CELL", "GAP")
_BREAKS = ("ROW", "CELL", "GAP", "COMMA", "COLON", "STOP", "ARROW", "REASON", "RESUME")
_ARITHMETIC = ("SIGN", "TIMES", "OVER", "RELATION", "BIG", "OPERATOR")
_TAG = re.compile(r"[(\[](?:[0-9]+(?:\.[0-9]+)*[a-z]?|\*+|[ivx]+|†)[(\[]")
_WIDE_SPACE = re.compile(r"\s{3}|\\[ ;:]|~")
_LEAD_IN = re.compile(r"(?i).*(:|\b(so|is|thus|hence|then|and|or|gives|get|set|which|to))$")


@dataclass(slots=True)
class Clause:
    """A run of mathematics, with all that separates it from the run before."""

    lead: list[Token] = field(default_factory=list)
    tokens: list[Token] = field(default_factory=list)
    aligned: bool = False
    """Whether an & stands inside it."""

    def follows(self, *types: str) -> bool:
        return any(token.type in types for token in self.lead)

    @property
    def has_relation(self) -> bool:
        return any(map(is_relation, self.tokens))


def is_complete(tokens: list[Token]) -> bool:
    """Whether the tokens end with a term, and not with a sign or operator that awaits one."""
    return bool(tokens) and head(tokens).type in ENDS


def clauses(tokens: list[Token], text: str, offset: int) -> list[Clause]:
    """The last clause may have no tokens. A bracket with its inside is one token, a GROUP."""
    tokens = _opened(_grouped(tokens), text, offset)
    _mark_implications(tokens)
    found = [Clause()]
    for position, token in enumerate(tokens):
        clause = found[-1]
        if token.type in _SPACES and clause.tokens and _is_inside(clause, tokens, position):
            clause.aligned |= token.type == "CELL"
            continue
        if token.type == "LETTER" and _is_plain_word(token, tokens, position, text, offset):
            token = token.retyped(
                "WORDS" if _is_prose(token, clause, tokens, position) else "LETTER"
            )
        if _separates(token, clause, tokens, position):
            if clause.tokens:
                found.append(Clause())
            found[-1].lead.append(token)
        else:
            clause.tokens.append(token)
    return found


def _grouped(tokens: list[Token]) -> list[Token]:
    """A bracket that is left open, or that spans two steps of a chain, groups nothing."""
    result: list[Token] = []
    opened: list[int] = []
    for position, token in enumerate(tokens):
        if token.type == "BLANK" and token.value == "right":
            continue
        if is_relation(token) and {type_at(tokens, position + n) for n in (-1, 1)} & {
            "ROW",
            "CELL",
        }:
            opened.clear()
        result.append(token)
        if token.type == "OPEN":
            opened.append(len(result) - 1)
        elif token.type == "CLOSE" and opened:
            start = opened.pop()
            inside = [part for part in result[start:] if part.type not in ("ROW", "CELL")]
            if _holds_rows(result[start:]):
                inside[0] = inside[0].retyped("BAD", "rows in brackets need a matrix environment")
            result[start:] = [Token("GROUP", "", *extent(inside), parts=(inside,))]
    return result


def _holds_rows(tokens: list[Token]) -> bool:
    """Whether a line break or an & stands between two terms, which may be separate entries."""
    return any(
        token.type in ("ROW", "CELL")
        and tokens[position - 1].type in OPERAND_ENDS
        and tokens[position + 1].type in OPERAND_STARTS
        for position, token in enumerate(tokens[:-1])
    )


def flattened(tokens: list[Token]) -> list[Token]:
    flat: list[Token] = []
    pending = tokens[::-1]
    while pending:
        token = pending.pop()
        if token.type == "GROUP":
            pending.extend(reversed(token.parts[0]))
        else:
            flat.append(token)
    return flat


def _opened(tokens: list[Token], text: str, offset: int) -> list[Token]:
    """Drop equation numbers, and open the brackets around a remark."""
    result: list[Token] = []
    for position, token in enumerate(tokens):
        if token.type != "GROUP":
            result.append(token)
            continue
        group = token.parts[0]
        before = result[-1] if result else Token("ROW", "", offset, offset)
        is_apart = before.type in (*_BREAKS, "WORDS") or (
            before.type in ENDS and _is_spaced(before, token, text, offset)
        )
        after = type_at(tokens, position + 1)
        is_last = after in ("", "ROW", "STOP", "COMMA")
        is_awaited = before.type == "CELL" and type_at(result, len(result) - 2) == "RELATION"
        spelled = "".join(part.type if part.parts else part.value for part in group)
        is_tag = not is_awaited and _TAG.fullmatch(spelled)
        if is_tag and is_last and before.type == "DOTS":
            result.pop()
        elif is_tag and is_apart and (is_last or after in ("GAP", "COLON")):
            pass
        elif _is_remark(group[1:-1], is_apart, head(result)) and (
            is_last or after in (*_BREAKS, "WORDS")
        ):
            result += [group[0].retyped("REASON"), *group[1:-1], group[-1].retyped("RESUME")]
        else:
            result.append(token)
    return result


def _is_spaced(left: Token, right: Token, text: str, offset: int) -> bool:
    return bool(_WIDE_SPACE.search(text[left.end - offset : right.start - offset]))


def _is_remark(inside: list[Token], is_apart: bool, before: Token) -> bool:
    if any(token.type in ("COLON", "BAR") for token in inside) or not inside:
        return False
    if before.type in _ARITHMETIC:
        return False
    is_wordy = inside[0].type == "WORDS" or (is_apart and _is_word(inside[0]))
    if is_wordy and type_at(inside, 1) not in ("SIGN", "TIMES", "OVER", "SUB", "SUP"):
        return True
    is_range = any(token.type == "DOTS" for token in inside)
    is_argument = before.type in ("LETTER", "OPERATOR", "NUMBER") and not (is_apart or is_range)
    return not is_argument and any(is_relation(token) for _, token in outermost(inside))


def _mark_implications(tokens: list[Token]) -> None:
    """A thin arrow between two equations, or at the head of one, means "implies"."""
    previous = ""
    marks = [
        (position, token)
        for position, token in enumerate(tokens)
        if token.type in ("RELATION", "ROW", "COMMA", "WORDS", "ARROW") or token.value in "↓↑"
        if token.value or token.type == "ROW"
    ]
    for number, (position, token) in enumerate(marks):
        following = marks[number + 1][1].type if number + 1 < len(marks) else ""
        opens = type_at(tokens, position - 1) in ("", *_BREAKS)
        leads_on = following == "RELATION" and (previous == "RELATION" or opens)
        if token.value == "→" and (leads_on or position == len(tokens) - 1):
            tokens[position] = token.retyped("ARROW", "⇒")
        elif token.type == "MARK":
            tokens[position] = token.retyped("RELATION", "→")
        previous = tokens[position].type


def _is_inside(clause: Clause, tokens: list[Token], position: int) -> bool:
    """Whether a space or an & only arranges the clause that it stands in."""
    if not is_complete(clause.tokens):
        return True
    ahead = (token for token in tokens[position : position + 9] if token.type not in _SPACES)
    following = next(ahead, tokens[position])
    return following.type in ("RELATION", "TIMES", "OVER") or following.value == "+"


def _is_word(token: Token) -> bool:
    return token.font == "roman" and len(token.value) > 1 and token.value.isalpha()


def _is_plain_word(
    token: Token, tokens: list[Token], position: int, text: str, offset: int
) -> bool:
    """Whether an upright word is neither a known name, nor a factor, nor a function."""
    if not _is_word(token) or token.value in WORDS or token.value == "const":
        return False
    if type_at(tokens, position + 1) == "GROUP":
        return False
    is_factor = type_at(tokens, position - 1) in ENDS - {"WORDS"}
    return not is_factor or _is_spaced(tokens[position - 1], token, text, offset)


def _is_prose(token: Token, clause: Clause, tokens: list[Token], position: int) -> bool:
    following = tokens[position + 1 : position + 3]
    following = [token for token in following if token.type != "CELL"]
    if clause.tokens and head(clause.tokens).type in _ARITHMETIC:
        return False
    if type_at(following, 0) in ("SUB", "SUP"):
        return False
    is_subject = bool(following) and (
        following[0].type in ("RELATION", "TIMES", "OVER") or following[0].value == "+"
    )
    return bool(clause.tokens) or not is_subject or bool(_LEAD_IN.match(token.value))


def _separates(token: Token, clause: Clause, tokens: list[Token], position: int) -> bool:
    if token.type == "WORDS":
        return _is_prose(token, clause, tokens, position)
    if token.type not in _BREAKS:
        return False
    if token.type not in ("STOP", "COMMA") or type_at(tokens, position + 1) not in STARTS:
        return True
    if not is_complete(clause.tokens):
        return True
    before, after = clause.tokens[-1], tokens[position + 1]
    touches = before.end == token.start, token.end == after.start
    if token.type == "STOP":
        # A full stop with the same space on each side is a product sign.
        return touches[0] != touches[1] or after.type == "WORDS"
    in_list = "COMMA" in (type_at(tokens, position - 2), type_at(tokens, position + 2))
    if before.type == after.type == "NUMBER" and all(touches) and not in_list:
        token.type, token.value = "BAD", "this comma may mark decimals or separate two numbers"
    return token.type == "COMMA"
