"""`symridge.grade`: from a homework and a folder of hand-ins to suggested marks."""

import os
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import BrokenExecutor
from dataclasses import replace
from pathlib import Path
from typing import Any

from symridge.errors import LimitError, SymridgeError
from symridge.homework.grading.feedback import page
from symridge.homework.grading.grades import Grades
from symridge.homework.grading.handins import files_in
from symridge.homework.grading.marking import marked, unmarked
from symridge.homework.grading.matching import HandIn, Stray, matched
from symridge.homework.grading.results import (
    Credit,
    Outcome,
    QuestionResult,
    StudentResult,
    read_credit,
)
from symridge.homework.grading.saving import Destination, content, page_names, suffix_of
from symridge.homework.grading.task import parts_of, term_of
from symridge.homework.key import KEY_NAME, Key, Question, read_key
from symridge.limits import MAX_HANDIN_BYTES, MAX_HANDIN_SECONDS, MAX_PROGRAM_SECONDS
from symridge.ridge.progress import tracked
from symridge.workers import Workers, cores, outcome
lazy from symridge.document.programs import require

AnyPath = str | os.PathLike[str]


def grade(
    homework: AnyPath,
    handins: AnyPath,
    output: AnyPath | None = None,
    *,
    feedback: AnyPath | None = None,
    format: str = "html",
    credit: Mapping[str, object] | None = None,
    force: bool = False,
    seconds: float = MAX_HANDIN_SECONDS,
    jobs: int | None = None,
) -> Grades:
    """Grade the files in `handins` against the answers.json in the folder `homework`.

    With `output`, write the marks there as CSV, and a page a student in the folder `feedback`.
    `credit` is the share of the marks for an outcome, such as {"rounded": 1, "slip": 0.6}.
    Each hand-in gets `seconds`, in one of `jobs` processes: by default one a core.
    """
    shares, suffix = read_credit(credit or {}), suffix_of(format)
    if not 0 < seconds < 10**6 or (jobs is not None and jobs < 1):
        raise SymridgeError("The seconds and the number of jobs are positive, and of a usual size.")
    if feedback is not None and output is None:
        raise SymridgeError("Feedback is written with the marks, so name their file with -o.")
    folder, key = _path(handins), _key(_path(homework))
    destination = None
    if output is not None:
        destination = Destination(_path(output), _path(feedback) if feedback else None, force)
        if folder.resolve().is_relative_to(destination.pages.resolve()):
            raise SymridgeError("The feedback cannot go in the folder of the hand-ins itself.")
    if destination and suffix == ".pdf":
        require("pdflatex")
    own = [
        _path(homework) / KEY_NAME,
        *([destination.marks, destination.pages] if destination else ()),
    ]
    found, strays = matched(files_in(folder, own), key.variants)
    names = page_names(found, suffix)
    if destination:
        destination.protect(names)

    term_of("x + y")  # The parser is built once, before the workers are forked.
    with Workers(min(jobs or cores(), sum(bool(each.files) for each in found) or 1)) as workers:
        students = _students(workers, found, strays, shares, seconds)
        grades = Grades(list(_with_other_sheets(students, found)), strays, key.title)
        if destination is None:
            return grades
        limit = seconds + MAX_PROGRAM_SECONDS * (suffix == ".pdf")
        pages = _pages(workers, grades, found, suffix, limit)
    grades = replace(grades, feedback=destination.pages, pages=names)
    destination.write(grades.csv(), dict(zip(names, pages, strict=True)))
    return grades


def _path(name: AnyPath) -> Path:
    if not isinstance(name, str | os.PathLike):
        raise SymridgeError(f"Give a path, not a {type(name).__name__}.")
    return Path(os.path.expanduser(name))


def _key(path: Path) -> Key:
    key = read_key(path)
    if not key.variants or not all(variant.questions for variant in key.variants):
        raise SymridgeError(f"The answer key in {path} has no questions to grade.")
    if not all(q.parts or q.answer for variant in key.variants for q in variant.questions):
        raise SymridgeError(f"The answer key in {path} has a question with no answer.")
    return key


