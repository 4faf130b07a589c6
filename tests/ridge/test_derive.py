"""The topics normal-equations and kkt, alone and worked on numbers."""

import json
from random import Random
from unicodedata import normalize

import pytest

import symridge as sr

TOPICS = "normal-equations", "kkt"
LINE = [[0], [1], [2], [3]], [2, 5, 6, 5]
DEPENDENT = [[1, 2], [2, 4], [3, 6]], [1, 0, 2]
RANDOM = Random(3)
WIDE = [[1, 2, 0, -1], [0.5, 1, 3, 2]], [1.25, -2]
TWELVE = [[RANDOM.randint(-50, 50) / 10 for _ in range(11)] for _ in range(14)], list(range(14))


def prose(derivation):
    return normalize("NFC", " ".join(str(derivation).split()))


def numbers(derivation):
    return prose(derivation).partition("With the numbers")[2]


@pytest.mark.parametrize("detail", ["brief", "normal", "full"])
@pytest.mark.parametrize("topic", TOPICS)
def test_every_equation_is_proved_and_only_inequalities_are_cited(topic, detail):
    derivation = sr.derive(topic, detail=detail)
    for step in derivation.steps:
        if {line.relation for line in step.display.lines} != {"="}:
            assert step.verdict in ("proved", "cited")
        elif step.verdict != "proved":
            assert step.verdict == "given"
            assert "efine" in step.reason or "set it to zero" in step.reason
    assert repr(derivation.result) == "(XᵀX + λI)⁻¹Xᵀy"
    assert not derivation.conditions


def test_kkt_covers_its_syllabus():
    text = prose(sr.derive("kkt"))
    parts = ["Lagrangian", "stationarity", "primal feasibility", "dual feasibility",
             "complementary slackness", "μ = 0", "μ > 0", "suffice", "one to one"]  # fmt: skip
    places = [text.index(part) for part in parts]
    assert places == sorted(places)


@pytest.mark.parametrize(
    ("topic", "detail", "options"),
    [
        ("normal-equations", "full", {"lam": 2, "intercept": "free"}),
        ("kkt", "normal", {"budget": "1/10", "intercept": "penalized"}),
    ],
)
def test_the_pages_compile(topic, detail, options, compile_latex, tmp_path):
    derivation = sr.Ridge(*LINE, **options).derive(topic, detail=detail)
    derivation.save(tmp_path / "notes.tex")
    compile_latex((tmp_path / "notes.tex").read_text())
    assert compile_latex(derivation.latex()).stat().st_size > 10_000


def test_the_worked_example_shows_the_blackboard():
    derivation = sr.Ridge(*LINE, 2, intercept="free").derive()
    latex = "".join(step.latex for step in derivation.steps).replace(" ", "")
    for shown in (r"4&6\\6&14", r"18\\32", r"4&6\\6&16", r"\frac{1}{28}", r"24/7\\5/7", "3.429"):
        assert shown in latex
    assert "Ridge ŷ = 24/7 + (5/7)x 25/49 ≈ 0.5102 Least squares ŷ = 3 + x 1 " in numbers(
        derivation
    )


