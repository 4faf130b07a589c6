"""Putting together the diagnosis of one wrong step."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from symridge.check.defaults import is_hidden
from symridge.check.diagnosis.false_rules import false_rule
from symridge.check.diagnosis.provisos import (
    DRASTIC,
    MILD,
    NO_PENALTY,
    proviso_for,
    proviso_for_misfit,
)
from symridge.check.diagnosis.repairs import Search
from symridge.check.diagnosis.result import Correction, Diagnosis, Slip
from symridge.check.diagnosis.scene import Scene
from symridge.check.diagnosis.spelling import spelled
from symridge.check.links import Link
from symridge.check.reading.source import Source
from symridge.check.rulings import Attempt, Ruling
from symridge.document.model import say
from symridge.errors import SymridgeError
from symridge.notation.passages import Formula
from symridge.proof.judge import counterexample
from symridge.proof.verdict import Counterexample
from symridge.terms import nodes as n
from symridge.terms.tree import walk

_LINES_BACK = 2
_MOST_DIGITS = 600


def diagnose(ruling: Ruling, source: Source) -> Diagnosis:
    link, trial = ruling.link, ruling.trial
    place = ruling.marked or link.right.span or link.span
    if trial is None:
        return Diagnosis(source.marked(place))
    attempts: Sequence[Attempt] = ()
    with suppress(SymridgeError):
        attempts = trial.attempts(trial.claim)
    attempt = attempts[-1] if attempts else None

    scene = Scene(trial.claim, ruling.shapes, tuple(_nearby(link, source)))
    search = Search(trial, attempts, scene, continues=link.before is not None)
    repair, rule = search.repair(), attempt and false_rule(attempt)
    slips = (rule,) if rule else repair.candidate.slips if repair else ()
    proviso = proviso_for(attempt, MILD) if attempt else proviso_for_misfit(trial.claim, ruling)
    if not (slips or proviso) and (repair := search.repair_of_the_left()):
        slips = repair.candidate.slips
    if attempt and not proviso and (not slips or slips[0].name in ("missing term", "extra term")):
        proviso = proviso_for(attempt, DRASTIC)
    if proviso and proviso.name == NO_PENALTY and not slips:
        says = "The penalty has been ignored: this would hold if {zero}."
        slips = (Slip(NO_PENALTY, say(says, zero=proviso.wording)),)

    correction = None
    if repair:
        claim, place = repair.candidate.claim, repair.candidate.span or link.span
        if not repair.candidate.is_copy:
            old = trial.claim
            if link.claim and isinstance(old.left, n.Symbol) and is_hidden(old.left):
                old, claim = link.claim, replace(link.claim, right=claim.right)  # As in w ← ….
            written = spelled(old, claim, link.span, source)
            correction = Correction(claim, written, repair.verdict)
    example = _small_counterexample(attempt) if attempt else None
    is_recast = attempt and attempt.claim.relation != trial.claim.relation
    refuted = attempt.claim if attempt and is_recast else None
    return Diagnosis(source.marked(place), slips, correction, proviso, example, refuted)


def _small_counterexample(attempt: Attempt) -> Counterexample | None:
    """None where it is too long to read, as it is on a table of data."""
    example = counterexample(attempt.claim, attempt.context)
    terms = (*example.values.values(), *example.sides) if example else ()
    numbers = (node for term in terms for node in walk(term) if isinstance(node, n.Number))
    return example if sum(len(number.text) for number in numbers) <= _MOST_DIGITS else None


def _nearby(link: Link, source: Source) -> Iterator[n.Term]:
    """The first side of the chain, and the sides of the last few formulas with a relation."""
    before = (source.passages[index] for index in reversed(range(link.passage)))
    formulas = (each for each in before if isinstance(each, Formula) and each.signs)
    earlier = (side for formula in islice(formulas, _LINES_BACK) for side in formula.sides)
    return (side for side in (link.head, *earlier) if isinstance(side, n.Term))
