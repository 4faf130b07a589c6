"""Grading the files of one student."""

import re
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from symridge.check.report.steps import Step
from symridge.errors import SymridgeError
from symridge.homework.grading.dividing import sections_of
from symridge.homework.grading.formulas import formula_part, line_part
from symridge.homework.grading.handins import File
from symridge.homework.grading.numeric import numeric_parts
from symridge.homework.grading.own_sheet import OwnSheet
from symridge.homework.grading.proofs import proof_part
from symridge.homework.grading.respelling import PICTURE
from symridge.homework.grading.results import Outcome, PartResult, QuestionResult
from symridge.homework.grading.sections import Section
from symridge.homework.grading.steps import judged
from symridge.homework.grading.task import Task, parts_of
from symridge.homework.grading.working import lines_of
from symridge.homework.key import Question
from symridge.homework.printed import Fingerprints

_QUESTION_IN_NAME = re.compile(r"(?i)(?<![a-z])(?:q|question|problem)[ _-]?(\d\d?)(?!\d)")
_ADVICE_ON_OPTIONS = re.compile(r" If [^.]* --[^.]*\.$|; --[^;]*")
"""Those of `check`, which `grade` does not have."""
_CHANGED = "The printed text of the question was changed, so it was read as the student's."
_MOST_STEPS = 200
"""Those of one question that a feedback page shows."""


def marked(
    questions: Sequence[Question], files: Sequence[File], printed: Sequence[Fingerprints] = ()
) -> list[QuestionResult]:
    tasks = list(map(Task, questions))
    readable = [file for file in files if not file.obstacle]
    unread: list[str] = []
    found = [unmarked(questions, Outcome.MISSING, "Nothing was handed in for this.")]
    for file in readable:
        sheet = OwnSheet(printed)
        try:
            source = sheet.read(file.path)
        except SymridgeError as error:
            cause = _ADVICE_ON_OPTIONS.sub("", str(error).replace(str(file.path), file.name.name))
            unread.append(f"{file.name.name} was not read. {cause}")
            continue
        named = [int(number) for number in _QUESTION_IN_NAME.findall(file.name.stem)]
        only = named[0] if len(named) == 1 and named[0] <= len(tasks) else None
        sections = sections_of(source, tasks, only)
        results = [_question(k, each, file) for k, each in enumerate(sections, 1)]
        found.append([_doubted(r, _CHANGED) if r.number in sheet.changed else r for r in results])
    merged = [_merged(versions) for versions in zip(*found, strict=True)]
    has_work = any(part.outcome != Outcome.MISSING for each in merged for part in each.parts)
    sources = {file.name.with_suffix("") for file in readable if has_work}
    for file in files:
        is_compiled = file.name.suffix.lower() == ".pdf" and file.name.with_suffix("") in sources
        if file.obstacle and not is_compiled:
            unread.append(f"{file.name.name} was not read: {file.obstacle}.")
    return [_doubted(result, unread[0]) for result in merged] if unread else merged


def unmarked(questions: Sequence[Question], outcome: Outcome, remark: str) -> list[QuestionResult]:
    return [
        QuestionResult(
            number,
            Fraction(str(question.points)),
            tuple(PartResult(part.label, outcome, remark) for part in parts_of(question)),
        )
        for number, question in enumerate(questions, 1)
    ]


def _question(number: int, section: Section, file: File) -> QuestionResult:
    task, kinds = section.task, {part.kind for part in section.task.parts}
    results, steps = numeric_parts(section) if task.numeric else ({}, [])
    if not kinds & {"numbers", "line"}:
        steps = judged(section, [line for each in section.statements for line in lines_of(each)])
    for part in task.parts:
        if part.kind == "line":
            results[part] = line_part(section, part)
        elif part.kind == "formula":
            results[part] = formula_part(section, part, None if "line" in kinds else steps)
        elif part.kind == "proof":
            results[part] = proof_part(section, part, steps)
    result = QuestionResult(
        number,
        Fraction(str(task.question.points)),
        tuple(results[part] for part in task.parts),
        steps=tuple(_placed(each.step, file).diagnosed() for each in steps[:_MOST_STEPS]),
    )
    if section.problems:
        problem = section.problems[0]
        line = section.source.locate(problem.span[0]).line
        return _doubted(result, f"In line {line}, {problem.cause}.")
    if PICTURE in section.words:
        return _doubted(result, "There is a picture, which was not read.")
    if not section.is_sure:
        cause = "It is not clear which part of the text answers this question."
        return _doubted(result, cause, Outcome.WRONG, Outcome.MISSING)
    return result


def _placed(step: Step, file: File) -> Step:
    """With the file's name alone, since the page goes to the student."""
    name = type(file.path)(file.name.name)
    step.place = replace(step.place, path=name)
    step.grounds = _ADVICE_ON_OPTIONS.sub("", step.grounds)
    step.cause = step.cause and replace(step.cause, path=name)
    return step


def _doubted(result: QuestionResult, cause: str, *outcomes: Outcome) -> QuestionResult:
    """With the parts that have these outcomes, or else all, left to a person."""

    def doubted(part: PartResult) -> PartResult:
        if part.outcome.needs_a_person or (outcomes and part.outcome not in outcomes):
            return part
        so_far = "" if part.outcome == Outcome.MISSING else f" What was read is {part.described}."
        return replace(part, outcome=Outcome.UNREAD, remark=cause + so_far, convention="")

    return replace(result, parts=tuple(map(doubted, result.parts)))


def _merged(versions: Sequence[QuestionResult]) -> QuestionResult:
    """Several files may share the work. Where they answer one part differently, none is chosen."""
    parts = []
    for answers in zip(*(version.parts for version in versions), strict=True):
        given = [part for part in answers if part.outcome != Outcome.MISSING] or answers[-1:]
        if len({(part.outcome, part.numbers) for part in given}) == 1:
            parts.append(given[0])
        else:
            written = tuple(dict.fromkeys(term for part in given for term in part.written))
            remark = "The files that were handed in differ on this."
            parts.append(PartResult(given[0].label, Outcome.UNCLEAR, remark, written))
    steps = tuple(step for version in versions for step in version.steps)
    return replace(versions[0], parts=tuple(parts), steps=steps)
