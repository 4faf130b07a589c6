"""The marks of a whole class, as a document and as a table for a spreadsheet."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from symridge.document.model import Block, Bullets, Document, Paragraph, Table
from symridge.document.presentable import Presentable
from symridge.homework.grading.feedback import student_data
from symridge.homework.grading.matching import Stray
from symridge.homework.grading.results import StudentResult, shown

_A_FORMULA = re.compile(r"(?:^|(?<=;))(?=\s*[=+\-@＝＋－＠])")
"""Where the list separator is a semicolon, a spreadsheet starts a cell after each."""
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")


@dataclass(frozen=True, repr=False)
class Grades(Presentable):
    students: list[StudentResult]
    strays: list[Stray]
    """The files that could not be given to one student."""
    title: str = ""
    feedback: Path | None = None
    """The folder of the pages, if they were written."""
    pages: Sequence[str] = ()
    """The name of each student's page."""

    @property
    def exit_status(self) -> int:
        """3 if anything is left for a person, and otherwise 0."""
        return 3 if self.strays or any(each.needs_a_person for each in self.students) else 0

    def summary(self) -> str:
        handed_in = [each for each in self.students if each.files]
        waiting = sum(each.needs_a_person for each in handed_in)
        counts = [f"{len(handed_in) - waiting} marked", f"{waiting} left for a person"]
        if absent := len(self.students) - len(handed_in):
            counts.append(f"{absent} with no hand-in")
        strays = len(self.strays)
        unmatched = f" {strays} file{'s' * (strays > 1)} matched no single student." * bool(strays)
        students = f"{len(self.students)} student{'s' * (len(self.students) > 1)}"
        return f"{students}: {', '.join(counts)}.{unmatched}"

    def tally(self) -> str:
        questions = (q for student in self.students if student.files for q in student.questions)
        counts = Counter(part.outcome for question in questions for part in question.parts)
        return f"Answers: {', '.join(f'{n} {word}' for word, n in counts.most_common()) or 'none'}."

    def document(self) -> Document:
        header = tuple((title,) for title in ("Id", "Name", "Total", "Outcome"))
        rows = tuple(
            (
                (each.id,),
                (each.name,),
                (shown(each.total) or f"{shown(each.marks.least)} to {shown(each.marks.most)}",),
                (" | ".join(question.outcome for question in each.questions),),
            )
            for each in self.students
        )
        blocks: list[Block] = [Table(header, rows)]
        if self.strays:
            blocks.append(Bullets(tuple((str(each),) for each in self.strays)))
        blocks += Paragraph((self.tally(),)), Paragraph((self.summary(),))
        return Document((f"Marks: {self.title}" if self.title else "Marks",), (*blocks,), self.data)

    def data(self) -> dict[str, Any]:
        students = [
            {**student_data(each), "files": each.files, "notes": list(_notes(each))}
            for each in self.students
        ]
        strays = [{"file": str(each.file.name), "cause": each.cause} for each in self.strays]
        return {"students": students, "unmatched": strays}

    def csv(self) -> str:
        """A row a student, and then one for each file that is nobody's."""
        numbers = range(1, max(len(each.questions) for each in self.students) + 1)
        questions = [title for k in numbers for title in (f"q{k}", f"q{k} outcome")]
        columns = ["id", "name", "total", "out of", "review", *questions, "at least", "at most"]
        text = io.StringIO()
        writer = csv.DictWriter(text, [*columns, "notes", "files", "feedback"])
        writer.writeheader()
        writer.writerows(
            {title: _cell(cell) for title, cell in row.items()} for row in self._rows()
        )
        return text.getvalue()

    def _rows(self) -> Iterator[dict[str, str]]:
        for place, each in enumerate(self.students):
            row = {"id": each.id, "name": each.name, "total": shown(each.total)}
            row |= zip(("at least", "at most", "out of"), map(shown, each.marks), strict=True)
            for question in each.questions:
                row[f"q{question.number}"] = "" if each.doubts else shown(question.mark)
                row[f"q{question.number} outcome"] = question.outcome
            yield row | {
                "review": "yes" * each.needs_a_person,
                "notes": " ".join(_notes(each)),
                "files": " | ".join(each.files),
                "feedback": self.pages[place] if self.pages else "",
            }
        for stray in self.strays:
            yield {"review": "yes", "notes": str(stray), "files": str(stray.file.name)}

    def __repr__(self) -> str:
        return f"<Grades: {self.summary()}>"


def _notes(student: StudentResult) -> Iterator[str]:
    yield from student.doubts
    remarks: dict[str, list[str]] = {}
    for question in student.questions:
        for part in question.parts:
            if part.outcome.needs_a_person:
                remarks.setdefault(part.remark, []).append(f"{question.number}{part.label}")
    yield from (f"{', '.join(where)}: {remark}" for remark, where in remarks.items())
    yield from student.notes


def _cell(text: str) -> str:
    """Text that no spreadsheet runs as a formula."""
    return _A_FORMULA.sub("'", _CONTROL.sub(" ", text))
