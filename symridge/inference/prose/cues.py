"""Which formulas the words let stand as definitions, assumptions or conditions."""

from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass
from functools import cache

from symridge.inference.prose import cue_words, forms
from symridge.inference.prose.cue_words import Form, Rule
from symridge.inference.prose.declarations import declared
from symridge.inference.prose.lexicon import phrases
from symridge.inference.prose.moods import Mood
from symridge.inference.prose.sentences import Sentence
from symridge.inference.prose.stationarity import Stationarity
from symridge.inference.prose.tokens import Token, links
from symridge.inference.prose.vocabulary import Piece, Tag, Trait
from symridge.inference.statements import Cue
from symridge.notation.passages import Formula
from symridge.terms.claims import Claim, Moments
from symridge.terms.nodes import Entry, Listing, Prime, Symbol, Term
from symridge.terms.tree import symbols

_EQUALS = ("=", ":=", "←")
_BOUNDS = ("<", "≤", ">", "≥", "≠", "∈", "∼", "≺", "⪯", "≻", "⪰")
_DESCRIBING = (
    Tag.ARTICLE, Tag.ADJECTIVE, Tag.NOUN, Tag.PIECE, Tag.SIZES, Tag.FILLER, Tag.COLON, Tag.OPEN,
)  # fmt: skip
_LONGEST_LIST = 40


def _is_name(term: Term) -> bool:
    inner = term.term if isinstance(term, Prime | Entry) else term
    return forms.function_name(inner) is not None


def _defines(formula: Formula) -> bool:
    return any(_FITS[Form.NAMING](claim) for claim in links(formula)[:1])


def _is_condition(claim: Claim) -> bool:
    simple = any(forms.is_constant(side) or _is_name(side) for side in (claim.left, claim.right))
    found = declared(claim)
    if any(isinstance(fact, Moments) and fact.symbol.accent == "hat" for fact in found or ()):
        return False
    return (claim.relation in _BOUNDS and simple) or found is not None


def _can_be_assumed(claim: Claim) -> bool:
    """A derivative that is worked out is a claim, whatever the words before it."""
    plain = forms.is_zero(claim.right) or isinstance(claim.right, Symbol)
    return plain or not forms.has_derivative(claim.left)


_FITS: dict[Form, Callable[[Claim], bool]] = {
    Form.ANY: _can_be_assumed,
    Form.NAMING: lambda claim: claim.relation in _EQUALS and _is_name(claim.left),
    Form.CONDITION: _is_condition,
    Form.SETTING: forms.is_setting,
    Form.SWITCHING_OFF: lambda claim: forms.is_setting(claim) and forms.is_zero(claim.right),
    Form.UNSOLVED: lambda claim: not _is_name(claim.left) and _can_be_assumed(claim),
    Form.VANISHING: lambda claim: claim.relation == "=" and forms.is_zero(claim.right),
}


@cache
def _rules() -> dict[str, Rule]:
    return {text: rule for rule, row in cue_words.RULES for text in phrases(row)}


@dataclass(slots=True)
class _Reach:
    """A cue that is in force."""

    rule: Rule
    start: int
    closes_at_comma: bool = False

    spent: bool = False
    """It has had its formula or its description, and goes on only in a list."""

    fresh: bool = True
    """Nothing but a description has come since the cue, or since the last "and"."""

    in_list: bool = False
    is_numbered: bool = False

    def cue(self, claim: Claim) -> Cue | None:
        return next((cue for form, cue in self.rule.cues.items() if _FITS[form](claim)), None)


class Cues:
    """Collects the cues of the formulas, sentence by sentence."""

    def __init__(self, section_starts: Container[int]) -> None:
        self.found: dict[int, set[Cue]] = {}
        self._section_starts = section_starts
        self._stationarity = Stationarity()
        self._named: set[Term] = set()
        self._bounds: set[frozenset[Term]] = set()
        self._reach: _Reach | None = None
        self._lingering: _Reach | None = None
        self._is_active = False

    def read(self, sentence: Sentence) -> None:
        tokens = sentence.tokens
        opens_section = any(token.passage in self._section_starts for token in tokens)
        self._stationarity.begin_sentence(opens_section=opens_section)
        self._reach, self._is_active = None, False
        last: _Reach | None = None
        for position, (token, mood) in enumerate(zip(tokens, sentence.moods, strict=True)):
            text = token.word.text
            if mood is not Mood.DENIED:
                self._stationarity.hear(tokens, position)
                self._is_active |= text in phrases(cue_words.ACTIVE)
            if token.formula and token.is_relation:
                before = tokens[position - 1].formula if position else None
                is_row = before is not None and before.inline == token.formula.inline
                self._formula(token, token.formula, is_row)
                if Cue.DEFINE in self.found.get(token.passage, ()) and _defines(token.formula):
                    last = None  # After "let A = …", "such that" leads into a consequence.
            elif text in _rules() and mood is not Mood.DENIED:
                last = self._reach = _opened(tokens, position, self._reach)
                self._lingering = last if last.rule.lingers else self._lingering
            elif text in phrases(cue_words.RESUMING) and last:
                self._reach = _Reach(last.rule, position, closes_at_comma=True)
            elif token.tag in (Tag.CONSEQUENCE, Tag.SHOW):
                self._reach = self._lingering = last = None
            elif self._reach:
                self._reach = _after(tokens, position, self._reach)
                last = None if _names_a_result(token) else last
        if sentence.mark:
            self._lingering = None

    def _formula(self, token: Token, formula: Formula, is_row: bool) -> None:
        if formula.aside or formula.sides[0] is None:
            return
        reach, claims = self._reach or self._lingering, links(formula)
        self._lingering = None
        if not claims:
            if reach:
                reach.spent = True
            return
        first = claims[0]
        if isinstance(first.right, Listing) and not first.right.brackets:
            return  # The range of an index.
        if formula.connective or (reach and reach.spent and not (is_row and self._is_item(first))):
            reach = self._reach = None
        cues = {cue} if reach and (cue := reach.cue(first)) else set()
        is_defined = reach and not reach.rule.near and Cue.DEFINE in cues
        if not is_defined and self._stationarity.governs(claims, inline=not token.is_display):
            # In "the gradient is zero when w = …", the "when" supposes nothing.
            cues = cues & {Cue.ASSUME} | {Cue.STATIONARY}
        sides = frozenset((first.left, first.right))
        if first.relation in ("≤", "≥"):
            self._bounds.add(sides)
        elif self._is_active and first.relation == "=" and sides in self._bounds:
            cues = {Cue.CASE}
        if cues and not token.source:
            self.found[token.passage] = cues
        if reach:
            reach.spent = True
        self._named.add(first.left)

    def _is_item(self, claim: Claim) -> bool:
        """Whether a later row of a display is plainly one more definition or condition."""
        left = claim.left
        if claim.relation not in _EQUALS:
            return _is_condition(claim)
        if left in self._named:
            return False
        is_input = isinstance(left, Symbol) and left.accent != "hat" and not left.sup
        return _is_condition(claim) or (is_input and self._named.isdisjoint(symbols(claim.right)))


