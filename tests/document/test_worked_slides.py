"""Slides on tables with decimals, whose exact answers are long."""

import re
from functools import cache
from pathlib import Path

import pytest

import symridge as sr
from symridge.document.formats import render
from symridge.document.model import Argument, Display, Document, Line, Table
from symridge.notation.reader import read_term

FLATS = Path(__file__).parents[2] / "examples" / "flats.csv"
STUDY = (
    [[1.5, 6.2], [2.7, 7.1], [3.1, 5.4], [4.6, 8.3], [5.2, 6.8], [6.9, 7.5]],
    [52.3, 61.8, 58.9, 77.4, 74.1, 88.6],
)


def study(**options):
    return sr.Ridge(*STUDY, intercept="free", names=["hours", "sleep"], **options)


@cache
def deck(name):
    return {
        "flats": lambda: sr.Ridge.from_table(FLATS, lam=2).derive(),
        "ridge": lambda: study(lam=2).derive(notation="bold"),
        "budget": lambda: study(budget=1).derive("kkt", notation="bold"),
    }[name]().frames()


def table_frames(header, *rows):
    def cells(texts):
        return tuple((read_term(t[1:]) if t.startswith("$") else t,) for t in texts)

    table = Table(cells(header), tuple(map(cells, rows)))
    return render(Document(("Title",), (table,), dict), "frames")


@pytest.mark.parametrize("name", ["flats", "ridge", "budget"])
def test_a_table_stays_a_table_and_no_number_is_long(name):
    assert deck(name).count(r"\begin{tabular}") == 1
    assert "itemize" not in deck(name)
    assert not re.search(r"\d{9}", deck(name))


def test_rounded_cells_say_so():
    assert re.search(r"approx[^&]*494\.4\$ & [^&]*approx[^&]*758\.5", deck("flats"))


def test_decimal_data_stay_decimals():
    assert r"1 & 1.5 & 6.2 \\" in deck("ridge")
    assert r"24 & 114.96 & 170.5 \\" in deck("ridge")
    assert r"\frac{1}{725.404}" in deck("ridge")


@pytest.mark.parametrize("problem", [study(lam=2), sr.Ridge.from_table(FLATS, lam=2)])
def test_long_fractions_give_way_to_decimals_on_a_slide_alone(problem):
    solution = problem.solve(show="residuals")
    assert "Coefficient & Column & Value" in solution.frames()
    assert "itemize" not in solution.frames()
    assert "Exact" in solution.text()


def test_a_wide_table_is_turned():
    latex = table_frames(["k", *(f"a long heading {j}" for j in range(5))], "123456", "234567")
    assert "k & 1 & 2 " in latex


def test_a_cell_wider_than_the_slide_is_displayed():
    latex = table_frames(["Name", "$a"], ["first", "$" + " + ".join(["123456 x"] * 12)])
    assert "first:\n\\begin{align*}\na &= 123456 x" in latex


@pytest.mark.parametrize(("name", "most"), [("flats", 11), ("ridge", 11), ("budget", 15)])
def test_few_frames_hold_whole_steps_and_whole_matrices(name, most):
    assert deck(name).count(r"\frametitle") <= most
    assert "continued" not in deck(name)
    assert r"\cdots" not in deck(name)


def test_each_condition_has_its_name_beside_it():
    names = re.findall(r"0 && \\text\{([a-z ]+)\}", deck("budget"))
    assert names == [
        "stationarity",
        "primal feasibility",
        "dual feasibility",
        "complementary slackness",
    ]


@pytest.mark.parametrize("lines", range(10, 17))
def test_no_frame_opens_within_a_sentence(lines):
    frames = study(budget=1).solve().frames(slide_lines=lines).split(r"\end{frame}")
    assert any("positive root of" in frame and "which is" in frame for frame in frames)


def test_a_step_taller_than_a_frame_is_halved_and_says_so():
    rows = [Line(None, "=", read_term(f"x + {k}")) for k in range(10)]
    step = Argument(7, ("So.",), Display((Line(read_term("z"), "=", read_term("x")), *rows)), "")
    first, second, _ = render(Document((), (step,), dict), "frames").split(r"\end{frame}")
    assert (first.count("&="), second.count("&=")) in [(6, 5), (5, 6)]
    assert "Step 7, continued.}\n\\begin{align*}\nz &=" in second


def test_the_cross_check_is_a_comment_in_frames():
    assert re.findall("(?m)^(.*)Cross-check", deck("ridge")) == ["% "]
