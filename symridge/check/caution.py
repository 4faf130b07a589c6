"""Where much of a text could not be followed, a refuted line needs a second sign of a slip."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence, Set

from symridge.check.diagnosis.repairs import is_explained
from symridge.check.links import Link
from symridge.check.rulings import Ruling
from symridge.check.wording import Says, says
from symridge.proof.verdict import Verdict
from symridge.terms import nodes as n

_FEW, _SHARE = 3, 0.2
"""A part was not followed if this many of its claims are unchecked, and this share of them."""

_FALSE = Verdict.WRONG, Verdict.CARRIED
_UNSURE = (
    "this fails as symridge reads it, but no usual slip explains that, and it may rest on one of "
    "the unchecked lines near it"
)
_BUILDS_ON_IT = "this builds on a line that could not be checked"


def tempered(parts: Iterable[Sequence[Ruling]]) -> Iterator[Ruling]:
    """The rulings on each part, with `unchecked` for a wrong line that may only be misread."""
    cleared: set[Link] = set()
    for rulings in parts:
        unsure = _unsure(rulings)
        cleared.update(unsure, (r.link for r in rulings if r.verdict not in _FALSE))
        for ruling in rulings:
            if ruling.link in unsure or ruling.cause in cleared:
                reason = _UNSURE if ruling.link in unsure else _BUILDS_ON_IT
                yield Ruling(ruling.link, Verdict.UNCHECKED, reason, marked=ruling.marked)
            else:
                yield ruling


def _unsure(rulings: Sequence[Ruling]) -> list[Link]:
    claims = [ruling.verdict for ruling in rulings if ruling.verdict != Verdict.GIVEN]
    if claims.count(Verdict.UNCHECKED) < max(_FEW, _SHARE * len(claims)):
        return []
    understood: dict[int, set[n.Symbol]] = defaultdict(set)
    for ruling in rulings:
        if ruling.verdict.passed:
            understood[ruling.link.section].update(ruling.link.symbols)
    wrong = (ruling for ruling in rulings if ruling.verdict == Verdict.WRONG)
    return [r.link for r in wrong if not _is_sure(r, understood[r.link.section])]


def _is_sure(ruling: Ruling, understood: Set[n.Symbol]) -> bool:
    """A link of a chain whose letters all stand in steps that passed; or a known slip explains it.
    A false formula in running text is too often a case, unless it is drawn as a result."""
    link, trial = ruling.link, ruling.trial
    if link.formula.inline and not (ruling.is_misfit or says(link, Says.CONCLUSION)):
        return False
    if link.before and set(link.symbols) <= understood:
        return True
    return bool(trial and is_explained(trial, ruling.shapes, continues=link.before is not None))
