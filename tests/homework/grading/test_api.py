import csv
import json
import runpy
import shutil
from fractions import Fraction
from pathlib import Path

import pytest

from symridge.document import formats
from symridge.errors import SymridgeError
from symridge.homework.api import homework
from symridge.homework.grading.api import grade
from symridge.homework.key import Key, Variant
from symridge.homework.questions import type_names

RIGHT = "theta = (10/19, -21/19)\n\ntheta_LS = (8/5, -11/5)\n"
RIGHT_IN_TEX = r"$\theta = (10/19, -21/19)$, $\theta_{LS} = (8/5, -11/5)$"
NAMES = {"12": "Zoë Müller", "123": '=HYPERLINK("x");+1 <b>', "7": "Sam Doe"}


@pytest.fixture
def run(tmp_path, questions):
    """Grades the given files for three students, of whom the first two have the same numbers."""
    (tmp_path / "hw").mkdir()
    kinds = "by-hand", "by-hand", "intercept"
    variants = (
        Variant(id, (questions[kind],), name)
        for (id, name), kind in zip(NAMES.items(), kinds, strict=True)
    )
    (tmp_path / "hw/answers.json").write_text(Key(tuple(variants)).json(), encoding="utf-8")

    def graded(files, **options):
        for name, text in files.items():
            (path := tmp_path / "in" / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return grade(tmp_path / "hw", tmp_path / "in", tmp_path / "grades.csv", **options)

    return graded


def rows(folder):
    with (folder / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
        return {row["id"]: row for row in csv.DictReader(file)}


def page(folder, name):
    return (folder / "grades-feedback" / name).read_text(encoding="utf-8")


def test_the_table_opens_in_a_spreadsheet_as_text(run, tmp_path):
    grades = run({"12.md": RIGHT, "123.md": "theta = (9/11, -16/11)"})
    assert (tmp_path / "grades.csv").read_bytes().startswith(b"\xef\xbb\xbfid,name,total,")
    table = rows(tmp_path)
    assert [table["12"][column] for column in ("name", "total", "review")] == [
        "Zoë Müller",
        "10",
        "",
    ]
    assert table["123"]["name"] == "'=HYPERLINK(\"x\");'+1 <b>"
    assert table["123"]["q1 outcome"] == "a: convention (λ/2 in place of λ); b: missing"
    assert [table[id]["total"] for id in ("123", "7")] == ["3.75", "0"]
    assert grades.exit_status == 0
    assert json.loads(grades.json())["students"][1]["mark"] == 3.75


def test_a_page_holds_only_its_students_data(run, tmp_path):
    run({"Sam Doe_5_assignsubmission_file/123.md": RIGHT, "123.md": "X^T y = [2; 9]"})
    assert "123" in rows(tmp_path)["7"]["notes"]
    assert "&lt;b&gt;" in page(tmp_path, "123.html")
    assert "Worked out" in page(tmp_path, "123.html")
    assert not any(word in page(tmp_path, "7.html") for word in ("HYPER", "Zoë", str(tmp_path)))
    assert "<math" not in page(tmp_path, "12.html"), "an absent student gets no answers"


@pytest.mark.parametrize(
    "files",
    [
        {"12.pdf": b"%PDF-1.4"},
        {"12.pdf": b"%PDF-1.4", "12.md": "See the PDF."},
        {"12.docx": b"PK\x03\x04"},
        {"12.tex": b"\0\1\2"},
        {"12.ipynb": "{"},
        {"12.tex": r"\def\a{\a\a}\a"},
        {"12.md": RIGHT, "12_page2.jpg": b""},
        {"12.md": RIGHT, "12_v2.md": "theta = (3, 4), theta_LS = (5, 6)"},
        {"12.tex": r"\input{../key}"},
        {"12.tex": r"\usepackage{key}\begin{document}$\theta = \ridge, \theta_{LS} = \ls$"},
        {"12.md": "{{< include ../key.tex >}}"},
    ],
)
def test_what_is_not_read_gets_no_mark(files, run, tmp_path):
    (tmp_path / "key.tex").write_text(RIGHT_IN_TEX)
    macros = r"\def\ridge{(10/19, -21/19)} \def\ls{(8/5, -11/5)}"
    assert run({**files, "key.sty": macros, "123.md": RIGHT}).exit_status == 3
    row = rows(tmp_path)["12"]
    found = [row[column] for column in ("total", "q1", "review", "at least", "at most")]
    assert found == ["", "", "yes", "0", "10"]
    assert row["notes"]
    assert str(tmp_path) not in page(tmp_path, "12.html")
    assert rows(tmp_path)["123"]["total"] == "10"


@pytest.mark.parametrize(
    "files",
    [
        {"12.tex": RIGHT_IN_TEX, "12.pdf": b"%PDF"},
        {"12.md": RIGHT.replace(" ", "\xa0")},
        {"12.md": RIGHT, "12 (1).md": RIGHT},
        {"12/a.md": RIGHT.split("\n")[0], "12/b.md": RIGHT.split("\n")[2]},
        {"12.ipynb": json.dumps({"cells": [{"cell_type": "markdown", "source": [RIGHT]}]})},
        {"12.txt": ("Zoë\n\n" + RIGHT).encode("cp1252")},
        {"Zoë Müller_1_assignsubmission_onlinetext/onlinetext.html": f"<p>{RIGHT}</p>"},
    ],
)
def test_files_that_agree_are_one_hand_in(files, run):
    assert run(files).students[0].total == 10


def test_an_endless_hand_in_costs_only_its_own_time(run):
    endless = "".join(f"$(X^TX + {k}I)^T = X^TX + {k}I$\n\n" for k in range(50_000))
    slow, quick, _ = run({"12.md": endless, "123.md": RIGHT}, seconds=1).students
    assert (slow.total, quick.total) == (None, 10)
    assert "more time" in slow.questions[0].parts[0].remark


def test_nobody_gets_zero_while_a_file_is_unmatched(run, tmp_path):
    grades = run({"12.md": RIGHT, "mine.md": RIGHT})
    assert [each.total for each in grades.students] == [10, None, None]
    assert rows(tmp_path)[""]["files"] == "mine.md"


def test_the_answers_of_another_sheet_are_pointed_out(run):
    student = run({"7.md": RIGHT.replace("LS", "pen")}).students[2]
    assert student.total is None
    assert "sheet 12" in student.doubts[0]


def test_credit_can_be_set(run):
    files = {"12.md": RIGHT.replace("10/19", "0.53")}
    assert run(files).students[0].total == Fraction(19, 2)
    assert run(files, credit={"rounded": 1}).students[0].total == 10


@pytest.mark.parametrize("edited", ["grades.csv", "grades-feedback/12.html"])
def test_edits_are_kept_unless_forced(edited, run, tmp_path):
    run({"12.md": RIGHT})
    run({"123.md": RIGHT})
    (tmp_path / edited).write_text("mine")
    with pytest.raises(SymridgeError, match="--force"):
        run({})
    assert (tmp_path / edited).read_text() == "mine"
    run({}, force=True)
    assert rows(tmp_path)["123"]["total"] == "10"


def test_a_run_goes_on_from_an_interrupted_one(run, tmp_path, monkeypatch):
    run({"12.md": RIGHT})
    before, write = rows(tmp_path), formats.write_file

    def interrupted(path, content):
        if Path(path).name == "7.html":
            raise KeyboardInterrupt
        write(path, content)

    with monkeypatch.context() as patch:
        patch.setattr(formats, "write_file", interrupted)
        with pytest.raises(KeyboardInterrupt):
            run({"123.md": RIGHT})
    assert rows(tmp_path) == before
    run({}, format="markdown")
    assert rows(tmp_path)["123"]["total"] == "10"
    pages = sorted(path.name for path in (tmp_path / "grades-feedback").glob("[!.]*"))
    assert pages == ["12.md", "123.md", "7.md"]


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_pages_as_pdf(run, tmp_path):
    run({"123.md": r"X^T y = [2; 9] and $\theta = \oops{\input{x}} % &$"}, format="pdf")
    assert (tmp_path / "grades-feedback/123.pdf").read_bytes().startswith(b"%PDF")


def test_a_key_with_only_the_fixed_fields_is_enough(questions, tmp_path):
    question = {name: getattr(questions["by-hand"], name) for name in ("type", "X", "y", "answer")}
    variant = {"id": "../a", "questions": [{**question, "lambda": "4"}]}
    (tmp_path / "answers.json").write_text(json.dumps({"format": 1, "variants": [variant]}))
    (tmp_path / "a.md").write_text(
        f"X^T y = [2; -10]\n\nLeast squares: theta = (1.6, -2.2)\n\nRidge: {RIGHT}"
    )
    grades = grade(tmp_path, tmp_path, tmp_path / "grades.csv")
    assert (grades.students[0].total, grades.pages) == (1, ["_a.html"])


def test_a_class_of_300_with_known_faults(tmp_path):
    classroom = runpy.run_path(str(Path(__file__).with_name("classroom.py")))
    (tmp_path / "roster.csv").write_text(classroom["roster"](300), encoding="utf-8")
    key = homework(roster=tmp_path / "roster.csv", seed=1, output=tmp_path / "hw").key
    faults = classroom["hand_in"](key.variants, tmp_path / "in")
    grades = grade(tmp_path / "hw", tmp_path / "in")
    found = {s.id: tuple(part.outcome for part in s.questions[0].parts) for s in grades.students}
    assert found == {id: classroom["FAULTS"][fault] for id, fault in faults.items()}
    assert not grades.strays


def test_worked_solutions_get_full_marks_and_blank_sheets_none(tmp_path):
    kinds = [kind for kind in type_names() if kind != "prove"]
    homework(questions=kinds, variants=1, seed=1, output=tmp_path)
    (solved,) = grade(tmp_path, tmp_path / "solutions").students
    assert [question.outcome for question in solved.questions] == ["right"] * len(kinds)
    assert grade(tmp_path, tmp_path / "sheets").students[0].marks.least == 0
