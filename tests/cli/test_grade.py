import sys
from pathlib import Path

import pytest

from symridge.cli.main import main
from symridge.homework.api import homework


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    first, _ = homework(variants=2, seed=1, output="hw").key.variants
    ridge, plain = (", ".join(part.exact) for part in first.questions[0].parts)
    Path("in").mkdir()
    Path("in/001.md").write_text(f"theta = ({ridge}) and theta_LS = ({plain})")

    def command(*arguments):
        monkeypatch.setattr(sys, "argv", ["symridge", "grade", *arguments])
        with pytest.raises(SystemExit) as caught:
            main()
        return caught.value.code, "".join(capsys.readouterr())

    return command


def test_it_writes_marks_and_pages(run):
    status, said = run("hw", "in", "-o", "grades.csv", "--feedback", "pages", "--format", "text")
    assert status == 0
    assert "2 students: 1 marked, 0 left for a person, 1 with no hand-in." in said
    assert "001,,10,10,,10,right" in Path("grades.csv").read_text(encoding="utf-8")
    assert "10 out of 10" in Path("pages/001.txt").read_text(encoding="utf-8")


def test_with_no_output_it_only_shows_them(run):
    Path("in/mine.md").write_text("")
    status, said = run("hw", "in")
    assert status == 3
    assert "mine.md was not graded" in said
    assert sorted(path.name for path in Path().iterdir()) == ["hw", "in"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("in hw", "answer key"),
        ("hw nowhere", "no such folder"),
        ("hw in -o hw/answers.json", ".csv"),
        ("hw in -o nowhere/grades.csv", "no folder"),
        ("hw in -o grades.csv --feedback in", "hand-ins"),
        ("hw in -o grades.csv --feedback hw/solutions --format latex", "--force"),
        ("hw in --feedback pages", "-o"),
        ("hw in --format doc", "html"),
        ("hw in --credit slip", "OUTCOME=SHARE"),
        ("hw in --credit slip=2", "from 0 to 1"),
        ("hw in --credit wrong=1", "rounded"),
        ("hw in --seconds 0", "seconds"),
    ],
)
def test_bad_input_gets_one_message(arguments, cause, run):
    status, said = run(*arguments.split())
    assert status == 2
    assert cause in said
    assert said.count("\n") == 1
