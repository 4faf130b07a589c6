"""The outcome of a proof. True steps alone do not make one, so most go to a person."""

from collections.abc import Hashable, Iterable, Sequence

from symridge.homework.grading import wording
from symridge.homework.grading.results import Outcome, PartResult
from symridge.homework.grading.sections import Section
from symridge.homework.grading.steps import Judged
from symridge.homework.key import Part
from symridge.notation.formulas import read_formulas
from symridge.notation.passages import Formula
from symridge.proof.verdict import Verdict
from symridge.terms import nodes as n
from symridge.terms.claims import Claim
from symridge.terms.tree import children

_FEW_WORDS = 15
_SHARE_OF_THE_MODEL = 2 / 3


def proof_part(section: Section, part: Part, steps: Sequence[Judged]) -> PartResult:
    def result(outcome: Outcome, remark: str = "") -> PartResult:
        return PartResult(part.label, outcome, remark)

    claim = _sides(part.exact)
    stated = claim | _forms(p for p in section.task.setup if isinstance(p, Formula))
    written = {_form(term) for statement in section.statements for term in statement.terms}
    is_read = all(len(each.terms) == len(each.sides) for each in section.statements)
    if written <= stated and is_read:
        if wording.length(section.words) > _FEW_WORDS:
            return result(Outcome.UNREAD, "The argument is in words, which are not judged.")
        if written:
            return result(Outcome.WRONG, "This only restates the claim.")
        return result(Outcome.MISSING, "No proof was found.")
    for verdict, outcome, fault in (
        (Verdict.WRONG, Outcome.UNCLEAR, "does not hold"),
        (Verdict.CARRIED, Outcome.UNCLEAR, "does not hold"),
        (Verdict.UNCHECKED, Outcome.UNREAD, "could not be checked"),
    ):
        if lines := [each.step.line for each in steps if each.verdict == verdict]:
            return result(outcome, f"Line {lines[0]} {fault}.")
    passed = [each.step.content for each in steps if each.verdict.passed]
    shown = {
        _form(side)
        for step in passed
        if isinstance(step, Claim) and _form(step.left) != _form(step.right)
        for side in (step.left, step.right)
    }
    model = _sides(part.steps) - stated
    if claim <= written and model and len(model & shown) >= len(model) * _SHARE_OF_THE_MODEL:
        return result(Outcome.RIGHT)
    return result(Outcome.UNREAD, "Every step holds. A person must say if they prove the claim.")


def _sides(lines: Sequence[str]) -> set[Hashable]:
    return _forms(p for line in lines for p in read_formulas(line) if isinstance(p, Formula))


def _forms(formulas: Iterable[Formula]) -> set[Hashable]:
    return {_form(side) for each in formulas for side in each.sides if isinstance(side, n.Term)}


def _form(term: n.Term) -> Hashable:
    """The same for terms that differ only in the order of a sum, or in how they are written."""
    match term:
        case n.Prime(inner) | n.Transpose(inner):
            return "transpose", _form(inner)
        case n.Add(terms):
            return "sum", tuple(sorted(map(_form, terms), key=repr))
        case n.Dot() | n.Multiply():
            return "product", tuple(_factors(term))
    parts = children(term)
    return (
        (type(term).__name__, getattr(term, "operator", ""), *map(_form, parts)) if parts else term
    )


def _factors(term: n.Term) -> list[Hashable]:
    if isinstance(term, n.Dot | n.Multiply):
        return [factor for part in children(term) for factor in _factors(part)]
    return [_form(term)]
