"""How far an assumption, a case or a turn to least squares reaches."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from symridge.check import names, wording
from symridge.check.knowledge import Knowledge
from symridge.check.links import Link
from symridge.check.ordering import is_trailing_condition
from symridge.check.wording import Says, mentions
from symridge.inference.statements import Cue
from symridge.terms import nodes as n
from symridge.terms.build import is_zero
from symridge.terms.claims import Claim
from symridge.terms.tree import symbols


@dataclass
class Scope:
    penalties: Sequence[n.Term]
    section: int = 0
    unpenalized: bool = False
    """Whether the words have turned to plain least squares."""
    _under_trailing_condition: bool = False
    _just_supposed: bool = False

    def move_to(self, link: Link, known: Knowledge, after_a_claim: bool) -> Knowledge:
        """What still holds at the link."""
        if link.section > self.section and after_a_claim:
            known = _in_a_new_section(known)
        self.section = max(self.section, link.section)
        if link.sign is None or link.before:
            return known
        case = self._case_at(link, known.case)
        self._under_trailing_condition = is_trailing_condition(link)
        self._just_supposed = Cue.ASSUME in link.cues
        shows_a_penalty = link.claim and not set(link.symbols).isdisjoint(symbols(*self.penalties))
        self.unpenalized = (
            wording.is_unpenalized(link.words, self.unpenalized) and not shows_a_penalty
        )
        return known if case == known.case else replace(known, case=case)

    def _case_at(self, link: Link, case: tuple[Claim, ...]) -> tuple[Claim, ...]:
        if not case or self._under_trailing_condition:
            return case
        if mentions(link.words, Says.IN_GENERAL):
            return ()
        if wording.starts_afresh(link) and Cue.CASE not in link.cues and not self._just_supposed:
            return tuple(claim for claim in case if not is_zero(claim.right))
        return case


def _in_a_new_section(known: Knowledge) -> Knowledge:
    inputs = known.context.reached(objective.term for objective in known.objectives)
    opaque = frozenset(s for s in known.opaque if names.stands_for_something(s) or s in inputs)
    return replace(known, assumed=(), case=(), opaque=opaque)
