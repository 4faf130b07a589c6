"""One student's questions in the course's letters: the sheet, the solution and the key's entry."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from string import ascii_lowercase
from typing import Any

from flint import fmpq_mat

from symridge.derivation.steps import Derivation, Expression
from symridge.document.mapping import map_terms, terms_in
from symridge.document.model import Block, Document, Heading, Paragraph, Sentence, listed
from symridge.document.remembering import by_identity
from symridge.homework.key import Alternative, Part, Question, Variant
from symridge.homework.paper import LAMBDA
from symridge.homework.posing import Ask, Posed, in_latex, portable, value_of
from symridge.homework.printed import Fingerprints
from symridge.homework.spec import Item, Spec
from symridge.homework.students import Student, for_tex
from symridge.notation.unicode import to_unicode
from symridge.ridge.course import Notation
from symridge.ridge.lettering import Lettering
from symridge.terms.claims import Claim
from symridge.terms.context import Context
from symridge.terms.nodes import Dots, Symbol, Term

_HANDING_IN = (
    "Hand in one file named {file}.md, {file}.tex or {file}.txt. Start each answer with a heading "
    "such as “Question 1”, and show your steps. End each part with a line “name = value”, using "
    "the name in the question, exact fractions, and a list such as (1/2, -3) for a vector."
)
_CHECKED = (
    "Each numbered step was checked by symridge, and has its verdict beside it. Each number was "
    "computed in two independent ways."
)


@dataclass(frozen=True)
class SetQuestion:
    """A question in the course's letters."""

    number: int
    item: Item
    posed: Posed
    values: tuple[Claim, ...]
    """One for each of the posed numbers."""
    draw: int
    lettering: Lettering = field(default_factory=Lettering)

    @classmethod
    def of(cls, number: int, item: Item, posed: Posed, draw: int, course: Notation) -> SetQuestion:
        values = tuple(value_of(name, posed.numbers) for name in posed.numbers)
        question = cls(number, item, posed, values, draw)
        if course.lettering == Notation().lettering:
            return question
        lettering = replace(course.lettering, shapes=posed.shapes).among(terms_in(question))
        return replace(map_terms(question, lettering), lettering=lettering)

    @property
    def title(self) -> str:
        return self.item.title or self.posed.title

    def labelled(self) -> list[tuple[str, Ask]]:
        return list(zip(ascii_lowercase, self.posed.asks, strict=False))

    def parts(self) -> list[Paragraph]:
        is_alone = len(self.posed.asks) == 1
        return [Paragraph((f"({k}) " * (not is_alone), *ask.text)) for k, ask in self.labelled()]

    def asked(self) -> list[Block]:
        points = f"{self.item.points:g} point" + "s" * (self.item.points != 1)
        heading = Heading((f"Question {self.number}. {self.title} ({points})",))
        return [heading, *self.posed.statement, *self.parts()]

    def solved(self) -> list[Block]:
        steps = Derivation((), self.posed.solution, Expression(Dots(), Context())).blocks()
        return [*self.asked(), Heading((f"Solution to question {self.number}",)), *steps]

    def entry(self) -> Question:
        posed = self.posed
        parts = tuple(_part(label, ask) for label, ask in self.labelled())
        x, y, lam = (posed.numbers.get(name) for name in ("X", "y", LAMBDA))
        pairs = zip(self.values, posed.numbers.values(), strict=True)
        opening = ("Let ", *listed(self.values), ". ") if self.values else ()
        return Question(
            self.item.type,
            X=None if x is None else tuple(tuple(map(str, row)) for row in x.tolist()),
            y=None if y is None else tuple(map(str, y.entries())),
            lam=posed.multiplier if lam is None else str(lam[0, 0]),
            answer=parts[posed.main].exact,
            numbers={portable(claim.left): _in_json(value) for claim, value in pairs},
            title=self.title,
            points=self.item.points,
            objective="" if posed.objective is None else portable(posed.objective),
            given=_bare(posed.given),
            setup=in_latex(opening + posed.setup),
            parts=parts,
            draw=self.draw,
            quantities=_bare(posed.quantities),
            letters=self._letters(),
        )

    def _letters(self) -> dict[str, str]:
        spelled = {ours: self.lettering(Symbol(ours)) for ours in self.lettering.letters}
        return {ours: portable(new) for ours, new in spelled.items() if new != Symbol(ours)}


def _part(label: str, ask: Ask) -> Part:
    return Part(
        label,
        portable(ask.name),
        ask.kind,
        _exact(ask.exact),
        tuple(Alternative(_in_text(a.convention), _exact(a.exact)) for a in ask.alternatives),
        tuple(map(portable, ask.entries)),
        "" if ask.formula is None else portable(ask.formula),
        tuple(map(portable, ask.steps)),
    )


def _bare(texts: Sequence[Sentence]) -> tuple[str, ...]:
    return tuple(in_latex(text).replace("$", "") for text in texts)


def _exact(answer: tuple[str, ...] | Term | Claim) -> tuple[str, ...]:
    return answer if isinstance(answer, tuple) else (portable(answer),)


@by_identity
def _in_text(text: Sentence) -> str:
    return "".join(piece if isinstance(piece, str) else to_unicode(piece) for piece in text)


def _in_json(value: fmpq_mat) -> Any:
    if value.ncols() > 1:
        return [list(map(str, row)) for row in value.tolist()]
    return list(map(str, value.entries())) if value.nrows() > 1 else str(value[0, 0])


@dataclass(frozen=True)
class Paper:
    spec: Spec
    student: Student
    questions: Sequence[SetQuestion]

    def variant(self, printed: tuple[Fingerprints, ...] = ()) -> Variant:
        student, entries = self.student, tuple(question.entry() for question in self.questions)
        return Variant(student.id, entries, student.name, student.email, student.file, printed)

    def sheet(self, by_tex: bool = False) -> Document:
        texts = (
            *re.split(r"\n\s*\n", self.spec.instructions),
            _HANDING_IN.format(file=self.student.file),
        )
        opening = [Paragraph((text,)) for text in texts if text]
        blocks = [block for question in self.questions for block in question.asked()]
        return self._document(self.spec.title, [*opening, *blocks], by_tex)

    def solution(self, by_tex: bool = False) -> Document:
        blocks = [block for question in self.questions for block in question.solved()]
        title = f"{self.spec.title} (solutions)".strip()
        return self._document(title, [Paragraph((_CHECKED,)), *blocks], by_tex)

    def _document(self, title: str, blocks: Sequence[Block], by_tex: bool) -> Document:
        id, name = self.student.id, self.student.name
        if by_tex:
            id, name = id if for_tex(id) == id else self.student.file, for_tex(name)
        owner = Paragraph((f"Sheet {id}" + f", for {name}" * bool(name),))
        macros = {
            macro.macro: macro for question in self.questions for macro in question.lettering.macros
        }
        return Document((title,), (owner, *blocks), dict, tuple(macros.values()))
