"""The outcomes of the parts whose answers are numbers."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from symridge.homework.grading import wording
from symridge.homework.grading.answers import Answer, Answers
from symridge.homework.grading.arithmetic import agree, is_vector, is_worked_out
from symridge.homework.grading.finding import answers_in
from symridge.homework.grading.naming import Name, name_of
from symridge.homework.grading.respelling import CODE
from symridge.homework.grading.results import Outcome, PartResult
from symridge.homework.grading.sections import Section
from symridge.homework.grading.statements import with_numbers_from_words
from symridge.homework.grading.steps import Judged, judged
from symridge.homework.grading.task import exact, term_of
from symridge.homework.grading.values import EXACT, is_a_point, is_model, is_rounded
from symridge.homework.grading.working import Working
from symridge.homework.key import Alternative, Part
from symridge.notation.passages import Prose
from symridge.numeric import values as v
from symridge.numeric.convert import fraction
from symridge.numeric.values import Plain
from symridge.proof.verdict import Verdict
from symridge.terms import nodes as n
from symridge.terms.tree import symbols, walk

_NEAR = Fraction(2, 100)
_MANY_WORDS = 25


@dataclass(frozen=True)
class _Final:
    """A complete answer that does not contradict itself."""

    answers: Sequence[Answer]
    exact: Plain
    range: Plain

    def equals(self, numbers: Sequence[str]) -> bool:
        return agree(self.exact, exact(numbers))

    def rounds(self, numbers: Sequence[str]) -> bool:
        return agree(self.range, exact(numbers))

    def convention(self, part: Part) -> Alternative | None:
        if self.equals(part.exact):
            return None
        return next((other for other in part.alternatives if self.rounds(other.exact)), None)


def _final(part: Part, answers: Sequence[Answer]) -> _Final | None:
    if any(a.contradicts(b) for a in answers for b in answers):
        return None
    entries = []
    for place in range(len(part.exact)):
        found = [
            (a.value.exact[place - a.start, 0], a.value.range[place - a.start, 0])
            for a in answers
            if place in a.places
        ]
        if not found:
            return None
        entries.append(min(found, key=lambda pair: pair[1].rad() if hasattr(pair[1], "rad") else 0))
    values, ranges = (v.from_entries(len(entries), 1, each) for each in zip(*entries, strict=True))
    return _Final(answers, values, ranges)


def numeric_parts(section: Section) -> tuple[dict[Part, PartResult], list[Judged]]:
    task = section.task
    answers = answers_in(task, section.statements)
    finals = {p: final for p, each in answers.standing.items() if (final := _final(p, each))}
    conventions = {
        part: exact(other.exact)
        for part, final in finals.items()
        if (other := final.convention(part))
    }
    taken = {part: final.exact for part, final in finals.items() if not final.equals(part.exact)}
    working = Working(task, section.statements, answers, conventions, taken)
    steps = judged(section, list(working.lines()))
    marker = _Marker(section, answers, finals, steps, working)
    return {part: marker.result(part) for part in task.numeric}, steps


@dataclass
class _Marker:
    section: Section
    answers: Answers
    finals: dict[Part, _Final]
    steps: list[Judged]
    working: Working

    def result(self, part: Part) -> PartResult:
        found, final = self.answers.standing[part], self.finals.get(part)
        if not found:
            outcome, remark = self._unanswered(part)
        elif final is None:
            outcome, remark = self._unsettled(part, found)
        else:
            outcome, remark = self._answered(part, final)
        unchecked = [
            each.step.line for each in self._own(part) if each.verdict == Verdict.UNCHECKED
        ]
        if unchecked and not outcome.needs_a_person:
            was = f"The answer looks {outcome}" if outcome in ("right", "wrong") else ""
            cause = f"line {unchecked[0]} could not be checked."
            outcome, remark = Outcome.UNREAD, f"{was}, but {cause}" if was else cause.capitalize()
        other = final.convention(part) if final and outcome == Outcome.CONVENTION else None
        return PartResult(
            part.label,
            outcome,
            remark,
            tuple(dict.fromkeys(answer.value.term for answer in found)),
            other.convention if other else "",
            tuple(str(fraction(entry)) for entry in final.exact.entries()) if final else (),
        )

    def _own(self, part: Part) -> list[Judged]:
        """The steps that are not those of another part's answer."""
        kin = self.section.task.kin
        return [
            each
            for each in self.steps
            if (owner := self.answers.part_of(each.statement)) is part
            or (owner is None and part in (kin(name_of(each.statement.head)) or [part]))
        ]

    def _unanswered(self, part: Part) -> tuple[Outcome, str]:
        section, task = self.section, self.section.task
        for other, found in self.answers.standing.items():
            is_kin = task.names[other].base == task.names[part].base
            is_spare = other not in self.finals and len(found) > 1
            is_doubtful = any(a.fits(part.exact) and not a.is_labelled for a in found)
            if is_kin and found and (is_spare or (is_doubtful and not self._is_right(other))):
                return Outcome.UNCLEAR, f"A value that was taken for ({other.label}) may be meant."
        used = [symbols(*statement.terms) for statement in section.statements]
        for statement, value in self.answers.loose:
            head, later = statement.head, used[section.statements.index(statement) + 1 :]
            is_working = isinstance(head, n.Term) and (
                any(head in each for each in later)
                or (value.name and value.name.base in ("d", "n", r"\Delta"))
                or any(s.statement is statement and s.verdict != Verdict.GIVEN for s in self.steps)
            )
            may_answer = len(value) in (1, len(part.exact)) and not is_a_point(value, task)
            if may_answer and (not is_working or agree(value.range, exact(part.exact))):
                line = section.source.locate(statement.span[0]).line
                return Outcome.UNREAD, f"It is not clear what the value in line {line} answers."
        for statement in section.statements:
            last = statement.sides[-1]
            if self.answers.part_of(statement) or not isinstance(last, n.Term):
                continue
            is_named = part in task.kin(name_of(statement.head))
            number = EXACT.value(last)
            if number is not None and any(agree(number, f.range) for f in self.finals.values()):
                continue
            is_lone = not statement.signs and not is_worked_out(last)
            if (is_named and not symbols(last)) or (is_lone and not statement.is_inline):
                line = section.source.locate(statement.span[0]).line
                return Outcome.UNREAD, f"Line {line} could not be taken as a final answer."
        is_wordy = wording.length(section.words) > _MANY_WORDS and not self.finals
        if is_wordy or CODE in section.words or wording.holds_numbers(_unread_words(section)):
            return Outcome.UNREAD, "No answer was found, but there is text that was not understood."
        return Outcome.MISSING, "No final answer was found."

    def _is_right(self, part: Part) -> bool:
        return part in self.finals and self.finals[part].rounds(part.exact)

    def _unsettled(self, part: Part, found: Sequence[Answer]) -> tuple[Outcome, str]:
        if not any(a.contradicts(b) for a in found for b in found):
            return Outcome.UNCLEAR, "Only some of the entries were found."
        return Outcome.UNCLEAR, "Several different answers are given."

    def _answered(self, part: Part, final: _Final) -> tuple[Outcome, str]:
        for place in range(len(part.exact)):
            said = [answer.statement for answer in final.answers if place in answer.places]
            if all(wording.withholds(each.before) for each in said):
                return Outcome.UNCLEAR, "The words before the value do not commit to it."
        if self._is_taken_back(part, final):
            return Outcome.UNCLEAR, "What follows the answer seems to take it back."
        if other := final.convention(part):
            if final.rounds(part.exact) and not final.equals(other.exact):
                return Outcome.UNCLEAR, "Too few digits are given to tell whether it is right."
            for each in self._own(part):
                if each.line and each.is_false and self._gives_a_quantity(each):
                    return Outcome.UNCLEAR, f"Line {each.step.line} is false by any convention."
            return Outcome.CONVENTION, "Use the objective that the sheet states."
        if final.rounds(part.exact):
            return self._right(part, final)
        nameless = (
            value for each, value in self.answers.loose if len(value) > 1 and not each.signs
        )
        if any(agree(value.range, exact(part.exact)) for value in nameless):
            return Outcome.UNCLEAR, "The right value appears too, but not as the answer."
        if is_rounded(final.range) and _is_near(final, part):
            return Outcome.UNCLEAR, "It is close to the answer, but not right to the digits shown."
        design = self.section.task.term("X")
        has_own_design = any(s.is_false and s.statement.head == design for s in self.steps)
        if final.rounds(part.exact[::-1]) and (has_own_design or "slope" in self.section.words):
            return Outcome.UNCLEAR, "The entries are right if the slope is meant to come first."
        for twin in self.section.task.numeric:
            if len(twin.exact) > 1 and final.equals(twin.exact):
                return Outcome.WRONG, f"This is the answer to ({twin.label})."
        slip = self._slip(part, final) or self._slip_behind(part, final)
        if slip and not self._passes_off_data(slip, part):
            if self._is_made_up(slip):
                return Outcome.UNCLEAR, f"It follows from line {slip.step.line}, which is far off."
            return Outcome.SLIP, f"It is in line {slip.step.line}."
        return Outcome.WRONG, ""

    def _gives_a_quantity(self, each: Judged) -> bool:
        first = each.statement.sides[0]
        is_named = isinstance(first, n.Term) and self.section.task.formulas_for(first)
        return bool(is_named) and not self.answers.part_of(each.statement)

    def _passes_off_data(self, slip: Judged, part: Part) -> bool:
        """Whether it answers another part with a vector of the sheet, as ŷ = y does."""
        other = self.answers.part_of(slip.statement)
        if other is None or other is part or other not in self.finals:
            return False
        final, data = self.finals[other], self.section.task.data.values()
        return any(agree(final.exact, each) for each in data) and not self._slip(other, final)

    def _is_made_up(self, slip: Judged) -> bool:
        """Zeros, from which anything follows, or a matrix with little of the true one in it."""
        if slip.line is None or slip.line.sides is None:
            return False
        true, taken = slip.line.sides
        if agree(taken, v.scalar(0)):
            return True
        if is_vector(true) or v.dimensions(true) != v.dimensions(taken):
            return False
        pairs = zip(*(map(fraction, side.entries()) for side in (taken, true)), strict=True)
        factors = Counter(written / right if right else written + 1 for written, right in pairs)
        return 2 * max(factors.values()) < factors.total()

    def _is_taken_back(self, part: Part, final: _Final) -> bool:
        """By words, by another value with no part of its own, or as μ = 0 is by μ > 0."""
        last = final.answers[-1].statement
        later = self.section.statements[self.section.statements.index(last) + 1 :]
        following = next(iter(later), None)
        if following in self.answers.withdrawn:
            return False
        for statement, value in self.answers.loose:
            is_alike = part in self.section.task.kin(value.name and Name(value.name.base))
            if (
                statement is following
                and len(value) == len(part.exact) > 1
                and (is_alike or not symbols(*statement.terms))
                and not any(agree(value.range, each.range) for each in self.finals.values())
                and not any(s.statement is statement and _is_confirmed(s) for s in self.steps)
                and not wording.part_letter(statement.before)
                and not wording.names_something_else(statement.before)
            ):
                return True
        return wording.disowns(self.section.words_after(last)) or any(
            each.sides == last.sides
            and any(sign.relation in ("<", ">", "≠") for sign in each.signs)
            and not wording.withholds(each.before)
            for each in later
        )

    def _right(self, part: Part, final: _Final) -> tuple[Outcome, str]:
        for each in self._own(part):
            is_in_answer = self.answers.part_of(each.statement) is part
            if each.is_false and (is_in_answer or not self._explains_another(each)):
                line = each.step.line
                return Outcome.UNCLEAR, f"The answer is right, but line {line} is not."
        if final.equals(part.exact):
            return Outcome.RIGHT, ""
        return Outcome.ROUNDED, "The sheet asks for exact values."

    def _explains_another(self, false: Judged) -> bool:
        """Whether the step comes before an answer that is not right, and so is counted there."""
        return any(
            not self._is_right(part) and final.answers[-1].statement.span > false.statement.span
            for part, final in self.finals.items()
        )

    def _slip_behind(self, part: Part, final: _Final) -> Judged | None:
        line = self.working.slip_behind(part, final.range)
        return next((each for each in self.steps if line and each.line is line), None)

    def _slip(self, part: Part, final: _Final) -> Judged | None:
        """The one slip from which the answer follows."""
        own = [each for each in self._own(part) if self.answers.part_of(each.statement) is part]
        false = [each for each in own if each.is_false]
        causes = {each.step.cause or each.step.place for each in false}
        steps = (each for each in (*false, *self.steps) if each.verdict == Verdict.WRONG)
        slip = next((each for each in steps if {each.step.place} == causes), None)
        if slip is None:
            return None
        line = slip.line
        is_final = line and isinstance(line.right, n.Term) and is_worked_out(line.right)
        is_formula = line and not line.position and _is_another_formula(line.right, part)
        if slip in own and is_formula and not any(map(_is_arithmetic, self._own(part))):
            return None  # Another formula, with nothing right before it, is no slip.
        if slip in own and (is_final or is_model(slip.statement)):
            # The slip is in the answer itself, so the working before it must earn the marks.
            has_working = any(map(_is_arithmetic, own if len(part.exact) == 1 else self._own(part)))
            if not has_working or not _is_close(final, part):
                return None
        return slip


