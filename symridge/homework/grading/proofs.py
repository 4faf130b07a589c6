"""The outcome of a proof, by any route.

The checker passes a true claim however it was reached, so true steps alone make no proof. They must
also lead up to the claim; where that is in doubt, a person decides.
"""

from collections.abc import Hashable, Iterable, Iterator, Sequence, Set
from dataclasses import replace

from symridge.homework.grading import wording
from symridge.homework.grading.results import Outcome, PartResult
from symridge.homework.grading.sections import Section
from symridge.homework.grading.statements import Statement
from symridge.homework.grading.steps import Judged, is_on_the_objective
from symridge.homework.key import Part
from symridge.notation.formulas import read_formulas
from symridge.notation.passages import Formula, Passage
from symridge.proof.verdict import Verdict
from symridge.terms import nodes as n
from symridge.terms.claims import Claim
from symridge.terms.tree import children, substitute, symbols, walk

type _Sides = tuple[n.Term, n.Term]

_FEW_WORDS = 15
_SHARE_OF_THE_MODEL = 2 / 3
_LEAST_STEPS = 2
"""Those before the one that arrives at the claim."""


def proof_part(section: Section, part: Part, steps: Sequence[Judged]) -> PartResult:
    def result(outcome: Outcome, remark: str = "") -> PartResult:
        return PartResult(part.label, outcome, remark)

    claim = sides_in(read_formulas(part.exact[0]))
    stated = set(map(_form, [*claim, *sides_in(section.task.setup)]))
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
    model = [side for line in part.steps for side in sides_in(read_formulas(line))]
    premises = (_letters(model) & _letters(sides_in(section.task.setup))) - _letters(claim)
    steps = [each for each in steps if not set(map(_form, each.statement.terms)) <= stated]
    argument = _Argument(section, claim[0], claim[-1], steps)
    if gap := argument.gap(set(map(_form, model)) - stated, premises):
        return result(Outcome.UNCLEAR, f"Every step holds, but {gap}.")
    return result(Outcome.RIGHT)


class _Argument:
    def __init__(
        self, section: Section, subject: n.Term, result: n.Term, steps: Sequence[Judged]
    ) -> None:
        self.section, self.subject, self.result, self.steps = section, subject, result, steps
        self.ingredients = set(_ingredients(self._written_out(result)))

    def gap(self, model: Set[Hashable], premises: Set[Hashable]) -> str:
        """What keeps the steps from being a proof, if anything does. `model` has the
        expressions of the model proof, and `premises` the question's letters that it needs and
        the claim lacks."""
        arrivals = [each for each in self.section.statements if self._arrives(each)]
        ends = [each for each in arrivals if not wording.sets_a_goal(each.before)]
        if not ends:
            return "the claim is not reached"
        support = self._support(ends[0])
        if wording.assumes(ends[0].before) or (not support and len(ends) > 1):
            return "the claim seems to be assumed"
        sides = [side for pair in support for side in pair]
        if model and len(model & set(map(_form, sides))) >= len(model) * _SHARE_OF_THE_MODEL:
            return ""
        if len(support) < _LEAST_STEPS or not any(map(self._is_to_the_point, support)):
            return "little leads to the claim"
        is_grounded = not premises or premises & _letters(map(self._written_out, sides))
        if not is_grounded or self._starts_from_the_claim(support):
            return "they may run backwards from the claim"
        defined = {left for left, _ in self.section.task.equations()}
        if not self._pieces(sides) >= set(map(self._form, self.ingredients - defined)):
            return "the last one is a leap"
        return ""

    def _starts_from_the_claim(self, support: Sequence[_Sides]) -> bool:
        """Whether the matrix to invert comes from nowhere, in the first step on the subject."""
        matrices = {self._form(each) for each in self.ingredients if isinstance(each, n.Add)}
        if not matrices or any(map(is_on_the_objective, support)):
            return False
        first = next(filter(self._names_the_subject, support), None)
        holders = [sides for sides in support if self._pieces(sides) >= matrices]
        return first in holders and all(map(self._names_the_subject, holders))

    def _pieces(self, sides: Sequence[n.Term]) -> set[Hashable]:
        return {_form(node) for side in sides for node in walk(self._written_out(side))}

    def _written_out(self, term: n.Term) -> n.Term:
        return substitute(term, self.section.abbreviations)

    def _form(self, term: n.Term) -> Hashable:
        return _form(self._written_out(term))

    def _arrives(self, statement: Statement) -> bool:
        is_equation = all(sign.relation == "=" for sign in statement.signs)
        sides = set(map(self._form, statement.terms))
        return is_equation and sides >= {self._form(self.subject), self._form(self.result)}

    def _support(self, end: Statement) -> list[_Sides]:
        """The different steps up to there which say something, and not the claim itself."""
        result, found = self._form(self.result), {}
        for each in self.steps:
            step = each.step.content
            if each.verdict.passed and isinstance(step, Claim) and each.statement.span <= end.span:
                sides = frozenset(map(self._form, (step.left, step.right)))
                is_claim = result in sides and self._arrives(each.statement)
                if len(sides) == 2 and symbols(step.left, step.right) and not is_claim:
                    found[sides] = step.left, step.right
        return list(found.values())

    def _names_the_subject(self, sides: _Sides) -> bool:
        letters = {symbol.name for symbol in symbols(self.subject)}
        return any(s.name in letters for s in symbols(*map(self._written_out, sides)))

    def _is_to_the_point(self, sides: _Sides) -> bool:
        """On what the claim is about, on the objective, or on a candidate for the result."""
        has_candidate = self._form(self.result) in self._pieces(sides)
        return has_candidate or self._names_the_subject(sides) or is_on_the_objective(sides)


def _ingredients(result: n.Term) -> Iterator[n.Term]:
    """What must have come up on the way to it: its letters, and each matrix that it inverts."""
    for node in walk(result):
        match node:
            case n.Symbol(name) if name != "I":
                yield node
            case n.Inverse(inner) | n.Power(inner, n.Negate()):
                yield inner


def _letters(terms: Iterable[n.Term]) -> set[Hashable]:
    """θ and θ̂ are one letter here, but X and X_c are two."""
    return {_form(replace(symbol, accent="")) for symbol in symbols(*terms)} - {"I"}


def sides_in(passages: Iterable[Passage]) -> list[n.Term]:
    formulas = (passage for passage in passages if isinstance(passage, Formula))
    return [side for each in formulas for side in each.sides if isinstance(side, n.Term)]


def _form(term: n.Term) -> Hashable:
    """The same for terms that differ only in the order of a sum, or in how they are written."""
    match term:
        case n.Symbol("I"):
            return "I"
        case n.Symbol(_, r"\lambda"):
            return replace(term, sub="")
        case n.Prime(inner) | n.Transpose(inner):
            return "transpose", _form(inner)
        case n.Add(terms):
            return "sum", frozenset(map(_form, terms)), len(terms)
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