def _opened(tokens: Sequence[Token], position: int, reach: _Reach | None) -> _Reach:
    """The cue in force after a cue word."""
    token = tokens[position]
    rule = _rules()[token.word.text]
    if reach and not reach.spent:
        # Neither the "for" in "start from the equation for w" nor the "suppose" in "Case 1:
        # suppose" takes over.
        if not reach.rule.near and token.tag in (Tag.PREPOSITION, Tag.WITH):
            return reach
        if reach.is_numbered and position - reach.start <= 2:
            return _Reach(reach.rule._replace(near=rule.near), position, rule.subordinate)
    if reach and token.tag is Tag.WITH and tokens[position - 1].tag in _DESCRIBING:
        # "Let A and B be square with AB = BA" goes on to suppose something.
        supposing = {form: cue for form, cue in reach.rule.cues.items() if form is Form.ANY}
        rule = rule._replace(cues=rule.cues | supposing)
    trails = position > 0 and tokens[position - 1].tag in (Tag.MATH, Tag.NOUN, Tag.COMMA)
    return _Reach(rule, position, rule.subordinate and not (trails and token.tag is Tag.WITH))


def _after(tokens: Sequence[Token], position: int, reach: _Reach) -> _Reach | None:
    """The cue in force after a token that is neither a cue word nor a relation."""
    token = tokens[position]
    tag, text = token.tag, token.word.text
    if position == reach.start + 1 and (text in phrases(cue_words.PASSING) or _is_label(token)):
        reach.start, reach.is_numbered = position, _is_label(token)
    elif (
        text in phrases(cue_words.CLAIMING)
        or tag in (Tag.SEMICOLON, Tag.REASON)
        or _names_a_result(token)
    ):
        return None
    elif tag in (Tag.COMMA, Tag.AND):
        if tag is Tag.COMMA and not _list_goes_on(tokens, position, reach):
            return None
        reach.spent, reach.fresh, reach.in_list = False, True, True
    elif tag is Tag.MATH:
        reach.spent |= reach.fresh and not token.is_display
        reach.fresh = False
    elif tag in _DESCRIBING:
        reach.spent |= tag is Tag.ADJECTIVE and tokens[position - 1].tag is Tag.IS
    elif reach.fresh and (reach.rule.near or reach.in_list):
        return None
    else:
        reach.fresh = False
    return reach


def _is_label(token: Token) -> bool:
    """The 1 of "Case 1"."""
    return token.source.isdecimal()


def _names_a_result(token: Token) -> bool:
    """What follows "with minimiser" or "be the solution" has been worked out, not chosen."""
    word = token.word
    return (
        word.text in phrases(cue_words.RESULTS)
        or word.piece in (Piece.MEAN, Piece.COVARIANCE)
        or Trait.MINIMISER in word.qualities
    )


def _list_goes_on(tokens: Sequence[Token], comma: int, reach: _Reach) -> bool:
    """Whether the comma is one of a list, and not the one before the main clause."""
    rest = tokens[comma + 1 : comma + _LONGEST_LIST]
    if not rest or rest[0].tag is Tag.AND:
        return True
    if rest[0].is_display:
        return not (reach.spent or reach.closes_at_comma or reach.rule.near)
    if not reach.closes_at_comma or rest[0].lone:
        return True
    if any(token.word.text == "then" for token in rest):
        return True
    claims = links(rest[0].formula)[:1] if rest[0].formula else []
    more_follows = len(rest) > 1 and any(token.tag is Tag.COMMA for token in rest)
    return more_follows and any(_is_condition(c) or forms.is_setting(c) for c in claims)
