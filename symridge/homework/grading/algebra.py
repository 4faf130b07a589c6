"""Ruling on the steps that hold for any numbers, with the checker."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from symridge.check.checker import rule_on
from symridge.check.report.steps import Step, checked_file
from symridge.check.rulings import Ruling
from symridge.errors import Span, SymridgeError
from symridge.homework.grading.sections import Section
from symridge.notation.passages import Formula, Prose, Sign
from symridge.proof.verdict import Verdict
from symridge.terms import nodes as n

_BREAK = Prose("\n\n", (0, 0))
_WORDS_AFTER = 500
"""The characters after a step in which "where …" may explain it."""
_ASSUMES = re.compile(r"assum|redefines|fixes|a case|mentioned|the text does not|equation|numbers")
_ASSUMED = "this is assumed, but the question does not grant it"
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
    return {
        each.link.span: checked_file(source, [_strictly(each, section, len(setup))], []).steps[0]
        for each in rulings
        if each.link.passage >= len(setup) and each.link.span in wanted
    }


def _strictly(ruling: Ruling, section: Section, start: int) -> Ruling:
    """A student may name things, but may assume nothing."""
    overrules = "defines" in ruling.reason and ruling.link.head in section.task.symbols
    if ruling.verdict == Verdict.GIVEN and (overrules or _ASSUMES.search(ruling.reason)):
        return replace(ruling, verdict=Verdict.UNCHECKED, reason=_ASSUMED)
    is_from_setup = ruling.cause and ruling.cause.passage < start
    return replace(ruling, verdict=Verdict.UNCHECKED, cause=None) if is_from_setup else ruling
