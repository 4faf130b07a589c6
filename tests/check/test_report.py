"""`symridge.check`, and its report in each format."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from bs4 import BeautifulSoup

import symridge as sr
from symridge.check import api

RIGHT, WRONG = r"\[ (AB)^T = B^T A^T \]", r"\[ (AB)^T = A^T B^T \]"
HOMEWORK = r"""Let $X \in \mathbb{R}^{n \times p}$, and let $W$ be symmetric.
\begin{align*}
J(w) &= (y - Xw)^T W (y - Xw) + \lambda w^T w \\
\nabla_w J &= -2X^T W (y - Xw) + 2\lambda w \\
  &= -2X^T W y + 2X^T W Xw + \lambda w \\
  &= (2X^T W X + \lambda I) w - 2X^T W y
\end{align*}
\[ (X^T X + \lambda)^T = X^T X + \lambda I \]
\[ (X^T X)^{-1} X^T X = I \]
\[ a = (b + \]
"""


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path

    return write


@pytest.fixture
def homework(write):
    return sr.check(write("homework.tex", HOMEWORK))


def verdicts(report):
    return {file.path.name: [step.verdict for step in file.steps] for file in report.files}


@pytest.mark.parametrize(
    ("text", "expected", "status"),
    [
        (RIGHT, ["proved"], 0),
        (WRONG, ["wrong"], 1),
        (WRONG + r" and \[ a = (b + \]", ["wrong", "unchecked"], 1),
        (RIGHT + r" and \[ a = (b + \]", ["proved", "unchecked"], 3),
        (RIGHT + r" and \[ a = b", ["proved", "unchecked"], 3),
        ("% symridge: A is lovely\n" + RIGHT, ["unchecked", "proved"], 3),
        (r"Let $\lambda > 0$.", ["given"], 3),
        ("Only words.", ["unchecked"], 3),
        ("", ["unchecked"], 3),
    ],
)
def test_exit_status(text, expected, status):
    report = sr.check(text)
    assert [step.verdict for step in report.steps][: len(expected)] == expected
    assert report.exit_status == status
    assert json.loads(report.json())["exit_status"] == status
    assert report.summary() in report.text()


def test_a_step_stands_at_its_relation_sign():
    (step,) = sr.check("Words.\n\\[ (AB)^T\n   = A^T B^T \\]").steps
    assert (step.line, step.column, step.latex) == (3, 4, r"(A B)^\top = A^\top B^\top")


def test_facts_macros_and_data_are_used(write):
    claim = r"\[ u^T A v = v^T A u \]"
    assert sr.check(claim).exit_status == 1
    assert sr.check(claim, given="A symmetric").exit_status == 0
    macros = write("macros.sty", r"\newcommand{\tr}[1]{{#1}^\top}")
    assert sr.check(r"\[ \tr{(AB)} = \tr{B} \tr{A} \]", macros=[macros]).exit_status == 0
    problem = sr.Ridge([[1, 0], [0, 2]], [3, 3], lam=2)
    line = r"\[ (X^T X + \lambda I)^{-1} X^T y = \begin{pmatrix} 1 \\ %s \end{pmatrix} \]"
    assert sr.check(line % 1, data=problem).exit_status == 0
    assert sr.check(line % 2, data=problem).steps[0].reason.startswith("The arithmetic is wrong")


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ({"source": 5}, "as a path"),
        ({"source": b"$a = b$"}, "as a path"),
        ({"source": []}, "empty"),
        ({"source": ["absent.tex"]}, "no such file"),
        ({"source": "absent.tex"}, "pathlib.Path"),
        ({"source": __file__}, "pathlib.Path"),
        ({"source": RIGHT, "given": ["A is lovely"]}, "not understood"),
        ({"source": RIGHT, "given": [1]}, "is text"),
        ({"source": RIGHT, "macros": "absent.sty"}, "no such file"),
        ({"source": RIGHT, "data": [[1, 2]]}, "Ridge"),
    ],
)
def test_bad_input_is_refused(arguments, complaint):
    with pytest.raises(sr.SymridgeError, match=complaint):
        sr.check(**arguments)


def test_data_past_the_limit_are_refused():
    with pytest.raises(sr.SymridgeError, match="at most"):
        sr.check(RIGHT, data=sr.Ridge([[1] * 13], [1], lam=1))


def test_the_function_outlives_an_import_of_its_package():
    code = (
        "import symridge.check.links, symridge as sr; assert sr.check('$2+2=4$').exit_status == 0"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_folder_is_walked_in_order_and_past_a_bad_file(write, tmp_path):
    for name in "b.tex", "a/z.md", ".git/c.md", "a/.ipynb_checkpoints/d.md", "e.py":
        write(name, RIGHT)
    write("broken.ipynb", "{")
    write("c.Rmd", WRONG)
    assert list(verdicts(sr.check(tmp_path)).items()) == [
        ("z.md", ["proved"]),
        ("b.tex", ["proved"]),
        ("broken.ipynb", ["unchecked"]),
        ("c.Rmd", ["wrong"]),
    ]
    with pytest.raises(sr.SymridgeError, match="not valid JSON"):
        sr.check(tmp_path / "broken.ipynb")


def test_an_empty_folder_is_not_a_pass(tmp_path):
    assert sr.check(tmp_path).exit_status == 3


def test_an_input_is_checked_once_and_at_its_own_lines(write, tmp_path):
    write("main.tex", "\\input{defs}\n\\input{part}")
    write("defs.tex", r"\newcommand{\T}{^\top}")
    part = write("part.tex", "\n\n" + r"\[ (AB)\T = A\T B\T \]")
    report = sr.check(tmp_path)
    assert verdicts(report) == {"main.tex": ["wrong"]}
    assert f"{part}:3:11" in report.text()


def test_processes_give_the_same_report(write, tmp_path, monkeypatch):
    monkeypatch.setattr(api, "_BYTES_WORTH_SHARING", 0)
    for number, text in enumerate([RIGHT, WRONG, "", r"$(A + B)^2 = A^2 + B^2$"]):
        write(f"{number}.md", text)
    files, settings = sorted(tmp_path.iterdir()), api._Settings((), (), None, None)
    assert list(api._in_processes(files, settings, 2, "spawn")) == files
    assert sr.check(tmp_path, jobs=2).json() == sr.check(tmp_path, jobs=1).json()


def test_processes_print_nothing_of_their_own():
    folder = Path(__file__).parent / "cases" / "derivations"
    program = f"import pathlib, symridge; symridge.check(pathlib.Path({str(folder)!r}), jobs=2)"
    assert subprocess.run([sys.executable, "-c", program], capture_output=True).stderr == b""


def test_the_terminal_report(homework):
    text = homework.text()
    assert "homework.tex:5:4" in text
    lines = text.splitlines()
    source = next(k for k, line in enumerate(lines) if r"2X^T W Xw + \lambda w" in line)
    carets = lines[source + 1]
    assert lines[source][carets.index("^") : carets.rindex("^") + 1] == r"\lambda w"
    for expected in (
        "factor 2",
        "−2XᵀWy + 2XᵀWXw + 2λw",
        "Counterexample",
        "the mistake in line 5",
        "Warning: the scalar λ is read as λI",
        "X ∈ ℝⁿˣᵖ",
        "Stated: W is symmetric",
        "assumed by habit: λ > 0",
        "A condition of line 9: XᵀX is invertible",
        "1 wrong, 1 carried, 1 unchecked",
    ):
        assert expected in text
    assert "line 1 " not in text


def test_the_json_report(homework):
    (file,) = json.loads(homework.json())["files"]
    assert file["path"].endswith("homework.tex")
    assert all(
        {"line", "latex", "verdict", "reason", "suggestion"} <= s.keys() for s in file["steps"]
    )
    wrong, carried = (s for s in file["steps"] if s["verdict"] in ("wrong", "carried"))
    assert wrong["suggestion"].endswith(r"+ 2 \lambda w")
    assert wrong["slips"] == ["missing factor"]
    assert wrong["marked"] == {"line": 5, "column": 30, "text": r"\lambda w"}
    assert wrong["shapes"]["X"] == "n×p"
    assert (carried["carried_from"], carried["suggestion"]) == (5, None)


def test_the_page_marks_each_step(homework):
    page = BeautifulSoup(homework.html(), "html.parser")
    marks = [tag.text.split()[-1] for tag in page.select(".finding > .verdict")]
    assert marks == [step.verdict for step in homework.steps if step.line > 1]
    assert page.select_one(".bad mark").text == r"\lambda w"
    assert page.select(".bad math")
    assert not page.select("script, link, [src], [href]")


def test_a_users_text_stays_text(write):
    report = sr.check(write("<b>&.tex", "\\[ a = (b + \\text{<script>\x1b[2J</script>} \\]"))
    assert not BeautifulSoup(report.html(), "html.parser").select("script, b")
    assert "\x1b" not in report.text()


def test_the_report_compiles(homework, compile_latex):
    assert compile_latex(homework.latex()).exists()


def test_a_fault_of_our_own_is_not_blamed_on_the_author(monkeypatch):
    monkeypatch.setattr(api, "rule_on", lambda *_: {}["absent"])
    report = sr.check(RIGHT)
    assert report.exit_status == 3
    assert "symridge itself failed" in report.steps[0].reason


def test_infinity_is_no_letter():
    limit = r"\lim_{\lambda \to \infty} \lambda (X^T X + \lambda I)^{-1} X^T y"
    report = sr.check(rf"Let $y, u \in \mathbb{{R}}^n$. It follows that $${limit} = X^T u$$")
    assert report.steps[-1].verdict == "wrong"
    assert "∞" not in report.text().partition("Shapes:")[2]
