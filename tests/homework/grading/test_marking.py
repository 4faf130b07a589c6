"""The hand-ins in cases/, each with the outcomes that it should get."""

import re
from pathlib import Path

import pytest

from symridge.homework.grading.handins import files_in
from symridge.homework.grading.marking import marked

CASE = re.compile(r"^=== (.*) \| (.*) \| (.*)\n", re.MULTILINE)


def cases():
    for file in sorted((Path(__file__).parent / "cases").glob("*.txt")):
        pieces = iter(CASE.split(file.read_text(encoding="utf-8"))[1:])
        for types, outcomes, name, text in zip(*[pieces] * 4, strict=True):
            yield pytest.param(types.split(), outcomes.split(), name, text, id=f"{types}:{name}")


@pytest.mark.parametrize(("types", "outcomes", "name", "text"), list(cases()))
def test_the_outcomes(types, outcomes, name, text, questions, tmp_path):
    (tmp_path / name).write_text(text, encoding="utf-8")
    results = marked([questions[kind] for kind in types], files_in(tmp_path))
    parts = [part for result in results for part in result.parts]
    steps = [step for result in results for step in result.steps]
    found = [
        "flagged" if wanted == "flagged" and part.outcome.needs_a_person else part.outcome
        for part, wanted in zip(parts, outcomes, strict=True)
    ]
    assert found == outcomes, ([p.remark for p in parts], steps)
