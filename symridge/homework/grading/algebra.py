"""Ruling on the steps that hold for any numbers, with the checker."""

from collections.abc import Collection, Mapping, Sequence, Set
from dataclasses import replace

from symridge.check.checker import rule_on
from symridge.check.links import Link
from symridge.check.names import named
from symridge.check.report.steps import Step, checked_file
from symridge.check.rulings import Ruling
from symridge.errors import Span, SymridgeError
from symridge.homework.grading.sections import Section
from symridge.homework.grading.task import Task
from symridge.notation.passages import Formula, Prose, Sign
from symridge.proof.verdict import Verdict
from symridge.terms import nodes as n
from symridge.terms.build import is_zero
from symridge.terms.tree import symbols

_BREAK = Prose("\n\n", (0, 0))
_WORDS_AFTER = 500
"""The characters after a step in which "where …" may explain it."""
_ASSUMED = "this is assumed, but the question does not grant it"
_AGAINST_THE_QUESTION = "this does not hold for what the question defines"
_IN_WORDS = "this rests on something that is said in words, which a person should confirm"


def checked(
    section: Section, wanted: Collection[Span], settled: Collection[Span]
) -> Mapping[Span, Step]:
    """The steps at the `wanted` signs; those at the `settled` ones are not needed. They are first
    judged without the student's words, so that no "assume" or "let" makes one pass. The words can
    then only keep a step from being wrong."""
    if not wanted:
        return {}
    end = max(wanted)[1] + _WORDS_AFTER
    passages = [
        passage
        for passage in section.passages
        if isinstance(passage, Prose) or not passage.signs or passage.signs[0].span not in settled
        if passage.span[0] <= end
    ]
    bare = [_BREAK if isinstance(passage, Prose) else passage for passage in passages]
    steps = _steps(section, bare, wanted)
    if not all(map(_stands, steps.values())):
        for span, second in _steps(section, passages, wanted).items():
            is_excused = _stands(second) or second.grounds == _ASSUMED
            if span in steps and not _stands(steps[span]) and is_excused:
                grounds = _ASSUMED if second.grounds == _ASSUMED else _IN_WORDS
                steps[span] = Step(second.place, Verdict.UNCHECKED, grounds, second.content)
    return steps


def are_equal(section: Section, left: n.Term, right: n.Term) -> bool | None:
    """Under the facts of the question alone. None if that cannot be decided."""
    span = section.passages[0].span
    step = _steps(section, [Formula((left, right), (Sign("=", span),), span)], [span]).get(span)
    if step and step.verdict.passed:
        return True
    return False if step and step.verdict == Verdict.WRONG else None


def _stands(step: Step) -> bool:
    return step.verdict.passed or step.verdict == Verdict.GIVEN


def _steps(
    section: Section, passages: Sequence[Prose | Formula], wanted: Collection[Span]
) -> dict[Span, Step]:
    """After the question's own setting."""
    setup = [*section.task.setup, _BREAK]
    source = replace(section.source, passages=[*setup, *passages])
    try:
        rulings = rule_on(source, section.task.given)
    except SymridgeError as error:
        return {s: Step(source.locate(s[0]), Verdict.UNCHECKED, str(error)) for s in wanted}
    steps, seen = {}, set(section.task.symbols)
    for each in (ruling for ruling in rulings if ruling.link.passage >= len(setup)):
        if each.link.span in wanted:
            strict = _strictly(each, section.task, seen, len(setup))
            steps[each.link.span] = checked_file(source, [strict], []).steps[0]
        seen.update(each.link.symbols if each.link.sign and each.verdict == Verdict.GIVEN else ())
    return steps


def _is_granted(link: Link, task: Task, seen: Set[n.Symbol]) -> bool:
    """A student may name things and state the conditions of a minimum, but may assume nothing."""
    if link.claim is None or link.claim.relation not in ("=", ":="):
        return True
    names = (named(side) for side in (link.head, *link.terms) if isinstance(side, n.Term))
    if any(name and name not in seen and name.name != "I" for name in names):
        return True
    if task.eigenvalues and not seen >= set(link.symbols):
        return True  # It names an eigenvector.
    chain = [term for each in link.chain for term in each.terms]
    is_on_unknown = any(symbol.name == task.letter for symbol in symbols(*chain)) or any(
        isinstance(term, n.Derivative) for term in chain
    )
    is_condition = is_zero(link.claim.right) or (task.has_budget and task.term("s") in link.symbols)
    return is_on_unknown and is_condition and not named(link.claim.left)


def _strictly(ruling: Ruling, task: Task, seen: Set[n.Symbol], start: int) -> Ruling:
    if ruling.verdict == Verdict.GIVEN and not _is_granted(ruling.link, task, seen):
        return replace(ruling, verdict=Verdict.UNCHECKED, reason=_ASSUMED)
    if ruling.cause and ruling.cause.passage < start:
        # The checker would sooner blame a definition, but those of the question are right.
        return replace(ruling, verdict=Verdict.WRONG, reason=_AGAINST_THE_QUESTION, cause=None)
    return ruling
