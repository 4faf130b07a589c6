"""Answers that are typed into the student's own sheet."""

import re
import textwrap

import pytest

from symridge.homework.api import homework
from symridge.homework.grading.api import grade
from symridge.homework.grading.handins import files_in
from symridge.homework.grading.marking import marked
from symridge.homework.questions import type_names

PROMPT = re.compile(r"^\([a-h]\\?\) .*$", re.MULTILINE)
KINDS = [kind for kind in type_names() if kind not in ("minimiser", "prove")]


class Sheet:
    def __init__(self, folder, suffix, **options):
        key = homework(seed=1, format="latex,markdown", output=folder, **options).key
        self.variant, self.file = key.variants[0], folder / f"mine{suffix}"
        self.text = (folder / "sheets" / f"001{suffix}").read_text(encoding="utf-8")
        self.parts = [part for question in self.variant.questions for part in question.parts]

    def outcomes(self, text):
        self.file.write_text(text, encoding="utf-8")
        results = marked(self.variant.questions, files_in(self.file), self.variant.printed)
        return [part.outcome for result in results for part in result.parts]

    def typed(self, answers):
        remaining = iter(answers)
        return PROMPT.sub(lambda prompt: prompt[0] + next(remaining), self.text)


def answer(part):
    return f"Line {part.exact[0]}." if part.kind == "line" else f"${part.name} = {value(part)}$"


def value(part):
    return f"({', '.join(part.exact)})" if len(part.exact) > 1 else part.exact[0]


@pytest.fixture(scope="module", params=[(".md", None), (".tex", "machine-learning")], ids=str)
def sheet(request, tmp_path_factory):
    suffix, notation = request.param
    return Sheet(tmp_path_factory.mktemp("week"), suffix, questions=KINDS, notation=notation)


@pytest.mark.parametrize("suffix", [".md", ".tex"])
@pytest.mark.parametrize("kinds", [type_names(), ["mistake"], ["prove"]], ids=len)
def test_an_untouched_sheet_is_missing(kinds, suffix, tmp_path):
    sheet = Sheet(tmp_path, suffix, questions=kinds)
    assert set(sheet.outcomes(sheet.text)) == {"missing"}


@pytest.mark.parametrize("gap", [" ", "\n", "\n\n"])
def test_answers_under_each_part(sheet, gap):
    assert set(sheet.outcomes(sheet.typed(gap + answer(part) for part in sheet.parts))) == {"right"}


def test_answers_after_the_last_part(sheet):
    answers = (
        "".join(f"\n\n{answer(each)}" for each in question.parts if part is question.parts[-1])
        for question in sheet.variant.questions
        for part in question.parts
    )
    assert set(sheet.outcomes(sheet.typed(answers))) == {"right"}


def test_the_worked_solution_repeats_the_questions_unchanged(sheet):
    solution = sheet.file.parent / "solutions" / f"001{sheet.file.suffix}"
    assert set(sheet.outcomes(solution.read_text(encoding="utf-8"))) == {"right"}


def test_an_editor_may_wrap_lines_and_drop_escapes(sheet):
    text = sheet.typed(f"\n\n{answer(part)}" for part in sheet.parts).replace("\\)", ")")
    lines = (textwrap.fill(line, 70, break_long_words=False) for line in text.splitlines())
    assert set(sheet.outcomes("\r\n".join(lines))) == {"right"}


@pytest.mark.parametrize(
    ("under_a", "under_b", "outcomes"),
    [
        ("(10/19, -21/19)", "(8/5, -11/5)", "right right"),
        ("theta = (8/5, -11/5)", "theta = (10/19, -21/19)", "wrong wrong"),
        ("X^T y = (2, -10)", "theta = (10/19, -21/19), theta_LS = (8/5, -11/5)", "right right"),
        ("theta = (10/19, -21/19)", "", "right missing"),
    ],
)
def test_the_letters_of_the_parts_still_count(under_a, under_b, outcomes, tmp_path):
    sheet = Sheet(tmp_path, ".md")
    assert sheet.outcomes(sheet.typed([f"\n\n{under_a}", f"\n\n{under_b}"])) == outcomes.split()


@pytest.mark.parametrize("suffix", [".md", ".tex"])
def test_a_changed_question_earns_nothing(suffix, tmp_path):
    sheet = Sheet(tmp_path, suffix, questions="mistake")
    line, formula = (part.exact[0] for part in sheet.parts)
    changed = sheet.text.replace(f"Line {line}. ", f"Line {line} ")
    last = list(re.finditer(r"^\\hat.*", changed, re.MULTILINE))[-1][0]
    changed = changed.replace(last, rf"\hat\theta = {formula}")
    assert all(outcome.needs_a_person for outcome in sheet.outcomes(changed))


@pytest.mark.parametrize("suffix", [".md", ".tex"])
def test_a_copy_of_the_claim_is_the_students_own(suffix, tmp_path):
    sheet = Sheet(tmp_path, suffix, questions="prove:topic=weight-decay")
    proof = "".join(f"\n\n$$\n{step}\n$$" for step in sheet.parts[0].steps)
    assert sheet.outcomes(sheet.text.replace("each step.", "each step." + proof)) == ["right"]
    assert sheet.outcomes(proof) == ["right"]


def test_a_format_that_is_added_later_is_known_too(tmp_path):
    for format in "html", "markdown":
        homework(questions="mistake", seed=1, format=format, output=tmp_path)
    (student,) = grade(tmp_path, tmp_path / "sheets" / "001.md", jobs=1).students
    assert (student.total, student.questions[0].outcome) == (0, "missing")
