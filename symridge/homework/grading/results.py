"""What grading finds, and the marks that follow from it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from fractions import Fraction
from typing import NamedTuple

from symridge.check.report.steps import Step
from symridge.errors import SymridgeError
from symridge.terms.nodes import Term


class Outcome(StrEnum):
    RIGHT = "right"
    ROUNDED = "rounded"
    CONVENTION = "convention"
    SLIP = "slip"
    WRONG = "wrong"
    MISSING = "missing"
    UNREAD = "unread"
    UNCLEAR = "unclear"
    """It was read, but says two things: several answers, or a right one under a wrong step."""

    @property
    def needs_a_person(self) -> bool:
        return self in (Outcome.UNREAD, Outcome.UNCLEAR)


_DESCRIBED = {
    Outcome.ROUNDED: "right, but rounded",
    Outcome.CONVENTION: "right under another convention: {}",
    Outcome.SLIP: "one slip, carried through",
    Outcome.UNREAD: "for a person to mark",
    Outcome.UNCLEAR: "for a person to mark",
}

type Credit = Mapping[Outcome, Fraction]

_USUAL_CREDIT: Credit = {
    Outcome.RIGHT: Fraction(1),
    Outcome.ROUNDED: Fraction(9, 10),
    Outcome.CONVENTION: Fraction(3, 4),
    Outcome.SLIP: Fraction(1, 2),
    Outcome.WRONG: Fraction(0),
    Outcome.MISSING: Fraction(0),
}
_ADJUSTABLE = Outcome.ROUNDED, Outcome.CONVENTION, Outcome.SLIP


def read_credit(shares: Mapping[str, object]) -> Credit:
    credit = dict(_USUAL_CREDIT)
    for name, written in shares.items():
        if name not in _ADJUSTABLE:
            raise SymridgeError(f"Credit can be set for {', '.join(_ADJUSTABLE)}; not {name!r}.")
        try:
            share = Fraction(str(written)) if "e" not in str(written).lower() else Fraction(-1)
        except ValueError, ZeroDivisionError:
            share = Fraction(-1)
        if not 0 <= share <= 1:
            raise SymridgeError(f"The credit for {name} is a share from 0 to 1, not {written!r}.")
        credit[Outcome(name)] = share
    return credit


class Marks(NamedTuple):
    """The least and the most that a person could give."""

    least: Fraction
    most: Fraction
    out_of: Fraction


@dataclass(frozen=True)
class PartResult:
    label: str
    outcome: Outcome
    remark: str = ""
    written: tuple[Term, ...] = ()
    """The answers that were found."""
    convention: str = ""
    numbers: tuple[str, ...] = ()
    """A complete numeric answer, exactly."""

    @property
    def described(self) -> str:
        return _DESCRIBED.get(self.outcome, self.outcome).format(self.convention)


@dataclass(frozen=True)
class QuestionResult:
    number: int
    points: Fraction
    parts: tuple[PartResult, ...]
    credit: Credit = field(default_factory=lambda: _USUAL_CREDIT, repr=False)
    steps: tuple[Step, ...] = field(default=(), repr=False)

    @property
    def needs_a_person(self) -> bool:
        return any(part.outcome.needs_a_person for part in self.parts)

    @property
    def marks(self) -> Marks:
        each = self.points / len(self.parts)
        least, most = (
            each * sum(self.credit.get(part.outcome, open_share) for part in self.parts)
            for open_share in (0, 1)
        )
        return Marks(least, most, self.points)

    @property
    def mark(self) -> Fraction | None:
        return None if self.needs_a_person else self.marks.least

    @property
    def outcome(self) -> str:
        """One word if the parts agree, and otherwise each part's."""
        words = [
            f"{part.outcome} ({part.convention})" if part.convention else str(part.outcome)
            for part in self.parts
        ]
        if len(set(words)) == 1:
            return words[0]
        return "; ".join(f"{p.label}: {word}" for p, word in zip(self.parts, words, strict=True))


@dataclass(frozen=True)
class StudentResult:
    id: str
    name: str
    files: tuple[str, ...]
    questions: tuple[QuestionResult, ...]
    doubts: tuple[str, ...] = ()
    """Reasons for a person to look, apart from the answers. They hold back the total."""
    notes: tuple[str, ...] = ()
    """Like the doubts these may name other students, and so stay off the feedback page."""

    @property
    def needs_a_person(self) -> bool:
        return bool(self.doubts) or any(question.needs_a_person for question in self.questions)

    @property
    def marks(self) -> Marks:
        columns = zip(*(question.marks for question in self.questions), strict=True)
        least, most, out_of = (sum(column, Fraction()) for column in columns)
        return Marks(Fraction(0), out_of, out_of) if self.doubts else Marks(least, most, out_of)

    @property
    def total(self) -> Fraction | None:
        return None if self.needs_a_person else self.marks.least

    def without_work(self) -> StudentResult:
        questions = (
            replace(each, steps=(), parts=tuple(replace(p, written=()) for p in each.parts))
            for each in self.questions
        )
        return replace(self, questions=tuple(questions))


def shown(mark: Fraction | None) -> str:
    return "" if mark is None else f"{float(mark):.2f}".rstrip("0").rstrip(".")