def _unread_words(section: Section) -> str:
    passages = with_numbers_from_words(section.written, section.source)
    return " … ".join(passage.text for passage in passages if isinstance(passage, Prose))


def _is_confirmed(each: Judged) -> bool:
    """A true statement of what a letter stands for."""
    return each.verdict.passed and isinstance(each.statement.head, n.Symbol)


def _is_arithmetic(each: Judged) -> bool:
    """A true step with numbers in it, which does more than copy them from the sheet."""
    terms = each.statement.terms
    is_copy = len(terms) == 2 and isinstance(terms[0], n.Symbol)
    has_numbers = not all(map(symbols, terms))
    return bool(each.line) and each.verdict.passed and has_numbers and not is_copy


def _is_another_formula(side: object, part: Part) -> bool:
    """One with other letters than the model's, and so not a miscopied sign or factor."""
    if not isinstance(side, n.Term) or not symbols(side):
        return False
    has_numbers = any(isinstance(node, n.Matrix | n.Listing) for node in walk(side))
    model = symbols(term_of(part.formula)) if part.formula else []
    return not has_numbers and set(symbols(side)) != set(model)


def _pairs(final: _Final, part: Part) -> list[tuple[Fraction, Fraction]]:
    return list(zip(map(fraction, final.exact.entries()), part.numbers, strict=True))


def _is_near(final: _Final, part: Part) -> bool:
    return all(abs(written - true) <= abs(true) * _NEAR for written, true in _pairs(final, part))


def _is_close(final: _Final, part: Part) -> bool:
    """One entry is off, or those that are off are so by one factor."""
    off = [(written, true) for written, true in _pairs(final, part) if written != true]
    factors = {written / true if true else None for written, true in off}
    return len(off) == 1 or (len(factors) == 1 and (all(factors) or len(off) == len(part.exact)))
