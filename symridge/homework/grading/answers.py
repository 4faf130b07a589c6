"""The answers that a student offers, and which of them stand."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from symridge.homework.grading import wording
from symridge.homework.grading.arithmetic import agree
from symridge.homework.grading.naming import (
    name_of,
)
from symridge.homework.grading.statements import Statement
from symridge.homework.grading.task import Task, exact
from symridge.homework.grading.values import Value
from symridge.homework.key import Part
from symridge.numeric import values as v
from symridge.terms.tree import symbols


@dataclass(eq=False)
class Answer:
    statement: Statement
    value: Value
    part: Part
    start: int = 0
    """The entry of the part at which its numbers begin."""
    is_labelled: bool = False
    """Whether its own name says which part it answers."""
    is_hedged: bool = False

    @property
    def places(self) -> range:
        return range(self.start, self.start + len(self.value))

    def fits(self, numbers: Sequence[str]) -> bool:
        wanted = numbers[self.start : self.start + len(self.value)]
        return bool(wanted) and agree(self.value.range, exact(wanted))

    def contradicts(self, other: Answer) -> bool:
        return any(
            not agree(*(v.scalar(a.value.range[place - a.start, 0]) for a in (self, other)))
            for place in set(self.places) & set(other.places)
        )


@dataclass
class Answers:
    standing: dict[Part, list[Answer]]
    loose: list[tuple[Statement, Value]] = field(default_factory=list)
    """Numbers that nothing ties to a part."""
    withdrawn: set[Statement] = field(default_factory=set)
    """A first try that the student replaced, or a root that they rejected."""
    corrected_at: int = -1
    """Where the text last took back an answer."""

    def part_of(self, statement: Statement) -> Part | None:
        found = (
            a.part for each in self.standing.values() for a in each if a.statement is statement
        )
        return next(found, None)


def first_index(task: Task, statements: Sequence[Statement], part: Part) -> int:
    """Whether this student counts the part's entries from 0 or from 1."""
    written = symbols(*(term for statement in statements for term in statement.terms))
    names = [name for name in map(name_of, written) if name and name.base == task.names[part].base]
    used = {name.entry for name in names}
    if 0 in used or len(part.exact) in used:
        return int(0 not in used)
    return int(not (part.entries and "0" in part.entries[0]) and not task.points)


def settle(
    answers: list[Answer], task: Task, statements: Sequence[Statement], into: Answers
) -> None:
    """Drop what a later answer to the part corrects, or what an answer marked final overrules."""
    standing: list[Answer] = []
    is_open = any(answer.is_hedged for answer in answers)
    finals = [a for a in answers if a.statement.is_boxed or wording.is_final(a.statement.before)]
    for answer in answers:
        if _is_dismissed(answer, task) and len(answers) > 1:
            into.withdrawn.add(answer.statement)
            continue
        for earlier in [] if is_open else list(filter(answer.contradicts, standing)):
            cue = _retraction(earlier.statement, answer.statement, statements)
            if cue is not None or (answer in finals and earlier not in finals):
                standing.remove(earlier)
                into.withdrawn.add(earlier.statement)
                into.corrected_at = max(into.corrected_at, cue or -1)
        standing.append(answer)
    if standing:
        into.standing[standing[0].part] = standing


def _is_dismissed(answer: Answer, task: Task) -> bool:
    """A multiplier is not negative, and 0 is the case that one tries first."""
    if answer.statement.head == task.penalty and not answer.value.exact[0, 0] > 0:
        return not answer.fits(answer.part.exact)
    return wording.dismisses(answer.statement.after)


def _retraction(
    earlier: Statement, later: Statement, statements: Sequence[Statement]
) -> int | None:
    """Where the text takes back the earlier statement, if it does."""
    between = (each for each in statements if earlier.span < each.span <= later.span)
    cues = (each.span[0] for each in between if wording.retracts(each.before))
    return next(cues, later.span[0] if wording.retracts(earlier.after) else None)
