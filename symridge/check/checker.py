"""Ruling on a whole document, with a second opinion where it reuses its letters."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from symridge.check.lines import Lines
from symridge.check.memory import Memory
from symridge.check.reading.places import Problem
from symridge.check.reading.source import Source
from symridge.check.rulings import Ruling
from symridge.check.text import Part, Text
from symridge.check.understanding import Understanding
from symridge.errors import SymridgeError
from symridge.inference.interpretation import can_fit
from symridge.inference.prose.given import read_given
from symridge.inference.statements import Shaped, Statement
from symridge.notation.passages import Directive, Formula, Passage
from symridge.proof.verdict import Verdict
from symridge.terms import nodes as n
from symridge.terms.tree import map_children, walk

_DOUBLY_USED = ("X", "Y", "x", "y")
_CLEARLY_FEWER = 3


def rule_on(
    source: Source, given: Sequence[Statement] = (), data: Mapping[str, n.Term] | None = None
) -> list[Ruling]:
    rulings = list(_rulings(Text(source.passages, given), data or {}))
    if any(map(_is_misfit, rulings)) and (apart := _with_fonts_apart(source.passages)):
        other = list(_rulings(Text(apart, given), data or {}))
        if _faults(other) + _CLEARLY_FEWER <= _faults(rulings):
            return other
    return rulings


def _rulings(text: Text, data: Mapping[str, n.Term]) -> Iterator[Ruling]:
    """A long text is read in parts, since letters change their shapes along the way."""
    parts = text.parts()
    memory = Memory() if len(parts) > 1 else None
    for part in parts:
        recalled = memory.recalled(part.links) if memory else []
        before = text.said_before(part, [*recalled, *part.links])
        rulings = Lines(Understanding(text, part, before, recalled), data, memory).rulings()
        for section in text.sections(part):
            own = [r for r in rulings if section.start <= r.link.passage < section.end]
            yield from _alone(text, section, own, data)


def directive_problems(source: Source) -> list[Problem]:
    problems = []
    for passage in source.passages:
        try:
            if isinstance(passage, Directive):
                read_given(passage.text)
        except SymridgeError as error:
            problems.append(Problem(str(error), passage.span))
    return problems


def _is_misfit(ruling: Ruling) -> bool:
    return ruling.trial is not None and ruling.trial.misfit is not None


def _faults(rulings: Sequence[Ruling]) -> int:
    return sum(not (ruling.verdict.passed or ruling.verdict == Verdict.GIVEN) for ruling in rulings)


def _with_fonts_apart(passages: Sequence[Passage]) -> list[Passage] | None:
    """Most authors drift between bold and plain, but some mean two things by them."""
    formulas = (passage for passage in passages if isinstance(passage, Formula))
    nodes = (
        node
        for formula in formulas
        for side in formula.sides
        if isinstance(side, n.Term)
        for node in walk(side)
    )
    uses = Counter(
        (s.name, bool(s.font)) for s in nodes if isinstance(s, n.Symbol) and not s.sub and not s.sup
    )
    both = [name for name in _DOUBLY_USED if min(uses[name, True], uses[name, False]) >= 2]

    def renamed(term: n.Term) -> n.Term:
        if (
            isinstance(term, n.Symbol)
            and term.name in both
            and not (term.font or term.sub or term.sup)
        ):
            return replace(term, name=rf"\mathit{{{term.name}}}")
        return map_children(term, renamed)

    def rewritten(passage: Passage) -> Passage:
        if not isinstance(passage, Formula):
            return passage
        return replace(
            passage, sides=tuple(renamed(s) if isinstance(s, n.Term) else s for s in passage.sides)
        )

    return list(map(rewritten, passages)) if both else None


def _alone(
    text: Text, section: Part, rulings: list[Ruling], data: Mapping[str, n.Term]
) -> list[Ruling]:
    """A line to which the shapes of its part gave no meaning is right if it is right in its own
    section, where each letter keeps only its declared kind."""
    doubtful = {r.link for r in rulings if _lacks_a_meaning(r)}
    if not doubtful or section == text.whole:
        return rulings
    premises = (r.link for r in rulings if r.verdict == Verdict.GIVEN)
    kept = {*doubtful, *premises, *(link for link in section.links if not link.sign)}
    section = replace(section, links=[link for link in section.links if link in kept])
    said = text.said_before(section, section.links)
    shapes = [
        replace(each, statement=replace(each.statement, rows=None, columns=None))
        for each in said
        if isinstance(each.statement, Shaped)
    ]
    second = Lines(Understanding(text, section, shapes), data).rulings()
    passed = {r.link: r for r in second if r.link in doubtful and r.verdict.passed}
    return [passed.get(ruling.link, ruling) for ruling in rulings]


def _lacks_a_meaning(ruling: Ruling) -> bool:
    link = ruling.link
    judgeable = link.claim and link.claim.relation not in "∈∼→" and all(map(can_fit, link.terms))
    return bool(ruling.verdict == Verdict.UNCHECKED and ruling.marked and judgeable)
