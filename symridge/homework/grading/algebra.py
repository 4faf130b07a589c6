"""Ruling on the steps that hold for any numbers, with the checker."""

import re
from collections.abc import Mapping, Sequence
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
_ASSUMES = re.compile(r"assum|redefines|fixes|a case|mentioned|the text does not|equation")
_ASSUMED = "this is assumed, but the question does not grant it"
_IN_WORDS = "this rests on something that is said in words, which a person should confirm"


def _rulings(section: Section, passages: Sequence[Prose | Formula]) -> dict[Span, Ruling]:
    setup = [*section.task.setup, _BREAK]
    try:
        rulings = rule_on(replace(section.source, passages=[*setup, *passages]), section.task.given)
    except SymridgeError:
        return {}
    own = (ruling for ruling in rulings if ruling.link.passage >= len(setup))
    return {ruling.link.span: _without_assumptions(ruling, section, len(setup)) for ruling in own}


def _without_assumptions(ruling: Ruling, section: Section, start: int) -> Ruling:
    overrules = "defines" in ruling.reason and ruling.link.left in section.task.symbols
    if ruling.verdict == Verdict.GIVEN and (overrules or _ASSUMES.search(ruling.reason)):
        return replace(ruling, verdict=Verdict.UNCHECKED, reason=_ASSUMED)
    is_from_setup = ruling.cause and ruling.cause.passage < start
    return replace(ruling, verdict=Verdict.UNCHECKED, cause=None) if is_from_setup else ruling


def _stands(ruling: Ruling) -> bool:
    return ruling.verdict.passed or ruling.verdict == Verdict.GIVEN


def checked(
    section: Section, wanted: Sequence[Span], settled: Sequence[Span] = ()
) -> Mapping[Span, Step]:
    """The steps at the `wanted` signs; those at the `settled` ones are not needed. They are first
    judged without the student's words, so that no "assume" or "let" makes one pass. The words can
    then only keep a step from being wrong."""
    if not wanted:
        return {}
    passages = [
        passage
        for passage in section.passages
        if isinstance(passage, Prose) or not passage.signs or passage.signs[0].span not in settled
        if passage.span[0] <= max(wanted)[1] + _WORDS_AFTER
    ]
    bare = [_BREAK if isinstance(passage, Prose) else passage for passage in passages]
    rulings = {span: each for span, each in _rulings(section, bare).items() if span in wanted}
    if not all(map(_stands, rulings.values())):
        with_words = _rulings(section, passages)
        for span, ruling in rulings.items():
            second = with_words.get(span)
            if second and not _stands(ruling) and (_stands(second) or second.reason == _ASSUMED):
                reason = _ASSUMED if second.reason == _ASSUMED else _IN_WORDS
                rulings[span] = Ruling(ruling.link, Verdict.UNCHECKED, reason)
    return {span: checked_file(section.source, [r], []).steps[0] for span, r in rulings.items()}


def are_equal(section: Section, left: n.Term, right: n.Term) -> bool | None:
    """Under the facts of the question alone. None if that cannot be decided."""
    span = section.passages[0].span
    ruling = _rulings(section, [Formula((left, right), (Sign("=", span),), span)]).get(span)
    if ruling and ruling.verdict.passed:
        return True
    return False if ruling and ruling.verdict == Verdict.WRONG else None