def _each[T](
    workers: Workers, stage: str, seconds: float, task: Callable[..., T], calls: Sequence[Any]
) -> Iterator[T | Exception]:
    """A call that fails, for whatever cause, gives its error."""
    for future in tracked([workers.submit_work(seconds, task, *call) for call in calls], stage):
        try:
            yield outcome(future)
        except Exception as error:
            if isinstance(error, BrokenExecutor):
                raise SymridgeError(
                    "The processes that grade could not be run. In a script, call grade under "
                    '`if __name__ == "__main__":`.'
                ) from error
            yield error


def _students(
    workers: Workers, handins: list[HandIn], strays: list[Stray], credit: Credit, seconds: float
) -> list[StudentResult]:
    def is_read(handin: HandIn) -> bool:
        return bool(handin.files) and sum(file.size for file in handin.files) <= MAX_HANDIN_BYTES

    calls = [
        (each.variant.questions, each.files, each.variant.printed)
        for each in handins
        if is_read(each)
    ]
    results = _each(workers, "Grading", seconds, marked, calls)
    too_large = LimitError(f"The files are larger than {MAX_HANDIN_BYTES // 10**6} MB together.")
    shared = Counter(each.variant.id for each in handins)
    unowned = sum(not stray.candidates for stray in strays)
    claims: dict[str, list[str]] = defaultdict(list)
    for stray in strays:
        for candidate in stray.candidates:
            claims[candidate].append(f"{stray.file.name} may be this student's.")

    students = []
    for handin in handins:
        variant, doubts = handin.variant, [*handin.doubts, *claims[handin.variant.id]]
        found = next(results) if is_read(handin) else too_large if handin.files else None
        if found is None and unowned and not doubts:
            doubts.append("A file that matched nobody may be this student's.")
        notes = ["No hand-in was found."] * (found is None)
        notes += ["Another hand-in is for the same sheet."] * (shared[variant.id] > 1)
        questions = tuple(replace(q, credit=credit) for q in _questions(variant.questions, found))
        files = tuple(str(file.name) for file in handin.files)
        students.append(
            StudentResult(variant.id, handin.name, files, questions, tuple(doubts), tuple(notes))
        )
    return students


def _questions(
    questions: Sequence[Question], found: list[QuestionResult] | Exception | None
) -> list[QuestionResult]:
    if isinstance(found, list):
        return found
    if found is None:
        return unmarked(questions, Outcome.MISSING, "No hand-in was found.")
    own_fault = f"symridge itself failed on it, with {type(found).__name__}."
    cause = str(found) if isinstance(found, SymridgeError) else own_fault
    return unmarked(questions, Outcome.UNREAD, f"The hand-in was not read. {cause}")


def _with_other_sheets(
    students: list[StudentResult], handins: list[HandIn]
) -> Iterator[StudentResult]:
    """Wrong answers that are all right for another sheet suggest a mix-up."""
    sheets = {
        (number, tuple(part.exact for part in parts_of(question))): handin.variant.id
        for handin in handins
        for number, question in enumerate(handin.variant.questions, 1)
    }
    for student in students:
        doubts = tuple(
            f"The answers to question {question.number} are those of sheet {other}."
            for question in student.questions
            if all(p.outcome == Outcome.WRONG or p.outcome.needs_a_person for p in question.parts)
            if (other := sheets.get((question.number, tuple(p.numbers for p in question.parts))))
            if other != student.id
        )
        yield replace(student, doubts=student.doubts + doubts)


def _page(title: str, student: StudentResult, questions: Sequence[Question], suffix: str) -> bytes:
    return content(page(title, student, questions), suffix)


def _pages(
    workers: Workers, grades: Grades, handins: list[HandIn], suffix: str, seconds: float
) -> list[bytes]:
    """A page that cannot be made with the student's own formulas is made without them."""
    calls = [
        (grades.title, student, handin.variant.questions, suffix)
        for student, handin in zip(grades.students, handins, strict=True)
    ]
    made = _each(workers, "Writing feedback", seconds, _page, calls)
    return [
        each if isinstance(each, bytes) else _page(title, student.without_work(), questions, suffix)
        for each, (title, student, questions, _) in zip(made, calls, strict=True)
    ]
