"""Ruling on a whole document, part by part."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain

from symridge.check.caution import tempered
from symridge.check.lines import Lines
from symridge.check.memory import Memory
from symridge.check.opinions import reconsidered
from symridge.check.reading.places import Problem
from symridge.check.reading.source import Source
from symridge.check.rulings import Ruling
from symridge.check.text import Text
from symridge.check.understanding import Understanding
from symridge.errors import SymridgeError
from symridge.inference.prose.given import read_given
from symridge.inference.statements import Statement
from symridge.notation.passages import Directive, Formula, Passage
from symridge.proof.verdict import Verdict
from symridge.terms import nodes as n
from symridge.terms.tree import map_children, walk

_DOUBLY_USED = ("X", "Y", "x", "y")
_CLEARLY_FEWER = 3


def rule_on(
    source: Source, given: Sequence[Statement] = (), data: Mapping[str, n.Term] | None = None
) -> list[Ruling]:
    parts = list(_by_parts(Text(source.passages, given), data or {}))
    unsettled = (ruling.marked and ruling.link.claim for ruling in chain(*parts))
    if any(unsettled) and (apart := _with_fonts_apart(source.passages)):
        other = list(_by_parts(Text(apart, given), data or {}))
        if _faults(chain(*other)) + _CLEARLY_FEWER <= _faults(chain(*parts)):
            parts = other
    return list(tempered(parts))


def _by_parts(text: Text, data: Mapping[str, n.Term]) -> Iterator[list[Ruling]]:
    """A long text is read in parts, since letters change their shapes along the way."""
    parts = text.parts()
    memory = Memory() if len(parts) > 1 else None
    for part in parts:
        recalled = memory.recalled(part.links) if memory else []
        before = text.said_before(part, [*recalled, *part.links])
        rulings = Lines(Understanding(text, part, before, recalled), data, memory).rulings()
        found: list[Ruling] = []
        for section in text.sections(part):
            own = [r for r in rulings if section.start <= r.link.passage < section.end]
            found += reconsidered(text, section, own, data)
        yield found


def directive_problems(source: Source) -> list[Problem]:
    problems = []
    for passage in source.passages:
        try:
            if isinstance(passage, Directive):
                read_given(passage.text)
        except SymridgeError as error:
            problems.append(Problem(str(error), passage.span))
    return problems


def _faults(rulings: Iterable[Ruling]) -> int:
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
