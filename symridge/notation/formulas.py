"""Splitting one piece of mathematics into chains of relations and the words between them."""

import re
from dataclasses import dataclass, field
from typing import cast

from symridge.errors import LimitError, SymridgeError
from symridge.limits import MAX_CHAIN_LINKS
from symridge.notation.clauses import STARTS, Clause, clauses, flattened, is_complete
from symridge.notation.commands import typeset
from symridge.notation.passages import Connective, Formula, Prose, Sign, Unreadable
from symridge.notation.reader import read_tokens
from symridge.notation.tokens import SCRIPTS, Token, extent, is_relation
from symridge.notation.typesetter import Label
from symridge.terms.claims import Relation
from symridge.terms.nodes import Term

_REASON = re.compile(r"(?i)\W*(because|since|as|using|by|use|recall|note)\b")
_TYPED_PLAINLY = {("∈", "R"): ("SPACE", ""), ("∼", "N"): ("OPERATOR", "Normal")}
"""Letters that, just after the sign, stand for ℝ and 𝒩."""


@dataclass(slots=True)
class _Chain:
    tokens: list[Token]
    connective: str = ""
    aside: bool = False
    has_relation: bool = False
    hangs: bool = False
    """Whether its last row is aligned at a sign, so that a row which opens with & is indented."""

    def extend(self, clause: Clause, joint: list[Token] | None = None) -> None:
        tokens = clause.tokens
        last, first = self.tokens[-1], tokens[0]
        is_repeated = (last.type, last.value) == (first.type, first.value)
        if is_repeated and first.type in ("RELATION", "SIGN", "TIMES") and clause.follows("ROW"):
            tokens = tokens[1:]
        self.tokens += [*(joint or []), *tokens]
        self.has_relation |= clause.has_relation
        self.hangs |= is_relation(first)


@dataclass(slots=True)
class _Page:
    """The chains found so far."""

    chains: list[_Chain] = field(default_factory=list)
    main: _Chain | None = None
    """The chain that a new row continues."""
    current: _Chain | None = None
    in_reason: bool = False

    def add(self, clause: Clause, later: list[Clause]) -> None:
        row = max((n for n, token in enumerate(clause.lead) if token.type == "ROW"), default=None)
        lead = clause.lead[row:]
        if row is not None or clause.follows("RESUME"):
            self.current, self.in_reason = self.main, False
        arrows = [token.value for token in clause.lead if token.type == "ARROW"]
        if row is None and self.current and _opens_reason(lead, clause):
            self.in_reason = True
        chain = self.current
        if chain and not arrows and (joint := _joint(chain, clause, later)) is not None:
            chain.extend(clause, joint)
            return
        connective = arrows[-1] if arrows else ""
        self.current = _Chain(list(clause.tokens), connective, self.in_reason, clause.has_relation)
        self.current.hangs = clause.aligned or is_relation(clause.tokens[0])
        self.chains.append(self.current)
        takes_over = row is not None or arrows or clause.aligned or not self.main
        if (takes_over or not (self.main and self.main.hangs)) and not self.in_reason:
            self.main = self.current


def _opens_reason(lead: list[Token], clause: Clause) -> bool:
    types = [token.type for token in lead]
    in_margin = types.count("CELL") > 1 and "ARROW" not in types and not clause.aligned
    return in_margin or any(
        token.type == "REASON" or (token.type == "WORDS" and _REASON.match(token.value))
        for token in lead
    )


def _joint(chain: _Chain, clause: Clause, later: list[Clause]) -> list[Token] | None:
    """What goes between the chain and the clause if they are one, or None if they are two."""
    first = clause.tokens[0]
    if clause.follows("REASON"):
        return None
    if first.type not in STARTS and first.value != "-":
        return []
    if not is_complete(chain.tokens):
        return None if clause.follows("STOP", "COMMA") else []
    if [token.type for token in clause.lead if token.type != "GAP"] == ["COMMA"]:
        comma = [token for token in clause.lead if token.type == "COMMA"]
        return comma if _is_one_list(chain, clause, later) else None
    is_indented = clause.follows("ROW") and (
        clause.lead[-1].type == "GAP" or (clause.lead[-1].type == "CELL" and chain.hangs)
    )
    if first.value == "-" and not clause.follows("STOP", "COMMA", "COLON"):
        is_own_equation = clause.has_relation and (chain.has_relation or clause.follows("WORDS"))
        is_after_words = clause.lead[-1].type == "WORDS"
        return None if is_after_words or (is_own_equation and not is_indented) else []
    if clause.follows("STOP", "COMMA", "COLON", "WORDS", "RESUME"):
        return None
    if not chain.has_relation:
        return None if clause.follows("ROW", "GAP") else []
    if clause.has_relation or _leads_a_list(clause, later):
        return None
    if clause.follows("ROW") and not is_indented:
        return [first.retyped("BAD", "it is not clear whether this continues the row before")]
    return None if [token.type for token in clause.lead] == ["CELL", "CELL"] else []


def _is_item(tokens: list[Token]) -> bool:
    """Whether the tokens are symbols or dots between commas."""
    return all(token.type in ("LETTER", "DOTS", "COMMA", *SCRIPTS) for token in tokens)


