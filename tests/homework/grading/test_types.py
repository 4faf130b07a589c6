"""Every numeric question type, as the generator makes it today, in each notation."""

from fractions import Fraction

import pytest

from symridge.homework.api import homework
from symridge.homework.grading.handins import files_in
from symridge.homework.grading.marking import marked
from symridge.homework.questions import type_names

SYMBOLIC = "minimiser", "mistake", "prove"


def answered(questions, change):
    lines = []
    for number, question in enumerate(questions, 1):
        lines.append(f"## Question {number}")
        for part in question.parts:
            values = ", ".join(map(str, change(part)))
            lines.append(f"${part.name} = ({values})$")
    return "\n\n".join(lines)


@pytest.mark.parametrize("notation", [None, "statistics", "machine-learning", "delta", "mean"])
def test_final_answers_as_the_sheet_asks_for_them(notation, tmp_path):
    kinds = [kind for kind in type_names() if kind not in SYMBOLIC]
    key = homework(questions=kinds, variants=1, seed=4, notation=notation, output=tmp_path).key
    questions, file = key.variants[0].questions, tmp_path / "mine.md"
    parts = [part for question in questions for part in question.parts]

    def outcomes(change):
        file.write_text(answered(questions, change), encoding="utf-8")
        return [p.outcome for result in marked(questions, files_in(file)) for p in result.parts]

    assert outcomes(lambda part: part.exact) == ["right"] * len(parts)
    assert outcomes(lambda part: [f"{float(x):.4f}" for x in part.numbers]) == [
        "right" if all((x * 10**4).denominator == 1 for x in part.numbers) else "rounded"
        for part in parts
    ]
    assert outcomes(lambda part: [part, *part.alternatives][-1].exact) == [
        "convention" if part.alternatives else "right" for part in parts
    ]
    wrong = outcomes(lambda part: [x + Fraction(701, 97) for x in part.numbers])
    assert set(wrong) <= {"wrong", "slip"}


@pytest.mark.parametrize(
    ("text", "outcome"),
    [
        ("The budget is not used up, so mu = 0.", "right"),
        ("Either mu = 0 or the budget binds. It does not bind, so mu = 0.", "right"),
        ("Either mu = 0 or the budget binds.", "unclear"),
        ("If mu = 0, the budget is slack.", "unclear"),
        ("mu = 0 is least squares. That is too long, so mu > 0.", "unclear"),
    ],
)
def test_a_case_of_the_kkt_conditions_is_no_answer(text, outcome, tmp_path):
    key = homework(questions="kkt:budget=slack", seed=1, output=tmp_path).key
    (file := tmp_path / "mine.md").write_text(text, encoding="utf-8")
    (result,) = marked(key.variants[0].questions, files_in(file))
    assert result.parts[1].outcome == outcome
