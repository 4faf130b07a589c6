"""A second opinion on the lines to which the shapes of their part gave no meaning."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from symridge.check import names
from symridge.check.lines import Lines
from symridge.check.rulings import Ruling
from symridge.check.text import Part, Text
from symridge.check.understanding import Understanding
from symridge.inference import habits
from symridge.inference.interpretation import can_fit
from symridge.inference.statements import Cue, Shaped
from symridge.proof.verdict import Verdict
from symridge.terms import nodes as n

_ONLY_ALONE = "this fits only if its letters have other shapes than in earlier sections"


def reconsidered(
    text: Text, section: Part, rulings: list[Ruling], data: Mapping[str, n.Term]
) -> list[Ruling]:
    """The section is read alone, with the kinds declared just before it or at the very start."""
    misfits = {ruling.link for ruling in rulings if ruling.is_misfit}
    doubtful = {r.link for r in rulings if {r.link, r.cause} & misfits or _lacks_a_meaning(r)}
    if not doubtful or section == text.whole:
        return rulings
    premises = (r.link for r in rulings if r.verdict == Verdict.GIVEN)
    kept = {*doubtful, *premises, *(link for link in section.links if not link.sign)}
    section = replace(section, links=[link for link in section.links if link in kept])
    near = 0, text.section_of(section.start) - 1
    kinds = [
        replace(each, statement=replace(each.statement, rows=None, columns=None))
        for each in text.said_before(section, section.links)
        if isinstance(each.statement, Shaped) and text.section_of(each.place or 0) in near
    ]
    alone = {r.link: r for r in Lines(Understanding(text, section, kinds), data).rulings()}
    found: list[Ruling] = []
    for first in rulings:
        second = alone.get(first.link) if first.link in doubtful else None
        found.append(_weighed(first, second, found) if second else first)
    return found


def _weighed(first: Ruling, second: Ruling, earlier: Sequence[Ruling]) -> Ruling:
    link = first.link
    if any(r.link is first.cause and r.verdict == Verdict.WRONG for r in earlier):
        return first
    if second.verdict == Verdict.GIVEN:
        return _as_given(first, second)
    if second.verdict.passed or first.cause:
        return second
    # Alone, a line is refuted fairly only if the section itself has brought in all its letters.
    own = names.kin(symbol for ruling in earlier for symbol in ruling.link.symbols)
    is_fair = not second.is_misfit and own.issuperset(
        s for s in link.symbols if s.name not in "I01"
    )
    return second if is_fair and second.verdict != Verdict.UNCHECKED else first


def _as_given(first: Ruling, second: Ruling) -> Ruling:
    """Alone, a formula for the solution would pass as its definition."""
    link = first.link
    if first.verdict == Verdict.UNCHECKED:
        return first
    is_function = isinstance(link.left, n.Multiply) and names.is_name(link.left)
    of_the_fit = any(s.name in habits.UNKNOWNS[:4] + habits.RESPONSES[:2] for s in link.symbols)
    if of_the_fit and first.is_misfit and not (is_function or Cue.DEFINE in link.cues):
        return first
    return Ruling(link, Verdict.UNCHECKED, _ONLY_ALONE, marked=first.marked)


def _lacks_a_meaning(ruling: Ruling) -> bool:
    link = ruling.link
    judgeable = link.claim and link.claim.relation not in "∈∼→" and all(map(can_fit, link.terms))
    unsettled = ruling.marked or ruling.reason.endswith("has no value")
    return bool(ruling.verdict == Verdict.UNCHECKED and unsettled and judgeable)
