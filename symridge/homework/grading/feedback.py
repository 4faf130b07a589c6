"""The page for one student. It holds their own work and their own answers, and nothing else."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import groupby
from typing import Any

from symridge.check.report.findings import findings
from symridge.check.report.steps import CheckedFile
from symridge.document.model import (
    Block,
    Document,
    Heading,
    Paragraph,
    Sentence,
    Table,
    listed,
    say,
)
from symridge.errors import SymridgeError
from symridge.homework.grading.results import (
    Marks,
    Outcome,
    PartResult,
    QuestionResult,
    StudentResult,
    shown,
)
from symridge.homework.grading.task import exact, parts_of, term_of
from symridge.homework.key import Part, Question
from symridge.numeric.convert import to_term
from symridge.terms import nodes as n
from symridge.terms.claims import Claim

_MOST_ANSWERS = 4
_SUGGESTED = "A program suggested these marks. Ask if it has misread your work."


def page(title: str, result: StudentResult, questions: Sequence[Question]) -> Document:
    who = f"{result.name} ({result.id})" if result.name else f"Sheet {result.id}"
    blocks: list[Block] = [Paragraph((who,))]
    if result.files:
        blocks += _overview(result, questions)
        for each, question in zip(result.questions, questions, strict=True):
            blocks += _question(each, question)
    else:  # The answers stay back, since the work may yet come in.
        blocks.append(Paragraph(("No hand-in was found. If you sent one, please say so.",)))
    heading = f"Feedback: {title}" if title else "Feedback"
    return Document((heading,), tuple(blocks), partial(student_data, result))


def _marks(marks: Marks, is_open: bool) -> str:
    least, most, out_of = map(shown, marks)
    return f"{least} to {most}, out of {out_of}" if is_open else f"{least} out of {out_of}"


def _title(result: QuestionResult, question: Question) -> str:
    return f"Question {result.number}" + (f": {question.title}" if question.title else "")


def _overview(result: StudentResult, questions: Sequence[Question]) -> Iterator[Block]:
    total = _marks(result.marks, result.needs_a_person)
    pending = " A person will settle what is still open." * result.needs_a_person
    yield Paragraph((f"Marks: {total}.{pending} {_SUGGESTED}",))
    if len(questions) > 1:
        rows = (
            ((_title(each, question),), (_marks(each.marks, each.needs_a_person),))
            for each, question in zip(result.questions, questions, strict=True)
        )
        yield Table((("Question",), ("Marks",)), tuple(rows))


def _question(result: QuestionResult, question: Question) -> Iterator[Block]:
    yield Heading((f"{_title(result, question)} ({_marks(result.marks, result.needs_a_person)})",))
    yield from map(Paragraph, map(_part, result.parts, parts_of(question), strict=True))
    for path, steps in groupby(result.steps, key=lambda step: step.place.path):
        yield Paragraph((f"Your steps in {path}, as they were read:",))
        yield from findings(CheckedFile(path, list(steps)))


def _part(result: PartResult, part: Part) -> Sentence:
    described = result.described
    sentences: list[Sentence] = [(f"({part.label}) {described[0].upper()}{described[1:]}.",)]
    if result.remark:
        sentences.append((result.remark,))
    if result.written:
        written = listed(result.written[:_MOST_ANSWERS])
        lead = "You name line" if part.kind == "line" else "You wrote"
        sentences.append(say(lead + " {written}.", written=written))
    if result.outcome != Outcome.RIGHT:
        with suppress(SymridgeError):
            sentences += _expected(part)
    return tuple(piece for sentence in sentences for piece in (" ", *sentence))[1:]


def _expected(part: Part) -> Iterator[Sentence]:
    if part.kind == "line":
        yield (f"The mistake is in line {part.exact[0]}.",)
    elif part.kind == "formula":
        yield say("The answer is {it}.", it=Claim(term_of(part.name), "=", term_of(part.exact[0])))
    elif part.kind == "numbers":
        entries = tuple(to_term(exact([number])) for number in part.exact)
        value = n.Listing(entries, brackets="(") if len(entries) > 1 else entries[0]
        right: Sentence = (Claim(term_of(part.name), "=", value),)
        if part.formula:
            right = (Claim(term_of(part.name), "=", term_of(part.formula)), ", which is ", value)
        yield say("The answer is {right}.", right=right)


def student_data(result: StudentResult) -> dict[str, Any]:
    def marks(graded: StudentResult | QuestionResult) -> dict[str, Any]:
        numbers = {name: float(mark) for name, mark in graded.marks._asdict().items()}
        return {"mark": None if graded.needs_a_person else numbers["least"], **numbers}

    def parts(question: QuestionResult) -> list[dict[str, Any]]:
        return [
            {"label": p.label, "outcome": p.outcome, "convention": p.convention, "remark": p.remark}
            for p in question.parts
        ]

    questions = [{"number": q.number, **marks(q), "parts": parts(q)} for q in result.questions]
    return {"id": result.id, "name": result.name, **marks(result), "questions": questions}