def _leads_a_list(clause: Clause, later: list[Clause]) -> bool:
    """Whether the clause is the x of `x, y ∈ ℝ`."""
    for following in later:
        if not _is_item(clause.tokens) or [token.type for token in following.lead] != ["COMMA"]:
            return False
        if following.has_relation:
            return True
        clause = following
    return False


def _is_conditioned(tokens: list[Token]) -> bool:
    """Whether the tokens are the `y | x` of `y | x, θ ∼ 𝒩(…)`."""
    bars = [position for position, token in enumerate(tokens) if token.type == "BAR"]
    return len(bars) == 1 and is_complete(tokens[: bars[0]])


def _is_one_list(chain: _Chain, clause: Clause, later: list[Clause]) -> bool:
    if not chain.has_relation:
        if not clause.has_relation or _is_conditioned(chain.tokens):
            return True
        return _is_item(chain.tokens) and not clause.follows("GAP")
    if clause.has_relation:
        return False
    in_range = "DOTS" in (chain.tokens[-1].type, clause.tokens[0].type)
    return in_range or not _leads_a_list(clause, later)


def read_formulas(text: str, offset: int = 0, inline: bool = False) -> list[Prose | Formula]:
    """The passages of `text`, in order. Spans count from `offset`. Never raises."""
    try:
        tokens, labels = typeset(text, offset)
        if len(tokens) > MAX_CHAIN_LINKS and sum(map(is_relation, tokens)) > MAX_CHAIN_LINKS:
            raise LimitError(f"the formula has more than {MAX_CHAIN_LINKS:,} relation signs")
    except SymridgeError as error:
        span = offset, offset + len(text)
        return [Formula((Unreadable(str(error), error.span or span),), (), span, inline=inline)]
    passages = _passages(tokens, text, offset, inline, aside=False)
    for label in labels:
        passages += _passages(_claim(label), text, offset, inline, aside=True)
    return sorted(passages, key=lambda p: (p.span[0], isinstance(p, Formula) and p.aside))


def _claim(brace: Label) -> list[Token]:
    """What a label says of the part under its brace: an equation, or only words."""
    part, label = brace
    if any(map(is_relation, label[1:])) and not is_relation(label[0]):
        return label
    if not part or not label:
        return [token for token in label if token.type == "WORDS"]
    if is_relation(label[0]):
        return [*part, *label]
    equals = Token("RELATION", "=", label[0].start, label[0].start)
    name = label[0].value
    if _is_item(label) and all(token.type in SCRIPTS for token in label[1:]):
        is_letter = (len(name) == 1 and label[0].font != "roman") or name.startswith("\\")
        return [*label, equals, *part] if is_letter else []
    if len(label) == 1 and name == "0":
        return [*part, equals, *label]
    return [token for token in label if token.type == "WORDS"]


def _passages(
    tokens: list[Token], text: str, offset: int, inline: bool, aside: bool
) -> list[Prose | Formula]:
    if len(tokens) == 1 and is_relation(tokens[0]):
        return [Prose(tokens[0].value, tokens[0].span)]  # A sign that is spoken of, not used.
    found = clauses(tokens, text, offset)
    page = _Page()
    for number, clause in enumerate(found):
        if clause.tokens:
            page.add(clause, found[number + 1 : number + 20])
    passages: list[Prose | Formula] = [_formula(chain, inline, aside) for chain in page.chains]
    for clause in found:
        kinds = ("WORDS",) if clause.tokens else ("WORDS", "ARROW")
        if words := [token for token in clause.lead if token.type in kinds]:
            passages.append(Prose(_sentence(words), extent(words)))
    return passages


def _sentence(words: list[Token]) -> str:
    pieces = (
        word.value if n and word.start == words[n - 1].end and len(word.value) == 1
        else " " + word.value
        for n, word in enumerate(words)
    )  # fmt: skip
    return "".join(pieces) + " "


def _formula(chain: _Chain, inline: bool, aside: bool) -> Formula:
    signs = [token for token in chain.tokens if is_relation(token)]
    runs: list[list[Token]] = [[]]
    for token in chain.tokens:
        if is_relation(token):
            runs.append([])
        else:
            runs[-1].append(token)
    if signs and [(token.type, token.value) for token in runs[0]] == [("BIG", "nabla")]:
        runs[0] = [runs[0][0].retyped("WORDS", "gradient")]
    sides = [_side(run, sign) for run, sign in zip(runs, [None, *signs], strict=True)]
    span = min(token.start for token in chain.tokens), max(token.end for token in chain.tokens)
    return Formula(
        tuple(sides),
        tuple(Sign(cast(Relation, sign.value), sign.span) for sign in signs),
        span,
        cast(Connective, chain.connective),
        inline,
        aside or chain.aside,
    )


def _side(tokens: list[Token], sign: Token | None) -> Term | Unreadable | None:
    if not tokens:
        return Unreadable("nothing follows this sign", sign.span) if sign else None
    tokens = flattened(tokens)
    if sign and (meaning := _TYPED_PLAINLY.get((sign.value, tokens[0].value))):
        tokens[0] = tokens[0].retyped(*meaning)
    try:
        return read_tokens(tokens)
    except SymridgeError as error:
        return Unreadable(str(error), error.span or extent(tokens))
