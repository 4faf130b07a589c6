"""What a document states, in words and in formulas, and where each statement holds."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from math import inf

from symridge.check.links import Link
from symridge.check.names import is_name, is_set, written_name
from symridge.check.ordering import is_trailing_condition
from symridge.check.wording import Says, mentions, says
from symridge.inference import habits
from symridge.inference.prose.declarations import declared
from symridge.inference.prose.reading import Reading
from symridge.inference.statements import Cue, Decomposition, Shaped, Statement
from symridge.notation.passages import Directive, Passage, Prose
from symridge.terms import nodes as n
from symridge.terms.claims import Claim, Has, Moments, Property
from symridge.terms.tree import symbols, walk

_REGULARITY = {
    Property.POSITIVE,
    Property.NONNEGATIVE,
    Property.INVERTIBLE,
    Property.FULL_COLUMN_RANK,
}
_DESIGNS: set[n.Term] = {n.Symbol(name) for name in habits.DESIGNS}
_CUES = {Cue.DEFINE, Cue.ASSUME, Cue.CASE}


@dataclass(frozen=True)
class Said:
    """A statement, and the passages from `start` to before `end` in which it holds."""

    statement: Statement
    place: int | None = None
    """The passage that says it. None for an option or a directive."""
    start: float = 0
    end: float = inf
    is_remark: bool = False
    """Whether words state it as if it were known, and do not suppose it."""


@dataclass
class _Known:
    """The symbols of which something other than a declaration could tell."""

    defined: set[n.Term]
    described: set[n.Term] = field(default_factory=set)
    moments: list[Moments] = field(default_factory=list)
    qualified: set[n.Term] = field(default_factory=set)
    """Those of which any property at all has been stated."""

    def learn(self, statements: Sequence[Statement], describing: bool = True) -> None:
        self.qualified.update(s.term for s in statements if isinstance(s, Has))
        for statement in statements:
            if isinstance(statement, Moments):
                self.moments.append(statement)
            elif isinstance(statement, Decomposition):
                self.defined.update(symbols(statement.factors))
            elif (
                describing and isinstance(statement, Has) and statement.property not in _REGULARITY
            ):
                self.described.add(statement.term)

    def determine(self, statement: Statement, claim: Claim) -> bool:
        """Whether definitions settle it, so that only an outright supposition could declare it."""
        if isinstance(statement, Moments):
            return statement.symbol in self.defined and claim.relation == "="
        if not isinstance(statement, Has) or _is_listed(claim):
            return False
        factor_sign = (
            isinstance(statement.term, n.Symbol)
            and claim.relation != "="
            and habits.is_capital(statement.term)
        )
        return not factor_sign and not self.defined.isdisjoint(symbols(statement.term))

    def suggest_a_claim(self, statement: Statement, claim: Claim, alone: bool) -> bool:
        """Whether, with no cue, it is more likely concluded than declared."""
        if isinstance(statement, Moments):
            same = [m for m in self.moments if m.symbol == statement.symbol]
            known = any(m.covariance if statement.covariance else m.mean for m in same)
            return alone or statement.symbol.accent == "hat" or (known and claim.relation == "=")
        if not isinstance(statement, Has) or not isinstance(subject := statement.term, n.Symbol):
            return isinstance(statement, Has)
        if claim.relation != "=":
            return subject in self.defined or (alone and subject in self.described)
        return not _is_listed(claim) and (
            alone or subject in self.described or subject.name in habits.DESIGNS
        )


def _is_listed(claim: Claim) -> bool:
    return any(isinstance(node, n.Dots | n.Apply) for node in walk(claim.right))


def _is_about_a_set(claim: Claim, link: Link) -> bool:
    """x ∈ 𝒳 and 𝒟 = {…} say nothing that a later line could use, or an earlier one refute."""
    if link.before or declared(claim):
        return False
    if claim.relation == "∈":
        members = claim.left.items if isinstance(claim.left, n.Listing) else (claim.left,)
        return is_set(claim.right) and all(isinstance(m, n.Symbol | n.Dots) for m in members)
    listed = isinstance(claim.right, n.Listing) and (
        is_set(claim.left) or claim.right.brackets == "{"
    )
    return claim.relation in ("=", ":=") and isinstance(claim.left, n.Symbol) and listed


class Declarations:
    def __init__(
        self,
        passages: Sequence[Passage],
        reading: Reading,
        steps: Sequence[Link],
        given: Sequence[Statement],
    ) -> None:
        self._passages, self._reading, self._steps = passages, reading, steps
        self.sections = sorted(index for index, cues in reading.cues.items() if Cue.SECTION in cues)
        self._places = [link.passage for link in steps]
        self._generalities = [
            link.passage for link in steps if mentions(link.words, Says.IN_GENERAL)
        ]
        self._first_display = next((link.passage for link in steps if not link.formula.inline), 0)
        self.links: set[Link] = set()
        """The formulas that are declarations."""
        self.unfounded: set[Link] = set()
        """Those that are displayed as results, though nothing is known that could imply them."""
        self.said = [*map(Said, given), *self._in_words(), *self._in_formulas(given)]

    def _in_words(self) -> Iterator[Said]:
        for passage, statement in self._reading.statements:
            if isinstance(self._passages[passage], Directive):
                yield Said(statement)
                continue
            if (
                isinstance(statement, Shaped)
                and statement.kind == "matrix"
                and statement.symbol.name in (*habits.POSITIVES, "n")
            ):
                continue  # In "X: n×d, λ > 0", the sizes are not those of λ.
            near = self._passages[max(0, passage - 2) : passage + 1]
            words = " ".join(each.text for each in near if isinstance(each, Prose))
            is_case = (passage, statement) in self._reading.cases
            is_remark = not (is_case or mentions(words, Says.SUPPOSING))
            yield replace(self._scoped(statement, passage, words, is_case), is_remark=is_remark)

    def _in_formulas(self, given: Sequence[Statement]) -> Iterator[Said]:
        known = _Known({statement.left for statement in given if isinstance(statement, Claim)})
        known.learn([*given, *(statement for _, statement in self._reading.statements)])
        for previous, link in zip([None, *self._steps], self._steps, strict=False):
            if (claim := link.claim) is None or (link.before and claim.relation == "="):
                continue
            if isinstance(claim.right, n.Space) and isinstance(link.head, n.Symbol):
                claim = replace(claim, left=link.head)  # In A = … ∈ ℝⁿˣᵖ, the shape is A's.
            if _is_about_a_set(claim, link):
                self.links.add(link)
            elif not (found := declared(claim)):
                if claim.relation in ("=", ":=") and is_name(claim.left) and symbols(claim.right):
                    known.defined.add(written_name(claim.left))
            elif self._declares(link, claim, found, known):
                self.links.add(link)
                start = (
                    previous.first.passage
                    if previous and is_trailing_condition(link)
                    else link.passage
                )
                yield from (
                    self._scoped(s, start, link.words, Cue.CASE in link.cues) for s in found
                )
                known.learn(found, describing=not link.formula.inline)

    def _declares(
        self, link: Link, claim: Claim, found: Sequence[Statement], known: _Known
    ) -> bool:
        """UᵀU = I declares something only of a symbol about which nothing else could tell."""
        cued = not link.cues.isdisjoint(_CUES)
        determined = [statement for statement in found if known.determine(statement, claim)]
        subjects = [s.term for s in found if isinstance(s, Has) and not _is_listed(claim)]
        is_sign = claim.relation in "<≤>≥≠"
        is_qualified = not known.qualified.isdisjoint(subjects)
        if says(link, Says.BY_ASSUMPTION) and (is_qualified or determined) and not is_sign:
            return False
        if cued and not says(link, Says.IN_PASSING):
            # H² = H, of an H that is defined, is judged first, and assumed only if it can hold.
            return claim.relation != "=" or not any(
                isinstance(s, Has) and s.term not in _DESIGNS for s in determined
            )
        if determined:
            return False
        is_result = says(link, Says.CONCLUSION) and not says(link, Says.PROPERTY)
        if subjects and is_result and not (cued or is_sign):
            if is_qualified:
                return False
            self.unfounded.update([] if link.formula.inline else [link])
        alone = len(self._steps) == 1
        announced = cued or (link.formula.inline and says(link, Says.PROPERTY))
        return announced or not any(known.suggest_a_claim(s, claim, alone) for s in found)

    def _scoped(self, statement: Statement, passage: int, words: str, is_case: bool) -> Said:
        """A fact holds for its whole section, unless it is assumed along the way. A case, and what
        is special about the design, ends with its section or where the text turns general."""
        if not isinstance(statement, Has | Claim | Moments):
            return Said(statement, passage, passage if isinstance(statement, Decomposition) else 0)
        following = bisect_right(self._places, passage - 1)
        at = self._places[following] if following < len(self._places) else passage
        place = bisect_right(self.sections, at)
        start, end = min(passage, [0, *self.sections][place]), [*self.sections, inf][place]
        if is_case or says(words, Says.NARROWING):
            start = passage
        special = (
            isinstance(statement, Has)
            and statement.property not in _REGULARITY
            and any(s.name in habits.DESIGNS for s in symbols(statement.term))
        )
        if not (is_case or special):
            return Said(statement, passage, start)
        general = next((later for later in self._generalities if later > at), inf)
        return Said(
            statement, passage, start, min(general, inf if end <= self._first_display else end)
        )