@pytest.mark.parametrize(
    ("topic", "data", "options", "said"),
    [
        ("normal-equations", LINE, {"lam": 0, "intercept": "free"}, "ŷ = 3 + x"),
        ("normal-equations", LINE, {"intercept": "penalized"}, "λ² + 18λ + 20"),
        ("normal-equations", LINE, {"lam": 2}, "32/16"),
        ("normal-equations", LINE, {"lam": 1, "weights": [1, 2, 0, 0.5]}, "holds the weights"),
        ("normal-equations", LINE, {"lam": 1, "standardize": True}, "variance"),
        ("normal-equations", DEPENDENT, {"lam": 0}, "has no inverse"),
        ("normal-equations", WIDE, {"lam": 0.1}, "many solutions"),
        ("normal-equations", TWELVE, {"lam": 1, "intercept": "free"}, "by elimination"),
        ("normal-equations", TWELVE, {"intercept": "free"}, "λ¹¹"),
        ("kkt", LINE, {"budget": "25/49", "intercept": "free"}, "uses the budget exactly"),
        ("kkt", LINE, {"budget": 50, "intercept": "free"}, "stays within the budget"),
        ("kkt", LINE, {"budget": "0.1", "intercept": "free"}, "λ = 5√10 − 5"),
        ("kkt", LINE, {"budget": 0, "intercept": "free"}, "ŷ = 9/2"),
    ],
)
def test_every_kind_of_table_is_worked(topic, data, options, said):
    derivation = sr.Ridge(*data, **options).derive(topic, detail="brief")
    assert said in numbers(derivation)
    assert "Cross-check" in numbers(derivation)
    assert all(step.verdict != "tested" for step in derivation.steps)


@pytest.mark.parametrize(
    ("objective", "options", "said"),
    [
        (r"\frac1n\|y - Xw\|^2 + \alpha\|w - w_0\|^2", {"values": {"alpha": 0.5, "w_0": [10]}},
         "ŵ = 52/16"),
        (r"\|y - Xw - b\|^2 + 2\|w\|^2", {"wrt": "w,b"}, "= 24/7"),
        (r"\|y - Xw\|^2", {"subject_to": r"\|w\|^2 \le 1"}, "1024/(λ² + 28λ + 196)"),
        (r"\|y - K\alpha\|^2 + \alpha^T K \alpha", {"wrt": "alpha", "given": "K = XX^T"},
         "one of many"),
    ],
)  # fmt: skip
def test_a_typed_objective_is_worked(objective, options, said):
    text = numbers(sr.Ridge(*LINE).derive(objective, detail="brief", **options))
    assert said in text


@pytest.mark.parametrize(
    ("objective", "table", "options", "message"),
    [
        (r"\|y - Xw\|^2 + \|w - m\|^2", {"intercept": "free"}, {}, "Give m a value"),
        (r"\|y - Xw\|^2 - 20\|w\|^2", {}, {}, "false for these numbers"),
        (
            r"\|y - Xw\|^2 + \lambda\|w\|^2",
            {"lam": 0},
            {"given": r"\lambda > 0"},
            "false for these",
        ),
        (r"\|y - Xw\|^2 + \alpha\|w\|^2", {"lam": 2}, {}, "--lambda gives λ a value"),
        (r"\|y - Xw\|^2", {"weights": [1, 2, 3, 4]}, {}, "--weights gives W a value"),
        (r"\|y - Xw\|^2", {"budget": 1}, {}, "--subject-to"),
        (r"\|y - Xw\|^2", {}, {"values": {"k": 1}}, "--set gives k a value"),
        (r"\|y - Xw\|^2 + \sqrt{2}\|w\|^2", {}, {}, "rational numbers"),
    ],
)
def test_numbers_that_do_not_suit_the_objective_are_refused(objective, table, options, message):
    with pytest.raises(sr.SymridgeError, match=message):
        sr.Ridge(*LINE, **table).derive(objective, detail="brief", **options)


def test_small_matrices_share_a_line():
    lines = str(sr.Ridge(*LINE, 2, intercept="free").derive(detail="brief")).splitlines()
    assert any("XᵀX = ⎡" in line and "Xᵀy = ⎡" in line for line in lines)
    assert any("(1/28) ⎡" in line and "≈" in line for line in lines)


def test_a_derivation_displays_as_mathematics_in_jupyter():
    derivation = sr.derive(detail="brief")
    assert derivation._repr_markdown_().count("$$") == 2 * len(derivation.steps)
    assert derivation.result._repr_latex_() == f"${derivation.result.latex()}$"
    assert json.loads(derivation.json())["derivations"][0]["result"] == derivation.result.latex()
